"""Many states at one time: a whole block, or a list of any. Strategies and rewards are written once, for both."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce

import numpy

from ...base.grouping import classes
from ...model.model import Counts
from ..layout import Pulls
from .blocks import Blocks
from .numbering import Array

# So many floats stay in the cache.
CHUNK = 2**15


class StateSet(ABC):
    """Whatever is known of each state is an array of this shape, or one that broadcasts to it."""

    blocks: Blocks
    time: int
    shape: tuple[int, ...]

    @abstractmethod
    def look_up(self, arm: int, table: Array) -> Array:
        """Each state's entry in a table that has one for each of the arm's counts."""

    @abstractmethod
    def mixed(self, shares: Array, tables: Sequence[Array]) -> list[Array]:
        """For each row of shares, the sum over h of shares[h] times the product of each arm's table[its counts, h]."""

    @abstractmethod
    def from_blocks(self, block: Callable[[Pulls], Array]) -> Array:
        """Each state's entry in its own block."""

    def rows(self, arm: int, chosen: Array) -> Array:
        """The number of the arm's counts in each chosen state."""
        numbers: Array = numpy.broadcast_to(self._numbers(arm), self.shape)[chosen]
        return numbers

    @abstractmethod
    def _numbers(self, arm: int) -> Array: ...

    def counts(self, chosen: Array) -> Iterator[Counts]:
        """The counts of the chosen states, in the order in which indexing by `chosen` lists them."""
        arms = enumerate(self.blocks.numberings)
        return zip(*(map(own.tuples.__getitem__, self.rows(arm, chosen).tolist()) for arm, own in arms), strict=True)

    def pulls(self) -> list[Array]:
        return [self.look_up(arm, own.pulls) for arm, own in enumerate(self.blocks.numberings)]

    def whole_totals(self) -> Array:
        """The total payoff of each state, times the layout's unit."""
        by_arm = [self.look_up(arm, own.whole_totals) for arm, own in enumerate(self.blocks.numberings)]
        return reduce(numpy.add, by_arm)

    def total_places(self) -> Array:
        """After the last pull, the place of each state's total among the final totals."""
        return numpy.searchsorted(self.blocks.whole_final_totals, self.whole_totals())


class Block(StateSet):
    """All the states with the given pulls of each arm."""

    def __init__(self, blocks: Blocks, pulls: Pulls) -> None:
        self.blocks, self.key, self.time, self.shape = blocks, pulls, sum(pulls), blocks.shape(pulls)
        self.slices = [own.rows(count) for own, count in zip(blocks.numberings, pulls, strict=True)]

    def look_up(self, arm: int, table: Array) -> Array:
        return self._along(arm, table[self.slices[arm]])

    def _numbers(self, arm: int) -> Array:
        return self._along(arm, numpy.arange(self.slices[arm].start, self.slices[arm].stop))

    def _along(self, arm: int, vector: Array) -> Array:
        return vector.reshape((1,) * arm + (-1,) + (1,) * (len(self.shape) - arm - 1))

    def mixed(self, shares: Array, tables: Sequence[Array]) -> list[Array]:
        # Half of the arms make the rows of a product of matrices, and the others its columns.
        own, half = [table[rows] for table, rows in zip(tables, self.slices, strict=True)], len(tables) // 2
        left, right = reduce(_paired, own[:half], shares), reduce(_paired, own[half:])
        return list((left @ right.T).reshape(len(shares), *self.shape))

    def from_blocks(self, block: Callable[[Pulls], Array]) -> Array:
        return block(self.key)


def _paired(first: Array, second: Array) -> Array:
    """Each row of the first times each row of the second."""
    products: Array = (first[:, None] * second).reshape(-1, first.shape[1])
    return products


class Listed(StateSet):
    """Any states, by the number of each arm's counts and the place of the strategy's memory in a list."""

    def __init__(self, blocks: Blocks, time: int, numbers: list[Array], places: Array, memories: list[Hashable]):
        self.blocks, self.time, self.shape = blocks, time, places.shape
        self.numbers, self.places, self.memories = numbers, places, memories

    def only(self, kept: Array) -> Listed:
        return Listed(self.blocks, self.time, [own[kept] for own in self.numbers], self.places[kept], self.memories)

    def look_up(self, arm: int, table: Array) -> Array:
        return table.take(self.numbers[arm])

    def _numbers(self, arm: int) -> Array:
        return self.numbers[arm]

    def mixed(self, shares: Array, tables: Sequence[Array]) -> list[Array]:
        sums, size = numpy.empty((len(shares), *self.shape)), CHUNK // shares.shape[1] + 1
        for start in range(0, self.shape[0], size):
            chunk = slice(start, start + size)
            own = (table.take(numbers[chunk], axis=0) for table, numbers in zip(tables, self.numbers, strict=True))
            sums[:, chunk] = numpy.dot(shares, reduce(numpy.multiply, own).T)
        return list(sums)

    def from_blocks(self, block: Callable[[Pulls], Array]) -> Array:
        entries, pulls = numpy.empty(self.shape), numpy.stack(self.pulls())
        _, labels = classes(*pulls)
        for group in numpy.split(numpy.argsort(labels), numpy.bincount(labels).cumsum()[:-1]):
            own = Block(self.blocks, tuple(pulls[:, group[0]].tolist()))
            places = tuple(numbers[group] - rows.start for numbers, rows in zip(self.numbers, own.slices, strict=True))
            entries[group] = block(own.key)[places]
        return entries
