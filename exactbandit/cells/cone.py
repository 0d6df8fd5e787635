"""Polyhedral cones of parameters, in integers.

Each arm has an index, the logarithm of a weight, which a pull raises by rho or lowers by sigma. A point is
(index of each arm, rho, sigma), with the arms sorted so that the first leads and the last has index 0.
"""

from collections.abc import Callable, Iterable, Iterator
from math import gcd

Ray = tuple[int, ...]
Wall = tuple[int, int, int, int]  # (i, j, a, b) stands for index[i] - index[j] + a rho + b sigma >= 0
Ratio = tuple[int, int]  # (rho, sigma)
Ratios = tuple[Ratio, ...]  # the two ends of a range of rho / sigma, or one exact ratio

EVERY_RATIO: Ratios = ((0, 1), (1, 0))


def heights(wall: Wall, rays: Iterable[Ray]) -> list[int]:
    """The value of the wall's linear form on each ray."""
    i, j, a, b = wall
    return [ray[i] - ray[j] + a * ray[-2] + b * ray[-1] for ray in rays]


def opposite(wall: Wall) -> Wall:
    i, j, a, b = wall
    return j, i, -a, -b


def crossings(rays: list[Ray], tight: list[int], values: list[int], dimension: int) -> list[tuple[Ray, int]]:
    """Where the edges of a cone cross a wall, each with the bounds that it lies on: the double description method.

    `values` are the wall's on the extreme rays, and `tight` has for each ray a bit for every bound that it lies on.
    """
    found = []
    for upper, high in enumerate(values):
        if high <= 0:
            continue
        for lower, low in enumerate(values):
            if low >= 0:
                continue
            shared = tight[upper] & tight[lower]
            if shared.bit_count() < dimension - 2:
                continue
            # Up to dimension 4 the count alone shows that two rays span an edge.
            if dimension > 4 and [mask & shared for mask in tight].count(shared) > 2:
                continue
            crossing = [high * y - low * x for x, y in zip(rays[upper], rays[lower], strict=True)]
            common = gcd(*crossing)
            found.append((tuple(crossing if common == 1 else [x // common for x in crossing]), shared))
    return found


class Cone:
    """A cone given by its extreme rays, as a node of the binary tree of splits that made it."""

    __slots__ = ("above", "below", "bounds", "number", "rays", "split_level", "tight", "wall")
    above: "Cone"
    below: "Cone"
    wall: Wall

    def __init__(self, rays: list[Ray], tight: list[int], bounds: int, number: int) -> None:
        self.rays = rays
        self.tight = tight  # for each ray, a bit for every bounding wall that it lies on
        self.bounds = bounds
        self.number = number
        self.split_level = 0  # 0 while the cone is whole

    @classmethod
    def chamber(cls, arms: int, ratios: Ratios) -> "Cone":
        """All points with sorted indices and rho / sigma within `ratios`."""
        gaps = [(1,) * lead + (0,) * (arms - lead + 2) for lead in range(1, arms)]
        rays = gaps + [(0,) * arms + ratio for ratio in ratios]
        every = (1 << len(rays)) - 1
        return cls(rays, [every ^ 1 << place for place in range(len(rays))], len(rays), 0)

    def side(self, wall: Wall) -> int:
        """1 if the cone is nowhere below the wall, and else -1 if it is nowhere above, or 0 if the wall cuts it."""
        i, j, a, b = wall
        rho = len(self.rays[0]) - 2
        sigma = rho + 1
        above = below = False
        for ray in self.rays:
            height = ray[i] - ray[j] + a * ray[rho] + b * ray[sigma]
            if height > 0:
                above = True
            elif height < 0:
                below = True
        if not below:
            return 1
        return 0 if above else -1

    def split(self, wall: Wall, dimension: int, number: int, level: int) -> None:
        """Cut along a wall that has rays on both sides."""
        values, bit = heights(wall, self.rays), 1 << self.bounds
        above, below = Cone([], [], self.bounds + 1, number), Cone([], [], self.bounds + 1, number + 1)
        on_wall = crossings(self.rays, self.tight, values, dimension)
        for k, value in enumerate(values):
            if value:
                side = above if value > 0 else below
                side.rays.append(self.rays[k])
                side.tight.append(self.tight[k])
            else:
                on_wall.append((self.rays[k], self.tight[k]))
        for ray, mask in on_wall:
            above.rays.append(ray)
            below.rays.append(ray)
            above.tight.append(mask | bit)
            below.tight.append(mask | bit)
        self.above, self.below = above, below
        self.wall, self.split_level = wall, level

    def leaves(self, wanted: Callable[["Cone"], bool]) -> Iterator[tuple["Cone", list[Wall]]]:
        """Each whole cone below this one, with the splitting walls that touch it. Skips what is not `wanted`."""
        stack: list[tuple[Cone, list[Wall]]] = [(self, [])]
        while stack:
            cone, path = stack.pop()
            if not wanted(cone):
                continue
            if cone.split_level:
                stack += [(cone.above, [*path, cone.wall]), (cone.below, [*path, opposite(cone.wall)])]
                continue
            touched = 0
            for mask in cone.tight:
                touched |= mask
            yield cone, [wall for place, wall in enumerate(path, self.bounds) if touched >> place & 1]
