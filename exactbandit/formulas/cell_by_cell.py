"""Arithmetic on a few lists of pieces, read on each open cell into which all their walls cut the domain."""

from __future__ import annotations

from contextlib import suppress

from ..base.errors import InputError, UndecidedError
from ..base.numerators import to_fraction
from .algebra import Combined, Operation
from .at_point import AtPoint
from .known_signs import KnownSigns
from .listing import Listing
from .one_symbol import atoms_of
from .open_cells import open_cells
from .piece import Piece, distinct_tests
from .polynomials import Polynomials
from .quotient import same_sign
from .trees import Form, Tree

_SMALL_SUM = 400  # cells: those of the law of five pulls
_MOST_PLANS = 20  # of a maximum, since each two of them have a wall
_QUICK_PIECES = 8000  # a display does not wait for the pieces of a formula that may have more


def _operands(tree: Tree) -> list[Tree]:
    """The subtrees that branch and are joined by arithmetic alone."""
    if not tree.branches:
        return []
    if isinstance(tree, Operation):
        return list(dict.fromkeys(found for operand in tree.operands for found in _operands(operand)))
    return [tree]


def _local_form(tree: Tree, listing: Listing, point: AtPoint) -> Form | None:
    """The polynomial of a piece that holds at a point."""
    if not tree.branches:
        return tree
    if isinstance(tree, Operation):
        left, right = (_local_form(operand, listing, point) for operand in tree.operands)
        return left and right and Combined(tree.sign, left, right)
    pieces = listing.of(tree) or []
    place = point.holding((piece.form, piece.clauses) for piece in pieces)
    return pieces[place].form if place >= 0 else None


def on_open_cells(tree: Tree, listing: Listing) -> list[Form] | None:
    """The tree's polynomial on each open cell of its walls, if those cells can be found and are dense in the domain.

    They are dense if the domain is convex and has an inside.
    """
    tests = set()
    for operand in _operands(tree):
        pieces = listing.of(operand)
        if pieces is None or sum(piece.words for piece in pieces) > _MOST_PLANS:
            return None
        tests |= distinct_tests(pieces)
    where = listing.domain
    ring = Polynomials(atoms_of([*tests, *where.tests]))
    bounds = [same_sign(ring(expression)) for expression, _ in where.conditions]
    if not ring.only_symbols or not tests or any(bound.total_degree() > 1 for bound in bounds):
        return None
    walls = [same_sign(wall) for test in tests for wall in test.walls(ring)]
    samples = open_cells(ring, KnownSigns(ring, where.conditions).polytope, [*walls, *bounds])
    forms = []
    for sample in samples or ():
        point = AtPoint(ring.generators, {s: to_fraction(sample[k]) for k, s in enumerate(ring.generators)})
        if all(map(point.holds, where.tests)) and (form := _local_form(tree, listing, point)):
            forms.append(form)
    return forms or None


def _is_small_sum(tree: Tree) -> bool:
    """Whether it is arithmetic on short lists of pieces, whose open cells take about a second to find."""
    operands = _operands(tree)
    listed = isinstance(tree, Operation) and all(operand.listed for operand in operands)
    return listed and sum(operand.size for operand in operands) <= _SMALL_SUM


def only_piece(tree: Tree, listing: Listing) -> Piece | None:
    """The one polynomial that a continuous sum or product turns out to be, as a sum of chances does."""
    if not (_is_small_sum(tree) and tree.continuous and len(_operands(tree)) > 1):
        return None
    scalars = [*tree.scalars(), *listing.domain.symbols]
    with suppress(InputError, UndecidedError):
        met = [_local_form(tree, listing, AtPoint(scalars, point)) for point in listing.domain.points(on_faces=False)]
        if len({form and int(listing.residues(form)) for form in met}) == 1:
            forms = on_open_cells(tree, listing)
            if forms and all(listing.ring(form) == listing.ring(forms[0]) for form in forms):
                return Piece(forms[0], [()], listing.ring)
    return None


def is_quick(tree: Tree) -> bool:
    """A difference has few pieces if its two sides share their walls, and gives up at once if they have too many."""
    if isinstance(tree, Operation) and all(operand.listed for operand in tree.operands):
        return all(map(is_quick, tree.operands))
    return tree.size <= _QUICK_PIECES or _is_small_sum(tree)
