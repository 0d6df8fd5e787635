"""Signs of polynomials on a polyhedron, read from their coefficients.

A point of the polyhedron is a nonnegative mix of its corners and directions. So a polynomial that has no negative
coefficient, once it is written in the shares of that mix, is nowhere negative. On a simplex those are Bernstein's
coefficients. Variables that no inequality ties together form blocks, each with shares of its own.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, gcd, prod
from operator import mul

import flint

from ..base.numerators import clear_denominators, to_fraction
from ..cells.cone import crossings
from ..regions.algebraic import INFINITY
from .polynomials import context

Ray = tuple[int, ...]  # (h, x_1, x_2, ...) is the corner x / h, or with h = 0 a direction
Row = dict[int, flint.fmpq]  # a linear form that is not negative, by variable; -1 is its constant term


def _rays(rows: Sequence[Ray], size: int) -> list[Ray]:
    """Rays that span the cone on which no row is negative and h >= 0, cut out of an orthant.

    A variable that no row bounds below by 0 is the difference of two coordinates of the orthant.
    """
    axes = _units(size)
    axes += [tuple(-x for x in axis) for axis in axes[1:] if axis not in rows]
    dimension = len(axes)
    rays = _units(dimension)
    tight = [((1 << dimension) - 1) ^ (1 << k) for k in range(dimension)]  # for each ray, the walls that it lies on
    for wall, row in enumerate(rows, dimension):
        form = [_dot(row, axis) for axis in axes]
        heights = [_dot(form, ray) for ray in rays]
        # Only a row that cuts the cone is a wall, since `crossings` counts on there being no two in one plane.
        bit = 1 << wall if min(heights, default=0) < 0 < max(heights) else 0
        kept = [(ray, on if h else on | bit) for ray, on, h in zip(rays, tight, heights, strict=True) if h >= 0]
        kept += [(ray, on | bit) for ray, on in crossings(rays, tight, heights, dimension)]
        rays, tight = [ray for ray, _ in kept], [on for _, on in kept]
    points = ([_dot(ray, column) for column in zip(*axes, strict=True)] for ray in rays)
    return list(dict.fromkeys(_primitive(point) for point in points if any(point)))


def _units(size: int) -> list[Ray]:
    return [tuple(int(i == k) for i in range(size)) for k in range(size)]


def _dot(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(map(mul, first, second))


def _primitive(vector: Sequence[int]) -> Ray:
    common = gcd(*vector)
    return tuple(x // common for x in vector)


def _row(linear: flint.fmpq_mpoly) -> Row:
    return {list(powers).index(1) if any(powers) else -1: coefficient for powers, coefficient in linear.terms()}


class Polytope:
    """The points at which none of some linear polynomials is negative. It may be unbounded, or empty."""

    def __init__(self, variables: int, linear: Sequence[flint.fmpq_mpoly]) -> None:
        self.variables, self.linear = variables, linear
        rows = [_row(form) for form in linear]
        blocks = [{k} for k in range(variables)]
        for row in rows:
            tied = [block for block in blocks if not block.isdisjoint(row)]
            blocks = [block for block in blocks if block not in tied] + ([set().union(*tied)] if tied else [])
        self.blocks = [sorted(block) for block in blocks]
        self.rays = []
        for block in self.blocks:
            own = [row for row in rows if not set(block).isdisjoint(row)]
            whole = (clear_denominators([to_fraction(row.get(k, flint.fmpq())) for k in (-1, *block)]) for row in own)
            self.rays.append(_rays([_primitive(row) for row, _ in whole], len(block) + 1))
        self.is_empty = any(row.keys() == {-1} and row[-1] < 0 for row in rows) or not all(
            any(ray[0] for ray in rays) for rays in self.rays
        )

    def cut(self, linear: flint.fmpq_mpoly) -> list[Polytope]:
        """The parts on the two sides of a plane."""
        sides = (Polytope(self.variables, [*self.linear, side]) for side in (linear, -linear))
        return [side for side in sides if not side.is_empty]

    def range(self, variable: int) -> tuple[Fraction | float, Fraction | float]:
        """The least and the greatest value of a variable."""
        block, rays = next(pair for pair in zip(self.blocks, self.rays, strict=True) if variable in pair[0])
        pairs = [(ray[block.index(variable) + 1], ray[0]) for ray in rays]
        ends = [Fraction(x, h) if h else x * INFINITY for x, h in pairs if x or h]
        return min(ends), max(ends)

    def points(self, inner: bool) -> Iterator[list[flint.fmpq]]:
        """Endless points, the same in every run: well inside, or else simple ones that are often on a face."""
        draw = random.Random(0)
        while True:
            point = [flint.fmpq()] * self.variables
            for block, rays in zip(self.blocks, self.rays, strict=True):
                mix = [0]
                while not mix[0]:
                    shares = [draw.randint(1, 30) ** 2 if inner else draw.randrange(3) for _ in rays]
                    mix = [_dot(shares, column) for column in zip(*rays, strict=True)]
                for k, x in zip(block, mix[1:], strict=True):
                    point[k] = flint.fmpq(x, mix[0])
            yield point

    def degrees(self, polynomials: Sequence[flint.fmpq_mpoly]) -> tuple[int, ...]:
        """The greatest degree in each block."""
        monomials = {tuple(map(int, powers)) for polynomial in polynomials for powers in polynomial.monoms()}
        return tuple(max((sum(powers[k] for k in block) for powers in monomials), default=0) for block in self.blocks)

    def coefficients(self, degrees: Sequence[int]) -> int:
        """How many a polynomial of these degrees has in the shares."""
        return prod(comb(degree + len(rays) - 1, degree) for degree, rays in zip(degrees, self.rays, strict=True))

    @cached_property
    def shares(self) -> list[Sequence[flint.fmpq_mpoly]]:
        """By block, a variable for each ray."""
        every = iter(context(sum(map(len, self.rays))).gens())
        return [[next(every) for _ in rays] for rays in self.rays]

    @cached_property
    def _mixes(self) -> list[flint.fmpq_mpoly]:
        """Each variable's numerator in the shares, and then each block's denominator."""
        numerators: dict[int, flint.fmpq_mpoly] = {}
        denominators = []
        for block, rays, shares in zip(self.blocks, self.rays, self.shares, strict=True):
            denominator, *mixes = (sum(map(mul, shares, column), 0 * shares[0]) for column in zip(*rays, strict=True))
            numerators |= dict(zip(block, mixes, strict=True))
            denominators.append(denominator)
        return [*(numerators[k] for k in range(self.variables)), *denominators]

    def lift(self, polynomial: flint.fmpq_mpoly, degrees: Sequence[int]) -> flint.fmpq_mpoly:
        """The polynomial in the shares, times a positive factor that depends on the degrees alone."""
        blocks = list(zip(degrees, self.blocks, strict=True))
        terms = {
            (*powers, *(degree - sum(powers[k] for k in block) for degree, block in blocks)): coefficient
            for powers, coefficient in polynomial.terms()
        }
        return context(len(self._mixes)).from_dict(terms).compose(*self._mixes, ctx=self._mixes[0].context())
