"""Rationals as digits. GMP converts, so Python's own limit of 4300 digits neither applies nor changes."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import gmpy2

from .errors import LimitError
from .limits import MAX_DIGITS

LONGEST_BITS = math.ceil(MAX_DIGITS * math.log2(10))
"""The greatest height of an input. Results may have any."""


def height(q: Fraction) -> float:
    """The binary logarithm of the larger of numerator and denominator."""
    return math.log2(max(abs(q.numerator), q.denominator))


def within_digits(bits: float, name: str) -> None:
    """Refuse a number of this height, before it is computed."""
    if bits > LONGEST_BITS:
        raise LimitError(f"{name}: a number here is too long; at most {MAX_DIGITS} digits would fit")


def not_too_long(q: Fraction, name: str) -> Fraction:
    within_digits(height(q), name)
    return q


def read_decimal(text: str, name: str) -> Fraction:
    """The exact value of a well-formed decimal such as "-7.0e-1"."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, places = mantissa.partition(".")
    shift = int(gmpy2.mpz(exponent or "0", 10)) - len(places)
    # A coarse test keeps the power small; the height of the result is then tested exactly.
    within_digits(max(len(mantissa), abs(shift)), name)
    return not_too_long(int(gmpy2.mpz(whole + places, 10)) * Fraction(10) ** shift, name)


def decimal_context(digits: int = 1) -> Context:
    """Rounding to nearest. Every field is given, since those left out would follow the caller's settings."""
    return Context(digits, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, capitals=1, clamp=0, flags=[], traps=[])


def rounded(q: Fraction, digits: int) -> Decimal:
    """The nearest decimal with this many significant digits."""
    # Decimal reads text in linear time, but an int in quadratic time.
    top, bottom = (Decimal(write_rational(part)) for part in q.as_integer_ratio())
    return decimal_context(digits).divide(top, bottom)


def write_rational(q: Fraction | int) -> str:
    """A rational in lowest terms, at any number of digits.

    >>> write_rational(Fraction(14, 20)), write_rational(3), len(write_rational(10**5000))
    ('7/10', '3', 5001)
    """
    numerator = str(gmpy2.mpz(q.numerator))
    return numerator if q.denominator == 1 else f"{numerator}/{gmpy2.mpz(q.denominator)}"
