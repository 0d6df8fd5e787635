"""The picture of a set in one symbol. Floats only place the ink."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ..base.flint_numbers import to_flint
from ..regions.algebraic import Algebraic, Point
from ..regions.line import Line
from ..regions.span import Span
from .figures import COLOURS, axes, literal, open_frame, symbol_label

if TYPE_CHECKING:
    from flint import fmpq_poly
    from matplotlib.axes import Axes

    from ..questions.line_set import LineSet

_SAMPLES = 600
_MARKED_POINTS = 12


def plot_line_set(region: LineSet, ax: Axes | None) -> Axes:
    ax = axes(ax, (5.4, 3.4))
    left, right = _view(region)
    gaps = [span for span, mark in region.marks if mark is None and span.is_bounded]
    shadings = (region.spans(False), "0.88", None, "$W < V$"), (gaps, "white", "///", "outside the domain")
    for spans, tint, hatch, label in shadings:
        for number, span in enumerate(spans):
            low, high = max(float(span.low), left), min(float(span.high), right)
            ax.axvspan(low, high, fc=tint, ec="0.8", hatch=hatch, lw=0.6, zorder=0, label=None if number else label)
    for number, (k, line) in enumerate(region.lines.items()):
        _draw_loss(ax, line, left, right, COLOURS[number % len(COLOURS)], "$V - W$" if k is None else f"$k = {k}$")
    margin = (right - left) / 100
    ax.set(xlim=(left - margin, right + margin), xlabel=symbol_label(region.symbol), ylabel="loss")
    ax.set_title(literal(f"{region.problem.strategy.name}, n = {region.problem.horizon}"), size="medium")
    open_frame(ax)
    ax.legend(edgecolor="none", fontsize="small")
    return ax


def _view(region: LineSet) -> tuple[float, float]:
    """The domain. Where it is unbounded, the view goes some way past the last change."""
    ends = [float(cut.point) for cut in region.marks.cuts[1:-1]] or [0.0]
    left, right = ends[0], ends[-1]
    room = max(right - left, 4.0)
    if region.marks.values[0] is not None:
        left -= room
    if region.marks.values[-1] is not None:
        right += room
    return (left, right) if left < right else (left - 0.5, right + 0.5)


def _draw_loss(ax: Axes, line: Line, left: float, right: float, colour: str, label: str) -> None:
    """Each piece is drawn apart, so a jump stays open. A value taken at one point alone is a dot."""

    def height(loss: fmpq_poly, x: Point) -> float:
        # The polynomials cancel badly, so they are evaluated exactly.
        exact = to_flint(x.near(30) if isinstance(x, Algebraic) else x)
        return float(loss(exact) / below) if (below := line.denominator(exact)) else np.nan

    path: list[tuple[float, float]] = []
    dots = []
    for span, loss in line.loss:
        if loss is None:
            continue
        if span.is_point:
            dots.append((float(span.low), height(loss, span.sample())))
        else:
            path += [*((x, height(loss, Fraction(x))) for x in _grid(span, left, right)), (np.nan, np.nan)]
    ax.plot(*np.reshape(path, (-1, 2)).T, color=colour, lw=1.3, label=label)
    if len(dots) <= _MARKED_POINTS:
        ax.plot(*np.reshape(dots, (-1, 2)).T, "o", ms=3, color=colour)


def _grid(span: Span, left: float, right: float) -> list[float]:
    low, high = max(float(span.low), left), min(float(span.high), right)
    if low > high:
        return []
    return [float(x) for x in np.linspace(low, high, 2 + int(_SAMPLES * (high - low) / (right - left)))]
