"""The method for one symbol. It loads its engine only once a claim has exactly one."""

from ..model.feature import COUNTED, Feature
from ..model.leader import Leader
from ..model.problem import Problem
from ..model.strategies import Optimal, split_opening
from ..rational.forward import ignores_parameters
from .claim import Claim
from .method import Method
from .proof import Proof
from .resources import Resources
from .rising import about_thresholds, carried_over, mixes_thresholds


def _longest(claim: Claim) -> int:
    from ..regions import line_scope

    return line_scope.longest(claim.problem)


def _applies(claim: Claim) -> bool:
    if len(claim.problem.symbols) != 1:
        return False
    from ..regions import line_scope

    if not line_scope.applies(claim.problem):
        return False
    shorter = (claim.up_to(n).problem for n in claim.cut_to(_longest(claim)).horizons)
    return all(_can_follow(problem) and (not problem.symbols or line_scope.applies(problem)) for problem in shorter)


def _can_follow(problem: Problem) -> bool:
    _, rule = split_opening(problem.strategy)
    return isinstance(rule, Leader | Optimal) or problem.bandit.rational or ignores_parameters(problem)


def _decide(claim: Claim, resources: Resources) -> Proof:
    from .line_proofs import decide

    return decide(claim, resources)


def _rises(claim: Claim) -> bool:
    """Whether the utility, though no polynomial, is a mix of the thresholds."""
    if claim.problem.utility is None:
        return False
    thresholds = about_thresholds(claim)
    if not _applies(thresholds) or _applies(claim):
        return False
    return mixes_thresholds(claim.cut_to(_longest(thresholds)))


def _through_thresholds(claim: Claim, resources: Resources) -> Proof:
    return carried_over(_decide(about_thresholds(claim), resources), claim)


_KNOWS = COUNTED & ~(Feature.TRUE_RATES | Feature.IRRATIONAL_CHANCES)
METHOD = Method("piecewise polynomials", _KNOWS, _applies, _longest, _decide)
THROUGH_THRESHOLDS = Method(
    METHOD.name, _KNOWS, _rises, lambda claim: _longest(about_thresholds(claim)), _through_thresholds
)
