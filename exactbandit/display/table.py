"""The table that every result shows itself as. text_grid.py, markup.py and tabular.py lay it out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from ..base.errors import InputError, shorten
from ..base.exact import Exact
from ..base.numbers import read_integer
from ..base.numerators import to_fraction
from . import tabular
from .decimals import DECIMAL_DIGITS, can_round, known_digits
from .documents import finished
from .entries import Cell, Rounded, is_rational, is_sentence, joined, plain
from .export import abridged, cell_export
from .latex import Math
from .markup import table_html
from .panels import PAGE, SLIDE
from .text_grid import aligned, comma_separated, one_line

SHOWN_ROWS = 40
"""A notebook shows a table of this many rows whole, and the first half as many of a longer one."""


class Table:
    """Rows under headings. A cell is text, a number, mathematics, any result, or a tuple of those.

    So are the headings, the caption and the notes. The notes say what is tabulated, and go with it into every form.

    >>> from fractions import Fraction
    >>> table = Table(["strategy", "k", "value"], [["myopic", 2, Fraction(631, 1000)]])
    >>> print(table)
    strategy  k  value
    --------  -  --------
    myopic    2  631/1000
    >>> table.csv()
    'strategy,k,value\\nmyopic,2,631/1000\\n'
    """

    terse = False
    """Whether the echo at a prompt leaves out the notes, as it may when they only repeat the numbers just typed."""

    def __init__(
        self,
        columns: Iterable[Cell],
        rows: Iterable[Iterable[Cell]],
        caption: Cell = None,
        label: str | None = None,
        notes: Iterable[Cell] = (),
    ) -> None:
        self.columns = _listed(columns, "columns")
        self.rows = [self._row(row, f"rows[{index}]") for index, row in enumerate(_listed(rows, "rows"))]
        self.caption, self.label = caption, label
        self.notes = [notes] if isinstance(notes, str) else _listed(notes, "notes")
        if not self.columns:
            raise InputError("columns: a table needs at least one")
        for index, row in enumerate(self.rows):
            if len(row) != len(self.columns):
                raise InputError(f"rows[{index}]: expected {len(self.columns)} cells, got {len(row)}")

    def _row(self, row: object, name: str) -> list[Any]:
        """A dict, as iteration and pandas give, is read by heading."""
        if not isinstance(row, Mapping):
            return _listed(row, name)
        keys = self._keys()
        if missing := [key for key in keys if key not in row]:
            raise InputError(f'{name}: has no entry for the column "{shorten(missing[0])}"')
        return [row[key] for key in keys]

    def decimals(self, digits: int = DECIMAL_DIGITS) -> Table:
        """The table with each fraction and irrational number rounded to so many significant digits."""
        digits = read_integer(digits, "decimals", minimum=1)
        kept = self._kept()
        rows = [[_rounded(row[index], digits) for index in kept] for row in self.rows]
        notes = list(self.notes)
        if any(isinstance(cell, Rounded) for row in rows for cell in row):
            notes.append(f"Decimals are rounded to {digits} significant digit{'' if digits == 1 else 's'}.")
        return Table([self.columns[index] for index in kept], rows, self.caption, self.label, notes)

    def latex(
        self,
        standalone: bool = False,
        caption: Cell = None,
        label: str | None = None,
        *,
        bare: bool = False,
        decimals: int | None = None,
        unicode: bool = False,
    ) -> str:
        """A fragment for a paper, or with `standalone` a whole document. The caption is text.

        `bare` gives the tabular with no float around it, for a slide or a float of your own. `decimals` shows numbers
        to so many digits. `unicode` lets through characters that the standard fonts of pdflatex lack.
        """
        table = self if decimals is None else self.decimals(decimals)
        if not bare:
            return finished(table.floating(caption, label), standalone, unicode)
        if caption is not None or label is not None:
            raise InputError("bare: a bare tabular takes no caption or label; put them in your own float")
        notes = table.notes if table.caption is None else [table.caption, *table.notes]
        return finished(tabular.bare(table._sheet(None, notes, SLIDE)), standalone, unicode)

    def floating(self, caption: Cell = None, label: str | None = None) -> str:
        """The LaTeX of `latex`, without its first line."""
        sheet = self._sheet(self.caption if caption is None else caption, self.notes)
        return tabular.floating(sheet, self.label if label is None else label)

    def body(self, caption: Cell = None, label: str | None = None) -> str:
        """A longtable, which does not float, to combine with text and other tables in one document."""
        sheet = self._sheet(self.caption if caption is None else caption, self.notes)
        return tabular.paged(sheet, self.label if label is None else label)

    def csv(self) -> str:
        """The headings and rows, with any notes in a last column of the first row, so that every reader takes it.

        Text that a spreadsheet would run as a formula gets an apostrophe first.
        """
        return comma_separated([self.columns, *self.rows], self.notes)

    def json(self) -> dict[str, object]:
        """The table for `json.dumps`. Each row maps the headings to exact strings."""
        return {
            "caption": None if self.caption is None else plain(self.caption),
            "columns": self._keys(),
            "rows": [{key: plain(value) for key, value in record.items()} for record in self._records()],
            "notes": [plain(note) for note in self.notes],
        }

    def __iter__(self) -> Iterator[dict[str, object]]:
        """Each row as a dict by heading, which is what `pandas.DataFrame` reads."""
        for record in self._records():
            yield {key: _datum(cell) for key, cell in record.items()}

    def inline(self) -> Cell:
        """The rows in one line."""
        kept = self._kept()
        rows = (joined((self.columns[index], ": ", row[index]) for index in kept) for row in self.rows)
        return (joined(rows, "; "), ". ", joined(self.notes, " ")) if self.notes else joined(rows, "; ")

    def __str__(self) -> str:
        return "\n".join([self._text(self.rows), *map(one_line, self.notes)])

    def __repr__(self) -> str:
        """The start of the table; `print` shows all of it."""
        rows = self._shown()
        lines = [self._text(rows)]
        if hidden := len(self.rows) - len(rows):
            lines.append(f"… and {hidden:,} more rows, which print() shows")
        if not self.terse:
            lines += map(one_line, self.notes)
        return re.sub("(?m)^(.{400}).{20,}", r"\1…", "\n".join(lines))

    def _repr_html_(self) -> str:
        rows = self._shown()
        return table_html([self.columns, *rows], self.rows[len(rows) :], self._flush_right(), self.caption, self.notes)

    def _repr_latex_(self) -> str:
        rows = self._shown()
        notes = list(self.notes)
        if hidden := len(self.rows) - len(rows):
            notes.insert(0, f"There are {hidden:,} more rows.")
        columns, *rows = ([abridged(cell) for cell in row] for row in [self.columns, *rows])
        table = Table(columns, rows, notes=map(abridged, notes)).body()
        # nbconvert's template hides captions.
        return table if self.caption is None else f"{cell_export(self.caption)}\n\n{table}"

    def _text(self, rows: Sequence[Sequence[Cell]]) -> str:
        return aligned([self.columns, *rows], self._flush_right(), self.caption)

    def _sheet(self, caption: Cell, notes: Sequence[Cell], width: float = PAGE) -> tabular.Sheet:
        return tabular.Sheet([self.columns, *self.rows], self._flush_right(), caption, notes, width)

    def _keys(self) -> list[str]:
        """The headings as text, made distinct."""
        keys: list[str] = []
        for heading in map(plain, self.columns):
            keys.append(next(key for key in _numbered(heading) if key not in keys))
        return keys

    def _records(self) -> Iterator[dict[str, Cell]]:
        keys = self._keys()
        return (dict(zip(keys, row, strict=True)) for row in self.rows)

    def _kept(self) -> list[int]:
        return [index for index in range(len(self.columns)) if not self._repeats(index)]

    def _repeats(self, index: int) -> bool:
        """Whether a column only repeats in decimals the exact numbers on its left."""
        if index == 0 or plain(self.columns[index]) != "decimal":
            return False
        pairs = (row[index - 1 : index + 1] for row in self.rows)
        return all((near.value if isinstance(near, Rounded) else near) == exact for exact, near in pairs)

    def _shown(self) -> list[list[Cell]]:
        return self.rows if len(self.rows) <= SHOWN_ROWS else self.rows[: SHOWN_ROWS // 2]

    def _flush_right(self) -> list[bool]:
        """Columns of whole numbers, short enough to stay on one line, line up on their last digit."""
        return [
            bool(self.rows) and all(_is_count(row[index]) for row in self.rows) for index in range(len(self.columns))
        ]


def _listed(entries: object, name: str) -> list[Any]:
    if isinstance(entries, str) or not isinstance(entries, Iterable):
        raise InputError(f"{name}: expected a list, got {type(entries).__name__}")
    return list(entries)


def _is_count(cell: Cell) -> bool:
    return is_rational(cell) and cell.denominator == 1 and abs(int(cell.numerator)) < 10**15


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} {number}" for number in count(2))


def _rounded(cell: Cell, digits: int) -> Cell:
    if can_round(cell, digits) and not _is_count(cell):
        return known_digits(cell, digits)
    return _rounded(cell.value, digits) if isinstance(cell, Rounded) else cell


def _datum(cell: Cell) -> object:
    """A cell for a program: a value stays what it is, and what is only for reading becomes text or a float."""
    if isinstance(cell, Rounded):
        return float(cell)
    if is_rational(cell):
        return int(cell.numerator) if cell.denominator == 1 else Exact(to_fraction(cell))
    return plain(cell) if isinstance(cell, Math) or is_sentence(cell) else cell
