"""What users gave, as text for messages and saved files. ``read_scalar`` reads a scalar back."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from .digits import write_rational
from .errors import InputError
from .symbols import Scalar


def write_scalar(value: Scalar) -> str:
    """The value in the grammar of typed formulas.

    >>> from exactbandit.base.expressions import read_scalar
    >>> write_scalar(read_scalar("1 - α^2/2 + exp(1)", "value"))
    '1 + exp(1) - alpha^2/2'
    """
    if isinstance(value, int | Fraction):
        return write_rational(value)
    return str(_printer().doprint(value)).replace("**", "^")


def write_values(named: Mapping[str, Scalar]) -> str:
    """Such as "alpha = 1/2, beta = t"."""
    return ", ".join(f"{name} = {write_scalar(value)}" for name, value in named.items())


@cache
def _printer() -> Any:
    from sympy import Add
    from sympy.printing.str import StrPrinter

    class Printer(StrPrinter):  # type: ignore[misc]
        def _print_Add(self, total: Any) -> str:
            """With what is added before what is subtracted, as in 1 - p - q."""
            terms = sorted(total.as_ordered_terms(), key=lambda term: bool(term.could_extract_minus_sign()))
            return str(super()._print_Add(Add(*terms, evaluate=False), order="none"))

        def _print_Exp1(self, _: Any) -> str:
            return "exp(1)"  # the grammar would read E as a symbol

        def _print_Rational(self, number: Any) -> str:
            return write_rational(number)  # Python's own conversion stops at 4,300 digits

        _print_Integer = _print_Rational

    return Printer()


def function_name(function: object, name: object, anonymous: str) -> str:
    """What a user's function is called: the name that they gave, or else its own, or `anonymous` if it has none."""
    if not isinstance(name, str | None):
        raise InputError(f"name: must be text, got {type(name).__name__}")
    return name or str(getattr(function, "__name__", "<lambda>")).replace("<lambda>", anonymous)
