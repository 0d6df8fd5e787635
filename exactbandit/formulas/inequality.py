"""The tests that describe a cell of Feldman's bandit: one product of powers against another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

import sympy

from ..base.enclosures import sign
from ..base.symbols import Scalar, from_sympy, to_sympy
from ..model.condition import ALLOWED, MIRRORED
from .clause import OPPOSITES, Test
from .rings import Ring
from .trees import Substitution

Product = tuple[tuple[Scalar, int], ...]  # factors, each with its exponent

ONE = Fraction(1)


@dataclass(frozen=True)
class Inequality(Test):
    """A test whose margin is times * (left - right)."""

    left: Product
    right: Product
    op: str = ">="
    times: Scalar = ONE

    @cached_property
    def _hash(self) -> int:
        return hash((self.left, self.right, self.op, self.times))

    def __hash__(self) -> int:
        return self._hash  # a test is looked up once for each piece that it bounds

    def opposites(self) -> list[Test]:
        return [Inequality(self.right, self.left, op, self.times) for op in OPPOSITES.get(self.op, ())]

    def scalars(self) -> Iterator[Scalar]:
        yield from (factor for factor, _ in (*self.left, *self.right))
        yield self.times

    def substituted(self, put: Substitution) -> Inequality:
        left, right = (tuple((put(factor), power) for factor, power in side) for side in (self.left, self.right))
        return Inequality(left, right, self.op, put(self.times))

    def margin(self, ring: Ring) -> Any:
        left, right = (prod(ring.power(factor, power) for factor, power in side) for side in (self.left, self.right))
        return ring(self.times) * (left - right)

    @cached_property
    def relation(self) -> sympy.Basic:
        left, right = map(_product, (self.left, self.right))
        if self.times != 1:
            return sympy.Rel(sympy.Mul(to_sympy(self.times), left - right, evaluate=False), 0, self.op, evaluate=False)
        if left.is_number:
            return sympy.Rel(right, left, MIRRORED[self.op], evaluate=False)
        return sympy.Rel(left, right, self.op, evaluate=False)


@dataclass(frozen=True)
class OffCorner(Test):
    """That two rates are not 1 and 0: in this order, or with ``either_order`` in neither."""

    high: Scalar
    low: Scalar
    either_order: bool
    op: str = ">"

    def scalars(self) -> tuple[Scalar, ...]:
        return self.high, self.low

    def substituted(self, put: Substitution) -> OffCorner:
        return replace(self, high=put(self.high), low=put(self.low))

    def margin(self, ring: Ring) -> Any:
        spread = ring(self.high) - ring(self.low)
        return 1 - (spread**2 if self.either_order else spread)

    @cached_property
    def relation(self) -> sympy.Basic:
        spread = to_sympy(self.high - self.low)
        size = sympy.Abs(spread, evaluate=False) if self.either_order else spread
        return sympy.Rel(size, 1, MIRRORED[self.op], evaluate=False)


def _product(side: Product) -> sympy.Expr:
    factors = [to_sympy(factor) ** power for factor, power in side]
    # Left to itself, sympy would multiply 2 (1 - beta) out.
    return sympy.Mul(*factors, evaluate=len(factors) != 2 or not factors[0].is_number)


def compared(left: Scalar, op: str, right: Scalar) -> Inequality | bool:
    return inequality([(left, 1)], [(right, 1)], op)


def inequality(
    left: Iterable[tuple[Scalar, int]], right: Iterable[tuple[Scalar, int]], op: str = ">=", times: Scalar = ONE
) -> Inequality | bool:
    """The inequality in its simplest form, or its truth if that is plain. No factor may be negative."""
    (a, above), (b, below) = _collect(left), _collect(right)
    if (a, above) == (b, below):
        return 0 in ALLOWED[op]
    if times == 1 and ((op == ">=" and not b) or (op == ">" and not a)):
        return op == ">="
    if a and b:
        a, b = map(Fraction, (a / b).as_integer_ratio())
    whole = Inequality(_side(a, above), _side(b, below), op, times)
    symbols = set().union(*(factor.free_symbols for factor in (*above, *below)))
    if not symbols and times == 1:
        return sign(_product(whole.left) - _product(whole.right), "bandit") in ALLOWED[op]
    if len(symbols) == 1 and max(above.total(), below.total()) == 1:
        line = (_product(whole.left) - _product(whole.right)).as_poly(*symbols)
        if line is not None and line.degree() == 1 and line.domain.is_Numerical:
            slope, offset = line.all_coeffs()
            symbol, root = ((line.gen, 1),), ((from_sympy(-offset / slope), 1),)
            return Inequality(symbol, root, op, times) if slope > 0 else Inequality(root, symbol, op, times)
    return whole


def _collect(side: Iterable[tuple[Scalar, int]]) -> tuple[Fraction, Counter[sympy.Expr]]:
    constant, powers = Fraction(1), Counter[sympy.Expr]()
    for factor, power in side:
        if isinstance(factor, Fraction):
            constant *= factor**power
        elif power:
            powers[factor] += power
    return constant, powers if constant else Counter()


def _side(constant: Fraction, powers: Counter[sympy.Expr]) -> Product:
    if constant == 1 and powers:
        return tuple(powers.items())
    return ((constant, 1), *powers.items())
