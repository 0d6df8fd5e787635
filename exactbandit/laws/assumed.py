"""The signs that an expression can take on a domain. A sign is ruled out only by a proof."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import sympy
from sympy import Expr, S

from ..base.enclosures import SIGN_BITS, sign_within
from ..base.errors import InputError
from ..base.numerators import to_fraction
from ..base.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs, plus, times
from ..base.symbols import Scalar, to_sympy
from ..model.condition import ALLOWED, Condition

_ROWS = 500
"""Elimination gives up past so many inequalities, and then rules nothing out."""


def constant_signs(constant: Expr) -> Signs:
    """The sign of a number, which may be infinite. All three if enclosures leave it open."""
    if constant in (sympy.oo, -sympy.oo):
        return POSITIVE if constant > 0 else NEGATIVE
    sign = None if constant.has(sympy.core.function.AppliedUndef) else sign_within(constant, SIGN_BITS)
    return ANY if sign is None else frozenset({sign})


class _Row(NamedTuple):
    """That a linear form is positive, or if not strict nonnegative. Each monomial is an unknown, but for 1."""

    terms: dict[Expr, Fraction]
    strict: bool


def _rows(expression: Expr, signs: Signs) -> list[_Row]:
    """What follows linearly from the expression's having one of these signs."""
    terms = {atom: to_fraction(c) for atom, c in expression.expand().as_coefficients_dict().items() if c}
    sides = [side for side in (1, -1) if -side not in signs]
    return [_Row({atom: side * c for atom, c in terms.items()}, 0 not in signs) for side in sides]


def _feasible(rows: list[_Row]) -> bool:
    """False only if the inequalities have no solution, by Fourier and Motzkin's elimination."""
    while unknowns := list(dict.fromkeys(atom for row in rows for atom in row.terms if atom != 1)):
        atom = min(unknowns, key=lambda atom: sum(atom in row.terms for row in rows))
        lower = [row for row in rows if row.terms.get(atom, 0) > 0]
        upper = [row for row in rows if row.terms.get(atom, 0) < 0]
        rows = [row for row in rows if atom not in row.terms]
        if len(rows) + len(lower) * len(upper) > _ROWS:
            return True
        for low in lower:
            for high in upper:
                a, b = -high.terms[atom], low.terms[atom]
                terms = {key: a * low.terms.get(key, 0) + b * high.terms.get(key, 0) for key in low.terms | high.terms}
                rows.append(_Row({key: c for key, c in terms.items() if c}, low.strict or high.strict))
    return all(row.terms.get(S.One, 0) > 0 or not (row.terms or row.strict) for row in rows)


class Assumed:
    """Some conditions on real symbols, and the signs that follow on the domain where they hold.

    >>> a, b, c = sympy.symbols("a b c")
    >>> domain = Assumed([Condition(a - b), Condition(b - c, ">"), Condition(c, ">")])
    >>> sorted(domain.signs(1 / c - 1 / a)), sorted(domain.signs(a - b)), sorted(domain.signs(a - 1))
    ([1], [0, 1], [-1, 0, 1])
    """

    def __init__(self, conditions: Iterable[Condition] = ()) -> None:
        self._rows: list[_Row] = []
        self._nonzero: list[Expr] = []
        self._known: dict[Expr, Signs] = {}
        stated = [(to_sympy(expression), ALLOWED[relation]) for expression, relation in conditions]
        for expression, signs in stated:
            self._add(expression, signs)
        for expression, signs in stated:
            if not expression.is_Symbol:
                self._add_reduced(expression, signs)
        if not _feasible(self._rows):
            raise InputError("assume: no values of the symbols obey all the conditions and describe a bandit")

    def where(self, expression: Expr, sign: int) -> Assumed:
        """The part of the domain on which the expression has this sign."""
        part = Assumed()
        part._rows, part._nonzero = list(self._rows), list(self._nonzero)
        part._add_reduced(expression, frozenset({sign}))
        part._add(expression, frozenset({sign}))
        return part

    def _add(self, expression: Expr, signs: Signs) -> None:
        self._rows += _rows(expression, signs)
        if signs == POSITIVE | NEGATIVE:
            self._nonzero.append(expression)
        self._known = {}

    def _add_reduced(self, expression: Expr, signs: Signs) -> None:
        """The same condition without the factors of known sign, so that k (a - b) > 0 gives a > b if k > 0."""
        factors, kept = sympy.Mul.make_args(_factored(expression)), []
        if len(factors) == 1:
            return
        for factor in factors:
            if (known := self.signs(factor)) in (POSITIVE, NEGATIVE):
                signs = times(signs, known)
            else:
                kept.append(factor)
        if len(kept) < len(factors):
            self._add(sympy.Mul(*kept), signs)

    def signs(self, scalar: Scalar) -> Signs:
        """A set that holds the sign of the expression at each point of the domain where it has a real value."""
        expression = to_sympy(scalar)
        if expression not in self._known:
            found = self._unfactored(expression)
            if len(found) > 1 and expression.is_Add and expression.free_symbols:
                factors = sympy.Mul.make_args(_factored(expression))
                product = reduce(times, [self._unfactored(factor) for factor in factors], POSITIVE)
                found &= product
            self._known[expression] = found
        return self._known[expression]

    def _unfactored(self, expression: Expr) -> Signs:
        if not expression.free_symbols:
            return constant_signs(expression)
        found = self._by_structure(expression)
        if len(found) == 1:
            return found
        rows = list(self._rows)
        if expression.is_Add:
            for atom in expression.expand().as_coefficients_dict():
                rows += _rows(atom, self._by_structure(atom) if atom.free_symbols else constant_signs(atom))
        return frozenset(sign for sign in found if self._possible(rows + _rows(expression, frozenset({sign}))))

    def _possible(self, rows: list[_Row]) -> bool:
        sides = ([rows + _rows(nonzero, side) for side in (POSITIVE, NEGATIVE)] for nonzero in self._nonzero)
        return _feasible(rows) and all(any(map(_feasible, pair)) for pair in sides)

    def _by_structure(self, expression: Expr) -> Signs:
        if expression.is_Add:
            return reduce(plus, map(self.signs, expression.args)) & self._of_two_exponentials(expression)
        if expression.is_Mul:
            return reduce(times, map(self.signs, expression.args))
        if isinstance(expression, sympy.exp | sympy.erfc):
            return POSITIVE
        if isinstance(expression, sympy.log):
            return self.signs(expression.args[0] - 1)
        if isinstance(expression, sympy.Abs):
            return frozenset(map(abs, self.signs(expression.args[0])))
        if expression.is_Pow:
            base = self.signs(expression.base)
            if expression.exp.is_Integer:
                return frozenset(sign ** abs(int(expression.exp)) for sign in base)
            if base <= NONNEGATIVE:
                return base | POSITIVE
        return ANY

    def _of_two_exponentials(self, expression: Expr) -> Signs:
        """exp(p) - exp(q) has the sign of p - q."""
        if len(expression.args) == 2:
            (a, p), (b, q) = (sympy.powsimp(term, combine="exp").as_coeff_Mul() for term in expression.args)
            if a == -b and isinstance(p, sympy.exp) and isinstance(q, sympy.exp):
                return times(constant_signs(a), self.signs(p.exp - q.exp))
        return ANY

    def is_real(self, constant: Expr) -> bool:
        """Whether a constant has a real value at every point of the domain."""
        if constant.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I, sympy.core.function.AppliedUndef):
            return False
        if not constant.free_symbols or constant.is_Symbol:
            return True
        if not all(isinstance(part, Expr) and self.is_real(part) for part in constant.args):
            return False
        if constant.is_Pow:
            base, exponent = self.signs(constant.base), self.signs(constant.exp)
            return (constant.exp.is_Integer or base <= NONNEGATIVE) and (0 not in base or exponent == POSITIVE)
        if isinstance(constant, sympy.log):
            return self.signs(constant.args[0]) == POSITIVE
        return isinstance(constant, (sympy.Add, sympy.Mul, sympy.exp, sympy.Abs, sympy.Min, sympy.Max))

    def size(self, expression: Expr) -> Expr:
        """The absolute value, without the bars where the sign is known."""
        signs = self.signs(expression)
        if signs <= NONNEGATIVE:
            return expression
        return -expression if signs <= NONPOSITIVE else abs(expression)

    def ordered(self, first: Expr, second: Expr) -> tuple[Expr, Expr] | None:
        """The lesser and the greater, if one of them is the lesser throughout."""
        if self.at_least(first, second):
            return second, first
        return (first, second) if self.at_least(second, first) else None

    def at_least(self, first: Expr, second: Expr) -> bool:
        """Whether first >= second throughout. Either may be infinite."""
        if first == sympy.oo or second == -sympy.oo:
            return True
        return first != -sympy.oo and second != sympy.oo and self.signs(first - second) <= NONNEGATIVE


def _factored(expression: Expr) -> Expr:
    return sympy.factor(expression) if not expression.has(sympy.Piecewise) else expression
