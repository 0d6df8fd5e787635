"""The greatest P(S_n >= k) on Feldman's two arms: evaluate a plan, and check Bellman's equation for it.

The plan is only a guess. A value is returned when no state is found where the other arm does better.

A state is (p, q, s, f): p more wins are needed before q losses, and the weights are those at (s, f). Its
value is the weight of failure, so it is zero at p = 0. One integer holds the states that differ only in p:
lane c has p = reach - |s| - 2c, that is, c wins on each arm behind it. A column lists those integers for
|s| < reach, negative s from the end, after j losses of X and i losses of Y. Alpha is at least beta.
"""

from collections.abc import Iterator
from fractions import Fraction

from gmpy2 import f_mod_2exp, mpz

from exactbandit.base.progress import progress
from exactbandit.kernels.limits import check_size
from exactbandit.kernels.packing import Lanes
from exactbandit.kernels.weights import Weights

Column = list[mpz]

CACHE_BYTES = 8 * 10**6
ZERO = mpz(0)


class Improvable(Exception):
    """At some state the arm that the plan does not pull is better."""


def guess_plan(weights: Weights, reach: int, losses: int) -> dict[int, int]:
    """Return for each |f| < losses the least s at which to pull X. Any nondecreasing answer is sound."""
    cuts, s = {}, 1 - reach
    p1, p2 = weights.wins(s)
    for f in range(1 - losses, losses):
        q1, q2 = weights.losses(f)
        while s < reach and p1 * q1 < p2 * q2:
            s += 1
            p1, p2 = weights.wins(s)
        cuts[f] = s
    return cuts


def one_tail(weights: Weights, n: int, k: int) -> Fraction:
    """Return the greatest P(S_n >= k), for 1 <= k <= n.

    Lanes and columns keep the factors of their pairs of wins and of losses, so every step is an addition.
    """

    def size(h: int) -> tuple[int, int]:
        sides = (k + 1) * (h + 2 - k) if h >= k else 0
        return sides**2 // 4, sides * k // 2

    check_size(n, f"the optimal chance of {k} wins at these parameters", weights.bits, size)
    losses, unit = n + 1 - k, weights.unit(n)
    lanes = Lanes(unit)
    guards, cuts = lanes.guards(k // 2 + 1), guess_plan(weights, k, losses)

    # After i losses of Y the plan never leaves X at s >= cuts[losses - 1 - 2i], so its value is linear in the
    # weights. It is optimal when H1 is certain, and the optimal value is convex, so a check at the innermost
    # such state covers those beyond it. Likewise for Y. Columns that feed no check are left out.
    highs = [k, *(cuts[f] for f in range(losses - 1, 1 - losses, -2))]
    lows = [1 - k, *(cuts[f] for f in range(1 - losses, losses - 1, 2))]
    i_end = min(losses, 1 + sum(high > 1 - k for high in highs))
    j_end = min(losses, 1 + sum(low < k for low in lows))

    wins = [(*weights.wins(s), s) for s in _indices(k)]
    remainders = _remainders(weights.d, weights.win_pair, k, lanes)
    y_lost: list[Column] = [[]] * (losses + 1)
    for j in range(losses - i_end, j_end + 1):
        pairs = weights.loss_pair ** min(j, losses - j)
        q1, q2 = (q * pairs for q in weights.losses(2 * j - losses))
        y_lost[j] = [(p1 * q1 + p2 * q2) * remainders[k - abs(s)] for p1, p2, s in wins]
    x_lost = y_lost[::-1]

    for j, i in _order(losses, j_end, i_end, k * k * lanes.width // 16):
        column = _column(x_lost[i], y_lost[j], k, lows[j], cuts[j - i], highs[i], lanes.width, guards)
        x_lost[i], y_lost[j] = column if j else [], column
    return 1 - Fraction(int(f_mod_2exp(y_lost[0][0], lanes.width)), int(unit))


def all_tails(weights: Weights, n: int) -> list[Fraction]:
    """Return the greatest P(S_n >= k) for k = 0, ..., n.

    A state serves every k, so it keeps no factors of pairs, and a step that completes a pair multiplies.
    """
    check_size(
        n,
        "the optimal chances of all numbers of wins at these parameters",
        weights.bits,
        lambda h: (h**4 // 6 * weights.pair_cost, h**3 // 5),
    )
    unit = weights.unit(n)
    lanes = Lanes(unit)
    guards, cuts = lanes.guards(n // 2 + 1), guess_plan(weights, n + 1, n)
    remainders = _remainders(weights.d, mpz(1), n + 1, lanes)
    wins = {s: weights.wins(s) for s in range(-n, n + 1)}

    def paired(column: Column) -> Column:
        return [(value >> lanes.width) * weights.loss_pair for value in column]

    tails = [Fraction(1)] * (n + 1)
    # Every step keeps the parity of q + f, so odd and even k are solved apart.
    for losses in range(max(n - 1, 1), n + 1):
        y_lost = []
        for f in range(-losses, losses + 1, 2):
            (q1, q2), reach = weights.losses(f), n + 1 - abs(f)
            y_lost.append(
                [(wins[s][0] * q1 + wins[s][1] * q2) * remainders[reach - abs(s)] for s in _indices(reach)]
            )
        x_lost = y_lost[::-1]
        for j, i in _order(losses, losses, losses, n * n * lanes.width // 48):
            reach = n + 1 - losses + 2 * min(j, i)
            column = _column(
                paired(x_lost[i]) if j < i else x_lost[i],
                paired(y_lost[j]) if j > i else y_lost[j],
                reach,
                1 - reach,
                min(max(cuts[j - i], 1 - reach), reach),
                reach,
                lanes.width,
                guards,
                weights.win_pair,
            )
            x_lost[i], y_lost[j] = column if j else [], column
            if j == i:
                tails[reach] -= Fraction(int(f_mod_2exp(column[0], lanes.width)), int(unit))
    return tails


def _indices(reach: int) -> list[int]:
    """Return the values of s in the order of a column."""
    return [*range(reach), *range(1 - reach, 0)]


def _remainders(d: mpz, pair: mpz, reach: int, lanes: Lanes) -> list[mpz]:
    """Return for each reach - |s| the lanes pair^c d^(p - 1): at q = 0 the p - 1 pulls left all fail."""
    rows = [ZERO, mpz(1)]
    for p in range(2, reach + 1):
        rows.append(d ** (p - 1) + (pair * rows[p - 2] << lanes.width))
    return rows


def _order(losses: int, j_end: int, i_end: int, column_bytes: int) -> Iterator[tuple[int, int]]:
    """Yield each (j, i) with j + i < losses after (j + 1, i) and (j, i + 1), in strips that fit the cache."""
    strip = min(max(CACHE_BYTES // column_bytes, 2), 16)
    runs = [(j, i) for i in range(i_end, 0, -strip) for j in reversed(range(min(j_end, losses - i + strip)))]
    for j, end in progress(runs, "Bellman's equation"):
        for i in range(min(end, losses - j) - 1, max(end - strip, 0) - 1, -1):
            yield j, i


def _column(
    x_lost: Column,
    y_lost: Column,
    reach: int,
    low: int,
    cut: int,
    high: int,
    width: int,
    guards: mpz,
    pair: mpz | None = None,
) -> Column:
    """Return the values of pulling X at s >= cut and Y below it, having checked low <= s < high.

    A win moves s away from the cut, so each side is one chain. A win that moves s towards zero completes a
    pair: it reads the next lane, and multiplies by `pair` if the lanes do not carry that factor.
    """
    column = [ZERO] * (2 * reach + 1)
    for arm, lost, start, stop in (1, x_lost, reach - 1, cut - 1), (-1, y_lost, 1 - reach, cut):
        won = ZERO
        for s in range(start, stop, -arm):
            if s * arm < 0:
                won = won >> width if pair is None else (won >> width) * pair
            column[s] = won = won + lost[s]
    for arm, lost, start, stop in (1, x_lost, low, cut), (-1, y_lost, cut, high):
        for s in range(start, stop):
            won = column[s + arm]
            if s * arm < 0:
                won = won >> width if pair is None else (won >> width) * pair
            # The lowest negative lane, if there is one, shows its guard bit.
            if (won + lost[s] - column[s]) & guards:
                raise Improvable
    return column
