"""A formula in X as a function on FLINT's balls."""

from __future__ import annotations

import math
from collections.abc import Callable

import sympy
from flint import acb, arb
from sympy import Expr

from ..base.enclosures import ball
from ..base.symbols import to_sympy
from ..model.real_utility import X

_MEROMORPHIC = (sympy.exp, sympy.tanh, sympy.erf, sympy.erfc, sympy.sin, sympy.cos)
_TAYLOR_DEGREE = 4

Integrand = Callable[[acb, bool], acb]


def sharp(formula: Expr, bits: int) -> Callable[[arb], arb]:
    """The formula on real balls. Where terms cancel, Taylor's theorem gives a far narrower ball than they do."""
    derivatives = [formula]
    for _ in range(_TAYLOR_DEGREE):
        derivatives.append(derivatives[-1].diff(X))
    *at_middle, remainder = (compiled(part / math.factorial(k), bits) for k, part in enumerate(derivatives))

    def enclosure(x: arb) -> arb:
        plain: arb = at_middle[0](acb(x), False).real
        if 0 not in plain:
            return plain
        total, step = remainder(acb(x), False).real, arb(0, x.rad())
        for coefficient in reversed(at_middle):
            total = total * step + coefficient(acb(x.mid()), False).real
        return total if total.is_finite() and total.rad() < plain.rad() else plain

    return enclosure


def is_analytic(formula: Expr) -> bool:
    """Whether it is built from functions whose complex balls tell where they are analytic."""
    if formula == X or not formula.has(X):
        return True
    known = isinstance(formula, (sympy.Add, sympy.Mul, sympy.Pow, sympy.log, *_MEROMORPHIC))
    return known and all(map(is_analytic, formula.args))


def compiled(formula: Expr, bits: int) -> Integrand:
    """The formula on complex balls. Asked to be analytic, it is not finite on a ball that meets a branch cut."""
    if formula == X:
        return lambda z, _: z
    if not formula.has(X):
        constant = acb(ball(to_sympy(formula), bits))
        return lambda *_: constant
    parts = [compiled(part, bits) for part in formula.args]
    inner = parts[0]
    if formula.is_Add:
        return lambda z, analytic: sum((part(z, analytic) for part in parts), acb(0))
    if formula.is_Mul:
        return lambda z, analytic: math.prod((part(z, analytic) for part in parts), start=acb(1))
    if formula.is_Pow and formula.exp.is_Integer:
        power = int(formula.exp)
        return lambda z, analytic: inner(z, analytic) ** power
    if formula.is_Pow:
        return lambda z, analytic: inner(z, analytic).pow(parts[1](z, analytic), analytic=analytic)
    if isinstance(formula, sympy.log):
        return lambda z, analytic: inner(z, analytic).log(analytic=analytic)
    if isinstance(formula, sympy.uppergamma):

        def upper(z: acb, analytic: bool) -> acb:
            argument = parts[1](z, analytic)
            return acb("nan") if analytic and not argument.real > 0 else argument.gamma_upper(inner(z, analytic))

        return upper
    function: Callable[[acb], acb] = getattr(acb, type(formula).__name__)
    return lambda z, analytic: function(inner(z, analytic))
