"""Symbolic W by a memoised walk over the outcome tree in sympy. It writes W down and proves nothing."""

from functools import cache

from sympy import Piecewise, Rational, symbols

alpha, beta, xi = symbols("alpha beta xi", positive=True)


def formulas(n, ks, half=False, evaluate=True):
    """Return P(S_n >= k) under myopic play for each k in ks, as nested Piecewise, where alpha > beta.

    `half` fixes the prior at 1/2. With evaluate=False sympy does not tidy each Piecewise.
    """
    options = {} if evaluate else {"evaluate": False}

    @cache
    def value(m, k, t1, t2):
        if k <= 0:
            return t1 + t2
        if k > m:
            return 0
        x = value(m - 1, k - 1, t1 * alpha, t2 * beta) + value(m - 1, k, t1 * (1 - alpha), t2 * (1 - beta))
        y = value(m - 1, k - 1, t1 * beta, t2 * alpha) + value(m - 1, k, t1 * (1 - beta), t2 * (1 - alpha))
        return Piecewise((x, t1 >= t2), (y, True), **options)

    prior = Rational(1, 2) if half else xi
    return [value(n, k, prior, 1 - prior) for k in ks]
