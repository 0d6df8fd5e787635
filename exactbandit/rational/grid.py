"""Where the trapezoidal rule needs nodes, for the chance that one of many Beta arms is best. See docs/digits.md."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, isqrt
from typing import NamedTuple

from ..model.beta_bandit import BetaBandit

# Each of three errors, from the step and from either tail, is kept below 4 e^-MARGIN, which is under 2^-57.
MARGIN = 41


class Grid(NamedTuple):
    """For k from `first` to `last`, the rate (bar + e^t) / (1 + e^t) at t = k step."""

    bar: Fraction
    step: Fraction
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def grid_for(bandit: BetaBandit, n: int) -> Grid:
    """One that serves every posterior after at most n pulls. The bar is the greatest known rate."""
    bar = max(bandit.known_rates, default=Fraction(0))
    size = ceil(sum(a + b + 1 for a, b in bandit.shapes)) + n
    strip = min(Fraction(2), Fraction(16, isqrt(size)))
    step = 6 * strip / (size * strip**2 / 6 + MARGIN)

    def reach(scale: Fraction | int, decay: Fraction | int) -> int:
        """The nodes on a side where each arm's density is at most 2 (scale e^-|t|)^decay."""
        return ceil((_log_above(scale) + (MARGIN + _log_above(Fraction(bandit.arms, decay))) / decay) / step)

    below = reach(size / bar, 1) if bar else reach(size, min(a for a, _ in bandit.shapes))
    return Grid(bar, step, -below, reach(size, min(b for _, b in bandit.shapes)))


def _log_above(x: Fraction | int) -> Fraction:
    return Fraction(7, 10) * ceil(x).bit_length()
