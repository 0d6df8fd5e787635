"""Tests, which are conditions on the symbols, and clauses, which are tests that all hold."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import sympy

from ..base.symbols import Scalar
from ..model.condition import ALLOWED
from .rings import Ring
from .trees import Substitution

if TYPE_CHECKING:
    from .at_point import AtPoint

OPPOSITES = {">=": (">=", ">"), ">": (">=",)}
"""A test that fails holds with its sides swapped, in each of these relations."""


class Test(ABC):
    """That a margin stands in the relation ``op`` to zero. Subclasses are frozen dataclasses."""

    __test__ = False
    op: str

    @abstractmethod
    def margin(self, ring: Ring) -> Any: ...

    @abstractmethod
    def scalars(self) -> Iterable[Scalar]: ...

    @abstractmethod
    def substituted(self, put: Substitution) -> Test: ...

    @property
    @abstractmethod
    def relation(self) -> sympy.Basic:
        """The test in sympy, as a person would write it."""

    def walls(self, ring: Ring) -> list[Any]:
        """The rational functions whose signs decide it. Usually the margin is the only one."""
        return [self.margin(ring)]

    def verdict(self, signs: Sequence[int]) -> bool:
        """Whether it holds where the walls have these signs."""
        return signs[0] in ALLOWED[self.op]

    def holds(self, point: AtPoint) -> bool:
        return self.verdict([point.sign(wall) for wall in self.walls(point)])

    def opposites(self) -> list[Test]:
        """Some tests that hold wherever this one fails."""
        return []

    def inside(self) -> Self | bool:
        """The test without its wall."""
        if self.op == "==":
            return False
        return replace(self, op="!=" if self.op == "!=" else ">")  # type: ignore[type-var]

    def closure(self) -> Self | bool:
        """A test that holds at every limit of points where this one does."""
        if self.op == "!=":
            return True
        return replace(self, op="==" if self.op == "==" else ">=")  # type: ignore[type-var]

    def __reduce__(self) -> tuple[object, ...]:
        # What it has cached stays behind: a hash differs between processes, and sympy would evaluate a relation.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))  # type: ignore[arg-type]


Clause: TypeAlias = tuple[Test, ...]


def clause(tests: Iterable[Test | bool]) -> Clause | None:
    """The tests that are not plainly true, or None if one is plainly false."""
    distinct = dict.fromkeys(tests)
    return None if False in distinct else tuple(test for test in distinct if not isinstance(test, bool))


def rewritten(clauses: Iterable[Clause], change: Callable[[Test], Test | bool]) -> list[Clause]:
    """The clauses with each test changed, without those that then plainly fail."""
    changed = (clause(map(change, tests)) for tests in clauses)
    return [tests for tests in changed if tests is not None]


def simplified(clauses: Iterable[Clause]) -> list[Clause]:
    """The same union, with "C and t, or C and not t" as C, and with no clause that implies another."""
    kept: dict[frozenset[Test], Clause] = {}
    waiting = list(clauses)[::-1]
    while waiting:
        tests = waiting.pop()
        key = frozenset(tests)
        swaps = ((test, key - {test} | {other}) for test in (tests if kept else ()) for other in test.opposites())
        if found := next(((test, twin) for test, twin in swaps if twin in kept), None):
            del kept[found[1]]
            waiting.append(tuple(test for test in tests if test != found[0]))
        else:
            kept[key] = tests
    return [tests for key, tests in kept.items() if not any(other < key for other in kept)]


def condition(clauses: Iterable[Clause]) -> sympy.Basic:
    """The sympy condition that one of the clauses holds."""
    return joined(sympy.Or, [joined(sympy.And, [test.relation for test in tests]) for tests in clauses])


def joined(kind: type[sympy.Basic], parts: Sequence[sympy.Basic]) -> sympy.Basic:
    """An And or an Or, which sympy is kept from rewriting."""
    if len(parts) > 1:
        return kind(*parts, evaluate=False)
    return parts[0] if parts else kind()
