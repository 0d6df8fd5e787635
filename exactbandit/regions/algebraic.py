"""Real algebraic numbers: the roots of polynomials, their order, and the sign of a polynomial at one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import total_ordering
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq, fmpq_poly, fmpz_poly

from ..base.exact import Exact
from ..base.flint_numbers import sign_of, to_flint
from ..base.numerators import to_fraction
from .descartes import constant_sign, isolate, root_bound, sign_changes

if TYPE_CHECKING:
    import sympy

GRID = 2**40
"""Numbers are told apart by the floor of this multiple first, which spares nearly all exact comparisons."""


@total_ordering
class Algebraic:
    """An irrational root of a polynomial. It compares exactly with its like and with rationals.

    ``polynomial`` is irreducible and primitive, with a positive leading coefficient, and has no other root
    between the rationals ``low`` and ``high``.

    >>> [root] = roots(fmpq_poly([-2, 0, 1]), Fraction(0), Fraction(2))
    >>> Fraction(7, 5) < root < Fraction(3, 2), root.decimal(5), root
    (True, '1.4142', sqrt(2))
    """

    __slots__ = ("_rises", "high", "low", "polynomial", "rank")

    def __init__(self, polynomial: fmpz_poly, low: fmpq, high: fmpq) -> None:
        self.polynomial, self.low, self.high = polynomial, low, high
        self._rises = polynomial(high) > 0
        self.rank = self.floor(GRID)
        self.low, self.high = max(low, fmpq(self.rank, GRID)), min(high, fmpq(self.rank + 1, GRID))

    def floor(self, scale: int) -> int:
        """The floor of this number times a positive scale."""
        below, above = int((self.low * scale).floor()), int((self.high * scale).ceil())
        while above - below > 1:
            middle = (below + above) // 2
            if (self.polynomial(fmpq(middle, scale)) > 0) == self._rises:
                above = middle
            else:
                below = middle
        return below

    def enclosures(self) -> Iterator[tuple[fmpq, fmpq]]:
        """Dyadic intervals round this number, which shrink without end."""
        for doubling in count():
            scale = GRID ** (2**doubling)
            below = self.floor(scale)
            yield fmpq(below, scale), fmpq(below + 1, scale)

    def isolations(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Those of the enclosures in which Descartes' rule shows that there is no other root."""
        narrow = (ends for ends in self.enclosures() if sign_changes(self.polynomial, *ends) == 1)
        return ((to_fraction(low), to_fraction(high)) for low, high in narrow)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Algebraic) or self.rank != other.rank or self.polynomial != other.polynomial:
            return False
        return self._above(other.low) and not self._above(other.high)

    def __hash__(self) -> int:
        return hash(self.rank)

    def __lt__(self, other: Algebraic | Fraction | float) -> bool:
        if isinstance(other, Algebraic):
            if self.rank != other.rank or self == other:
                return self.rank < other.rank
            pairs = zip(self.enclosures(), other.enclosures(), strict=True)
            return next(bool(own < theirs) for (own, _), (theirs, _) in pairs if own != theirs)
        if other in (INFINITY, -INFINITY):
            return other == INFINITY
        return not self._above(to_flint(Fraction(other)))

    def _above(self, x: fmpq) -> bool:
        if self.low < x < self.high:
            return bool((self.polynomial(x) > 0) != self._rises)
        return bool(x <= self.low)

    def near(self, digits: int) -> Fraction:
        """A rational that agrees with this number to that many significant digits, and ten more."""
        narrow = (low for low, high in self.enclosures() if (high - low) * 10 ** (digits + 10) < abs(low))
        return to_fraction(next(narrow))

    def __float__(self) -> float:
        return float(self.near(17))

    def decimal(self, digits: int = 10) -> str:
        """The number to that many significant digits."""
        return Exact(self.near(digits)).decimal(digits)

    @property
    def coefficients(self) -> list[int]:
        """Those of the polynomial, from the constant up."""
        return [int(coefficient) for coefficient in self.polynomial.coeffs()]

    @property
    def place(self) -> int:
        """How many real roots of the polynomial are less than this one."""
        return len(isolate(self.polynomial, -root_bound(self.polynomial), self.low))

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.coefficients, to_fraction(self.low), to_fraction(self.high))

    def _sympy_(self) -> sympy.Expr:
        import sympy

        root = sympy.rootof(sympy.Poly(self.coefficients[::-1], sympy.Symbol("x")), self.place)
        for atom in root.atoms(sympy.CRootOf):
            _tell_sympy_the_roots(atom.poly)
        return root

    def __repr__(self) -> str:
        return str(self._sympy_())


Point: TypeAlias = Fraction | Algebraic
End: TypeAlias = Point | float
"""A point, or plus or minus ``INFINITY``, which are the only floats here."""

INFINITY = float("inf")


def _tell_sympy_the_roots(polynomial: sympy.PurePoly) -> None:
    """sympy narrows a root by its continued fraction, in short steps, and takes seconds on one within 10^-7 of 1.

    Long games have many such roots, and nearer ones. From an interval that is already narrow it is quick. It has no
    public way to be given one, so this fills its cache, and a test guards that.
    """
    from sympy import QQ, ZZ
    from sympy.polys.rootisolation import RealInterval
    from sympy.polys.rootoftools import _reals_cache

    coefficients = [int(c) for c in polynomial.all_coeffs()]
    found = (root for root in roots(fmpq_poly(coefficients[::-1])) if isinstance(root, Algebraic))
    intervals = ([QQ(end.numerator, end.denominator) for end in next(root.isolations())] for root in found)
    _reals_cache[polynomial] = [RealInterval(ends, list(map(ZZ, coefficients)), ZZ) for ends in intervals]


def _rebuilt(coefficients: list[int], low: Fraction, high: Fraction) -> Algebraic:
    return Algebraic(fmpz_poly(coefficients), to_flint(low), to_flint(high))


def rank(x: End) -> float:
    """A whole number or an infinity that never falls as x rises."""
    if isinstance(x, Algebraic):
        return x.rank
    if isinstance(x, float):
        return x
    return x.numerator * GRID // x.denominator


def window(polynomial: fmpz_poly, low: End, high: End) -> tuple[fmpq, fmpq]:
    """An open interval that holds every root strictly between low and high, and little else. It is never empty."""
    if isinstance(low, float):
        right = root_bound(polynomial) if isinstance(high, float) else bounds(high)[1]
        return min(-root_bound(polynomial), right - 1), right
    left = bounds(low)[0]
    if isinstance(high, float):
        return left, max(root_bound(polynomial), left + 1)
    return left, bounds(high)[1]


def bounds(x: Point) -> tuple[fmpq, fmpq]:
    """A rational on each side of the point, or twice the point if it is rational."""
    if isinstance(x, Algebraic):
        return x.low, x.high
    exact = to_flint(x)
    return exact, exact


def roots(polynomial: fmpq_poly, low: End = -INFINITY, high: End = INFINITY) -> list[Point]:
    """The distinct roots of a nonzero polynomial strictly between two ends, in ascending order."""
    found: list[Point] = []
    for factor, _ in polynomial.numer().factor()[1]:
        if factor.degree() == 1:
            found.append(Fraction(-int(factor[0]), int(factor[1])))
        else:
            found += [Algebraic(factor, *ends) for ends in isolate(factor, *window(factor, low, high))]
    return sorted(root for root in found if low < root < high)


def vanishes_at(polynomial: fmpq_poly, x: End) -> bool:
    if isinstance(x, Algebraic):
        return bool((polynomial % x.polynomial).is_zero())
    return not isinstance(x, float) and bool(polynomial(to_flint(x)) == 0)


def sign_at(polynomial: fmpq_poly, x: Point) -> int:
    """The sign of a polynomial at a point: -1, 0 or 1."""
    if not isinstance(x, Algebraic):
        return sign_of(polynomial(to_flint(x)))
    if vanishes_at(polynomial, x):
        return 0
    whole = polynomial.numer()
    return next(sign for ends in x.enclosures() if (sign := constant_sign(whole, *ends)))
