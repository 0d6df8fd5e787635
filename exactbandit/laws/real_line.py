"""Points of the real line with its two infinities, and a formula in X at one."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from sympy import Expr, oo

from ..base.enclosures import enclose
from ..base.symbols import to_sympy
from ..base.sympy_input import substitute
from ..model.real_utility import X


def finite(points: Iterable[Expr]) -> list[Expr]:
    return [point for point in points if point not in (-oo, oo)]


def at(formula: Expr, x: Expr) -> Expr:
    return to_sympy(substitute(formula, {X: x}, f"utility at {x}"))


def shifted(formula: Expr, fund: Expr) -> Expr:
    return formula.xreplace({X: fund + X})


def moved(end: Expr, by: Expr) -> Expr:
    """The end of an interval after a shift. sympy would not add a plain symbol to infinity."""
    return end if end in (-oo, oo) else end + by


def between(low: Expr, high: Expr) -> Expr:
    """A short rational number strictly between two distinct numbers, which may be infinite."""
    bits = 0
    while True:
        step = Fraction(1, 2**bits)
        first = -math.inf if low == -oo else enclose(low, bits + 8)[1] // 256 + 1
        last = math.inf if high == oo else -(-enclose(high, bits + 8)[0] // 256) - 1
        if first <= last:
            return to_sympy(int(min(max(0, first), last)) * step)
        bits += 1 + bits // 8
