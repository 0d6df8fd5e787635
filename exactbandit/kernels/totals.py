"""The greatest expected number of wins on Feldman's two arms."""

from fractions import Fraction

from gmpy2 import mpz

from exactbandit.base.progress import progress
from exactbandit.kernels.limits import check_size
from exactbandit.kernels.weights import Weights


def optimal_total(weights: Weights, n: int) -> Fraction:
    """Return the greatest E S_n over all strategies, for alpha >= beta.

    With weights t1 and t2, a pull earns (alpha + beta)/2 (t1 + t2), plus (alpha - beta)/2 (t1 - t2) on X or
    minus that on Y. The first terms add up to a constant, so only the sum of the leads t1 - t2 is maximised.
    The wins so far do not matter: after t pulls, row s lists the states |f| <= t - |s| in steps of two.

    >>> optimal_total(Weights(Fraction(1), Fraction(0), Fraction(1, 2)), 3)
    Fraction(5, 2)
    """
    check_size(
        n,
        "the optimal total at these parameters",
        weights.bits,
        lambda h: (2 * h**3 * weights.pair_cost, 4 * h * h),
    )
    d, win_pair, loss_pair = weights.d, weights.win_pair, weights.loss_pair
    losses = [weights.losses(f) for f in range(-n, n + 1)]

    def first_leads(t: int, s: int) -> list[mpz]:
        p1, p2 = (p * d ** (n - 1 - t) for p in weights.wins(s))
        return [p1 * q1 - p2 * q2 for q1, q2 in losses[n - t + abs(s) : n + t - abs(s) + 1 : 2]]

    square = d * d
    leads: dict[tuple[int, int], list[mpz]] = {}
    rows = {s: [mpz(0)] * (n - abs(s) + 1) for s in range(-n, n + 1)}
    for t in progress(range(n - 1, -1, -1), "Bellman maximum"):
        later, rows = rows, {}
        for s in range(-t, t + 1):
            # The same states came two pulls later, over a smaller denominator.
            lead = first_leads(t, s) if t >= n - 2 else [v * square for v in leads[t % 2, s][1:-1]]
            leads[t % 2, s] = lead
            x_won = later[s + 1] if s >= 0 else [v * win_pair for v in later[s + 1][1:-1]]
            y_won = later[s - 1] if s <= 0 else [v * win_pair for v in later[s - 1][1:-1]]
            lost, half = later[s], len(lead) // 2 + 1
            x_lost = [v * loss_pair for v in lost[1:half]] + lost[half:]
            y_lost = lost[:-half] + [v * loss_pair for v in lost[-half:-1]]
            rows[s] = [
                x if (x := xw + xl + g) > (y := yw + yl - g) else y
                for xw, xl, yw, yl, g in zip(x_won, x_lost, y_won, y_lost, lead, strict=True)
            ]
    mean = Fraction(int(n * (weights.a + weights.b)), int(2 * d))
    return mean + Fraction(int((weights.a - weights.b) * rows[0][0]), int(2 * weights.unit(n)))
