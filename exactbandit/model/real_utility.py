"""A utility as one formula on the real line, which laws with infinitely many payoffs need."""

from __future__ import annotations

import sympy
from sympy import Expr

from ..base import irrationals, sympy_input
from ..base.arithmetic import evaluate
from ..base.errors import InputError
from ..base.grammar import parse
from ..base.symbols import Scalar, spell, symbol, to_sympy
from .utilities import Expression, Tabulated, Written
from .utility import Substituted, Utility, indicator

X = sympy.Dummy("x", real=True)
"""The final fund. No symbol of a user's is equal to it."""

_STAND_IN = sympy.Symbol("(a real number)", real=True)


def formula_of(utility: Utility) -> Expr:
    """The utility as an expression in X."""
    if isinstance(utility, Tabulated):
        raise InputError("utility: a table has no value for most totals of these laws; give a formula in x")
    if isinstance(utility, Substituted):
        formula = formula_of(utility.utility)
        named = {s: utility.values.get(spell(s.name), s) for s in formula.free_symbols - {X}}
        return to_sympy(sympy_input.substitute(formula, named, "utility"))
    if isinstance(utility, Written):
        written = evaluate(parse(utility.name, "utility"), "utility", compared=_compared)
        return to_sympy(written).xreplace({symbol("x"): X})
    if isinstance(utility, Expression) and (side := _side(utility.variable)) is not None:
        # sympy has already simplified by what it assumed, so the expression says nothing of other totals.
        return sympy.Piecewise((utility.expression.xreplace({utility.variable: X}), side))
    return to_sympy(utility(_STAND_IN)).xreplace({_STAND_IN: X})


def _side(variable: sympy.Symbol) -> sympy.Basic | None:
    """Where the variable ranges, if all that is assumed of it is its sign."""
    for fact in ("positive", "nonnegative"):
        if variable.assumptions0 == sympy.Dummy(**{fact: True}).assumptions0:
            return X >= 0
    return None


def _compared(first: Scalar, relation: str, second: Scalar) -> Expr:
    left, right = to_sympy(first), to_sympy(second)
    if left.is_number and right.is_number:
        left, right = sympy.Integer(irrationals.compare(left, right, "utility")), sympy.S.Zero
    return indicator(sympy.Rel(left, right, relation))


def shown(formula: Expr, name: str = "x") -> Expr:
    """The formula with a plain symbol for X, whose name is none of the formula's own."""
    taken = {s.name for s in formula.free_symbols - {X}}
    while name in taken:
        name += "'"
    return formula.xreplace({X: sympy.Symbol(name)})
