"""Scalars as polynomials in one symbol."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq_poly

from ..base.errors import InputError, shorten
from ..base.flint_numbers import to_flint
from ..base.optional import all_known
from ..base.symbols import Scalar, to_sympy
from ..base.writing import write_scalar
from .embedding import Embedding

if TYPE_CHECKING:
    import sympy


class LineRing(Embedding):
    """Call it on a scalar for its polynomial, which must have rational coefficients."""

    quotients = False

    def __init__(self, symbol: sympy.Symbol) -> None:
        super().__init__()
        self.symbol = symbol

    def number(self, number: Fraction) -> fmpq_poly:
        return fmpq_poly([to_flint(number)])

    def atom(self, atom: sympy.Expr) -> fmpq_poly:
        if atom != self.symbol:
            raise InputError(not_a_polynomial(atom))
        return fmpq_poly([0, 1])

    def degree(self, scalar: Scalar) -> int | None:
        """A bound on the degree, found without expanding. None unless it is such a polynomial as written."""
        if isinstance(scalar, Fraction) or scalar.is_Rational:
            return 0
        if scalar == self.symbol:
            return 1
        if scalar.is_Pow and scalar.exp.is_Integer and scalar.exp >= 0:
            base = self.degree(scalar.base)
            return None if base is None else base * int(scalar.exp)
        if not (scalar.is_Add or scalar.is_Mul) or (degrees := all_known(map(self.degree, scalar.args))) is None:
            return None
        return max(degrees) if scalar.is_Add else sum(degrees)

    def expression(self, polynomial: fmpq_poly) -> sympy.Expr:
        import sympy

        return sympy.Add(*(to_sympy(c) * self.symbol**power for power, c in enumerate(polynomial.coeffs())))


def not_a_polynomial(scalar: Scalar) -> str:
    return (
        f"an exact answer in one symbol needs polynomials with rational values as coefficients, and "
        f"{shorten(write_scalar(scalar))} is not one"
    )
