"""The ring of polynomials and their quotients."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cmp_to_key
from operator import itemgetter
from typing import Any

import flint
import sympy

from ..base.enclosures import linear_form
from ..base.errors import InputError
from ..base.flint_numbers import to_flint
from ..base.symbols import Scalar
from ..regions.embedding import atoms
from .quotient import Element, Quotient, numerator_of, quotient
from .rings import Ring


def context(variables: int) -> flint.fmpq_mpoly_ctx:
    return flint.fmpq_mpoly_ctx.get(("g", variables))


class Polynomials(Ring):
    """Rational functions of the atoms of some scalars. Each of the scalars in ``whole`` counts as one atom."""

    def __init__(self, scalars: Iterable[Scalar], whole: Iterable[Scalar] = (), quotients: bool = True) -> None:
        super().__init__()
        self.quotients = quotients
        found = sorted({atom for scalar in scalars for atom in atoms(scalar, quotients)}, key=sympy.default_sort_key)
        kept = (scalar for scalar in whole if not isinstance(scalar, Fraction))
        # flint needs at least one variable, so a ring of numbers gets one that it never uses.
        self.generators: tuple[sympy.Expr, ...] = tuple(dict.fromkeys([*found, *kept])) or (sympy.S.One,)
        self.context = context(len(self.generators))
        self.variables = dict(zip(self.generators, self.context.gens(), strict=True))
        self.only_symbols = all(generator.is_Symbol or generator == 1 for generator in self.generators)
        self._known |= {scalar: self.variables[scalar] for scalar in self.generators if scalar != 1}
        self._factors, self._term = cache(self._monomial), cache(self._product)  # pieces have many terms in common

    def number(self, number: Fraction) -> flint.fmpq_mpoly:
        return self.context.constant(to_flint(number))

    def atom(self, atom: sympy.Expr) -> Element:
        return self.variables[atom]

    def divide(self, numerator: Element, denominator: Element) -> Element:
        if self.is_zero(denominator):
            raise InputError("values: the formula divides by zero there")
        return quotient(numerator, denominator)

    def evaluate(self, polynomial: flint.fmpq_mpoly, values: Sequence[Any]) -> Element:
        if any(isinstance(value, Quotient) for value in values):
            result: Element = super().evaluate(polynomial, values)
            return result
        if all(value.is_constant() for value in values):
            return self.context.constant(polynomial(*map(constant_term, values)))
        return polynomial.compose(*values, ctx=self.context)

    def is_zero(self, element: Element) -> bool:
        """True only if it is. Atoms such as log(2) and log(4) may be related in a way that this misses."""
        top = numerator_of(element)
        return bool(top.is_zero()) or not (self.only_symbols or linear_form(self.expression(top)))

    def _monomial(self, powers: tuple[int, ...]) -> tuple[sympy.Expr, ...]:
        return sympy.Mul.make_args(sympy.Mul(*map(pow, self.generators, map(int, powers)))) if any(powers) else ()

    def _product(self, p: int, q: int, powers: tuple[int, ...]) -> tuple[tuple[int, ...], sympy.Expr]:
        """A term, with a key that roughly gives its place in sympy's order."""
        factors = self._factors(powers)
        if p != q:
            factors = sympy.Rational(p, q), *factors
        return (len(factors), q > 1, p, q), sympy.Mul(*factors, evaluate=not self.only_symbols)

    def expression(self, element: Element) -> sympy.Expr:
        """In sympy: a polynomial expanded, and a denominator in its factors."""
        if isinstance(element, Quotient):
            content, factors = element.denominator.factor()
            below = (self.expression(factor) ** -power for factor, power in factors)
            return sympy.Mul(self.expression(element.numerator / content), *below)
        rows = [self._term(int(c.p), int(c.q), powers) for powers, c in element.terms()]
        if not self.only_symbols:
            return sympy.Add(*(term for _, term in rows))
        # The terms are distinct, so sympy's search for like terms is skipped, which saves most of the time.
        # They only need its order, and its slow comparison has little to do once they are roughly sorted.
        rows.sort(key=itemgetter(0))
        terms = sorted((term for _, term in rows), key=cmp_to_key(sympy.Basic.compare))
        return sympy.Add(*terms, evaluate=False)


def in_one_variable(polynomial: flint.fmpq_mpoly, place: int) -> flint.fmpq_poly:
    """A polynomial that has no variable but the one in this place."""
    terms = {int(powers[place]): coefficient for powers, coefficient in polynomial.terms()}
    return flint.fmpq_poly([terms.get(k, 0) for k in range(max(terms, default=0) + 1)])


def constant_term(constant: flint.fmpq_mpoly) -> flint.fmpq:
    return flint.fmpq(0) if constant.is_zero() else constant.leading_coefficient()
