"""Optimal values of two independent arms with Beta priors."""

from collections.abc import Sequence
from fractions import Fraction

from gmpy2 import lcm, mpq, mpz

from exactbandit.kernels.counts import optimal_value
from exactbandit.kernels.packing import Lanes


def _moments(a: Fraction, b: Fraction, n: int) -> tuple[list[list[mpz]], mpz]:
    """Return E p^i (1 - p)^j for i + j <= n and p ~ Beta(a, b), as numerators [i][j] and one denominator."""
    rows, first = [], mpq(1)
    for i in range(n + 1):
        rows.append([first])
        for j in range(n - i):
            rows[i].append(rows[i][j] * (b + j) / (a + b + i + j))
        first *= (a + i) / (a + b + i)
    unit = lcm(*(row[-1].denominator for row in rows))
    return [[x.numerator * (unit // x.denominator) for x in row] for row in rows], unit


def optimal_utility(priors: Sequence[tuple[Fraction, Fraction]], utilities: Sequence[Fraction]) -> Fraction:
    """Return the greatest E utilities[S_n] over all strategies."""
    (x, x_unit), (y, y_unit) = (_moments(a, b, len(utilities) - 1) for a, b in priors)

    def weights(wins: int, losses: int, lanes: Lanes) -> list[mpz]:
        return [
            lanes.pack([x[i][j] * y[wins - i][losses - j] for j in range(losses + 1)])
            for i in range(wins + 1)
        ]

    return optimal_value(utilities, weights, x_unit * y_unit)
