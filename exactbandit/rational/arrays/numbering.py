"""A number for each of the counts that one arm can have, so that whatever depends on them is a row of a table."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import accumulate
from typing import Any, TypeAlias

import numpy
from numpy.typing import NDArray

from ..layout import splits

Array: TypeAlias = NDArray[Any]


class Numbering:
    """The counts of up to n pulls, by their pulls and then in the order of `splits`."""

    def __init__(self, n: int, whole_payoffs: list[int]) -> None:
        self.n, self.outcomes = n, len(whole_payoffs)
        by_pulls = [arm_counts(pulls, self.outcomes) for pulls in range(n + 1)]
        self.firsts = list(accumulate(map(len, by_pulls), initial=0))
        self.counts = numpy.concatenate(by_pulls)
        self.pulls = numpy.repeat(numpy.arange(n + 1), numpy.diff(self.firsts))
        self.whole_totals = self.counts @ numpy.array(whole_payoffs, numpy.int64)

    def rows(self, pulls: int) -> slice:
        return slice(self.firsts[pulls], self.firsts[pulls + 1])

    @cached_property
    def tuples(self) -> list[tuple[int, ...]]:
        return list(zip(*self.counts.T.tolist(), strict=True))

    @cached_property
    def steps(self) -> list[Array]:
        """For each outcome, what it adds to the number of any counts before the last pull."""
        numbers = numpy.arange(len(self.counts))
        # The counts that include an outcome are, in order, those that follow from it.
        return [numbers[column > 0] - numbers[: self.firsts[self.n]] for column in self.counts.T]


def arm_counts(pulls: int, outcomes: int) -> Array:
    """The counts of one arm, a row each, in the order of `splits`. With two outcomes the row is the losses."""
    if outcomes == 2:
        losses = numpy.arange(pulls + 1)
        return numpy.stack([losses, pulls - losses], axis=1)
    return numpy.array(list(splits(pulls, outcomes)))


@cache
def places_after(pulls: int, outcomes: int) -> list[slice | Array]:
    """For each outcome, where it takes the counts of so many pulls among those of one more."""
    if outcomes == 2:
        return [slice(1, None), slice(None, -1)]
    return [numpy.flatnonzero(column) for column in arm_counts(pulls + 1, outcomes).T]
