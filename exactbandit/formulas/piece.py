"""One piece of a formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import sympy

from ..base.collector import collector_paused
from ..base.errors import shorten
from .clause import Clause, Test, condition
from .polynomials import Polynomials
from .quotient import Element, numerator_of
from .trees import Form

if TYPE_CHECKING:
    from ..display.entries import Cell
    from .domain import Domain


class Piece:
    """A polynomial and the region of the domain where it is the value. Unpacks as (polynomial, condition).

    With symbolic Beta parameters, the polynomial is a quotient of two.
    """

    def __init__(self, form: Form, clauses: Sequence[Clause], ring: Polynomials, words: bool = False) -> None:
        self.form, self.clauses, self.ring = form, clauses, ring
        self.words = words  # whether its condition is read as "no other piece is greater"
        self.domain: Domain | None = None  # set once it is a piece of a whole formula

    @property
    def expanded(self) -> Element:
        element: Element = self.ring(self.form)
        return element

    @property
    def terms(self) -> int:
        return len(numerator_of(self.expanded))

    @cached_property
    @collector_paused()
    def polynomial(self) -> sympy.Expr:
        return self.ring.expression(self.expanded)

    @cached_property
    def condition(self) -> sympy.Basic:
        return condition(self.clauses)

    def __iter__(self) -> Iterator[sympy.Basic]:
        return iter((self.polynomial, self.condition))

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, Piece) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.polynomial)

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.polynomial, self.clauses, self.words), {"domain": self.domain}

    def region(self) -> Cell:
        """The condition in words and mathematics, for a table."""
        from ..display.formula_tables import region

        return region(self)

    def case(self, between: str = " if ") -> Cell:
        """The polynomial with its condition, for a place where the domain is stated apart."""
        return (self.polynomial, between, self.region()) if all(self.clauses) else self.polynomial

    def inline(self, between: str = " if ") -> Cell:
        from ..display.formula_tables import proviso

        where = self.domain and proviso(self.domain)
        return (self.case(between), ", for ", where) if where else self.case(between)

    def __str__(self) -> str:
        from ..display.entries import plain

        return plain(self.inline("  if  "))

    def __repr__(self) -> str:
        from ..display.markup import TYPESET_CHARACTERS

        return shorten(str(self), TYPESET_CHARACTERS)

    def _repr_html_(self) -> str:
        from ..display.markup import cell_html

        return cell_html(self.inline())

    def _repr_latex_(self) -> str:
        from ..display.export import cell_export

        return cell_export(self.inline())


def distinct_tests(pieces: Iterable[Piece]) -> set[Test]:
    return {test for piece in pieces for tests in piece.clauses for test in tests}


def _rebuilt(polynomial: sympy.Expr, clauses: Sequence[Clause], words: bool) -> Piece:
    """A ring takes the expression as it would a form."""
    return Piece(polynomial, clauses, Polynomials([polynomial]), words)
