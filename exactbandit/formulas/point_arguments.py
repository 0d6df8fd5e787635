"""Symbols of a formula, and values for them, as users give them."""

from collections.abc import Mapping, Sequence

import sympy

from ..base.containers import read_table
from ..base.errors import InputError, shorten
from ..base.numbers import read_integer
from ..base.symbols import Scalar, by_name, spell
from ..model.substitution import read_values
from .domain import Domain
from .trees import Point, Substitution


def _read_symbol(where: Domain, key: object, name: str) -> sympy.Symbol:
    known = by_name(where.symbols)
    if not isinstance(key, str | sympy.Symbol) or spell(str(key)) not in known:
        raise InputError(f"{name}: {shorten(str(key))} is not among the symbols ({', '.join(known) or 'none'})")
    return known[spell(str(key))]


def _pairs(arguments: Sequence[object]) -> Sequence[object]:
    if len(arguments) != 1:
        return [arguments] if arguments else []
    [only] = arguments
    if (table := read_table(only, "values")) is not None:
        return list(table.items())
    return list(only) if isinstance(only, list | tuple | zip) else [arguments]


def read_point(where: Domain, arguments: Sequence[object], named: Mapping[str, object]) -> Point:
    """From a dict, a list of pairs, or a symbol and its value; and from keywords."""
    point: dict[sympy.Symbol, Scalar] = {}
    for pair in [*_pairs(arguments), *named.items()]:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError("values: give a dict, a symbol and its value, or keywords such as alpha='7/10'")
        symbol = _read_symbol(where, pair[0], "values")
        if symbol in point:
            raise InputError(f"values: {symbol} is given twice")
        [point[symbol]] = read_values({symbol: pair[1]}).values()
    rename = Substitution(where.namesakes(point.values()))
    return {symbol: rename(value) for symbol, value in point.items()}


def read_order(where: Domain, entries: Sequence[object]) -> list[sympy.Symbol]:
    """The symbols to differentiate in. A number after a symbol repeats it."""
    if not entries and len(where.symbols) != 1:
        raise InputError(f"symbol: say which of {where.symbols} to differentiate in")
    order: list[sympy.Symbol] = []
    for entry in entries or where.symbols:
        if order and isinstance(entry, int | sympy.Integer):
            order += [order.pop()] * read_integer(entry, "order", minimum=0)
        else:
            order.append(_read_symbol(where, entry, "symbol"))
    return order
