"""The cells of the leading arm's play when the first pulls are forced."""

from functools import lru_cache

import numpy as np

from ..base.progress import progress
from .cone import Cone, Ratios
from .partition import Move, Partition, Pull, move

Openings = tuple[tuple[int, tuple[int, ...]], ...]  # a sum of strategies: a sign, and the arms pulled first


def _pulls_away(cone: Cone) -> int:
    """With fewer pulls from equal indices, no point of the cone is reached."""
    return min(ray[0] // step for ray in cone.rays if (step := max(ray[-2:])))


@lru_cache(maxsize=4)  # the thresholds of one horizon share it
def leading_play(arms: int, ratios: Ratios, horizon: int, tied_at: int | None) -> tuple[Partition, list[Pull]]:
    """With `tied_at`, only the cells that can be reached from equal indices with that many pulls left are right."""
    play = Partition.of_arms(arms, ratios, [0], None)
    pulls = play.pulls([0])[:horizon]
    away: list[int] = []  # by cone number
    for level in progress(range(2, horizon + 1), "cells"):
        if tied_at is not None:
            away += map(_pulls_away, play.cones[len(away) :])
            play.cells = play.cells[np.take(away, play.cells) <= tied_at - level]
        play.refine(level)
        pulls += play.pulls([0])
    return play, pulls


def opened(
    arms: int, ratios: Ratios, n: int, openings: list[tuple[int, ...]], tied: bool
) -> tuple[Partition, list[list[Pull]]]:
    """The cells, and for each opening (all of one length) its pulls from the last to the first."""
    length = len(openings[0])
    play, later = leading_play(arms, ratios, n - length, n if tied else None)
    if not length:
        return play, [later]
    # Within an opening only the sum of its moves matters, so its outcomes merge into a few states at each step.
    steps = [_states(arms, opening) for opening in openings]
    moves = list(dict.fromkeys(shift for states in steps for shift in states[-1]))
    cells = Partition(arms, ratios, moves, play)
    for level in progress(range(2, n - length + 2), "cells"):
        cells.refine(level)
    targets, places = cells.landings()
    chains, size = [], len(cells.cones)
    for opening, states in zip(openings, steps, strict=True):
        forced = []
        for step, arm in enumerate(opening):
            # Here a cell is numbered (state) * size + (cone).
            after = [[_moved(shift, arm, up) for shift in states[step]] for up in (True, False)]
            if step == length - 1:
                rows = [[moves.index(shift) for shift in row] for row in after]
                forced.append(Pull(arm, targets[rows].reshape(2, -1), places[rows].reshape(2, -1, arms)))
            else:
                rows = [[states[step + 1].index(shift) for shift in row] for row in after]
                reached = (np.array(rows)[..., None] * size + np.arange(size)).reshape(2, -1)
                forced.append(Pull(arm, reached, np.broadcast_to(np.arange(arms), (*reached.shape, arms))))
        chains.append(later + forced[::-1])
    return cells, chains


def _moved(shift: Move, arm: int, up: bool) -> Move:
    return tuple((a + c, b + d) for (a, b), (c, d) in zip(shift, move(len(shift), [(arm, up)]), strict=True))


def _states(arms: int, opening: tuple[int, ...]) -> list[list[Move]]:
    """The distinct effects of the first 0, 1, ... pulls of an opening."""
    states = [[move(arms, [])]]
    for arm in opening:
        states.append(list(dict.fromkeys(_moved(shift, arm, up) for shift in states[-1] for up in (True, False))))
    return states
