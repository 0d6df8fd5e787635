"""The trees of plain arithmetic: constants, polynomials, and their sums, products and quotients."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import flint
import sympy

from ..base.flint_numbers import to_flint
from ..base.numerators import to_fraction
from ..base.symbols import Scalar
from .piece import Piece
from .polynomials import context
from .rings import Ring
from .trees import Form, Substitution, Tree

if TYPE_CHECKING:
    from .listing import Listing

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Leaf(Tree):
    branches = False
    size = 1

    def pieces(self, listing: Listing) -> list[Piece]:
        return [Piece(self, [()], listing.ring)]


class Constant(Leaf):
    """A scalar, which may have symbols."""

    def __init__(self, scalar: Scalar) -> None:
        self.scalar = scalar

    def own_scalars(self) -> tuple[Scalar]:
        return (self.scalar,)

    def value(self, ring: Ring) -> Any:
        return ring(self.scalar)

    def substituted(self, put: Substitution) -> Constant:
        return Constant(put(self.scalar))


ZERO = Constant(Fraction(0))


class Polynomial(Leaf):
    """A polynomial in some scalars."""

    def __init__(self, variables: tuple[Scalar, ...], polynomial: flint.fmpq_mpoly) -> None:
        self.variables, self.polynomial = variables, polynomial

    def own_scalars(self) -> tuple[Scalar, ...]:
        return self.variables

    def value(self, ring: Ring) -> Any:
        return ring.evaluate(self.polynomial, [ring(variable) for variable in self.variables])

    def substituted(self, put: Substitution) -> Polynomial:
        return Polynomial(tuple(map(put, self.variables)), self.polynomial)

    def __reduce__(self) -> tuple[object, ...]:
        terms = {tuple(map(int, powers)): to_fraction(c) for powers, c in self.polynomial.terms()}
        return _from_terms, (self.variables, terms)


def _from_terms(variables: tuple[Scalar, ...], terms: dict[tuple[int, ...], Fraction]) -> Polynomial:
    return Polynomial(variables, context(len(variables)).from_dict({k: to_flint(c) for k, c in terms.items()}))


def univariate(symbol: sympy.Symbol, polynomial: flint.fmpq_poly) -> Polynomial:
    return Polynomial((symbol,), context(1).from_dict({(k,): c for k, c in enumerate(polynomial.coeffs())}))


class Combined(Form):
    """The sum, difference, product or quotient of the values of two pieces."""

    def __init__(self, sign: str, left: Form, right: Form) -> None:
        self.sign, self.left, self.right = sign, left, right

    def value(self, ring: Ring) -> Any:
        operation = ring.divide if self.sign == "/" else OPERATIONS[self.sign]
        return operation(ring(self.left), ring(self.right))


class Operation(Combined, Tree):
    """The same of two trees."""

    def __init__(self, sign: str, left: Tree, right: Tree) -> None:
        self.sign, self.left, self.right = sign, left, right
        self.operands, self.branches = (left, right), left.branches or right.branches

    @cached_property
    def size(self) -> int:
        return self.operands[0].size * self.operands[1].size

    def substituted(self, put: Substitution) -> Tree:
        return type(self)(self.sign, *map(put.tree, self.operands))

    def pieces(self, listing: Listing) -> list[Piece] | None:
        if not self.branches:
            return [Piece(self, [()], listing.ring)]
        pairs = listing.overlaps(*self.operands)
        if pairs is None:
            return None
        # Adding one polynomial to every piece leaves the greatest the greatest.
        shifted = self.sign in "+-" and not self.operands[1].branches
        return [
            Piece(Combined(self.sign, a.form, b.form), clauses, listing.ring, shifted and a.words)
            for a, b, clauses in pairs
        ]


class Normalised(Operation):
    """A tree over a positive polynomial, which leaves its greatest piece the greatest."""

    def pieces(self, listing: Listing) -> list[Piece] | None:
        pieces, below = listing.of(self.operands[0]), self.operands[1]
        if pieces is None:
            return None
        return [Piece(Combined("/", p.form, below), p.clauses, listing.ring, p.words) for p in pieces]


def _is_zero(tree: Tree) -> bool:
    return tree is ZERO or (isinstance(tree, Polynomial) and tree.polynomial.is_zero())


def combine(sign: str, left: Tree, right: Tree) -> Tree:
    """An operation, done at once where that is easy."""
    if sign == "-" and left == right:
        return ZERO
    if sign == "+" and (_is_zero(left) or _is_zero(right)):
        return right if _is_zero(left) else left
    if sign == "+" and right.branches and not left.branches:
        left, right = right, left
    if (
        sign != "/"
        and isinstance(left, Polynomial)
        and isinstance(right, Polynomial)
        and left.variables == right.variables
    ):
        return Polynomial(left.variables, OPERATIONS[sign](left.polynomial, right.polynomial))
    return Operation(sign, left, right)


def total(trees: Sequence[Tree]) -> Tree:
    """The sum, by halves, since adding each term to one growing polynomial would take quadratic time."""
    if len(trees) < 2:
        return trees[0] if trees else ZERO
    return combine("+", total(trees[: len(trees) // 2]), total(trees[len(trees) // 2 :]))
