"""Lines, boxes and labels, drawn alike in SVG, TikZ and matplotlib. Lengths are in ems, and y runs down."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from .figures import axes, literal
from .panels import PAGE
from .text import escape

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BOX_HEIGHT = 1.5
SMALL = 0.85
_INK = "#444444"
_SANS = 0.82  # sans-serif letters are wider than TeX's, so they are set smaller
_PAGE_HEIGHT = 42


class Box(NamedTuple):
    """Starts at x, and is centred on y."""

    x: float
    y: float
    width: float
    colour: str


class Label(NamedTuple):
    """Starts at x unless it is `centred` there, and is centred on y."""

    x: float
    y: float
    text: str
    small: bool = False
    centred: bool = False


@dataclass
class Diagram:
    width: float
    height: float
    lines: list[list[tuple[float, float]]] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def svg(self) -> str:
        shapes = [f'<rect x="-1" y="-1" width="{self.width + 2:.2f}" height="{self.height + 2:.2f}" fill="white"/>']
        stroke = f'stroke="{_INK}" stroke-width="0.06"'
        for points in self.lines:
            path = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
            shapes.append(f'<polyline points="{path}" fill="none" {stroke}/>')
        for x, y, width, colour in self.boxes:
            shapes.append(
                f'<rect x="{x:.2f}" y="{y - BOX_HEIGHT / 2:.2f}" width="{width:.2f}" height="{BOX_HEIGHT}" '
                f'rx="0.3" fill="{colour}" {stroke}/>'
            )
        # Browsers round tiny font sizes, so text is set large and scaled down.
        for x, y, text, small, centred in self.labels:
            shapes.append(
                f'<text transform="translate({x:.2f} {y + 0.28:.2f}) scale(0.05)" '
                f'text-anchor="{"middle" if centred else "start"}" '
                f'font-size="{20 * _SANS * (SMALL if small else 1):.1f}">{html.escape(text)}</text>'
            )
        width, height = self.width + 1, self.height + 1
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{15 * width:.0f}" height="{15 * height:.0f}" '
            f'viewBox="-0.5 -0.5 {width:.2f} {height:.2f}" font-family="sans-serif">{"".join(shapes)}</svg>'
        )

    def fits_a_page(self) -> bool:
        """Whether its `tikz` fits the text block of article and amsart."""
        return self.width <= PAGE - 0.5 and self.height * SMALL <= _PAGE_HEIGHT

    def tikz(self) -> str:
        """A tikzpicture, with all its text at footnote size."""
        options = f"x={1 / SMALL:.3f}em, y=-1em, every node/.style={{right, inner sep=0}}"
        commands = [rf"\noindent{{\footnotesize\begin{{tikzpicture}}[{options}]"]
        for colour in dict.fromkeys(box.colour[1:] for box in self.boxes):
            commands.append(rf"\definecolor{{tint{colour}}}{{HTML}}{{{colour}}}")
        for points in self.lines:
            path = " -- ".join(f"({x:.2f},{y:.2f})" for x, y in points)
            commands.append(rf"\draw {path};")
        for x, y, width, colour in self.boxes:
            commands.append(
                rf"\draw[fill=tint{colour[1:]}, rounded corners=0.3em] "
                rf"({x:.2f},{y - BOX_HEIGHT / 2:.2f}) rectangle +({width:.2f},{BOX_HEIGHT});"
            )
        for x, y, text, _, centred in self.labels:
            style = "[anchor=center]" if centred else ""
            commands.append(rf"\node{style} at ({x:.2f},{y:.2f}) {{\strut {escape(text)}}};")
        return "\n".join([*commands, r"\end{tikzpicture}}"])

    def plot(self, ax: Axes | None) -> Axes:
        width, height, em = self.width + 1, self.height + 1, 11 / 72
        ax = axes(ax, (width * em + 0.1, height * em + 0.1))
        from matplotlib.patches import FancyBboxPatch

        ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
        ax.set_axis_off()
        # Text must keep its size against the boxes, in axes of any size.
        ax.figure.figure.draw_without_rendering()
        points = ax.bbox.width / ax.figure.dpi * 72 / width
        for path in self.lines:
            ax.plot(*zip(*path, strict=True), color=_INK, lw=0.06 * points)
        for x, y, length, colour in self.boxes:
            corner, style = (x, y - BOX_HEIGHT / 2), "round,pad=0,rounding_size=0.3"
            ax.add_patch(
                FancyBboxPatch(corner, length, BOX_HEIGHT, style, fc=colour, ec=_INK, lw=0.06 * points, zorder=2)
            )
        for x, y, text, small, centred in self.labels:
            size = points * _SANS * (SMALL if small else 1)
            ax.text(x, y + 0.28, literal(text), size=size, ha="center" if centred else "left")
        return ax
