"""The value of two pulls, as one sum or integral over the first payoff z.

After z the hypotheses have weights w. Let g_i be the expected utility of one more pull under the law F_i. Pulling arm
b is then worth g_2 times the sum of the weights, plus (g_1 - g_2) w_b.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate, islice, pairwise
from operator import mul
from typing import NamedTuple, TypeAlias

import sympy
from flint import acb, arb
from sympy import Expr, S, oo

from ..base.enclosures import ball, precision
from ..base.errors import within_limit
from ..base.limits import MAX_TWO_PULL_DIGITS, MAX_TWO_PULL_TERMS
from ..base.progress import progress
from ..base.signs import NEGATIVE
from ..base.symbols import to_sympy
from ..model.condition import Condition
from ..model.families import Continuous, Counting
from ..model.leader import Leader
from ..model.real_utility import X
from .assumed import Assumed, constant_signs
from .closed_forms import closed_mean, whole_mean
from .expectation import expectation, growth_theorem
from .exponential_terms import FrozenTerms, terms_of
from .integrands import Integrand, compiled, sharp
from .kinks import stretches
from .order import Laws, edges_of, lead
from .quadrature import bulk, integral
from .real_line import between, shifted
from .reals import Enclosed, ball_of
from .shape import UNKNOWN
from .shape_reader import shape_of

_Z = sympy.Dummy("z", real=True)

Second: TypeAlias = int | Leader | None
"""The second pull: a forced arm, a leader's choice, or None for the best."""


class _Option(NamedTuple):
    """The option with the greatest score is taken, and its weight is that of the arm pulled."""

    score: Expr
    weight: Expr


@dataclass(frozen=True)
class TwoPulls(Enclosed):
    """Everything in it is a number."""

    laws: Laws
    prior: tuple[Expr, ...]
    utility: Expr
    fund: Expr
    first: int
    second: Second
    bound: FrozenTerms
    """The terms of a function of z that is at least |g_1| + |g_2|."""

    digits, most_digits = 12, MAX_TWO_PULL_DIGITS

    def ball(self, bits: int) -> arb:
        return _enclosure(self, bits)

    def weights(self, odd: Expr, other: Expr) -> list[Expr]:
        """Given the two densities at z."""
        return [p * (odd if arm == self.first else other) for arm, p in enumerate(self.prior)]

    def options(self, odd: Expr, other: Expr) -> list[_Option]:
        """For the best pull, the scores are yet to be multiplied by g_1 - g_2."""
        weights, leader = self.weights(odd, other), self.second
        if isinstance(leader, int):
            return [_Option(S.One, weights[leader])]
        if leader is None:
            return [_Option(weight, weight) for weight in dict.fromkeys(weights)]
        tied: dict[Expr, list[int]] = {}
        for arm, weight in enumerate(weights):
            tied.setdefault(sympy.expand_mul(self._factor(leader, arm) * weight), []).append(arm)
        return [
            _Option(score, sum(to_sympy(p) * weights[arm] for arm, p in leader.among(arms).items()))
            for score, arms in tied.items()
        ]

    def _factor(self, leader: Leader, arm: int) -> Expr:
        """A leader orders the arms as these factors times their weights."""
        if leader.is_myopic:
            return lead(self.laws)
        level = to_sympy(leader.parameters[0]) if leader.parameters else S.Half
        return level if arm else 1 - level


def two_pulls(
    laws: Laws, prior: Sequence[Expr], utility: Expr, fund: Expr, first: int, second: Second
) -> TwoPulls | None:
    """None if the value is not known to exist, or cannot be enclosed."""
    domain = Assumed()
    from_zero = all(domain.at_least(law.support[0], S.Zero) for law in laws)
    shape = shape_of(utility, domain, fund if from_zero else -oo)
    if shape is None or shape.bound.has(UNKNOWN) or growth_theorem(shape, laws, domain) is None:
        return None
    terms = terms_of(shifted(shape.bound, fund + _Z))
    bound = None if terms is None else terms_of(sympy.Add(*(whole_mean(law, terms) for law in laws)).xreplace({_Z: X}))
    if bound is None:
        return None
    value = TwoPulls(laws, tuple(prior), utility, fund, first, second, tuple(bound.items()))
    if all(isinstance(law, Counting) for law in laws):
        return value
    return value if all(isinstance(law, Continuous) for law in laws) and _pieces(laws, utility, fund) else None


@lru_cache(maxsize=64)
def _enclosure(value: TwoPulls, bits: int) -> arb:
    with precision(bits + 32):
        lows, highs = zip(*(bulk(law, dict(value.bound), bits) for law in value.laws), strict=True)
        rest = arb(0, 4 * arb(2) ** -bits)
        if isinstance(value.laws[0], Counting):
            return rest + _sum(value, int(max(highs)), bits)
        total = rest
        for piece in _pieces(value.laws, value.utility, value.fund) or ():
            # The bulk reaches past a finite end of any piece, which is simpler than clipping it.
            low = min(_whole_below(end) for end in (*lows, piece.high) if end != oo) if piece.low == -oo else piece.low
            high = -min(_whole_below(-end) for end in (*highs, low) if end != -oo) if piece.high == oo else piece.high
            pairs = zip(value.laws, piece.densities, strict=True)
            inside = [law for law, density in pairs if isinstance(law, Continuous) and density != 0]
            total += integral(_integrands(value, piece, bits + 32), low, high, inside, dict(value.bound), bits)
        return total


def _whole_below(number: Expr) -> Expr:
    return between(-oo, number)


def _sum(value: TwoPulls, last: int, bits: int) -> arb:
    within_limit("the number of payoffs to sum", last + 1, MAX_TWO_PULL_TERMS, "two pulls")
    columns = []
    for law in value.laws:
        assert isinstance(law, Counting)
        factor, ratios = law.chances()
        before = [S.Zero] * int(law.support[0])
        columns.append([*before, *(factor * chance for chance in accumulate(islice(ratios, last + 1), mul))])
    total = arb(0)
    for z, odd, other in zip(progress(range(last + 1), "summing"), *columns, strict=False):
        after = [_after(law, value.utility, value.fund + z, bits) for law in value.laws]
        options = value.options(odd, other)
        if isinstance(value.second, Leader):
            # Exact signs tell a tie from a near one.
            options = [a for a in options if all(constant_signs(a.score - b.score) != NEGATIVE for b in options)]
        gains = [(after[0] - after[1]) * ball(option.weight, bits + 32) for option in options]
        if isinstance(value.second, Leader) and len(options) > 1:
            gains = [reduce(arb.union, gains)]
        total += after[1] * ball(sum(value.weights(odd, other)), bits + 32) + reduce(arb.max, gains)
    return total


@lru_cache(maxsize=4096)
def _after(law: Counting, utility: Expr, fund: Expr, bits: int) -> arb:
    mean = expectation(law, utility, fund, Assumed())
    return arb.nan() if mean is None else ball_of(mean, bits)


class _Span(NamedTuple):
    """Between two first payoffs, the two densities and g_1 and g_2, each one formula in X."""

    low: Expr
    high: Expr
    densities: tuple[Expr, ...]
    after: tuple[Expr, ...]


@lru_cache(maxsize=64)
def _pieces(laws: tuple[Continuous, Continuous], utility: Expr, fund: Expr) -> tuple[_Span, ...] | None:
    parts = stretches(utility)
    if parts is None:
        return None
    edges = edges_of(laws)
    cuts = {*edges, *(part.low - fund - edge for part in parts[1:] for edge in edges)}
    if not all(cut.is_Rational for cut in cuts):
        return None
    pieces = []
    for low, high in pairwise([-oo, *sorted(cuts), oo]):
        densities = tuple(
            law.density(X) if law.support[0] <= low and high <= law.support[1] else S.Zero for law in laws
        )
        if densities == (0, 0):
            continue
        here = Assumed(Condition(side, ">") for side in (_Z - low, high - _Z) if not side.has(oo, -oo))
        odd, other = (closed_mean(law, utility, fund + _Z, here) for law in laws)
        if odd is None or other is None:
            return None
        pieces.append(_Span(low, high, densities, (odd.xreplace({_Z: X}), other.xreplace({_Z: X}))))
    return tuple(pieces)


def _integrands(value: TwoPulls, piece: _Span, bits: int) -> list[Integrand]:
    """One for the first option, and one for what the choice adds, which is small near a change of choice."""
    gap = piece.after[0] - piece.after[1]
    options = value.options(*piece.densities)
    plain = compiled(sum(value.weights(*piece.densities)) * piece.after[1] + gap * options[0].weight, bits)
    if len(options) == 1 or sympy.expand(gap) == 0:
        return [plain]
    gap_at, real_gap = compiled(gap, bits), sharp(gap, bits) if value.second is None else None
    scores = [compiled(option.score, bits) for option in options]
    extras = [compiled(option.weight - options[0].weight, bits) for option in options]

    def chosen(z: acb, analytic: bool) -> acb:
        # If one option is taken all along the real part of the ball, its formula extends the integrand to the ball.
        real = acb(z.real)
        side = arb(1) if real_gap is None else real_gap(z.real)
        values = [score(real, False).real for score in scores]
        beaten = [any((side > 0 and b > a) or (side < 0 and b < a) for b in values) for a in values]
        possible = [extra for extra, out in zip(extras, beaten, strict=True) if not out]
        if len(possible) > 1 and analytic:
            return acb("nan")
        difference = gap_at(z, analytic) if analytic or real_gap is None else acb(side)
        return difference * reduce(acb.union, [extra(z, analytic) for extra in possible])

    return [plain, chosen]
