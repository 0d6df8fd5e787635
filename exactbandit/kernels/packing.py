"""Rows of nonnegative integers packed side by side in one big integer, a lane each."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from gmpy2 import f_mod_2exp, mpz, pack, unpack


def clear_denominators(numbers: Iterable[Fraction]) -> tuple[list[mpz], mpz]:
    """Return the numerators of the numbers over their least common denominator, and that denominator.

    >>> clear_denominators([Fraction(1, 2), Fraction(2, 3)])
    ([mpz(3), mpz(4)], mpz(6))
    """
    numbers = list(numbers)
    unit = lcm(*(x.denominator for x in numbers))
    return [mpz(x.numerator * (unit // x.denominator)) for x in numbers], mpz(unit)


class Lanes:
    """Arithmetic on rows of up to `count` integers between 0 and `bound`; the first is in the lowest bits."""

    def __init__(self, bound: int, count: int) -> None:
        self.width = -(-(bound.bit_length() + 1) // 64) * 64
        self.guards = [mpz(0)]
        for _ in range(count):
            self.guards.append((self.guards[-1] << self.width) | (mpz(1) << (self.width - 1)))

    def pack(self, values: list[mpz]) -> mpz:
        return pack(values, self.width)

    def unpack(self, row: mpz, count: int) -> list[mpz]:
        return (unpack(row, self.width) + [mpz(0)] * count)[:count]

    def maximum(self, x: mpz, y: mpz, count: int) -> mpz:
        x, y = f_mod_2exp(x, count * self.width), f_mod_2exp(y, count * self.width)
        gain = x + self.guards[count] - y
        signs = gain & self.guards[count]
        return y + (gain & (signs - (signs >> (self.width - 1))))
