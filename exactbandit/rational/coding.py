"""Utility values as integers that can be added and compared, even where the values are irrational."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from ..base.enclosures import SIGN_BITS, enclose, linear_form
from ..base.errors import InputError, shorten
from ..base.numerators import clear_denominators, common_denominator
from ..base.symbols import Scalar, to_sympy
from ..model.chances import add_scalars
from ..model.substitution import has_unknowns

TOO_CLOSE = "utility: two arms are too close to order at the precision cap"


class Coding:
    """Rational utilities, over their common denominator."""

    def __init__(self, utilities: Mapping[Any, Scalar]) -> None:
        numerators, self.unit = clear_denominators(utilities.values())
        self.integers = dict(zip(utilities, numerators, strict=True))

    @property
    def bits(self) -> int:
        return max(value.bit_length() for value in self.integers.values())

    def orders(self, by_arm: Iterable[Iterable[int]]) -> bool:
        """Whether in each state the arms with the greatest entry are sure to be those with the greatest value."""
        return True

    def decode(self, entry: int, denominator: int | Fraction) -> Scalar:
        return Fraction(entry, self.unit) / denominator


class IrrationalCoding(Coding):
    """Each utility as a rational combination of atoms such as log(2), packed into one integer.

    The low bits hold the coefficients, a signed lane for each atom, and the high bits hold the value to a
    known error. Equal integers are then equal values, and integers further apart than ``tolerance`` are
    ordered as their values are. ``mass`` bounds the sum of the weights by which utilities are multiplied.
    """

    def __init__(self, utilities: Mapping[Any, Scalar], mass: int, bits: int) -> None:
        forms = {total: linear_form(value) for total, value in utilities.items()}
        self.atoms = list(dict.fromkeys(atom for form in forms.values() for atom in form))
        self.unit = common_denominator(c for form in forms.values() for c in form.values())
        bound = mass * max(int(sum(map(abs, form.values())) * self.unit) for form in forms.values())
        self.width = bound.bit_length() + 2
        shift = self.width * len(self.atoms)
        codes = {
            atom: (enclose(atom, self.width + bits)[0] << shift) + (1 << self.width * lane)
            for lane, atom in enumerate(self.atoms)
        }
        self.integers = {
            total: sum(int(c * self.unit) * codes[atom] for atom, c in form.items()) for total, form in forms.items()
        }
        # Each of two entries is off by at most 2 for each unit of coefficient, and by under 1 for its lanes.
        self.tolerance = (4 * bound + 2) << shift

    def orders(self, by_arm: Iterable[Iterable[int]]) -> bool:
        for entries in zip(*by_arm, strict=True):
            top = max(entries)
            if any(0 < top - entry <= self.tolerance for entry in entries):
                return False
        return True

    def decode(self, entry: int, denominator: int | Fraction) -> Scalar:
        terms: list[Any] = []
        half = 1 << self.width - 1
        for atom in self.atoms:
            entry, lane = divmod(entry + half, 2 * half)
            terms.append(to_sympy(Fraction(lane - half, self.unit) / denominator) * atom)
        return add_scalars(terms)


def codings(values: Mapping[Any, Scalar], mass: int) -> Iterator[Coding]:
    """Codings of the values, at rising precision. Rational values need only one."""
    for value in values.values():
        if has_unknowns([value]):
            raise InputError(f"utility: the best arm depends on the symbols in {shorten(str(value))}; give numbers")
    if all(isinstance(value, Fraction) for value in values.values()):
        yield Coding(values)
    else:
        yield from (IrrationalCoding(values, mass, bits) for bits in SIGN_BITS)
