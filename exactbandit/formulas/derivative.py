"""The derivative of a tree, piece by piece. On a wall it has a value only if the pieces that meet there agree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import sympy

from ..base.errors import InputError, LimitError
from ..base.symbols import Scalar, from_sympy
from ..regions.embedding import atoms
from .at_point import AtPoint
from .clause import Clause, Test, rewritten
from .domain import Domain
from .listing import Listing
from .piece import Piece
from .rings import Case, Ring
from .trees import Form, Point, Substitution, Tree


class _Dual:
    """A value with its derivative."""

    def __init__(self, value: Any, slope: Any) -> None:
        self.value, self.slope = value, slope

    def __add__(self, other: _Dual | int) -> _Dual:
        if isinstance(other, _Dual):
            return _Dual(self.value + other.value, self.slope + other.slope)
        return _Dual(self.value + other, self.slope)

    def __mul__(self, other: _Dual | int) -> _Dual:
        if isinstance(other, _Dual):
            return _Dual(self.value * other.value, self.value * other.slope + self.slope * other.value)
        return _Dual(self.value * other, self.slope * other)

    def __sub__(self, other: _Dual | int) -> _Dual:
        return self + other * -1

    def __rsub__(self, other: int) -> _Dual:
        return self * -1 + other

    def __pow__(self, power: int) -> _Dual:
        return _Dual(self.value**power, self.value ** max(power - 1, 0) * self.slope * power)

    __radd__, __rmul__ = __add__, __mul__


class _Duals(Ring):
    """Values and derivatives in another ring, after a substitution."""

    def __init__(self, ring: Ring, symbol: sympy.Symbol, put: Substitution) -> None:
        super().__init__()
        self.ring, self.symbol, self.put = ring, symbol, put

    def number(self, number: Fraction) -> _Dual:
        return _Dual(self.ring(number), self.ring(Fraction(0)))

    def atom(self, atom: sympy.Expr) -> _Dual:
        return _Dual(self.ring(self.put(atom)), self.ring(self.put(_slope(atom, self.symbol))))

    def divide(self, numerator: _Dual, denominator: _Dual) -> _Dual:
        value = self.ring.divide(numerator.value, denominator.value)
        return _Dual(value, self.ring.divide(numerator.slope - value * denominator.slope, denominator.value))


def _slope(atom: sympy.Expr, symbol: sympy.Symbol) -> Scalar:
    kinks = sympy.Piecewise, sympy.Abs, sympy.Min, sympy.Max, sympy.floor, sympy.ceiling, sympy.sign, sympy.Heaviside
    slope = None if atom.has(symbol) and atom.has(*kinks) else atom.diff(symbol)
    if slope is None or slope.has(sympy.Derivative):
        raise InputError(f"symbol: {symbol} stands in {atom}, which has no known derivative at every point")
    return from_sympy(slope)


class _Lift(Form):
    """The ring of duals over whichever ring asks, made once for each."""

    def __init__(self, symbol: sympy.Symbol, put: Substitution) -> None:
        self.symbol, self.put = symbol, put

    def value(self, ring: Ring) -> _Duals:
        return _Duals(ring, self.symbol, self.put)


class _Slope(Form):
    def __init__(self, form: Form, lift: _Lift) -> None:
        self.form, self.lift = form, lift

    def value(self, ring: Ring) -> Any:
        return ring(self.lift)(self.form).slope


class Derivative(Tree):
    """The derivative of a tree on a domain, with ``point`` then put in place of some symbols."""

    listed = True

    def __init__(self, tree: Tree, domain: Domain, symbol: sympy.Symbol, point: Point) -> None:
        self.tree, self.domain, self.symbol, self.point = tree, domain, symbol, point
        self.continuous, self.branches = not tree.branches, tree.branches
        self._put = Substitution(point)
        self._lift = _Lift(symbol, self._put)
        found = {atom for scalar in (*tree.scalars(), *domain.symbols) for atom in atoms(scalar)}
        self._scalars = [self._put(part) for atom in found for part in (atom, _slope(atom, symbol))]

    def __reduce__(self) -> tuple[object, ...]:
        return Derivative, (self.tree, self.domain, self.symbol, self.point)

    @property
    def size(self) -> int:
        return self.tree.size

    def own_scalars(self) -> list[Scalar]:
        return self._scalars

    def substituted(self, put: Substitution) -> Derivative:
        put = Substitution({symbol: value for symbol, value in put.point.items() if self._has(symbol)})
        involved = {*put.point, *(s for value in put.point.values() for s in sympy.S(value).free_symbols)}
        if not self.point and self.symbol not in involved:
            return Derivative(put.tree(self.tree), self.domain.substituted(put), self.symbol, {})
        point = {symbol: put(self._put(symbol)) for symbol in self.domain.symbols}
        return Derivative(self.tree, self.domain, self.symbol, point)

    def _has(self, symbol: sympy.Symbol) -> bool:
        return any(symbol in sympy.S(self._put(own)).free_symbols for own in self.domain.symbols)

    @cached_property
    def _inner(self) -> list[Piece]:
        pieces = Listing(self.tree, self.domain).of(self.tree)
        if pieces is None:
            raise LimitError("formula: has too many pieces to differentiate; substitute for some symbols first")
        return pieces

    def _cases(self, closed: bool) -> Iterator[tuple[Form, list[Clause]]]:
        """The pieces, with or without the walls that the symbol can cross."""

        @cache
        def moved(test: Test) -> Test | bool:
            crossed = any(self.symbol in sympy.S(scalar).free_symbols for scalar in test.scalars())
            changed: Test | bool = test
            if crossed:
                changed = test.closure() if closed else test.inside()
            return changed if isinstance(changed, bool) else changed.substituted(self._put)

        for piece in self._inner:
            if kept := rewritten(piece.clauses, moved):
                yield piece.form, kept

    @cached_property
    def _open(self) -> Sequence[Case]:
        return [(_Slope(form, self._lift), clauses) for form, clauses in self._cases(closed=False)]

    @cached_property
    def _closed(self) -> Sequence[Case]:
        return list(self._cases(closed=True))

    def value(self, ring: Ring) -> Any:
        if not self.branches:
            return ring(self._lift)(self.tree).slope
        if not isinstance(ring, AtPoint):
            return ring.cases(self._open)
        # Every point nearby lies in one of these pieces.
        first, *others = (ring(self._lift)(case[0]) for case in self._closed if ring.holding([case]) == 0)
        if not all(
            ring.is_zero(dual.value - first.value) and ring.is_zero(dual.slope - first.slope) for dual in others
        ):
            raise InputError(f"values: the point is on a wall where pieces with different slopes in {self.symbol} meet")
        return first.slope

    def pieces(self, listing: Listing) -> list[Piece]:
        if not self._open:
            raise InputError(f"values: every point is on a wall, where the slope in {self.symbol} may not exist")
        return [Piece(form, clauses, listing.ring) for form, clauses in self._open]
