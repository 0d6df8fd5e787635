"""Plays: the fixed strategy of a cell under one hypothesis, as a first pull and the two plays that follow it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.grouping import Indices, classes
from .partition import Pull


@dataclass(frozen=True)
class Plays:
    """Strategies under a hypothesis: whether the first arm has the high rate, and the plays that follow."""

    high: Indices
    won: Indices
    lost: Indices

    def __len__(self) -> int:
        return len(self.high)

    def chosen(self, which: Indices) -> "Plays":
        return Plays(self.high[which], self.won[which], self.lost[which])

    def leading_to(self, names: Indices | None) -> "Plays":
        """With the successors under new names. With None they are all 0, as when no pull is left."""
        if names is None:
            nothing = np.zeros_like(self.high)
            return Plays(self.high, nothing, nothing)
        return Plays(self.high, names[self.won], names[self.lost])


def joined(groups: Sequence[Plays]) -> Plays:
    """The plays of several groups, one after another."""
    return Plays(*map(np.concatenate, zip(*((plays.high, plays.won, plays.lost) for plays in groups), strict=True)))


def first_pull(pull: Pull, cells: Indices, odd: Indices, odd_is_high: bool) -> Plays:
    """The plays from `cells` when the arm in place `odd` is the odd one. Successors are cell * arms + odd."""
    arms = pull.places.shape[-1]
    won, lost = pull.targets[:, cells] * arms + pull.places[:, cells, odd]
    return Plays(((odd == pull.arm) == odd_is_high).astype(np.int64), won, lost)


def link(
    pulls: Sequence[Pull], starts: Sequence[Sequence[Plays]], odd_is_high: bool
) -> tuple[list[Plays], list[list[Plays]]]:
    """Keep only the plays that the starts lead to, and make every successor a position in the level below.

    `pulls[n - 1]` and `starts[n - 1]` have n pulls left. The result is the plays for 1, 2, ... pulls, up to
    one fewer than the longest start, and the starts again. Within a level, plays with like successors lie together.
    """
    reached: list[tuple[Indices, Plays]] = []  # from the top down: the plays' numbers, and the plays
    for n in range(len(starts) - 1, 0, -1):
        above = joined([*starts[n], *(plays for _, plays in reached[-1:])])
        numbers = np.unique(np.concatenate([above.won, above.lost]))
        cells, odd = np.divmod(numbers, pulls[n - 1].places.shape[-1])
        reached.append((numbers, first_pull(pulls[n - 1], cells, odd, odd_is_high)))
    levels: list[Plays] = []
    linked = [[start.leading_to(None) for start in last] for last in starts[:1]]
    positions = None  # by number, of the plays in the level below
    for (numbers, plays), higher in zip(reversed(reached), starts[1:], strict=True):
        level = plays.leading_to(positions)
        first, labels = classes(level.high, level.won, level.lost)
        levels.append(level.chosen(first))
        positions = np.zeros(numbers[-1] + 1, dtype=np.int64)
        positions[numbers] = labels
        linked.append([start.leading_to(positions) for start in higher])
    return levels, linked
