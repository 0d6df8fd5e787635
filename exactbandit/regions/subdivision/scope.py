"""Which problems can be subdivided, and to what horizon. Asking costs no import of NumPy or python-flint."""

from __future__ import annotations

from bisect import bisect_right
from fractions import Fraction
from math import comb, prod

from ...base.errors import InputError, shorten, within_limit
from ...base.limits import MAX_SUBDIVISION_CASES, MAX_SUBDIVISION_SIZE, MAX_SUBDIVISION_STATES, MAX_SUBDIVISION_SYMBOLS
from ...base.symbols import Scalar
from ...base.writing import write_scalar
from ...model.leader import Leader
from ...model.objectives import Discounted
from ...model.problem import Problem
from ...model.strategies import split_opening
from ...rational.layout import count_states
from ...rational.solved import is_own_optimum
from ..multivariate import is_polynomial, polynomial_terms
from ..requirements import KNOWS, cannot_follow, each_pull, offender, prior, shortened, worths

EMPTY_DOMAIN = "assume: no values of the symbols meet all the conditions"


def is_blind(problem: Problem) -> bool:
    """Whether the strategy's choices are to be followed once, for all the points of the domain."""
    _, rule = split_opening(problem.strategy)
    return problem.truth is not None or not (isinstance(rule, Leader) or is_own_optimum(problem))


def obstacle(problem: Problem) -> str | None:
    """Why the problem cannot be subdivided at any horizon, as the text of a refusal."""
    problem = shortened(problem, _by_states(problem))
    symbols, (_, rule) = problem.symbols, split_opening(problem.strategy)
    if not symbols:
        return "bandit: has no symbols, so there is only one case; compare gives its loss"
    if len(symbols) > MAX_SUBDIVISION_SYMBOLS:
        return f"bandit: subdivision takes at most {MAX_SUBDIVISION_SYMBOLS} symbols, and there are {len(symbols)}"
    if is_blind(problem) and rule.reads_posterior and not problem.bandit.rational:
        return cannot_follow(rule)
    if problem.features not in KNOWS:
        return "strategy: the chance that an arm is best is irrational here; it is rational for whole Beta parameters"
    if _ways_to_be_best(problem) > MAX_SUBDIVISION_CASES:
        return (
            f"utility: the symbols leave more than {MAX_SUBDIVISION_CASES:,} ways for arms to be best; fix some of them"
        )
    if found := offender(problem, [problem.world], lambda scalar: is_polynomial(scalar, symbols)):
        name, shown = found[0], shorten(write_scalar(found[1]))
        return f"{name}: subdivision needs polynomials in the symbols with rational coefficients, got {shown}"
    return None


def require(problem: Problem, job: str) -> None:
    """Refuse a problem that cannot be subdivided."""
    if reason := obstacle(problem):
        raise InputError(reason)
    within_limit("horizon", problem.horizon, longest(problem), job)


def longest(problem: Problem) -> int:
    """The longest horizon at which the forms on one region fit in memory."""
    problem = shortened(problem, _by_states(problem))
    symbols = problem.symbols

    def degrees(scalars: list[Scalar]) -> list[int]:
        powers = [row for scalar in set(scalars) for row in polynomial_terms(scalar, symbols)]
        return [max((row[place] for row in powers), default=0) for place in range(len(symbols))]

    objective = problem.objective
    growing = [*each_pull(problem.world), list(problem.strategy.parameters) if is_blind(problem) else []]
    if isinstance(objective, Discounted) and objective.geometric:
        growing.append(list(objective.parameters))
    growth = list(map(sum, zip(*map(degrees, growing), strict=True)))
    once = list(map(sum, zip(degrees(prior(problem.world)), degrees(worths(problem)), strict=True)))
    conditions = degrees([condition.expression for condition in problem.domain])

    def too_large(n: int) -> bool:
        top = [max(1, n * each + first, own) for each, first, own in zip(growth, once, conditions, strict=True)]
        return size(_forms(problem, n), prod(degree + 1 for degree in top), max(top)) > MAX_SUBDIVISION_SIZE

    return max(bisect_right(range(_by_states(problem) + 1), False, key=too_large) - 1, 0)


def size(forms: int, slots: int, degree: int) -> int:
    """A measure of memory, since the length of a coefficient grows with the degree."""
    return forms * slots * degree


def _forms(problem: Problem, n: int) -> int:
    """One for each state, or with true rates for each term of W."""
    return comb(n + len(problem.symbols), n) if problem.truth else count_states(problem.bandit, n)


def _by_states(problem: Problem) -> int:
    return bisect_right(range(MAX_SUBDIVISION_STATES), MAX_SUBDIVISION_STATES, key=lambda n: _forms(problem, n)) - 1


def _ways_to_be_best(problem: Problem) -> int:
    """At most so many sets of arms are best, one for each hypothesis. Each is a recursion of its own."""
    rows = problem.ranked_means
    return prod((1 << len({None if isinstance(mean, Fraction) else mean for mean in row})) - 1 for row in rows)
