"""The law of the number of wins when Feldman's two arms are chosen by the posterior."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from gmpy2 import mpz

from exactbandit.kernels.packing import Lanes, clear_denominators

# The shares of X and Y in a tie.
TIES = {"first": (1, 0), "last": (0, 1), "even": (1, 1)}


def leader_law(
    alpha: Fraction,
    beta: Fraction,
    xi: Fraction,
    n: int,
    rule: str,
    ties: str,
    rates: tuple[Fraction, Fraction] | None = None,
) -> list[Fraction]:
    """Return P(S_n = s) for s = 0, ..., n."""
    (a, b), d = clear_denominators([alpha, beta])
    (x1, x2), total = clear_denominators([xi, 1 - xi])
    whole = sum(TIES[ties])
    sign = {"myopic": a - b, "likeliest": 1}[rule]

    def likelihood(p: mpz, q: mpz, s: int, f: int) -> mpz:
        return (p if s > 0 else q) ** abs(s) * (d - (p if f > 0 else q)) ** abs(f)

    @cache
    def moves(s: int, f: int, possible: bool) -> list[tuple[tuple[int, int, bool], int]]:
        lead = possible * sign * (x1 * likelihood(a, b, s, f) - x2 * likelihood(b, a, s, f))
        shares = TIES[ties] if lead == 0 else (whole, 0) if lead > 0 else (0, whole)
        result = []
        for step, share in zip((1, -1), shares, strict=True):
            if share:
                won = s + step, f, possible and (s * step >= 0 or a * b > 0)
                lost = s, f + step, possible and (f * step >= 0 or (d - a) * (d - b) > 0)
                result += [(won, share - 1 + lanes.width * (s * step < 0)), (lost, share - 1)]
        return result

    lanes = Lanes((2 * whole) ** n, 0)
    layer = {(0, 0, True): mpz(1)}
    for _ in range(n):
        old, layer = layer, defaultdict(mpz)
        for state, paths in old.items():
            for after, shift in moves(*state):
                layer[after] += paths << shift
    if rates is not None:
        (a, b), d = clear_denominators(rates)
        x1, x2, total = 1, 0, 1
    law = [mpz(0)] * (n + 1)
    for (s, f, _), paths in layer.items():
        weight = x1 * likelihood(a, b, s, f) + x2 * likelihood(b, a, s, f)
        pairs = (n - abs(s) - abs(f)) // 2
        for c, count in enumerate(lanes.unpack(paths, pairs + 1)):
            if count:
                law[abs(s) + 2 * c] += count * weight * (a * b) ** c * ((d - a) * (d - b)) ** (pairs - c)
    return [Fraction(int(x), int(total * (whole * d) ** n)) for x in law]
