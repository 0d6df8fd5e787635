"""Claims about any number of symbols, decided by bounds on Bernstein coefficients."""

from __future__ import annotations

from dataclasses import replace

from ..model.feature import Feature
from ..rational.forward import ignores_parameters
from ..regions.requirements import KNOWS
from ..regions.subdivision import scope
from .claim import Claim
from .method import Method
from .proof import Proof
from .resources import Resources
from .rising import about_thresholds, carried_over, mixes_thresholds


def _subdivided(claim: Claim) -> Claim | None:
    """The claim itself if it can be subdivided, or else the one about every threshold if that can, and implies it."""
    problem = claim.problem
    if not scope.obstacle(problem):
        return claim
    thresholds = about_thresholds(claim)
    if scope.obstacle(thresholds.problem) or claim.horizon > scope.longest(thresholds.problem):
        return None
    if thresholds.problem.symbols != problem.symbols:
        return None
    return thresholds if mixes_thresholds(claim) else None


def _applies(claim: Claim) -> bool:
    if (plain := _subdivided(claim)) is None:
        return False
    problem = plain.problem
    if problem.bandit.rational or not scope.is_blind(problem) or claim.horizon > scope.longest(problem):
        return True
    return all(ignores_parameters(replace(problem, horizon=n)) for n in claim.horizons)


def _longest(claim: Claim) -> int:
    return scope.longest((_subdivided(claim) or claim).problem)


def _decide(claim: Claim, resources: Resources) -> Proof:
    from .subdivided_claim import decide

    plain = _subdivided(claim)
    assert plain is not None
    proof = decide(plain, resources)
    if plain is claim:
        return proof
    why = "subdivision needs a rational utility, or else a proof for every threshold, and has neither."
    return carried_over(proof, claim, why)


METHOD = Method("subdivision", KNOWS & ~Feature.TRUE_RATES, _applies, _longest, _decide)
