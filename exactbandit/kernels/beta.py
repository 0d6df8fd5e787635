"""Optimal values of two independent arms with Beta priors."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from gmpy2 import gcd, mpz

from ..base.errors import within_limit
from ..base.numerators import rising_products
from .costs import ANY_HORIZON, longest_horizon
from .counts import Table, bellman_maximum, maximum_cost, utility_bits
from .packing import Lanes, gmp_numerators


def longest_utility(priors: Sequence[tuple[Fraction, Fraction]], bits: int = 64, up_to: int = ANY_HORIZON) -> int:
    """The longest horizon of `optimal_utility`, for utilities of that many `utility_bits`."""
    bits_per_pull = sum(map(moment_bits, priors))
    return longest_horizon(lambda n: maximum_cost(n, n * bits_per_pull + bits), up_to)


def optimal_utility(priors: Sequence[tuple[Fraction, Fraction]], utilities: Sequence[Fraction]) -> Fraction:
    """The greatest E utilities[S_n] over all strategies, where n = len(utilities) - 1.

    The two arms' rates are independent, and `priors` holds the positive parameters of their Beta laws.

    >>> optimal_utility([(Fraction(1), Fraction(1))] * 2, [Fraction(wins) for wins in range(3)])
    Fraction(13, 12)
    """
    n = len(utilities) - 1
    within_limit("horizon", n, longest_utility(priors, utility_bits(utilities), n), "the optimal value of these arms")
    (x, x_unit), (y, y_unit) = (moments(prior, n) for prior in priors)

    def table(wins: int, losses: int, lanes: Lanes) -> Table:
        return [
            lanes.pack([x[i + j][i] * y[wins - i + losses - j][wins - i] for j in range(losses + 1)])
            for i in range(wins + 1)
        ]

    return bellman_maximum(utilities, table, x_unit * y_unit)


def moment_bits(prior: tuple[Fraction, Fraction]) -> int:
    """About how many bits a pull adds to the numerators of the moments."""
    (a, b), d = gmp_numerators(prior)
    return int(d * (a + b + d)).bit_length()


def last_moments(prior: tuple[Fraction, Fraction], n: int) -> tuple[list[mpz], mpz]:
    """E p^i (1 - p)^(n - i) for p ~ Beta(*prior), as numerators [i] and their denominator."""
    (a, b), d = gmp_numerators(prior)
    won, lost, unit = rising_products(a, d, n), rising_products(b, d, n), rising_products(a + b, d, n)[-1]
    last = [p * q for p, q in zip(won, reversed(lost), strict=True)]
    common = gcd(unit, *last)
    return [moment // common for moment in last], unit // common


def moments(prior: tuple[Fraction, Fraction], n: int) -> tuple[list[list[mpz]], mpz]:
    """The same after each t <= n pulls, as numerators [t][i] over one denominator."""
    last, unit = last_moments(prior, n)
    rows = [last]
    # A history's probability is the sum of those of its two continuations.
    for _ in range(n):
        rows.append([p + q for p, q in pairwise(rows[-1])])
    return rows[::-1], unit
