"""Decimals that stay on the safe side of a bound."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor

from gmpy2 import mpq

from ...base.exact import Exact
from ...base.numerators import to_fraction


def as_exact(number: mpq | Fraction) -> Exact:
    return Exact(to_fraction(number))


def rounded_up(number: Fraction, places: int) -> Exact:
    return Exact(ceil(number * 10**places), 10**places)


def rounded_down(number: Fraction, places: int) -> Exact:
    return Exact(floor(number * 10**places), 10**places)


def decimal_above(positive: mpq, digits: int = 3) -> Exact:
    """The least number with so many significant digits that is at least as great."""
    number, unit = as_exact(positive), Fraction(1)
    while number / unit > 10**digits:
        unit *= 10
    while number / unit <= 10 ** (digits - 1):
        unit /= 10
    return Exact(ceil(number / unit) * unit)


def percent_below(share: Fraction) -> str:
    return f"{rounded_down(100 * share, 2).decimal(5)}%"
