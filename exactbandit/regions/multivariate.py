"""Scalars as polynomials in a problem's symbols."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from ..base.errors import InputError, shorten
from ..base.numerators import to_fraction
from ..base.symbols import Scalar

if TYPE_CHECKING:
    import sympy

Terms: TypeAlias = dict[tuple[int, ...], Fraction]
"""{an exponent for each symbol: coefficient}, without the zeros."""


def _terms(scalar: Scalar, symbols: Sequence[sympy.Symbol]) -> Terms | None:
    if isinstance(scalar, Fraction | int):
        return {(0,) * len(symbols): Fraction(scalar)} if scalar else {}
    polynomial = scalar.as_poly(*symbols) if symbols and scalar.is_polynomial(*symbols) else None
    if polynomial is None or not all(c.is_Rational for c in polynomial.coeffs()):
        return None
    return {powers: to_fraction(c) for powers, c in polynomial.terms() if c}


def is_polynomial(scalar: Scalar, symbols: Sequence[sympy.Symbol]) -> bool:
    """Whether it is a polynomial in the symbols, with rational coefficients."""
    return _terms(scalar, symbols) is not None


def polynomial_terms(scalar: Scalar, symbols: Sequence[sympy.Symbol]) -> Terms:
    if (terms := _terms(scalar, symbols)) is None:
        raise InputError(f"{shorten(str(scalar))}: must be a polynomial in the symbols, with rational coefficients")
    return terms
