"""Which plays share a polynomial, in each race "p wins before q losses".

Two do if they start on the same rate and their successors share theirs. A label names each such class. All the races
with n = p + q - 1 pulls are labelled at once, in arrays that run over p and then over the play.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.grouping import Indices, classes
from .plays import Plays

Labels = NDArray[np.int32]
Marks = NDArray[np.bool_]

NO_PULLS: Labels = np.zeros((0, 1), dtype=np.int32)  # the labels below the first level


def successors(below: Labels, plays: Plays) -> tuple[Labels, Labels]:
    """Each play's label after a win, and after a loss. A race that is over has the one label 0."""
    won, lost = np.zeros((2, len(below) + 1, len(plays)), dtype=np.int32)
    won[1:], lost[:-1] = below.take(plays.won, axis=1), below.take(plays.lost, axis=1)
    return won, lost


class Classes:
    """The equal rows of some columns, race by race. Rows that are not `wanted` are left out."""

    def __init__(self, *columns: NDArray[Any], wanted: Marks | None = None) -> None:
        columns = np.broadcast_arrays(*columns)
        self._shape = races, plays = columns[0].shape
        # Most rows equal the one before, so only the first of each run is sorted.
        fresh = np.zeros(self._shape, dtype=bool)
        fresh[:, 0] = True
        for column in columns if wanted is None else (*columns, wanted):
            fresh[:, 1:] |= column[:, 1:] != column[:, :-1]
        self._starts = np.flatnonzero(fresh)
        self._kept = slice(None) if wanted is None else wanted.ravel()[self._starts]
        starts = self._starts[self._kept]
        race = starts // plays
        heads = [column.ravel()[starts].astype(np.int64) for column in columns]
        first, labels = classes(race, *heads)
        self._distinct = [head[first] for head in heads]
        self._bounds = np.searchsorted(race[first], np.arange(races + 1))
        self._labels = labels - self._bounds[race]

    def distinct(self) -> Iterator[list[Indices]]:
        """For each race, the columns of its distinct rows, in ascending order."""
        for start, stop in pairwise(self._bounds.tolist()):
            yield [column[start:stop] for column in self._distinct]

    def labels(self) -> Labels:
        """For each row its place among those, or 0 if it is not wanted."""
        of_runs = np.zeros(len(self._starts), dtype=np.int32)
        of_runs[self._kept] = self._labels
        lengths = np.diff(self._starts, append=self._shape[0] * self._shape[1])
        return of_runs.repeat(lengths).reshape(self._shape)


def labelled(below: Labels, plays: Plays, wanted: Marks | None = None) -> tuple[Labels, dict[tuple[int, int], Plays]]:
    """The labels of a level. And by race (p, q), one play for each label, with labels for its successors."""
    level = Classes(plays.high.astype(np.int8), *successors(below, plays), wanted=wanted)
    n = len(below) + 1
    distinct = {(p, n + 1 - p): Plays(*columns) for p, columns in enumerate(level.distinct(), 1)}
    return level.labels(), {race: plays for race, plays in distinct.items() if len(plays)}
