"""Quotients of Euler's Beta function, in floats of any exponent."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from flint import arb

from ...base.numerators import clear_denominators
from .numbering import Array
from .wide import Wide

# An error of 2^-BITS is less than a rounding.
BITS = 56


class Moments:
    """B(a + wins, b + losses) / B(a, b), in five roundings."""

    def __init__(self, a: Fraction, b: Fraction, n: int) -> None:
        (wins, losses), step = clear_denominators([a, b])
        self.won, self.lost, self.size = (Wide.rising(start, step, n) for start in (wins, losses, wins + losses))

    def __call__(self, wins: int | Array, losses: int | Array) -> Wide:
        return self.won[wins] * self.lost[losses] / self.size[wins + losses]


def from_balls(balls: Iterable[arb]) -> Wide:
    """Narrow balls as floats, in two roundings."""
    middles = []
    for number in balls:
        assert number.rel_accuracy_bits() > BITS
        mantissa, exponent = number.mid().man_exp()
        middles.append((int(mantissa), int(exponent)))
    mantissas = Wide.of(mantissa for mantissa, _ in middles)
    return Wide(mantissas.mantissa, mantissas.exponent + [exponent for _, exponent in middles])
