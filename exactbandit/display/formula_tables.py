"""A formula as a table, as a cell, and as an equation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..base.errors import LimitError
from ..formulas.bound import Bound
from ..formulas.clause import Clause, Test
from ..formulas.domain import Domain
from ..formulas.in_sympy import writable
from ..formulas.inequality import OffCorner
from ..formulas.none_greater import NoneGreater
from ..formulas.piece import Piece
from .documents import finished
from .entries import Cell, cell_latex, joined, plain
from .formula_notes import kinds, name
from .latex import Math
from .notation import formula as one_formula
from .notation import letter
from .table import Table
from .text import escape_label

if TYPE_CHECKING:
    from ..formulas.formula import Formula

SHOWN_PIECES, SHOWN_TERMS = 12, 400  # a longer formula displays as a summary
CELL_TERMS = 120  # and in a cell, where it must stay shorter than a page
LINE_CHARACTERS = 22  # of a case that is sure to fit a narrow column on one line
CASES_LINES = 40  # in a narrow column, since an equation cannot break across pages


def _test(test: Test) -> Cell:
    if isinstance(test, OffCorner) and test.op == ">":
        left, right = (Math(r"\{", "{"), Math(r"\}", "}")) if test.either_order else ("(", ")")
        return one_formula(left, test.high, ", ", test.low, right, Math(r" \neq ", " != "), left, "1, 0", right)
    if test.op == "==" and test.relation.is_Relational:
        return one_formula(test.relation.lhs, " = ", test.relation.rhs)
    return test.relation


def _clause(tests: Clause) -> Cell:
    if len(tests) == 2:
        low, high = tests
        if (
            isinstance(low, Bound)
            and isinstance(high, Bound)
            and (low.scalar, low.side, high.side) == (high.scalar, 1, -1)
        ):
            below, above = (" <= " if bound.op == ">=" else " < " for bound in tests)
            return one_formula(low.relation.rhs, below, low.scalar, above, high.relation.rhs)
    return joined(map(_test, tests), last=" and ") or "everywhere"


def region(piece: Piece) -> Cell:
    if piece.words and isinstance(piece.clauses, NoneGreater):
        tests = piece.clauses.tests
        return (
            (_clause(tests), ", and no other piece of this case is greater") if tests else "no other piece is greater"
        )
    return joined(map(_clause, piece.clauses), "; or ")


def proviso(domain: Domain) -> Cell:
    """The conditions of the domain that do not go without saying. It is empty if there are none."""
    return joined([*(condition.inline() for condition in domain.stated), *kinds(domain)], last=" and ")


def short_pieces(formula: Formula, terms: int = SHOWN_TERMS) -> Sequence[Piece] | None:
    """The pieces, if they are few, short and quickly found."""
    pieces = formula.quick_pieces()
    if pieces is None or len(pieces) > SHOWN_PIECES or sum(piece.terms for piece in pieces) > terms:
        return None
    return pieces


def summary(formula: Formula) -> Cell:
    """What stands in for a long formula, after "a formula"."""
    pieces = formula.quick_pieces()
    if pieces is None:
        size = "with too many pieces to show"
    else:
        size = f"with {len(pieces):,} pieces" if len(pieces) > 1 else f"with {pieces[0].terms:,} terms"
    where = proviso(formula.where)
    return "in ", joined(formula.symbols), ((" for ", where) if where else ""), ", ", size


def table(formula: Formula, pieces: Sequence[Piece], first_note: Cell = None) -> Table:
    notes = formula.notes() if first_note is None else [first_note, *formula.notes()]
    rows = [[place, piece.region(), piece.polynomial] for place, piece in enumerate(pieces)]
    return Table(["piece", "region", "polynomial"], rows, notes=notes)


def preview(formula: Formula) -> Table:
    if pieces := short_pieces(formula):
        return table(formula, pieces)
    first = (formula.quick_pieces() or [])[:3]
    if any(piece.terms > SHOWN_TERMS // 3 for piece in first):
        first = []
    return table(formula, first, ("A formula ", summary(formula), ". Call table() for all."))


def _sentence(formula: Formula, pieces: Sequence[Piece]) -> Cell:
    where = proviso(formula.where)
    body = joined((piece.case() for piece in pieces), "; ")
    return (body, "; for " if len(pieces) > 1 else " for ", where) if where else body


def inline(formula: Formula) -> Cell:
    pieces = short_pieces(formula, CELL_TERMS)
    if pieces is None and (quick := formula.quick_pieces()) and len(quick) == 1:
        pieces = quick
    return ("a formula ", summary(formula)) if pieces is None else _sentence(formula, pieces)


def _paragraph(*lines: Cell) -> str:
    """Lines that break within most of the width of the column."""
    body = r"\\ \quad ".join(map(cell_latex, lines))
    return rf"\parbox[t]{{0.72\linewidth}}{{\raggedright\lineskiplimit=3pt \lineskip=3pt \strut {body}\strut}}"


def _cases(formula: Formula, label: str | None) -> str:
    """Short cases stand beside their conditions, and long ones above them."""
    pieces, title = writable(formula.pieces), name(formula.origin)
    rows = [[piece.polynomial, ("if ", piece.region())] if len(pieces) > 1 else [piece.polynomial] for piece in pieces]
    lengths = [[len(_printed(cell)) for cell in row] for row in rows]
    if sum(1 + length // LINE_CHARACTERS for row in lengths for length in row) > CASES_LINES:
        raise LimitError("form: this formula is too long for one equation; its table breaks across pages")
    if len(_printed(title)) > 3:
        title = letter("F")
    if sum(map(max, zip(*lengths, strict=True))) <= LINE_CHARACTERS:
        lines = [" & ".join(rf"\text{{{cell_latex(cell)}}}" for cell in row) for row in rows]
    else:
        lines = [_paragraph(*row) for row in rows]
    body = lines[0] if len(lines) == 1 else "\\begin{cases}\n" + " \\\\[1ex]\n".join(lines) + "\n\\end{cases}"
    if label is None:
        return f"\\[\n{title.latex} = {body}\n\\]"
    return f"\\begin{{equation}}\\label{{{escape_label(label)}}}\n{title.latex} = {body}\n\\end{{equation}}"


def _printed(cell: Cell) -> str:
    """Text about as long as the cell is wide on paper."""
    return re.sub(r"alpha|beta|xi|\^\d+|[<>=!]=", "x", plain(cell)).replace("*", "").replace(" ", "")


def equation(formula: Formula, form: str, label: str | None, bare: bool, standalone: bool, unicode: bool) -> str:
    """As "cases" or "inline". Unless `bare`, cases are followed by the notes. The domain is stated in any case."""
    if form == "inline":
        return finished(cell_latex(_sentence(formula, writable(formula.pieces)), full_size=False), standalone, unicode)
    where = proviso(formula.where)
    after = (("for ", where, ".") if where else "") if bare else joined(formula.notes(), " ")
    paragraph = f"\n{{\\raggedright {cell_latex(after, full_size=False)}\\par}}" if after else ""
    return finished(_cases(formula, label) + paragraph, standalone, unicode)
