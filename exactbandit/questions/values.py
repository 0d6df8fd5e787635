"""The two values: W for a strategy, and V for the best of all strategies."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from ..base.interval import Interval
from ..base.numbers import Horizon, Number
from ..model.feature import Feature
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import StrategyLike
from ..rational import bounds, optimum, played
from .arguments import Rates, default_digits, read_digits, read_problem
from .fund_domain import answer_in_domain

if TYPE_CHECKING:
    import sympy

    from ..base.exact import Exact
    from ..formulas.formula import Formula

Value: TypeAlias = "Exact | Interval | Formula | sympy.Expr"


def value(
    bandit: Model,
    strategy: StrategyLike,
    n: Horizon,
    utility: ObjectiveLike,
    fund: Number = 0,
    *,
    rates: Rates | None = None,
    digits: int | None = None,
) -> Value:
    """W = E utility(fund + S_n), where S_n is the total payoff of n pulls of the strategy, or another objective.

    The expectation is under the prior, or with ``rates`` at those true rates of the arms. The answer is an
    ``Exact`` rational, a sympy expression if the utility is irrational or symbolic, a ``Formula`` if a parameter
    is, or with ``digits`` an ``Interval`` at most 10^-digits wide.

    >>> from exactbandit import Feldman, at_least, myopic
    >>> value(Feldman("7/10", "2/5", "3/5"), myopic, 3, at_least(2))
    631/1000
    >>> value(Feldman("7/10", "2/5", "3/5"), myopic, 1, "log(1 + x)")
    29*log(2)/50
    """
    problem = read_problem(bandit, n, utility, fund, strategy, rates, infinite=True)
    return value_of(problem, read_digits(problem, digits))


def optimal_value(
    bandit: Model, n: Horizon, utility: ObjectiveLike, fund: Number = 0, *, digits: int | None = None
) -> Value:
    """V, the greatest E utility(fund + S_n), or the greatest value of another objective, over all strategies.

    At rational parameters this is the Bellman maximum itself, with no theorem assumed. The answer has the
    same forms as that of ``value``. For an irrational utility it is also an ``Interval`` when enclosures
    cannot order two arms, or the problem is too large for an exact expression.

    >>> from exactbandit import Feldman
    >>> optimal_value(Feldman("7/10", "2/5", "3/5"), 2, lambda x: x == 1)
    27/50
    >>> optimal_value(Feldman("7/10", "2/5", "3/5"), 1, "log(1 + x)", digits=5)
    Interval[0.402025, 0.402026]
    """
    problem = read_problem(bandit, n, utility, fund, infinite=True)
    return value_of(problem, read_digits(problem, digits))


def value_of(problem: Problem, digits: int | None = None) -> Value:
    """W, which for the optimal strategy is V."""
    if not problem.bandit.finite:
        from .infinite_laws import value_by_integration

        return value_by_integration(problem, digits)
    if not problem.rational:
        from ..formulas.engines import formula

        return formula(problem)
    if problem.asks_for_optimum:
        if digits is None and (exact := optimum.optimum(problem)) is not None:
            return answer_in_domain(exact, problem)
        return bounds.optimum_interval(problem, digits or default_digits(problem))
    if digits is None and Feature.IRRATIONAL_CHANCES not in problem.features:
        return answer_in_domain(played.value(problem), problem)
    return bounds.value_interval(problem, digits or default_digits(problem))
