"""HTML for Jupyter. Mathematics goes to MathJax; what is long is folded away."""

import html
from collections.abc import Sequence
from fractions import Fraction

from ..base.digits import write_rational
from ..base.numerators import to_fraction
from .breaks import closed, unbreakable
from .decimals import decimal
from .entries import Cell, Rounded, is_rational, is_sentence, parts, plain
from .folds import FOLDED_CHARACTERS, folded, start_of
from .latex import Math
from .text import escape_html
from .text_grid import Grid, aligned

CELL_CHARACTERS = 60
"""A longer number is folded, since it would squeeze the other columns."""

TYPESET_CHARACTERS = 600
"""Longer mathematics is folded, as plain text, since MathJax would take seconds over a page of it."""

SENTENCE_CHARACTERS = 3000


def cell_html(cell: Cell) -> str:
    """A cell, heading or caption."""
    if is_rational(cell):
        return _rational(to_fraction(cell))
    if isinstance(cell, Rounded):
        return cell.replace("-", "−")
    if len(text := plain(cell)) > SENTENCE_CHARACTERS:
        return _fold(text)
    if is_sentence(cell):
        return "".join(map(cell_html, cell))
    return "".join(escape_html(part) if isinstance(part, str) else _mathematics(part) for part in parts(cell))


def _rational(number: Fraction) -> str:
    text = write_rational(number)
    if len(text) > CELL_CHARACTERS:
        return folded(f"≈ {decimal(number, 10)}", text)
    return text.replace("-", "−").replace("/", "/<wbr>" if len(text) > 30 else "/")


def _fold(text: str) -> str:
    return folded(start_of(text), text)


def _mathematics(part: Math) -> str:
    if len(part.text) > TYPESET_CHARACTERS:
        return _fold(part.text)
    # MathJax breaks no lines, so the browser gets pieces that it can break between.
    pieces = unbreakable(part.latex) if len(part.text) > 30 else [part.latex]
    pieces = [closed(piece).replace(r"\allowbreak", " ") for piece in pieces]
    return "<wbr>".join(rf"\({html.escape(piece)}\)" for piece in pieces)


def table_html(grid: Grid, hidden: Grid, right: Sequence[bool], caption: Cell, notes: Sequence[Cell]) -> str:
    """The `hidden` rows are folded, as plain text."""
    heading, *rows = grid
    # A <caption> would wrap to the width of a narrow table.
    title = "" if caption is None else f'<div style="margin-bottom:0.3em">{cell_html(caption)}</div>'
    table = (
        f'<table style="table-layout:auto;line-height:1.7;margin-left:0"><thead>{_row(heading, right, "th")}</thead>'
        f"<tbody>{''.join(_row(row, right) for row in rows)}</tbody></table>"
    )
    if hidden:
        rest, room = [], FOLDED_CHARACTERS
        for row in hidden:
            rest.append([plain(cell) for cell in row])
            room -= sum(len(text) + 2 for text in rest[-1])
            if room < 0:
                break
        table += folded(f"{len(hidden):,} more rows", aligned([heading, *rest], right, caption), wrap=False)
    return title + table + "".join(f'<div style="font-size:90%">{cell_html(note)}</div>' for note in notes)


def _row(row: Sequence[Cell], right: Sequence[bool], tag: str = "td") -> str:
    """A row, with the columns marked in `right` flush right."""
    cells = (
        f'<{tag} style="padding:0.3em 0.8em;text-align:{"right" if flush else "left"}">{cell_html(cell)}</{tag}>'
        for cell, flush in zip(row, right, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"
