"""FLINT's rational numbers and balls. Importing this file loads FLINT."""

from fractions import Fraction

from flint import arb, fmpq

from .numerators import Ratio


def to_flint(number: Ratio) -> fmpq:
    return fmpq(int(number.numerator), int(number.denominator))


def to_ball(number: Ratio) -> arb:
    """At the precision of the moment."""
    return arb(to_flint(number))


def log_beta(a: Fraction, b: Fraction) -> arb:
    """The logarithm of Euler's Beta function."""
    return to_ball(a).lgamma() + to_ball(b).lgamma() - to_ball(a + b).lgamma()


def sign_of(number: fmpq) -> int:
    return int(number > 0) - int(number < 0)
