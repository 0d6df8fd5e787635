"""The gap of condition (I), E1 phi(u + Z) - E2 phi(u + Z), over all funds u at once."""

from __future__ import annotations

from dataclasses import dataclass

import sympy
from sympy import Expr, S, oo

from ..base.signs import ANY, ZERO, Signs, times
from ..model.real_utility import X
from .assumed import Assumed
from .closed_forms import closed_mean
from .expectation import expectation, growth_theorem
from .exponential_terms import as_line, formula_from, terms_of
from .order import Laws, falls_short, lead, stochastic_order
from .reals import Real, combined
from .shape_reader import shape_of

_FUND = sympy.Dummy("u", real=True)


@dataclass(frozen=True)
class Gap:
    signs: Signs
    """Those that it can have, at any fund and any point of the domain."""
    reason: str
    """Why it has no others, or what stands in the way, as a clause."""
    growth: str | None = None
    """The theorem by which the utility is integrable. Without one, nothing is known."""
    formula: Expr | None = None
    """The gap at the fund X, where that is a sum of terms c X^k exp(t X)."""
    by_formula: bool = False
    """Whether that formula is the reason."""


def gap_of(laws: Laws, utility: Expr, domain: Assumed, low: Expr = -oo, high: Expr = oo) -> Gap:
    """With ends, the utility is taken to be constant beyond them."""
    shape = shape_of(utility, domain, low, high)
    if shape is None:
        return Gap(ANY, "the utility is not known to have a real value at every total, or has an unknown function")
    growth = growth_theorem(shape, laws, domain)
    if growth is None:
        return Gap(ANY, "the utility is not known to have a finite mean under both laws")
    order, whole_line = stochastic_order(laws, domain), (low, high) == (-oo, oo)
    formula = _formula(laws, utility, domain) if whole_line else None
    if order == ZERO:
        return Gap(ZERO, "the two laws are equal", growth, formula)
    if whole_line and (line := as_line(utility)) is not None:
        difference = domain.signs(lead(laws))
        relation = _relation(difference, "at least", "at most", "equal to", "not ordered with")
        reason = f"the utility is linear, and the mean of F1 is {relation} that of F2"
        return Gap(times(domain.signs(line[0]), difference), reason, growth, formula)
    direction = _relation(shape.slopes, "nondecreasing", "nonincreasing", "constant", "not known to be monotone")
    crossing = falls_short(laws, domain) and falls_short((laws[1], laws[0]), domain)
    unordered = f"F1 and F2 are not {'' if crossing else 'known to be '}stochastically ordered"
    above, below, equal = (f"F1 is stochastically {relation} F2" for relation in ("at least", "at most", "equal to"))
    reason = f"the utility is {direction}, and {_relation(order, above, below, equal, unordered)}"
    if (signs := times(shape.slopes, order)) != ANY:
        return Gap(signs, reason, growth, formula)
    if formula is not None and (exact := shape_of(formula, domain)) is not None and not {-1, 1} <= exact.signs:
        return Gap(exact.signs, "exact integration gives a gap of one sign", growth, formula, by_formula=True)
    if order == ANY and laws[0].kind == laws[1].kind:
        reason += f" (one {laws[0].kind} law is at least another if and only if {laws[0].order_rule})"
    return Gap(ANY, reason, growth, formula)


def _relation(signs: Signs, above: str, below: str, equal: str, unknown: str) -> str:
    if 1 in signs:
        return unknown if -1 in signs else above
    return below if -1 in signs else equal


def _formula(laws: Laws, utility: Expr, domain: Assumed) -> Expr | None:
    if terms_of(utility) is None:
        return None
    first, second = (closed_mean(law, utility, _FUND, domain) for law in laws)
    if first is None or second is None:
        return None
    terms = terms_of((first - second).xreplace({_FUND: X}))
    return None if terms is None else formula_from({key: sympy.expand_mul(c) for key, c in terms.items()})


def gap_at(laws: Laws, utility: Expr, fund: Expr, domain: Assumed) -> Real | None:
    first, second = (expectation(law, utility, fund, domain) for law in laws)
    return None if first is None or second is None else combined((S.One, first), (-S.One, second))
