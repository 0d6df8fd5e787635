"""Names of symbols, and the passage between Fraction and sympy. sympy loads only when it is needed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from .numerators import to_fraction

if TYPE_CHECKING:
    import sympy

Scalar: TypeAlias = "Fraction | sympy.Expr"

GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
GREEK |= {letter.upper(): name.capitalize() for letter, name in GREEK.items()}


def spell(name: str) -> str:
    """The usual spelling of a name.

    >>> spell("α"), spell("ξ₁"), spell("N")
    ('alpha', 'xi_1', 'N')
    """
    name = unicodedata.normalize("NFKC", re.sub("_?([₀-₉]+)", r"_\1", name))
    return "".join(GREEK.get(letter, letter) for letter in name)


def symbol(name: str) -> sympy.Symbol:
    """The plain sympy symbol of this name; "α" and "alpha" give the same one."""
    import sympy

    return sympy.Symbol(spell(name))


def by_name(symbols: Iterable[sympy.Symbol]) -> dict[str, sympy.Symbol]:
    """The symbols under the usual spellings of their names."""
    return {spell(s.name): s for s in symbols}


def to_sympy(scalar: Scalar) -> sympy.Expr:
    """The same exact value as a sympy expression."""
    import sympy

    if isinstance(scalar, sympy.Basic):
        return scalar
    return sympy.Rational(int(scalar.numerator), int(scalar.denominator))


def from_sympy(expression: sympy.Expr) -> Scalar:
    """A Fraction if the expression is a rational number, and otherwise the expression."""
    return to_fraction(expression) if expression.is_Rational else expression


def is_sympys_function(expression: sympy.Basic) -> bool:
    """A user's undefined Function("exp") has the name of sympy's, but not its module."""
    return str(type(expression).__module__).startswith("sympy.functions")
