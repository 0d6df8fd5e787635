"""A formula as a sympy expression."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, product
from typing import Any

import sympy

from ..base.collector import collector_paused
from ..base.errors import LimitError, within_limit
from ..base.limits import MAX_WRITTEN_BRANCHES, MAX_WRITTEN_TERMS
from ..base.progress import progress
from ..model.condition import Condition
from .algebra import Operation
from .bound import Bound
from .cases import Cases
from .clause import Clause, Test, joined
from .listing import Listing
from .maximum import Maximum
from .none_greater import plans_of
from .piece import Piece
from .trees import Tree

_FLAT_PIECES = 12


class Unassumed(sympy.Function):  # type: ignore[misc]
    """An expression whose sign sympy does not know until it is a number. It prints as the expression.

    Without it, sympy would take c > 0 for true of a positive symbol, and drop it before -1 is put in.
    """

    @classmethod
    def eval(cls, expression: sympy.Expr) -> sympy.Expr | None:
        return expression if expression.is_number else None

    def _sympystr(self, printer: Any) -> str:
        return str(printer.doprint(self.args[0]))

    _latex = _numpycode = _pythoncode = _mpmathcode = _lambdacode = _sympystr


class Root(sympy.CRootOf):  # type: ignore[misc]
    """An algebraic number that sympy.lambdify can print, as a decimal."""

    def _numpycode(self, printer: Any) -> str:
        return str(printer.doprint(self.evalf(30)))

    _pythoncode = _mpmathcode = _lambdacode = _numpycode


class All(sympy.And):  # type: ignore[misc]
    """An And whose NumPy code broadcasts. That of sympy's own fails when one part is an array and another is not."""

    def _numpycode(self, printer: Any) -> str:
        return f"({' & '.join(f'({printer.doprint(part)})' for part in self.args)})"


class Either(sympy.Or):  # type: ignore[misc]
    """The same for Or."""

    def _numpycode(self, printer: Any) -> str:
        return f"({' | '.join(f'({printer.doprint(part)})' for part in self.args)})"


def _condition(clauses: Iterable[Clause]) -> sympy.Basic:
    """The condition that one of the clauses holds, in a form that sympy.lambdify can use."""
    return joined(Either, [joined(All, list(map(_relation, tests))) for tests in clauses])


def _relation(test: Test) -> sympy.Basic:
    relation = test.relation
    if not isinstance(test, Bound):
        return relation
    end = relation.rhs.xreplace({root: Root(root.poly, root.index) for root in relation.rhs.atoms(sympy.CRootOf)})
    return relation.func(relation.lhs, end, evaluate=False)


def guarded(expression: sympy.Expr, conditions: Sequence[Condition]) -> sympy.Expr:
    """The expression where the conditions hold, and nan elsewhere."""
    relations = []
    for left, relation, right in map(Condition.sides, conditions):
        if sympy.Rel(left, right, relation) is sympy.true:
            left = Unassumed(left)
        relations.append(sympy.Rel(left, right, relation, evaluate=False))
    return sympy.Piecewise((expression, joined(All, relations)), evaluate=False) if relations else expression


def writable(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """The pieces, unless writing them all out would take too long."""
    within_limit("the number of terms", len(pieces) * pieces[0].terms, MAX_WRITTEN_TERMS, "a written formula")
    return pieces


def shortest(tree: Tree, listing: Listing, quick_pieces: Callable[[], Sequence[Piece] | None]) -> sympy.Expr:
    """A few pieces side by side, and more of them nested."""
    if isinstance(tree, Maximum) and len(listing.domain.symbols) > 1:
        return _flat_maximum(tree, listing) if tree.size <= _FLAT_PIECES else _nested(tree, listing)
    pieces = quick_pieces()
    if pieces and len(pieces) <= _FLAT_PIECES and (len(pieces) == 1 or not plans_of(pieces)):
        return _piecewise(pieces)
    return _nested(tree, listing)


def _piecewise(pieces: Sequence[Piece]) -> sympy.Expr:
    if len(pieces) == 1:
        return pieces[0].polynomial
    rows = ((piece.polynomial, _condition(piece.clauses)) for piece in progress(writable(pieces), "pieces"))
    return sympy.Piecewise(*rows, evaluate=False)


def _flat_maximum(tree: Tree, listing: Listing) -> sympy.Expr:
    """A small tree of maxima and sums, as one Max over its plans."""

    def plans(subtree: Tree) -> list[Any]:
        if not subtree.branches:
            return [listing.ring(subtree)]
        choices = map(plans, subtree.operands)
        return list(chain(*choices) if isinstance(subtree, Maximum) else map(sum, product(*choices)))

    return sympy.Max(*map(listing.ring.expression, plans(tree)), evaluate=False)


def _unevaluated(sign: str, left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
    if sign == "-":
        right = sympy.Mul(-1, right, evaluate=False)
    if sign == "/":
        right = sympy.Pow(right, -1, evaluate=False)
    kind = sympy.Add if sign in "+-" else sympy.Mul
    return kind(*kind.make_args(left), right, evaluate=False)


@collector_paused()
def _nested(tree: Tree, listing: Listing) -> sympy.Expr:
    """With sums, maxima and cases inside one another as they are in the tree, which is far shorter than its pieces."""
    if tree.unfolded > MAX_WRITTEN_BRANCHES:
        raise LimitError(
            f"formula: written out it has {tree.unfolded:,} branches, and at most {MAX_WRITTEN_BRANCHES:,} would fit; "
            "it can still be called, plotted and substituted in"
        )

    @cache
    def write(subtree: Tree) -> sympy.Expr:
        if not subtree.branches:
            return listing.ring.expression(listing.ring(subtree))
        if subtree.listed:
            return _piecewise(listing.of(subtree) or ())
        operands = list(map(write, subtree.operands))
        if isinstance(subtree, Cases):
            conditions = [*(_condition([tests]) for tests in subtree.clauses[:-1]), sympy.true]
            return sympy.Piecewise(*zip(operands, conditions, strict=True), evaluate=False)
        if isinstance(subtree, Operation):
            return _unevaluated(subtree.sign, *operands)
        return sympy.Max(*operands, evaluate=False)

    return write(tree)
