"""Real numbers that are known either as an expression or through enclosures of any precision."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import TypeAlias

import sympy
from flint import arb
from sympy import Expr, S

from ..base.enclosures import ball, ends, precision
from ..base.errors import UndecidedError, within_limit
from ..base.exact import Exact, answer
from ..base.interval import Interval
from ..base.limits import MAX_INTEGRAL_DIGITS
from ..base.signs import ANY, NEGATIVE, POSITIVE, Signs
from ..base.symbols import from_sympy
from ..rational.bounds import around
from .assumed import Assumed

_SIGN_BITS = (24, 56)


class Enclosed(ABC):
    """A number with no closed form here."""

    @property
    def digits(self) -> int:
        """Those that it is given to, if none are asked for."""
        return 30

    @property
    def most_digits(self) -> int:
        return MAX_INTEGRAL_DIGITS

    @abstractmethod
    def ball(self, bits: int) -> arb:
        """A ball that holds the number. It aims at a radius near 2^-bits, and may be wider or infinite."""


Real: TypeAlias = "Expr | Enclosed"


def ball_of(real: Real, bits: int) -> arb:
    return real.ball(bits) if isinstance(real, Enclosed) else ball(real, bits + 32)


@dataclass(frozen=True)
class _Joint(Enclosed):
    """A number made from others, which is as hard to enclose as the hardest of them."""

    parts: tuple[Real, ...]

    @property
    def digits(self) -> int:
        return min(part.digits for part in self.parts if isinstance(part, Enclosed))

    @property
    def most_digits(self) -> int:
        return min(part.most_digits for part in self.parts if isinstance(part, Enclosed))


@dataclass(frozen=True)
class _Sum(_Joint):
    factors: tuple[Expr, ...]

    def ball(self, bits: int) -> arb:
        terms = zip(self.factors, self.parts, strict=True)
        with precision(bits + 32):
            return sum((ball_of(factor, bits) * ball_of(part, bits) for factor, part in terms), arb(0))


class _Greatest(_Joint):
    def ball(self, bits: int) -> arb:
        with precision(bits + 32):
            return reduce(arb.max, [ball_of(part, bits) for part in self.parts])


def combined(*terms: tuple[Expr, Real]) -> Real:
    """The sum of each factor times its number."""
    if any(isinstance(real, Enclosed) for _, real in terms):
        factors, parts = zip(*terms, strict=True)
        return _Sum(parts, factors)
    return sympy.expand_mul(sympy.Add(*(factor * real for factor, real in terms)), deep=False)


def signs_of_difference(first: Real, second: Real, domain: Assumed, less: Expr = S.Zero) -> Signs:
    """The signs that first - second - less can have."""
    if first == second:
        return domain.signs(-less)
    difference = combined((S.One, first), (-S.One, second), (-S.One, less))
    if not isinstance(difference, Enclosed):
        return domain.signs(difference)
    for bits in _SIGN_BITS:
        value = difference.ball(bits)
        if value > 0 or value < 0:
            return POSITIVE if value > 0 else NEGATIVE
    return ANY


def greater(first: Real, second: Real, domain: Assumed) -> Real:
    signs = signs_of_difference(first, second, domain)
    if -1 not in signs or 1 not in signs:
        return second if -1 in signs else first
    if isinstance(first, Enclosed) or isinstance(second, Enclosed):
        return _Greatest((first, second))
    return sympy.Max(first, second, evaluate=False)


def greatest(values: Sequence[Enclosed]) -> Real:
    """Without the work of finding which it is."""
    return _Greatest(tuple(values))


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
                # On this grid, the ends of a number such as exp(-10^9) are short.
                if 4 * (scaled := value * 2**bits).rad() < 1:
                    return ends(scaled.lower().floor())[0] / 2**bits, ends(scaled.upper().ceil())[1] / 2**bits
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
