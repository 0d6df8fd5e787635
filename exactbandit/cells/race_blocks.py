"""The polynomial of a fixed strategy for "p wins before q losses", and how it lies in memory.

With rates a >= b, its chance is what pulling only the low rate would give, plus

    (a - b) * sum of F[k, j] a^j b^(p-1-j) (1 - a)^k (1 - b)^(q-1-k).

The block F is q by p. Its entries are integers from 0 to C(p + q - 2, p - 1): docs/method.md#the-polynomials.

The blocks of a race lie in one flat array, row after row, with a row of zeros before and after each. So reading the
array from one place earlier raises j in every block, and from one row earlier raises k.
"""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

Coefficients = NDArray[np.signedinteger[Any]]
Word = np.dtype[Any]

PADDING = 4  # rows are filled with zeros to a multiple of this, so that most wins keep their length


def monomials(high: Any, low: Any, high_loses: Any, low_loses: Any, p: int, q: int) -> list[Any]:
    """What each entry of a block stands for, in any ring, given the chances of a win and of a loss at each rate."""
    wins = [(high - low) * high**j * low ** (p - 1 - j) for j in range(p)]
    losses = [high_loses**k * low_loses ** (q - 1 - k) for k in range(q)]
    return [loss * win for loss in losses for win in wins]


def word_for(horizon: int) -> Word:
    """The shortest integer that holds every entry, and so every difference of two."""
    largest = max((comb(horizon - 1, wins) for wins in range(horizon)), default=0)
    assert largest < 2**63, "the limits keep every horizon below 68"
    return np.dtype(np.int32 if largest < 2**31 else np.int64)


def row_length(p: int) -> int:
    return -(-p // PADDING) * PADDING


def unpadded(rows: Coefficients, p: int, q: int) -> Coefficients:
    """Some rows of a table, as a view by block, k and j."""
    return rows.reshape(len(rows), -1, row_length(p))[:, :q, :p]


class Blocks:
    """The distinct polynomials of a race, by label."""

    def __init__(self, flat: Coefficients, p: int, q: int) -> None:
        self._flat, self.p, self.q = flat, p, q
        self.word = flat.dtype

    @classmethod
    def room_for(cls, count: int, p: int, q: int, word: Word) -> "Blocks":
        """Whoever writes a block also writes the zeros after it."""
        row = row_length(p)
        flat = np.empty(row + count * (q + 1) * row, word)
        flat[:row] = 0
        return cls(flat, p, q)

    @classmethod
    def zero(cls, p: int, q: int, word: Word) -> "Blocks":
        """The one block of a race that is over."""
        return cls(np.zeros((q + 2) * row_length(p), word), p, q)

    def table(self, earlier: int = 0) -> Coefficients:
        """A view by label and place, zeros included."""
        row = row_length(self.p)
        return self._flat[row - earlier : len(self._flat) - earlier].reshape(-1, (self.q + 1) * row)

    def widened(self) -> "Blocks":
        """The same entries with one more column, of zeros."""
        short, long, flat = row_length(self.p), row_length(self.p + 1), self._flat
        if short < long:
            flat = np.zeros(len(flat) // short * long, flat.dtype)
            flat.reshape(-1, long)[:, :short] = self._flat.reshape(-1, short)
        return Blocks(flat, self.p + 1, self.q)

    def entries(self, labels: Any) -> Coefficients:
        """By label, the q * p entries in the order of `monomials`. `labels` is an array or a slice."""
        return unpadded(self.table()[labels], self.p, self.q).reshape(-1, self.q * self.p)
