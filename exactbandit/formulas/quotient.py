"""Quotients of polynomials, which mix in arithmetic with flint's polynomials."""

from __future__ import annotations

from typing import Any, TypeAlias

import flint

Element: TypeAlias = "flint.fmpq_mpoly | Quotient"


class Quotient:
    """In lowest terms, with a denominator that is monic and not constant. Make one with ``quotient``."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: flint.fmpq_mpoly, denominator: flint.fmpq_mpoly) -> None:
        self.numerator, self.denominator = numerator, denominator

    def __add__(self, other: Any) -> Element:
        top, bottom = _terms(other)
        return _reduced(self.numerator * bottom + top * self.denominator, self.denominator * bottom)

    def __mul__(self, other: Any) -> Element:
        top, bottom = _terms(other)
        return _reduced(self.numerator * top, self.denominator * bottom)

    def __neg__(self) -> Quotient:
        return Quotient(-self.numerator, self.denominator)

    def __sub__(self, other: Any) -> Element:
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> Element:
        return (-self).__add__(other)

    def __pow__(self, power: int) -> Element:
        return _reduced(self.numerator**power, self.denominator**power)

    def __eq__(self, other: object) -> bool:
        return (self.numerator, self.denominator) == _terms(other)

    __radd__, __rmul__ = __add__, __mul__


def _terms(element: Any) -> tuple[Any, Any]:
    return (element.numerator, element.denominator) if isinstance(element, Quotient) else (element, 1)


def _reduced(top: flint.fmpq_mpoly, bottom: flint.fmpq_mpoly) -> Element:
    common = top.gcd(bottom) * bottom.leading_coefficient()
    top, bottom = top / common, bottom / common
    return top if bottom.is_one() else Quotient(top, bottom)


def quotient(first: Element, second: Element) -> Element:
    """first / second, where the second is not zero."""
    (a, b), (c, d) = _terms(first), _terms(second)
    return _reduced(a * d, b * c)


def numerator_of(element: Element) -> flint.fmpq_mpoly:
    return element.numerator if isinstance(element, Quotient) else element


def same_sign(element: Element) -> flint.fmpq_mpoly:
    """A polynomial with the same sign, wherever the element has a value."""
    return element.numerator * element.denominator if isinstance(element, Quotient) else element
