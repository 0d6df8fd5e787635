"""Plots of values against the prior, and of tails. Floats only place the ink."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.errors import InputError
from ..base.interval import Interval
from ..base.numbers import Horizon, Number
from ..model.model import Model, read_bandit
from ..model.objectives import ObjectiveLike, read_objective
from ..model.strategies import StrategyLike, myopic, optimises_as_asked, read_strategy, strategy_L, strategy_R
from ..questions.all_priors import PiecewiseLinear, all_priors
from ..questions.arguments import Strategies, read_horizon, read_problem, read_strategies, require_numbers
from ..questions.distributions import optimal_tails, tails
from .figures import COLOURS, axes, literal, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKED_JUMPS = 12
_MARKED_TOTALS = 30


def plot_priors(
    bandit: Model,
    n: Horizon,
    utility: ObjectiveLike,
    strategy: StrategyLike = myopic,
    fund: Number = 0,
    *,
    ax: Axes | None = None,
) -> Axes:
    """V and W against the prior ξ of two hypotheses, and under them V − W and the paper's Δ_n.

    Δ_n is the value of "X, then likeliest" less that of "Y, then likeliest", and is drawn for two arms.
    Priors at which W < V are shaded. The bandit and strategy are as for ``all_priors``.
    The upper axes are returned.
    """
    model, horizon, rule, phi = read_bandit(bandit), read_horizon(n), read_strategy(strategy), read_objective(utility)
    result = all_priors(model, rule, horizon, phi, fund)
    ax = axes(ax, (5.4, 4.6))
    if (place := ax.get_subplotspec()) is None:
        raise InputError("ax: this plot splits its axes in two, so they must be a subplot")
    panels = place.subgridspec(2, 1, height_ratios=[3, 2])
    ax.set_subplotspec(panels[0])
    lower = ax.figure.add_subplot(panels[1], sharex=ax)
    _curve(ax, result.V, color=COLOURS[5], lw=3, label="$V$")
    _curve(ax, result.W, color=COLOURS[6], lw=1, label=f"$W$, {literal(rule.name)}")
    lower.axhline(0, color="0.7", lw=0.6)
    if model.arms == 2:
        first, second = (all_priors(model, opening, horizon, phi, fund).W for opening in (strategy_L, strategy_R))
        _curve(lower, first, second, color=COLOURS[2], lw=2.2, label=rf"$\Delta_{{{horizon}}}$")
    _curve(lower, result.V, result.W, color=COLOURS[1], lw=1.1, label="$V - W$")
    for panel in (ax, lower):
        for count, span in enumerate(result.not_optimal.spans):
            label = "$W < V$" if panel is ax and count == 0 else None
            panel.axvspan(float(span.low), float(span.high), color="0.92", lw=0.5, zorder=0, label=label)
        open_frame(panel)
        panel.legend(edgecolor="none", fontsize="small")  # on white, so that the key to the shading shows on it
    ax.set(xlim=(0, 1), ylabel="value")
    ax.tick_params(labelbottom=False)
    lower.set(xlabel=r"prior $\xi$", ylabel="difference")
    return ax


def _curve(ax: Axes, function: PiecewiseLinear, less: PiecewiseLinear | None = None, **style: Any) -> None:
    """Draw function − less through its exact corners. A jump is left open, with a dot at the value taken."""
    lines = function.steps.map(lambda segment: segment.at)
    if less is not None:
        lines = lines.combine(less.steps, lambda line, segment: lambda xi: line(xi) - segment.at(xi))
    path: list[tuple[Fraction | float, Fraction | float]] = []
    jumps: dict[Fraction, Fraction] = {}
    for span, line in lines:
        if span.is_point:
            continue
        assert isinstance(span.low, Fraction) and isinstance(span.high, Fraction)
        ends = [(xi, line(xi)) for xi in (span.low, span.high)]
        jumps |= {xi: taken for xi, limit in ends if (taken := lines.at(xi)(xi)) != limit}
        if path and path[-1] != ends[0]:
            path.append((np.nan, np.nan))
        path += ends
    ax.plot(*np.array(path, dtype=float).T, **style)
    if 0 < len(jumps) <= _MARKED_JUMPS:
        ax.plot(*_points(jumps), "o", ms=3, color=style["color"], clip_on=False)


def plot_tails(bandit: Model, strategies: Strategies, n: Horizon, *, best: bool = True, ax: Axes | None = None) -> Axes:
    """P(S_n ≥ k) against k, for each of a list of strategies or a dict {label: strategy}.

    With `best`, a grey line shows the greatest value that any strategy attains at each k.
    """
    model, horizon = require_numbers(read_problem(bandit, n, "total"), "a plot of tails").bandit, read_horizon(n)
    curves = [
        (name, optimal_tails(model, horizon) if optimises_as_asked(rule) else tails(model, rule, horizon))
        for name, rule in read_strategies(strategies).items()
    ]
    ceiling = optimal_tails(model, horizon) if best else None
    ax = axes(ax, (5.4, 3.7))
    if ceiling is not None:
        ax.plot(*_points(ceiling), color="0.82", lw=5, solid_capstyle="round", label="best for each $k$")
    styles = zip(cycle(COLOURS), cycle("os^Dv"), cycle(["-", "--", "-.", ":"]))
    for (name, curve), (colour, marker, dashes) in zip(curves, styles, strict=False):
        shape = marker if len(curve) <= _MARKED_TOTALS else None
        ax.plot(*_points(curve), color=colour, ls=dashes, lw=1.2, marker=shape, ms=4, mfc="none", label=literal(name))
    ax.set(xlabel="$k$", ylabel=rf"$\mathrm{{P}}(S_{{{horizon}}} \geq k)$", ylim=(-0.03, 1.03))
    ax.locator_params(axis="x", integer=True)
    open_frame(ax)
    ax.legend(frameon=False, fontsize="small")
    return ax


def _points(curve: Mapping[Fraction, Any] | Sequence[Any]) -> Any:
    pairs = curve.items() if isinstance(curve, Mapping) else enumerate(curve)
    return np.array([(x, y.low if isinstance(y, Interval) else y) for x, y in pairs], dtype=float).T
