"""A tree multiplied out into pieces: one for each distinct polynomial whose region is not known to be empty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TypeAlias

from ..base.collector import collector_paused
from ..base.limits import MAX_LISTED_PAIRS, MAX_LISTED_TESTS, MAX_ROOTED_TESTS, MAX_SIGNED_TESTS
from ..regions.span import Span
from .bound import Bound
from .clause import Clause, rewritten, simplified
from .domain import Domain
from .known_signs import KnownSigns
from .none_greater import NoneGreater, plans_of
from .one_symbol import OneSymbol, atoms_of
from .piece import Piece, distinct_tests
from .polynomials import Polynomials
from .residues import Residues
from .trees import Tree
from .walls import Walls, implies, meet

Overlap: TypeAlias = tuple[Piece, Piece, Sequence[Clause]]


class Listing:
    """The pieces of a tree and of its subtrees, on a domain."""

    def __init__(self, tree: Tree, domain: Domain) -> None:
        self.domain = domain
        self.ring, self.residues = Polynomials([*tree.scalars(), *domain.scalars()]), Residues()
        self._known: dict[Tree, list[Piece] | None] = {}
        self.walls = Walls(self.ring)
        self._settled = cache(lambda test: self.signs.settled(test))  # the signs are found only if they are needed

    @cached_property
    def signs(self) -> KnownSigns:
        return KnownSigns(self.ring, self.domain.conditions)

    @cached_property
    def line(self) -> OneSymbol | None:
        """The line of the only symbol that can decide a region, if there is one."""
        return OneSymbol.of(self.ring, self.domain.tests)

    def on_line(self, pieces: Sequence[Piece]) -> OneSymbol | None:
        """That line, if the regions of these pieces can be cut out of it."""
        if self.line is None or any(piece.words for piece in pieces):
            return None
        tests = distinct_tests(pieces)
        if sum(not isinstance(test, Bound) for test in tests) > MAX_ROOTED_TESTS:
            return None
        return self.line if atoms_of(tests) <= {self.line.symbol} else None

    @collector_paused()
    def of(self, tree: Tree) -> list[Piece] | None:
        """The pieces, or None if they are too many."""
        if tree not in self._known:
            pieces = tree.pieces(self)
            self._known[tree] = None if pieces is None else self._tidied(self.merged(pieces), tree)
        return self._known[tree]

    def merged(self, pieces: Sequence[Piece]) -> list[Piece]:
        """One piece for each distinct polynomial."""
        if len(pieces) == 1:
            return list(pieces)
        distinct: list[Piece] = []
        alike: dict[int, list[int]] = defaultdict(list)
        for piece in pieces:
            places = [] if piece.words else alike[int(self.residues(piece.form))]
            twin = next((k for k in places if distinct[k].expanded == piece.expanded), None) if places else None
            if twin is None:
                places.append(len(distinct))
                distinct.append(piece)
            else:
                distinct[twin] = Piece(distinct[twin].form, [*distinct[twin].clauses, *piece.clauses], self.ring)
        return distinct

    def _tidied(self, pieces: list[Piece], tree: Tree) -> list[Piece]:
        if len(pieces) > 1 and (line := self.on_line(pieces)):
            pieces = line.tidy(pieces)
        elif len(pieces) > 1 and not any(piece.words for piece in pieces):
            if tree.listed and self.domain.assumed:
                pieces = self._within_domain(pieces)
            pieces = [p if len(p.clauses) == 1 else Piece(p.form, simplified(p.clauses), self.ring) for p in pieces]
        return [Piece(pieces[0].form, [()], self.ring)] if len(pieces) == 1 else pieces

    def _within_domain(self, pieces: list[Piece]) -> list[Piece]:
        """Without the tests and the clauses that the user's assumptions settle."""
        if len(distinct_tests(pieces)) > MAX_SIGNED_TESTS:
            return pieces
        possible = ((piece, rewritten(piece.clauses, self._settled)) for piece in pieces)
        return [Piece(piece.form, clauses, self.ring) for piece, clauses in possible if clauses]

    def _cases(self, tree: Tree) -> list[tuple[Piece, Clause]] | None:
        pieces = self.of(tree)
        if pieces is None or sum(piece.words for piece in pieces) ** 2 > MAX_LISTED_TESTS:
            return None
        return [(piece, tests) for piece in pieces for tests in piece.clauses]

    def restricted(self, tree: Tree, tests: Clause) -> list[Piece] | None:
        """The pieces of a tree, where a clause holds."""
        if not all(self.walls.sides(tests).values()):
            return []
        tests, pieces = tuple(filter(self.walls.varies, tests)), self.of(tree)
        if pieces and pieces[0].words and tests and (plans := plans_of(pieces)):
            pairs = zip(pieces, plans, strict=True)
            return [Piece(piece.form, NoneGreater(plan, plans, tests), self.ring, words=True) for piece, plan in pairs]
        cases = self._cases(tree)
        if cases is None:
            return None
        found = ((piece, self.walls.both(tests, own)) for piece, own in cases)
        return [Piece(piece.form, [both], self.ring) for piece, both in found if both is not None]

    def overlaps(self, left: Tree, right: Tree) -> list[Overlap] | None:
        """Pairs of a piece of each tree, whose common regions cover the domain."""
        first, second = self.of(left), self.of(right)
        if first is None or second is None:
            return None
        if len(first) == 1 or len(second) == 1:
            return [(a, b, b.clauses if len(first) == 1 else a.clauses) for a in first for b in second]
        ours, theirs = self._cases(left), self._cases(right)
        if ours is None or theirs is None:
            return None
        if line := self.on_line([*first, *second]):
            return list(_on_a_line(line, ours, theirs))
        rivals = [(piece, tests, self.walls.sides(tests)) for piece, tests in theirs]
        twins = {frozenset(sides.items()): piece for piece, _, sides in rivals}
        found: list[Overlap] = []
        for piece, tests in ours:
            sides = self.walls.sides(tests)
            # Any piece that holds is right, so one that holds on all of this region is enough.
            if twin := twins.get(frozenset(sides.items())):
                found.append((piece, twin, [tests]))
            elif len(ours) * len(theirs) > MAX_LISTED_PAIRS:
                return None
            elif around := next((other for other, _, more in rivals if implies(sides, more)), None):
                found.append((piece, around, [tests]))
            else:
                for other, more, more_sides in rivals:
                    if meet(sides, more_sides):
                        found.append((piece, other, [self.walls.extended(tests, sides, more)]))
        return found


def _on_a_line(
    line: OneSymbol, ours: list[tuple[Piece, Clause]], theirs: list[tuple[Piece, Clause]]
) -> Iterator[Overlap]:
    """The pairs whose intervals meet, found in one sweep."""
    spans = [
        (span, side, case)
        for side, cases in enumerate((ours, theirs))
        for case in cases
        for span in line.spans(case[1])
    ]
    spans.sort(key=lambda entry: entry[0].start)
    reaching: list[tuple[Span, int, tuple[Piece, Clause]]] = []
    for span, side, case in spans:
        reaching = [entry for entry in reaching if entry[0].stop > span.start]
        for _, other_side, other in reaching:
            if other_side != side:
                (a, tests), (b, more) = (other, case) if side else (case, other)
                yield a, b, [(*tests, *more)]
        reaching.append((span, side, case))
