"""The rational number that users get."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from math import ceil, floor
from typing import Any

import gmpy2

from .digits import decimal_context, rounded, write_rational
from .errors import within_limit
from .limits import MAX_DIGITS
from .numbers import read_integer
from .numerators import to_fraction

SHORT_CHARACTERS = 120
"""A longer number displays as a summary."""

_SHOWN_DIGITS = 10


def _closed(operation: Callable[..., Any]) -> Any:
    """The operation with an Exact result, so that V - W prints as well as V does."""

    def method(*operands: Any) -> Any:
        return answer(operation(*operands))

    return method


class Exact(Fraction):
    """A Fraction that prints, displays and typesets at any number of digits.

    >>> value = Exact(631, 1000)
    >>> 1 - value, value.decimal(2), value.latex()
    (369/1000, '0.63', '\\\\frac{631}{1000}')
    """

    __slots__ = ()

    __add__, __radd__ = _closed(Fraction.__add__), _closed(Fraction.__radd__)
    __sub__, __rsub__ = _closed(Fraction.__sub__), _closed(Fraction.__rsub__)
    __mul__, __rmul__ = _closed(Fraction.__mul__), _closed(Fraction.__rmul__)
    __truediv__, __rtruediv__ = _closed(Fraction.__truediv__), _closed(Fraction.__rtruediv__)
    __pow__, __abs__ = _closed(Fraction.__pow__), _closed(Fraction.__abs__)
    __neg__, __pos__ = _closed(Fraction.__neg__), _closed(Fraction.__pos__)

    def decimal(self, digits: int = _SHOWN_DIGITS) -> str:
        """The value rounded to `digits` significant digits. Fewer are shown only if they are exact.

        >>> Exact(2, 3).decimal(4), Exact(1, 4).decimal(4), Exact(1, 3 * 10**20).decimal(4)
        ('0.6667', '0.25', '3.333e-21')
        """
        digits = read_integer(digits, "digits", minimum=1)
        within_limit("digits", digits, MAX_DIGITS, "a decimal")
        return format(rounded(self, digits), "g")

    def latex(self) -> str:
        """LaTeX for math mode. Between dollar signs, a long fraction breaks across lines."""
        from ..display.latex import rational

        return rational(self).latex

    def __str__(self) -> str:
        return write_rational(self)

    __repr__ = __str__

    def __format__(self, specification: str, /) -> str:
        """Formats of floats, such as ".3f", round the exact value; any other format lays out the fraction."""
        if not specification.endswith(tuple("eEfFgG%")):
            return format(str(self), specification)
        with localcontext(decimal_context()):
            # With this many digits, rounding twice gives what rounding once would.
            places = format(Decimal(0), specification)
            return format(rounded(self, 2 * len(str(self)) + len(places) + 100), specification)

    def __mpq__(self) -> Any:
        return gmpy2.mpq(self.numerator, self.denominator)  # gmpy2 knows Fraction, but not its subclasses

    def _summary(self) -> str:
        counts = " over ".join(f"{len(part):,}" for part in str(abs(self)).split("/"))
        return f"≈ {self.decimal()} (the exact value has {counts} digits)"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        text = str(self)
        printer.text(text if len(text) <= SHORT_CHARACTERS else f"{self._summary()}; print() shows them")

    def _repr_latex_(self) -> str | None:
        if len(str(self)) > SHORT_CHARACTERS:
            return None
        if self.denominator == 1:
            return f"${self.latex()}$"
        from ..display.latex import decimal_latex

        decimal = self.decimal()
        relation = "=" if Fraction(Decimal(decimal)) == self else r"\approx"
        top, bottom = str(abs(self)).split("/")
        minus = "-" if self < 0 else ""
        return rf"$\displaystyle {minus}\frac{{{top}}}{{{bottom}}} {relation} {decimal_latex(decimal)}$"

    def _repr_html_(self) -> str | None:
        from ..display.folds import folded

        text = str(self)
        return folded(self._summary(), text) if len(text) > SHORT_CHARACTERS else None


def answer(value: Any) -> Any:
    """A value as users get it, with an ``Exact`` for each Fraction, in a tuple too."""
    if type(value) is tuple:
        return tuple(map(answer, value))
    return Exact(value) if isinstance(value, Fraction) else value


def as_exact(number: gmpy2.mpq | Fraction) -> Exact:
    return Exact(to_fraction(number))


def rounded_up(number: Fraction, places: int) -> Exact:
    return Exact(ceil(number * 10**places), 10**places)


def rounded_down(number: Fraction, places: int) -> Exact:
    return Exact(floor(number * 10**places), 10**places)
