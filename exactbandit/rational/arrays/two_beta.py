"""For two Beta arms, the chance that the first has the greater rate, for a whole block at once."""

from __future__ import annotations

from fractions import Fraction

import numpy

from ...base.enclosures import precision
from ...base.flint_numbers import log_beta
from ...model.beta_bandit import BetaBandit
from ...model.thompson_chances import enclose_chances_best
from ..layout import Pulls
from .beta_function import BITS, Moments, from_balls
from .numbering import Array
from .wide import Wide


class TwoBeta:
    """Starts from the chance under the prior, and adds what each outcome changes.

    With h = B(a + c, b + d) / (B(a, b) B(c, d)), a loss on X takes h/b from the chance, and a loss on Y adds h/d.
    With k = B(a + c, b + d - 1) / (B(a, b) B(c, d)), turning a loss of X into a win adds k/a, and one of Y takes k/c.
    """

    def __init__(self, bandit: BetaBandit, n: int) -> None:
        (a, b), (c, d) = bandit.shapes
        start = float(enclose_chances_best(bandit.shapes, BITS)[0][0])
        self.x, self.y, self.both = Moments(a, b, n), Moments(c, d, n), Moments(a + c, b + d, n)
        self.h = _first_h(a, b, c, d)
        self.a, self.b, self.c, self.d = (Wide.of(shape + t for t in range(n + 1)) for shape in (a, b, c, d))
        # The chance after nothing but losses, by the pulls of X and then of Y.
        j = numpy.arange(n)
        down = (self.h * self.both(0, j) / self.x(0, j) / self.b[j]).floats()
        self.all_lost = []
        for lost, chance in enumerate(numpy.cumsum([start, *-down])):
            j = numpy.arange(n - lost)
            up = (self.h * self.both(0, lost + j) / self.x(0, lost) / self.y(0, j) / self.d[j]).floats()
            self.all_lost.append(numpy.cumsum([chance, *up]))

    def block(self, pulls: Pulls) -> Array:
        x_pulls, y_pulls = pulls
        i, k = numpy.arange(x_pulls + 1), numpy.arange(y_pulls)
        wins = numpy.arange(x_pulls + y_pulls)
        both = self.h * self.both(wins, x_pulls + y_pulls - 1 - wins)
        x, y = self.x(i, x_pulls - i), self.y(k, y_pulls - k)
        # By wins: the first column turns the losses of X into wins, and each row then turns those of Y.
        changes = numpy.empty((x_pulls + 1, y_pulls + 1))
        changes[0, 0] = self.all_lost[x_pulls][y_pulls]
        changes[1:, 0] = (both[:x_pulls] / x[:-1] / self.y(0, y_pulls) / self.a[:x_pulls]).floats()
        changes[:, 0] = numpy.cumsum(changes[:, 0])
        changes[:, 1:] = -(both[i[:, None] + k] / (x[:, None] * (y * self.c[k]))).floats()
        chances: Array = numpy.cumsum(changes, axis=1).clip(0, 1)
        return chances[::-1, ::-1]


def _first_h(a: Fraction, b: Fraction, c: Fraction, d: Fraction) -> Wide:
    """B(a + c, b + d) / (B(a, b) B(c, d)), in two roundings."""

    with precision(4 * BITS):
        return from_balls([(log_beta(a + c, b + d) - log_beta(a, b) - log_beta(c, d)).exp()])
