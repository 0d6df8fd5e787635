"""Runs the shards of a proof by cells, wherever they are to run, and gathers them in order."""

from collections.abc import Iterator
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass

from ..base.progress import progress
from .checkpoints import Checkpoints
from .shards import Outcome, Shard, prove_shard, ranges
from .workers import submitter


@dataclass(frozen=True)
class Resources:
    executor: Executor | None
    workers: object
    checkpoints: Checkpoints | None


def prove_cells(arms: int, horizon: int, orders: tuple[bool, ...], resources: Resources) -> list[Outcome] | None:
    """The outcome of every shard, or None if some obligation has a negative coefficient."""
    shards = [Shard(arms, horizon, orders, ratios) for ratios in ranges(arms, horizon)]
    checkpoints = resources.checkpoints if len(shards) > 1 else None
    done = {shard: saved for shard in shards if checkpoints and (saved := checkpoints.load(shard))}
    pending = [shard for shard in shards if shard not in done]
    with submitter(resources.executor, resources.workers, len(pending)) as submit:
        finished: Iterator[tuple[Shard, Outcome | None]]
        if submit is None:
            finished = ((shard, prove_shard(shard)) for shard in pending)
        else:
            futures = {submit(prove_shard, shard): shard for shard in pending}
            finished = ((futures[future], future.result()) for future in as_completed(futures))
        for shard, outcome in progress(finished, "proving", len(pending)):
            if outcome is None:
                return None
            done[shard] = outcome
            if checkpoints:
                checkpoints.save(shard, outcome)
    return [done[shard] for shard in shards]
