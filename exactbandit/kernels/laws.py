"""The law of the number of wins when Feldman's two arms are chosen by the posterior."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from gmpy2 import mpz

from exactbandit.base.progress import progress
from exactbandit.kernels.limits import check_size
from exactbandit.kernels.packing import Lanes
from exactbandit.kernels.weights import Weights

# The s and f of `Weights`, and False once a pair of outcomes has made both weights zero.
State = tuple[int, int, bool]

# The arms that share a tie equally: 1 is X and -1 is Y.
TIED_ARMS = {"first": (1,), "last": (-1,), "even": (1, -1)}


def leader_law(
    alpha: Fraction,
    beta: Fraction,
    xi: Fraction,
    n: int,
    rule: str,
    ties: str,
    rates: tuple[Fraction, Fraction] | None = None,
) -> list[Fraction]:
    """Return P(S_n = w) for w = 0, ..., n, under the prior or at the true `rates` of X and Y.

    The rule "myopic" pulls the arm more likely to win, and "likeliest" pulls X when H1 is likelier. `ties` is
    "first", "last" or "even". After a history that the prior rules out, every pull is a tie.

    >>> leader_law(Fraction(1), Fraction(0), Fraction(1, 3), 2, "myopic", "first")
    [Fraction(0, 1), Fraction(1, 3), Fraction(2, 3)]
    """
    belief = Weights(alpha, beta, xi)
    truth = belief if rates is None else Weights(*rates, Fraction(1))
    check_size(
        n,
        "the law of the wins at these parameters",
        lambda h: h + max(belief.bits(h), truth.bits(h)) // 8,
        lambda h: (h**4 // 12, h**3 // 3),
    )
    sign = {"myopic": belief.a - belief.b, "likeliest": 1}[rule]
    shares = len(TIED_ARMS[ties])
    lanes = Lanes(mpz(2 * shares) ** n)

    @cache
    def moves(state: State) -> list[tuple[State, int]]:
        """The next states, each with the shift that carries the counts there."""
        s, f, possible = state
        t1, t2 = belief.at(s, f)
        lead = possible * sign * (t1 - t2)
        arms = TIED_ARMS[ties] if lead == 0 else (1 if lead > 0 else -1,)
        doubling = shares - len(arms)
        result = []
        for arm in arms:
            won = s + arm, f, possible and (s * arm >= 0 or belief.win_pair > 0)
            lost = s, f + arm, possible and (f * arm >= 0 or belief.loss_pair > 0)
            result += [(won, doubling + lanes.width * (s * arm < 0)), (lost, doubling)]
        return result

    # Histories are counted, which takes far fewer bits than weighing them. Lane c has c wins on each arm.
    layer = {(0, 0, True): mpz(1)}
    for _ in progress(range(n), "Counting histories"):
        earlier, layer = layer, defaultdict(mpz)
        for state, counts in earlier.items():
            for after, shift in moves(state):
                layer[after] += counts << shift

    by_pairs = [[truth.win_pair**c * truth.loss_pair ** (m - c) for c in range(m + 1)] for m in range(n // 2 + 1)]
    law = [mpz(0)] * (n + 1)
    for (s, f, _), counts in progress(layer.items(), "Weighing histories"):
        weight, pairs = sum(truth.at(s, f)), by_pairs[(n - abs(s) - abs(f)) // 2]
        for c, count in enumerate(lanes.unpack(counts)):
            law[abs(s) + 2 * c] += count * pairs[c] * weight
    unit = int(truth.unit(n) * shares**n)
    return [Fraction(int(weight), unit) for weight in law]
