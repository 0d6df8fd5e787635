"""The polynomials of a table as forms on one region."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from math import prod

from gmpy2 import mpz

from .form_table import Factor, FormTable
from .packed_forms import Form, packing_for
from .simplices import Region
from .slots import slots_for

_SHORT_BITS = 1536  # a longer factor is mostly empty slots, and is quicker to apply term by term


def _substituted(factor: Factor, raised: Callable[[int, int, int], Form]) -> Form:
    total = mpz(0)
    for coefficient, monomial in factor.terms:
        for power in monomial:
            coefficient *= raised(*power)
        total += coefficient
    return total


class RegionForms:
    """The table's forms on one region, each worked out when it is first needed."""

    def __init__(self, table: FormTable, region: Region) -> None:
        self.table, self.region = table, region
        self.slots = slots_for(tuple(map(len, region.simplices)), table.top)
        columns = [list(zip(*simplex, strict=True)) for simplex in region.simplices]
        growth = prod(max(sum(map(abs, c)) for c in block) ** d for block, d in zip(columns, table.top, strict=True))
        # The room beyond the largest coefficient holds a difference of two losses, and its sign.
        width = -(-((table.largest * growth).bit_length() + 4) // 16) * 16
        self.packing = packing_for(self.slots, width)
        coordinates = [
            [mpz(sum(x << (width * stride) for x, stride in zip(column, strides, strict=True))) for column in block]
            for block, strides in zip(columns, self.slots.strides, strict=True)
        ]
        raised = cache(lambda block, coordinate, exponent: coordinates[block][coordinate] ** exponent)
        self._factors = [_substituted(factor, raised) for factor in table.factors]
        self._later: dict[int, Form] = {0: mpz(1)}

    @cached_property
    def _long_factors(self) -> dict[int, list[tuple[mpz, int]]]:
        """The coefficients of each long factor, with their shifts."""
        long = {}
        for number, (factor, form) in enumerate(zip(self.table.factors, self._factors, strict=True)):
            if form.bit_length() > _SHORT_BITS and sum(factor.degrees) == 1:
                places = self.slots.monomials(factor.degrees).places.tolist()
                terms = zip(self.packing.coefficients(form, factor.degrees), places, strict=True)
                long[number] = [(c, place * self.packing.width) for c, place in terms if c]
        return long

    @cached_property
    def _products(self) -> list[Form]:
        products, factors, long = [mpz(1)], self._factors, self._long_factors
        for earlier, factor in self.table.steps[1 : self.table.shared]:
            form = products[earlier]
            if factor < 0:
                products.append(form * products[~factor])
            elif factor in long:
                products.append(sum([form * c << shift for c, shift in long[factor]]))
            else:
                products.append(form * factors[factor])
        return products

    def _product(self, step: int) -> Form:
        if step not in self._later:
            earlier, factor = self.table.steps[step]
            other = self._product(~factor) if factor < 0 else self._factors[factor]
            self._later[step] = self._product(earlier) * other
        return self._later[step]

    def one(self, number: int) -> Form:
        """The form of one sum, from no more products than it needs."""
        total = mpz(0)
        for c, step in self.table.sums[number]:
            total += c * self._product(step)
        return total

    def many(self, numbers: Sequence[int]) -> list[Form]:
        """The forms of sums of the shared products."""
        products, sums, forms = self._products, self.table.sums, []
        for number in numbers:
            total = mpz(0)
            for c, step in sums[number]:
                total += c * products[step]
            forms.append(total)
        return forms
