"""Sums of terms c x^k exp(t x), which every family integrates in closed form."""

from __future__ import annotations

from collections import defaultdict
from functools import reduce
from typing import TypeAlias

import sympy
from sympy import Expr, S

from ..base.errors import within_limit
from ..base.limits import MAX_UTILITY_TERMS
from ..base.optional import all_known
from ..model.real_utility import X

Terms: TypeAlias = dict[tuple[int, Expr], Expr]
"""{(k, t): c}."""
FrozenTerms: TypeAlias = tuple[tuple[tuple[int, Expr], Expr], ...]
"""Their items, which can be hashed."""


def terms_of(formula: Expr) -> Terms | None:
    """The formula as such a sum, if it is written as one. It must be real, so a base of a power is positive."""
    if not formula.has(X):
        return {(0, S.Zero): formula} if formula != 0 else {}
    if formula == X:
        return {(1, S.Zero): S.One}
    if formula.is_Add or formula.is_Mul:
        parts = all_known(map(terms_of, formula.args))
        return None if parts is None else reduce(_sum if formula.is_Add else _product, parts)
    if not (formula.is_Pow or isinstance(formula, sympy.exp)):
        return None
    base, exponent = formula.base, formula.exp
    if not base.has(X) and (line := as_line(exponent)) is not None:
        slope, intercept = line
        return {(0, slope * sympy.log(base)): base**intercept}
    if exponent.is_Integer and exponent > 0 and (part := terms_of(base)) is not None:
        within_limit("utility", int(exponent), MAX_UTILITY_TERMS, "a power to be integrated")
        return reduce(_product, [part] * int(exponent))
    return None


def as_line(formula: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the intercept, if it is a polynomial of degree at most 1."""
    found = coefficients(formula)
    return None if found is None or max(found, default=0) > 1 else (found.get(1, S.Zero), found.get(0, S.Zero))


def coefficients(formula: Expr) -> dict[int, Expr] | None:
    """{k: the factor of x^k}, if it is a polynomial."""
    terms = terms_of(formula)
    return None if terms is None or any(t != 0 for _, t in terms) else {k: c for (k, _), c in terms.items()}


def formula_from(terms: Terms) -> Expr:
    return sympy.Add(*(c * X**k * sympy.exp(t * X) for (k, t), c in terms.items()))


def _sum(first: Terms, second: Terms) -> Terms:
    both = {key: first.get(key, S.Zero) + second.get(key, S.Zero) for key in first | second}
    return {key: c for key, c in both.items() if c != 0}


def _product(first: Terms, second: Terms) -> Terms:
    parts = defaultdict(list)
    for (j, s), a in first.items():
        for (k, t), b in second.items():
            parts[j + k, s + t].append(sympy.expand_mul(a * b, deep=False))
    product = {key: c for key, summands in parts.items() if (c := sympy.Add(*summands)) != 0}
    size = max([len(product) - 1, *(k for k, _ in product)])
    within_limit(
        "utility", size, MAX_UTILITY_TERMS, "the degree, or the number of terms, of a formula to be integrated"
    )
    return product
