"""Verdicts for laws with infinitely many payoffs, from the values that integration gives."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..base.errors import LimitError
from ..base.exact import Exact, answer
from ..model.feature import Feature
from ..model.model import ROUNDING
from ..model.strategies import Optimal
from .claim import Claim
from .method import Method
from .proof import Proof
from .resources import Resources
from .verdicts import refuted_uncertified, uncertified
from .witness import Witness

if TYPE_CHECKING:
    from ..laws.counterexamples import Trial

_WHY = "the laws have infinitely many payoffs"


def _decide(claim: Claim, resources: Resources) -> Proof:
    try:
        return _search(claim)
    except LimitError as error:
        # A sum's length is known only once its threshold is chosen, so no limit can be asked beforehand.
        return Proof.undecided(f"a search for a loss stopped at a limit ({error}).")


def _search(claim: Claim) -> Proof:
    from ..laws.counterexamples import trials
    from ..laws.pulls import walks

    settled, longest = set(), 0
    for loss in trials(claim.problem, claim.thresholds, claim.within):
        if loss.excess == {1}:
            return _refutation(claim, loss)
        longest = loss.problem.horizon
        if 1 not in loss.excess:
            settled.add(longest)
    if len(settled) == claim.horizon and not (claim.thresholds or claim.problem.symbols):
        rests = ", with V from the Coq theorems DensityTheorems.likeliest_is_optimal and least_likely_is_optimal"
        return uncertified(claim, "integration" + (rests if claim.horizon > 1 and walks(claim.problem) else ""), _WHY)
    tried = f"a search up to n = {longest} found no loss" if longest else "no value could be found"
    return Proof.undecided(f"{tried}. To go further, {ROUNDING}.")


def _refutation(claim: Claim, loss: Trial) -> Proof:
    from ..laws.handed_back import apart

    problem = loss.problem
    value, best = apart(loss.value, loss.best, claim.within)
    point = {symbol: Exact(number) for symbol, number in loss.point.items()}
    witness = Witness(problem.bandit, problem.horizon, answer(loss.k), value, best, Optimal(problem.objective), point)
    return refuted_uncertified(replace(claim, problem=problem), witness, _WHY)


METHOD = Method(
    "integration", ~Feature.NONE, lambda claim: not claim.problem.bandit.finite, lambda claim: claim.horizon, _decide
)
