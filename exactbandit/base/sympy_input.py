"""A user's sympy expression: which parts it may have, and its value when numbers replace its symbols."""

from collections import Counter
from collections.abc import Mapping

import sympy
from sympy.core.function import Application, AppliedUndef
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from .errors import InputError, shorten
from .floats import read_float
from .irrationals import apply, checked, compare
from .symbols import Scalar, is_sympys_function, to_sympy

_NUMBERS = (sympy.Number, sympy.NumberSymbol, sympy.CRootOf, type(sympy.I), type(sympy.zoo))
_OPERATIONS = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Mod, AppliedUndef)
_CONDITIONS = (ExprCondPair, Relational, BooleanFunction, BooleanAtom)
_BY_SIGNS = {sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.floor: "floor", sympy.ceiling: "ceiling"}


def read_expression(value: sympy.Basic, name: str) -> Scalar:
    """The expression with exact numbers for its floats, if it is real and made of plain parts."""
    if not isinstance(value, sympy.Expr):
        raise InputError(f"{name}: expected a number or an expression, got a sympy {type(value).__name__}")
    _check_parts(value, name)
    for spelling, count in Counter(symbol.name for symbol in value.free_symbols).items():
        if count > 1:
            raise InputError(f"{name}: two symbols are called {shorten(spelling)}, with different assumptions")
    decimals = {number: to_sympy(read_float(number, name)) for number in value.atoms(sympy.Float)}
    if decimals:
        # The size must be known before sympy computes with the exact numbers that replace the floats.
        with sympy.evaluate(False):
            unevaluated = value.xreplace(decimals)
        checked(unevaluated, name)
        value = value.xreplace(decimals)
    scalar = checked(value, name)
    if value.is_number and value.is_extended_real is False:
        raise InputError(f"{name}: the value is not a finite real number")
    return scalar


def _check_parts(part: sympy.Basic, name: str) -> None:
    """Much of sympy looks like a symbol and is none: a random variable, a pattern, a unit, an entry of a matrix."""
    kind = type(part)
    if kind is sympy.Symbol:
        if part.is_real is False:
            raise InputError(f"{name}: the assumptions of the symbol {shorten(part.name)} say that it is not real")
    elif isinstance(part, _NUMBERS):
        return
    elif part.is_Matrix or not (
        isinstance(part, _OPERATIONS + _CONDITIONS) or (isinstance(part, Application) and is_sympys_function(part))
    ):
        what = "a random variable" if kind.__name__ == "RandomSymbol" else f"a sympy {kind.__name__}"
        raise InputError(f"{name}: {shorten(str(part))} is {what}; expected numbers, plain Symbols and their functions")
    for argument in part.args:
        _check_parts(argument, name)


def substitute(expression: Scalar, values: Mapping[sympy.Symbol, Scalar], name: str) -> Scalar:
    """``expression.subs(values)``, all at once. sympy would compare irrational numbers in floats; here enclosures do.

    >>> x = sympy.Symbol("x")
    >>> substitute(sympy.floor(x - sympy.exp(-3000)), {x: sympy.Integer(3)}, "utility")
    Fraction(2, 1)
    """
    exact = {symbol: to_sympy(value) for symbol, value in values.items()}
    return checked(_rebuilt(to_sympy(expression), exact, name), name)


def _rebuilt(part: sympy.Basic, values: Mapping[sympy.Symbol, sympy.Expr], name: str) -> sympy.Basic:
    if not part.args or isinstance(part, sympy.CRootOf):
        return values.get(part, part)
    if isinstance(part, sympy.Piecewise):
        # A branch that is not taken may have no value there.
        branches = []
        for value, condition in part.args:
            if (holds := _rebuilt(condition, values, name)) is not sympy.false:
                branches.append((_rebuilt(value, values, name), holds))
            if holds is sympy.true:
                break
        return sympy.Piecewise(*branches) if branches else sympy.nan
    arguments = [_rebuilt(argument, values, name) for argument in part.args]
    if all(argument.is_number for argument in arguments):
        numbers = [checked(argument, name) for argument in arguments]
        if isinstance(part, Relational | sympy.KroneckerDelta):
            return part.func(compare(numbers[0], numbers[1], name), 0)
        if isinstance(part, sympy.sign | sympy.Heaviside):
            return part.func(compare(numbers[0], sympy.S.Zero, name), *arguments[1:])
        if isinstance(part, sympy.Pow):
            return to_sympy(apply("^", numbers, name))
        if part.func in _BY_SIGNS:
            return to_sympy(apply(_BY_SIGNS[part.func], numbers, name))
    return part.func(*arguments)
