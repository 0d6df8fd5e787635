"""The forms in which a utility can be given."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import Any

from ..base.containers import is_a, is_container, read_list, read_table
from ..base.digits import write_rational
from ..base.enclosures import sign
from ..base.errors import InputError, shorten
from ..base.expressions import read_function, read_scalar
from ..base.grammar import compares, parse
from ..base.numbers import Number, read_rational
from ..base.symbols import Scalar, symbol, to_sympy
from ..base.writing import write_scalar
from .objective import Objective
from .python_utility import PythonUtility
from .strategy import Strategy
from .substitution import Values, broken_assumption, free_symbols, substitute
from .utility import Utility, indicator


def _typeset(value: Scalar) -> str:
    from ..display.latex import math

    return math(value).latex


def _put(expression: Any, variable: Any, total: Scalar) -> Scalar:
    from ..base.sympy_input import substitute

    return substitute(expression, {variable: total}, f"utility at {shorten(write_scalar(total))}")


def abridged(entries: list[str]) -> str:
    return ", ".join(entries if len(entries) <= 8 else [*entries[:6], "...", entries[-1]])


class AtLeast(Utility):
    """The indicator of x >= k, whose expectation is P(fund + S_n >= k)."""

    may_have_symbols = False

    def __init__(self, k: Number) -> None:
        self.k = read_rational(k, "k")
        self.name = f"at least {write_rational(self.k)}"

    def _at(self, total: Scalar) -> object:
        return indicator(total >= self.k if free_symbols([total]) else sign(total - self.k) >= 0)

    def _latex(self) -> str:
        return rf"\mathbf{{1}}\{{x \ge {_typeset(self.k)}\}}"

    def __repr__(self) -> str:
        return f"at_least({write_rational(self.k)})"


class Exactly(Utility):
    """The indicator of a total of k, whose expectation is P(S_n = k)."""

    may_have_symbols = False

    def __init__(self, k: Fraction) -> None:
        self.k, self.name = k, f"exactly {write_rational(k)}"

    def _at(self, total: Scalar) -> object:
        return indicator(total == self.k)


class Total(Utility):
    """φ(x) = x."""

    name = "total payoff"
    may_have_symbols = False

    def _at(self, total: Scalar) -> object:
        return total

    def _latex(self) -> str:
        return "x"

    def __repr__(self) -> str:
        return "total"


class Tabulated(Utility):
    """A table {x: φ(x)}, or a list φ(0), φ(1), ... A total outside the table is an error."""

    def __init__(self, table: object, name: str | None = None) -> None:
        labelled = read_table(table, "utility")
        pairs = list(enumerate(read_list(table, "utility")) if labelled is None else labelled.items())
        self.values = {read_scalar(x, "a total in utility"): read_scalar(indicator(y), "utility") for x, y in pairs}
        if len(self.values) != len(pairs):
            raise InputError("utility: lists the same total twice")
        self.may_have_symbols = bool(free_symbols([*self.values, *self.values.values()]))
        shown = [f"{write_scalar(x)}: {write_scalar(y)}" for x, y in self.values.items()]
        self.name = str(name or "{" + abridged(shown) + "}")

    def _at(self, total: Scalar) -> object:
        if total not in self.values:
            raise InputError(f"utility: has no value for the total {write_scalar(total)}, which can be reached")
        return self.values[total]

    def subs(self, values: Values) -> Utility:
        return Tabulated({substitute(x, values): substitute(y, values) for x, y in self.values.items()})


class Written(Utility):
    """A formula in x, given as text."""

    may_have_symbols = False

    def __init__(self, text: str) -> None:
        self.function = read_function(text, "utility")
        self.name = " ".join(text.split())

    def _at(self, total: Scalar) -> object:
        if isinstance(total, Fraction):
            return self.function(total)
        if self.expression is None:
            raise InputError("utility: at a symbolic fund, give a comparison as at_least(k) or in sympy")
        return _put(to_sympy(self.expression), symbol("x"), total)

    @cached_property
    def expression(self) -> Scalar | None:
        """The formula in sympy, or None if it compares, which the grammar does only for numbers."""
        return None if compares(parse(self.name, "utility")) else read_scalar(self.name, "utility")

    def _latex(self) -> str | None:
        return None if self.expression is None else _typeset(self.expression)

    def __reduce__(self) -> tuple[Any, ...]:
        return Written, (self.name,)


class Expression(Utility):
    """A sympy expression or condition, in the symbol named x or else in its only symbol."""

    def __init__(self, expression: Any, variable: Any = None) -> None:
        self.expression = to_sympy(read_scalar(indicator(expression), "utility"))
        free = free_symbols([self.expression])
        variables = [s for s in free if s.name == "x"] or list(free) or [symbol("x")]
        if variable is None and len(variables) > 1:
            raise InputError("utility: it has several symbols: name the total x, or pass a function")
        self.variable = variables[0] if variable is None else variable
        self.may_have_symbols = any(s != self.variable for s in free)
        self.name = write_scalar(expression)

    def _at(self, total: Scalar) -> object:
        # sympy has already simplified by what it assumed, as |x| to x for a positive x. A continuous
        # simplification holds at 0 too, and any other has left no trace.
        if total != 0 and (fact := broken_assumption(self.variable, total)):
            raise InputError(
                f"utility: its symbol {self.variable} is assumed to be {fact}, but the total {write_scalar(total)} "
                "can be reached; use a plain or a real symbol"
            )
        return _put(self.expression, self.variable, total)

    def _latex(self) -> str:
        return _typeset(self.expression.subs(self.variable, symbol("x")))


total = Total()


def at_least(k: Number) -> Utility:
    """The utility that is 1 from k upwards and 0 below, so that a value is P(fund + S_n >= k).

    >>> [int(at_least(2)(x)) for x in range(4)]
    [0, 0, 1, 1]
    """
    return AtLeast(k)


def read_utility(utility: Any) -> Utility:
    """A utility from a formula in x, a sympy expression or function, a Python function, a list or a dict.

    >>> [str(read_utility(u)(2)) for u in ("x^2", lambda x: x / 3, [5, 6, 7], {2: "1/2"})]
    ['4', '2/3', '7', '1/2']
    """
    if isinstance(utility, Utility):
        return utility
    if isinstance(utility, Objective):
        raise InputError(f"utility: this question needs a function of the total, and {utility.name} is not one")
    if isinstance(utility, Strategy):
        raise InputError("utility: got a strategy; the arguments may be in the wrong order")
    if utility is at_least:
        raise InputError("utility: at_least needs its threshold, as in at_least(3)")
    if isinstance(utility, str):
        return total if utility.strip() in ("total", "x") else Written(utility)
    if is_a(utility, "sympy.FunctionClass", "sympy.Lambda"):
        if 1 not in utility.nargs:
            raise InputError(f"utility: the function {shorten(str(utility))} must take one argument, the total")
        variable = utility.variables[0] if is_a(utility, "sympy.Lambda") else symbol("x")
        if variable.is_Dummy:  # as in the distribution functions of sympy.stats
            variable = symbol(f"_{variable.name}") if symbol("x") in utility.free_symbols else symbol("x")
        return Expression(utility(variable), variable)
    if is_a(utility, "builtins.bool", "sympy.logic.boolalg.BooleanAtom"):
        raise InputError(
            f"utility: the condition is already {utility}, by Python's == or by what its symbol assumes; "
            'write it as text, as in "x == 1"'
        )
    if is_container(utility) and not callable(utility):
        return Tabulated(utility)
    if is_a(utility, "sympy.Basic"):
        return Expression(utility)
    if callable(utility):
        return PythonUtility(utility)
    raise InputError(
        f"utility: expected at_least(k), total, a formula, function or table, got {type(utility).__name__}"
    )
