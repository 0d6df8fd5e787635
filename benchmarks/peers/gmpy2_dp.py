"""Exact V by a hand-tuned dynamic program, layer by layer on gmpy2 integers over a common denominator."""

# ruff: noqa: B905 (these zips stop at the shorter row, and a keyword would slow the inner loops)

from fractions import Fraction
from math import lcm

from gmpy2 import mpz


def one_threshold(n, k, a, b, den, x1, x2):
    """Table [i][j] per (wins w, losses v), with i wins and j losses on X. Additions only."""

    def final(v):
        rest = den ** (n - k - v)
        losses = [(den - a) ** j * (den - b) ** (v - j) * rest for j in range(v + 1)]
        wins = [a**i * b ** (k - i) for i in range(k + 1)]
        return [
            [p * y + q * z for y, z in zip(losses, losses[::-1])]
            for p, q in ((x1 * p, x2 * q) for p, q in zip(wins, wins[::-1]))
        ]

    tables = [final(v) for v in range(n - k + 1)]
    for w in reversed(range(k)):
        lost = [[mpz(0)] * (n - k + 2)] * (w + 1)
        for v in reversed(range(n - k + 1)):
            won = tables[v]
            lost = tables[v] = [
                [
                    x if (x := wx + lx) > (y := wy + ly) else y
                    for wx, lx, wy, ly in zip(won[i + 1], lost[i][1:], won[i], lost[i])
                ]
                for i in range(w + 1)
            ]
    return tables[0][0][0]


def all_thresholds(n, a, b, den, x1, x2):
    """One list over k per (s, f) = (wins(X) - wins(Y), losses(X) - losses(Y)) and layer."""

    def likelihood(p, q, d):
        return p**d if d >= 0 else q**-d

    def weight(s, f):
        first = x1 * likelihood(a, b, s) * likelihood(den - a, den - b, f)
        return first + x2 * likelihood(b, a, s) * likelihood(den - b, den - a, f)

    def beliefs(t):
        return [(s, f) for s in range(-t, t + 1) for f in range(abs(s) - t, t - abs(s) + 1, 2)]

    both_win, both_lose = a * b, (den - a) * (den - b)
    layer = {sf: [weight(*sf), mpz(0)] for sf in beliefs(n)}
    for m in range(1, n + 1):
        old, layer, scale = layer, {}, den**m
        for s, f in beliefs(n - m):
            rows = []
            for d in (1, -1):
                win, loss = old[s + d, f], old[s, f + d][1:]
                rows.append([z * both_win for z in win] if s * d < 0 else win)
                rows.append([z * both_lose for z in loss] if f * d < 0 else loss)
            layer[s, f] = [
                weight(s, f) * scale,
                *[x if (x := wx + lx) > (y := wy + ly) else y for wx, lx, wy, ly in zip(*rows)],
                mpz(0),
            ]
    return layer[0, 0][1:-1]


def solve(n, ks, alpha, beta, xi):
    """Return the greatest P(S_n >= k) for each k in ks, where 1 <= k <= n."""
    den = lcm(alpha.denominator, beta.denominator)
    args = [mpz(int(v)) for v in (alpha * den, beta * den, den, xi.numerator, xi.denominator - xi.numerator)]
    values = [one_threshold(n, ks[0], *args)] if len(ks) == 1 else all_thresholds(n, *args)
    return [Fraction(int(v), den**n * xi.denominator) for v in values]
