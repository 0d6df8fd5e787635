"""The polynomials of one problem, listed once, so that their forms on any region share their work."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from math import prod
from typing import NamedTuple

from gmpy2 import mpq, mpz

from .factored import Factored, Factors, Product, exponents
from .simplices import Blocks
from .slots import Degrees


class Factor(NamedTuple):
    """A polynomial with whole coefficients, made homogeneous in each block."""

    degrees: Degrees
    terms: list[tuple[int, list[tuple[int, int, int]]]]
    """Each coefficient, with the (block, coordinate, exponent) of its monomial. Coordinate 0 is w."""
    size: int


class FormTable(NamedTuple):
    """Sums of products of factors. Each product is one step from an earlier one, so that they share their work."""

    factors: list[Factor]
    steps: list[tuple[int, int]]
    """Each product but the first, which is 1: an earlier one, and a factor's number or ~ another product's."""
    shared: int
    """How many of the products every recursion needs."""
    sums: list[tuple[tuple[mpz, int], ...]]
    degrees: list[Degrees]
    top: Degrees
    largest: int
    """A bound on the size of every value that is worked out from the table."""


class TableMaker:
    """Lists polynomials one by one. A size is the sum of the absolute values of the coefficients."""

    def __init__(self, ring: Factors, blocks: Blocks) -> None:
        self.ring, self.blocks = ring, blocks
        units = [tuple(int(b == block) for b in range(len(blocks))) for block in range(len(blocks))]
        # The first factors are the blocks' w, which raise a product to a given degree.
        self.factors = [Factor(unit, [(1, [(block, 0, 1)])], 1) for block, unit in enumerate(units)]
        self.steps: list[tuple[int, int]] = [(0, 0)]
        self.sums: list[tuple[tuple[mpz, int], ...]] = []
        self.degrees: list[Degrees] = []
        self.sizes: list[int] = []
        self.top: Degrees = (1,) * len(blocks)
        self._steps: dict[tuple[int, int], int] = {}
        self._sums: dict[tuple[Degrees, tuple[tuple[mpz, int], ...]], int] = {}
        self._raised: dict[tuple[Product, Degrees], tuple[int, int]] = {}
        self._degrees: dict[Product, Degrees] = {}

    def table(self, shared: int, largest: int) -> FormTable:
        largest = max(largest, *self.sizes, *(factor.size for factor in self.factors))
        return FormTable(self.factors, self.steps, shared, self.sums, self.degrees, self.top, largest)

    def degree(self, values: Iterable[Factored]) -> Degrees:
        """The least degree at which all these have forms."""
        products = {product for value in values for product in value.terms}
        return tuple(map(max, zip(*map(self._degree, products | {0}), strict=True)))

    def _degree(self, product: Product) -> Degrees:
        if product not in self._degrees:
            powers = [(self.factors[factor].degrees, exponent) for factor, exponent in self._powers(product)]
            self._degrees[product] = tuple(sum(d[b] * e for d, e in powers) for b in range(len(self.blocks)))
        return self._degrees[product]

    def _powers(self, product: Product) -> list[tuple[int, int]]:
        while len(self.factors) < len(self.blocks) + len(self.ring.factors):
            self.factors.append(self._homogeneous(len(self.factors) - len(self.blocks)))
        return [(len(self.blocks) + factor, exponent) for factor, exponent in exponents(product)]

    def _homogeneous(self, number: int) -> Factor:
        terms = [
            (int(c.p), [[int(e[s]) for s in block] for block in self.blocks])
            for e, c in self.ring.factors[number].terms()
        ]
        degrees = tuple(max(sum(rows[b]) for _, rows in terms) for b in range(len(self.blocks)))
        raised = [
            (c, [(b, x, e) for b, row in enumerate(rows) for x, e in enumerate([degrees[b] - sum(row), *row]) if e])
            for c, rows in terms
        ]
        return Factor(degrees, raised, sum(abs(c) for c, _ in terms))

    def add(self, value: Factored, degrees: Degrees, scale: int | mpq) -> int:
        """List value x scale, which must have whole coefficients, and return its number."""
        raised = [(mpz(c * scale), *self._raise(product, degrees)) for product, c in value.terms.items()]
        terms = tuple(sorted((c, step) for c, step, _ in raised))
        number = self._sums.setdefault((degrees, terms), len(self.sums))
        if number == len(self.sums):
            self.sums.append(terms)
            self.degrees.append(degrees)
            self.sizes.append(int(sum(abs(c) * size for c, _, size in raised)))
            self.top = tuple(map(max, self.top, degrees))
        return number

    def _raise(self, product: Product, degrees: Degrees) -> tuple[int, int]:
        """The step that gives the product at this degree, and its size."""
        if (product, degrees) not in self._raised:
            missing = [(b, d - own) for b, (d, own) in enumerate(zip(degrees, self._degree(product), strict=True))]
            powers = [(factor, exponent) for factor, exponent in missing + self._powers(product)[::-1] if exponent]

            def blocks_of(entry: tuple[int, int]) -> list[int]:
                return [b for b, degree in enumerate(self.factors[entry[0]].degrees) if degree]

            step = 0
            for _, group in groupby(sorted(powers, key=blocks_of), blocks_of):
                factors = [factor for factor, exponent in group for _ in range(exponent)]
                # A long run in another block is shared by many products, so it is built apart.
                step = self._chain(step, [~self._chain(0, factors)] if step and len(factors) > 2 else factors)
            self._raised[product, degrees] = step, prod(self.factors[factor].size ** e for factor, e in powers)
        return self._raised[product, degrees]

    def _chain(self, step: int, factors: Iterable[int]) -> int:
        for factor in factors:
            key = step, factor
            step = self._steps.setdefault(key, len(self.steps))
            if step == len(self.steps):
                self.steps.append(key)
        return step
