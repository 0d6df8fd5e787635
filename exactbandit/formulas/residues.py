"""A quick way to tell polynomials apart."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import flint
import sympy

from ..base.numerators import to_fraction
from .rings import Ring

PRIME = 2**26 - 5  # two thousand products of residues add up within a word


class Residues(Ring):
    """Values modulo a prime at one arbitrary point. They only pick out the polynomials that may be equal."""

    def __init__(self) -> None:
        super().__init__()
        self._atoms = 0

    def residue(self, whole: int) -> flint.nmod:
        return flint.nmod(whole, PRIME)

    def number(self, number: Fraction) -> flint.nmod:
        return self.divide(self.residue(number.numerator), self.residue(number.denominator))

    def atom(self, atom: sympy.Expr) -> flint.nmod:
        self._atoms += 1
        return self.residue(104729 + self._atoms) ** 7919

    def divide(self, numerator: flint.nmod, denominator: flint.nmod) -> flint.nmod:
        return numerator / denominator if int(denominator) else denominator

    def evaluate(self, polynomial: flint.fmpq_mpoly, values: Sequence[Any]) -> flint.nmod:
        value = polynomial(*(flint.fmpq(int(residue)) for residue in values))
        return self.number(to_fraction(value))
