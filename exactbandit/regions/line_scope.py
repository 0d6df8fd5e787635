"""Which problems are solved exactly along their one symbol, and to what horizon."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.errors import InputError, within_limit
from ..base.limits import MAX_INDUCTION_HORIZON, MAX_LINE_DEGREE, MAX_LINE_STATES
from ..base.symbols import Scalar
from ..model.leader import Leader
from ..model.problem import Problem
from ..model.strategies import Optimal, split_opening
from ..rational.layout import longest_game
from . import segments
from .line_ring import LineRing, not_a_polynomial
from .requirements import KNOWS, cannot_follow, offender, parameters, shortened, worths

if TYPE_CHECKING:
    import sympy


def capped(problem: Problem) -> Problem:
    return shortened(problem, MAX_INDUCTION_HORIZON)


def require(problem: Problem) -> None:
    if reason := obstacle(problem):
        raise InputError(reason)
    within_limit("horizon", problem.horizon, longest(problem), "an exact answer in one symbol")


def applies(problem: Problem) -> bool:
    return obstacle(problem) is None


def obstacle(problem: Problem) -> str | None:
    """Why the problem cannot be solved along a line, as the text of a refusal."""
    problem = capped(problem)
    if len(problem.symbols) != 1:
        return f"bandit: this method needs exactly one symbol, and the problem has {len(problem.symbols)}"
    _, rule = split_opening(problem.strategy)
    if rule.reads_posterior and not (isinstance(rule, Leader | Optimal) or problem.bandit.rational):
        return cannot_follow(rule)
    if problem.features not in KNOWS:
        return "strategy: on this bandit the chance that an arm is best is irrational, so no answer is a polynomial"
    ring = LineRing(problem.symbols[0])
    if found := offender(problem, [problem.bandit, problem.world], lambda scalar: ring.degree(scalar) is not None):
        name, scalar = found
        return f"{name}: {not_a_polynomial(scalar)}"
    return None


def takes_intervals(symbol: sympy.Symbol) -> bool:
    """Whether sympy assumes no more of the symbol than its sign, as against being whole or rational."""
    return all(symbol.assumptions0.get(fact) is None for fact in ("integer", "rational", "algebraic"))


def longest(problem: Problem) -> int:
    """The longest horizon at which the states are few enough, and the polynomials short enough."""
    problem = capped(problem)
    if segments.solves(problem) or (segments.is_linear(problem) and not problem.strategy.reads_posterior):
        return segments.longest(problem)
    ring = LineRing(problem.symbols[0])

    def degree(scalars: list[Scalar]) -> int:
        return max((ring.degree(scalar) or 0 for scalar in scalars), default=0)

    model = parameters(problem.bandit, problem.world)
    each_pull = degree([*model, *problem.objective.parameters, *problem.strategy.parameters])
    once = degree([*worths(problem), *(condition.expression for condition in problem.domain)])
    if once > MAX_LINE_DEGREE:
        return -1
    return min(longest_game(problem.bandit, MAX_LINE_STATES), (MAX_LINE_DEGREE - once) // max(each_pull, 1))
