"""Probabilities and distributions whose entries may be symbolic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..base.containers import is_container
from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar, read_scalars
from ..base.numbers import not_a_probability
from ..base.symbols import Scalar, from_sympy, symbol, to_sympy
from ..base.writing import write_scalar
from .substitution import as_real

ZERO, ONE = Fraction(0), Fraction(1)


def all_rational(scalars: Iterable[object]) -> bool:
    return all(isinstance(scalar, Fraction) for scalar in scalars)


def add_scalars(terms: Iterable[Scalar]) -> Scalar:
    """The sum, as a Fraction whenever it is rational."""
    terms = list(terms)
    if all_rational(terms):
        return sum(terms, ZERO)
    import sympy

    return from_sympy(sympy.Add(*map(to_sympy, terms)))


def is_negative(value: Scalar) -> bool:
    """Whether the value is known to be negative, for all real values of its symbols."""
    if isinstance(value, Fraction):
        return value.numerator < 0
    return as_real(value).is_negative is True


def read_chance(value: object, name: str) -> Scalar:
    """A probability: a number in [0, 1], or an expression that is not known to lie outside."""
    return _within_unit(read_scalar(value, name), name)


def _within_unit(p: Scalar, name: str) -> Scalar:
    inside = 0 <= p.numerator <= p.denominator if isinstance(p, Fraction) else not _outside(p)
    if not inside:
        raise not_a_probability(p, name)
    return p


def _outside(p: Scalar) -> bool:
    return is_negative(p) or is_negative(1 - p)


def check_sum(chances: Sequence[Scalar], name: str) -> None:
    total = add_scalars(chances)
    if total != 1 and (isinstance(total, Fraction) or total.cancel() != 1):
        raise InputError(f"{name}: must sum to 1, but sums to {shorten(write_scalar(total))}")


def read_prior(prior: object, size: int) -> tuple[Scalar, ...]:
    """A distribution on ``size`` hypotheses. With two, the probability of the first is enough."""
    if prior is None:
        free = [symbol("xi")] if size == 2 else [symbol(f"xi_{h}") for h in range(1, size)]
        return (*free, 1 - add_scalars(free))
    chances = [_within_unit(entry, "prior") for entry in read_scalars(prior, "prior")]
    if size == 2 and len(chances) == 1 and not is_container(prior):
        return chances[0], 1 - chances[0]
    if len(chances) != size:
        raise InputError(f"prior: must have {size} entries, one for each hypothesis, got {len(chances)}")
    check_sum(chances, "prior")
    return tuple(chances)
