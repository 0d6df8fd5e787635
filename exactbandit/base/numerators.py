"""Rationals by their numerators and denominators."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import accumulate
from math import lcm
from operator import mul
from typing import Any, Protocol, SupportsInt


class Ratio(Protocol):
    """A rational number of any library: Python's, GMP's, FLINT's or sympy's."""

    @property
    def numerator(self) -> SupportsInt: ...

    @property
    def denominator(self) -> SupportsInt: ...


def to_fraction(number: Ratio) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def common_denominator(numbers: Iterable[Ratio]) -> int:
    return lcm(*{int(x.denominator) for x in numbers})


def clear_denominators(numbers: Collection[Fraction]) -> tuple[list[int], int]:
    """The numerators of the numbers over their least common denominator, and that denominator.

    >>> clear_denominators([Fraction(1, 2), Fraction(2, 3)])
    ([3, 4], 6)
    """
    unit = common_denominator(numbers)
    return [x.numerator * (unit // x.denominator) for x in numbers], unit


def exactly(binary: float) -> Fraction:
    """The value of a float, or of one of gmpy2's longer ones."""
    return Fraction(*map(int, binary.as_integer_ratio()))


def rising_products(start: Any, step: Any, n: int) -> list[Any]:
    """start (start + step) (start + 2 step) ..., with 0, 1, ..., n factors. Beta moments are quotients of these."""
    return list(accumulate((start + step * t for t in range(n)), mul, initial=1))
