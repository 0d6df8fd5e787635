"""Decimals for reading, to so many significant digits."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..base.containers import is_a
from ..base.enclosures import enclose, sign
from ..base.exact import Exact
from ..base.interval import Interval
from ..base.numerators import to_fraction
from ..base.symbols import Scalar
from .entries import Cell, Rounded, is_rational

DECIMAL_DIGITS = 6
_GUARD_DIGITS = 30


def is_constant(cell: Cell) -> bool:
    """Whether a cell is one finite real number, rational or not."""
    if is_rational(cell):
        return True
    expression: Any = cell
    return is_a(cell, "sympy.Expr") and bool(expression.is_number and expression.is_real)


def decimal(value: Scalar, digits: int = DECIMAL_DIGITS) -> Rounded:
    """A constant, rounded to so many significant digits. Fewer are shown only if they are exact.

    >>> import sympy
    >>> decimal(Fraction(1, 4)), decimal(Fraction(2, 3), 3), decimal(sympy.exp(-1000), 3)
    ('0.25', '0.667', '5.08e-435')
    """
    return Rounded.of(value, Exact(_near(value, digits + _GUARD_DIGITS)).decimal(digits))


def known_digits(value: Scalar | Interval, digits: int = DECIMAL_DIGITS) -> Rounded | Interval:
    """A decimal of at most so many digits, to which every point of an interval rounds. If there is none, the interval.

    >>> known_digits(Interval.between(Fraction("0.49998"), Fraction("0.50001"), 4))
    '0.5000'
    >>> known_digits(Interval.between(Fraction(0), Fraction("0.00002"), 4))
    Interval[0.00000, 0.00002]
    """
    if not isinstance(value, Interval):
        return decimal(value, digits)
    for shown in range(digits, 0, -1):
        if can_round(value, shown):
            # An end that is itself a short decimal has no trailing zeros, and would pass for the exact value.
            return Rounded.of(value, max(value.low.decimal(shown), value.high.decimal(shown), key=len))
    return value


def _near(value: Scalar, digits: int) -> Fraction:
    """A rational that agrees with a constant to so many significant digits."""
    if is_rational(value):
        return to_fraction(value)
    if sign(value, "value") == 0:
        return Fraction(0)
    bits = 4 * digits
    while abs(scaled := enclose(value, bits, "value")[0]) < 10**digits:
        bits *= 2
    return Fraction(scaled, 2**bits)


def can_round(cell: Cell, digits: int) -> bool:
    """Whether a cell is a number that is known to so many digits."""
    if isinstance(cell, Interval):
        return Fraction(cell.low.decimal(digits)) == Fraction(cell.high.decimal(digits))
    return is_constant(cell)


def approximately(value: Scalar, digits: int = DECIMAL_DIGITS) -> str:
    """The decimal, with ≈ before it unless it is exact."""
    text = decimal(value, digits)
    return text if is_rational(value) and Fraction(text) == value else f"≈{text}"
