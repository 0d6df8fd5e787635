"""The sign, the direction and the growth of a function on an interval, and what arithmetic makes of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from ..base.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs, plus, times

UNKNOWN = sympy.Dummy("unknown", positive=True)
"""In a bound, a function of which we know only that it is bounded on bounded intervals."""


@dataclass(frozen=True)
class Shape:
    """What is proved of a function f, which is real and Borel on the whole closed interval."""

    signs: Signs
    slopes: Signs
    """The signs that f(y) - f(x) can have for x <= y."""
    bound: Expr
    """At least |f|. It is built from 1 + x^2 and exponentials, and is nonnegative on the whole line."""
    least: Expr | None = None
    """A positive constant that is at most |f|, where f has one sign."""

    @property
    def rises(self) -> bool:
        return self.slopes <= NONNEGATIVE

    @property
    def falls(self) -> bool:
        return self.slopes <= NONPOSITIVE


def sum_of(f: Shape, g: Shape) -> Shape:
    signs, floors = plus(f.signs, g.signs), [shape.least for shape in (f, g) if shape.least is not None]
    least = sum(floors) if floors and signs in (POSITIVE, NEGATIVE) else None
    return Shape(signs, plus(f.slopes, g.slopes), f.bound + g.bound, least)


def product_of(f: Shape, g: Shape) -> Shape:
    # f(y) g(y) - f(x) g(x) = (f(y) - f(x)) g(y) + f(x) (g(y) - g(x)).
    slopes = plus(times(f.slopes, g.signs), times(f.signs, g.slopes))
    least = None if f.least is None or g.least is None else f.least * g.least
    return Shape(times(f.signs, g.signs), slopes, f.bound * g.bound, least)


def power_of(f: Shape, exponent: Expr, side: Signs) -> Shape | None:
    whole, one_sign = exponent.is_Integer, f.signs in (POSITIVE, NEGATIVE)
    if not (whole or f.signs <= NONNEGATIVE):
        return None
    odd = whole and exponent % 2 == 1
    signs = f.signs if odd else frozenset(map(abs, f.signs))
    slopes = f.slopes if odd else times(f.slopes, f.signs) | ZERO
    if side == POSITIVE:
        if whole:
            bound = f.bound**exponent
        elif exponent.is_Rational:
            bound = 1 + f.bound ** sympy.ceiling(exponent)
        else:
            bound = UNKNOWN
        return Shape(signs, slopes, bound, None if f.least is None else f.least**exponent)
    if side == NEGATIVE and one_sign and f.least is not None:
        return Shape(signs, times(slopes, NEGATIVE), f.least**exponent)
    return None


def greater_of(f: Shape, g: Shape) -> Shape:
    floors = [shape.least for shape in (f, g) if shape.signs == POSITIVE and shape.least is not None]
    signs = frozenset(max(a, b) for a in f.signs for b in g.signs)
    return Shape(signs, f.slopes | g.slopes, f.bound + g.bound, floors[0] if floors else None)


def lesser_of(f: Shape, g: Shape) -> Shape:
    return _negated(greater_of(_negated(f), _negated(g)))


def _negated(f: Shape) -> Shape:
    return replace(f, signs=times(f.signs, NEGATIVE), slopes=times(f.slopes, NEGATIVE))
