"""Optimal values of Feldman's two-armed bandit at rational parameters."""

from collections.abc import Sequence
from fractions import Fraction

from gmpy2 import mpz

from exactbandit.kernels.counts import optimal_value
from exactbandit.kernels.packing import Lanes, clear_denominators


def optimal_utility(alpha: Fraction, beta: Fraction, xi: Fraction, utilities: Sequence[Fraction]) -> Fraction:
    """Return the greatest E utilities[S_n] over all strategies."""
    n = len(utilities) - 1
    (a, b), d = clear_denominators([alpha, beta])
    (x1, x2), total = clear_denominators([xi, 1 - xi])

    def weights(wins: int, losses: int, lanes: Lanes) -> list[mpz]:
        lost = [(d - a) ** j * (d - b) ** (losses - j) for j in range(losses + 1)]
        won = [a**i * b ** (wins - i) for i in range(wins + 1)]
        u, v = lanes.pack(lost), lanes.pack(lost[::-1])
        return [x1 * p * u + x2 * q * v for p, q in zip(won, won[::-1], strict=True)]

    return optimal_value(utilities, weights, total * d**n)


def optimal_tail(alpha: Fraction, beta: Fraction, xi: Fraction, n: int, k: int) -> Fraction:
    """Return the greatest P(S_n >= k) over all strategies."""
    return optimal_utility(alpha, beta, xi, [Fraction(s >= k) for s in range(n + 1)])


def optimal_tails(alpha: Fraction, beta: Fraction, xi: Fraction, n: int) -> list[Fraction]:
    """Return the greatest P(S_n >= k) for k = 0, ..., n."""
    return [optimal_tail(alpha, beta, xi, n, k) for k in range(n + 1)]
