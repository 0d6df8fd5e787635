"""Operating characteristics as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.interval import Interval
from ..model.arm_names import arm_name
from ..model.strategies import optimises_as_asked, split_opening
from .decimals import known_digits
from .entries import Cell, joined
from .notes import answering, bandit_note, goal
from .table import Table

if TYPE_CHECKING:
    from ..questions.operating_characteristics import OperatingCharacteristics

SHOWN_DIGITS = 5


def characteristics_table(result: OperatingCharacteristics) -> Table:
    problem, arms = result.problem, result.problem.bandit.arms
    rows = [
        [
            joined(list(row.rates), ", "),
            row.strategy,
            *(
                known_digits(x, SHOWN_DIGITS)
                for x in (row.mean, row.variance, *row.pulls, row.regret, row.correct_selection)
            ),
        ]
        for row in result
    ]
    pulls = [f"pulls of {arm_name(arm, arms)}" for arm in range(arms)]
    columns = ["true rates", "strategy", "mean", "variance", *pulls, "regret", "correct selection"]
    notes: list[Cell] = [
        ("The designs play from this prior. ", bandit_note(problem.bandit)),
        f"The mean and variance are those of the total {'wins' if problem.bandit.bernoulli else 'payoff'}, and the "
        "regret is what always pulling a best arm would add to the mean. The arm selected is the one likeliest to be "
        f"best after the last pull, with ties split evenly. Figures are rounded to {SHOWN_DIGITS} significant digits.",
    ]
    if any(isinstance(row.mean, Interval) for row in result):
        notes.append("Fewer digits are shown where an enclosure fixes no more, and the enclosure where it fixes none.")
    rules = [split_opening(strategy)[1] for strategy in result.strategies.values()]
    if any(map(optimises_as_asked, rules)):
        notes.append(("Optimal play maximises ", goal(problem), "."))
    caption = f"Operating characteristics for n = {problem.horizon}"
    return answering(problem, Table(columns, rows, caption, notes=notes))
