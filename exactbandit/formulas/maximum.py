"""The tree that is the greatest of several. Its pieces are the values of the strategies that no other dominates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..base.optional import all_known
from ..regions.piecewise import maximum
from ..regions.steps import Steps
from .algebra import univariate
from .bound import within
from .known_signs import KnownSigns
from .none_greater import NoneGreater
from .piece import Piece
from .polytope import Polytope
from .quotient import Quotient
from .rings import Ring
from .trees import Substitution, Tree
from .undominated import Plans, distinct, leaves
from .walls import wall_of

if TYPE_CHECKING:
    from .listing import Listing


class Maximum(Tree):
    """The greatest of trees, each of which is a sum of polynomials and of such maxima."""

    def __init__(self, options: Sequence[Tree]) -> None:
        self.operands = options

    @cached_property
    def size(self) -> int:
        return sum(option.size for option in self.operands)

    def value(self, ring: Ring) -> Any:
        return ring.maximum(self.operands)

    def substituted(self, put: Substitution) -> Maximum:
        return Maximum([put.tree(option) for option in self.operands])

    def pieces(self, listing: Listing) -> list[Piece] | None:
        if (along := _along_a_line(self, listing)) is not None:
            return along
        parts = all_known(Plans(self, listing, part).undominated(self) for part in _parts_of_domain(self, listing))
        if parts is None:
            return None
        plans = distinct(list(chain(*parts)), listing)
        return [Piece(plan, NoneGreater(plan, plans), listing.ring, words=len(plans) > 2) for plan in plans]


def greatest(options: Sequence[Tree], signs: KnownSigns) -> Tree:
    """Their maximum, without any polynomial that another is known to equal or exceed."""

    def exceeds(first: Tree, second: Tree) -> bool:
        return not (first.branches or second.branches) and -1 not in signs.of(signs.ring(first) - signs.ring(second))

    kept: list[Tree] = []
    for option in options:
        if not any(exceeds(other, option) for other in kept):
            kept = [*(other for other in kept if not exceeds(option, other)), option]
    return kept[0] if len(kept) == 1 else Maximum(kept)


def _along_a_line(tree: Maximum, listing: Listing) -> list[Piece] | None:
    """The pieces, if all are polynomials in one symbol."""
    line, ring = listing.line, listing.ring
    if line is None or line.whole is None:
        return None
    whole, values = line.whole, (ring(leaf) for leaf in leaves(tree))
    if any(isinstance(value, Quotient) or line.univariate(value) is None for value in values):
        return None

    @cache
    def steps(subtree: Tree) -> Steps[Any]:
        if not subtree.branches:
            return Steps.constant(whole, line.univariate(ring(subtree)))
        operands = [steps(operand) for operand in subtree.operands]
        return maximum(operands) if isinstance(subtree, Maximum) else operands[0] + operands[1]

    return [Piece(univariate(line.symbol, p), [within(line.symbol, span, whole)], ring) for span, p in steps(tree)]


def _parts_of_domain(tree: Maximum, listing: Listing) -> list[Polytope]:
    """The domain, cut along a plane such as alpha = beta if most last pulls turn on it. Each side prunes far more."""
    ring, signs = listing.ring, listing.signs
    last = [t.operands for t in tree.subtrees() if isinstance(t, Maximum) and not any(o.branches for o in t.operands)]
    planes, counts = {}, Counter[str]()
    for first, second, *_ in last:
        lead = ring(first) - ring(second)
        if isinstance(lead, Quotient):
            continue
        for factor, _ in lead.factor()[1]:
            if factor.total_degree() == 1 and {-1, 1} <= signs.of_factor(factor):
                planes[wall_of(factor)[0]] = factor
                counts[wall_of(factor)[0]] += 1
    for wall, count in counts.most_common(1):
        if 2 * count > len(last):
            return signs.polytope.cut(planes[wall])
    return [signs.polytope]
