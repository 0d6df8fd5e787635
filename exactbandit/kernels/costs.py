"""How long a horizon a kernel takes on, given the work allowed and the memory that the process can have."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from ..base import limits
from ..base.memory import available_bytes, fits

# The interpreter's cost for each operation, in machine words.
OVERHEAD = 32
# GMP aborts the interpreter when memory runs out. With the allocator's waste, a kernel's peak was measured at up to
# 11 bytes for each word that it holds.
BYTES_PER_WORD = 12
# No kernel comes near this horizon, so it serves where the caller sets no bound.
ANY_HORIZON = 10**9


class Cost(NamedTuple):
    """What a job needs: operations on values, values held at once, and the bits of a value."""

    operations: int
    held: int
    bits: int

    @property
    def work(self) -> int:
        return self.operations * (self.bits // 64 + 1 + OVERHEAD)

    @property
    def bytes(self) -> int:
        return BYTES_PER_WORD * self.held * (self.bits // 64 + 1)


def longest_horizon(cost: Callable[[int], Cost], up_to: int) -> int:
    """The longest horizon, at most `up_to`, whose cost fits. The cost must not fall as the horizon grows.

    >>> longest_horizon(lambda n: Cost(operations=n**3, held=n, bits=64), 10**6)
    3086
    """

    def needs(n: int) -> tuple[int, int]:
        own = cost(n)
        return own.work, own.bytes

    return last_to_fit(needs, limits.MAX_KERNEL_WORK, min(up_to, ANY_HORIZON))


def last_to_fit(needs: Callable[[int], tuple[float, float]], most_work: int, up_to: int) -> int:
    """The same for any engine, from the work and the bytes that it needs at each horizon."""
    work, size = needs(up_to)
    if work <= most_work and fits(size):
        return up_to
    memory = available_bytes()

    def too_large(n: int) -> bool:
        work, size = needs(n)
        return work > most_work or size > memory

    return bisect_left(range(1, up_to + 1), True, key=too_large)
