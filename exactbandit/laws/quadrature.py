"""E f(u + Z) as an enclosure: a rigorous sum or integral over the bulk, and a proved bound on the rest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import acb, arb
from sympy import Expr, S, oo

from ..base.enclosures import ball, ends, precision
from ..base.errors import within_limit
from ..base.limits import MAX_LAW_TERMS
from ..base.progress import progress
from ..model.families import Continuous, Counting, Family
from ..model.real_utility import X
from .assumed import Assumed
from .closed_forms import has_room, mean_between, whole_mean
from .exponential_terms import FrozenTerms, Terms
from .integrands import Integrand, compiled, is_analytic
from .kinks import stretches
from .real_line import at
from .reals import Enclosed


@dataclass(frozen=True)
class Mean(Enclosed):
    """E formula(Z), where all parameters are numbers."""

    law: Family
    formula: Expr
    bound: FrozenTerms | None
    """The terms of a function that is at least |formula| on the support, and nonnegative everywhere.

    A law with bounded payoffs needs none.
    """

    def ball(self, bits: int) -> arb:
        return _enclosure(self, bits)


def can_enclose(law: Family, formula: Expr) -> bool:
    if isinstance(law, Counting):
        return True
    parts = stretches(formula, *law.support)
    return parts is not None and all(is_analytic(part.formula) for part in parts)


@lru_cache(maxsize=64)
def _enclosure(mean: Mean, bits: int) -> arb:
    law, bound = mean.law, dict(mean.bound or ())
    with precision(bits + 32):
        low, high = bulk(law, bound, bits)
        rest = 2 * arb(2) ** -bits
        if isinstance(law, Counting):
            return _sum(law, mean.formula, int(high), bits) + arb(0, rest)
        assert isinstance(law, Continuous)
        parts = stretches(mean.formula, low, high)
        if parts is None:
            return arb.nan()
        total = arb(0, rest)
        for part in parts:
            integrand = compiled(part.formula * law.density(X), bits + 32)
            total += integral([integrand], part.low, part.high, [law], bound, bits)
        return total


def bulk(law: Family, bound: Terms, bits: int) -> tuple[Expr, Expr]:
    """Finite ends, beyond each of which the bound has a mean of at most 2^-bits."""
    low, high = law.support
    return _cut(law, bound, -1, bits) if low == -oo else low, _cut(law, bound, 1, bits) if high == oo else high


def _cut(law: Family, bound: Terms, side: int, bits: int) -> Expr:
    """A whole number beyond which, on that side, the bound has a mean of at most 2^-bits. This is Chernoff's."""
    spread = ends(ball(law.variance, 64))[1] or Fraction(1)
    if isinstance(law, Counting):
        spread = max(spread, Fraction(1))
    tilt = side * S(2) ** -math.ceil(math.log2(spread) / 2)

    def tilted(by: Expr) -> Terms:
        return {(k, t + by): c for (k, t), c in bound.items()}

    def reach_by(by: Expr) -> Fraction:
        mean = ball(whole_mean(law, tilted(by)), bits + 32).abs_upper()
        return ends(((mean if mean > 0 else arb(1)) * arb(2) ** bits).log() / ball(abs(by), bits + 32))[1]

    while not has_room(law, tilted(tilt), Assumed()):
        tilt /= 2
    tilts = [tilt * factor for factor in (1, 2, 4, 7)]
    reach = min(reach_by(by) for by in tilts if has_room(law, tilted(by), Assumed()))
    middle = side * ends(ball(law.expected, 64))[0]
    return side * S(max(math.ceil(reach), math.ceil(middle) + 1))


def _sum(law: Counting, formula: Expr, last: int, bits: int) -> arb:
    first = int(law.support[0])
    within_limit("the number of payoffs to sum", last - first + 1, MAX_LAW_TERMS, "a mean with no closed form")
    factor, ratios = law.chances()
    chance, total = ball(factor, bits + 32), arb(0)
    for z, ratio in zip(progress(range(first, last + 1), "summing"), ratios, strict=False):
        chance *= ball(ratio, bits + 32)
        total += chance * ball(at(formula, S(z)), bits + 32)
    return total


def integral(
    integrands: Sequence[Integrand], low: Expr, high: Expr, laws: Sequence[Continuous], bound: Terms, bits: int
) -> arb:
    """Of the sum of the integrands, which is at most the bound times the sum of these laws' densities.

    A root or a gamma density is singular at an end, so with a bound a sliver at each end is only estimated.
    """
    goal, limits, total, deepest = arb(2) ** -bits, [], arb(0), bits
    for end, other in ((low, high), (high, low)):
        inner, rest, depth = end, arb(0), bits
        while bound:
            inner = end + (other - end) / S(2) ** depth
            sliver = (end, inner) if end == low else (inner, end)
            rest = ball(sum(mean_between(law, bound, *sliver) for law in laws), 2 * bits + 64).abs_upper()
            if rest < goal or depth > 64 * bits:
                break
            depth += 8 + (depth - bits) // 2
        limits.append(acb(ball(inner, depth + 64)))
        total, deepest = total + arb(0, rest), max(deepest, depth)
    work = {"depth_limit": 4 * deepest + 64, "eval_limit": 400 * deepest + 2 * bits * deepest}
    return total + sum(_integrate(part, *limits, rel_tol=goal, abs_tol=goal, **work) for part in integrands)


def _integrate(integrand: Integrand, *limits: Any, **options: Any) -> arb:
    """FLINT cannot pass an exception on, such as that of Ctrl-C. So it is kept, and the rest is integrated as zero."""
    raised: list[BaseException] = []

    def guarded(z: acb, analytic: bool) -> acb:
        try:
            return acb(0) if raised else integrand(z, analytic)
        except BaseException as error:
            raised.append(error)
            return acb(0)

    result: arb = acb.integral(guarded, *limits, **options).real
    if raised:
        raise raised[0]
    return result
