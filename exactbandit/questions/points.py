"""Points of a problem's domain, as users give them and get them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..base.errors import InputError, shorten
from ..base.exact import Exact
from ..base.symbols import Scalar, by_name, spell
from ..base.writing import write_scalar, write_values
from ..model.substitution import free_symbols, read_values

if TYPE_CHECKING:
    import sympy


class NamedPoint(dict["sympy.Symbol", Exact]):
    """A number for each symbol. The symbol's name serves as a key too."""

    def __missing__(self, key: object) -> Exact:
        return self[by_name(self)[spell(str(key))]]


def read_point(symbols: Sequence[sympy.Symbol], point: object, keywords: Mapping[str, object]) -> dict[str, Scalar]:
    """A number for each symbol, by name and in order. It is given by keywords, a dict, a tuple or a lone number."""
    names = list(by_name(symbols))
    listed = ", ".join(names)
    if point is not None and not isinstance(point, Mapping):
        entries = point if isinstance(point, tuple | list) else [point]
        if len(entries) != len(names):
            raise InputError(f"values: give {listed} by name, as a dict or as a tuple in that order")
        point = dict(zip(names, entries, strict=True))
    if point is not None and keywords:
        raise InputError(f"values: give {listed} once, by name or by position")
    named = read_values(keywords if point is None else point)
    if set(named) != set(names):
        wanted = f"{listed} alone" if len(names) == 1 else f"each of {listed}"
        raise InputError(f"values: give a value for {wanted}, got {shorten(', '.join(named)) or 'none'}")
    for name, x in named.items():
        if free_symbols([x]):
            raise InputError(f"{name}: must be a number, got {shorten(write_scalar(x))}")
    return {name: named[name] for name in names}


def outside_the_domain(point: Mapping[str, Scalar]) -> InputError:
    return InputError(f"values: {shorten(write_values(point))} is outside the domain of this problem")
