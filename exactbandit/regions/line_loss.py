"""The greatest loss along a line."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_poly

from ..base.errors import InputError
from ..base.flint_numbers import to_flint
from ..base.numerators import to_fraction
from .algebraic import Algebraic, Point
from .line import Line
from .piecewise import signs
from .span import Span
from .steps import Steps


class GreatestLoss(NamedTuple):
    """The loss is nowhere above ``high``, and is at least ``low`` at the point."""

    low: Fraction
    high: Fraction
    point: Point
    """Rational, unless only irrational points come near the greatest loss."""


def simplest_points(spans: list[Span]) -> list[Point]:
    """Some points of the spans: rationals inside them, then rational ends, then the rest, and short numbers first."""

    def length(cell: Span) -> tuple[bool, bool, int]:
        x = cell.sample()
        if isinstance(x, Algebraic):
            return True, True, x.polynomial.degree()
        return False, cell.is_point, abs(x.numerator) + x.denominator

    cells = [cell for span in spans for cell, _ in Steps.constant(span, None).cells()]
    return [cell.sample() for cell in sorted(cells, key=length)]


def greatest_loss(line: Line, digits: int) -> GreatestLoss:
    """Bounds at most 10^-digits apart, by bisection on the loss. Only the spans that pass the lower one are kept."""
    pieces = [(span, loss) for span, loss in line.loss if loss is not None]
    for span, loss in pieces:
        if not span.is_bounded and loss.degree() > line.denominator.degree():
            raise InputError(f"assume: the loss grows without bound, so give {line.symbol} a range")

    def passing(bound: Fraction) -> list[tuple[Span, fmpq_poly]]:
        allowed = line.denominator * to_flint(bound)
        excess = ((signs(Steps.constant(span, loss - allowed)), loss) for span, loss in pieces)
        return [(span, loss) for steps, loss in excess for span, sign in steps if sign > 0]

    low, high = Fraction(0), Fraction(0)
    while above := passing(high):
        low, high, pieces = high, max(2 * high, Fraction(1)), above
    while high - low > Fraction(1, 10**digits):
        middle = (low + high) / 2
        if above := passing(middle):
            low, pieces = middle, above
        else:
            high = middle
    point = simplest_points([span for span, _ in pieces])[0]
    if not isinstance(point, Algebraic) and (there := line.loss.at(point)) is not None:
        x = to_flint(point)
        low = to_fraction(there(x) / line.denominator(x))
    return GreatestLoss(low, high, point)
