"""The table by which trial designers compare designs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..base.containers import is_a, is_container, read_list
from ..base.errors import InputError, LimitError
from ..base.exact import Exact
from ..base.interval import Interval
from ..base.numbers import Horizon, Number
from ..base.shown import Report
from ..model.bandit import Bandit
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import Optimal, optimises_as_asked, split_opening
from ..model.strategy import Strategy
from ..model.utilities import total
from ..rational.bounds import characteristic_intervals
from ..rational.characteristics import Characteristics, characteristics
from ..rational.solved import require_exact_goal
from .arguments import (
    Rates,
    Strategies,
    played_by,
    read_digits,
    read_problem,
    read_rates,
    read_strategies,
    require_numbers,
)

if TYPE_CHECKING:
    from ..display.table import Table

ROUNDED_DIGITS = 5
"""Of the rows that can only be intervals. Floats give these, even for the variance."""


@dataclass(frozen=True)
class DesignRow:
    """One strategy at one list of true rates. Each figure is an ``Exact``, or with digits an ``Interval``."""

    strategy: str
    rates: tuple[Any, ...]
    """Each arm's true win probability, or its law."""
    mean: Exact | Interval
    variance: Exact | Interval
    pulls: tuple[Exact | Interval, ...]
    regret: Exact | Interval
    correct_selection: Exact | Interval


class OperatingCharacteristics(Report, Sequence[DesignRow]):
    """A sequence of rows: for each list of true rates in turn, one for each strategy."""

    def __init__(self, problem: Problem, strategies: Mapping[str, Strategy], rows: Sequence[DesignRow]) -> None:
        self.problem, self.strategies, self.rows = problem, dict(strategies), tuple(rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def table(self) -> Table:
        """The figures as decimals. The rows themselves hold them in full."""
        from ..display.design_tables import characteristics_table

        return characteristics_table(self)


def operating_characteristics(
    bandit: Model,
    strategies: Strategies,
    n: Horizon,
    rates: Sequence[Rates],
    utility: ObjectiveLike = total,
    fund: Number = 0,
    *,
    digits: int | None = None,
) -> OperatingCharacteristics:
    """For each strategy and each list of true rates: the mean and variance of the total payoff, the expected
    pulls of each arm, the regret, and the chance of correct selection.

    Strategies play from the bandit's prior, and the objective matters only to the optimal one. The arm selected
    is the one likeliest to be best under that prior, with ties split evenly.

    >>> from exactbandit import BetaBandit, optimal
    >>> [row] = operating_characteristics(BetaBandit([(1, 1), (1, 1)]), [optimal], 2, [["1/2", "1/4"]])
    >>> row.mean, row.pulls, row.regret, row.correct_selection
    (7/8, (3/2, 1/2), 1/8, 9/16)
    """
    question = "a table of operating characteristics"
    problem = require_numbers(read_problem(bandit, n, utility, fund), question)
    places, truths = read_digits(problem, digits), _read_truths(problem, rates)
    named, columns = read_strategies(strategies), {}
    for name, strategy in named.items():
        own = require_numbers(played_by(problem, strategy), question)
        if isinstance(rule := split_opening(strategy)[1], Optimal):
            require_exact_goal(rule.goal(problem.objective), problem.bandit)
        if not optimises_as_asked(rule):
            own = replace(own, objective=total)
        columns[name] = _figures(own, truths, places)
    rows = [
        DesignRow(name, _shown(truth), *column[index])
        for index, truth in enumerate(truths)
        for name, column in columns.items()
    ]
    return OperatingCharacteristics(problem, named, rows)


def _figures(problem: Problem, truths: Sequence[Bandit], digits: int | None) -> Sequence[Characteristics[Any]]:
    if digits is None and problem.strategy.is_exact(problem.bandit):
        try:
            return [row.map(Exact) for row in characteristics(problem, truths)]
        except LimitError as error:
            error.args = (f"{error}. Floats may go further: pass digits={ROUNDED_DIGITS}",)
            raise
    return characteristic_intervals(problem, truths, digits or ROUNDED_DIGITS)


def _read_truths(problem: Problem, rates: Any) -> list[Bandit]:
    if is_a(rates, "pandas.DataFrame"):
        rates = [rates.iloc[row] for row in range(len(rates))]  # each is read by the labels of the columns
    listed = read_list(rates, "rates", nested=True)
    if not listed or not all(map(is_container, listed)):
        raise InputError("rates: must be a list of cases, each with a true rate for every arm, as in [(0.3, 0.5)]")
    truths = [truth for case in listed if (truth := read_rates(problem.bandit, case)) is not None]
    for truth in truths:
        require_numbers(replace(problem, truth=truth), "a table of operating characteristics")
    return truths


def _shown(truth: Bandit) -> tuple[Any, ...]:
    laws = [{Exact(x): Exact(p) for x, p in truth.law(0, arm).items()} for arm in range(truth.arms)]
    return tuple(law[Exact(1)] for law in laws) if truth.bernoulli else tuple(laws)
