"""Binary floats. One is read only if it is the rounding of a short decimal, and then means that decimal."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import gmpy2

from .digits import within_digits, write_rational
from .errors import InputError, shorten

SPARE_DIGITS = 3
"""A short decimal leaves this many of the float's digits unused, so 2/3 is not mistaken for one."""


def read_float(value: Any, name: str) -> Fraction:
    """The short decimal behind a float of Python, NumPy, gmpy2, mpmath or sympy."""
    if value != value or abs(value) == math.inf:
        raise InputError(f"{name}: expected a finite number, got {value}")
    exact, precision = _binary(value, name)
    digits = max(2, int(precision * math.log10(2)) - SPARE_DIGITS)
    short = Fraction(Context(prec=digits).divide(Decimal(exact.numerator), Decimal(exact.denominator)))
    if gmpy2.mpfr(gmpy2.mpq(short), max(2, precision)) == gmpy2.mpq(exact):
        return short
    if precision > 53 and abs(exact) < 2**1000 and float(exact) == exact:
        return read_float(float(exact), name)  # a Python float that was widened
    guess = exact.limit_denominator(10 ** (digits // 2))
    shown = shorten(str(value))
    close = abs(guess - exact) * 2**precision <= 16 * abs(exact)
    advice = shorten(write_rational(guess)) if close else shown
    raise InputError(f'{name}: the float {shown} is not a short decimal; write the number as text, such as "{advice}"')


def _binary(value: Any, name: str) -> tuple[Fraction, int]:
    """The exact value of a finite float, and the number of bits to which it was rounded."""
    if isinstance(value, float):
        return Fraction(value), 53
    if hasattr(value, "dtype"):
        import numpy

        return Fraction(*value.as_integer_ratio()), int(numpy.finfo(value.dtype).nmant) + 1
    if isinstance(value, gmpy2.mpfr):
        (mantissa, exponent), precision = value.as_mantissa_exp(), value.precision
    else:
        sign, mantissa, exponent, _ = value._mpf_
        mantissa *= (-1) ** sign
        precision = value.context.prec if hasattr(value, "context") else value._prec
    within_digits(max(abs(exponent), precision), name)
    return int(mantissa) * Fraction(2) ** int(exponent), precision
