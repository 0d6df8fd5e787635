"""Regions in a single symbol, which are intervals with algebraic ends. Nothing about them stays unknown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import groupby
from operator import and_

import flint
import sympy

from ..model.condition import ALLOWED
from ..regions.algebraic import Point, vanishes_at
from ..regions.embedding import atoms
from ..regions.piecewise import cut_by
from ..regions.span import LINE, Span, after, before
from ..regions.steps import Steps, cut_at
from .bound import Bound, within
from .clause import Clause, Test
from .piece import Piece
from .polynomials import Polynomials, in_one_variable
from .quotient import Element, numerator_of, same_sign


class OneSymbol:
    """The line of a symbol, within a domain."""

    def __init__(self, ring: Polynomials, symbol: sympy.Symbol, domain: Clause) -> None:
        self.ring, self.symbol = ring, symbol
        self._place = ring.generators.index(symbol)
        self._truth = cache(self._truth_of)
        self._domain = self._meet(Steps.constant(LINE, True), domain)
        spans = self._domain.where()
        self.whole = Span.of_cuts(spans[0].start, spans[-1].stop) if spans else None
        self.spans = cache(self._spans)

    @staticmethod
    def of(ring: Polynomials, domain: Clause) -> OneSymbol | None:
        """The line, if the domain's tests are rational functions of one symbol."""
        found = atoms_of(domain)
        if len(found) == 1 and (symbol := found.pop()).is_Symbol:
            return OneSymbol(ring, symbol, domain)
        return None

    def univariate(self, polynomial: flint.fmpq_mpoly) -> flint.fmpq_poly | None:
        """The polynomial, unless it has another variable."""
        others = (degree for place, degree in enumerate(polynomial.degrees()) if place != self._place)
        return None if any(degree > 0 for degree in others) else in_one_variable(polynomial, self._place)

    def vanishes(self, element: Element, x: Point) -> bool:
        """True only if it does."""
        polynomial = self.univariate(numerator_of(element))
        return polynomial is not None and vanishes_at(polynomial, x)

    def _truth_of(self, test: Test) -> Steps[bool]:
        if isinstance(test, Bound) and test.scalar == self.symbol:
            truths = [test.side * sign in ALLOWED[test.op] for sign in (-1, 0, 1)]
            return Steps([LINE.start, before(test.end), after(test.end), LINE.stop], truths).joined()
        walls = [self.univariate(same_sign(wall)) for wall in test.walls(self.ring)]
        return cut_by(wall for wall in walls if wall is not None).map(test.verdict).joined()

    def _meet(self, start: Steps[bool], tests: Iterable[Test]) -> Steps[bool]:
        return reduce(lambda steps, test: steps.combine(self._truth(test), and_).joined(), tests, start)

    def _spans(self, tests: Clause) -> list[Span]:
        """Where a clause holds."""
        return self._meet(self._domain, tests).where()

    def tidy(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The pieces from left to right, each on intervals. A point goes to every neighbour that is right there."""
        regions = [[span for tests in piece.clauses for span in self.spans(tests)] for piece in pieces]
        ends = (end for spans in regions for span in spans for end in (span.low, span.high))
        cells = cut_at((end for end in ends if not isinstance(end, float)), LINE)  # intervals are in the even places
        places = {cut: place for place, cut in enumerate(cells.cuts)}
        holding: list[list[int]] = [[] for _ in cells.values]
        for number, spans in enumerate(regions):
            for span in spans:
                for place in range(places[span.start], places[span.stop]):
                    holding[place].append(number)
        owned: dict[int, list[int]] = {}
        for place, numbers in enumerate(holding):
            owners, x = numbers[:1], cells.cuts[place].point
            if numbers and place % 2 and not isinstance(x, float):
                value = pieces[numbers[0]].expanded
                beside = dict.fromkeys(holding[place - 1][:1] + holding[place + 1][:1])
                owners = [k for k in beside if k in numbers or self.vanishes(pieces[k].expanded - value, x)] or owners
            for number in owners:
                owned.setdefault(number, []).append(place)
        result = []
        for number, own in owned.items():
            runs = ([place for _, place in run] for _, run in groupby(enumerate(own), lambda pair: pair[1] - pair[0]))
            spans = [Span.of_cuts(cells.cuts[run[0]], cells.cuts[run[-1] + 1]) for run in runs]
            clauses = [within(self.symbol, span, self.whole or LINE) for span in spans]
            result.append(Piece(pieces[number].form, clauses, self.ring))
        return result


def atoms_of(tests: Iterable[Test]) -> set[sympy.Expr]:
    return {atom for test in tests for scalar in test.scalars() for atom in atoms(scalar)}
