"""The shape of a formula on an interval, deduced from how it is built."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce

import sympy
from sympy import Expr, S, oo
from sympy.core.relational import Relational

from ..base.optional import all_known
from ..base.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, times
from ..model.real_utility import X
from .assumed import Assumed
from .exponential_terms import as_line, coefficients
from .kinks import has_kinks, stretches
from .polynomial_roots import polynomial_signs
from .real_line import at
from .shape import UNKNOWN, Shape, greater_of, lesser_of, power_of, product_of, sum_of

_ODD_AND_BOUNDED = (sympy.tanh, sympy.erf, sympy.atan)


def shape_of(formula: Expr, domain: Assumed, low: Expr = -oo, high: Expr = oo) -> Shape | None:
    """None if the formula may be undefined somewhere there, or has a function that is not known here.

    >>> logistic = shape_of(1 / (1 + sympy.exp(-X)), Assumed())
    >>> logistic.rises, logistic.bound
    (True, 1)
    >>> shape_of(X**2, Assumed()).rises, shape_of(X**2, Assumed(), low=S.Zero).rises
    (False, True)
    """
    whole = _Reader(domain, low, high).shape(formula)
    plain = whole is not None and (whole.rises or whole.falls) and not whole.bound.has(UNKNOWN)
    if plain or not has_kinks(formula):
        return whole
    return _by_stretches(formula, domain, low, high) or whole


def _by_stretches(formula: Expr, domain: Assumed, low: Expr, high: Expr) -> Shape | None:
    parts = stretches(formula, low, high)
    if parts is None:
        return None
    shapes = all_known(_Reader(domain, part.low, part.high).shape(part.formula) for part in parts)
    if shapes is None:
        return None
    signs = frozenset(sign for shape in shapes for sign in shape.signs)
    slopes = frozenset(slope for shape in shapes for slope in shape.slopes)
    bound = sum(shape.bound for shape in shapes)
    for part in parts:
        for end, direction in ((part.low, POSITIVE), (part.high, NEGATIVE)):
            if end not in (-oo, oo):
                # The value at a cut is its own, and may differ from those of both neighbours.
                value = at(formula, end)
                slopes |= times(direction, domain.signs(at(part.formula, end) - value))
                signs, bound = signs | domain.signs(value), bound + abs(value)
    return Shape(signs, slopes, bound)


class _Reader:
    def __init__(self, domain: Assumed, low: Expr, high: Expr) -> None:
        self.domain, self.low, self.high = domain, low, high

    def shape(self, formula: Expr) -> Shape | None:
        if not formula.has(X):
            return self._constant(formula)
        found = self._built(formula)
        if found is None:
            return None
        if not has_kinks(formula) and formula.is_rational_function(X):
            found = self._sharpened(formula, found)
        return self._from_ends(formula, found)

    def _constant(self, constant: Expr) -> Shape | None:
        if not self.domain.is_real(constant):
            return None
        signs = self.domain.signs(constant)
        size = self.domain.size(constant)
        return Shape(signs, ZERO, size, size if signs in (POSITIVE, NEGATIVE) else None)

    def _built(self, formula: Expr) -> Shape | None:
        if formula == X:
            return Shape(ANY, NONNEGATIVE, 1 + X**2)
        if isinstance(formula, sympy.Piecewise):
            return self._piecewise(formula)
        if isinstance(formula, sympy.exp):
            return self._exponential(formula.exp)
        if formula.is_Pow and formula.exp.has(X):
            base = self.shape(formula.base)
            positive = base is not None and base.signs == POSITIVE
            return self._exponential(formula.exp * sympy.log(formula.base)) if positive else None
        parts = all_known(self.shape(part) if isinstance(part, Expr) else None for part in formula.args)
        if not parts:
            return None
        if formula.is_Add or formula.is_Mul:
            return reduce(sum_of if formula.is_Add else product_of, parts)
        if formula.is_Pow:
            return power_of(parts[0], formula.exp, parts[1].signs)
        if isinstance(formula, sympy.Min | sympy.Max):
            return reduce(lesser_of if isinstance(formula, sympy.Min) else greater_of, parts)
        return self._function(formula, parts[0])

    def _function(self, formula: Expr, f: Shape) -> Shape | None:
        if isinstance(formula, sympy.log):
            if f.signs != POSITIVE or f.least is None:
                return None
            # log(y) <= y, and -log(y) <= 1/y.
            return Shape(NONNEGATIVE if self.domain.at_least(f.least, S.One) else ANY, f.slopes, f.bound + 1 / f.least)
        if isinstance(formula, sympy.Abs):
            return replace(f, signs=frozenset(map(abs, f.signs)), slopes=times(f.slopes, f.signs) | ZERO)
        if isinstance(formula, sympy.floor | sympy.ceiling):
            return Shape(f.signs | ZERO, f.slopes, f.bound + 1)
        if isinstance(formula, (*_ODD_AND_BOUNDED, sympy.sign)):
            return Shape(f.signs, f.slopes, S(2))
        if isinstance(formula, sympy.Heaviside) and formula.args[1] in (0, S.Half, 1):
            return Shape(NONNEGATIVE, f.slopes, S.One)
        return Shape(ANY, ANY, S.One) if isinstance(formula, sympy.sin | sympy.cos) else None

    def _exponential(self, exponent: Expr) -> Shape | None:
        whole = self.shape(exponent)
        line = sympy.Add(*(term for term in sympy.Add.make_args(exponent) if as_line(term) is not None))
        rest = self.shape(exponent - line)
        if whole is None or rest is None:
            return None
        if whole.signs <= NONPOSITIVE and as_line(exponent) is None:
            bound = S.One
        elif rest.signs <= NONPOSITIVE:
            bound = sympy.exp(line)
        else:
            bound = UNKNOWN if rest.bound.has(X, UNKNOWN) else sympy.exp(line + rest.bound)
        return Shape(POSITIVE, whole.slopes, bound, S.One if whole.signs <= NONNEGATIVE else None)

    def _piecewise(self, formula: Expr) -> Shape | None:
        """A step between two constants. Other cases are left to the stretches."""
        if len(formula.args) != 2:
            return None
        (inside, condition), (outside, otherwise) = formula.args
        if otherwise != sympy.true or not isinstance(condition, Relational) or inside.has(X) or outside.has(X):
            return None
        first, second, switch = self.shape(inside), self.shape(outside), self.shape(condition.lhs - condition.rhs)
        if first is None or second is None or switch is None:
            return None
        direction = {">": POSITIVE, ">=": POSITIVE, "<": NEGATIVE, "<=": NEGATIVE}.get(condition.rel_op, ANY)
        slopes = times(times(switch.slopes, direction), self.domain.signs(inside - outside))
        return Shape(first.signs | second.signs, slopes | ZERO, first.bound + second.bound)

    def _sharpened(self, formula: Expr, found: Shape) -> Shape:
        """A rational function has no pole here, so its derivative tells its direction."""
        if as_line(formula) is not None:
            return found
        top, bottom = formula.together().as_numer_denom()
        if coefficients(top) is None or coefficients(bottom) is None:
            return found
        signs_of = partial(polynomial_signs, domain=self.domain, low=self.low, high=self.high)
        below = signs_of(bottom)
        if 0 in below:
            return found
        signs = found.signs & times(signs_of(top), below)
        slopes = signs_of(top.diff(X) * bottom - top * bottom.diff(X)) | ZERO
        return replace(found, signs=signs, slopes=found.slopes & slopes)

    def _from_ends(self, formula: Expr, found: Shape) -> Shape:
        """A monotone function is nowhere below its value at one end, and nowhere above that at the other."""
        ends = [
            (self.low, POSITIVE, found.rises),
            (self.low, NEGATIVE, found.falls),
            (self.high, NEGATIVE, found.rises),
            (self.high, POSITIVE, found.falls),
        ]
        for end, side, monotone in ends:
            if monotone and end not in (-oo, oo):
                value = at(formula, end)
                if (signs := self.domain.signs(value)) == side:
                    found = replace(found, signs=side, least=min(side) * value)
                elif signs <= side | ZERO:
                    found = replace(found, signs=found.signs & (side | ZERO))
        return found
