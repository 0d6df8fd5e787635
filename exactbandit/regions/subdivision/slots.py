"""Where each coefficient of a form stands, and which faces of a region it is in.

A form is homogeneous in the weights of each block's vertices. Its coefficients are the Bernstein coefficients
times multinomials, which changes no sign and no coefficient-wise maximum.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import accumulate, pairwise, product
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...rational.layout import splits
from .simplices import Cut, Weights

Degrees: TypeAlias = tuple[int, ...]
"""A degree for each block."""
Faces: TypeAlias = int
"""A set of faces, with a bit for each."""
Indices: TypeAlias = NDArray[np.intp]


class Slots:
    """Kronecker's numbering of the monomials of degree up to `top`, on simplices with `sizes` vertices."""

    def __init__(self, sizes: tuple[int, ...], top: Degrees) -> None:
        self.sizes = sizes
        self.count = 1
        self.strides: list[list[int]] = []
        for size, degree in zip(sizes, top, strict=True):
            # Vertex 0 has no stride, since the degree gives its exponent.
            self.strides.append([0, *(self.count * (degree + 1) ** place for place in range(size - 1))])
            self.count *= (degree + 1) ** (size - 1)
        self.starts = [0, *accumulate(sizes)]
        """Where each block begins, when all the vertices are numbered in one row."""
        subsets = [
            [kept << start for kept in range(1, 1 << size)] for size, start in zip(sizes, self.starts, strict=False)
        ]
        self.faces = [sum(parts) for parts in product(*subsets)]
        """The vertices that each face keeps, as bits. The interior comes last."""
        self.every_face: Faces = (1 << len(self.faces)) - 1
        self.interior: Faces = 1 << (len(self.faces) - 1)
        self.monomials = lru_cache(maxsize=None)(lambda degrees: Monomials(self, degrees))

    def listed(self, faces: Faces) -> list[int]:
        return [kept for place, kept in enumerate(self.faces) if faces >> place & 1]

    def centre(self, kept: int) -> Weights:
        """The middle of the face that keeps these vertices, and all those of a block where none is named."""
        rows = [[kept >> vertex & 1 for vertex in range(*ends)] for ends in pairwise(self.starts)]
        return [row if any(row) else [1] * len(row) for row in rows]

    def ends(self, cut: Cut) -> int:
        """The two vertices of an edge, as bits."""
        return (1 << cut.i | 1 << cut.j) << self.starts[cut.block]


class Monomials:
    """The monomials of one degree: their exponents, their slots, and the vertices that they use."""

    def __init__(self, slots: Slots, degrees: Degrees) -> None:
        self._slots = slots
        parts = [list(splits(degree, size)) for degree, size in zip(degrees, slots.sizes, strict=True)]
        self.exponents: Indices = np.array([sum(rows, ()) for rows in product(*parts)], dtype=np.intp)
        self.places: Indices = self.exponents @ np.concatenate(slots.strides)
        self._by_place = np.zeros(slots.count, dtype=np.intp)
        self._by_place[self.places] = np.arange(len(self.places))
        self.supports: Indices = (self.exponents > 0) @ (1 << np.arange(slots.starts[-1]))
        self.corners: Indices = np.flatnonzero((self.exponents > 0).sum(axis=1) == sum(map(bool, degrees)))
        """Those that use one vertex of each block. Their coefficients are the form's values at the corners."""
        self.within = lru_cache(maxsize=256)(self._within)
        self.triples = lru_cache(maxsize=None)(self._triples)

    def _within(self, faces: Faces) -> NDArray[np.bool_]:
        """Whether each monomial is in one of the faces."""
        inside = np.zeros(len(self.places), dtype=bool)
        for kept in self._slots.listed(faces):
            inside |= self.supports & ~kept == 0
        return inside

    def _triples(self, edge: Cut) -> tuple[Indices, Indices, Indices]:
        """Each monomial that has a neighbour both ways along the edge, between those two neighbours."""
        start, strides = self._slots.starts[edge.block], self._slots.strides[edge.block]
        middle = np.flatnonzero((self.exponents[:, start + edge.i] > 0) & (self.exponents[:, start + edge.j] > 0))
        step = strides[edge.j] - strides[edge.i]
        return self._by_place[self.places[middle] - step], middle, self._by_place[self.places[middle] + step]

    def neighbours(self, edge: Cut, monomial: int) -> Indices:
        """Those that differ from it by one step along the edge."""
        start, strides = self._slots.starts[edge.block], self._slots.strides[edge.block]
        moves = [(i, j) for i, j in ((edge.i, edge.j), (edge.j, edge.i)) if self.exponents[monomial, start + i]]
        return self._by_place[[self.places[monomial] + strides[j] - strides[i] for i, j in moves]]


@lru_cache(maxsize=16)
def slots_for(sizes: tuple[int, ...], top: Degrees) -> Slots:
    return Slots(sizes, top)


def slot_count(sizes: tuple[int, ...], top: Degrees) -> int:
    return prod((degree + 1) ** (size - 1) for size, degree in zip(sizes, top, strict=True))
