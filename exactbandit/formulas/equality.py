"""Whether a tree is zero at every point of its domain. Either answer is proved, and None means neither."""

from __future__ import annotations

from functools import cache

from sympy.core.function import AppliedUndef

from ..base.errors import InputError, UndecidedError
from ..base.symbols import Scalar
from .algebra import Constant, Operation, Polynomial
from .at_point import AtPoint
from .cases import Cases
from .cell_by_cell import on_open_cells
from .clause import Test, condition
from .listing import Listing
from .maximum import Maximum
from .piece import Piece
from .quotient import same_sign
from .trees import Point, Tree


def _is_nonzero(tree: Tree, scalars: list[Scalar], point: Point) -> bool:
    """True only if the tree has a value at the point, and that is not zero."""
    try:
        ring = AtPoint(scalars, point)
        value = ring(tree)
        # The values of an unknown function at distinct rational numbers can be anything.
        if all(isinstance(g, AppliedUndef) and all(x.is_Rational for x in g.args) for g in ring.generators):
            return not ring.is_zero(value)
        return ring.sign(value) != 0
    except (InputError, UndecidedError):  # it divides by zero there, or is too near zero to tell
        return False


def written_alike(first: Tree, second: Tree) -> bool:
    """Whether two trees are the same step for step, as a copy is."""

    @cache
    def alike(ours: Tree, theirs: Tree) -> bool:
        if ours == theirs:
            return True
        if type(ours) is not type(theirs) or len(ours.operands) != len(theirs.operands):
            return False
        if isinstance(ours, Polynomial) and isinstance(theirs, Polynomial):
            return ours.variables == theirs.variables and ours.polynomial == theirs.polynomial
        if isinstance(ours, Constant) and isinstance(theirs, Constant):
            return bool(ours.scalar == theirs.scalar)
        if isinstance(ours, Operation) and isinstance(theirs, Operation):
            own = ours.sign == theirs.sign
        elif isinstance(ours, Cases) and isinstance(theirs, Cases):
            own = all(condition([a]) == condition([b]) for a, b in zip(ours.clauses, theirs.clauses, strict=True))
        else:
            own = isinstance(ours, Maximum)
        return own and all(map(alike, ours.operands, theirs.operands))

    return alike(first, second)


def is_zero(tree: Tree, listing: Listing) -> bool | None:
    if not tree.branches and listing.ring.is_zero(listing.ring(tree)):
        return True
    scalars = [*tree.scalars(), *listing.domain.symbols]
    if any(_is_nonzero(tree, scalars, point) for point in listing.domain.points()):
        return False
    # Between whole numbers a formula may well differ from zero, so only a witness can refute it there.
    refutes = listing.ring.only_symbols and not listing.domain.kinds
    if (pieces := listing.of(tree)) is not None:
        left = [piece for piece in pieces if not _vanishes(piece, listing)]
        if not left:
            return True
        if refutes and len(listing.ring.generators) == 1 and listing.on_line(pieces):
            return False
    if (forms := on_open_cells(tree, listing)) is not None:
        if not all(listing.ring.is_zero(listing.ring(form)) for form in forms):
            return False if refutes else None
        if tree.continuous:
            return True
    return None


def _vanishes(piece: Piece, listing: Listing) -> bool:
    """True only if a piece is zero on all of its region."""
    if listing.ring.is_zero(piece.expanded):
        return True
    if line := listing.on_line([piece]):
        spans = [span for tests in piece.clauses for span in line.spans(tests)]
        return all(span.is_point and line.vanishes(piece.expanded, span.sample()) for span in spans)
    if piece.words:
        return False
    top = same_sign(piece.expanded)

    def forces_zero(test: Test) -> bool:
        wall = same_sign(test.walls(listing.ring)[-1])
        return test.op == "==" and not wall.is_zero() and top.gcd(wall) * wall.leading_coefficient() == wall

    if all(any(map(forces_zero, tests)) for tests in piece.clauses):
        return True
    return any(relation == "==" for _, relation in listing.domain.conditions) and listing.signs.of(top) == {0}
