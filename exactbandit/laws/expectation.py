"""The expected utility of one pull: whether it exists, and what it is."""

from __future__ import annotations

from collections.abc import Sequence

from sympy import Expr, oo

from ..model.families import Family
from ..model.real_utility import X
from .assumed import Assumed
from .closed_forms import closed_mean, has_room
from .exponential_terms import terms_of
from .quadrature import Mean, can_enclose
from .real_line import moved, shifted
from .reals import Real
from .shape import UNKNOWN, Shape
from .shape_reader import shape_of


def growth_theorem(shape: Shape, laws: Sequence[Family], domain: Assumed) -> str | None:
    """The theorem of DensityTheorems.v by which a utility of this shape is integrable, if one applies."""
    if not shape.bound.has(X, UNKNOWN):
        return "bounded_utilities"
    if not shape.bound.has(UNKNOWN) and shape.bound.is_polynomial(X):
        return "polynomial_utilities"
    if not any(end in (-oo, oo) for law in laws for end in law.support):
        return "bounded_payoffs"
    terms = None if shape.bound.has(UNKNOWN) else terms_of(shape.bound)
    # The rates with a finite mean form an open interval, so a slightly greater rate absorbs any power of x.
    if terms is not None and all(has_room(law, terms, domain) for law in laws):
        return "exponential_utilities"
    return None


def expectation(law: Family, formula: Expr, fund: Expr, domain: Assumed) -> Real | None:
    """E formula(fund + Z). None if it is not known to exist, or can be neither written nor enclosed."""
    low, high = (moved(end, fund) for end in law.support)
    shape = shape_of(formula, domain, low, high) or shape_of(formula, domain)
    if shape is None or growth_theorem(shape, [law], domain) is None:
        return None
    if (exact := closed_mean(law, formula, fund, domain)) is not None:
        return exact
    of_payoff = shifted(formula, fund)
    if of_payoff.free_symbols - {X} or any(p.free_symbols for p in law.parameters.values()):
        return None
    if not can_enclose(law, of_payoff):
        return None
    bound = None if shape.bound.has(UNKNOWN) else terms_of(shifted(shape.bound, fund))
    return Mean(law, of_payoff, None if bound is None else tuple(bound.items()))
