"""A domain as a box, and the inequalities that cut it out of the box."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..base.symbols import Scalar
from .multivariate import Terms, polynomial_terms

if TYPE_CHECKING:
    import sympy

Range: TypeAlias = tuple[Fraction | None, Fraction | None]
"""The least and the greatest value of a symbol, or None where it has no bound."""


class Inequality(NamedTuple):
    """That the expression is at least 0, or if strict, more."""

    expression: Scalar
    strict: bool


def box_and_inequalities(
    conditions: Iterable[tuple[Scalar, str]], symbols: Sequence[sympy.Symbol]
) -> tuple[list[Range], list[Inequality]]:
    """A closed box with room in every direction, and the inequalities that cut the domain out of it.

    The box is the tightest that the linear conditions on single symbols give. Where they leave a symbol one value or
    none, its range is widened, and they stay among the inequalities.
    """
    stated = list(dict.fromkeys(part for condition in conditions for part in _inequalities(*condition)))
    bounds = {inequality: _bound(polynomial_terms(inequality.expression, symbols)) for inequality in stated}
    box: list[Range] = []
    for symbol in range(len(symbols)):
        own = [bound for bound in bounds.values() if bound and bound.symbol == symbol]
        low = max((bound.value for bound in own if bound.lower), default=None)
        high = min((bound.value for bound in own if not bound.lower), default=None)
        box.append((low, low + 1 if low is not None and high is not None and high <= low else high))
    return box, [inequality for inequality, bound in bounds.items() if not _implied(inequality, bound, box)]


def _inequalities(expression: Scalar, relation: str) -> list[Inequality]:
    if relation == "==":
        return [Inequality(expression, False), Inequality(-expression, False)]
    return [Inequality(expression**2, True) if relation == "!=" else Inequality(expression, relation == ">")]


class _Bound(NamedTuple):
    symbol: int
    value: Fraction
    lower: bool


def _bound(terms: Terms) -> _Bound | None:
    varying = [powers for powers in terms if any(powers)]
    if len(varying) != 1 or sum(varying[0]) != 1:
        return None
    slope, constant = terms[varying[0]], terms.get((0,) * len(varying[0]), Fraction(0))
    return _Bound(varying[0].index(1), -constant / slope, slope > 0)


def _implied(inequality: Inequality, bound: _Bound | None, box: Sequence[Range]) -> bool:
    if bound is None:
        return False
    end = box[bound.symbol][0 if bound.lower else 1]
    assert end is not None
    room = end - bound.value if bound.lower else bound.value - end
    return room > 0 if inequality.strict else room >= 0
