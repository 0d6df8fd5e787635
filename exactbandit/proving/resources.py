"""Where a job may run, and where it may keep what it has finished."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction

from ..base.digits import write_rational
from ..base.errors import InputError
from ..base.numbers import read_integer, read_rational
from .checkpoints import Checkpoints

PROOF_BUDGET = 20


@dataclass(frozen=True)
class Resources:
    """By default, every core and no checkpoints."""

    executor: Executor | None = None
    workers: int | None = None
    checkpoints: Checkpoints | None = None
    budget: Fraction = Fraction(PROOF_BUDGET)
    """About how many seconds a method may work on a claim that it might never settle."""


def read_resources(
    executor: Executor | None,
    workers: object,
    checkpoint: str | os.PathLike[str] | Checkpoints | None = None,
    budget: object = PROOF_BUDGET,
) -> Resources:
    if not isinstance(executor, Executor | None):
        raise InputError("executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor()")
    return Resources(
        executor,
        None if workers is None else read_integer(workers, "workers", minimum=1),
        checkpoint if isinstance(checkpoint, Checkpoints | None) else Checkpoints(checkpoint),
        read_budget(budget),
    )


def read_budget(budget: object) -> Fraction:
    seconds = read_rational(budget, "budget")
    if seconds <= 0:
        raise InputError(f"budget: must be a positive number of seconds, got {write_rational(seconds)}")
    return seconds
