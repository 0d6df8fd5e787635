"""The enumeration that proves the leading arm optimal, on one range of rho / sigma.

For arms in neighbouring places i and i + 1, on every cell and under the hypothesis that arm i is the odd one,
starting on the high rate must be at least as good as starting on the low one. docs/method.md says why that
is enough. Each difference is built from the model, one pull at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.collector import collector_paused
from ..base.grouping import Indices
from .cone import Ratios
from .one_pull import CompiledLoops, Loops
from .partition import Partition, Pull
from .plays import Plays, first_pull, joined, link
from .race import Pairs, Race, races
from .sharing import NO_PULLS, Classes, labelled, successors

COMPILED_FROM = 32  # the horizon at which a proof has saved more time than Numba takes to load


@dataclass(frozen=True)
class Contest:
    """The obligations of one race between the arms in this place and the next."""

    race: Race
    place: int
    pairs: Pairs
    of_level: Classes  # the pairs of every race with as many pulls

    def labels(self) -> list[int]:
        """Which of the pairs each cell has."""
        return list(self.of_level.labels()[self.race.p - 1].tolist())


def _label(
    levels: Sequence[Plays], starts: Sequence[Sequence[Plays]]
) -> tuple[dict[tuple[int, int], Plays], dict[tuple[int, int], list[tuple[Pairs, Classes]]]]:
    """By race (p, q): its distinct plays, and for each place its distinct pairs.

    For n pulls, `starts[n - 1]` has the start on the arm ahead and then on the arm behind, place after place.
    """
    labels = NO_PULLS
    distinct: dict[tuple[int, int], Plays] = {}
    contests = defaultdict(list)
    for n, plays in enumerate(starts, 1):
        below, ahead, behind = labels, plays[::2], plays[1::2]
        # Starting on the leader is the play itself, so most of these polynomials are among those of the level.
        labels, of_level = labelled(below, joined([*levels[n - 1 : n], *ahead]))
        distinct |= of_level
        start = labels.shape[1] - sum(map(len, ahead))
        for rivals in behind:
            pairs = Classes(labels[:, start : start + len(rivals)], *successors(below, rivals))
            for p, columns in enumerate(pairs.distinct(), 1):
                contests[p, n + 1 - p].append((Pairs(bool(rivals.high[0]), *columns), pairs))
            start += len(rivals)
    return distinct, contests


class Enumeration:
    """The partition for the play, and one for each contest between neighbouring arms."""

    def __init__(self, arms: int, ratios: Ratios) -> None:
        self.play = Partition.of_arms(arms, ratios, [0], None)
        self.contests = [Partition.of_arms(arms, ratios, [i, i + 1], self.play) for i in range(arms - 1)]
        self._pulls: list[Pull] = []
        self._rivals: list[list[tuple[Indices, list[Pull]]]] = []

    def grow(self, horizon: int) -> Iterator[list[tuple[Partition, list[Pull]]]]:
        """Refine level by level. Yields each level's contests and then, except on the last, its play."""
        for n in range(1, horizon + 1):
            pulled = [(contest, [i, i + 1]) for i, contest in enumerate(self.contests)]
            if n < horizon:
                pulled.append((self.play, [0]))
            with collector_paused():
                if n > 1:
                    for partition, _ in pulled:
                        partition.refine(n)
                level = [(partition, partition.pulls(arms)) for partition, arms in pulled]
            self._rivals.append([(contest.cells, pulls) for contest, pulls in level[: len(self.contests)]])
            if n < horizon:
                self._pulls += level[-1][1]
            yield level

    def obligations(self, odd_is_high: bool) -> Iterator[Contest]:
        """Every contest of every race."""
        starts = [
            [
                first_pull(first, cells, np.full_like(cells, i), odd_is_high)
                for i, (cells, pulls) in enumerate(rivals)
                for first in pulls
            ]
            for rivals in self._rivals
        ]
        levels, starts = link(self._pulls, starts, odd_is_high)
        distinct, contests = _label(levels, starts)
        horizon = len(starts)
        for race in races(horizon, distinct, CompiledLoops() if horizon >= COMPILED_FROM else Loops()):
            for place, (pairs, of_level) in enumerate(contests[race.p, race.q]):
                yield Contest(race, place, pairs, of_level)

    def verify(self, orders: Sequence[bool]) -> Counter[tuple[int, int]] | None:
        """The number of distinct obligations for each (n, k), or None if one has a negative entry."""
        counts: Counter[tuple[int, int]] = Counter()
        for odd_is_high in orders:
            for contest in self.obligations(odd_is_high):
                if contest.race.has_negative(contest.pairs):
                    return None
                counts[contest.race.n, contest.race.p] += len(contest.pairs.known)
        return counts
