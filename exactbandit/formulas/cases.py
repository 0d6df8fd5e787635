"""The tree that is one of several, by the region in which the point lies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..base.optional import all_known
from ..base.symbols import Scalar
from .clause import Clause
from .piece import Piece
from .rings import Ring
from .trees import Substitution, Tree

if TYPE_CHECKING:
    from .listing import Listing


class Cases(Tree):
    """Trees with a clause each. The clauses cover the domain, and where two hold their trees agree."""

    continuous = False

    def __init__(self, trees: Sequence[Tree], clauses: Sequence[Clause]) -> None:
        self.operands, self.clauses = trees, clauses
        self.listed = not any(tree.branches for tree in trees)

    @cached_property
    def size(self) -> int:
        return sum(tree.size for tree in self.operands)

    def own_scalars(self) -> Iterator[Scalar]:
        return (scalar for tests in self.clauses for test in tests for scalar in test.scalars())

    def value(self, ring: Ring) -> Any:
        return ring.cases([(tree, [tests]) for tree, tests in zip(self.operands, self.clauses, strict=True)])

    def substituted(self, put: Substitution) -> Cases:
        clauses = [tuple(test.substituted(put) for test in tests) for tests in self.clauses]
        return Cases([put.tree(tree) for tree in self.operands], clauses)

    def pieces(self, listing: Listing) -> list[Piece] | None:
        parts = all_known(map(listing.restricted, self.operands, self.clauses))
        return None if parts is None else list(chain(*parts))


def cases(trees: Sequence[Tree], clauses: Sequence[Clause]) -> Tree:
    """The same as ``Cases``, but that a lone case holds everywhere."""
    return trees[0] if len(trees) == 1 else Cases(trees, clauses)
