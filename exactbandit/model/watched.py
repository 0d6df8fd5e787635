"""Calling a user's Python function so that no rounding, and no test on a symbol, goes unnoticed.

In floats, 1 - exp(-x) is exactly 1.0 at x = 100, which looks like an honest 1. So the function is given stand-ins
for numbers. Their arithmetic is exact, a float such as 0.5 beside them is read as its decimal, and they refuse to
become floats.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NoReturn

from ..base.containers import is_a
from ..base.enclosures import sign
from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.numbers import read_rational
from ..base.symbols import Scalar, to_sympy

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")


FAILURES = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What a user's function may raise at an argument that it does not expect."""


def described(error: Exception) -> str:
    return shorten(f"{type(error).__name__}({str(error)!r})", 120)


class Inexact(ArithmeticError):
    """The function computes in floats. The message says how that showed."""


class Watch:
    """What happened to the stand-ins during one call."""

    def __init__(self) -> None:
        self.fault: str | None = None
        self.escaped = False
        """Whether a plain number was taken out of one, so that its later history is unknown."""

    def stand_in(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self.stand_in, value))
        if type(value) in (int, Fraction):
            return _Number(value, watch=self)
        return _Expression(value, self) if is_a(value, "sympy.Expr") else value

    def refuse(self, fault: str) -> NoReturn:
        self.fault = fault  # kept, since the function may catch the error
        raise Inexact(fault)

    def plain(self, value: Any) -> Any:
        """The exact value of an operand."""
        if isinstance(value, _Number | _Expression):
            return value.exact
        if not _is_rounded(value):
            return value
        try:
            return read_rational(value, "a float")
        except InputError:
            self.refuse(f"computes with the inexact float {value}")

    def result(self, call: Callable[[], object]) -> Any:
        """What the call returns, unless rounding may have touched it."""
        try:
            value, again = call(), call()
        finally:
            if self.fault is not None:
                raise Inexact(self.fault)
        # A float that is written in the code, or kept in a table, is the same object each time. So is any that
        # sympy has computed before.
        if _is_rounded(value) and self.escaped and (again is not value or is_a(value, "sympy.Float")):
            self.refuse(f"computed the float {value}")
        value, again = self.plain(value), self.plain(again)
        # A function that draws random numbers would otherwise give a wrong value silently.
        if (isinstance(value, Rational) or is_a(value, "numpy.bool_", "sympy.Basic")) and value != again:
            raise ValueError("it gave two answers for one argument; return the expectation, and draw nothing")
        return value


def uncached(function: Callable[[Any], object]) -> Callable[[Any], object]:
    """The function under a ``functools`` cache, which would answer without using the stand-ins."""
    return getattr(function, "__wrapped__", function) if hasattr(function, "cache_clear") else function


def _is_rounded(value: object) -> bool:
    if isinstance(value, Rational):
        return False
    return isinstance(value, Real | Decimal) or is_a(value, "sympy.Float")


class _Number(Fraction):
    """A rational that stays exact. A whole one can also index a list."""

    exact: Fraction
    watch: Watch

    def __new__(cls, *parts: Any, watch: Watch | None = None) -> Any:
        if watch is None:
            return Fraction(*parts)  # a library, such as statistics, makes its answer of its argument's type
        number = super().__new__(cls, *parts)
        number.exact, number.watch = Fraction(*parts), watch
        return number

    def __copy__(self) -> _Number:
        return self

    def __deepcopy__(self, memo: object) -> _Number:
        return self

    def _escape(self) -> Fraction:
        self.watch.escaped = True
        return self.exact

    @property
    def numerator(self) -> int:
        return self._escape().numerator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._escape().as_integer_ratio()

    def __int__(self) -> int:  # type: ignore[override]
        return int(self._escape())

    def __index__(self) -> int:
        if self.exact.denominator != 1:
            raise TypeError(f"{self.exact} is not a whole number")
        return int(self)

    def __str__(self) -> str:
        return str(self._escape())

    __repr__ = __str__

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.exact)

    def __float__(self) -> float:
        self.watch.refuse("turns an exact number into a float")

    def _apply(self, operation: Callable[..., Any], *operands: Any) -> Any:
        result = operation(*map(self.watch.plain, operands))
        if isinstance(result, float | complex):
            self.watch.refuse("takes a power that is not rational")
        if is_a(result, "sympy.Expr", "numpy.generic", "numpy.ndarray"):
            self._escape()
            return result
        return self.watch.stand_in(result)

    def _compare(self, relation: Callable[[Any, Any], Any], other: Any) -> Any:
        if is_a(other, "sympy.Expr") and not other.is_Number:
            return _Expression(self.exact, self.watch)._compare(relation, other)
        if isinstance(other, float) and not math.isclose(self.exact, other, rel_tol=1e-9):
            return relation(self.exact, other)  # no rounding of the float could change this
        return relation(self.exact, self.watch.plain(other))


class _Expression:
    """An irrational or symbolic number. Its == is an equation, where sympy's would be silently false."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, exact: Scalar, watch: Watch) -> None:
        self.exact, self.watch = exact, watch

    def _sympy_(self) -> Any:
        self.watch.escaped = True
        return self.exact

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __float__(self) -> float:
        self.watch.refuse("turns an exact number into a float")

    def _apply(self, operation: Callable[..., Any], *operands: Any) -> Any:
        return self.watch.stand_in(operation(*(to_sympy(self.watch.plain(operand)) for operand in operands)))

    def _compare(self, relation: Callable[[Any, Any], Any], other: Any) -> Any:
        import sympy

        left, right = to_sympy(self.exact), to_sympy(self.watch.plain(other))
        if (left - right).is_number and right.is_finite:
            return relation(sign(read_scalar(left - right, "utility")), 0)  # sympy would decide it in floats
        return sympy.Rel(left, right, relation.__name__)


def _define_operators(kind: type) -> None:
    def define(name: str, method: Callable[..., Any]) -> None:
        setattr(kind, f"__{name}__", method)

    for name in _ARITHMETIC:
        operation = getattr(operator, name)
        define(name, lambda self, other, operation=operation: self._apply(operation, self, other))
        define(f"r{name}", lambda self, other, operation=operation: self._apply(operation, other, self))
    for name in _COMPARISONS:
        relation = getattr(operator, name)
        define(name, lambda self, other, relation=relation: self._compare(relation, other))
    for function in (operator.neg, operator.pos, operator.abs):
        define(function.__name__, lambda self, function=function: self._apply(function, self))
    if kind is _Number:
        for rounding in (math.floor, math.ceil, math.trunc):
            define(rounding.__name__, lambda self, rounding=rounding: self._apply(rounding, self))
        define("round", lambda self, places=None: self._apply(round, self, places))
        define("divmod", lambda self, other: self._apply(divmod, self, other))


_Number.__name__ = "Fraction"  # gmpy2 knows a Fraction by this name, and errors show it to users
_define_operators(_Number)
_define_operators(_Expression)
