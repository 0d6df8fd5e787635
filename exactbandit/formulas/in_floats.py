"""A formula on arrays of floats, for pictures and numerical work. Nothing here decides a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray

from ..base.errors import InputError, shorten
from ..base.symbols import spell, to_sympy
from .at_point import AtPoint
from .clause import Test
from .domain import Domain
from .none_greater import piece_holding
from .piece import Piece
from .rings import Case, Ring
from .trees import Form, Tree

Array = NDArray[np.float64]

SLACK = 1e-12  # 1 - 0.9 - 0.1 is a little below zero
EXACT_POINTS = 10_000  # that rounding may leave on a wall in no piece, and that are then placed exactly


@lru_cache(maxsize=256)
def _function(atom: sympy.Expr, symbols: tuple[sympy.Symbol, ...]) -> Callable[..., Any]:
    """An atom such as log(x + 10^30), whose numbers NumPy could not hold as integers."""
    if unknown := atom.atoms(sympy.core.function.AppliedUndef):
        raise InputError(f"formula: {shorten(str(unknown.pop()))} has no value in floats")
    rounded = atom.xreplace({number: number.evalf(17) for number in atom.atoms(sympy.Rational) if abs(number) > 2**53})
    # The symbols are replaced by dummies, so a name that a user chose never reaches the generated code.
    function: Callable[..., Any] = sympy.lambdify(symbols, rounded, "numpy", dummify=True)
    return function


class Arrays(Ring):
    """Values at many points, given as a flat array for each symbol."""

    def __init__(self, arrays: dict[sympy.Symbol, Array], size: int) -> None:
        super().__init__()
        self.arrays, self.size = arrays, size

    def at(self, chosen: NDArray[Any]) -> Arrays:
        """The ring of the points in these places."""
        return Arrays({symbol: array[chosen] for symbol, array in self.arrays.items()}, len(chosen))

    def number(self, number: Fraction) -> np.float64:
        return np.float64(number if abs(number) < 10**300 else to_sympy(number).evalf(17))

    def atom(self, atom: sympy.Expr) -> Any:
        if atom.is_Symbol:
            return self.arrays[atom]
        if atom.is_number:
            return np.float64(atom.evalf(17))
        return _function(atom, tuple(self.arrays))(*self.arrays.values())

    def holds(self, test: Test, slack: float = 0) -> NDArray[np.bool_]:
        margin = np.broadcast_to(test.margin(self), self.size)
        truths = {">=": margin >= -slack, ">": margin > 0, "==": abs(margin) <= slack, "!=": margin != 0}
        return np.asarray(truths[test.op])

    def maximum(self, forms: Sequence[Form]) -> Any:
        return reduce(np.maximum, map(self, forms))

    def greatest(self, forms: Sequence[Form]) -> NDArray[np.int64]:
        best, index = np.full(self.size, -np.inf), np.full(self.size, -1)
        for place, form in enumerate(forms):
            value = form.value(self)  # not remembered, since there may be thousands
            index[value > best] = place
            best = np.maximum(best, value)
        return index

    def holding(self, cases: Sequence[Case]) -> NDArray[np.int64]:
        """The place of the first case that holds at each point, or -1."""

        def mask(marks: NDArray[np.bool_]) -> int:
            """A bit for each point, so that a clause costs a few operations on long integers."""
            return int.from_bytes(np.packbits(marks).data)

        def points(bits: int) -> NDArray[np.int64]:
            return np.flatnonzero(
                np.unpackbits(np.frombuffer(bits.to_bytes((self.size + 7) // 8), np.uint8)).view(bool)
            )

        where = cache(lambda test: mask(self.holds(test)))
        index, left = np.full(self.size, -1), mask(np.ones(self.size, dtype=bool))
        for place, (_, clauses) in enumerate(cases):
            for tests in clauses:
                found = left
                for test in tests:
                    found &= where(test)
                if found:
                    index[points(found)], left = place, left ^ found
        if left:
            scalars = {s for _, clauses in cases for tests in clauses for test in tests for s in test.scalars()}
            for k in points(left)[:EXACT_POINTS]:
                point = {symbol: Fraction(array[k]) for symbol, array in self.arrays.items()}
                index[k] = AtPoint(scalars, point).holding(cases)
        return index

    def cases(self, cases: Sequence[Case]) -> Array:
        index, values = self.holding(cases), np.full(self.size, np.nan)
        order = index.argsort()
        places, starts = np.unique(index[order], return_index=True)
        for place, members in zip(places.tolist(), np.split(order, starts[1:]), strict=False):
            if place >= 0:
                values[members] = self.at(members)(cases[place][0])
        return values


class InFloats:
    """Call it with an array for each symbol, in order or by name. It gives nan outside the domain."""

    def __init__(self, tree: Tree, domain: Domain) -> None:
        self._tree, self._domain = tree, domain

    def _read(self, arrays: Sequence[object], named: dict[str, object]) -> tuple[Arrays, NDArray[np.bool_]]:
        """The ring of the points that lie in the domain, and which those are."""
        symbols, named = self._domain.symbols, {spell(name): array for name, array in named.items()}
        rest = [spell(symbol.name) for symbol in symbols[len(arrays) :]]
        if len(arrays) > len(symbols) or set(rest) != set(named):
            raise InputError(f"arguments: expected one for each of {symbols}")
        try:
            given = np.broadcast_arrays(*(np.asarray(array, dtype=float) for array in (*arrays, *map(named.get, rest))))
        except (TypeError, ValueError) as error:
            raise InputError(f"arguments: expected numbers, in arrays whose shapes fit together; {error}") from None
        inside = np.ones(given[0].shape if given else (), dtype=bool)
        ring = Arrays({symbol: array.ravel() for symbol, array in zip(symbols, given, strict=True)}, inside.size)
        for symbol, array in zip(symbols, given, strict=True):
            inside &= np.isfinite(array)
            if symbol.is_integer:
                inside &= array % 1 == 0
            if symbol.is_even or symbol.is_odd:
                inside &= array % 2 == (0 if symbol.is_even else 1)
        for test in self._domain.tests:
            inside &= ring.holds(test, SLACK).reshape(inside.shape)
        return ring.at(np.flatnonzero(inside)), inside

    @np.errstate(all="ignore")
    def index(self, pieces: Sequence[Piece], *arrays: ArrayLike) -> NDArray[np.int64]:
        """Which of the pieces holds at each point, or -1."""
        ring, inside = self._read(arrays, {})
        index = np.full(inside.shape, -1)
        index[inside] = piece_holding(pieces, ring)
        return index

    @np.errstate(all="ignore")
    def __call__(self, *arrays: object, **named: object) -> Array:
        ring, inside = self._read(arrays, named)
        values = np.full(inside.shape, np.nan)
        values[inside] = ring(self._tree)
        result: Array = values[()]
        return result
