"""What a cell, heading, caption or note holds: text and mathematics, side by side."""

import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Rational
from typing import Any, Protocol, Self, TypeAlias, TypeGuard

from ..base.digits import write_rational
from ..base.numerators import to_fraction
from .breaks import word_pieces
from .latex import Math, decimal_latex, math, rational
from .text import escape

Cell: TypeAlias = object
"""A str (always text), a number, a sympy object, a Math, an `Inline`, None, or a collection of those.

The items of a tuple that holds text or Math stand side by side. Other collections are shown with brackets and commas.
"""


class Inline(Protocol):
    """A value that can stand in a cell or a sentence."""

    def inline(self) -> Cell: ...


class Rounded(str):
    """The text of a decimal that repeats an exact value, or stands in for one."""

    value: Any
    """What was rounded."""

    @classmethod
    def of(cls, value: object, text: str) -> Self:
        rounded = cls(text)
        rounded.value = value
        return rounded


_SHORT_BRACKET = re.compile(r"\((?![^()]*\\(?:right|[Bb]ig))[^(){}]{1,10}[-+][^(){}]{1,10}\)(?:\^\{\d+\})?")
# TeX reads its input by lines, of bounded length. The other branch passes over a short line in one step.
_LONG_LINE = re.compile(r"(.{2000,}?[^\s\\]) (?=\S)|.+")


def parts(cell: Cell) -> list[str | Math]:
    """The pieces of a cell, in order. A fraction is set on the line, where its digits keep their size."""
    if isinstance(cell, Rounded | float | Decimal):
        return [_decimal(str(cell))]
    if isinstance(cell, str | bool):
        return [str(cell)]
    if cell is None:
        return []
    if is_rational(cell):
        return [rational(to_fraction(cell), stacked=False)]
    if _is_inline(cell):
        return parts(cell.inline())
    if is_sentence(cell):
        return [part for item in cell for part in parts(item)]
    if isinstance(cell, Mapping):
        return parts(("{", joined((key, ": ", value) for key, value in cell.items()), "}"))
    if isinstance(cell, Set):
        return parts(("{", joined(sorted(cell, key=plain)), "}"))
    if isinstance(cell, tuple | list):
        return parts(("(", joined(cell), ")"))
    part = math(cell)
    # Braces keep a line from breaking inside a short bracket such as (1 − α).
    return [Math(_SHORT_BRACKET.sub(r"{\g<0>}", part.latex), part.text)]


def _is_inline(cell: Cell) -> TypeGuard[Inline]:
    return callable(getattr(cell, "inline", None))


def is_sentence(cell: Cell) -> TypeGuard[tuple[Cell, ...]]:
    """Whether a cell is a tuple of pieces to set side by side, and not a list of values such as a prior."""
    if not isinstance(cell, tuple) or _is_inline(cell):
        return False
    return len(cell) < 2 or any(isinstance(item, str | Math) or is_sentence(item) for item in cell)


def joined(cells: Iterable[Cell], separator: Cell = ", ", last: Cell = None) -> tuple[Cell, ...]:
    """Cells in a row.

    >>> plain(joined([1, 2, 3], last=" and "))
    '1, 2 and 3'
    """
    items = [item for cell in cells for item in (separator, cell)][1:]
    if last is not None and len(items) > 1:
        items[-2] = last
    return tuple(items)


def is_rational(cell: Cell) -> TypeGuard[Rational]:
    """Whether a cell is one rational number, of any library."""
    return isinstance(cell, Rational) and not isinstance(cell, bool)


def _decimal(text: str) -> Math:
    if not re.match(r"-?[\d.]+([eE]|$)", text):
        return Math(rf"\mathrm{{{escape(text)}}}", text)
    latex = decimal_latex(text.lower())
    return Math(latex if latex == text else f"{{{latex}}}", text)  # braces keep a power with its mantissa


def plain(cell: Cell) -> str:
    """A cell as plain text."""
    if is_rational(cell):
        return write_rational(to_fraction(cell))  # a long table has no time to typeset what it only prints
    return "".join(map(str, parts(cell)))


def cell_latex(cell: Cell, full_size: bool = True) -> str:
    r"""A cell for LaTeX's text mode. With `full_size` the digits of a stacked fraction are not made smaller.

    >>> cell_latex(("50% of ", Math("x", "x")))
    '50\\% of $x$'
    """
    pieces = []
    for part in parts(cell):
        if isinstance(part, str):
            pieces.append(r"\allowbreak{}".join(map(escape, word_pieces(part))))
        elif full_size and r"\frac" in part.latex:
            pieces.append(rf"$\displaystyle {part.latex}$")
        elif part.latex:
            pieces.append(f"${part.latex}$")
    return _LONG_LINE.sub(lambda line: f"{line[1]}\n" if line[1] else line[0], "".join(pieces))
