"""The region of a piece of a maximum."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from .clause import Clause
from .sign import Sign
from .trees import Tree

if TYPE_CHECKING:
    from .at_point import AtPoint
    from .in_floats import Arrays
    from .piece import Piece


@dataclass(frozen=True, eq=False)
class NoneGreater(Sequence[Clause]):
    """One clause: that some tests hold, and no plan is greater than this one. It is long, so it is made on request."""

    own: Tree
    plans: Sequence[Tree]
    tests: Clause = ()

    def __len__(self) -> int:
        return 1

    @overload
    def __getitem__(self, index: int) -> Clause: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Clause]: ...
    def __getitem__(self, index: int | slice) -> Clause | Sequence[Clause]:
        return [(*self.tests, *(Sign(self.own, plan) for plan in self.plans if plan is not self.own))][index]


def plans_of(pieces: Sequence[Piece]) -> Sequence[Tree] | None:
    """If these are the pieces of one maximum, the plan of each. The piece that holds is that of the greatest."""
    first = pieces[0].clauses
    if isinstance(first, NoneGreater) and not first.tests and len(first.plans) == len(pieces):
        return first.plans
    return None


def piece_holding(pieces: Sequence[Piece], points: AtPoint | Arrays) -> Any:
    """The place of a piece that holds at a point, or -1. For an array of points, an array of those."""
    if plans := plans_of(pieces):
        return points.greatest(plans)
    return points.holding([(piece.form, piece.clauses) for piece in pieces])
