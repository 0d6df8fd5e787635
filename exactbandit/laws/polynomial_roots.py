"""Where a polynomial in X changes sign, and which signs it has."""

from __future__ import annotations

from functools import reduce

import sympy
from sympy import Expr, S, oo

from ..base.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs, plus, times
from ..model.real_utility import X
from .assumed import Assumed, constant_signs
from .exponential_terms import as_line, coefficients
from .real_line import at, between, finite


def cut_at_roots(formula: Expr, low: Expr, high: Expr) -> list[Expr] | None:
    """The ends and the real roots between them, in order, of a line or of a rational polynomial."""
    if formula.free_symbols - {X} or low.free_symbols or high.free_symbols or coefficients(formula) is None:
        return None
    if (line := as_line(formula)) is not None:
        slope, intercept = line
        if constant_signs(slope) == ANY:
            return None
        roots = [] if constant_signs(slope) == ZERO else [-intercept / slope]
    elif all(c.is_Rational for c in sympy.Poly(formula, X).coeffs()):
        roots = sympy.Poly(formula, X).sqf_part().real_roots()
    else:
        return None
    places = [
        (POSITIVE if low == -oo else constant_signs(r - low), NEGATIVE if high == oo else constant_signs(r - high))
        for r in roots
    ]
    if any(ANY in place for place in places):
        return None
    return [low, *(root for root, place in zip(roots, places, strict=True) if place == (POSITIVE, NEGATIVE)), high]


def polynomial_signs(polynomial: Expr, domain: Assumed, low: Expr, high: Expr) -> Signs:
    """Those that it can have on a closed interval: from its roots, or else from its coefficients."""
    if not polynomial.has(X):
        return domain.signs(polynomial)
    if (cuts := cut_at_roots(polynomial, low, high)) is not None:
        points = [*finite([low, high]), *map(between, cuts, cuts[1:])]
        signs = frozenset[int]().union(*(constant_signs(at(polynomial, point)) for point in points))
        return signs | ZERO if len(cuts) > 2 else signs
    from_low = low != -oo
    terms = coefficients(polynomial.xreplace({X: X + low}) if from_low else polynomial)
    if terms is None:
        return ANY
    powers = {k: POSITIVE if k == 0 else NONNEGATIVE if from_low or k % 2 == 0 else ANY for k in terms}
    signs = reduce(plus, (times(domain.signs(c), powers[k]) for k, c in terms.items()), ZERO)
    if max(powers, default=0) == 2 and not from_low:
        c, b, a = (terms.get(k, S.Zero) for k in range(3))
        discriminant, leading = domain.signs(sympy.expand(b**2 - 4 * a * c)), domain.signs(a)
        if discriminant <= NONPOSITIVE and 0 not in leading:
            signs &= leading | (discriminant & ZERO)
    return signs
