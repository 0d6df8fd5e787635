"""The numbers behind Thompson sampling, UCB and the Gittins index, in integer arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb, factorial, isqrt, lcm
from typing import TypeVar

import gmpy2

from ..base.errors import UndecidedError, within_limit

Arm = TypeVar("Arm")

MAX_THOMPSON_SHAPE = 400
UCB_BITS = (64, 256, 1024, 4096)
# Each level is (pulls looked ahead, bits of the index).
GITTINS_LEVELS = ((4, 8), (12, 12), (32, 20), (96, 32), (256, 48), (640, 64))


def best_arm_chances(shapes: Sequence[tuple[int, int]]) -> list[Fraction]:
    """For independent Beta(a, b) rates with whole a and b, the chance that each is the greatest.

    The Beta(a, b) distribution function is P(Binomial(a + b - 1, x) >= a), so the integrand, one density
    times the other distribution functions, is a sum of terms x^i (1 - x)^j.

    >>> best_arm_chances([(2, 1), (1, 1)])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    degree = sum(a + b - 1 for a, b in shapes) - 1
    within_limit("the sum of the Beta parameters", sum(map(sum, shapes)), MAX_THOMPSON_SHAPE, "Thompson sampling")
    chances = []
    for arm, (a, b) in enumerate(shapes[:-1]):
        terms = {a - 1: a * comb(a + b - 1, a)}
        for c, d in (*shapes[:arm], *shapes[arm + 1 :]):
            product: dict[int, int] = {}
            for j in range(c, c + d):
                ways = comb(c + d - 1, j)
                for i, coefficient in terms.items():
                    product[i + j] = product.get(i + j, 0) + coefficient * ways
            terms = product
        integral = sum(coefficient * factorial(i) * factorial(degree - i) for i, coefficient in terms.items())
        chances.append(Fraction(integral, factorial(degree + 1)))
    return [*chances, 1 - sum(chances, Fraction(0))]


def _leaders(arms: Sequence[Arm], enclose: Callable[[Arm, int], tuple[int, int]], levels: int, index: str) -> list[int]:
    """The arms with the greatest index. Equal states tie; the others must separate at some level."""
    rivals = set(arms)
    for level in range(levels):
        if len(rivals) > 1:
            bounds = {rival: enclose(rival, level) for rival in rivals}
            floor = max(low for low, _ in bounds.values())
            rivals = {rival for rival, (_, high) in bounds.items() if high >= floor}
    leaders = [arm for arm, state in enumerate(arms) if state in rivals]
    if len(rivals) > 1:
        raise UndecidedError(f"the {index} indices of arms {leaders} are too close to order at the precision cap")
    return leaders


@cache
def _log_bounds(t: int, bits: int) -> tuple[Fraction, Fraction]:
    low, high = (gmpy2.context(precision=bits, round=mode).log(t) for mode in (gmpy2.RoundDown, gmpy2.RoundUp))
    return Fraction(*map(int, low.as_integer_ratio())), Fraction(*map(int, high.as_integer_ratio()))


def ucb_leaders(arms: Sequence[tuple[Fraction, int]], c: Fraction) -> list[int]:
    """The arms with the greatest wins / pulls + sqrt(c log(t) / pulls), given each arm's (wins, pulls)."""
    t = sum(pulls for _, pulls in arms)

    def enclose(arm: tuple[Fraction, int], level: int) -> tuple[int, int]:
        (wins, pulls), bits = arm, UCB_BITS[level]
        mean = (wins.numerator << bits) // (wins.denominator * pulls)
        low, high = (
            isqrt((c.numerator * log.numerator << 2 * bits) // (c.denominator * log.denominator * pulls))
            for log in _log_bounds(t, bits)
        )
        return mean + low, mean + high + 2

    return _leaders(arms, enclose, len(UCB_BITS), "UCB")


def gittins_leaders(shapes: Sequence[tuple[Fraction, Fraction]], discount: Fraction) -> list[int]:
    """The arms with the greatest Gittins index, given each arm's Beta(a, b) posterior."""
    return _leaders(
        shapes, lambda shape, level: gittins_bounds(*shape, discount, level), len(GITTINS_LEVELS), "Gittins"
    )


@lru_cache(maxsize=100_000)
def gittins_bounds(a: Fraction, b: Fraction, discount: Fraction, level: int) -> tuple[int, int]:
    """Bounds on the Gittins index of a Beta(a, b) arm, in units of 2^-bits for the level's bits.

    The index is the sure rate at which retiring at once is as good as pulling first. The advantage of
    pulling falls as that rate rises, so bisection on bounds for the advantage gives bounds for the index.
    """
    depth, bits = GITTINS_LEVELS[level]
    low, high = 0, 1 << bits
    if level:
        shift = bits - GITTINS_LEVELS[level - 1][1]
        low, high = (bound << shift for bound in gittins_bounds(a, b, discount, level - 1))

    def worth_pulling(rate: int, upper: bool) -> bool:
        return _advantage(a, b, discount, rate << 16, bits + 16, depth, upper) > 0

    while high - low > 1:
        middle = (low + high) // 2
        if worth_pulling(middle, upper=False):
            low = middle
        elif not worth_pulling(middle, upper=True):
            high = middle
        else:
            # This depth cannot place the middle, so tighten each side a little and stop.
            below = above = middle
            for _ in range(3):
                left, right = (low + below) // 2, (above + high + 1) // 2
                low, below = (left, below) if worth_pulling(left, upper=False) else (low, left)
                above, high = (right, high) if worth_pulling(right, upper=True) else (above, right)
            break
    return low, high


def _advantage(a: Fraction, b: Fraction, discount: Fraction, rate: int, bits: int, depth: int, upper: bool) -> int:
    """A bound on (1 - discount) times the gain from pulling once and retiring optimally, in units of 2^-bits.

    After ``depth`` pulls the lower bound learns no more, and the upper bound is told the true rate p:
    E max(p - rate, 0) <= (m + sqrt(m^2 + Var p)) / 2, where m = E p - rate. Rounding is outwards.
    """
    step = lcm(a.denominator, b.denominator)
    wins, size = int(a * step), int((a + b) * step)
    p, q, sign = discount.numerator, discount.denominator, -1 if upper else 1
    s = size + depth * step
    values = []
    for w in range(wins, wins + (depth + 1) * step, step):
        m = (w << bits) - rate * s
        if upper:
            variance = (w * (s - w) * step << 2 * bits) // (s + step) + 1
            values.append((m + isqrt(m * m + variance) + 1) // (2 * s) + 1)
        else:
            values.append(m // s)
    for _ in range(depth):
        s -= step
        values = [max(value, 0) for value in values]
        values = [
            sign * (sign * ((q - p) * ((w << bits) - rate * s) + p * (w * won + (s - w) * lost)) // (q * s))
            for w, lost, won in zip(range(wins, s, step), values, values[1:], strict=False)
        ]
    return values[0]
