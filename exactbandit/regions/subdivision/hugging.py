"""Cuts that shut a curve into a thin strip of a triangle.

Halving leaves open a band as wide as the regions. Two chords, one on each side of the curve, leave a strip whose
width is about their length squared. Floats place the chords, and no verdict rests on them.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log2
from typing import NamedTuple

import numpy as np
from gmpy2 import mpz
from numpy.typing import NDArray

from .cut_tree import Node
from .simplices import Cut
from .slots import Monomials

_RAYS, _SAMPLES = 5, 33
_WIDEST = 0.3  # the share of a triangle beyond which halving does better than a strip
_INSET = 1e-4  # weights vanish on the edge of the domain, so signs are read just inside


class Strip(NamedTuple):
    """How far each chord's ends are from the apex, as shares of the two edges that meet there."""

    apex: int
    near: tuple[Fraction, Fraction]
    far: tuple[Fraction, Fraction]

    def cut(self, node: Node) -> list[Node]:
        """Make the cuts, and return the new leaves."""
        others, leaves = [vertex for vertex in range(3) if vertex != self.apex], []
        shorter = [near / far for near, far in zip(self.near, self.far, strict=True)]
        for other, at in zip([*others, *others], [*self.far, *shorter], strict=True):
            if at < 1:
                if self.apex < other:
                    node, rest = node.split(Cut(0, self.apex, other, at))
                else:
                    rest, node = node.split(Cut(0, other, self.apex, 1 - at))
                leaves.append(rest)
        return [*leaves, node]


def strip_around(coefficients: Sequence[mpz], monomials: Monomials) -> Strip | None:
    """A thin strip that seems to hold the zeros of a form on a triangle, if they part one vertex from the others."""
    largest = max(map(abs, coefficients))
    values = (_samples(monomials) * np.array([float(c * 2**60 // largest) for c in coefficients])).sum(axis=-1)
    changes = (values[..., :-1] > 0) != (values[..., 1:] > 0)
    apexes = np.flatnonzero((changes.sum(axis=-1) == 1).all(axis=-1))
    if not len(apexes):
        return None
    apex, rays = int(apexes[0]), np.arange(_RAYS)
    before = changes[apex].argmax(axis=-1)
    here, there = values[apex, rays, before], values[apex, rays, before + 1]
    # On rays that fan out evenly, one over the distance to a straight line is linear.
    nearness = (_SAMPLES - 1) / np.maximum(before + here / (here - there), _INSET)
    bulges = nearness - np.linspace(nearness[0], nearness[-1], _RAYS)
    inward, outward = 1.5 * bulges.max(), 1.5 * bulges.min()
    margin = (inward - outward) / 4
    near = [1 / (end + inward + margin) - 0.002 for end in nearness[[0, -1]]]
    far = [1 / max(end + outward - margin, 1) + 0.002 for end in nearness[[0, -1]]]
    if min(near) <= 0 or far[0] * far[1] - near[0] * near[1] > _WIDEST:
        return None
    fars, nears = [], []
    for low, high in zip(near, far, strict=True):
        unit = 2 ** ceil(log2(3 / (high - low)))
        fars.append(Fraction(min(ceil(high * unit), unit), unit))
        nears.append(fars[-1] * Fraction(floor(low / fars[-1] * unit), unit))
    return Strip(apex, (nears[0], nears[1]), (fars[0], fars[1])) if all(nears) else None


@lru_cache(maxsize=64)
def _samples(monomials: Monomials) -> NDArray[np.float64]:
    """Each monomial's value, for each apex, each ray from it and each point on the ray."""
    across, along = np.meshgrid(np.linspace(0, 1, _RAYS), np.linspace(0, 1, _SAMPLES), indexing="ij")
    points = []
    for apex in range(3):
        weights = [along * (1 - across), along * across]
        weights.insert(apex, 1 - along)
        points.append(np.stack(weights, axis=-1) + _INSET)
    values: NDArray[np.float64] = (np.array(points)[..., None, :] ** monomials.exponents).prod(axis=-1)
    return values
