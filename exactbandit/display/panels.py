"""Which columns of a table wrap, and at what size. TeX breaks the lines; widths here are estimates, in ems."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

from .breaks import unbreakable, word_pieces
from .entries import Cell, cell_latex, parts
from .widths import math_width, text_width

# Text widths, in ems of the normal size. Each is the narrowest of its kind at 10 to 12 points.
COLUMN = 18.8  # one of the two of an article on A4
SLIDE = 27.8  # of beamer
PAGE = 30.5  # of amsart

SIZES = {"": 1.0, r"\small": 0.93, r"\footnotesize": 0.86}
GAP, TIGHT_GAP = 1.2, 0.7  # between columns
NARROWEST = 6.0
"""No column is wrapped to less than this."""


class Measured:
    """A cell's LaTeX, with the widths of the stretches between which TeX can break it."""

    def __init__(self, cell: Cell) -> None:
        self.source, self.runs = cell_latex(cell), [0.0]
        for part in parts(cell):
            if isinstance(part, str):
                # A space counts with the word before it.
                pieces = [word for piece in word_pieces(part) for word in re.split(r"(?<=\s)", piece)]
                first, *rest = map(text_width, pieces)
            else:
                first, *rest = map(math_width, unbreakable(part.latex) or [""])
            self.runs[-1] += first
            self.runs += rest
        self.width = sum(self.runs)
        self.stacked = r"\frac" in self.source

    def lines(self, width: float) -> int:
        """How many lines the cell takes at this width."""
        count, used = 1, 0.0
        for run in self.runs:
            if used and used + run > width + 1e-9:
                count, used = count + 1, 0.0
            used += run
        return count

    def height(self, width: float) -> float:
        """In lines of text."""
        return self.lines(width) * (2.2 if self.stacked else 1.0)


@dataclass(frozen=True)
class Column:
    cells: list[Measured]  # the heading first
    right: bool

    @cached_property
    def natural(self) -> float:
        return max(cell.width for cell in self.cells)

    @cached_property
    def least(self) -> float:
        """A long heading may wrap over a narrow column of numbers."""
        body = max((cell.width for cell in self.cells[1:]), default=0)
        return max(min(NARROWEST, body), *(max(cell.runs) for cell in self.cells))


@dataclass(frozen=True)
class Panel:
    """Columns side by side, in one of the `SIZES`."""

    columns: list[Column]
    size: str
    widths: list[float]
    gap: float = GAP

    def wraps(self, index: int) -> bool:
        return self.widths[index] < self.columns[index].natural

    @cached_property
    def rows(self) -> list[tuple[Measured, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @cached_property
    def heights(self) -> list[float]:
        """Of each row, in lines."""
        return [max(map(Measured.height, row, self.widths)) for row in self.rows]


def room(count: int, width: float, size: str = r"\footnotesize", gap: float = GAP) -> float:
    """What so many columns can share."""
    return width / SIZES[size] - gap * (count - 1)


def unwrapped(columns: list[Column], width: float) -> Panel | None:
    """The columns with each cell on one line, at the largest size that allows it."""
    widths = [column.natural for column in columns]
    for size in SIZES:
        if sum(widths) <= room(len(columns), width, size):
            return Panel(columns, size, widths)
    return None


def wrapped(columns: list[Column], width: float) -> Panel | None:
    """The columns with the wide ones wrapped, if that makes them fit."""
    for size, gap in (r"\small", GAP), (r"\footnotesize", GAP), (r"\footnotesize", TIGHT_GAP):
        available = room(len(columns), width, size, gap)
        if sum(column.least for column in columns) <= available:
            return Panel(columns, size, _share(columns, available), gap)
    return None


def panels(columns: list[Column], width: float) -> list[Panel]:
    """Columns that the width cannot hold go into several panels, each led by the columns that tell rows apart."""
    if panel := unwrapped(columns, width) or wrapped(columns, width):
        return [panel]

    def fit(group: list[Column]) -> bool:
        return sum(column.least for column in group) <= room(len(group), width)

    keys = columns[:1]
    while not _distinct_rows(keys) and len(keys) < min(3, len(columns) - 1):
        more = columns[: len(keys) + 1]
        if not all(fit([*more, column]) for column in columns[len(more) :]):
            break
        keys = more
    groups = [columns[: len(keys) + 1]]
    for column in columns[len(keys) + 1 :]:
        if not fit([*groups[-1], column]):
            groups.append(list(keys))
        groups[-1].append(column)
    return [Panel(group, r"\footnotesize", _share(group, room(len(group), width))) for group in groups]


def _distinct_rows(columns: Sequence[Column]) -> bool:
    rows = list(zip(*([cell.source for cell in column.cells[1:]] for column in columns), strict=True))
    return len(set(rows)) == len(rows)


def _share(columns: Sequence[Column], available: float) -> list[float]:
    """Widths that add up to what is available. The more a column holds, the more it gets, up to what it can use."""
    weights = [sqrt(sum(cell.width for cell in column.cells) + 1) for column in columns]

    def widths(level: float) -> list[float]:
        return [min(c.natural, max(c.least, level * weight)) for c, weight in zip(columns, weights, strict=True)]

    low, high = 0.0, available
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(widths(middle)) <= available else (low, middle)
    return widths(low)
