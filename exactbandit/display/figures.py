"""What plots share: their colours, labels and axes. matplotlib is optional, and `axes` is the first to load it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.errors import InputError
from .latex import math

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

TINTS = ("#CFE3F2", "#F9DCC4", "#CDEBDD", "#F1D9E7", "#FBF0C0", "#DCD6F0", "#E3E3E3", "#DDEBC0", "#F5C9C6")


def axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The user's axes, or those of a new figure of this size in inches.

    Plots return axes and never call `show`, so a notebook shows each figure exactly once.
    """
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError('plots need matplotlib: in a clone of exactbandit, run pip install ".[plot]"') from error
    if ax is None:
        return pyplot.subplots(figsize=size, layout="constrained")[1]
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise InputError(f"ax: expected one matplotlib Axes, got an object of type {type(ax).__name__}")
    return ax


def symbol_label(symbol: object) -> str:
    return f"${math(symbol).latex}$"


def open_frame(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)


def literal(text: str) -> str:
    """Text that matplotlib does not take for mathematics."""
    return text.replace("$", r"\$")
