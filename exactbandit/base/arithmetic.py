"""The value of a parsed formula: in Fractions for as long as it is rational, and in sympy from there."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

import gmpy2

from .digits import LONGEST_BITS, height, not_too_long, within_digits
from .errors import InputError
from .grammar import COMPARISONS, Call, Tree
from .symbols import Scalar, symbol

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def evaluate(
    tree: Tree,
    name: str,
    values: Mapping[str, Scalar] | None = None,
    compared: Callable[[Scalar, str, Scalar], Scalar] | None = None,
) -> Scalar:
    """The value of a formula with these values for its names or, without any, with every name a symbol.

    With symbols a comparison is refused, unless `compared` gives its indicator.
    """
    if isinstance(tree, Fraction):
        return tree
    if isinstance(tree, str):
        return symbol(tree) if values is None else values[tree]
    if isinstance(tree, Call):
        return _apply(tree.function, [evaluate(argument, name, values, compared) for argument in tree.arguments], name)
    operands = [evaluate(operand, name, values, compared) for operand in tree.operands]
    if tree.operators[0] in COMPARISONS:
        pairs = zip(tree.operators, pairwise(operands), strict=True)
        if compared is not None:
            return math.prod(compared(left, comparison, right) for comparison, (left, right) in pairs)
        if values is None:
            raise InputError(f"{name}: expected a number or an expression, got a comparison")
        return Fraction(all(_apply(comparison, list(pair), name) for comparison, pair in pairs))
    result = operands[0]
    for sign, operand in zip(tree.operators, operands[1:], strict=True):
        result = _apply(sign, [result, operand], name)
    return result


def _apply(function: str, arguments: list[Scalar], name: str) -> Scalar:
    if all(isinstance(argument, Fraction) for argument in arguments):
        try:
            result = _rational(function, arguments, name)
        except ZeroDivisionError:
            raise InputError(f"{name}: division by zero") from None
        if result is not None:
            return not_too_long(result, name)
    from . import irrationals

    if function in COMPARISONS:
        return Fraction(_OPERATORS[function](irrationals.compare(arguments[0], arguments[1], name), 0))
    return irrationals.apply(function, arguments, name)


def _rational(function: str, arguments: list[Fraction], name: str) -> Fraction | None:
    """The result, or None if it is not rational."""
    first = arguments[0]
    match function:
        case "negate":
            return -first
        case "abs":
            return abs(first)
        case "min":
            return min(arguments)
        case "max":
            return max(arguments)
        case "floor":
            return Fraction(math.floor(first))
        case "ceiling":
            return Fraction(math.ceil(first))
        case "exp":
            return Fraction(1) if first == 0 else None
        case "log":
            return Fraction(0) if first == 1 else None
        case "sqrt":
            return _power(first, Fraction(1, 2), name)
        case "^":
            return _power(first, arguments[1], name)
    return Fraction(_OPERATORS[function](*arguments))


def _power(base: Fraction, exponent: Fraction, name: str) -> Fraction | None:
    if exponent.denominator > 1 and base not in (0, 1):
        if base < 0 or exponent.denominator > LONGEST_BITS:
            return None
        top, top_exact = gmpy2.iroot(base.numerator, exponent.denominator)
        bottom, bottom_exact = gmpy2.iroot(base.denominator, exponent.denominator)
        if not (top_exact and bottom_exact):
            return None
        base = Fraction(int(top), int(bottom))
    within_digits(height(base) * min(abs(exponent.numerator), 2 * LONGEST_BITS), name)
    return base**exponent.numerator
