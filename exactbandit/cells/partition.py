"""Partitions of the parameters into cells on which the play of the leading arm is one fixed tree.

The partition for n pulls refines the one for n - 1, so a single tree of cones grows level by level, and only
the cells whose successors were split are cut again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..base.grouping import Indices
from .cone import Cone, Ratios, Wall

Move = tuple[tuple[int, int], ...]  # for each arm, the multiples of rho and sigma added to its index
Order = tuple[int, ...]  # the arms, from the greatest index to the least


def move(arms: int, pulls: Sequence[tuple[int, bool]]) -> Move:
    """The effect of some pulls, each an arm and whether its index went up."""
    return tuple((pulls.count((arm, True)), -pulls.count((arm, False))) for arm in range(arms))


@dataclass(frozen=True)
class Pull:
    """One pull from each cell. Arrays run over the outcome (up, down) and then over the cell."""

    arm: int
    targets: Indices  # the cell reached
    places: Indices  # the place that each arm then takes in the order


class Partition:
    """Cells, and for each cell and move the order of the arms afterwards and the cell of `play` reached."""

    def __init__(self, arms: int, ratios: Ratios, moves: Sequence[Move], play: "Partition | None") -> None:
        self.arms, self.moves = arms, moves
        self.root = Cone.chamber(arms, ratios)
        self._later = play  # not itself, since a cycle would outlive the shard while the collector is paused
        self.cones = [self.root]  # by number, whole or split
        self.cells = np.zeros(1, dtype=np.int64)  # the numbers of the whole ones, in the order of the tree
        self.orders: list[Order] = []
        # Of the latest level: its splits (cone, i, j, a, b), the cells that it looked at, and the one each came from.
        self.splits: list[int] = []
        self.revised = self.origins = self.cells
        # By cone number and move: a position in `orders` (-1 until known), and the number of the cone reached.
        self._ordered = [[-1] * len(moves)]
        self._reached = [[0] * len(moves)]
        # By move and cone number, `_reached` and `_ordered` as arrays. Only whole cones are up to date.
        self._targets = np.zeros((len(moves), 1), dtype=np.int64)
        self._codes = np.zeros_like(self._targets)
        self._split_levels = np.zeros(1, dtype=np.int64)  # by cone number

    @classmethod
    def of_arms(cls, arms: int, ratios: Ratios, pulled: Sequence[int], play: "Partition | None") -> "Partition":
        """The partition for one pull of each arm in `pulled`, followed by `play` (by default, itself)."""
        return cls(arms, ratios, [move(arms, [(arm, up)]) for arm in pulled for up in (True, False)], play)

    def refine(self, level: int) -> None:
        """Cut the cells until every move takes each into one cell of the play for `level` - 1 pulls."""
        self.splits = []
        stale, counts = self._stale(level), []
        parts: list[int] = []
        targets: list[int] = []
        codes: list[int] = []
        for number in self.cells[stale].tolist():
            stack, before = [self.cones[number]], len(parts)
            while stack:
                cone = stack.pop()
                if self._follow(cone, level):
                    parts.append(cone.number)
                    targets += self._reached[cone.number]
                    codes += self._ordered[cone.number]
                else:
                    stack += cone.below, cone.above
            counts.append(len(parts) - before)
        # The parts of a cell take its place.
        copies = np.ones_like(self.cells)
        copies[stale] = counts
        self.cells = self.cells.repeat(copies)
        places = stale.repeat(copies)
        self.revised, self.origins = np.array(parts, dtype=np.int64), self.cells[places]
        self.cells[places] = self.revised
        self._note(level, targets, codes)

    def _stale(self, level: int) -> NDArray[np.bool_]:
        """Marks the cells that are new, or that some move takes to a cone that has been split since."""
        if not self.orders:
            return np.ones(len(self.cells), dtype=bool)
        split = (self._later or self)._split_levels[self._targets[:, self.cells]]
        stale: NDArray[np.bool_] = np.any((split > 0) & (split < level), axis=0)
        return stale

    def _note(self, level: int, targets: list[int], codes: list[int]) -> None:
        """Bring the arrays up to date for the revised cells. They are copied, since earlier levels still read them."""
        room = np.zeros((len(self.moves), len(self.cones) - len(self._split_levels)), dtype=np.int64)
        self._targets, self._codes = np.hstack([self._targets, room]), np.hstack([self._codes, room])
        self._split_levels = np.concatenate([self._split_levels, room[0]])
        self._split_levels[self.splits[::5]] = level
        self._targets[:, self.revised] = np.array(targets, dtype=np.int64).reshape(-1, len(self.moves)).T
        self._codes[:, self.revised] = np.array(codes, dtype=np.int64).reshape(-1, len(self.moves)).T

    def _follow(self, cone: Cone, level: int) -> bool:
        """Follow each move down the tree of the play. False if the cone had to be split on the way."""
        ordered, reached = self._ordered[cone.number], self._reached[cone.number]
        cones = (self._later or self).cones
        for k, number in enumerate(reached):
            if ordered[k] < 0 and not self._sort(cone, k, level):
                return False
            target = cones[number]
            while 0 < target.split_level < level:
                order, shift = self.orders[ordered[k]], self.moves[k]
                i, j, a, b = target.wall
                i, j = order[i], order[j]
                wall = i, j, a + shift[i][0] - shift[j][0], b + shift[i][1] - shift[j][1]
                side = cone.side(wall)
                if not side:
                    self._split(cone, wall, level)
                    self._reached[-2][k], self._reached[-1][k] = target.above.number, target.below.number
                    return False
                target = target.above if side > 0 else target.below
                reached[k] = target.number
        return True

    def _sort(self, cone: Cone, k: int, level: int) -> bool:
        """Find the order of the arms after move k. False if the cone had to be split on the way."""
        shift = self.moves[k]
        order: list[int] = []
        for j in range(self.arms):
            place = len(order)
            while place:
                i = order[place - 1]
                wall = i, j, shift[i][0] - shift[j][0], shift[i][1] - shift[j][1]
                side = cone.side(wall)
                if side > 0:
                    break
                if not side:
                    self._split(cone, wall, level)
                    return False
                place -= 1
            order.insert(place, j)
        if tuple(order) not in self.orders:
            self.orders.append(tuple(order))
        self._ordered[cone.number][k] = self.orders.index(tuple(order))
        return True

    def _split(self, cone: Cone, wall: Wall, level: int) -> None:
        cone.split(wall, self.root.bounds, len(self.cones), level)
        self.cones += cone.above, cone.below
        self.splits += cone.number, *wall
        ordered, reached = self._ordered[cone.number], self._reached[cone.number]
        self._ordered += ordered, ordered[:]
        self._reached += reached, reached[:]

    def landings(self) -> tuple[Indices, Indices]:
        """By move and cone number: the cell reached, and each arm's place. Only whole cones count."""
        # Before the first refinement no pull follows, and the order does not matter.
        return self._targets, np.argsort(self.orders or [tuple(range(self.arms))]).take(self._codes, axis=0)

    def pulls(self, pulled: Sequence[int]) -> list[Pull]:
        """The landings of a partition made by `of_arms`, arm by arm."""
        targets, places = self.landings()
        return [Pull(arm, targets[2 * k : 2 * k + 2], places[2 * k : 2 * k + 2]) for k, arm in enumerate(pulled)]
