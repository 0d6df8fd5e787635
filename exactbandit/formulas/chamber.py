"""From the walls of a cell to inequalities in the user's parameters, right on the edges of the cube too.

On an edge a weight, `low` or 1 - `high` is zero, so an index, rho or sigma is infinite and a test can read
0 >= 0. Two conventions keep every clause true only where its polynomial is. A test that favours the later arm
is strict, as if the gaps between indices grew fastest. And the corner high = 1, low = 0, where rho and sigma
are both infinite, is shut out of the clauses that would be wrong there and added to the one that is right.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import gcd
from typing import NamedTuple

from ..base.symbols import Scalar
from ..cells.cone import Wall
from .clause import Clause, Test, clause
from .frame import Frame, plain
from .inequality import ONE, OffCorner, compared, inequality


class _Side(NamedTuple):
    """What a clause needs to know of one wall."""

    test: Test | bool
    mixed: bool  # whether the test reads 0 >= 0 at the corner
    positive: int | None  # the place of a weight that it makes positive
    zero: int | None  # the place of a weight that it makes zero, since a rate is fixed at 0 or 1


class Chamber:
    """The parameters at which the arms, with these weights, are sorted by index, and `extra` holds."""

    def __init__(self, frame: Frame, weights: tuple[Scalar, ...], extra: Test | bool = True) -> None:
        self.frame, self.weights = frame, weights
        self._side = cache(self._side_of)
        self.tests = clause([extra, *(self.test((i, i + 1, 0, 0)) for i in range(len(weights) - 1))])
        high, low = frame.rates
        self._off_corner: Test | bool
        if isinstance(high, Fraction) or isinstance(low, Fraction):
            self._off_corner = compared(ONE, ">", plain(high - low))
        else:
            self._off_corner = OffCorner(*frame.sorted_rates(frame.order), frame.both_orders)

    def _known(self, place: int) -> bool:
        weight = self.weights[place]
        return isinstance(weight, Fraction) and weight > 0

    def tied(self, i: int, j: int) -> bool:
        return i == j or (self._known(i) and self.weights[i] == self.weights[j])

    def test(self, wall: Wall) -> Test | bool:
        return self._side(wall).test

    def _side_of(self, wall: Wall) -> _Side:
        frame, (i, j, a, b) = self.frame, wall
        high, low = frame.rates
        strict = i > j and not (self._known(i) and self._known(j))
        greater, lesser = (i, j) if frame.sense > 0 else (j, i)
        test = self._test(wall, greater, lesser, ">" if strict else ">=")
        mixed = a * b < 0 and frame.reaches_corner and not frame.complementary
        vanishes = test is not True and ((a < 0 and low == 0) or (b < 0 and high == 1))
        return _Side(test, mixed, greater if strict else None, lesser if vanishes else None)

    def _test(self, wall: Wall, greater: int, lesser: int, op: str) -> Test | bool:
        frame, (i, j, a, b) = self.frame, wall
        high, low = frame.rates
        if frame.complementary:
            a, b = a + b, 0
        weights = self.weights[greater], self.weights[lesser]
        if self.tied(i, j):
            if min(a, b) >= 0:
                return True
            a, b, weights = a // gcd(a, b), b // gcd(a, b), (ONE, ONE)
            if a == -b:  # high (1 - high) >= low (1 - low), without the factor high - low
                total = plain(frame.alpha + frame.beta)
                return compared(ONE, ">=", total) if (a > 0) != frame.mirrored else compared(total, ">=", ONE)
        rho = (high, low) if a > 0 else (low, high)
        sigma = (1 - low, 1 - high) if b > 0 else (1 - high, 1 - low)
        left, right = ([(weights[side], 1), (rho[side], abs(a)), (sigma[side], abs(b))] for side in (0, 1))
        return inequality(left, right, op, plain(frame.alpha - frame.beta) if frame.both_orders else ONE)

    def troubles_corner(self, wall: Wall) -> bool:
        return self._side(wall).mixed and not self.tied(*wall[:2])

    def clause(self, walls: Sequence[Wall], right_at_corner: bool) -> Clause | None:
        """The clause of the cell with these facets, or None if it is empty."""
        if not walls:
            return self.tests
        tests, mixed, positive, zero = zip(*map(self._side, walls), strict=True)
        if any(place is not None and (self._known(place) or place in positive) for place in set(zero)):
            return None
        return clause([*(self.tests or ()), *tests, right_at_corner or not any(mixed) or self._off_corner])

    def corners(self) -> list[Clause | None]:
        """The clauses of the corner, where one rate is 1 and the other 0."""
        orders = (1, -1) if self.frame.both_orders else (self.frame.order,)
        clauses = []
        for high, low in map(self.frame.sorted_rates, orders):
            ends = [compared(high, "==", ONE), compared(low, "==", Fraction(0))]
            if high != self.frame.alpha:
                ends.reverse()
            clauses.append(clause([*ends, *(self.tests or ())]))
        return clauses
