"""V and W as functions of the prior of two hypotheses: the line whose symbol is that prior."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq_poly

from ..base.errors import InputError
from ..base.exact import Exact
from ..base.numbers import Horizon, Number, read_probability
from ..base.numerators import to_fraction
from ..base.shown import Report
from ..base.symbols import symbol, to_sympy
from ..model.chances import all_rational
from ..model.model import Model, read_bandit
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import StrategyLike
from ..model.substitution import free_symbols
from ..regions.algebraic import Point
from ..regions.line import Line
from ..regions.line_scope import capped
from ..regions.span import Span
from ..regions.steps import Steps
from .arguments import read_problem

if TYPE_CHECKING:
    import sympy

    from ..display.latex import Math
    from ..display.table import Table


class Segment(NamedTuple):
    """On an interval of priors xi, the value is xi * under_h1 + (1 - xi) * under_h2."""

    low: Fraction
    high: Fraction
    low_closed: bool
    high_closed: bool
    under_h1: Fraction
    under_h2: Fraction

    def at(self, xi: Fraction) -> Fraction:
        return xi * self.under_h1 + (1 - xi) * self.under_h2


class PriorSet:
    """A union of disjoint ``spans`` of priors. It supports ``in``, is false when empty, and sympifies."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = tuple(Span(Exact(low), Exact(high), left, right) for low, high, left, right in map(_ends, spans))

    def __contains__(self, prior: object) -> bool:
        xi = read_probability(prior, "prior")
        return any(span.holds(xi) for span in self.spans)

    def __bool__(self) -> bool:
        return bool(self.spans)

    def _sympy_(self) -> sympy.Set:
        import sympy

        return sympy.Union(*(span.as_set() for span in self.spans))

    def inline(self) -> Math:
        from ..display.line_tables import union_math

        return union_math(self.spans, "no priors")

    def latex(self) -> str:
        """LaTeX for math mode."""
        return self.inline().latex

    def __repr__(self) -> str:
        return self.inline().text

    def _repr_html_(self) -> str:
        return self.inline()._repr_html_()

    def _repr_latex_(self) -> str | None:
        return self.inline()._repr_latex_()


class PiecewiseLinear(Report):
    """A function of the prior xi = P(H1), linear on each of its ``segments``. Call it on a prior."""

    def __init__(self, steps: Steps[Segment], name: str, problem: Problem) -> None:
        self.steps, self.name, self.problem = steps, name, problem
        self.segments = tuple(steps.values)

    def segment_at(self, xi: Fraction) -> Segment:
        return self.steps.at(xi)

    def __call__(self, prior: Number) -> Exact:
        xi = read_probability(prior, "prior")
        return Exact(self.segment_at(xi).at(xi))

    def _sympy_(self) -> sympy.Expr:
        import sympy

        xi = symbol("xi")
        pieces = [(_line(s), xi <= to_sympy(s.high) if s.high_closed else xi < to_sympy(s.high)) for s in self.segments]
        return sympy.Piecewise(*pieces[:-1], (pieces[-1][0], True), evaluate=False)

    def table(self) -> Table:
        from ..display.line_tables import prior_table

        return prior_table(self.problem, [self.name], [(span, _line(segment)) for span, segment in self.steps])


@dataclass(frozen=True, repr=False)
class AllPriors(Report):
    """``V`` and ``W`` as functions of the prior, and ``not_optimal``, the set of priors at which W < V."""

    V: PiecewiseLinear
    W: PiecewiseLinear
    not_optimal: PriorSet
    caption: str

    def table(self) -> Table:
        from ..display.line_tables import prior_table

        rows = [
            (span, _line(best), _line(own), "yes" if optimal else "no") for span, (best, own, optimal) in self._rows
        ]
        return prior_table(self.V.problem, ["V", "W", "optimal"], rows, self.caption)

    @cached_property
    def _rows(self) -> Steps[tuple[Segment, Segment, bool]]:
        """Spans on which V and W are linear, and W = V holds everywhere or nowhere.

        V - W is never negative, so where it is linear, a zero inside an interval makes it zero throughout.
        """
        rows = []
        for span, (best, own) in self.V.steps.combine(self.W.steps, lambda best, own: (best, own)).cells():
            xi = Fraction(sum(_ends(span)[:2]), 2)
            rows.append((span, (best, own, best.at(xi) == own.at(xi))))

        def fits(row: tuple[Segment, Segment, bool], own: tuple[Segment, Segment, bool], xi: Point) -> bool:
            assert isinstance(xi, Fraction)
            return (row[0].at(xi), row[1].at(xi), row[2]) == (own[0].at(xi), own[1].at(xi), own[2])

        return Steps.of_spans(rows).absorbing(fits)


def all_priors(
    bandit: Model, strategy: StrategyLike, n: Horizon, utility: ObjectiveLike, fund: Number = 0
) -> AllPriors:
    """For two hypotheses: V and W at every prior, and exactly where the strategy is not optimal.

    The bandit's own prior is ignored. After any opening, the strategy must switch at thresholds of the
    posterior, as myopic play does, or ignore the prior, or be optimal.

    >>> from exactbandit import Bandit, myopic, total
    >>> result = all_priors(Bandit([["1/2", "9/10"], ["1/2", "1/10"]]), myopic, 2, total)
    >>> result.not_optimal, result.V("9/20"), result.W("9/20")
    ((11/30, 1/2], 11/10, 1)
    """
    if (model := read_bandit(bandit).as_two_hypotheses()) is None:
        raise InputError("bandit: all priors at once needs two hypotheses with rational probabilities")
    problem = read_problem(model.with_prior(None), n, utility, fund, strategy)
    if others := free_symbols([*problem.objective.parameters, *problem.strategy.parameters, problem.fund]):
        raise InputError(f"{others[0]}: all priors at once needs a number for everything but the prior")
    if problem.utility and not all_rational(capped(problem).utilities.values()):
        raise InputError("utility: all priors at once needs rational values")
    line, kind = Line(problem), "utility" if problem.utility else "objective"
    return AllPriors(
        PiecewiseLinear(_segments(line.V), "V", problem),
        PiecewiseLinear(_segments(line.W), "W", problem),
        PriorSet(line.optimal.map(lambda optimal: not optimal).where()),
        f"{problem.strategy.name}, n = {problem.horizon}, {kind} {problem.objective.name}",
    )


def _ends(span: Span) -> tuple[Fraction, Fraction, bool, bool]:
    """Lines cross at rational points."""
    assert isinstance(span.low, Fraction) and isinstance(span.high, Fraction)
    return span.low, span.high, span.low_closed, span.high_closed


def _segments(function: Steps[fmpq_poly | None]) -> Steps[Segment]:
    lines = [(span, line) for span, line in function if line is not None]
    return Steps(
        function.cuts, [Segment(*_ends(span), to_fraction(f[0] + f[1]), to_fraction(f[0])) for span, f in lines]
    )


def _line(segment: Segment) -> sympy.Expr:
    return to_sympy(segment.under_h2) + to_sympy(segment.under_h1 - segment.under_h2) * symbol("xi")
