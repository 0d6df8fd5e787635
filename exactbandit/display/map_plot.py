"""The picture of a map in two symbols. Floats only place the ink."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..base.symbols import Scalar
from ..base.writing import write_scalar
from ..regions.box import Range
from ..regions.subdivision.simplices import Region
from .figures import COLOURS, TINTS, axes, literal, symbol_label
from .subdivision_tables import percents

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..questions.region_map import RegionMap

_FILLS = {"optimal": TINTS[0], "not optimal": COLOURS[4], "open": "0.15"}
_TICKS = (0, 0.25, 0.5, 1, 2, 4, 10)
_BENT_EDGE = 1 / (1 + np.exp(-np.sinh(np.linspace(-3, 3, 31))))[:, None]
"""Shares of the way along an edge, which a squeezed axis bends most near its ends."""
_INSET = 1e-9  # a direction has no place of its own on two squeezed axes


def plot_map(answer: RegionMap, values: Mapping[str, Scalar], ax: Axes | None) -> Axes:
    ax = axes(ax, (5.2, 5.2))
    from matplotlib.collections import PolyCollection

    collections = {}
    for verdict, fill in _FILLS.items():
        outlines = [_outline(patch.region, answer.box) for patch in answer.patches if patch.verdict == verdict]
        # Without antialiasing no seam shows between neighbours. The open part comes last, so none of it is hidden.
        collections[verdict] = PolyCollection(outlines, fc=fill, lw=0, antialiased=False, rasterized=True)
        ax.add_collection(collections[verdict])
    for name, axis, symbol, ends in zip("xy", (ax.xaxis, ax.yaxis), answer.symbols, answer.box, strict=True):
        axis.set_label_text(symbol_label(symbol))
        places = [float(end) for end in ends if end is not None]
        if None in ends:
            places, names = _ticks(ends)
            axis.set_ticks(places, names)
        ax.set(**{f"{name}lim": (places[0], places[-1])})
    fixed = "".join(f", {name} = {write_scalar(x)}" for name, x in values.items())
    objective = "every threshold" if answer.claim.thresholds else answer.problem.objective.name
    title = f"{answer.problem.strategy.name}, n = {answer.problem.horizon}, {objective}{fixed}"
    ax.set_title(literal(title), size="medium", wrap=True)
    labels = [f"{verdict}, {share}" for verdict, share in zip(_FILLS, percents(answer), strict=True)]
    ax.legend(
        list(collections.values()),
        labels,
        ncols=3,
        edgecolor="none",
        fontsize="small",
        loc="upper center",
        bbox_to_anchor=(0.5, -0.11),
    )
    return ax


def _origin(ends: Range) -> float:
    return float(next((end for end in ends if end is not None), 0))


def _ticks(ends: Range) -> tuple[list[float], list[str]]:
    """An unbounded axis shows d / (1 + |d|), where d is the distance from its finite end, or from 0."""
    steps = _TICKS if ends != (None, None) else (0, 1, 4)
    signs = [sign for sign, end in zip((-1, 1), ends, strict=True) if end is None]
    ticks = {sign * d / (1 + d): f"{_origin(ends) + sign * d:g}" for sign in signs for d in steps}
    ticks |= {float(sign): "∞" if sign > 0 else "−∞" for sign in signs}
    return sorted(ticks), [ticks[place] for place in sorted(ticks)]


def _outline(region: Region, box: Sequence[Range]) -> NDArray[np.float64]:
    simplices = []
    for simplex in region.simplices:
        scale = max(abs(x) for vertex in simplex for x in vertex)
        simplices.append(np.array([[x / scale for x in vertex] for vertex in simplex]))
    if len(simplices) == 2:
        first, second = (_placed(simplices[region.blocks.index((s,))], box[s], 1) for s in (0, 1))
        return np.column_stack([first[[0, 1, 1, 0]], second[[0, 0, 1, 1]]])
    [points] = simplices
    if any(None in ends for ends in box):
        edges = [start + _BENT_EDGE * (end - start) for start, end in pairwise(points[[0, 1, 2, 0]])]
        points = np.concatenate(edges) + _INSET * points.mean(axis=0)
    return np.column_stack([_placed(points, box[s], s + 1) for s in (0, 1)])


def _placed(vertices: NDArray[np.float64], ends: Range, column: int) -> NDArray[np.float64]:
    w, x = vertices[:, 0], vertices[:, column]
    distance = x - _origin(ends) * w
    return distance / (w + abs(distance)) if None in ends else x / w
