"""The Bellman maximum over the counts of wins and losses on two arms."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from gmpy2 import mpz

from exactbandit.kernels.packing import Lanes, clear_denominators

Weights = Callable[[int, int, Lanes], list[mpz]]


def optimal_value(utilities: Sequence[Fraction], weights: Weights, unit: mpz) -> Fraction:
    """Return the greatest expected utility."""
    n, least = len(utilities) - 1, min(utilities)
    gains, scale = clear_denominators(u - least for u in utilities)
    lanes = Lanes(unit * max(*gains, 1), n + 1)
    tables: list[list[mpz]] = []
    for t in reversed(range(n + 1)):
        if t == n:
            tables = [[gains[w] * row for row in weights(w, n - w, lanes)] for w in range(n + 1)]
            continue
        tables = [
            [
                lanes.maximum(won[i + 1] + (lost[i] >> lanes.width), won[i] + lost[i], t - w + 1)
                for i in range(w + 1)
            ]
            for w, (lost, won) in enumerate(zip(tables, tables[1:], strict=False))
        ]
    return least + Fraction(int(tables[0][0]), int(unit * scale))
