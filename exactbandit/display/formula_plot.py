"""The graph of a formula, and the map of its pieces. Floats only place the ink."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy

from ..base.errors import InputError, within_limit
from ..base.limits import MAX_MAPPED_PIECES
from ..base.numbers import read_rational
from ..base.symbols import by_name, spell
from ..formulas.formula import Formula
from .figures import COLOURS, TINTS, axes, open_frame, symbol_label
from .formula_notes import name
from .pixels import colouring, label_places, walls

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = {1: 2001, 2: 301}  # along each axis
_GRID = 900
_LABEL_STEP = 3  # labels are placed on a grid this many times coarser
_UNBOUNDED = 10  # the length that is shown of a range without end


def plot(formula: Formula, ax: Axes | None, values: Mapping[str, object]) -> Axes:
    shown, ranges = _restricted(formula, values, "a plot needs one symbol or two", _POINTS)
    symbols, points = shown.symbols, _POINTS[len(ranges)]
    grids = [np.linspace(*_axis_range(shown, s, given), points) for s, given in zip(symbols, ranges, strict=True)]
    heights, title = shown.numpy()(*np.meshgrid(*grids)), f"${name(shown.origin).latex}$".replace(r"\allowbreak", "")
    if np.isnan(heights).all():
        raise InputError("formula: no point of the grid lies in its domain; substitute, or give another range")
    ax = axes(ax, (5.4, 3.7) if len(symbols) == 1 else (5.4, 4.4))
    if len(symbols) == 1:
        ax.plot(*_broken(shown, grids[0], heights), color=None if ax.lines else COLOURS[0], label=title)
        ax.set(ylabel=title if len(ax.lines) == 1 else "")
        open_frame(ax)
    else:
        ax.figure.colorbar(ax.contourf(*grids, heights, levels=20), ax=ax, label=title)
        ax.set(ylabel=symbol_label(symbols[1]))
    ax.set(xlabel=symbol_label(symbols[0]), xlim=(grids[0][0], grids[0][-1]))
    return ax


def plot_regions(formula: Formula, *, ax: Axes | None = None, **values: object) -> Axes:
    """The map of a formula's pieces in the plane of its two symbols, usually the unit square of α and β.

    Keywords such as ``xi="3/5"`` fix the other symbols, and ``a=(0, 5)`` gives a range. The region marked i is that
    of ``formula[i]``, or of ``formula.subs(...)[i]``. The map is drawn on a grid, so it can miss very thin regions.
    """
    if not isinstance(formula, Formula):
        raise InputError("formula: expected the value of a bandit with two symbolic parameters")
    shown, ranges = _restricted(formula, values, "a map needs two symbols", (2,))
    symbols = shown.symbols
    across, up = (_side(shown, symbol, given) for symbol, given in zip(symbols, ranges, strict=True))
    within_limit("the number of pieces", len(shown), MAX_MAPPED_PIECES, "a map")
    ax = axes(ax, (4.6, 4.6))
    from matplotlib.colors import to_rgba_array

    # Unequal offsets keep the grid off the walls α = β and α + β = 1.
    steps = np.arange(_GRID)
    xs, ys = np.interp(steps + 0.47, (0, _GRID), across), np.interp(steps + 0.51, (0, _GRID), up)
    index = shown.piece_index(*np.meshgrid(xs, ys))
    tints = to_rgba_array([*TINTS, "white"])[colouring(index, len(TINTS))]
    ink = to_rgba_array(["none", "0.25"])[walls(index).astype(int)]
    # Only the walls are smoothed: smoothing speckles a flat tint, which makes the file several times larger.
    for image, interpolation in (tints, "nearest"), (ink, "antialiased"):
        ax.imshow(image, origin="lower", extent=(*across, *up), interpolation=interpolation, aspect="auto")
    for piece, x, y in label_places(index[::_LABEL_STEP, ::_LABEL_STEP], room=0.016):
        place = float(np.interp(x, (0, 1), across)), float(np.interp(y, (0, 1), up))
        ax.text(*place, str(piece), ha="center", va="center_baseline", size="small")
    ax.set(xlabel=symbol_label(symbols[0]), ylabel=symbol_label(symbols[1]))
    ax.set_box_aspect(1)
    ax.yaxis.label.set(rotation=0, ha="right", va="center")
    return ax


def _side(formula: Formula, symbol: Any, given: object) -> tuple[float, float]:
    """The range that is drawn. That of a probability is all of [0, 1], whatever is assumed."""
    low, high = _axis_range(formula, symbol, given)
    return (0, 1) if given is None and 0 <= low <= high <= 1 else (low, high)


def _restricted(
    formula: Formula, values: Mapping[str, object], needs: str, dimensions: Collection[int]
) -> tuple[Formula, list[object]]:
    """The formula with the numbers among the values put in, and the range, if one is given, of each symbol left."""
    ranges = {spell(key): value for key, value in values.items() if isinstance(value, tuple | list)}
    fixed = {key: value for key, value in values.items() if spell(key) not in ranges}
    shown = formula.subs(fixed) if fixed else formula
    names = list(by_name(shown.symbols)) if isinstance(shown, Formula) else []
    if not isinstance(shown, Formula) or len(names) not in dimensions:
        hint = f'; fix the others, as in {names[-1]}="1/2"' if len(names) > 2 else ""
        raise InputError(f"formula: {needs}, but this has {', '.join(names) or 'none'}{hint}")
    if unknown := set(ranges) - set(names):
        raise InputError(f"values: {min(unknown)} is not among the symbols ({', '.join(names)})")
    return shown, [ranges.get(name) for name in names]


def _axis_range(formula: Formula, symbol: sympy.Symbol, given: Any) -> tuple[float, float]:
    if given is not None:
        ends = [float(read_rational(end, symbol.name)) for end in given]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(f"{symbol.name}: a range must be (low, high), with low < high")
        return ends[0], ends[1]
    signs = formula.where.signs
    low, high = map(float, signs.polytope.range(signs.ring.generators.index(symbol)))
    if np.isinf(low):
        low = -_UNBOUNDED / 2 if np.isinf(high) else high - _UNBOUNDED
    return low, high if np.isfinite(high) else low + _UNBOUNDED


def _broken(formula: Formula, xs: Any, ys: Any) -> tuple[Any, Any]:
    """The curve, left open at each jump: a step that halving its interval thirty times does not shrink."""
    if formula.tree.continuous:
        return xs, ys
    steps, function = np.abs(np.diff(ys)), formula.numpy()
    low, high, at_low, at_high = xs[:-1], xs[1:], ys[:-1], ys[1:]
    for _ in range(30):
        middle = (low + high) / 2
        value = function(middle)
        left = np.abs(value - at_low) >= np.abs(at_high - value)
        high, at_high = np.where(left, middle, high), np.where(left, value, at_high)
        low, at_low = np.where(left, low, middle), np.where(left, at_low, value)
    tall = np.abs(at_high - at_low) > np.maximum(steps / 2, 1e-6 * np.nanmax(np.abs(ys)))
    jumps = np.flatnonzero(tall) + 1
    return np.insert(xs, jumps, np.nan), np.insert(ys, jumps, np.nan)
