"""Rigorous bounds on the Gittins index of a Beta arm. docs/indices.md proves them.

The index is the sure rate at which retiring at once is as good as pulling first. The gain from pulling falls as that
rate rises, so a rate with a positive gain is below the index, and one with no gain is not.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import ceil, log
from typing import Any

import gmpy2

from ..base import limits
from ..base.compiled import compiled
from ..base.numerators import exactly
from ..base.progress import progress

FLOAT_BITS = 53
# A state's gain is off by less than 2^ROUNDING_BITS roundings.
ROUNDING_BITS = 6
# The interpreter gets through this many states in the time that it takes to load the compiled loop.
INTERPRETED_STATES = 2_000_000


@lru_cache
def most_gittins_digits(discount: Fraction) -> int:
    """The most digits that fit. Each takes a look-ahead of at most about log(10) / (1 - discount) more pulls."""
    per_pull = (1 - discount) / Fraction(log(10))
    in_floats = int(limits.MAX_GITTINS_DEPTH * per_pull)
    while in_floats and _bits(discount, in_floats) > FLOAT_BITS:
        in_floats = min(in_floats - 1, FLOAT_BITS)
    return max(in_floats, int(limits.MAX_GITTINS_PRECISE_DEPTH * per_pull))


@lru_cache(maxsize=100_000)
def gittins_bounds(a: Fraction, b: Fraction, discount: Fraction, digits: int) -> tuple[Fraction, Fraction]:
    """Bounds on the index of a Beta(a, b) arm, at most 10^-digits apart.

    >>> [round(float(end), 5) for end in gittins_bounds(Fraction(1), Fraction(1), Fraction(9, 10), 8)]
    [0.70289, 0.70289]
    """
    bits = _bits(discount, digits)
    in_floats = bits <= FLOAT_BITS and all(2**-200 < x < 2**200 for x in (a, b))
    bits = max(bits, FLOAT_BITS)
    number: Callable[[Fraction], Any] = float if in_floats else lambda x: gmpy2.mpfr(gmpy2.mpq(*x.as_integer_ratio()))
    rounding = Fraction(2**ROUNDING_BITS, 2**bits)
    with gmpy2.context(precision=bits):
        arm = number(a), number(b), number(discount), number(1 - discount)
        ends = _bracket(arm, number(Fraction(7, 10 ** (digits + 1))), number(rounding))
        low, high = map(exactly, ends)
    # Rounding acts as a change of the sure rate by at most this much.
    drift = rounding / (1 - discount)
    return max(low - drift, a / (a + b)), min(high + drift, Fraction(1))


@lru_cache
def _bits(discount: Fraction, digits: int) -> int:
    """The precision at which rounding moves each bound by at most an eighth of 10^-digits."""
    return ROUNDING_BITS + ceil(Fraction(8 * 10**digits) / (1 - discount)).bit_length()


def _bracket(arm: tuple[Any, Any, Any, Any], width: Any, rounding: Any) -> tuple[Any, Any]:
    """Two rates `width` apart: the lower gain is positive at the first, and the upper gain is not at the second."""
    a, b, _, impatience = arm
    estimate, depth = a / (a + b), 12
    for _ in progress(count(), "Gittins index"):
        low = estimate - width / 8
        gain, time = _gain(*arm, low, depth, 0 * rounding)
        # The gain is convex in the rate, with slope -time, so Newton's steps approach its zero from below.
        estimate = low + gain / time
        if gain > 0 and estimate - low < width / 2:
            gain, time = _gain(*arm, low + width, depth, rounding)
            if gain <= 0:
                break
            # Each further pull narrows the gap between the two gains by more than the discount does.
            depth += min(2 * depth, 4 + int(gmpy2.log(2 + 2 * gain / time / width) / impatience / 2))
    return low, low + width


class _Gain:
    """Runs `first_gain` in the interpreter, and in machine code once that has cost as much as loading it would."""

    def __init__(self) -> None:
        self.states = 0

    def __call__(self, a: Any, b: Any, discount: Any, impatience: Any, rate: Any, depth: int, slack: Any) -> Any:
        arguments = a, b, discount, impatience, rate, slack
        if isinstance(rate, float):
            self.states += depth * depth // 2
        if self.states < INTERPRETED_STATES or not isinstance(rate, float):
            return first_gain(*arguments, [0 * rate] * (depth + 1), [0 * rate] * (depth + 1))
        import numpy

        return compiled(first_gain)(*arguments, numpy.zeros(depth + 1), numpy.zeros(depth + 1))


_gain = _Gain()


def first_gain(
    a: float, b: float, discount: float, impatience: float, rate: float, slack: float, gains: Any, times: Any
) -> tuple[float, float]:
    """The gain over the sure rate from pulling once and retiring at the best moment, and the time spent pulling.

    Both are discounted, and multiplied by `impatience`, which is 1 - discount. The two lists start as zeros and have
    an entry for each number of losses, so their length sets the look-ahead. At its end the arm is kept for ever or
    dropped. With no slack that is done blindly, which gives a lower bound. With slack, which covers rounding, it is
    done in the knowledge of the true rate, which gives an upper bound.
    """
    depth = len(gains) - 1
    for losses in range(depth + 1):
        mean = (a + (depth - losses)) / (a + b + depth)
        gain = mean - rate
        if slack > 0:
            # For every c > 0, max(x, 0) <= (x + c)^2 / 4c.
            variance = mean * ((b + losses) / (a + b + depth)) / (a + b + depth + 1)
            c = (gain * gain + variance) ** 0.5 + slack
            gain = ((gain + c) * (gain + c) + variance) / (4 * c) + slack
        if gain > 0:
            gains[losses], times[losses] = gain, 1
    # With this many losses or more the arm is dropped, and so it is with fewer wins as well.
    dropped = depth + 1
    for pulls in range(depth - 1, 0, -1):
        while dropped > 0 and gains[dropped - 1] == 0:
            dropped -= 1
        dropped, share = min(dropped, pulls + 1), 1 / (a + b + pulls)
        for losses in range(dropped):
            mean, lost = (a + (pulls - losses)) * share, losses + 1
            gain = impatience * (mean - rate) + discount * (gains[lost] + mean * (gains[losses] - gains[lost]))
            time = impatience + discount * (times[lost] + mean * (times[losses] - times[lost]))
            gains[losses] = gain if gain > 0 else 0
            times[losses] = time if gain > 0 else 0
    mean = a / (a + b)
    gain = impatience * (mean - rate) + discount * (gains[1] + mean * (gains[0] - gains[1]))
    return gain, impatience + discount * (times[1] + mean * (times[0] - times[1]))
