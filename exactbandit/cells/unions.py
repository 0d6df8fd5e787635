"""Convex unions of cells, and the walls around them."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from math import gcd
from operator import or_

import flint
import numpy as np

from ..base.grouping import Indices, classes
from .cone import Cone, Ray, Wall, heights, opposite


class Unions:
    """The cells below a cone, as they are now. With `ties`, only their parts where index[i] = index[i + 1].

    Each side of a plane has a number, and sides 2k and 2k + 1 face each other. The bounds of the root have none.
    """

    def __init__(self, root: Cone, ties: Sequence[int] = ()) -> None:
        self._root, self._ties = root, ties
        self._leaves = list(root.leaves(self._spans_face))
        self.numbers = np.array([cone.number for cone, _ in self._leaves])
        self.rays = [self._face(cone) for cone, _ in self._leaves]

    def _on_face(self, ray: Ray) -> bool:
        return all(ray[i] == ray[i + 1] for i in self._ties)

    def _face(self, cone: Cone) -> list[Ray]:
        return list(filter(self._on_face, cone.rays)) if self._ties else cone.rays

    def _spans_face(self, cone: Cone) -> bool:
        if not self._ties:
            return True
        rays, needed = self._face(cone), self._root.bounds - len(self._ties)
        return len(rays) >= needed and (needed <= 2 or flint.fmpz_mat(rays).rank() == needed)

    def _facets(self, cone: Cone, walls: Sequence[Wall]) -> Iterator[Wall]:
        """Those of the walls that touch a cell which meet it in a largest face."""
        touched, masks = reduce(or_, cone.tight), cone.tight
        if self._ties:
            masks = [mask for ray, mask in zip(cone.rays, masks, strict=True) if self._on_face(ray)]
        contacts: dict[int, Wall | None] = {}  # by the rays that lie on the wall, a bit for each
        later = iter(walls)
        while touched:
            bit = touched & -touched
            touched ^= bit
            contact = sum([1 << k for k, mask in enumerate(masks) if mask & bit])
            contacts.setdefault(contact, next(later) if bit >> self._root.bounds else None)
        contacts.pop((1 << len(masks)) - 1, None)
        for contact, wall in contacts.items():
            if wall and not any(contact & other == contact != other for other in contacts):
                yield wall

    @cached_property
    def _sides(self) -> tuple[Indices, Indices, list[Wall]]:
        """For every facet of every cell, the cell and the side. And the simplest wall for each side."""
        facets = [(cell, wall) for cell, leaf in enumerate(self._leaves) for wall in self._facets(*leaf)]
        span = self._face(self._root)
        planes: dict[tuple[int, ...], int] = {}
        side_of: dict[Wall, int] = {}
        walls: list[Wall] = []
        for wall in sorted({wall for _, wall in facets}, key=lambda wall: (abs(wall[2]) + abs(wall[3]), wall)):
            values = heights(wall, span)
            plane = tuple(value // gcd(*values) for value in values)
            if plane not in planes:
                planes[plane], planes[tuple(-value for value in plane)] = len(walls), len(walls) + 1
                walls += wall, opposite(wall)
            side_of[wall] = planes[plane]
        cells, sides = [cell for cell, _ in facets], [side_of[wall] for _, wall in facets]
        return np.array(cells, dtype=np.int64), np.array(sides, dtype=np.int64), walls

    @property
    def walls(self) -> list[Wall]:
        """By side."""
        return self._sides[2]

    def around(self, groups: Indices) -> list[list[int]]:
        """The sides around each group of cells, given each cell's group. Every group must be convex.

        A facet of a cell lies inside such a union exactly when another cell of it faces the same plane.
        """
        cells, sides, _ = self._sides
        first, _ = classes(groups[cells], sides)
        owners, sides = groups[cells[first]], sides[first]
        inner = np.zeros(len(sides) + 1, dtype=bool)
        inner[1:-1] = (owners[1:] == owners[:-1]) & (sides[1:] // 2 == sides[:-1] // 2)
        outer = ~(inner[1:] | inner[:-1])
        kept, ends = sides[outer].tolist(), np.searchsorted(owners[outer], np.arange(groups.max() + 2)).tolist()
        return [kept[ends[k] : ends[k + 1]] for k in range(len(ends) - 1)]

    def joined(
        self, sides: list[int], cells: list[int], other_sides: list[int], other_cells: list[int]
    ) -> list[int] | None:
        """The sides around two convex unions, if all that parts them is one facet which they share."""
        parting = [side for side in sides if side ^ 1 in other_sides]
        if len(parting) != 1:
            return None
        for own, rivals in (sides, other_cells), (other_sides, cells):
            rays = {ray for cell in rivals for ray in self.rays[cell]}
            if any(min(heights(self.walls[side], rays)) < 0 for side in own if side // 2 != parting[0] // 2):
                return None
        return sorted({*sides, *other_sides} - {parting[0], parting[0] ^ 1})
