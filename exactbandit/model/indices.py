"""The arms with the greatest UCB or Gittins index, by rigorous enclosures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import TypeVar

import gmpy2

from ..base.errors import LimitError, UndecidedError
from ..base.numerators import exactly
from .gittins_bounds import gittins_bounds, most_gittins_digits
from .thompson_chances import Arm

Rival = TypeVar("Rival")

UCB_BITS = (64, 256, 1024, 4096)
GITTINS_DIGITS = (2, 4, 7, 10, 20)


def _leaders(
    arms: Sequence[Rival],
    enclose: Callable[[Rival, int], tuple[int, int] | tuple[Fraction, Fraction]],
    precisions: Sequence[int],
    index: str,
) -> list[int]:
    """The arms with the greatest index. Equal states tie; the others must separate at some precision."""
    rivals = set(arms)
    for precision in precisions:
        if len(rivals) > 1:
            bounds = {rival: enclose(rival, precision) for rival in rivals}
            floor = max(low for low, _ in bounds.values())
            rivals = {rival for rival, (_, high) in bounds.items() if high >= floor}
    leaders = [arm for arm, state in enumerate(arms) if state in rivals]
    if len(rivals) > 1:
        raise UndecidedError(f"the {index} indices of arms {leaders} are too close to order at the precision cap")
    return leaders


@cache
def log_bounds(t: int, bits: int) -> tuple[Fraction, Fraction]:
    """The logarithm of t, rounded down and up to so many bits."""
    low, high = (gmpy2.context(precision=bits, round=mode).log(t) for mode in (gmpy2.RoundDown, gmpy2.RoundUp))
    return exactly(low), exactly(high)


def ucb_leaders(arms: Sequence[tuple[Fraction, int]], c: Fraction) -> list[int]:
    """The arms with the greatest wins / pulls + sqrt(c log(t) / pulls), given each arm's (wins, pulls)."""
    t = sum(pulls for _, pulls in arms)

    def enclose(arm: tuple[Fraction, int], bits: int) -> tuple[int, int]:
        wins, pulls = arm
        mean = (wins.numerator << bits) // (wins.denominator * pulls)
        low, high = (
            isqrt((c.numerator * log.numerator << 2 * bits) // (c.denominator * log.denominator * pulls))
            for log in log_bounds(t, bits)
        )
        return mean + low, mean + high + 2

    return _leaders(arms, enclose, UCB_BITS, "UCB")


def gittins_leaders(arms: Sequence[Arm], discount: Fraction) -> list[int]:
    """The arms with the greatest Gittins index, given each arm's Beta(a, b) posterior or its known rate."""
    most = most_gittins_digits(discount)
    if most == 0:
        raise LimitError("discount: too near 1 for a Gittins index; 0.9999 would fit")

    def enclose(arm: Arm, digits: int) -> tuple[Fraction, Fraction]:
        return gittins_bounds(*arm, discount, digits) if isinstance(arm, tuple) else (arm, arm)

    return _leaders(arms, enclose, sorted({min(digits, most) for digits in GITTINS_DIGITS}), "Gittins")
