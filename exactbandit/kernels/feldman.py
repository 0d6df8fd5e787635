"""Optimal values of Feldman's two-armed bandit at rational parameters, with no theorem assumed."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from ..base.errors import within_limit
from .costs import ANY_HORIZON, longest_horizon
from .counts import Table, bellman_maximum, maximum_cost, utility_bits
from .low_thresholds import is_low, low_tail
from .packing import Lanes
from .short_horizons import is_short, short_tail
from .thresholds import all_tails, all_tails_cost, one_tail, one_tail_cost
from .total_wins import optimal_total, total_cost
from .weights import Weights


def longest_tail(alpha: Fraction, beta: Fraction, xi: Fraction, k: int, up_to: int = ANY_HORIZON) -> int:
    """The longest horizon of `optimal_tail`, at most `up_to`."""
    if not 1 <= k <= up_to:
        return up_to
    weights = Weights(alpha, beta, xi)
    if is_short(weights, up_to):
        return up_to
    return longest_horizon(lambda n: one_tail_cost(weights, n, k), up_to)


def longest_tails(alpha: Fraction, beta: Fraction, xi: Fraction, up_to: int = ANY_HORIZON) -> int:
    """The longest horizon of `optimal_tails`."""
    weights = Weights(alpha, beta, xi)
    return longest_horizon(lambda n: all_tails_cost(weights, n), up_to)


def longest_total(alpha: Fraction, beta: Fraction, xi: Fraction, up_to: int = ANY_HORIZON) -> int:
    """The longest horizon of `optimal_utility` for utilities that rise in equal steps."""
    weights = Weights(alpha, beta, xi)
    return longest_horizon(lambda n: total_cost(weights, n), up_to)


def longest_utility(alpha: Fraction, beta: Fraction, xi: Fraction, bits: int = 64, up_to: int = ANY_HORIZON) -> int:
    """The longest horizon of `optimal_utility` for any utilities of that many `utility_bits`."""
    weights = Weights(alpha, beta, xi)
    return longest_horizon(lambda n: maximum_cost(n, weights.bits(n) + bits), up_to)


def longest_table(alpha: Fraction, beta: Fraction, xi: Fraction, utilities: Sequence[Fraction]) -> int:
    """The longest horizon of the kernel that `optimal_utility` picks for these utilities, at most their own."""
    n, steps = len(utilities) - 1, _steps(utilities)
    if not steps:
        return n
    if _is_threshold(steps):
        return longest_tail(alpha, beta, xi, min(steps), up_to=n)
    if _is_total(steps, n):
        return longest_total(alpha, beta, xi, up_to=n)
    return longest_utility(alpha, beta, xi, up_to=n)


def tail_time(alpha: Fraction, beta: Fraction, xi: Fraction, n: int, k: int) -> float:
    """Roughly the nanoseconds that `optimal_tail` takes."""
    if not 1 <= k <= n:
        return 0
    weights = _better_first(alpha, beta, xi)
    return one_tail_cost(weights, n, k).work * (0.1 if is_low(weights, n, k) else 0.7)


def tails_time(alpha: Fraction, beta: Fraction, xi: Fraction, n: int) -> float:
    """The same for `optimal_tails`."""
    return all_tails_cost(Weights(alpha, beta, xi), n).work


def total_time(alpha: Fraction, beta: Fraction, xi: Fraction, n: int) -> float:
    """The same for `optimal_utility` with total wins."""
    return 2 * total_cost(Weights(alpha, beta, xi), n).work


def optimal_tail(alpha: Fraction, beta: Fraction, xi: Fraction, n: int, k: int) -> Fraction:
    """The greatest P(S_n >= k) over all strategies.

    >>> optimal_tail(Fraction(7, 10), Fraction(2, 5), Fraction(3, 5), 6, 3)
    Fraction(2021533, 2500000)
    """
    if not 1 <= k <= n:
        return Fraction(k <= 0)
    weights = _better_first(alpha, beta, xi)
    if is_short(weights, n):
        return short_tail(weights, n, k)
    job = "the optimal chance of this many wins at these parameters"
    within_limit("horizon", n, longest_tail(alpha, beta, xi, k, n), job)
    kernel = low_tail if is_low(weights, n, k) else one_tail
    chance = kernel(weights, n, k)
    if chance is None:
        return _maximum(alpha, beta, xi, [Fraction(wins >= k) for wins in range(n + 1)])
    return chance


def optimal_tails(alpha: Fraction, beta: Fraction, xi: Fraction, n: int) -> list[Fraction]:
    """The greatest P(S_n >= k) for k = 0, ..., n, each over all strategies.

    >>> optimal_tails(Fraction(1), Fraction(0), Fraction(1, 3), 2)
    [Fraction(1, 1), Fraction(1, 1), Fraction(2, 3)]
    """
    job = "the optimal chances of all numbers of wins at these parameters"
    within_limit("horizon", n, longest_tails(alpha, beta, xi, n), job)
    chances = all_tails(_better_first(alpha, beta, xi), n)
    if chances is None:
        return [optimal_tail(alpha, beta, xi, n, k) for k in range(n + 1)]
    return chances


def optimal_utility(alpha: Fraction, beta: Fraction, xi: Fraction, utilities: Sequence[Fraction]) -> Fraction:
    """The greatest E utilities[S_n] over all strategies, where n = len(utilities) - 1.

    >>> optimal_utility(Fraction(7, 10), Fraction(2, 5), Fraction(3, 5), [Fraction(u) for u in (0, 1, 0)])
    Fraction(27, 50)
    """
    n, steps = len(utilities) - 1, _steps(utilities)
    if not steps:
        return utilities[0]
    step = steps[min(steps)]
    if _is_threshold(steps):
        return utilities[0] + step * optimal_tail(alpha, beta, xi, n, min(steps))
    if _is_total(steps, n):
        within_limit("horizon", n, longest_total(alpha, beta, xi, n), "the optimal total at these parameters")
        return utilities[0] + step * optimal_total(_better_first(alpha, beta, xi), n)
    return _maximum(alpha, beta, xi, utilities)


def _steps(utilities: Sequence[Fraction]) -> dict[int, Fraction]:
    """What the k-th win adds, wherever that is not zero."""
    return {k: high - low for k, (low, high) in enumerate(pairwise(utilities), start=1) if high != low}


def _is_threshold(steps: dict[int, Fraction]) -> bool:
    return len(steps) == 1 and min(steps.values()) > 0


def _is_total(steps: dict[int, Fraction], n: int) -> bool:
    return len(steps) == n and min(steps.values()) == max(steps.values()) > 0


def _better_first(alpha: Fraction, beta: Fraction, xi: Fraction) -> Weights:
    """Name the hypotheses so that X is the better arm under H1."""
    return Weights(alpha, beta, xi) if alpha >= beta else Weights(beta, alpha, 1 - xi)


def _maximum(alpha: Fraction, beta: Fraction, xi: Fraction, utilities: Sequence[Fraction]) -> Fraction:
    n, weights = len(utilities) - 1, Weights(alpha, beta, xi)
    longest = longest_utility(alpha, beta, xi, utility_bits(utilities), n)
    within_limit("horizon", n, longest, "the optimal value of this utility at these parameters")

    def table(wins: int, losses: int, lanes: Lanes) -> Table:
        lost = [weights.all_losses(j, losses - j)[0] for j in range(losses + 1)]
        first, second = lanes.pack(lost), lanes.pack(lost[::-1])
        return [p1 * first + p2 * second for p1, p2 in (weights.all_wins(i, wins - i) for i in range(wins + 1))]

    return bellman_maximum(utilities, table, weights.unit(n))
