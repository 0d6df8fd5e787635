"""How the cones of cells/ stand for the rates of Feldman's bandit."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ..base.symbols import Scalar, from_sympy, to_sympy
from ..cells.cone import EVERY_RATIO, Ratio, Ratios


def plain(value: Scalar) -> Scalar:
    """A Fraction, if the symbols cancel."""
    return from_sympy(to_sympy(value))


@dataclass(frozen=True)
class Frame:
    """How the cones stand for the parameters, on one side of alpha = beta."""

    alpha: Scalar
    beta: Scalar
    order: int  # the sign of alpha - beta
    sense: int  # an arm's index is sense * log(weight)
    both_orders: bool = False  # each test is multiplied by alpha - beta, and so serves the other order too

    @property
    def mirrored(self) -> bool:
        """Whether it is a loss that raises the index."""
        return self.sense != self.order

    def sorted_rates(self, order: int) -> tuple[Scalar, Scalar]:
        """The greater of alpha and beta and then the lesser, where alpha - beta has this sign."""
        return (self.alpha, self.beta) if order > 0 else (self.beta, self.alpha)

    @cached_property
    def rates(self) -> tuple[Scalar, Scalar]:
        """The high and the low chance that a pull raises the index."""
        odd, usual = (1 - self.alpha, 1 - self.beta) if self.mirrored else (self.alpha, self.beta)
        return (odd, usual) if self.sense > 0 else (usual, odd)

    @cached_property
    def complementary(self) -> bool:
        """Whether alpha + beta is 1, so that rho = sigma."""
        return plain(self.alpha + self.beta) == 1

    @cached_property
    def reaches_corner(self) -> bool:
        return all(not isinstance(rate, Fraction) or rate == end for rate, end in zip(self.rates, (1, 0), strict=True))

    def ratios(self, bound: int) -> Ratios:
        """The values that rho / sigma takes, as far as fractions with terms up to `bound` can tell."""
        high, low = self.rates
        if self.complementary:
            return ((1, 1),)
        if isinstance(high, Fraction) and isinstance(low, Fraction):
            return (_ratio(high, low, bound),)
        if high == 1 or low == 0:
            return ((1, bound + 1),) if high == 1 else ((bound + 1, 1),)
        # As one rate nears the other at c, the ratio nears (1 - c) / c, which is also its bound.
        if isinstance(high, Fraction) and high:
            return (high.denominator - high.numerator, high.numerator), (1, 0)
        if isinstance(low, Fraction) and low < 1:
            return (0, 1), (low.denominator - low.numerator, low.numerator)
        return EVERY_RATIO


def _ratio(high: Fraction, low: Fraction, bound: int) -> Ratio:
    """Descend the Stern-Brocot tree towards rho / sigma, comparing powers in place of logarithms."""
    below, above = EVERY_RATIO
    while True:
        a, b = below[0] + above[0], below[1] + above[1]
        excess = high**b * (1 - high) ** a - low**b * (1 - low) ** a
        if max(a, b) > bound or not excess:
            return a, b
        below, above = ((a, b), above) if excess > 0 else (below, (a, b))
