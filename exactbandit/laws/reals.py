"""Real numbers that are known either as an expression or through enclosures of any precision."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import sympy
from flint import arb
from sympy import Expr, S

from ..base.enclosures import ball, precision
from ..base.limits import MAX_INTEGRAL_DIGITS
from ..base.signs import ANY, NEGATIVE, POSITIVE, Signs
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
