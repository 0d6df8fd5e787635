"""The value of pulling the leading arm in one chamber: its cells, their polynomials, and the regions they form."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import LimitError
from ..base.grouping import Indices, classes
from ..base.limits import MAX_LEADER_COEFFICIENTS
from ..base.memory import fits
from ..base.progress import progress
from ..base.symbols import Scalar
from ..cells.forced_openings import Openings, leading_play, opened
from ..cells.partition import Partition, Pull
from ..cells.plays import first_pull, link
from ..cells.tail_polynomials import Tails, last_tails
from ..cells.unions import Unions
from .cell_forms import CellValue, ChamberSums
from .chamber import Chamber
from .residues import PRIME
from .rings import Case

BYTES_PER_COEFFICIENT = 5  # measured at the peak; many cells share their polynomials


def _tails(pulls: list[Pull], cells: Indices, thresholds: list[int], odd_is_high: bool) -> list[Tails]:
    """For each threshold, the polynomials of the plays numbered (place in `cells`) * arms + (odd arm)."""
    arms, n = pulls[0].places.shape[-1], len(pulls)
    start = first_pull(pulls[-1], np.repeat(cells, arms), np.tile(np.arange(arms), len(cells)), odd_is_high)
    levels, starts = link(pulls, [*[[]] * (n - 1), [start]], odd_is_high)
    return last_tails([*levels, starts[-1][0]], thresholds)


@lru_cache(maxsize=4)  # the thresholds of one horizon share it
def _unions(partition: Partition, ties: tuple[int, ...]) -> Unions:
    return Unions(partition.root, ties)


class CellUnion(NamedTuple):
    """A convex union of cells with one polynomial."""

    cells: list[int]
    sides: list[int]


class ChamberValues:
    """Serves every chamber that has the same ties, and the opening's arms in the same places."""

    def __init__(self, chamber: Chamber, utilities: Sequence[Scalar], openings: Openings) -> None:
        frame, self.arms, self.n = chamber.frame, len(chamber.weights), len(utilities) - 1
        self.signs = [sign for sign, _ in openings]
        # By the number of pulls that raise an index.
        self.utilities = utilities[::-1] if frame.mirrored else utilities
        self.thresholds = [k for k in range(1, self.n + 1) if self.utilities[k] != self.utilities[k - 1]]
        self.ratios = frame.ratios(self.arms * self.n)
        ties = tuple(i for i in range(self.arms - 1) if chamber.tied(i, i + 1))
        # Ties in the prior leave only the cells on one face of the chamber, where tied hypotheses add up.
        self.runs = list(accumulate((i not in ties for i in range(self.arms - 1)), initial=0))
        forced, uniform = [arms for _, arms in openings], not self.runs[-1]
        if (left := self.n - len(forced[0])) and forced[0] and not ties:
            # An opening's cells are slow to find, and cells grow at least as the square of the horizon.
            later, _ = leading_play(self.arms, self.ratios, left, None)
            self._check_size(len(later.cells) * len(openings) * self.n**2 // left**2)
        partition, chains = opened(self.arms, self.ratios, self.n, forced, uniform)
        self.unions = _unions(partition, ties)
        self._check_size(len(self.unions.numbers) * len(openings))
        self.tails = [_tails(pulls, self.unions.numbers, self.thresholds, frame.sense > 0) for pulls in chains]

    def _check_size(self, cells: int) -> None:
        each = sum(k * (self.n + 1 - k) for k in self.thresholds)
        count = cells * self.arms * each
        if count > MAX_LEADER_COEFFICIENTS or not fits(BYTES_PER_COEFFICIENT * count):
            raise LimitError(
                f"horizon: {self.n} gives this formula some {count:,} coefficients, too many for memory; "
                "fewer pulls would fit, as would one threshold in place of a utility that has many"
            )

    def blocks(self, cell: int) -> list[list[list[int]]]:
        """A cell's coefficients, by run of tied hypotheses and by threshold."""
        blocks: list[list[Any]] = [[0] * len(self.thresholds) for _ in range(self.runs[-1] + 1)]
        for sign, row in zip(self.signs, self.tails, strict=True):
            for column, tails in enumerate(row):
                labels = tails.labels[cell * self.arms : (cell + 1) * self.arms]
                coefficients = tails.blocks.entries(labels).astype(object)
                for run, block in zip(self.runs, coefficients, strict=True):
                    blocks[run][column] += sign * block
        return [[block.tolist() for block in row] for row in blocks]

    def residues(self, factors: Sequence[Sequence[int]], weights: Sequence[int]) -> Indices:
        """For every cell, its coefficients times factors by threshold and weights by hypothesis, modulo the prime."""
        total = np.zeros(len(self.unions.numbers), dtype=np.int64)
        for sign, row in zip(self.signs, self.tails, strict=True):
            for tails, own in zip(row, factors, strict=True):
                total += sign * (tails.residues(own, PRIME)[tails.labels].reshape(-1, self.arms) @ weights % PRIME)
        return total % PRIME

    @cached_property
    def regions(self) -> list[CellUnion]:
        # Cells with the same plays make a convex set.
        first, groups = classes(*(row for tails in chain(*self.tails) for row in tails.labels.reshape(-1, self.arms).T))
        members: list[list[int]] = [[] for _ in first]
        for cell, group in enumerate(groups.tolist()):
            members[group].append(cell)
        # Different plays can have one value too.
        draw = random.Random(0)
        factors = [draw.choices(range(PRIME), k=k * (self.n + 1 - k)) for k in self.thresholds]
        weights = draw.choices(range(PRIME), k=self.arms)
        marks, sides = self.residues(factors, [weights[run] for run in self.runs]).tolist(), self.unions.around(groups)
        alike: dict[int, list[CellUnion]] = defaultdict(list)
        for group in progress(np.argsort(first).tolist(), "regions"):
            region = CellUnion(members[group], sides[group])
            others = alike[marks[region.cells[0]]]
            while others and (joined := next((pair for other in others if (pair := self._join(region, other))), None)):
                others.remove(joined[0])
                region = joined[1]
            others.append(region)
        return list(chain(*alike.values()))

    def _join(self, one: CellUnion, other: CellUnion) -> tuple[CellUnion, CellUnion] | None:
        """`other`, and its union with `one`, if that is convex and has one polynomial."""
        sides = self.unions.joined(one.sides, one.cells, other.sides, other.cells)
        if sides is None or self.blocks(one.cells[0]) != self.blocks(other.cells[0]):
            return None
        return other, CellUnion(one.cells + other.cells, sides)

    def _right_at_corner(self, chamber: Chamber) -> tuple[int, list[bool]]:
        """A region near the corner, and for each region whether its polynomial has the same value there."""
        # The corner's neighbours have points whose gaps are small beside rho and sigma.
        rays, ends = self.unions.rays, len(self.ratios)
        near = (any(sum(not ray[0] for ray in rays[cell]) == ends for cell in cells) for cells, _ in self.regions)
        home = next(place for place, is_near in enumerate(near) if is_near)
        # At the corner only the entry for k - 1 wins and no loss at the high rate is left, which is 0 or 1.
        cells = np.array([region.cells[0] for region in self.regions])
        values = np.zeros((len(cells), self.runs[-1] + 1, len(self.thresholds)), dtype=np.int64)
        for sign, row in zip(self.signs, self.tails, strict=True):
            for column, (k, tails) in enumerate(zip(self.thresholds, row, strict=True)):
                at_corner = tails.blocks.table()[:, k - 1]
                for place, run in enumerate(self.runs):
                    if chamber.weights[place] != 0:
                        values[:, run, column] += sign * at_corner[tails.labels[cells * self.arms + place]]
        return home, np.all(values == values[home], axis=(1, 2)).tolist()

    def cases(self, chamber: Chamber) -> Iterator[Case]:
        regions, walls, sums = self.regions, self.unions.walls, ChamberSums(self, chamber)
        near, right = self._right_at_corner(chamber)
        clauses = [
            [chamber.clause([walls[side] for side in region.sides], agrees)]
            for region, agrees in zip(regions, right, strict=True)
        ]
        if any(chamber.troubles_corner(walls[side]) for side in {side for region in regions for side in region.sides}):
            homes = (place for place in (near, *range(len(regions))) if right[place] and None not in clauses[place])
            clauses[next(homes, near)] += chamber.corners()
        for region, found in zip(regions, clauses, strict=True):
            if kept := [tests for tests in found if tests is not None]:
                yield CellValue(sums, region.cells[0]), kept
