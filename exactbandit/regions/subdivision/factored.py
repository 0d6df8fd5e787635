"""Polynomials kept as sums of products of a few irreducible factors, such as p, 1 - p and a + b + 3.

A weight is one such product. Kept in this way it is moved to a new region by one short multiplication, where
its expansion would need a long substitution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from gmpy2 import mpq

from ...base.flint_numbers import to_flint
from ...base.symbols import Scalar
from ..multivariate import polynomial_terms

if TYPE_CHECKING:
    import sympy

Product: TypeAlias = int
"""The exponent of each factor, as the digits of one integer, so that products multiply by adding."""

_DIGIT = 16


def power(factor: int, exponent: int = 1) -> Product:
    return exponent << (_DIGIT * factor)


def exponents(product: Product) -> Iterator[tuple[int, int]]:
    """Each factor that occurs, with its exponent, from the last factor down."""
    while product:
        factor = (product.bit_length() - 1) // _DIGIT
        exponent = product >> (_DIGIT * factor)
        yield factor, exponent
        product -= power(factor, exponent)


class Factored:
    """A sum of rational multiples of products. It is `plain` if it is a linear combination of parameters."""

    __slots__ = ("plain", "ring", "terms")

    def __init__(self, ring: Factors, terms: dict[Product, mpq], plain: bool = False) -> None:
        self.ring, self.terms, self.plain = ring, terms, plain

    def _coerced(self, other: Factored | Fraction | int) -> Factored:
        return other if isinstance(other, Factored) else self.ring(Fraction(other))

    def __add__(self, other: Factored | Fraction | int) -> Factored:
        other = self._coerced(other)
        if not (self.terms and other.terms):
            return self if self.terms else other
        if self.plain and other.plain:
            return self.ring.plain_sum(self, other)
        return self.ring.sum([self, other])

    def __mul__(self, other: Factored | Fraction | int) -> Factored:
        other = self._coerced(other)
        if len(other.terms) > 1:
            parts = (self * Factored(self.ring, {product: c}) for product, c in other.terms.items())
            return self.ring.sum(list(parts))
        terms = {p + q: c * d for q, d in other.terms.items() for p, c in self.terms.items()}
        return Factored(self.ring, terms, self.plain and other.plain and (0 in self.terms or 0 in other.terms))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Factored:
        return Factored(self.ring, {product: -c for product, c in self.terms.items()}, self.plain)

    def __sub__(self, other: Factored | Fraction | int) -> Factored:
        return self + -self._coerced(other)

    def __rsub__(self, other: Fraction | int) -> Factored:
        return -self + other

    def __pow__(self, exponent: int) -> Factored:
        if exponent == 0:
            return self.ring.one
        if len(self.terms) == 1:
            return Factored(self.ring, {product * exponent: c**exponent for product, c in self.terms.items()})
        return self * self ** (exponent - 1)

    def __eq__(self, other: object) -> bool:
        """Whether they are the same sum of the same products. Equal polynomials need not be."""
        return isinstance(other, Factored | Fraction | int) and self.terms == self._coerced(other).terms


class Factors:
    """The ring of `Factored` polynomials in some symbols. Call it on a scalar."""

    def __init__(self, symbols: Sequence[sympy.Symbol]) -> None:
        self.symbols = tuple(symbols)
        self.context = fmpq_mpoly_ctx.get(("x", len(symbols)), "lex")
        self.factors: list[fmpq_mpoly] = []
        self._numbers: dict[str, int] = {}
        self._scalars: dict[Scalar, Factored] = {}
        self._sums: dict[tuple[tuple[Product, mpq], ...], Factored] = {}
        self._products = {0: self.context.constant(1)}
        self.zero, self.one = self(Fraction(0)), self(Fraction(1))

    def __call__(self, scalar: Scalar) -> Factored:
        if isinstance(scalar, Fraction | int):
            return Factored(self, {0: mpq(scalar)} if scalar else {}, plain=True)
        if scalar not in self._scalars:
            terms = polynomial_terms(scalar, self.symbols)
            polynomial = self.context.from_dict({e: to_flint(c) for e, c in terms.items()})
            self._scalars[scalar] = self.of(polynomial)
        return self._scalars[scalar]

    def of(self, polynomial: fmpq_mpoly) -> Factored:
        """The polynomial as one product. Its factors have whole coefficients."""
        if polynomial.is_zero():
            return self.zero
        content, factors = polynomial.factor()
        product = sum(power(self._number(factor), int(exponent)) for factor, exponent in factors)
        return Factored(self, {product: mpq(int(content.p), int(content.q))}, plain=True)

    def _number(self, factor: fmpq_mpoly) -> int:
        number = self._numbers.setdefault(str(factor), len(self.factors))
        if number == len(self.factors):
            self.factors.append(factor)
        return number

    def collected(self, polynomial: fmpq_mpoly, scale: int) -> Factored:
        """A long polynomial as few products: powers of the later symbols, each times a polynomial in the first.

        The scale must make its coefficients whole.
        """
        parts: dict[Product, dict[tuple[int, ...], fmpq]] = {}
        later = [self._number(symbol) for symbol in self.context.gens()[1:]]
        for (first, *others), c in polynomial.terms():
            product = sum(map(power, later, map(int, others)))
            parts.setdefault(product, {})[(first, *[0] * len(later))] = c * scale
        factors = {product: self._number(self.context.from_dict(part)) for product, part in parts.items()}
        return Factored(self, {product + power(factor): mpq(1, scale) for product, factor in factors.items()})

    def sum(self, parts: Sequence[Factored]) -> Factored:
        terms: dict[Product, mpq] = {}
        for part in parts:
            for product, c in part.terms.items():
                terms[product] = terms[product] + c if product in terms else c
        return Factored(self, {product: c for product, c in terms.items() if c})

    def plain_sum(self, first: Factored, second: Factored) -> Factored:
        """A sum such as a + b + 3, which is a factor in its own right."""
        key = (*first.terms.items(), *second.terms.items())
        if key not in self._sums:
            self._sums[key] = self.of(self.expand(first) + self.expand(second))
        return self._sums[key]

    def expand(self, value: Factored) -> fmpq_mpoly:
        total = self.context.constant(0)
        for product, c in value.terms.items():
            total += self._expanded(product) * to_flint(c)
        return total

    def _expanded(self, product: Product) -> fmpq_mpoly:
        if product not in self._products:
            factor, exponent = next(exponents(product))
            self._products[product] = (
                self._expanded(product - power(factor, exponent)) * self.factors[factor] ** exponent
            )
        return self._products[product]
