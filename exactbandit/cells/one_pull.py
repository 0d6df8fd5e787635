"""One pull, and the sign test of an obligation.

Two short functions hold the arithmetic. NumPy runs them on arrays of labels and slices of places. For long proofs
Numba runs them on one number at a time, which spares the intermediate arrays.
"""

from math import comb
from typing import Any, NamedTuple

import numpy as np

from ..base.compiled import compiled
from ..base.grouping import Indices
from .race_blocks import Blocks, Coefficients, row_length


class FirstPull(NamedTuple):
    """What a first pull at one rate adds up. The two tables run over the label and the place in a block."""

    high: bool
    wins: Coefficients
    losses: Coefficients
    own: Coefficients  # by place


def first_pulls(after_win: Blocks, after_loss: Blocks) -> dict[bool, FirstPull]:
    """By whether the rate is the high one. `after_win` has been widened to the shape of the result."""
    p, q, row = after_win.p, after_win.q, row_length(after_win.p)
    wins = after_win.table()
    nothing, this_pull = np.zeros((2, q * row), wins.dtype)
    this_pull[0] = comb(p + q - 2, p - 1)
    return {
        False: FirstPull(False, wins, after_loss.table(), nothing),
        True: FirstPull(True, after_win.table(earlier=1), after_loss.table(earlier=row), this_pull),
    }


def entry(pull: FirstPull, won: Any, lost: Any, place: Any) -> Any:
    """Of the play that makes this pull, and then goes on as the plays with these labels."""
    return pull.wins[won, place] + pull.losses[lost, place] + pull.own[place]


def advantage(rival: FirstPull, ours: Coefficients, known: Any, won: Any, lost: Any, place: Any) -> Any:
    """Starting on the high rate less starting on the low one, for a known block and a rival that is a pull away."""
    lead = entry(rival, won, lost, place) - ours[known, place]
    return lead if rival.high else -lead


class Loops:
    """The arithmetic on whole arrays."""

    BATCH = 1 << 15  # entries that are worked out and then tested, while they are still in the cache

    def fill(self, pull: FirstPull, won: Indices, lost: Indices, out: Coefficients) -> None:
        """Write the block of each play, and the zeros after it."""
        size = len(pull.own)
        out[:, :size] = entry(pull, won, lost, slice(size))
        out[:, size:] = 0

    def has_negative(self, rival: FirstPull, ours: Coefficients, known: Indices, won: Indices, lost: Indices) -> bool:
        return bool(advantage(rival, ours, known, won, lost, slice(len(rival.own))).min() < 0)


class CompiledLoops(Loops):
    """The arithmetic in machine code."""

    BATCH = 1 << 17

    def fill(self, pull: FirstPull, won: Indices, lost: Indices, out: Coefficients) -> None:
        compiled(_fill, entry)(tuple(pull), won, lost, out)

    def has_negative(self, rival: FirstPull, ours: Coefficients, known: Indices, won: Indices, lost: Indices) -> bool:
        return compiled(_has_negative, entry, advantage)(tuple(rival), ours, known, won, lost)


# Indices below are unsigned, since a test for negative ones would keep the loops from becoming vector instructions.
# Arguments are of no class of ours: Numba's cache would name it, and fail to load once an upgrade had renamed it.


def _fill(fields: tuple[Any, ...], wins: Indices, losses: Indices, out: Coefficients) -> None:
    pull = FirstPull(*fields)
    size = np.uint64(len(pull.own))
    for play in range(len(out)):
        won, lost = np.uint64(wins[play]), np.uint64(losses[play])
        for place in range(size):
            out[play, place] = entry(pull, won, lost, place)
        for place in range(size, np.uint64(out.shape[1])):
            out[play, place] = 0


def _has_negative(fields: tuple[Any, ...], ours: Coefficients, labels: Indices, wins: Indices, losses: Indices) -> bool:
    rival = FirstPull(*fields)
    signs = 0  # an "or" of integers is negative if one of them is
    for pair in range(len(labels)):
        known, won, lost = np.uint64(labels[pair]), np.uint64(wins[pair]), np.uint64(losses[pair])
        for place in range(np.uint64(len(rival.own))):
            signs |= advantage(rival, ours, known, won, lost, place)
    return signs < 0
