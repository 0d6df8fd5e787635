"""What a line establishes, as a certificate writes it and as users get it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq_poly

from .. import checker
from ..base.exact import Exact, answer
from ..base.progress import progress
from ..base.symbols import from_sympy
from ..model.condition import Condition
from ..model.problem import Problem
from ..model.strategies import Optimal, optimal
from ..rational.layout import count_states
from ..regions.algebraic import INFINITY, Algebraic, End, Point
from ..regions.line import Line
from ..regions.samples import between
from ..regions.span import LINE, Span, sympy_end
from ..regions.steps import Steps, together
from .claim import Claim
from .headers import numbers, second_header
from .outcome import pack
from .proof import Proof
from .replay import replayed
from .witness import Witness

if TYPE_CHECKING:
    import sympy

SMALL_STATES = 1_400
"""A game with no more states is solved, and checked, in about a second. Two arms get 11 pulls."""

MARKS = {None: "outside", True: "optimal", False: "not optimal"}


def line_of(claim: Claim, problem: Problem) -> Line:
    """For one of the claim's problems. A short game may lack the symbol, if only a large total's utility has it."""
    if not problem.symbols:
        [symbol] = claim.problem.symbols
        problem = replace(problem, conditions=claim.problem.domain or (Condition(symbol**2),))
    return Line(problem)


def failing(line: Line, within: Fraction) -> list[Span]:
    """Where the loss is more than that."""
    return line.within(within).map(lambda holds: holds is False).where()


def marks_of(lines: list[Line]) -> Steps[bool | None]:
    """On the whole real line, whether the strategy is optimal on all these. None is outside their common domain."""
    rows = together((line.optimal for line in progress(lines, "thresholds")), lines[0].span)
    return rows.map(lambda row: None if None in row else all(row)).extended(LINE, None)


def write_point(point: Point, left: End = -INFINITY, right: End = INFINITY) -> Any:
    """A root's interval stays clear of those that the points on its left and right get."""
    if not isinstance(point, Algebraic):
        return numbers(point)
    below, above = between(left, point), between(point, right)
    low, high = next((low, high) for low, high in point.isolations() if below < low and high < above)
    return {"polynomial": numbers(point.coefficients), "low": numbers(low), "high": numbers(high)}


def map_proof(claim: Claim, marks: Steps[bool | None]) -> Proof | None:
    """That these marks are true of the claim's longest game, or None if the format cannot say that."""
    header = second_header(claim, "line", {"kind": "map"}, claim.horizon)
    if header is None:
        return None
    cells = marks.cells()
    points = [span.sample() for span, _ in cells if span.is_point]
    lefts: list[End] = [-INFINITY, *points]
    rights: list[End] = [*points[1:], INFINITY]
    n, written = claim.horizon, list(map(write_point, points, lefts, rights))
    words = [MARKS[mark] for mark in cells.values]
    packed = pack(header) + pack({"pulls": n, "points": written, "marks": words})
    if len(claim.at(n)) * count_states(claim.problem.bandit, n) <= SMALL_STATES:
        return replayed(packed)
    return Proof.unchecked(packed, [finding(n, written, words)])


def finding(n: int, points: Sequence[object] = (), marks: Sequence[str] = ()) -> checker.LineFinding:
    """What the checker will report of a shard, for the tables of a proof that it has not yet seen."""
    roots = list(map(checker.rule_root, points))
    return checker.LineFinding((n, 0, "at"), (n + 1, 0, "at"), n, roots, list(marks), None)


def witness_at(line: Line, root: Algebraic, k: Fraction | None) -> Witness:
    """A counterexample at an irrational point."""
    x = sympy_end(root)

    def evaluated(polynomial: fmpq_poly) -> sympy.Expr:
        # A remainder is plainly 0, or rational, whenever the value is.
        return line.ring.expression(polynomial % root.polynomial).xreplace({line.symbol: x}).expand()

    def value(function: Steps[fmpq_poly | None]) -> Exact | sympy.Expr:
        numerator = function.at(root)
        assert numerator is not None
        _, reciprocal, _ = line.denominator.xgcd(fmpq_poly(root.polynomial))
        return answer(from_sympy(evaluated(numerator * reciprocal)))

    problem = line.problem
    # Without its conditions, since no enclosure could confirm that the numbers meet an assumed equation.
    bandit = problem.bandit.mapped(lambda parameter: from_sympy(evaluated(line.ring(parameter))))
    better = optimal if k is None else Optimal(problem.objective)
    return Witness(bandit, problem.horizon, answer(k), value(line.W), value(line.V), better, {line.symbol: x})
