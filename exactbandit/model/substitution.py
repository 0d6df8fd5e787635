"""Symbols, and values for them. A symbol is known by its name, and keeps what sympy assumes of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ..base.containers import read_table
from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.symbols import Scalar, spell, to_sympy
from ..base.writing import write_scalar

if TYPE_CHECKING:
    import sympy

Values: TypeAlias = Mapping[Any, object]
"""A value for each of some symbols. A key is a symbol or its name."""

SIGNS = ("positive", "negative", "zero", "nonnegative", "nonpositive", "nonzero")
_OTHER_FACTS = ("prime", "composite", "even", "odd", "integer", "rational", "algebraic")


def free_symbols(values: Iterable[Scalar]) -> tuple[sympy.Symbol, ...]:
    """The symbols in the values, in order of first appearance."""
    symbolic = (value for value in values if not isinstance(value, Fraction))
    symbols = dict.fromkeys(s for value in symbolic for s in sorted(value.free_symbols, key=str))
    names = [spell(s.name) for s in symbols]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{shorten(name)}: two different symbols have this name; use one sympy Symbol throughout")
    return tuple(symbols)


def has_unknowns(values: Iterable[Scalar]) -> bool:
    """Whether any value holds a symbol, or an undefined function."""
    return any(not isinstance(value, Fraction) and (value.free_symbols or is_undefined(value)) for value in values)


def is_undefined(value: Scalar) -> bool:
    """Whether the value holds an undefined function, such as phi in phi(0)."""
    if isinstance(value, Fraction):
        return False
    from sympy.core.function import AppliedUndef

    return bool(value.has(AppliedUndef))


def as_real(expression: sympy.Expr) -> sympy.Expr:
    """The expression with its plain symbols known to be real, so that sympy can tell signs."""
    import sympy

    return expression.xreplace({s: sympy.Dummy(real=True) for s in expression.free_symbols if s.is_real is None})


def renamed(expression: Scalar, names: Mapping[str, Scalar]) -> sympy.Expr:
    """The expression, with what each of these names stands for in place of any symbol so called."""
    written = to_sympy(expression)
    return written.xreplace({s: to_sympy(names.get(spell(s.name), s)) for s in written.free_symbols})


def read_values(values: object) -> dict[str, Scalar]:
    """The values by the names of their symbols."""
    table = read_table(values, "values")
    if table is None:
        raise InputError(f"values: must be a dict from symbols to their values, got {type(values).__name__}")
    named: dict[str, Scalar] = {}
    for key, entry in table.items():
        if not (isinstance(key, str) or getattr(key, "is_Symbol", False)):
            raise InputError(f"values: a key must be a symbol or its name, got {shorten(str(key))}")
        name = spell(str(key))
        if name in named:
            raise InputError(f"values: {shorten(name)} is given twice")
        named[name] = read_scalar(entry, name)
    return named


def broken_assumption(symbol: sympy.Symbol, value: Scalar, unknown_signs: bool = False) -> str | None:
    """What the symbol is assumed to be, and the value is not known to be. Signs may be left to a condition."""
    facts = {fact: truth for fact, truth in symbol.assumptions0.items() if fact in (*SIGNS, *_OTHER_FACTS)}
    real = as_real(to_sympy(value)) if facts else None
    for fact in sorted(facts, key=lambda fact: (not facts[fact], (*SIGNS, *_OTHER_FACTS).index(fact))):
        found = getattr(real, f"is_{fact}")
        if found is None and fact in SIGNS and unknown_signs:
            continue
        if found is not facts[fact]:
            return fact if facts[fact] else f"not {fact}"
    return None


def substitute(value: Scalar, values: Values) -> Scalar:
    """Replace symbols, all at once. A value that breaks what is assumed of its symbol is refused."""
    if isinstance(value, Fraction):
        return value
    named = read_values(values)
    new = {s: named[spell(s.name)] for s in value.free_symbols if spell(s.name) in named}
    for s, entry in new.items():
        if fact := broken_assumption(s, entry, unknown_signs=True):
            raise InputError(f"values: {s} is assumed to be {fact}, so it cannot be {shorten(write_scalar(entry))}")
    from ..base import sympy_input

    return sympy_input.substitute(value, new, "values")
