"""LaTeX for a notebook's output, which is what nbconvert takes in place of the HTML."""

from ..base.numerators import to_fraction
from .decimals import decimal
from .entries import Cell, cell_latex, is_rational, plain
from .folds import start_of
from .markup import CELL_CHARACTERS

EXPORTED_CHARACTERS = 1000
"""A longer cell is cut short, so that a notebook stays small."""


def abridged(cell: Cell) -> Cell:
    """The cell, or the start of its text if it is long."""
    text = plain(cell)
    if is_rational(cell) and len(text) > CELL_CHARACTERS:
        return "≈ ", decimal(to_fraction(cell), 10)
    return cell if len(text) <= EXPORTED_CHARACTERS else start_of(text)


def cell_export(cell: Cell) -> str:
    """A value or a sentence, as a paragraph."""
    return cell_latex(abridged(cell), full_size=False)
