"""The break-even rate and the Gittins index of a Beta arm, singly or as a table over its parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ..base import limits
from ..base.containers import is_container, read_list
from ..base.digits import write_rational
from ..base.errors import InputError, within_limit
from ..base.exact import Exact
from ..base.interval import Interval
from ..base.numbers import Horizon, Number, read_integer, read_probability, read_rational
from ..base.progress import progress
from ..base.shown import Report
from ..kernels import one_armed
from ..kernels.beta import moment_bits
from ..model.gittins_bounds import gittins_bounds, most_gittins_digits
from ..model.thompson_chances import Shape

if TYPE_CHECKING:
    from ..display.table import Table

Index = TypeVar("Index")

BREAK_EVEN_PLACES = 6
Shapes: TypeAlias = "Number | Iterable[Number]"
"""One value of a Beta parameter, or several for a table."""


class IndexTable(Report, dict[Shape, Index]):
    """A dict from each (a, b) to the index of a Beta(a, b) arm. It prints with a row for each a, in decimals."""

    def __init__(self, indices: Mapping[Shape, Index], shown: Mapping[Shape, Fraction], places: int, about: str):
        super().__init__(((Exact(a), Exact(b)), index) for (a, b), index in indices.items())
        self._shown, self._places, self._about = dict(shown), places, about

    def __missing__(self, key: object) -> Index:
        """The parameters may be written as they were in the question, such as "1/2"."""
        if isinstance(key, tuple) and len(key) == 2:
            shape = read_rational(key[0], "a"), read_rational(key[1], "b")
            if shape in self:
                return self[shape]
        raise KeyError(key)

    def table(self) -> Table:
        from ..display.index_grid import index_grid

        return index_grid(self, self._shown, self._places, self._about)


def break_even(a: Shapes, b: Shapes, n: Horizon) -> Exact | IndexTable[Exact]:
    """The known rate at which a Beta(a, b) arm and the known arm are both optimal first pulls, for total wins.

    The rate is exact, and n counts the pulls. With a list for a or b, the answer is a table.

    >>> break_even(1, 1, 3)
    13/22
    >>> break_even([1, 2], ["1/2", 1], 3)[1, "1/2"]
    58/77
    """
    shapes, horizon = _read_shapes(a, b), read_integer(n, "horizon", minimum=1)
    longest = one_armed.longest_break_even(max(shapes, key=moment_bits), horizon, entries=len(shapes))
    within_limit("horizon", horizon, longest, "these break-even rates")
    rates = _tabulate(shapes, lambda shape: Exact(one_armed.break_even(shape, horizon)))
    if not (is_container(a) or is_container(b)):
        return rates[shapes[0]]
    about = f"The break-even rate of a Beta(a, b) arm for total wins, with n = {horizon}. The exact rates are rounded."
    return IndexTable(rates, rates, BREAK_EVEN_PLACES, about)


def gittins_index(a: Shapes, b: Shapes, discount: Number, digits: int | str = 6) -> Interval | IndexTable[Interval]:
    """The Gittins index of a Beta(a, b) arm, as a rigorous interval at most 10^-digits wide.

    It is the known rate at which both first pulls are optimal, when a win at pull t is worth discount^(t - 1) and
    there is no last pull. With a list for a or b, the answer is a table.

    >>> gittins_index(1, 1, "9/10", digits=4)
    Interval[0.70288, 0.70290]
    """
    shapes, factor = _read_shapes(a, b), read_probability(discount, "discount")
    if factor == 1:
        raise InputError("discount: must be less than 1; break_even gives the index for n pulls with no discount")
    places, most = read_integer(digits, "digits", minimum=1), most_gittins_digits(factor)
    within_limit("digits", places, max(most - 1, 0), "a Gittins index at this discount")

    def bounds(shape: Shape) -> tuple[Fraction, Fraction]:
        """Narrow enough to round the index correctly, unless that takes more digits than fit."""
        for working in range(places + 1, min(places + 4, most) + 1):
            low, high = gittins_bounds(*shape, factor, working)
            if round(low, places) == round(high, places):
                break
        return low, high

    indices = _tabulate(shapes, lambda shape: Interval.between(*bounds(shape), places))
    if not (is_container(a) or is_container(b)):
        return indices[shapes[0]]
    shown = {shape: round(bounds(shape)[0], places) for shape in shapes}
    about = (
        f"The Gittins index of a Beta(a, b) arm at discount {write_rational(factor)}. "
        f"Each index is enclosed to {places} decimal places, and then rounded."
    )
    return IndexTable(indices, shown, places, about)


def _tabulate(shapes: list[Shape], index: Callable[[Shape], Index]) -> dict[Shape, Index]:
    return {shape: index(shape) for shape in progress(shapes, "Indices")}


def _read_shapes(a: object, b: object) -> list[Shape]:
    rows, columns = _read_parameters(a, "a"), _read_parameters(b, "b")
    within_limit("the number of entries", len(rows) * len(columns), limits.MAX_INDEX_ENTRIES, "a table of indices")
    return list(product(rows, columns))


def _read_parameters(value: object, name: str) -> list[Fraction]:
    entries = read_list(value, name) if is_container(value) else [value]
    parameters = list(dict.fromkeys(read_rational(entry, name) for entry in entries))
    if not parameters:
        raise InputError(f"{name}: must be a positive number or a list of them, got an empty list")
    if min(parameters) <= 0:
        raise InputError(f"{name}: a Beta parameter must be positive, got {write_rational(min(parameters))}")
    return parameters
