"""A proof by z3 (nlsat) that myopic play maximises P(S_n >= k), for all 0 < b < a < 1 and all priors x.

The proof is by induction on the horizon, and each query says "the other arm once, then myopic, is better".
The policy's case split is done first (it is linear in logarithms), so a query is a conjunction of strict
polynomial inequalities. Open cells are enough because, by induction, the continuation value is V, which is
continuous.

The posterior depends on s = wins(X) - wins(Y) and f = losses(X) - losses(Y) only. Swapping the arms maps x to
1 - x, so x >= 1/2 is enough. The prior 1/2 is written x = None.
"""

from functools import cache
from math import prod

import z3
from flint import fmpz_mpoly_ctx


def prove(horizon, half=False, control=False):
    """Return whether the claim holds for all k <= n <= horizon. `control` asks for a false claim instead."""
    return all(prove_step(n, half, control) for n in range(1, horizon + 1))


def prove_step(n, half=False, control=False):
    """Return whether the claim holds at horizon n, given that it holds at the shorter ones."""
    return not any(satisfiable(query) for query in queries(n, half, control))


def satisfiable(query):
    solver = z3.Tactic("qfnra-nlsat").solver()
    solver.add(*query)
    answer = solver.check()
    if answer == z3.unknown:
        raise RuntimeError(f"z3 gave no answer: {solver.reason_unknown()}")
    return answer == z3.sat


def queries(n, half, control):
    """Yield lists of z3 constraints."""
    a, b, x = z3.Reals("a b x")
    box = [0 < b, b < a, a < 1]  # noqa: SIM300 (reads as the chain 0 < b < a < 1)
    if not half:
        box += [2 * x > 1, x < 1]

    @cache
    def term(c, i, j, k):
        if c != 1:
            return z3.RealVal(c) * term(1, i, j, k)
        return prod([a] * i + [b] * j + [x] * k, start=z3.RealVal(1))

    for polys in cell_queries(n, half, control):
        yield box + [z3.Sum([term(int(c), *map(int, e)) for e, c in p.terms()]) > 0 for p in polys]


def cell_queries(n, half, control):
    """Lists of FLINT polynomials in a, b, x, each to be > 0."""
    a, b, x = fmpz_mpoly_ctx.get(("a", "b", "x"), "lex").gens()
    x = None if half else x
    u, v, odds = z3.Reals("u v odds")  # log a/b, log (1-b)/(1-a), log x/(1-x)
    logs = z3.SolverFor("QF_LRA")
    logs.add(u > 0, v > 0, odds == 0 if half else odds > 0)

    @cache
    def side(sf, is_x):
        return (odds + sf[0] * u - sf[1] * v) * (1 if is_x else -1) > 0

    @cache
    def feasible(*sides):
        return logs.check(*[side(*c) for c in sides]) == z3.sat

    class Split(Exception):
        pass

    def explore(cell, m, k, s, f):
        @cache
        def decide(*sf):
            known = evident(*sf, half)
            if known is not None:
                return known
            can = [t for t in (True, False) if feasible(*cell, (sf, t))]
            if len(can) == 2:
                raise Split(sf)
            return can[0]

        try:
            gain = advantage(myopic(a, b, lambda s, f, go: go(decide(s, f))), a, b, x, m, k, s, f)
        except Split as split:
            for t in (True, False):
                both = [*cell, (split.args[0], t)]
                needed = [c for c in both if feasible(*[d for d in both if d != c], (c[0], not c[1]))]
                yield from explore(needed, m, k, s, f)
            return
        if gain != 0:
            walls = [margin(a, b, x, *sf) * (1 if t else -1) for sf, t in cell]
            trivial = [a, b, 1 - a, 1 - b, a - b] + ([] if half else [x, 1 - x, 2 * x - 1])
            yield [strip(p, trivial) for p in [*walls, gain if control else -gain]]

    for m, s, f in states(n, half):
        for k in range(1, m + 1):
            yield from explore([] if evident(s, f, half) else [((s, f), True)], m, k, s, f)


def strip(p, positive):
    """Divide out factors known to be positive."""
    for d in positive:
        while (qr := divmod(p, d))[1] == 0:
            p = qr[0]
    return p


def margin(a, b, x, s, f):
    """Has the sign of posterior(H1) - 1/2. x is None for the prior 1/2."""
    up = [a if s > 0 else b] * abs(s) + [1 - a if f > 0 else 1 - b] * abs(f)
    down = [b if s > 0 else a] * abs(s) + [1 - b if f > 0 else 1 - a] * abs(f)
    return prod(up) - prod(down) if x is None else x * prod(up) - (1 - x) * prod(down)


def evident(s, f, half):
    """Myopic's choice (True = X) where it does not depend on the parameters, else None."""
    if s >= 0 >= f:
        return True
    return False if half and s <= 0 <= f else None


def myopic(a, b, choose):
    """pull(is_x, m, k, s, f): P(k wins in m pulls) under (H1, H2), myopic after the first pull."""

    @cache
    def value(m, k, s, f):
        if k <= 0 or k > m:
            return (int(k <= 0),) * 2
        return choose(s, f, lambda is_x: pull(is_x, m, k, s, f))

    @cache
    def pull(is_x, m, k, s, f):
        d, ps = (1, (a, b)) if is_x else (-1, (b, a))
        win, loss = value(m - 1, k - 1, s + d, f), value(m - 1, k, s, f + d)
        return tuple(p * u + (1 - p) * v for p, u, v in zip(ps, win, loss, strict=True))

    return pull


def advantage(pull, a, b, x, m, k, s, f):
    """Positive multiple of (value of X) - (value of Y)."""
    t1 = prod([a if s > 0 else b] * abs(s) + [1 - a if f > 0 else 1 - b] * abs(f))
    t2 = prod([b if s > 0 else a] * abs(s) + [1 - b if f > 0 else 1 - a] * abs(f))
    if x is not None:
        t1, t2 = x * t1, (1 - x) * t2
    (x1, x2), (y1, y2) = pull(True, m, k, s, f), pull(False, m, k, s, f)
    return t1 * (x1 - y1) + t2 * (x2 - y2)


def states(n, half):
    """The (m, s, f) that horizon n adds to the induction and where myopic may play X."""
    if not half:
        return [(n, 0, 0)]
    return [
        (n - abs(s) - abs(f), s, f)
        for s in range(-n, n)
        for f in range(-n, n)
        if 0 < abs(s) + abs(f) < n and evident(s, f, True) is not False
    ]
