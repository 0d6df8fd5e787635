"""Numbers, symbols and formulas as users give them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .arithmetic import evaluate
from .containers import is_a, is_container, read_list
from .digits import write_rational
from .errors import InputError, shorten
from .grammar import names, parse, parse_list
from .numbers import read_rational
from .symbols import Scalar


def read_scalar(value: Any, name: str) -> Scalar:
    """A Fraction if the value is rational, and otherwise an exact sympy expression.

    >>> read_scalar("1 − 70%", "beta"), read_scalar("1 - α", "beta")
    (Fraction(3, 10), 1 - alpha)
    """
    if isinstance(value, str):
        return evaluate(parse(value, name), name)
    if not is_a(value, "sympy.Basic"):
        return read_rational(value, name)
    from .sympy_input import read_expression

    return read_expression(value, name)


def read_scalars(value: Any, name: str) -> list[Scalar]:
    """The entries of a sequence, or of text with commas. A single value gives a list of one.

    >>> read_scalars("1/2, p, 1/2 - p", "prior")
    [Fraction(1, 2), p, 1/2 - p]
    """
    if isinstance(value, str):
        return [evaluate(tree, name) for tree in parse_list(value, name)]
    if not is_container(value):
        return [read_scalar(value, name)]
    return [read_scalar(entry, f"{name}[{index}]") for index, entry in enumerate(read_list(value, name))]


def read_function(text: str, name: str) -> Callable[[Fraction], Scalar]:
    """The function given by a formula in x. A comparison has the value 1 where it holds, and 0 elsewhere.

    >>> utility = read_function("min(x, 3)/2 + (x == 1)", "utility")
    >>> [str(utility(Fraction(x))) for x in range(5)]
    ['0', '3/2', '1', '3/2', '3/2']
    """
    tree = parse(text, name)
    if unknown := sorted(names(tree) - {"x"}):
        hint = "; write exp(...) for a power of e" if unknown[0] in ("e", "E") else ""
        raise InputError(f'{name}: expected a formula in x, but it has the name "{shorten(unknown[0])}"{hint}')

    def function(x: Fraction) -> Scalar:
        x = read_rational(x, "x")
        return evaluate(tree, f"{name} at x = {shorten(write_rational(x))}", {"x": x})

    return function
