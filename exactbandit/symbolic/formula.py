"""The piecewise polynomial that answers a question about a bandit with symbolic parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray

from ..base.collector import collector_paused
from ..base.errors import InputError, within_limit
from ..base.expressions import read_scalar
from ..base.symbols import Scalar, spell, to_sympy
from ..model.display import Tabular
from ..model.scalars import free_symbols
from ..typeset.cells import plain
from ..typeset.latex import math
from ..typeset.number import Exact
from ..typeset.table import Table
from .inequalities import Clause, Inequality
from .pieces import Part, Piece, merged
from .rings import Polynomials, Ring, at_point, in_floats

MAX_TERMS = 20_000_000  # in a formula that is written out whole
SHOWN_PIECES = 12  # a longer formula displays as a summary
SHOWN_TERMS = 400

Point = dict[sympy.Symbol, sympy.Expr]


@dataclass(frozen=True)
class Source:
    """What a formula is a function of."""

    parameters: Sequence[Scalar]  # of the bandit: these decide the regions
    utilities: Sequence[Scalar]
    domain: Clause
    restrict: Callable[[Point], Formula]  # asks the same question again, after a substitution

    def ring(self) -> Polynomials:
        return Polynomials([*self.parameters, *(1 - chance for chance in self.parameters), *self.utilities])


class Formula(Tabular):
    """A piecewise polynomial, right at every point of its domain, walls and edges included.

    Where the conditions of several pieces hold, their polynomials agree. Iterate for the pieces.

    >>> import exactbandit as eb
    >>> w = eb.value(eb.Feldman(prior="1/2"), eb.myopic, 3, eb.at_least(2))
    >>> len(w), w.subs(alpha="7/10", beta="2/5")
    (2, 311/500)
    >>> sorted(str(piece.condition) for piece in w)
    ['alpha + beta <= 1', 'alpha + beta >= 1']
    """

    def __init__(self, parts: Iterable[Part], source: Source, grounds: str = "") -> None:
        self._parts, self._source = parts, source
        self.grounds = grounds
        """For an optimal value, what shows that it is one."""
        self.symbols: tuple[sympy.Symbol, ...] = free_symbols([*source.parameters, *source.utilities])

    @cached_property
    def pieces(self) -> list[Piece]:
        return merged(self._parts, self._source.ring(), self._source.domain)

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, index: int) -> Piece:
        return self.pieces[index]

    def __eq__(self, other: object) -> bool:
        """Whether the two are written alike: the same polynomials under the same conditions."""
        if isinstance(other, Formula):
            return len(self) == len(other) and set(map(tuple, self)) == set(map(tuple, other))
        if not isinstance(other, int | Fraction | sympy.Basic):
            return NotImplemented
        return bool(len(self) == 1 and sympy.expand(self[0].polynomial - other) == 0) or self._sympy_() == other

    def __hash__(self) -> int:
        return hash(self[0].polynomial if len(self) == 1 else len(self))

    def _read_point(self, arguments: tuple[Any, ...], named: Mapping[str, Any]) -> Point:
        if len(arguments) > 2 or (len(arguments) == 1 and isinstance(arguments[0], str | sympy.Basic)):
            raise InputError("values: give a dict, a symbol and its value, or keywords such as alpha='7/10'")
        given = dict([arguments] if len(arguments) == 2 else arguments[0] if arguments else []) | dict(named)
        by_name = {symbol.name: symbol for symbol in self.symbols}
        point = {}
        for key, value in given.items():
            symbol: Any = by_name.get(spell(key)) if isinstance(key, str) else key
            if symbol not in self.symbols:
                raise InputError(f"values: {key} is not among the symbols ({', '.join(by_name) or 'none'})")
            point[symbol] = to_sympy(read_scalar(value, symbol.name))
        return point

    def _locate(self, point: Point) -> int:
        missing = [s.name for s in free_symbols(self._source.parameters) if point.get(s, s).free_symbols]
        if missing:
            raise InputError(f"values: a number is needed for {', '.join(missing)}")
        ring = at_point(point)
        for test in self._source.domain:
            if not test.holds(ring):
                raise InputError(f"values: the point is outside the domain, which needs {math(test.relation)}")
        return self._first(cache(lambda test: test.holds(ring)))[0]

    def _first(self, holds: Callable[[Inequality], bool]) -> list[int]:
        """The position of the first piece whose condition holds, in a list that is empty if there is none."""
        for index, piece in enumerate(self):
            if any(all(map(holds, tests)) for tests in piece.clauses):
                return [index]
        return []

    def piece_at(self, *values: Any, **named: Any) -> Piece:
        """A piece whose condition holds at a point, given as for `subs`."""
        return self[self._locate(self._read_point(values, named))]

    def subs(self, *values: Any, **named: Any) -> Any:
        """Substitute for symbols: a dict, a symbol and its value, or keywords.

        Once the bandit's parameters are all numbers the result is the value, and until then a formula.
        """
        point = self._read_point(values, named)
        if any(point.get(symbol, symbol).free_symbols for symbol in free_symbols(self._source.parameters)):
            return self._source.restrict(point)
        value = sympy.expand(self[self._locate(point)].form(at_point(point)))
        return Exact(int(value.p), int(value.q)) if value.is_Rational else value

    @cached_property
    def _floats(self) -> Callable[..., Ring]:
        return in_floats(self.symbols)

    def _arrays(self, arrays: tuple[ArrayLike, ...]) -> list[NDArray[np.float64]]:
        if len(arrays) != len(self.symbols):
            raise InputError(f"arguments: expected one for each of {self.symbols}, got {len(arrays)}")
        return list(np.broadcast_arrays(*(np.asarray(array, dtype=float) for array in arrays)))

    def piece_index(self, *arrays: ArrayLike) -> NDArray[np.int64]:
        """Which piece holds at each point, in floats, and -1 outside the domain. Arguments follow `symbols`."""
        given = self._arrays(arrays)
        shape, flat = given[0].shape if given else (), [array.ravel() for array in given]
        ring, size = self._floats(*flat), int(np.prod(shape))

        @cache
        def where(test: Inequality) -> NDArray[np.bool_]:
            margin = test.margin(ring)
            return np.broadcast_to(margin > 0 if test.strict else margin >= 0, size)

        inside = np.ones(size, dtype=bool)
        for test in self._source.domain:
            inside &= test.margin(ring) >= -1e-12  # 1 - 0.9 - 0.1 is a little below zero
        # A bit for each point, so that a clause costs a few operations on long integers.
        bits = cache(lambda test: int.from_bytes(np.packbits(where(test)).tobytes()))
        left, length = int.from_bytes(np.packbits(inside).tobytes()), (size + 7) // 8
        index = np.full(size, -1)

        def points(mask: int) -> NDArray[np.int64]:
            return np.flatnonzero(np.unpackbits(np.frombuffer(mask.to_bytes(length), np.uint8)))

        for place, piece in enumerate(self):
            for tests in piece.clauses:
                found = left
                for test in tests:
                    found &= bits(test)
                if found:
                    index[points(found)], left = place, left ^ found
        for k in points(left):  # rounding can leave a point on a wall in no piece
            exact = at_point({s: sympy.Rational(array[k]) for s, array in zip(self.symbols, flat, strict=True)})
            index[k] = (self._first(cache(lambda test, ring=exact: test.holds(ring))) or [-1])[0]
        return index.reshape(shape)

    def numpy(self) -> Callable[..., NDArray[np.float64]]:
        """A function of arrays, one for each of `symbols`, in floats. It gives nan outside the domain."""

        def function(*arrays: ArrayLike) -> NDArray[np.float64]:
            index = self.piece_index(*arrays)
            flat, order = [array.ravel() for array in self._arrays(arrays)], index.argsort(axis=None)
            values = np.full(index.size, np.nan)
            places, starts = np.unique(index.ravel()[order], return_index=True)
            for place, members in zip(places, np.split(order, starts[1:]), strict=False):
                if place >= 0:
                    values[members] = self[place].form(self._floats(*(array[members] for array in flat)))
            return values.reshape(index.shape)[()]

        return function

    def _written_out(self) -> list[Piece]:
        within_limit("the number of terms", len(self) * len(self[0].expanded), MAX_TERMS, "a written formula")
        return self.pieces

    @collector_paused()
    def _sympy_(self) -> sympy.Expr:
        if len(self) == 1:
            return self[0].polynomial
        return sympy.Piecewise(*map(tuple, self._written_out()), evaluate=False)

    def _region(self, piece: Piece) -> Any:
        return piece.region()

    def _table(self, pieces: Sequence[Piece], caption: str | None) -> Table:
        return Table(["region", "polynomial"], [[self._region(piece), piece.polynomial] for piece in pieces], caption)

    def table(self) -> Table:
        """Every piece, as a table."""
        return self._table(self._written_out(), None)

    def _short(self) -> bool:
        return len(self) <= SHOWN_PIECES and sum(len(piece.expanded) for piece in self) <= SHOWN_TERMS

    def _summary(self) -> str:
        names = ", ".join(symbol.name for symbol in self.symbols)
        size = f"{len(self):,} pieces" if len(self) > 1 else f"one polynomial of {len(self[0].expanded):,} terms"
        return f"A formula in {names} with {size}. Index it for a piece, or call table() for all. {self.grounds}"

    def text(self) -> str:
        """One line in sympy's syntax, with ^ for powers."""
        if len(self) == 1:
            return math(self[0].polynomial).text

        def written(piece: Piece) -> str:
            clauses = (" & ".join(f"({math(test.relation)})" for test in tests) or "True" for tests in piece.clauses)
            return f"({math(piece.polynomial)}, {' | '.join(clauses)})"

        return f"Piecewise({', '.join(map(written, self._written_out()))})"

    def __str__(self) -> str:
        lines = [(math(piece.polynomial).text, plain(self._region(piece))) for piece in self._written_out()]
        return lines[0][0] if len(lines) == 1 else "\n".join(f"{value}  if  {region}" for value, region in lines)

    def __repr__(self) -> str:
        return str(self) if self._short() else self._summary().strip()

    def _repr_html_(self) -> str:
        if self._short():
            return self._table(self.pieces, self.grounds or None)._repr_html_()
        shown = [piece for piece in self.pieces[:3] if len(piece.expanded) <= SHOWN_TERMS // 3]
        return self._table(shown, self._summary().strip())._repr_html_()
