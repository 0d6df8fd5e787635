"""Rows of nonnegative integers packed side by side in one big integer, a lane each."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from gmpy2 import mpz, pack, unpack

from ..base.numerators import clear_denominators


def gmp_numerators(numbers: Sequence[Fraction]) -> tuple[list[mpz], mpz]:
    """The numerators over the least common denominator, and that denominator, as GMP's integers."""
    whole, unit = clear_denominators(numbers)
    return list(map(mpz, whole)), mpz(unit)


def under_signs(row: mpz, signs: mpz, width: int) -> mpz:
    """The lanes of the row whose top bit is among `signs`, without that bit. The other lanes become 0."""
    return row & (signs - (signs >> (width - 1)))


class Lanes:
    """Arithmetic on rows of integers from 0 to `bound`. The first of a row is in the lowest bits.

    The top bit of each lane is spare: after a subtraction it shows the lane's sign.

    >>> lanes = Lanes(mpz(9))
    >>> lanes.unpack(lanes.maximum(lanes.pack([1, 9, 0]), lanes.pack([2, 3, 5]), lanes.guards(3)))
    [mpz(2), mpz(9), mpz(5)]
    """

    def __init__(self, bound: mpz) -> None:
        # Shifts by whole machine words are plain copies.
        self.width: int = bound.bit_length() // 64 * 64 + 64

    def pack(self, values: list[mpz]) -> mpz:
        """The row of these values."""
        # gmpy2 2.2 crashes on an empty list.
        return pack(values, self.width) if values else mpz(0)

    def unpack(self, row: mpz) -> list[mpz]:
        """The values of a row, up to the last that is not zero, and at least one."""
        return list(unpack(row, self.width))

    def guards(self, count: int) -> mpz:
        """The spare bits of the first `count` lanes."""
        return self.pack([mpz(1) << (self.width - 1)] * count)

    def maximum(self, x: mpz, y: mpz, guards: mpz) -> mpz:
        """The row x, with the greater of x and y in each guarded lane."""
        gain = y + guards - x
        return x + under_signs(gain, gain & guards, self.width)
