"""HTML for Jupyter. Mathematics goes to MathJax; what is long is folded away."""

import html
from collections.abc import Sequence

from .cells import Cell, closed, is_rational, parts, unbreakable
from .latex import Math
from .text import escape_html

SHORT_CHARACTERS = 120
"""A longer number is folded."""

TYPESET_CHARACTERS = 600
"""Longer mathematics is folded, as plain text, since MathJax would take seconds over a page of it."""

FOLDED_CHARACTERS = 200_000
"""What a fold holds at most, so that a notebook stays small."""


def folded(summary: str, text: str, wrap: bool = True) -> str:
    """A line of text that opens, on a click, to show `text`."""
    if len(text) > FOLDED_CHARACTERS:
        text = f"{text[:FOLDED_CHARACTERS]}\n… The rest is in the text, LaTeX and CSV forms."
    style = "white-space:pre-wrap;word-break:break-all" if wrap else "white-space:pre;overflow:auto"
    return (
        f'<details><summary style="cursor:pointer">{escape_html(summary)}</summary>'
        f'<pre style="text-align:left;{style}">{html.escape(text)}</pre></details>'
    )


def cell_html(cell: Cell) -> str:
    """A cell, heading or caption."""
    if isinstance(cell, tuple):
        return "".join(map(cell_html, cell))
    (part,) = parts(cell)
    if isinstance(part, str):
        return escape_html(part)
    if len(part.text) > (SHORT_CHARACTERS if is_rational(cell) else TYPESET_CHARACTERS):
        return folded(f"{part.text[:40]}… ({len(part.text):,} characters)", part.text)
    if is_rational(cell):
        return part.text.replace("-", "−").replace("/", "/<wbr>" if len(part.text) > 30 else "/")
    return _mathematics(part)


def _mathematics(part: Math) -> str:
    # MathJax breaks no lines, so the browser gets pieces that it can break between.
    pieces = unbreakable(part.latex) if len(part.text) > 30 else [part.latex]
    pieces = [closed(piece).replace(r"\allowbreak", " ") for piece in pieces]
    return "<wbr>".join(rf"\({html.escape(piece)}\)" for piece in pieces)


def row_html(row: Sequence[Cell], right: Sequence[bool], tag: str = "td") -> str:
    """A row, with the columns marked in `right` flush right."""
    cells = (
        f'<{tag} style="text-align:{"right" if flush else "left"}">{cell_html(cell)}</{tag}>'
        for cell, flush in zip(row, right, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"
