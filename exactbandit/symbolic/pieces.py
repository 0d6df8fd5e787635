"""The pieces of a formula, and the merging of those that are equal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import sympy

from ..base.collector import collector_paused
from ..typeset.latex import Math, math
from .inequalities import Clause, condition
from .line import tidy
from .rings import Form, Polynomials

Part = tuple[Form, list[Clause]]  # a polynomial, and the clauses of the region where it holds


class Piece:
    """A polynomial and the region where it is the value. Unpacks as (polynomial, condition), like sympy's."""

    def __init__(self, form: Form, clauses: list[Clause], ring: Polynomials) -> None:
        self.form, self.clauses, self._ring = form, clauses, ring

    @cached_property
    def expanded(self) -> Any:
        return self.form(self._ring)

    @cached_property
    @collector_paused()
    def polynomial(self) -> sympy.Expr:
        return self._ring.expression(self.expanded)

    @cached_property
    def condition(self) -> Any:
        return condition(self.clauses)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.polynomial, self.condition))

    def region(self) -> tuple[Math | str, ...]:
        """The condition in words and mathematics, for a table."""
        words: list[Math | str] = []
        for tests in self.clauses:
            for place, test in enumerate(tests):
                words += [", " if place else "; or ", math(test.relation)]
        return tuple(words[1:]) or ("everywhere",)

    def __repr__(self) -> str:
        return f"{math(self.polynomial)}  if  {''.join(map(str, self.region()))}"

    def _repr_latex_(self) -> str:
        region = "".join(part if isinstance(part, str) else f"${part.latex}$" for part in self.region())
        return f"${math(self.polynomial).latex}$ where {region}"


@collector_paused()
def merged(parts: Iterable[Part], ring: Polynomials, domain: Clause) -> list[Piece]:
    """One piece for each distinct polynomial whose region is not empty."""
    probe = ring.probe()
    pieces: list[Piece] = []
    alike: dict[Any, list[Piece]] = defaultdict(list)
    for form, clauses in parts:
        piece, candidates = Piece(form, clauses, ring), alike[form(probe)]
        twin = next((other for other in candidates if other.expanded == piece.expanded), None)
        if twin:
            twin.clauses = [*twin.clauses, *clauses]
        else:
            candidates.append(piece)
            pieces.append(piece)
    for piece, clauses in zip(pieces, tidy([piece.clauses for piece in pieces], domain), strict=True):
        distinct = {frozenset(tests): tests for tests in clauses}
        piece.clauses = [tests for key, tests in distinct.items() if not any(other < key for other in distinct)]
    pieces = [piece for piece in pieces if piece.clauses]
    if len(pieces) == 1:
        pieces[0].clauses = [()]
    return pieces
