"""The ring of exact values at one point."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from ..base.enclosures import sign
from ..base.errors import UndecidedError
from ..base.numerators import to_fraction
from ..base.symbols import Scalar, from_sympy
from ..regions.embedding import atoms
from .clause import Test
from .polynomials import Polynomials, constant_term
from .quotient import Element, Quotient, same_sign
from .rings import Case
from .trees import Form, Point, Substitution


class AtPoint(Polynomials):
    """Exact values after a substitution. What is left of the atoms stays a polynomial, as log(2) does."""

    def __init__(self, scalars: Iterable[Scalar], point: Point) -> None:
        self._put = Substitution(point)
        super().__init__(self._put(atom) for scalar in scalars for atom in atoms(scalar))
        self._known = {}  # a symbol that is left may itself be substituted for, as in a swap
        self._after = Polynomials(self.generators)
        self.holds = cache(self._holds)

    def atom(self, atom: sympy.Expr) -> Element:
        value: Element = self._after(self._put(atom))
        return value

    def rational(self, element: Element) -> Fraction | None:
        if isinstance(element, Quotient) or not element.is_constant():
            return None
        return to_fraction(constant_term(element))

    def scalar(self, element: Element) -> Scalar:
        """A Fraction, or an expanded expression."""
        number = self.rational(element)
        return from_sympy(sympy.expand(self.expression(element))) if number is None else number

    def sign(self, element: Element) -> int:
        number = self.rational(element)
        if number is not None:
            return sign(number)
        return sign(self.expression(same_sign(element)), "the point")

    def _holds(self, test: Test) -> bool:
        return test.holds(self)

    def greatest(self, forms: Sequence[Form]) -> int:
        """The place of the first greatest."""
        best = 0
        for place, form in enumerate(forms):
            if self.sign(self(form) - self(forms[best])) > 0:
                best = place
        return best

    def holding(self, cases: Iterable[Case]) -> int:
        """The place of the first case that holds, or -1."""
        found = (k for k, (_, clauses) in enumerate(cases) if any(all(map(self.holds, tests)) for tests in clauses))
        return next(found, -1)

    def maximum(self, forms: Sequence[Form]) -> Any:
        return self(forms[self.greatest(forms)])

    def cases(self, cases: Sequence[Case]) -> Any:
        if (place := self.holding(cases)) < 0:
            raise UndecidedError("no piece of the formula holds at this point")
        return self(cases[place][0])
