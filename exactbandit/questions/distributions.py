"""The law of the total payoff, all its tails at once, and posteriors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError, within_limit
from ..base.exact import Exact, answer
from ..base.limits import MAX_FORMULA_HORIZON
from ..base.numbers import Horizon, Number
from ..base.shown import Report
from ..base.symbols import from_sympy, to_sympy
from ..model.bandit import NO_POSTERIOR
from ..model.beta_bandit import BetaBandit
from ..model.chances import add_scalars
from ..model.model import Model, read_bandit
from ..model.problem import Problem
from ..model.state import read_history
from ..model.strategies import Optimal, StrategyLike, split_opening
from ..model.utilities import AtLeast, Exactly, total
from ..model.utility import Utility
from ..rational import bounds, optimum, played
from ..rational.solved import goal_of, require_exact_goal
from .arguments import Rates, default_digits, read_digits, read_play, read_problem
from .values import Value

if TYPE_CHECKING:
    from ..display.table import Table


class ByTotal(Report, dict[Fraction, Any]):
    """A dict from each total k, in ascending order, to P(S_n = k) or to P(S_n >= k)."""

    def __init__(self, entries: Mapping[Fraction, Any], problem: Problem, cumulative: bool) -> None:
        super().__init__((Exact(k), answer(p)) for k, p in entries.items())
        self.problem, self.cumulative = problem, cumulative

    def table(self) -> Table:
        from ..display.answer_tables import chances_table

        return chances_table(self.items(), self.problem, self.cumulative)


class Tails(Report, list[Any]):
    """The list of P(S_n >= k) for k = 0, ..., n."""

    def __init__(self, entries: Mapping[Fraction, Any], problem: Problem) -> None:
        super().__init__(map(answer, entries.values()))
        self.problem = problem

    def table(self) -> Table:
        from ..display.answer_tables import chances_table

        return chances_table(enumerate(self), self.problem, cumulative=True)


class Posterior(Report, tuple[Any, ...]):
    """The probability of each hypothesis."""

    bandit: Model
    counts: tuple[tuple[int, ...], ...]

    def table(self) -> Table:
        from ..display.answer_tables import posterior_table

        return posterior_table(self)


def law(
    bandit: Model, strategy: StrategyLike, n: Horizon, *, rates: Rates | None = None, digits: int | None = None
) -> ByTotal:
    """{k: P(S_n = k)} for every sum k of n payoffs, under the prior or at the true ``rates`` of the arms.

    The strategy never learns the true rates. After a history that its prior rules out, a strategy that
    reads the posterior treats all arms as tied. With ``digits`` each probability is an ``Interval``.

    >>> from exactbandit import Feldman, myopic
    >>> dict(law(Feldman("7/10", "2/5", "3/5"), myopic, 2))
    {0: 9/50, 1: 231/500, 2: 179/500}
    """
    problem = read_play(bandit, strategy, n, rates)
    return ByTotal(chances_of(problem, read_digits(problem, digits), cumulative=False), problem, cumulative=False)


def tails(
    bandit: Model, strategy: StrategyLike, n: Horizon, *, rates: Rates | None = None, digits: int | None = None
) -> Tails | ByTotal:
    """P(S_n >= k) for all k at once, under the prior or at the true ``rates`` of the arms.

    For arms that pay 0 or 1 this is a list, and otherwise a dict with a key for every sum of n payoffs.

    >>> from exactbandit import Feldman, myopic
    >>> tails(Feldman("7/10", "2/5", "3/5"), myopic, 3)[2]
    631/1000
    """
    problem = read_play(bandit, strategy, n, rates)
    return _tails(problem, chances_of(problem, read_digits(problem, digits), cumulative=True))


def optimal_tails(bandit: Model, n: Horizon, *, digits: int | None = None) -> Tails | ByTotal:
    """For every k, the greatest P(S_n >= k) of any strategy. Each k may need a strategy of its own.

    >>> from exactbandit import Feldman
    >>> list(optimal_tails(Feldman("7/10", "2/5", "3/5"), 2))
    [1, 41/50, 179/500]
    """
    problem = read_problem(bandit, n, total)
    places = read_digits(problem, digits)
    if not problem.rational:
        return _tails(problem, _formulas(problem, AtLeast))
    if places is None:
        return _tails(problem, optimum.optimal_tails(problem))
    return _tails(problem, bounds.optimal_tail_intervals(problem, places))


def posterior(bandit: Model, history: Sequence[tuple[int | str, Number]]) -> Posterior | BetaBandit:
    """The posterior after a list of (arm, payoff) pairs: each hypothesis's probability, or the Beta arms.

    >>> from exactbandit import Feldman
    >>> tuple(posterior(Feldman("7/10", "2/5", "1/2"), [("X", 1), ("Y", 0)]))
    (7/9, 2/9)
    >>> posterior(Feldman(prior="1/2"), [(0, 1)])[0]
    alpha/(alpha + beta)
    """
    model = read_bandit(bandit)
    counts = read_history(model, history)
    weights = model.weights_in(Fraction if model.rational else to_sympy, counts, 0)
    if (mass := add_scalars(weights)) == 0:
        raise InputError(NO_POSTERIOR)
    if isinstance(model, BetaBandit):
        return BetaBandit(model.posterior(counts), model.domain)
    shares = Posterior(answer(w / mass if model.rational else from_sympy((w / mass).together())) for w in weights)
    shares.bandit, shares.counts = model, counts
    return shares


def chances_of(problem: Problem, digits: int | None, cumulative: bool) -> Mapping[Fraction, Any]:
    """P(S_n = k), or P(S_n >= k), for every sum k of n payoffs."""
    _, rule = split_opening(problem.strategy)
    if not isinstance(rule, Optimal):
        problem = replace(problem, objective=total, fund=Fraction(0))
    elif rule.objective is None and not problem.rational:
        raise InputError("strategy: with symbols, the law of the optimal strategy has no formula")
    else:
        goal = goal_of(problem)
        require_exact_goal(goal.objective, problem.bandit)
        problem = replace(problem, objective=goal.objective, fund=goal.fund)
    if not problem.rational:
        return _formulas(problem, AtLeast if cumulative else Exactly)
    if digits is not None or not problem.strategy.is_exact(problem.bandit):
        return bounds.law_intervals(problem, digits or default_digits(problem), cumulative)
    reached = played.law(problem)
    chances = {k: reached.get(k, Fraction(0)) for k in problem.totals}
    return played.tails(chances) if cumulative else chances


def _formulas(problem: Problem, goal: Callable[[Fraction], Utility]) -> dict[Fraction, Value]:
    from ..formulas.engines import formulas

    within_limit("horizon", problem.horizon, MAX_FORMULA_HORIZON, "a list of formulas")
    totals = problem.totals
    return dict(zip(totals, formulas(problem, map(goal, totals)), strict=True))


def _tails(problem: Problem, entries: Mapping[Fraction, Any]) -> Tails | ByTotal:
    return Tails(entries, problem) if problem.bandit.bernoulli else ByTotal(entries, problem, cumulative=True)
