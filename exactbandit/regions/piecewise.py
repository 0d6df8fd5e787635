"""Piecewise polynomials in one symbol: their signs, their maximum, and which of several leads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from operator import sub
from typing import TypeAlias, TypeVar

from flint import fmpq_poly

from .algebraic import Point, roots, sign_at, vanishes_at, window
from .descartes import constant_sign
from .samples import inside
from .span import LINE, Cut, after, before
from .steps import Steps, together

Piecewise: TypeAlias = Steps[fmpq_poly]
Partial = TypeVar("Partial", bound=fmpq_poly | None)


def _inner_signs(polynomial: fmpq_poly, start: Cut, stop: Cut) -> Steps[int]:
    """The sign of a nonzero polynomial on a span that is more than a point. A closed end is not looked at."""
    whole = polynomial.numer()
    if sign := constant_sign(whole, *window(whole, start.point, stop.point)):
        return Steps([start, stop], [sign])
    cuts = [start]
    for root in roots(polynomial, start.point, stop.point):
        cuts += [before(root), after(root)]
    cuts.append(stop)
    values = [0] * (len(cuts) - 1)
    for place in range(0, len(values), 2):
        values[place] = sign_at(polynomial, inside(cuts[place].point, cuts[place + 1].point))
    return Steps(cuts, values)


def _signs(polynomial: fmpq_poly, start: Cut, stop: Cut) -> Steps[int]:
    if polynomial.is_zero():
        return Steps([start, stop], [0])
    low, high = start.point, stop.point
    if low == high and not isinstance(low, float):
        return Steps([start, stop], [sign_at(polynomial, low)])
    inner = _inner_signs(polynomial, start, stop)
    if not start.after and vanishes_at(polynomial, low):
        inner = Steps([start, after(low), *inner.cuts[1:]], [0, *inner.values])
    if stop.after and vanishes_at(polynomial, high):
        inner = Steps([*inner.cuts[:-1], before(high), stop], [*inner.values, 0])
    return inner


def signs(function: Piecewise) -> Steps[int]:
    """The sign at every point: -1, 0 or 1."""
    return Steps.chain(_signs(polynomial, start, stop) for start, stop, polynomial in function.pieces())


def cut_by(polynomials: Iterable[fmpq_poly]) -> Steps[tuple[int, ...]]:
    """The line cut at the roots of some polynomials, with the sign of each on every point and interval.

    >>> cut_by([fmpq_poly([-1, 0, 2]), fmpq_poly([0, 1])]).values
    [(1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)]
    """
    return together((_signs(polynomial, LINE.start, LINE.stop) for polynomial in polynomials), LINE)


def _greater(first: fmpq_poly, second: fmpq_poly, start: Cut, stop: Cut) -> Piecewise:
    lead = first - second
    if lead.is_zero():
        return Steps([start, stop], [first])
    if start.point == stop.point:
        return _signs(lead, start, stop).map(lambda sign: first if sign >= 0 else second)
    # The two agree at a root, so each interval can take its lower end.
    inner = _inner_signs(lead, start, stop)
    return Steps([start, *inner.cuts[1::2]], [first if sign > 0 else second for sign in inner.values[::2]])


def maximum(functions: Iterable[Piecewise]) -> Piecewise:
    """The pointwise maximum."""

    def of_two(left: Piecewise, right: Piecewise) -> Piecewise:
        pairs = left.combine(right, lambda first, second: (first, second))
        return Steps.chain(_greater(*pair, start, stop) for start, stop, pair in pairs.pieces())

    return reduce(of_two, functions)


def difference(first: Piecewise, second: Piecewise) -> Piecewise:
    return first.combine(second, sub)


def leaders(scores: Sequence[Piecewise]) -> Steps[tuple[int, ...]]:
    """The places of the greatest scores at every point, ties included."""
    places = range(len(scores))
    pairs = list(combinations(places, 2))

    def unbeaten(row: tuple[int, ...]) -> tuple[int, ...]:
        beaten = {j if sign > 0 else i for (i, j), sign in zip(pairs, row, strict=True) if sign}
        return tuple(place for place in places if place not in beaten)

    rows = together((signs(difference(scores[i], scores[j])) for i, j in pairs), scores[0].span)
    return rows.map(unbeaten).joined()


def tidy(function: Steps[Partial]) -> Steps[Partial]:
    """The same function, in which a point stands alone only if neither neighbour has its value there."""

    def fits(neighbour: fmpq_poly | None, own: fmpq_poly | None, x: Point) -> bool:
        return neighbour is not None and own is not None and vanishes_at(neighbour - own, x)

    return function.absorbing(fits)
