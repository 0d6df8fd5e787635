"""Worst cases and maps, for reading. Every decimal is rounded to the side on which it stays true."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING

from ..base.exact import Exact, rounded_down, rounded_up
from .entries import Cell, joined
from .latex import Math
from .notation import LOSS, K, formula, letter, tail
from .notes import about
from .table import Table

if TYPE_CHECKING:
    from ..questions.region_map import RegionMap
    from ..questions.worst_case import WorstCase

_SHORT_BITS = 40  # a longer fraction is shown as a decimal alone


def _fixed(number: Fraction, places: int) -> Math:
    """A number that has no more than these decimal places."""
    return letter(f"{Exact(number):.{places}f}")


def _ends(answer: WorstCase) -> tuple[Math, Math]:
    places = answer.digits + 1
    return _fixed(rounded_down(answer.low, places), places), _fixed(rounded_up(answer.high, places), places)


def worst_inline(answer: WorstCase) -> Cell:
    low, high = _ends(answer)
    return formula("[", low, ", ", high, "]")


def worst_table(answer: WorstCase) -> Table:
    problem, is_regret = answer.problem, answer.problem.truth is not None
    point = joined(formula(symbol, " = ", x) for symbol, x in answer.point.items())
    notes = about(problem, objective=not is_regret)
    if is_regret:
        notes.append(
            "The regret is what the best arm would be expected to pay in as many pulls, less the expected total."
        )
    if answer.low.denominator.bit_length() <= _SHORT_BITS:
        notes.append((f"The {'regret' if is_regret else 'loss'} at that point is exactly ", answer.low, "."))
    if not answer.converged:
        notes.append(f"The budget ran out short of {answer.digits} digits. Both bounds hold.")
    caption = "The greatest regret" if is_regret else ("The greatest loss ", LOSS)
    columns = ["at least", "at most", "lower bound attained at"]
    return Table(columns, [[*_ends(answer), point]], caption, notes=[*notes, answer.status])


def percents(answer: RegionMap) -> list[str]:
    """The two that are proved are rounded down, and the open one up."""
    optimal, other = (rounded_down(100 * share, 2) for share in answer.volumes[:2])
    return [f"{_fixed(share, 2).text}%" for share in (optimal, other, rounded_up(100 * answer.volumes.open, 2))]


def map_inline(answer: RegionMap) -> Cell:
    optimal, other, left = percents(answer)
    return f"optimal on {optimal}, not optimal on {other}, open on {left}"


def map_table(answer: RegionMap) -> Table:
    counts = Counter[str](patch.verdict for patch in answer.patches)
    verdicts = "optimal", "not optimal", "open"
    rows = [[verdict, share, counts[verdict]] for verdict, share in zip(verdicts, percents(answer), strict=True)]
    notes = about(answer.problem, objective=not answer.claim.thresholds)
    if answer.claim.thresholds:
        notes.append(("Optimal means that it maximises ", tail(K), " for every ", K, "."))
    if any(None in ends for ends in answer.box):
        squeezed = Math("x / (1 + |x|)", "x/(1 + |x|)")
        notes.append(("Volumes are measured after an unbounded symbol is squeezed, as by ", squeezed, "."))
    if 1 - answer.volumes.open < answer.decided:
        notes.append("The budget ran out before as much was decided as was asked.")
    columns = ["verdict", "share of the domain", "regions"]
    return Table(columns, rows, "Where the strategy is optimal", notes=[*notes, answer.status])
