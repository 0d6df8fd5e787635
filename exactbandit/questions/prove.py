"""The question whether a strategy is optimal."""

from __future__ import annotations

import os
from concurrent.futures import Executor

from ..base.errors import UndecidedError
from ..base.numbers import Horizon, Number
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.strategies import StrategyLike, myopic
from ..proving.checkpoints import Checkpoints
from ..proving.claim import Claim
from ..proving.methods import decide
from ..proving.proof import Proof
from ..proving.resources import PROOF_BUDGET, read_resources
from ..proving.verdicts import undecided
from .arguments import read_claim


def prove(
    bandit: Model,
    horizon: Horizon,
    strategy: StrategyLike = myopic,
    utility: ObjectiveLike | None = None,
    fund: Number = 0,
    *,
    within: Number = 0,
    budget: Number = PROOF_BUDGET,
    executor: Executor | None = None,
    workers: int | None = None,
    checkpoint: str | os.PathLike[str] | Checkpoints | None = None,
) -> Proof:
    """Decide whether the strategy is optimal for every n <= horizon, at every value of the symbols.

    With no utility the claim is that it maximises P(S_n >= k) for every k. With `within`, the claim is only that
    V - W is at most that. The verdict is "proved", "refuted" (with a witness at the shortest failing horizon that
    was found) or "undecided". With several symbols, it is undecided after about `budget` seconds of work.

    A large proof runs on all cores, on `workers` local processes, or on `executor`. Finished shards are kept
    in the folder `checkpoint`, and the same call later goes on from them.

    >>> import exactbandit as eb
    >>> eb.prove(eb.Feldman(), horizon=8).verdict
    'proved'
    >>> witness = eb.prove(eb.Feldman("7/10", "2/5", "3/5"), horizon=5, utility="x == 1").witness
    >>> witness.n, witness.value, witness.better_value
    (2, 231/500, 27/50)
    """
    claim = read_claim(bandit, strategy, horizon, utility, fund, within, infinite=True)
    try:
        proof = decide(claim, read_resources(executor, workers, checkpoint, budget))
    except UndecidedError as error:
        return undecided(claim, [f"{error}."])
    return proof.noting(*_names(claim, proof))


def _names(claim: Claim, proof: Proof) -> list[str]:
    """What the prover knows and the certificate does not: the names of what that only tabulates."""
    if proof.certificate is None:
        return []
    header, problem, notes = proof.certificate.header, claim.problem, []
    if header["strategy"].get("then", header["strategy"])["kind"] in ("table", "fixed"):
        notes.append(f"The strategy was given as: {problem.strategy.name}.")
    if header["utility"]["kind"] in ("table", "reward"):
        notes.append(f"The {'utility' if problem.utility else 'reward'} was given as: {problem.objective.name}.")
    point = proof.witness.point if proof.verdict == "refuted" and proof.witness else {}
    if not {symbol.name for symbol in point} <= {"alpha", "beta", "xi"}:
        notes.append(f"The counterexample has {', '.join(f'{symbol} = {value}' for symbol, value in point.items())}.")
    return notes
