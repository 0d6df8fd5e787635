"""Floats with an exponent of any size, for products whose factors would overflow or underflow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy

from ...base.numerators import rising_products
from .numbering import Array


@dataclass(frozen=True)
class Wide:
    """Arrays of mantissa * 2^exponent. Making one costs a rounding, and so does each product or quotient.

    >>> (Wide.of([Fraction(3, 2**5000)]) * Wide.of([2**4999])).floats()
    array([1.5])
    """

    mantissa: Array
    exponent: Array

    @staticmethod
    def of(numbers: Iterable[int | Fraction]) -> Wide:
        mantissas, exponents = zip(*(_parts(x.numerator, x.denominator) for x in numbers), strict=True)
        return Wide(numpy.array(mantissas), numpy.array(exponents, numpy.int64))

    @staticmethod
    def rising(start: int, step: int, n: int) -> Wide:
        return Wide.of(rising_products(start, step, n))

    def __getitem__(self, index: Any) -> Wide:
        return Wide(self.mantissa[index], self.exponent[index])

    def __mul__(self, other: Wide) -> Wide:
        return Wide(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: Wide) -> Wide:
        return Wide(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def floats(self, shift: int = 0) -> Array:
        """The values times 2^shift. Nothing is rounded, but for underflow."""
        exponent = numpy.maximum(self.exponent + shift, -(2**20)).astype(numpy.int32)
        floats: Array = numpy.ldexp(self.mantissa, exponent)
        return floats


def _parts(top: int, bottom: int) -> tuple[float, int]:
    exponent = top.bit_length() - bottom.bit_length()
    # Python rounds a quotient of integers correctly.
    return (top / (bottom << exponent) if exponent >= 0 else (top << -exponent) / bottom), exponent
