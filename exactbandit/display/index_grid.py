"""The indices of Beta arms as a table, with a row for each a and a column for each b."""

from collections.abc import Mapping
from fractions import Fraction

from ..base.exact import Exact
from ..model.thompson_chances import Shape
from .entries import Cell, Rounded
from .notation import letter
from .table import Table


def index_grid(indices: Mapping[Shape, object], shown: Mapping[Shape, Fraction], places: int, note: str) -> Table:
    """`shown` has a rational that rounds as each index does."""

    def cell(shape: Shape) -> Rounded:
        return Rounded.of(indices[shape], f"{Exact(shown[shape]):.{places}f}")

    rows, columns = list(dict.fromkeys(a for a, _ in indices)), list(dict.fromkeys(b for _, b in indices))
    headings: list[Cell] = [letter("a"), (letter("b"), " = ", columns[0]), *columns[1:]]
    return Table(headings, [[a, *(cell((a, b)) for b in columns)] for a in rows], notes=[note])
