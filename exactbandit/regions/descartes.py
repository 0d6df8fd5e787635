"""Descartes' rule of signs, which counts and isolates the roots of a polynomial between rational ends."""

from itertools import pairwise

from flint import fmpq, fmpq_poly, fmpz_poly

_ONE_MORE = fmpz_poly([1, 1])


def root_bound(polynomial: fmpz_poly) -> fmpq:
    """Cauchy's bound: every root is smaller in size."""
    return fmpq(2 ** max(polynomial.height_bits() - polynomial.leading_coefficient().bit_length() + 2, 1))


def _positive_coefficients(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> list[bool]:
    """Whether each nonzero Bernstein coefficient on the interval is positive.

    The roots inside are as many as the changes in this list, or fewer by an even number.
    """
    stretched = fmpq_poly(polynomial)(fmpq_poly([low, high - low])).numer()
    return [c > 0 for c in fmpz_poly(stretched.coeffs()[::-1])(_ONE_MORE).coeffs() if c]


def sign_changes(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> int:
    """Descartes' bound on the roots in an open interval. It is exact when it is 0 or 1."""
    return sum(a != b for a, b in pairwise(_positive_coefficients(polynomial, low, high)))


def constant_sign(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> int | None:
    """The sign of a nonzero polynomial on an open interval, if Descartes' rule shows that it has no root there."""
    positive = _positive_coefficients(polynomial, low, high)
    if all(positive):
        return 1
    return None if any(positive) else -1


def isolate(irreducible: fmpz_poly, low: fmpq, high: fmpq) -> list[tuple[fmpq, fmpq]]:
    """An interval for each root, from left to right. No root is rational, so none is lost at a midpoint."""
    found, waiting = [], [(low, high)]
    while waiting:
        left, right = waiting.pop()
        changes = sign_changes(irreducible, left, right)
        if changes == 1:
            found.append((left, right))
        elif changes:
            middle = (left + right) / 2
            waiting += [(middle, right), (left, middle)]
    return found
