"""The tests that describe an interval: a symbol against a rational or algebraic number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy

from ..base.numerators import to_fraction
from ..base.symbols import Scalar, to_sympy
from ..model.condition import ALLOWED, MIRRORED
from ..regions.algebraic import Algebraic, Point
from ..regions.span import Span, sympy_end
from .clause import Clause, Test
from .rings import Ring
from .trees import Substitution

if TYPE_CHECKING:
    from .at_point import AtPoint


@dataclass(frozen=True)
class Bound(Test):
    """A test whose margin is side * (scalar - end). The scalar is a symbol, until a substitution replaces it."""

    scalar: Scalar
    end: Point
    side: int
    op: str

    def scalars(self) -> tuple[Scalar]:
        return (self.scalar,)

    def substituted(self, put: Substitution) -> Bound:
        return replace(self, scalar=put(self.scalar))

    def margin(self, ring: Ring) -> Any:
        """For floats. An exact ring has no algebraic numbers, and reads the walls."""
        end = self.end.near(17) if isinstance(self.end, Algebraic) else self.end
        return self.side * (ring(self.scalar) - ring(end))

    def walls(self, ring: Ring) -> list[Any]:
        if not isinstance(self.end, Algebraic):
            return [self.margin(ring)]
        x, low, high = ring(self.scalar), to_fraction(self.end.low), to_fraction(self.end.high)
        rising = 1 if self.end.polynomial(self.end.high) > 0 else -1
        value = sum(rising * coefficient * x**k for k, coefficient in enumerate(self.end.coefficients))
        return [x - ring(low), x - ring(high), value]

    def verdict(self, signs: Sequence[int]) -> bool:
        if not isinstance(self.end, Algebraic):
            return super().verdict(signs)
        # Between its two rational neighbours, the end is the only root of its polynomial.
        from_low, from_high, between = signs
        from_end = -1 if from_low <= 0 else 1 if from_high >= 0 else between
        return self.side * from_end in ALLOWED[self.op]

    def holds(self, point: AtPoint) -> bool:
        x = point.rational(point(self.scalar))
        if x is None:
            return super().holds(point)
        if self.end == x:
            return 0 in ALLOWED[self.op]
        return (self.side if self.end < x else -self.side) in ALLOWED[self.op]

    @cached_property
    def relation(self) -> sympy.Basic:
        op = self.op if self.side > 0 else MIRRORED[self.op]
        return sympy.Rel(to_sympy(self.scalar), sympy_end(self.end), op, evaluate=False)


def within(symbol: sympy.Symbol, span: Span, whole: Span) -> Clause:
    """The bounds of a span, without those that it shares with the whole range of the symbol."""
    bounds = []
    if span.start > whole.start and not isinstance(span.low, float):
        bounds.append(Bound(symbol, span.low, 1, ">=" if span.low_closed else ">"))
    if span.stop < whole.stop and not isinstance(span.high, float):
        bounds.append(Bound(symbol, span.high, -1, ">=" if span.high_closed else ">"))
    if span.is_point and bounds:
        return (replace(bounds[0], side=1, op="=="),)
    return tuple(bounds)
