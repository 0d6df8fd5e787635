"""The value of a step function at any real constant that a user may give."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeVar

from flint import fmpq_poly

from ..base.enclosures import SIGN_BITS, enclose
from ..base.errors import UndecidedError
from ..base.flint_numbers import to_flint
from ..base.symbols import Scalar
from .algebraic import roots
from .span import after, before
from .steps import Steps

Value = TypeVar("Value")


def look_up(steps: Steps[Value], constant: Scalar, name: str) -> Value:
    """For steps on the whole line. An algebraic number is placed exactly, and any other by enclosures."""
    if isinstance(constant, Fraction):
        return steps.at(constant)
    for bits in SIGN_BITS:
        below, above = enclose(constant, bits, name)
        low, high = Fraction(below - 1, 2**bits), Fraction(above + 1, 2**bits)
        if len(near := steps.within(before(low), after(high))) == 1:
            return near.values[0]
        if constant.is_algebraic and len(found := roots(_minimal_polynomial(constant), low, high)) == 1:
            return steps.at(found[0])
    raise UndecidedError(f"{name}: enclosures at the precision cap do not tell this number from an end of the set")


def _minimal_polynomial(constant: Scalar) -> fmpq_poly:
    import sympy

    return fmpq_poly([to_flint(c) for c in reversed(sympy.minimal_polynomial(constant, polys=True).all_coeffs())])
