"""A rational number between two real algebraic numbers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from ..base.numerators import to_fraction
from .algebraic import INFINITY, Algebraic, End, bounds


def inside(low: End, high: End) -> Fraction:
    """Some rational strictly between two ends, found quickly."""
    if not isinstance(low, float) and not isinstance(high, float):
        left, right = bounds(low)[1], bounds(high)[0]
        if left < right:
            return to_fraction((left + right) / 2)
    return between(low, high)


def between(low: End, high: End) -> Fraction:
    """The simplest rational strictly between two ends: the least denominator, and then the least size."""
    if low < 0 < high:
        return Fraction(0)
    lows, highs = _approach(low, 0), _approach(high, 1)
    while True:
        # The simplest rational of a wider interval is the answer as soon as it lies in this one.
        left, right = next(lows), next(highs)
        simplest = -_simplest(-right, -left) if high <= 0 else _simplest(left, right)
        if low < simplest < high:
            return simplest


def _approach(x: End, side: int) -> Iterator[Fraction | float]:
    if isinstance(x, Algebraic):
        yield from (to_fraction(ends[side]) for ends in x.enclosures())
    else:
        while True:
            yield x


def _simplest(low: Fraction | float, high: Fraction | float) -> Fraction:
    """By continued fractions, for 0 <= low < high."""
    wholes = []
    while floor(low) + 1 >= high:
        whole = floor(low)
        wholes.append(whole)
        low, high = 1 / (high - whole), INFINITY if low == whole else 1 / (low - whole)
    simplest = Fraction(floor(low) + 1)
    for whole in reversed(wholes):
        simplest = whole + 1 / simplest
    return simplest
