"""The chance of p wins before q losses for fixed strategies, as polynomials, worked out one pull at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..base.grouping import Indices
from .one_pull import Loops, advantage, first_pulls
from .plays import Plays
from .race_blocks import Blocks, Coefficients, unpadded, word_for

STRIP = 2  # values of q that go through every p together, so that a race is read while it is still in the cache


@dataclass(frozen=True)
class Pairs:
    """Pairs of plays, one starting on each rate. One is the race's own, and its rival is a pull away."""

    high: bool  # whether it is the rival that starts on the high rate
    known: Indices  # the labels of the race's own, in ascending order
    won: Indices
    lost: Indices


class Race:
    """The polynomials of some plays, from those of the races that are left after a win and after a loss.

    The plays that start on the low rate come first, and successors are given by their labels. A polynomial is worked
    out when it is first read, so that the sign test finds it, and most of what it was made from, in the cache.
    """

    def __init__(self, plays: Plays, after_win: Blocks, after_loss: Blocks, loops: Loops) -> None:
        self.p, self.q = p, q = after_loss.p, after_win.q
        self.n = p + q - 1
        self._plays, self._lows = plays, int(plays.high.searchsorted(1))
        self._loops, self._batch = loops, max(1, loops.BATCH // (p * q))
        self._pulls = first_pulls(after_win, after_loss)
        self._blocks = Blocks.room_for(len(plays), p, q, after_win.word)
        self._table = self._blocks.table()
        self._done = 0  # the polynomials with labels below this have been worked out

    def _work_out(self, labels: int) -> None:
        """Make sure of the polynomials with labels below this."""
        plays = self._plays
        while self._done < labels:
            high = self._done >= self._lows
            stop = min(self._done + self._batch, len(plays) if high else self._lows)
            batch = slice(self._done, stop)
            self._loops.fill(self._pulls[high], plays.won[batch], plays.lost[batch], self._table[batch])
            self._done = stop

    def blocks(self) -> Blocks:
        self._work_out(len(self._plays))
        return self._blocks

    def advantages(self, pairs: Pairs) -> Coefficients:
        """For each pair, the q * p entries of starting on the high rate less starting on the low one."""
        rival, ours = self._pulls[pairs.high], self.blocks().table()
        padded = advantage(rival, ours, pairs.known, pairs.won, pairs.lost, slice(len(rival.own)))
        return unpadded(padded, self.p, self.q).reshape(len(padded), -1)

    def has_negative(self, pairs: Pairs) -> bool:
        """Whether some advantage has a negative entry."""
        rival = self._pulls[pairs.high]
        for start in range(0, len(pairs.known), self._batch):
            batch = slice(start, start + self._batch)
            known = pairs.known[batch]
            self._work_out(int(known[-1]) + 1)
            if self._loops.has_negative(rival, self._table, known, pairs.won[batch], pairs.lost[batch]):
                return True
        return False


def races(horizon: int, plays: dict[tuple[int, int], Plays], loops: Loops) -> Iterator[Race]:
    """The races (p, q) that have plays, each after the two that it reads."""
    order = sorted(plays, key=lambda race: (race[1] // STRIP, *race))
    readers = Counter(earlier for p, q in order for earlier in ((p - 1, q), (p, q - 1)))
    kept: dict[tuple[int, int], Blocks] = {}
    word = word_for(horizon)

    def read(p: int, q: int) -> Blocks:
        """The answer to an earlier race, which its last reader lets go."""
        readers[p, q] -= 1
        return kept[p, q] if readers[p, q] else kept.pop((p, q))

    for p, q in order:
        after_win = read(p - 1, q).widened() if p > 1 else Blocks.zero(p, q, word)
        after_loss = read(p, q - 1) if q > 1 else Blocks.zero(p, 0, word)
        race = Race(plays[p, q], after_win, after_loss, loops)
        yield race
        if readers[p, q]:
            kept[p, q] = race.blocks()
