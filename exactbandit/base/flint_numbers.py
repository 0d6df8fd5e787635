"""FLINT's rational numbers. Importing this file loads FLINT."""

from flint import fmpq

from .numerators import Ratio


def to_flint(number: Ratio) -> fmpq:
    return fmpq(int(number.numerator), int(number.denominator))


def sign_of(number: fmpq) -> int:
    return int(number > 0) - int(number < 0)
