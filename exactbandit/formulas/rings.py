"""A number system in which a formula can be worked out."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

import flint

from ..base.numerators import to_fraction
from ..base.symbols import Scalar
from ..regions.embedding import Embedding
from .trees import Form

if TYPE_CHECKING:
    from .clause import Clause

Case: TypeAlias = "tuple[Form, Sequence[Clause]]"
"""A value, and the clauses of the region where it holds."""


class Ring(Embedding):
    """Call it on a scalar or a form for its value in the ring."""

    def _embed(self, item: Scalar | Form) -> Any:
        return item.value(self) if isinstance(item, Form) else super()._embed(item)

    def power(self, scalar: Scalar, exponent: int) -> Any:
        """It is remembered, since hundreds of tests are products of the same few powers."""
        key = scalar, exponent
        if key not in self._known:
            self._known[key] = self(scalar) ** exponent
        return self._known[key]

    def evaluate(self, polynomial: flint.fmpq_mpoly, values: Sequence[Any]) -> Any:
        """A polynomial at elements of the ring."""
        degrees = zip(values, polynomial.degrees(), strict=False)
        powers = [[value**k for k in range(degree + 1)] for value, degree in degrees]
        total = self(Fraction(0))
        for exponents, coefficient in polynomial.terms():
            factors = (row[k] for row, k in zip(powers, exponents, strict=False) if k)
            total = total + prod(factors, start=self.number(to_fraction(coefficient)))
        return total

    def maximum(self, forms: Sequence[Form]) -> Any:
        """Only a ring of values at points can tell."""
        raise NotImplementedError

    def cases(self, cases: Sequence[Case]) -> Any:
        """The value of the first case that holds. Only a ring of values at points can tell."""
        raise NotImplementedError
