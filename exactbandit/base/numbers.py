"""Numbers, however they are typed, as exact rationals."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Real
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from .arithmetic import evaluate
from .containers import is_a
from .digits import not_too_long, read_decimal, write_rational
from .errors import InputError, shorten
from .floats import FLOATS, read_float
from .grammar import parse
from .numerators import to_fraction
from .symbols import Scalar
from .writing import write_scalar

if TYPE_CHECKING:
    import sympy


Number: TypeAlias = "int | Fraction | str | float | Decimal | sympy.Expr"
"""A number in any of the forms of docs/input.md. Where symbols are allowed, also a name or a formula."""
Horizon: TypeAlias = SupportsIndex | str

_RATIONALS = (
    *("builtins.int", "fractions.Fraction", "numpy.integer", "gmpy2.mpz", "gmpy2.mpq", "flint.fmpz", "flint.fmpq"),
    *("sympy.Rational", "sympy.external.pythonmpq.PythonMPQ"),
)


def read_rational(value: Any, name: str) -> Fraction:
    """The rational that `value` stands for. Errors call the argument `name`.

    >>> {read_rational(value, "alpha") for value in ["7/10", ".7", "7e-1", "70%", 0.7]}
    {Fraction(7, 10)}
    >>> read_rational(2 / 3, "alpha")
    Traceback (most recent call last):
    exactbandit.base.errors.InputError: alpha: the float 0.66... is not a short decimal; ... such as "2/3"
    """
    if type(value) is int or type(value) is Fraction:  # the usual case, which small jobs cannot afford to test for last
        return not_too_long(value if type(value) is Fraction else Fraction(value), name)
    if isinstance(value, str):
        result = evaluate(parse(value, name), name)
        if not isinstance(result, Fraction):
            raise InputError(f'{name}: expected a rational number, got "{shorten(value)}"')
        return result
    if is_a(value, "numpy.ndarray") and type(value).__name__ == "ndarray" and value.ndim == 0:
        value = value[()]  # a subclass would lose its mask or its unit here
    if is_a(value, "builtins.bool", "numpy.bool_"):
        raise InputError(f"{name}: expected a number, got the boolean {value}")
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise InputError(f"{name}: expected a finite number, got {value}")
        return read_decimal(str(value), name)
    # NumPy counts a duration among its integers.
    if is_a(value, *_RATIONALS) and not is_a(value, "numpy.timedelta64"):
        return not_too_long(to_fraction(value), name)
    if is_a(value, *FLOATS):
        return read_float(value, name)
    raise InputError(f"{name}: expected a rational number, got {_describe(value)}")


def read_probability(value: Any, name: str) -> Fraction:
    """A rational in [0, 1].

    >>> read_probability("70", "alpha")
    Traceback (most recent call last):
    exactbandit.base.errors.InputError: alpha: a probability must lie in [0, 1], got 70
    """
    q = read_rational(value, name)
    if not 0 <= q <= 1:
        raise not_a_probability(q, name)
    return q


def not_a_probability(value: Scalar, name: str) -> InputError:
    return InputError(f"{name}: a probability must lie in [0, 1], got {shorten(write_scalar(value))}")


def read_integer(value: Any, name: str, minimum: int | None = None) -> int:
    """A whole number, at least `minimum`.

    >>> read_integer("1e2", "horizon", minimum=0)
    100
    """
    q = read_rational(value, name)
    if q.denominator != 1:
        raise InputError(f"{name}: expected a whole number, got {shorten(write_rational(q))}")
    if minimum is not None and q < minimum:
        raise InputError(f"{name}: must be at least {minimum}, got {shorten(write_rational(q))}")
    return q.numerator


def _describe(value: object) -> str:
    if is_a(value, "flint.arb", "mpmath.ctx_iv.ivmpf", "exactbandit.base.interval.Interval"):
        return "an interval; write the exact number as text"
    if is_a(value, "numpy.ma.MaskedArray"):
        return "a masked value"
    if isinstance(value, Complex) and not isinstance(value, Real):
        return "a complex number"
    if value is None or is_a(value, "sympy.Atom"):
        return shorten(str(value))
    return f"an object of type {type(value).__name__}"
