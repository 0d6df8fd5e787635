"""The value of a scalar in any ring, from those of its numbers and atoms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, Any

from ..base.symbols import Scalar, from_sympy

if TYPE_CHECKING:
    import sympy


def _is_compound(scalar: sympy.Expr, quotients: bool) -> bool:
    """Whether it is a sum, a product or a whole power. The reciprocal of a number such as log(2) is none."""
    if scalar.is_Pow:
        return bool(scalar.exp.is_Integer and (scalar.exp > 0 or (quotients and scalar.free_symbols)))
    return bool(scalar.is_Add or scalar.is_Mul)


def atoms(scalar: Scalar, quotients: bool = True) -> Iterator[sympy.Expr]:
    """The symbols, irrational numbers and function values of which a scalar is a rational function, or a polynomial."""
    if isinstance(scalar, Fraction) or scalar.is_Rational:
        return
    if _is_compound(scalar, quotients):
        for argument in scalar.args:
            yield from atoms(argument, quotients)
    else:
        yield scalar


class Embedding(ABC):
    """Call it on a scalar for its value in the ring, which it remembers."""

    quotients = True
    """Whether it divides. If not, 1 / (1 + t) is an atom."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def __call__(self, scalar: Scalar) -> Any:
        value = self._known.get(scalar)
        if value is None:
            value = self._known[scalar] = self._embed(scalar)
        return value

    def _embed(self, scalar: Scalar) -> Any:
        if isinstance(scalar, Fraction | int):
            return self.number(Fraction(scalar))
        if scalar.is_Rational:
            return self.number(from_sympy(scalar))
        if not _is_compound(scalar, self.quotients):
            return self.atom(scalar)
        if scalar.is_Pow:
            power = self(scalar.base) ** abs(int(scalar.exp))
            return power if scalar.exp > 0 else self.divide(self(Fraction(1)), power)
        return (sum if scalar.is_Add else prod)(map(self, scalar.args))

    @abstractmethod
    def number(self, number: Fraction) -> Any: ...

    @abstractmethod
    def atom(self, atom: sympy.Expr) -> Any: ...

    def divide(self, numerator: Any, denominator: Any) -> Any:
        return numerator / denominator
