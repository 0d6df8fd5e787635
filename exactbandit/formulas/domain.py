"""The values of its symbols at which a formula means something."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice

import sympy

from ..base.errors import InputError, shorten
from ..base.numerators import to_fraction
from ..base.symbols import Scalar, by_name, spell, to_sympy
from ..base.writing import write_scalar
from ..model.condition import Condition, assumed_signs
from ..model.problem import Problem
from ..model.substitution import broken_assumption, free_symbols
from .algebra import ZERO, Constant
from .clause import Clause
from .known_signs import KnownSigns
from .one_symbol import OneSymbol
from .polynomials import Polynomials
from .sign import Sign
from .trees import Point, Substitution

_KINDS = ("prime", "composite", "even", "odd", "integer", "rational", "irrational", "algebraic", "transcendental")
_INNER_POINTS, _SIMPLE_POINTS = 8, 40


@dataclass(frozen=True)
class Domain:
    """Make one with ``domain``, which refuses a domain that is plainly empty."""

    symbols: tuple[sympy.Symbol, ...]
    assumed: tuple[Condition, ...]
    """By the user, in ``assume``."""
    implied: tuple[Condition, ...]
    """By the model: that chances lie in [0, 1], for instance."""

    def __reduce__(self) -> tuple[object, ...]:
        return domain, (self.symbols, self.assumed, self.implied)

    @cached_property
    def own(self) -> tuple[Condition, ...]:
        """What sympy assumes of the signs of the symbols."""
        return tuple(assumed_signs(self.symbols))

    @cached_property
    def kinds(self) -> dict[sympy.Symbol, str]:
        """What else it assumes of them, such as that one is an integer."""
        found = {s: next((kind for kind in _KINDS if s.assumptions0.get(kind)), None) for s in self.symbols}
        return {s: kind for s, kind in found.items() if kind}

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys([*self.assumed, *self.implied, *self.own]))

    @cached_property
    def tests(self) -> Clause:
        return tuple(Sign(Constant(expression), ZERO, relation) for expression, relation in self.conditions)

    def scalars(self) -> list[Scalar]:
        return [*self.symbols, *(condition.expression for condition in self.conditions)]

    @cached_property
    def signs(self) -> KnownSigns:
        return KnownSigns(Polynomials(self.scalars()), self.conditions)

    @cached_property
    def ranges(self) -> tuple[Condition, ...]:
        """The conditions that go without saying: that a chance lies in [0, 1], or a Beta parameter is positive."""
        return tuple(c for c in self.implied if c.expression in self.symbols or 1 - c.expression in self.symbols)

    @cached_property
    def _beyond_ranges(self) -> list[Condition]:
        others = [c for c in self.implied if c not in self.ranges]
        if not others:
            return []
        box = KnownSigns(self.signs.ring, self.ranges)
        return [c for c in others if not box.implies(c)]

    @cached_property
    def stated(self) -> tuple[Condition, ...]:
        """The conditions that every form of a formula states."""
        own = (condition for condition in self.own if condition not in self.ranges)
        return tuple(dict.fromkeys([*self.assumed, *self._beyond_ranges, *own]))

    @cached_property
    def guards(self) -> list[Condition]:
        """What a sympy expression must test. A chance's own sign needs no test, since the formula holds at 0 too."""
        chances = free_symbols(condition.expression for condition in self.ranges)
        idle = set(assumed_signs(chances)) - set(self.assumed)
        return [condition for condition in self.stated if condition not in idle]

    @cached_property
    def parameters(self) -> set[sympy.Symbol]:
        """The symbols that the model or the user restricts, unlike those of a utility."""
        return set(free_symbols(condition.expression for condition in (*self.assumed, *self.implied)))

    def breach(self, put: Substitution) -> str | None:
        """Why a substitution leaves the domain, if it plainly does."""
        for symbol, value in put.point.items():
            if fact := broken_assumption(symbol, value, unknown_signs=True):
                return f"where {symbol} is assumed to be {fact} and so cannot be {shorten(write_scalar(value))}"
        for condition in self.conditions:
            after = Condition(put(condition.expression), condition.relation)
            if not free_symbols([after.expression]) and not after.truth():
                [symbol, *_] = free_symbols([condition.expression])
                if condition in self.ranges and Condition(1 - symbol) in self.ranges:
                    return f"where {symbol} must lie in [0, 1]"
                return f"which needs {condition}"
        return None

    def _admits(self, point: Point) -> bool:
        try:
            return self.breach(Substitution(point)) is None
        except InputError:  # a condition has a pole there
            return False

    def points(self, on_faces: bool = True) -> Iterator[Point]:
        """Some rational points: first well inside, and then simple ones, which are often on faces and walls."""
        polytope, generators = self.signs.polytope, self.signs.ring.generators
        inner = islice(polytope.points(inner=True), _INNER_POINTS)
        simple = islice(polytope.points(inner=False), _SIMPLE_POINTS if on_faces else 0)
        for row in chain(inner, simple):
            point = {s: to_fraction(x) for s, x in zip(generators, row, strict=True) if s.is_Symbol}
            point |= {s: Fraction(round(point[s])) for s in self.kinds}
            if self._admits(point):
                yield point

    def substituted(self, put: Substitution) -> Domain:
        if breach := self.breach(put):
            raise InputError(f"values: the point is outside the domain, {breach}")
        carried = assumed_signs(symbol for symbol in self.symbols if symbol in put.point)
        assumed, implied = (
            [Condition(put(c), op) for c, op in old] for old in ((*self.assumed, *carried), self.implied)
        )
        return domain(free_symbols(map(put, self.symbols)), assumed, implied, "values")

    def __and__(self, other: Domain) -> Domain:
        symbols = free_symbols([*self.symbols, *other.symbols])
        return domain(symbols, [*self.assumed, *other.assumed], [*self.implied, *other.implied], "operand")

    def namesakes(self, scalars: Iterable[Scalar]) -> Point:
        """For each symbol in the scalars that has the name of a different one here, that one."""
        own = by_name(self.symbols)
        symbols = {symbol for scalar in scalars for symbol in to_sympy(scalar).free_symbols}
        return {s: own[spell(s.name)] for s in symbols if own.get(spell(s.name), s) != s}


def domain(
    symbols: Iterable[sympy.Symbol], assumed: Iterable[Condition], implied: Iterable[Condition], name: str = "bandit"
) -> Domain:
    """``name`` is the argument to blame if no point is left."""
    return _checked(tuple(symbols), _tidy(assumed), _tidy(implied), name)


def domain_of(problem: Problem) -> Domain:
    implied = set(problem.domain) - set(problem.assumed)
    # A chance that is also a nonnegative symbol has the same condition twice over, and keeps it as the model's.
    own = (
        c for c in assumed_signs(problem.symbols) if c.relation != ">=" or Condition(1 - c.expression) not in implied
    )
    implied -= set(own)
    return domain(problem.symbols, problem.assumed, (condition for condition in problem.domain if condition in implied))


def _tidy(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Those with symbols, once each, and with whole coprime coefficients."""
    symbolic = (c for c in conditions if not isinstance(c.expression, Fraction) and c.expression.free_symbols)
    return tuple(dict.fromkeys(Condition(to_sympy(expression).primitive()[1], op) for expression, op in symbolic))


@lru_cache(maxsize=32)
def _checked(
    symbols: tuple[sympy.Symbol, ...], assumed: tuple[Condition, ...], implied: tuple[Condition, ...], name: str
) -> Domain:
    found = Domain(symbols, assumed, implied)
    signs = found.signs
    line = OneSymbol.of(signs.ring, found.tests)
    if signs.is_empty or False in map(signs.settled, found.tests) or (line and line.whole is None):
        listed = shorten(", ".join(map(str, found.conditions)), 200)
        raise InputError(f"{name}: the domain is empty, since no values of the symbols meet all of {listed}")
    return found
