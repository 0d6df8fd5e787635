"""Sums of chances, taken in integers so that the number and the order of the terms hardly matter."""

from __future__ import annotations

from fractions import Fraction

import numpy

from .numbering import Array

# A chance is cut to two limbs. Neither overflows in a sum of at most 1, while an array has under 2^32 terms.
HIGH_BITS, LOW_BITS = 62, 30
SUM_ERROR = Fraction(2**40, 2 ** (HIGH_BITS + LOW_BITS))
"""The limits on work keep a sum below 2^40 terms, and cutting takes at most this from so many."""


class Sums:
    """Some sums, each of which stays below 2."""

    def __init__(self, size: int = 1) -> None:
        self.limbs = numpy.zeros((2, size), numpy.int64)

    def add(self, chances: Array, places: Array | None = None) -> None:
        """Add each chance to the sum at its place, or else all to the first."""
        scaled = chances.ravel() * 2.0**HIGH_BITS
        high = scaled.astype(numpy.int64)
        low = ((scaled - high) * 2.0**LOW_BITS).astype(numpy.int64)
        for sums, terms in zip(self.limbs, (high, low), strict=True):
            if places is None:
                sums[0] += terms.sum()
            else:
                numpy.add.at(sums, places.ravel(), terms)
        self.limbs[0] += self.limbs[1] >> LOW_BITS
        self.limbs[1] &= 2**LOW_BITS - 1

    def values(self) -> list[Fraction]:
        return [Fraction(high << LOW_BITS | low, 2 ** (HIGH_BITS + LOW_BITS)) for high, low in self.limbs.T.tolist()]
