"""A formula cut at its kinks and jumps, into stretches on which it has none."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import Expr, oo
from sympy.core.relational import Relational

from ..base.signs import ANY
from ..model.real_utility import X
from .assumed import constant_signs
from .polynomial_roots import cut_at_roots
from .real_line import at, between

_KINKS = (Relational, sympy.Abs, sympy.Min, sympy.Max, sympy.sign, sympy.Heaviside)


class Stretch(NamedTuple):
    """The formula holds strictly between the ends."""

    low: Expr
    high: Expr
    formula: Expr


def has_kinks(formula: sympy.Basic) -> bool:
    return any(part.has(X) for part in formula.atoms(*_KINKS))


def stretches(formula: Expr, low: Expr = -oo, high: Expr = oo) -> list[Stretch] | None:
    """The stretches from left to right, between ends that are numbers. None if a kink cannot be located."""
    inner = [part for part in formula.atoms(*_KINKS) if part.has(X) and not any(map(has_kinks, part.args))]
    if not inner:
        return [Stretch(low, high, formula)]
    kink = min(inner, key=sympy.default_sort_key)
    switch = _switch(kink)
    cuts = cut_at_roots(switch, low, high)
    # Enclosures cannot tell that the switch is zero at a root that has no formula.
    if cuts is None or any(cut.has(sympy.CRootOf) for cut in cuts):
        return None
    found = []
    for left, right in pairwise(cuts):
        side = constant_signs(at(switch, between(left, right)))
        parts = None if side == ANY else stretches(_resolved(formula, kink, min(side)), left, right)
        if parts is None:
            return None
        found += parts
    return found


def _switch(kink: sympy.Basic) -> Expr:
    """The expression whose sign decides the kink, or for a minimum or maximum removes an argument."""
    if isinstance(kink, Relational | sympy.Min | sympy.Max):
        return kink.args[0] - kink.args[1]
    return kink.args[0]


def _resolved(formula: Expr, kink: sympy.Basic, sign: int) -> Expr:
    first, *rest = kink.args
    if isinstance(kink, Relational):
        plain = kink.func(sign, 0)
    elif isinstance(kink, sympy.Min | sympy.Max):
        kept = first if (sign > 0) == isinstance(kink, sympy.Max) else rest[0]
        plain = kink.func(kept, *rest[1:], evaluate=False) if rest[1:] else kept
    else:
        plain = sign * first if isinstance(kink, sympy.Abs) else kink.func(sign, *rest)
    return formula.xreplace({kink: plain})
