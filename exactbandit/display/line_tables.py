"""Intervals with algebraic ends, and sets of them, for reading."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from ..regions.algebraic import Algebraic, End
from ..regions.span import LINE, Span, sympy_end
from ..regions.steps import Steps, cut_at
from .decimals import DECIMAL_DIGITS, decimal
from .entries import Cell, joined, parts
from .latex import Math, math, rational
from .notation import XI, K, formula, letter, tail
from .notes import about, domain_note
from .table import Table

if TYPE_CHECKING:
    from .. import checker
    from ..model.problem import Problem
    from ..questions.line_set import LineSet
    from .claim_words import Wording


def end_math(end: End) -> Math:
    """An end, exactly."""
    if isinstance(end, float):
        return Math(r"\infty", "oo") if end > 0 else Math(r"-\infty", "-oo")
    return rational(end, stacked=False) if isinstance(end, Fraction) else math(sympy_end(end))


def span_math(span: Span, write: Callable[[End], Math] = end_math) -> Math:
    low, high = write(span.low), write(span.high)
    if span.is_point:
        return Math(rf"\{{{low.latex}\}}", f"{{{low}}}")
    left, right = "[" if span.low_closed else "(", "]" if span.high_closed else ")"
    return Math(rf"{left}{low.latex},\allowbreak {high.latex}{right}", f"{left}{low}, {high}{right}")


def union_math(spans: Iterable[Span], empty: str, write: Callable[[End], Math] = end_math) -> Math:
    shown = [span_math(span, write) for span in spans]
    if not shown:
        return Math(r"\emptyset", empty)
    return Math(r" \cup ".join(part.latex for part in shown), " U ".join(part.text for part in shown))


def prior_table(
    problem: Problem, headings: list[str], rows: Iterable[tuple[Span, *tuple[Cell, ...]]], caption: Cell = None
) -> Table:
    """A row for each span of priors. A heading of one letter is mathematics."""
    columns = [XI, *(letter(name) if len(name) == 1 else name for name in headings)]
    notes = about(problem, strategy="W" in headings)
    table = Table(columns, [[span_math(span), *cells] for span, *cells in rows], caption, notes=notes)
    table.terse = True  # the first column shows the whole domain
    return table


def _end_decimal(end: End) -> Math:
    if isinstance(end, float):
        return end_math(end)
    [shown] = parts(decimal(end.near(DECIMAL_DIGITS) if isinstance(end, Algebraic) else end))
    assert isinstance(shown, Math)
    return shown


def _root_name(stem: str, number: int) -> Math:
    return Math(f"{stem}_{{{number}}}", f"{stem}{number}")


class _Names:
    """Writes ends exactly. A root that needs more than a square root is given a name, which a note explains."""

    def __init__(self, taken: str) -> None:
        self.letter = "s" if taken.startswith("r") else "r"
        self.names: dict[Algebraic, Math] = {}

    def __call__(self, end: End) -> Math:
        if not isinstance(end, Algebraic) or end.polynomial.degree() == 2:
            return end_math(end)
        return self.names.setdefault(end, _root_name(self.letter, len(self.names) + 1))

    def notes(self, region: LineSet) -> list[Cell]:
        import sympy

        return [
            (
                name,
                f" is real root number {root.place + 1}, from the left, of ",
                sympy.Poly(root.coefficients[::-1], region.symbol).as_expr(),
                ".",
            )
            for root, name in self.names.items()
        ]


def _about(region: LineSet) -> list[Cell]:
    if not region.claim.thresholds:
        return about(region.problem)
    bandit, question, *domain = about(region.problem, objective=False)
    return [bandit, (question, " Objective: ", tail(K), " for every ", K, " at once."), *domain]


def set_table(region: LineSet) -> Table:
    names = _Names(region.symbol.name)
    rows = [
        [span_math(span, names), span_math(span, _end_decimal), "yes" if mark else "no"]
        for span, mark in region.marks
        if mark is not None
    ]
    notes = [*names.notes(region), *_about(region), region.status]
    return Table([region.symbol, "in decimals", "optimal"], rows, "Where the strategy is optimal", notes=notes)


def set_inline(region: LineSet) -> Cell:
    names = _Names(region.symbol.name)
    spans = union_math(region.spans(True), "{}", names)
    sentences: list[Cell] = [(formula(region.symbol, " in ", spans), "."), *names.notes(region)]
    if region.problem.domain:
        sentences.append(domain_note(region.problem.domain))
    return joined(sentences, " ")


def certified_table(wording: Wording, found: checker.LineFinding) -> Table:
    """The same set, as the checker read it from a certificate. Only the order of its points matters here."""
    ends: dict[End, Math] = {}
    notes: list[Cell] = []
    for place, root in enumerate(found.points):
        end = end_math(root.low)
        if root.low != root.high:
            end = _root_name("r", len(notes) + 1)
            notes.append((end, f" ≈ {decimal((root.low + root.high) / 2)} is ", wording.root(root), "."))
        ends[Fraction(place)] = end

    def part(span: Span) -> Math:
        if span.is_point:
            return formula(wording.symbol(0), " = ", ends[span.low])
        return formula(wording.symbol(0), " in ", span_math(span, lambda end: ends.get(end) or end_math(end)))

    marks = Steps(cut_at(map(Fraction, range(len(ends))), LINE).cuts, list(found.marks)).joined()
    rows = [[part(span), mark] for span, mark in marks if mark != "outside"]
    return Table(["part of the domain", "the strategy is"], rows, "Where the strategy is optimal.", notes=notes)
