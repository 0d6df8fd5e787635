"""What clauses say of one another, where their tests are about multiples of the same polynomial."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

import flint

from ..base.flint_numbers import sign_of
from ..base.signs import ANY, Signs
from .clause import Clause, Test
from .polynomials import Polynomials, constant_term
from .quotient import same_sign

Sides: TypeAlias = dict[object, Signs]
"""What a clause says of the sign of each of some polynomials."""


def wall_of(polynomial: flint.fmpq_mpoly) -> tuple[str, int]:
    """A name that all multiples of a nonzero polynomial share, and the sign of this multiple."""
    lead = polynomial.leading_coefficient()
    return str(polynomial / lead), sign_of(lead)


def meet(sides: Sides, more: Sides) -> bool:
    """False if they put some polynomial on opposite sides of zero."""
    return all(signs & sides.get(wall, ANY) for wall, signs in more.items())


def implies(sides: Sides, more: Sides) -> bool:
    return all(wall in sides and sides[wall] <= signs for wall, signs in more.items())


class Walls:
    """Reads tests in one ring."""

    def __init__(self, ring: Polynomials) -> None:
        self._ring, self._side = ring, cache(self._side_of)

    def _side_of(self, test: Test) -> tuple[object, Signs]:
        walls = test.walls(self._ring)
        if len(walls) > 1:
            return test, ANY
        margin = same_sign(walls[0])
        if margin.is_constant():
            return None, ANY if test.verdict([sign_of(constant_term(margin))]) else frozenset()
        wall, side = wall_of(margin)
        return wall, frozenset(sign for sign in ANY if test.verdict([side * sign]))

    def varies(self, test: Test) -> bool:
        """False if it only compares numbers."""
        return self._side(test)[0] is not None

    def sides(self, tests: Clause) -> Sides:
        sides: Sides = {}
        for wall, signs in map(self._side, tests):
            sides[wall] = sides.get(wall, ANY) & signs
        return sides

    def extended(self, tests: Clause, sides: Sides, more: Clause) -> Clause:
        """A clause that has these sides, with those of some more tests that it does not imply."""
        return (*tests, *(test for test in more if not implies(sides, dict([self._side(test)]))))

    def both(self, tests: Clause, more: Clause) -> Clause | None:
        """Two clauses as one, or None if they do not meet."""
        sides = self.sides(tests)
        return self.extended(tests, sides, more) if meet(sides, self.sides(more)) else None

    def narrowed(self, tests: Clause, more: Clause) -> Clause | None:
        """The same, where the further tests may also repeat or contradict one another."""
        for test in more:
            if (both := self.both(tests, (test,))) is None:
                return None
            tests = both
        return tests
