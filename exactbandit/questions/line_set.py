"""The values of one symbol at which a strategy is optimal."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError
from ..base.exact import Exact, answer
from ..base.frozen import Frozen
from ..base.symbols import Scalar, from_sympy
from ..proving.claim import Claim
from ..proving.line_evidence import map_proof, marks_of
from ..proving.proof import Proof
from ..regions.algebraic import End
from ..regions.line import Line
from ..regions.line_lookup import look_up
from ..regions.line_scope import require, takes_intervals
from ..regions.span import Span, sympy_end
from ..regions.volumes import Volumes
from .certified import Certified
from .points import outside_the_domain, read_point

if TYPE_CHECKING:
    import sympy
    from matplotlib.axes import Axes

    from ..display.entries import Cell
    from ..display.table import Table


class LineSet(Frozen, Certified):
    """Exactly where a strategy is optimal, as a union of intervals and points with algebraic ends.

    ``optimal`` is that set for sympy, and ``not_optimal`` the rest of the domain. It supports ``in``.
    """

    def __init__(self, claim: Claim) -> None:
        require(claim.problem)
        self.claim, self.problem = claim, claim.problem
        self.symbols = self.problem.symbols
        [self.symbol] = self.symbols
        if not takes_intervals(self.symbol):
            raise InputError(f"{self.symbol}: a set of intervals needs a symbol of which only the sign is assumed")
        self.lines = {k: Line(problem) for k, problem in claim.goals(claim.horizon).items()}
        self.marks = marks_of(list(self.lines.values()))
        """Whether the strategy is optimal, on the whole real line. None is outside the domain."""

    def spans(self, optimal: bool) -> list[Span]:
        """The longest spans of the domain on which the strategy is optimal, or is not."""
        return [span for span, mark in self.marks if mark is optimal]

    @property
    def optimal(self) -> sympy.Set:
        return _union(self.spans(True))

    @property
    def not_optimal(self) -> sympy.Set:
        return _union(self.spans(False))

    def contains(self, point: object = None, /, **values: object) -> bool:
        """Whether the strategy is optimal at a point of the domain, as in ``contains(t="1/2")``."""
        named = read_point(self.symbols, point, values)
        [(name, x)] = named.items()
        if (mark := look_up(self.marks, x, name)) is None:
            raise outside_the_domain(named)
        return mark

    def __contains__(self, point: object) -> bool:
        return self.contains(point)

    def __bool__(self) -> bool:
        return True in self.marks.values

    @cached_property
    def volumes(self) -> Volumes:
        """Exact shares of the domain's length.

        An unbounded domain is measured by t / (1 + |t|), and one of isolated points by their number.
        """
        optimal, other = self.spans(True), self.spans(False)
        if all(span.is_point for span in optimal + other):
            share: Scalar = Fraction(len(optimal), len(optimal + other))
        else:
            bounded = all(span.is_bounded for span in optimal + other)
            domain = self.marks.map(lambda mark: mark is not None).where()
            share = from_sympy(_length(optimal, bounded) / _length(domain, bounded))
        return Volumes(answer(share), answer(1 - share), Exact(0))

    def _sympy_(self) -> sympy.Set:
        return self.optimal

    @cached_property
    def _proof(self) -> Proof | None:  # type: ignore[override]
        return map_proof(self.claim, self.marks)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """The loss V − W against the symbol, with the values shaded at which the strategy is not optimal."""
        from ..display.line_plots import plot_line_set

        return plot_line_set(self, ax)

    def table(self) -> Table:
        from ..display.line_tables import set_table

        return set_table(self)

    def inline(self) -> Cell:
        from ..display.line_tables import set_inline

        return set_inline(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return LineSet, (self.claim,)


def _union(spans: list[Span]) -> sympy.Set:
    import sympy

    parts = [span.as_set() for span in spans]
    # The spans are already disjoint, and sympy would compare every pair.
    return sympy.Union(*parts, evaluate=False) if len(parts) > 1 else sympy.Union(*parts)


def _length(spans: list[Span], bounded: bool) -> sympy.Expr:
    import sympy

    def place(end: End) -> sympy.Expr:
        x, sign = sympy_end(end), 1 if end > 0 else -1
        if isinstance(end, float):
            return sympy.Integer(sign)
        return x if bounded else x / (1 + sign * x)

    return sympy.Add(*(place(span.high) - place(span.low) for span in spans if not span.is_point))
