"""E f(u + Z) in closed form, where f is made of stretches of terms c x^k exp(t x)."""

from __future__ import annotations

from itertools import islice

import sympy
from sympy import Expr, S

from ..base.limits import MAX_EXACT_LAW_TERMS
from ..base.signs import POSITIVE
from ..model.families import Continuous, Counting, Family
from ..model.real_utility import X
from .assumed import Assumed
from .exponential_terms import Terms, terms_of
from .kinks import Stretch, stretches
from .real_line import at, moved, shifted


def has_room(law: Family, terms: Terms, domain: Assumed) -> bool:
    """Whether each term has a finite mean."""
    return all(domain.signs(law.room(t)) == POSITIVE for _, t in terms)


def whole_mean(law: Family, terms: Terms) -> Expr:
    return sympy.Add(*(c * law.moment(k, t) for (k, t), c in terms.items()))


def mean_between(law: Continuous, terms: Terms, low: Expr, high: Expr) -> Expr:
    """The part of the mean from the payoffs between two points of the support, or its ends."""

    def above(z: Expr) -> Expr:
        if z in law.support:
            return whole_mean(law, terms) if z == law.support[0] else S.Zero
        return sympy.Add(*(c * law.above(z, k, t) for (k, t), c in terms.items()))

    return above(low) - above(high)


def closed_mean(law: Family, formula: Expr, fund: Expr, domain: Assumed) -> Expr | None:
    """E formula(fund + Z), which must be known to exist. None if it has no closed form here."""
    parts = stretches(formula)
    if parts is None:
        return None
    parts = [Stretch(moved(low, -fund), moved(high, -fund), shifted(part, fund)) for low, high, part in parts]
    if isinstance(law, Continuous):
        return _continuous(law, parts, domain)
    if len(parts) == 1:
        terms = terms_of(parts[0].formula)
        return whole_mean(law, terms) if terms is not None and has_room(law, terms, domain) else None
    return _counting(law, shifted(formula, fund), parts[-1], domain) if isinstance(law, Counting) else None


def _continuous(law: Continuous, parts: list[Stretch], domain: Assumed) -> Expr | None:
    least, greatest = law.support
    total = S.Zero
    for low, high, formula in parts:
        if domain.at_least(least, high) or domain.at_least(low, greatest) or formula == 0:
            continue
        lows, highs, terms = domain.ordered(least, low), domain.ordered(high, greatest), terms_of(formula)
        if lows is None or highs is None or terms is None or not has_room(law, terms, domain):
            return None
        start, end = lows[1], highs[0]
        if not (domain.at_least(greatest, start) and domain.at_least(end, least) and _rates_are_known(terms, domain)):
            return None
        total += mean_between(law, terms, start, end)
    return total


def _rates_are_known(terms: Terms, domain: Assumed) -> bool:
    """A primitive of exp(tx) has t in its denominator."""
    return all(t == 0 or 0 not in domain.signs(t) for _, t in terms)


def _counting(law: Counting, formula: Expr, last: Stretch, domain: Assumed) -> Expr | None:
    """The mean of the last stretch's formula, put right at each payoff before that stretch."""
    terms = terms_of(last.formula)
    if last.low.free_symbols or terms is None or not has_room(law, terms, domain):
        return None
    first = int(law.support[0])
    count = max(0, int(at(sympy.floor(X), last.low)) - first + 1)
    if count > MAX_EXACT_LAW_TERMS:
        return None
    factor, ratios = law.chances()
    chance, corrections = S.One, []
    for z, ratio in enumerate(islice(ratios, count), first):
        chance *= ratio
        corrections.append(chance * (at(formula, S(z)) - at(last.formula, S(z))))
    return whole_mean(law, terms) + factor * sympy.Add(*corrections)
