"""Regions: products of simplices, whose vertices may lie at infinity.

The symbols are divided into blocks, and a region has one simplex for each. docs/format-regions.md defines the
roots and the cuts, which a certificate names and the checker rebuilds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, permutations, product
from math import gcd
from typing import NamedTuple, TypeAlias

from ...base.numerators import common_denominator
from ..box import Range

Point: TypeAlias = tuple[Fraction, ...]
Blocks: TypeAlias = tuple[tuple[int, ...], ...]
Vertex: TypeAlias = tuple[int, ...]
"""(w, x_1, ..., x_k) stands for the point x / w, or if w is 0 for the direction x."""
Simplex: TypeAlias = tuple[Vertex, ...]
Weights: TypeAlias = list[list[int]]
"""For each block, a weight on each vertex."""

HALF = Fraction(1, 2)


class Cut(NamedTuple):
    """A new vertex, the share `at` of the way from vertex i to vertex j of one block's simplex."""

    block: int
    i: int
    j: int
    at: Fraction = HALF


class Region(NamedTuple):
    blocks: Blocks
    simplices: tuple[Simplex, ...]

    @classmethod
    def at(cls, blocks: Blocks, point: Point) -> Region:
        """The region that is one point."""
        return cls(blocks, tuple(_simplex([[Fraction(1), *(point[s] for s in block)]]) for block in blocks))

    def sides(self, cut: Cut) -> tuple[Region, Region]:
        """The side that keeps vertex i, and the side that keeps vertex j."""
        simplex, (p, q) = self.simplices[cut.block], cut.at.as_integer_ratio()
        new = tuple((q - p) * x + p * y for x, y in zip(simplex[cut.i], simplex[cut.j], strict=True))

        def replacing(place: int) -> Region:
            vertices = [tuple(q * x for x in vertex) for vertex in simplex]
            vertices[place] = new
            common = gcd(*chain(*vertices))
            side = tuple(tuple(x // common for x in vertex) for vertex in vertices)
            return Region(self.blocks, (*self.simplices[: cut.block], side, *self.simplices[cut.block + 1 :]))

        return replacing(cut.j), replacing(cut.i)

    def edges(self) -> Iterator[Cut]:
        for block, simplex in enumerate(self.simplices):
            for i, j in combinations(range(len(simplex)), 2):
                yield Cut(block, i, j)

    def point(self, weights: Weights) -> Point | None:
        """The point with these weights on each block's vertices, or None if it lies at infinity."""
        values: dict[int, Fraction] = {}
        for block, simplex, row in zip(self.blocks, self.simplices, weights, strict=True):
            w, *xs = (sum(c * x for c, x in zip(row, column, strict=True)) for column in zip(*simplex, strict=True))
            if not w:
                return None
            values.update((symbol, Fraction(x, w)) for symbol, x in zip(block, xs, strict=True))
        return tuple(values[symbol] for symbol in sorted(values))


def longest_edge(box: Sequence[Range], region: Region, edges: Sequence[Cut]) -> Cut | None:
    """By length in a box that is scaled to a cube. A direction counts as a point at a distance of 1."""
    spans = [1.0 if low is None or high is None else float(high - low) for low, high in box]

    def length(edge: Cut) -> float:
        block, simplex = region.blocks[edge.block], region.simplices[edge.block]
        first, second = (_compact(simplex[v], [box[s] for s in block]) for v in (edge.i, edge.j))
        total = 0.0
        for x, y, symbol in zip(first, second, block, strict=True):
            total += ((x - y) / spans[symbol]) ** 2
        return total

    return max(edges, key=length, default=None)


def _compact(vertex: Sequence[int], ranges: Sequence[Range]) -> list[float]:
    w, *xs = vertex
    scale = w + sum(abs(x) for x, ends in zip(xs, ranges, strict=True) if None in ends)
    return [x / scale for x in xs]


def roots(box: Sequence[Range], blocks: Blocks) -> list[Region]:
    """Regions of equal volume that cover the box."""
    choices = [list(_root_simplices([box[symbol] for symbol in block])) for block in blocks]
    return [Region(blocks, simplices) for simplices in product(*choices)]


def _open_sides(ends: Range) -> list[int]:
    """The directions in which a range has no end."""
    low, high = ends
    return [side for side, end in ((1, high), (-1, low)) if end is None]


def _root_simplices(ranges: Sequence[Range]) -> Iterator[Simplex]:
    corner = [next((end for end in ends if end is not None), Fraction(0)) for ends in ranges]
    highs = {s: high for s, (low, high) in enumerate(ranges) if low is not None and high is not None}
    signs = {s: _open_sides(ends) for s, ends in enumerate(ranges) if s not in highs}
    for order, chosen in product(permutations(highs), product(*signs.values())):
        vertices = [[Fraction(1), *corner]]
        for s in order:
            vertices.append([*vertices[-1][: s + 1], highs[s], *vertices[-1][s + 2 :]])
        for s, sign in zip(signs, chosen, strict=True):
            vertices.append([Fraction(0), *(Fraction(sign if place == s else 0) for place in range(len(ranges)))])
        yield _simplex(vertices)


def _simplex(vertices: Sequence[Sequence[Fraction]]) -> Simplex:
    scale = common_denominator(chain(*vertices))
    return tuple(tuple(int(x * scale) for x in vertex) for vertex in vertices)
