"""The polynomial of one cell of Feldman's bandit in any ring, from its coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from operator import mul
from typing import TYPE_CHECKING, Any

from ..base.symbols import Scalar
from ..cells.race_blocks import monomials
from .chamber import Chamber
from .residues import PRIME, Residues
from .rings import Ring
from .trees import Form

if TYPE_CHECKING:
    from .chamber_values import ChamberValues


@dataclass(frozen=True)
class Basis(Form):
    """The monomials of a block of cells/race_blocks.py, and last the chance of p wins at the low rate."""

    high: Scalar
    low: Scalar
    p: int
    q: int

    def value(self, ring: Ring) -> list[Any]:
        n, high, low = self.p + self.q - 1, ring(self.high), ring(self.low)
        shared = sum(comb(n, i) * low**i * (1 - low) ** (n - i) for i in range(self.p, n + 1))
        return [*monomials(high, low, 1 - high, 1 - low, self.p, self.q), shared]


class ChamberSums(Form):
    """What the cells of a chamber share: the factor of each coefficient, and the terms that have none."""

    def __init__(self, values: ChamberValues, chamber: Chamber) -> None:
        self.values, self.chamber = values, chamber
        self.residues = _AllResidues(self)

    def value(self, ring: Ring) -> tuple[list[Any], list[list[Any]], Any]:
        """By threshold the utility's step and the monomials, and the part that is the same on every cell."""
        values, utilities = self.values, self.values.utilities
        steps = [ring(utilities[k]) - ring(utilities[k - 1]) for k in values.thresholds]
        bases = [ring(Basis(*self.chamber.frame.rates, k, values.n - k + 1)) for k in values.thresholds]
        shared = sum((step * basis[-1] for step, basis in zip(steps, bases, strict=True)), ring(utilities[0]))
        mass = sum(map(ring, self.chamber.weights), ring(Fraction(0)))
        return steps, [basis[:-1] for basis in bases], sum(values.signs) * mass * shared


class _AllResidues(Form):
    """The residue of every cell's polynomial, all at once."""

    def __init__(self, sums: ChamberSums) -> None:
        self.values, self.chamber, self.sums = sums.values, sums.chamber, sums

    def value(self, ring: Ring) -> list[int]:
        steps, bases, shared = ring(self.sums)
        factors = [[int(step * monomial) for monomial in basis] for step, basis in zip(steps, bases, strict=True)]
        residues = self.values.residues(factors, [int(ring(weight)) for weight in self.chamber.weights])
        return list(((residues + int(shared)) % PRIME).tolist())


class CellValue(Form):
    __slots__ = ("cell", "sums")

    def __init__(self, sums: ChamberSums, cell: int) -> None:
        self.sums, self.cell = sums, cell

    def value(self, ring: Ring) -> Any:
        if isinstance(ring, Residues):
            return ring.residue(ring(self.sums.residues)[self.cell])
        (steps, bases, total), values = ring(self.sums), self.sums.values
        for run, blocks in enumerate(values.blocks(self.cell)):
            weight = ring(self.sums.chamber.weights[values.runs.index(run)])
            for step, basis, block in zip(steps, bases, blocks, strict=True):
                total = total + weight * step * sum(map(mul, block, basis))
        return total
