"""A value that is known only to lie between two bounds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log2
from typing import Any

from .enclosures import sign
from .exact import Exact, rounded_down, rounded_up
from .expressions import read_scalar


@dataclass(frozen=True, init=False, repr=False)
class Interval:
    """Rigorous bounds ``low <= value <= high``, which are decimals with ``digits`` + 1 places.

    They are at most 10^-digits apart. ``x in interval`` tests an exact number, and ``.mpi`` is the same
    interval for mpmath's interval arithmetic.
    """

    low: Exact
    high: Exact
    digits: int

    def __init__(self, bounds: Callable[[int], tuple[Fraction, Fraction]], digits: int) -> None:
        """``bounds(bits)`` encloses the value to within 2^(1 - bits)."""
        low, high = bounds(self.bits(digits))
        vars(self).update(low=rounded_down(low, digits + 1), high=rounded_up(high, digits + 1), digits=digits)

    @staticmethod
    def between(low: Fraction, high: Fraction, digits: int) -> Interval:
        """From bounds that are already close enough."""
        return Interval(lambda bits: (low, high), digits)

    @staticmethod
    def bits(digits: int) -> int:
        """The precision that is asked of the bounds."""
        return ceil((digits + 1) * log2(10)) + 8

    @property
    def mpi(self) -> Any:
        from mpmath import iv
        from mpmath.libmp import from_rational

        bits = 4 * self.digits + int(max(-self.low, self.high)).bit_length() + 16
        ends = (self.low, "f"), (self.high, "c")
        return iv.make_mpf(tuple(from_rational(q.numerator, q.denominator, bits, way) for q, way in ends))

    def __contains__(self, value: object) -> bool:
        x = read_scalar(value, "value")
        return sign(x - Fraction(self.low)) >= 0 >= sign(x - Fraction(self.high))

    def _ends(self) -> list[str]:
        return [f"{end:.{self.digits + 1}f}" for end in (self.low, self.high)]

    def __repr__(self) -> str:
        return f"Interval[{', '.join(self._ends())}]"

    def latex(self) -> str:
        """LaTeX for math mode."""
        return "[" + r",\allowbreak\ ".join(self._ends()) + "]"

    def inline(self) -> object:
        from ..display.latex import interval

        return interval(*self._ends())

    def _repr_latex_(self) -> str | None:
        return rf"$\text{{in the interval }} [{', '.join(self._ends())}]$" if self.digits <= 40 else None

    def _repr_html_(self) -> str | None:
        from ..display.folds import folded

        return None if self.digits <= 40 else folded(self._summary(), repr(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self) if self.digits <= 200 else f"{self._summary()}; print() shows them")

    def _summary(self) -> str:
        return f"An interval near {self.low.decimal()}, whose ends have {self.digits + 1:,} decimal places"
