"""Rigorous enclosures of irrational constants, by the ball arithmetic of FLINT (arb)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

from .errors import InputError, UndecidedError, shorten
from .limits import MAX_WORKING_BITS
from .numerators import to_fraction
from .symbols import Scalar, is_sympys_function

if TYPE_CHECKING:
    from flint import arb

SIGN_BITS = (64, 512, 4096)


_FUNCTIONS = (
    *("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"),
    *("asin", "acos", "atan", "asinh", "acosh", "atanh", "erf", "erfc", "gamma"),
)
"""Those that sympy and arb call by the same name."""

_CONSTANTS = {"Exp1": "const_e", "Pi": "pi", "EulerGamma": "const_euler", "Catalan": "const_catalan"}


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arithmetic on balls at this precision. FLINT has one setting for the process, and the caller gets theirs back."""
    import flint

    with flint.ctx.workprec(bits):
        yield


def ball(constant: Scalar, bits: int, name: str = "utility") -> arb:
    """A ball that contains the constant, worked out at this precision. Cancellation can make it wide, or infinite."""
    if not isinstance(constant, Fraction) and constant.free_symbols:
        raise InputError(f"{name}: an interval needs numbers, but this has symbols")
    with precision(bits):
        value: arb = _evaluate(constant, name)
        return value


def ends(finite: arb) -> tuple[Fraction, Fraction]:
    """The exact ends of a finite ball."""
    parts = finite.mid().man_exp(), finite.rad().man_exp()
    middle, radius = (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in parts)
    return middle - radius, middle + radius


def whole_ends(finite: arb) -> tuple[int, int]:
    """The ends of a finite ball, rounded outwards to integers. Unlike `ends`, it is quick on exp(-10^9)."""
    low, high = finite.lower().floor().unique_fmpz(), finite.upper().ceil().unique_fmpz()
    assert low is not None and high is not None
    return int(low), int(high)


def enclose(constant: Scalar, bits: int, name: str = "utility") -> tuple[int, int]:
    """Integers low <= constant * 2^bits <= high, at most 2 apart.

    >>> import sympy
    >>> enclose(sympy.sqrt(2), 10)
    (1448, 1449)
    """
    if isinstance(constant, Fraction):
        return math.floor(constant * 2**bits), math.ceil(constant * 2**bits)
    for working in _precisions(bits + 32):
        with precision(working):
            scaled = ball(constant, working, name) * 2**bits
            # The second bound leaves bits after the point, so rounding the ends outward widens them by little.
            if 4 * scaled.rad() < 1 and abs(scaled) < 2 ** (working - 4):
                return whole_ends(scaled)
    raise UndecidedError(f"{name}: an irrational number here cannot be enclosed within the precision cap")


def sign(constant: Scalar, name: str = "utility") -> int:
    """The sign of a constant. ``UndecidedError`` if it is too near zero to tell, and not plainly zero."""
    if (found := sign_within(constant, _precisions(SIGN_BITS[0]), name)) is None:
        raise UndecidedError(f"{name}: the sign of an irrational number here is still open at the precision cap")
    return found


def sign_within(constant: Scalar, precisions: Iterable[int], name: str = "utility") -> int | None:
    """The sign of a constant, or None if balls at these precisions leave it open."""
    if isinstance(constant, Fraction) or constant.is_Rational:
        return (constant.numerator > 0) - (constant.numerator < 0)
    for attempt, working in enumerate(precisions):
        # A comparison of balls is true only if it holds for all their points.
        value = ball(constant, working, name)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
        # No enclosure can show equality, but multiplying out shows log(8) - 3 log(2) = 0.
        if attempt == 0 and not linear_form(constant):
            return 0
    return None


def _precisions(bits: int) -> Iterator[int]:
    while bits < MAX_WORKING_BITS:
        yield bits
        bits *= 2
    yield MAX_WORKING_BITS


def linear_form(constant: Scalar) -> dict[Any, Fraction]:
    """The constant as {atom: rational coefficient}, with log(6) written as log(2) + log(3).

    Equal forms have equal values. The converse can fail, which only leaves a comparison undecided.
    """
    import sympy

    def split(log: Any) -> Any:
        primes = sympy.factorrat(log.args[0], limit=10_000)
        return sympy.Add(*(power * sympy.log(prime) for prime, power in primes.items()))

    expression = sympy.sympify(constant, strict=True)
    expression = expression.replace(lambda e: isinstance(e, sympy.log) and e.args[0].is_Rational, split)
    terms = expression.expand(log=False, power_exp=False).as_coefficients_dict()
    return {atom: to_fraction(c) for atom, c in terms.items() if c}


def _evaluate(constant: Any, name: str) -> Any:
    import flint

    from .flint_numbers import to_ball

    if isinstance(constant, Fraction) or constant.is_Rational:
        return to_ball(constant)
    kind = type(constant).__name__
    if kind in _CONSTANTS:
        return getattr(flint.arb, _CONSTANTS[kind])()
    if kind == "GoldenRatio":
        return (1 + flint.arb(5).sqrt()) / 2
    if kind == "ComplexRootOf" and constant.is_real:
        # sympy numbers the real roots of an irreducible polynomial first, from the left.
        roots: Any = flint.fmpz_poly([int(c) for c in reversed(constant.poly.all_coeffs())]).complex_roots()
        return sorted((root.real for root, _ in roots if root.imag == 0), key=flint.arb.mid)[constant.index]
    parts = [_evaluate(argument, name) for argument in constant.args]
    match kind:
        case "Add":
            return sum(parts)
        case "Mul":
            return math.prod(parts)
        case "Pow":
            if constant.exp.is_Integer and constant.exp > 0 and 0 in parts[0]:
                return flint.arb(0, parts[0].abs_upper() ** parts[1])  # arb has no power of a ball around zero
            return parts[0] ** parts[1]
        case "uppergamma" if is_sympys_function(constant):
            return parts[1].gamma_upper(parts[0])
        case "Abs":
            return abs(parts[0])
        case "Min":
            return reduce(flint.arb.min, parts)
        case "Max":
            return reduce(flint.arb.max, parts)
    if kind in _FUNCTIONS and is_sympys_function(constant):
        return getattr(parts[0], kind)()
    raise InputError(f"{name}: no rigorous enclosure for {shorten(kind)}; use powers, {', '.join(_FUNCTIONS)}")
