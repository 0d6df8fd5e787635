"""A real number as users get it: exact, or an interval with so many digits."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from sympy import Expr

from ..base.enclosures import ends, precision, whole_ends
from ..base.errors import UndecidedError, within_limit
from ..base.exact import Exact, answer
from ..base.interval import Interval
from ..base.symbols import from_sympy
from ..rational.bounds import around
from .reals import Enclosed, Real


def interval(real: Real, digits: int) -> Interval:
    if not isinstance(real, Enclosed):
        return Interval(partial(around, from_sympy(real)), digits)
    within_limit("digits", digits, real.most_digits, "this value, which has no closed form")

    def bounds(bits: int) -> tuple[Fraction, Fraction]:
        size = 0
        for extra in (12, 40):
            value = real.ball(bits + extra + size)
            if not value.is_finite() or not abs(value) < 2**512:
                break
            size = int(ends(value.abs_upper().ceil())[1]).bit_length()
            with precision(bits + size + 32):
                if 4 * (scaled := value * 2**bits).rad() < 1:
                    low, high = whole_ends(scaled)
                    return Fraction(low, 2**bits), Fraction(high, 2**bits)
        raise UndecidedError(f"utility: its mean cannot be enclosed to {digits} digits; ask for fewer")

    return Interval(bounds, digits)


def handed_back(real: Real, digits: int | None = None) -> Exact | Expr | Interval:
    """The number as users get it: exact if it has a closed form, and otherwise an interval."""
    if isinstance(real, Enclosed):
        return interval(real, digits or real.digits)
    return answer(from_sympy(real))


def apart(smaller: Real, larger: Real, by: Fraction) -> tuple[Exact | Expr | Interval, Exact | Expr | Interval]:
    """Two numbers that were found to differ by more than `by`, with enough digits to show it."""
    digits = 6
    if isinstance(smaller, Enclosed) or isinstance(larger, Enclosed):
        digits = next((d for d in (6, 12) if interval(smaller, d).high + by < interval(larger, d).low), 24)
    return handed_back(smaller, digits), handed_back(larger, digits)
