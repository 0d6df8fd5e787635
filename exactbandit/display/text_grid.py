"""Rows of cells as aligned plain text, and as CSV."""

import csv
import io
import re
from collections.abc import Sequence

from .entries import Cell, plain
from .text import escape_csv

_PADDED_CHARACTERS = 60  # a longer cell sticks out of its column, and does not widen every row
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")

Grid = Sequence[Sequence[Cell]]
"""The headings, and then the rows."""


def one_line(cell: Cell) -> str:
    """Without line ends, or control characters that a terminal would obey."""
    return _CONTROL.sub(" ", plain(cell))


def aligned(grid: Grid, right: Sequence[bool], caption: Cell) -> str:
    """With a rule under the headings, and the columns marked in `right` flush right."""
    rows = [list(map(one_line, row)) for row in grid]
    widths = [min(_PADDED_CHARACTERS, max(map(len, column))) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if flush else str.ljust for flush in right]
    lines = [
        "  ".join(pad(text, width) for text, width, pad in zip(row, widths, pads, strict=True)).rstrip() for row in rows
    ]
    return "\n".join(lines if caption is None else [one_line(caption), *lines])


def comma_separated(grid: Grid, notes: Sequence[Cell]) -> str:
    rows = [list(map(one_line, row)) for row in grid]
    if notes:
        if len(rows) == 1:
            rows.append([""] * len(rows[0]))
        column = ["notes", " ".join(map(one_line, notes)), *[""] * (len(rows) - 2)]
        rows = [[*row, field] for row, field in zip(rows, column, strict=True)]
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(escape_csv, row) for row in rows)
    return out.getvalue()
