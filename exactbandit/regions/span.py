"""Intervals of the real line, each end open or closed, and the cuts that part them."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ..base.symbols import to_sympy
from .algebraic import INFINITY, Algebraic, End, Point, rank
from .samples import between

if TYPE_CHECKING:
    import sympy


class Cut(NamedTuple):
    """The place just before a point, or just after it. Cuts compare as places, so a point is the span of its two."""

    rank: float
    point: End
    after: bool


def before(point: End) -> Cut:
    return Cut(rank(point), point, False)


def after(point: End) -> Cut:
    return Cut(rank(point), point, True)


class Span(NamedTuple):
    """A nonempty interval, which may be one point, or unbounded.

    >>> span = Span(Fraction(11, 30), Fraction(1, 2), False, True)
    >>> span.holds(Fraction(11, 30)), span.holds(Fraction(1, 2)), span.sample()
    (False, True, Fraction(2, 5))
    """

    low: End
    high: End
    low_closed: bool
    high_closed: bool

    @classmethod
    def of_cuts(cls, start: Cut, stop: Cut) -> Span:
        return cls(start.point, stop.point, not start.after, stop.after)

    @property
    def start(self) -> Cut:
        return before(self.low) if self.low_closed else after(self.low)

    @property
    def stop(self) -> Cut:
        return after(self.high) if self.high_closed else before(self.high)

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def is_bounded(self) -> bool:
        return not isinstance(self.low, float) and not isinstance(self.high, float)

    def holds(self, x: Point) -> bool:
        return self.start <= before(x) < self.stop

    def sample(self) -> Point:
        """The point, or else the simplest rational strictly inside."""
        if self.is_point and not isinstance(self.low, float):
            return self.low
        return between(self.low, self.high)

    def as_set(self) -> sympy.Set:
        import sympy

        return sympy.Interval(sympy_end(self.low), sympy_end(self.high), not self.low_closed, not self.high_closed)


LINE = Span(-INFINITY, INFINITY, False, False)
UNIT = Span(Fraction(0), Fraction(1), True, True)


def sympy_end(end: End) -> sympy.Expr:
    """A rational, a square root, a ``CRootOf`` or an infinity."""
    import sympy

    if isinstance(end, Algebraic):
        return end._sympy_()
    if isinstance(end, float):
        return sympy.oo if end > 0 else -sympy.oo
    return to_sympy(end)
