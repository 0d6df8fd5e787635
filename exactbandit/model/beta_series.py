"""Enclosures of the chance that a Beta arm is best, for any positive parameters, by series in ball arithmetic.

The chance is the integral of one arm's density times the others' distribution functions. It is cut in two, and the
upper part is mirrored, so that each part runs from 0 to some z < 1. With u = x/z and w = (1 - x)/(1 - z), every
function in it is a power of w times a series in u, whose terms at last fall like z^k. docs/indices.md has the proof.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import TypeAlias

from flint import arb, arb_poly

from ..base import limits
from ..base.enclosures import precision, whole_ends
from ..base.errors import within_limit
from ..base.flint_numbers import log_beta, to_ball
from ..base.progress import progress
from .thompson_chances import Shape

Series: TypeAlias = dict[Fraction, arb_poly]
"""The sum of u^e times a polynomial in u, over exponents 0 <= e < 1."""

HALF = Fraction(1, 2)


def enclose_winners(shapes: Sequence[Shape], bar: Fraction, bits: int) -> list[tuple[Fraction, Fraction]]:
    """Bounds on the chance that each rate is above the others and the bar, and then that all are below the bar."""
    size = ceil(sum(a + b for a, b in shapes))
    spare = 24 + len(shapes) + 2 * size.bit_length()
    while True:
        with precision(bits + spare):
            tolerance = arb(2) ** -(bits + 8 + 2 * len(shapes).bit_length())
            # Without a bar the chances sum to 1, which gives the last of them.
            arms = range(len(shapes) if bar else len(shapes) - 1)
            cut = _cut(shapes, tolerance)
            parts = [(1, _Part(shapes, 1 - max(bar, cut), tolerance, mirrored=True))]
            if bar < cut:
                parts += [(1, _Part(shapes, cut, tolerance)), (-1, _Part(shapes, bar, tolerance))]
            chances = [
                sum((sign * part.integral(arm) for sign, part in parts), arb(0))
                for arm in progress(arms, "Thompson's chances")
            ]
            chances.append(1 - sum(chances, arb(0)))
            if not bar:
                chances.append(arb(0))
            bounds = [_ends(chance, bits + 3) for chance in chances]
        if all(high - low <= HALF**bits for low, high in bounds):
            return bounds
        spare *= 2


def _cut(shapes: Sequence[Shape], tolerance: arb) -> Fraction:
    """Where to cut. Any point is sound. Just past all the arms' mass, one part is negligible and the other short."""
    for mirrored in True, False:
        edge, step = Fraction(1), Fraction(3, 4)
        while all(map(_Part(shapes, 1 - step, tolerance, mirrored).negligible, range(len(shapes)))):
            edge, step = step, Fraction(float(step) * 0.9)
        if edge < 1:
            return edge if mirrored else 1 - edge
    return HALF


class _Part:
    """The integrals over 0 < x < z, or if `mirrored` over 1 - z < x < 1."""

    def __init__(self, shapes: Sequence[Shape], z: Fraction, tolerance: arb, mirrored: bool = False) -> None:
        self.shapes = [(b, a) for a, b in shapes] if mirrored else list(shapes)
        self.z, self.tolerance, self.mirrored = to_ball(z), tolerance, mirrored
        self._factors: dict[int, Series] = {}

    def integral(self, arm: int) -> arb:
        """The chance that this arm is best, with its rate in this part."""
        if self.z.is_zero():
            return arb(0)
        if self.negligible(arm):
            return arb(0, self.tolerance.upper())
        product: Series = {Fraction(0): arb_poly([self._density(arm)])}
        for other in range(len(self.shapes)):
            if other != arm:
                product = _multiply(product, self._factor(other))
        # Each factor lies in [0, 1], and is within twice the tolerance of its series.
        total = arb(0, ((1 + 2 * self.tolerance) ** len(self.shapes) - 1).upper())
        power = sum((b for _, b in self.shapes), Fraction(0))
        for exponent, polynomial in product.items():
            start = self.shapes[arm][0] + exponent
            terms = self._antiderivative(polynomial.coeffs(), start, power, self.tolerance / len(product))
            total += sum(terms, arb(0, (self.tolerance / len(product)).upper()))
        return total

    def negligible(self, arm: int) -> bool:
        """Whether this arm's rate is shown to lie in this part with a chance below the tolerance."""
        a, b = map(to_ball, self.shapes[arm])
        ratio = self.z.max(self.z * (a + b) / (a + 1))
        return bool(self._density(arm) / a < self.tolerance * (1 - ratio))

    def _density(self, arm: int) -> arb:
        """z^a (1 - z)^b / B(a, b). The density times dx is this times u^a w^(b - 1) du / (u (1 - z))."""
        a, b = map(to_ball, self.shapes[arm])
        return (a * self.z.log() + b * (1 - self.z).log() - log_beta(*self.shapes[arm])).exp()

    def _factor(self, arm: int) -> Series:
        """The chance that this arm's rate is below the leader's, over w^b."""
        if arm not in self._factors:
            a, b = self.shapes[arm]
            below = arb_poly(self._antiderivative([self._density(arm)], a, b, self.tolerance)).left_shift(floor(a))
            series: Series = defaultdict(arb_poly)
            if self.mirrored:
                # The constant 1 is w^b times the negative binomial series.
                one = self._extend([(1 - self.z) ** to_ball(b)], Fraction(0), b, self.tolerance)
                series[Fraction(0)] += arb_poly(one)
                below = -below
            series[a % 1] += below
            self._factors[arm] = series
        return self._factors[arm]

    def _antiderivative(self, coefficients: list[arb], start: Fraction, power: Fraction, tolerance: arb) -> list[arb]:
        """The e_k for which w^power Σ e_k u^(start + k) is the integral of w^(power - 1) Σ c_k u^(start + k - 1)
        over 1 - z, to within the tolerance."""
        s, shift = to_ball(start), to_ball(start + power - 1)
        terms, term = [], arb(0)
        for k, coefficient in enumerate(coefficients):
            term = (coefficient + term * self.z * (shift + k)) / (s + k)
            terms.append(term)
        return self._extend(terms, start, power, tolerance) if terms else []

    def _extend(self, terms: list[arb], start: Fraction, power: Fraction, tolerance: arb) -> list[arb]:
        """Go on until the rest sums to less than the tolerance. The ratio of two terms moves steadily towards z."""
        s, shift = to_ball(start), to_ball(start + power - 1)
        while True:
            k = len(terms)
            ratio = self.z * (shift + k) / (s + k)
            term = terms[-1] * ratio
            if abs(term) < tolerance and ratio < 1 and abs(term) < tolerance * (1 - ratio.max(self.z)):
                return terms
            terms.append(term)


def _multiply(first: Series, second: Series) -> Series:
    product: Series = defaultdict(arb_poly)
    for e, p in first.items():
        for f, q in second.items():
            product[(e + f) % 1] += (p * q).left_shift(floor(e + f))
    job = "the chance that an arm is best"
    within_limit("the number of fractional parts of Beta parameters", len(product), limits.MAX_THOMPSON_FRACTIONS, job)
    return product


def _ends(chance: arb, bits: int) -> tuple[Fraction, Fraction]:
    """The ends of a ball, rounded outwards to multiples of 2^-bits and kept within [0, 1]."""
    unit = 2**bits
    low, high = whole_ends(chance * unit)
    return Fraction(max(low, 0), unit), Fraction(min(high, unit), unit)
