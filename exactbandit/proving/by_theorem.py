"""Verdicts that rest on the Coq proof of the main theorem, once condition (I) is established for all funds."""

from __future__ import annotations

from ..model.feature import Feature
from ..model.leader import Leader
from ..model.strategies import split_opening
from ..model.utilities import AtLeast, Expression, Total, Written
from .claim import Claim
from .method import Method
from .proof import Proof
from .resources import Resources
from .verdicts import goal


def _decide(claim: Claim, resources: Resources) -> Proof:
    from ..laws.argument import argue
    from ..laws.pulls import require_followed

    problem = claim.problem
    require_followed(problem, claim.thresholds)
    argument = argue(problem, claim.thresholds)
    if not argument.holds:
        return Proof.undecided(f"the main theorem does not settle it: {argument.text}.")
    horizons = "every n" if argument.every_horizon else f"every n from 1 to {claim.horizon}"
    symbols = " and every value of the symbols" if problem.symbols else ""
    return Proof.uncertified(
        claim,
        f"Proved: on {problem.bandit!r}, for {horizons}{symbols}, the strategy {problem.strategy.name} "
        f"maximises {goal(claim)}. Here F1 is the law alpha and F2 the law beta. {argument.text}",
        "The odd arm's law is F1, and the other is F2. Condition (I) says that, from a fund, one pull of F1 gives at "
        f"least the expected utility of one pull of F2. {argument.text}",
        "nothing was enumerated",
        every_horizon=argument.every_horizon,
    )


def _finite_laws_obey_it(claim: Claim) -> bool:
    """Bernoulli arms are left to the cells, which give a certificate or say how far one goes."""
    problem, bandit = claim.problem, claim.problem.bandit
    if not (bandit.finite and bandit.two_laws and not bandit.bernoulli):
        return False
    is_formula = isinstance(problem.utility, AtLeast | Total | Written | Expression)
    if not (is_formula and isinstance(split_opening(problem.strategy)[1], Leader)):
        return False
    from ..laws.argument import argue

    return argue(problem, claim.thresholds).holds


def _any_horizon(claim: Claim) -> int:
    return claim.horizon


_KNOWS = Feature.SYMBOLIC_BANDIT | Feature.SYMBOLIC_STRATEGY | Feature.ASSUMPTIONS

FINITE = Method("the main theorem", _KNOWS, _finite_laws_obey_it, _any_horizon, _decide)
INFINITE = Method(
    "the main theorem", ~Feature.NONE, lambda claim: not claim.problem.bandit.finite, _any_horizon, _decide
)
