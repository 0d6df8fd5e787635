"""Exact V by memoised recursion on `Fraction`.

The state is shared between thresholds: m pulls left, k wins needed, s = wins(X) - wins(Y) and
f = losses(X) - losses(Y).
"""

from fractions import Fraction
from functools import cache


def solve(n, ks, a, b, xi):
    """Return the greatest P(S_n >= k) for each k in ks, where 1 <= k <= n."""

    def likelihood(p, q, d):
        return p**d if d >= 0 else q**-d

    @cache
    def weight(s, f):
        first = xi * likelihood(a, b, s) * likelihood(1 - a, 1 - b, f)
        return first + (1 - xi) * likelihood(b, a, s) * likelihood(1 - b, 1 - a, f)

    both_win, both_lose = a * b, (1 - a) * (1 - b)

    @cache
    def value(m, k, s, f):
        if k <= 0:
            return weight(s, f)
        if k > m:
            return Fraction(0)
        options = []
        for d in (1, -1):
            win, loss = value(m - 1, k - 1, s + d, f), value(m - 1, k, s, f + d)
            options.append((win * both_win if s * d < 0 else win) + (loss * both_lose if f * d < 0 else loss))
        return max(options)

    return [value(n, k, 0, 0) for k in ks]
