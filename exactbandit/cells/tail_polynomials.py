"""The tail probabilities of the plays at one horizon, for formulas. Only the polynomials that they need are made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.grouping import Indices
from ..base.progress import progress
from .one_pull import Loops
from .plays import Plays
from .race import races
from .race_blocks import Blocks
from .sharing import NO_PULLS, Marks, labelled


@dataclass(frozen=True)
class Tails:
    """The distinct polynomials for one threshold, and which of them each play has."""

    labels: Indices
    blocks: Blocks

    def residues(self, factors: Sequence[int], modulus: int) -> Indices:
        """For each distinct polynomial, its entries times these factors, added up modulo a number below 2^26."""
        count, column = len(self.blocks.table()), np.array(factors, dtype=np.int64)
        batches = (self.blocks.entries(slice(start, start + 1024)) for start in range(0, count, 1024))
        sums: Indices = np.concatenate([entries % np.int64(modulus) @ column for entries in batches])
        return sums % modulus


def _needed(levels: Sequence[Plays], thresholds: Sequence[int]) -> list[Marks]:
    """By level, wins to go and play: whether one of the last plays gets there, on the way to a threshold."""
    marks = np.zeros((len(levels), len(levels[-1])), dtype=bool)
    marks[[k - 1 for k in thresholds]] = True
    needed = [marks]
    for n in range(len(levels) - 1, 0, -1):
        plays, above = levels[n], needed[-1]
        marks = np.zeros((n, len(levels[n - 1])), dtype=bool)
        for p, row in enumerate(marks):
            row[plays.won[above[p + 1]]] = True
            row[plays.lost[above[p]]] = True
        needed.append(marks)
    return needed[::-1]


def last_tails(levels: Sequence[Plays], thresholds: Sequence[int]) -> list[Tails]:
    """For each of the thresholds k, the chance of k wins for the last plays. `levels[n - 1]` has n pulls left."""
    labels = NO_PULLS
    distinct: dict[tuple[int, int], Plays] = {}
    for plays, needed in zip(levels, _needed(levels, thresholds), strict=True):
        labels, of_level = labelled(labels, plays, needed)
        distinct |= of_level
    last = {
        race.p: race.blocks()
        for race in progress(races(len(levels), distinct, Loops()), "polynomials", len(distinct))
        if race.n == len(levels)
    }
    return [Tails(labels[k - 1].astype(np.int64), last[k]) for k in thresholds]
