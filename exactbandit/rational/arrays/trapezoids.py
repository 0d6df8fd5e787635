"""The chance that each of many independent arms is best, by the trapezoidal rule. docs/digits.md bounds its error.

The chance is the integral of one arm's density times the others' distribution functions. At the nodes each is a table
over one arm's counts, so the sum has the form of a weight, with a node in place of a hypothesis.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import count

import numpy
from flint import arb

from ...base.enclosures import precision
from ...base.flint_numbers import log_beta, to_ball
from ...base.progress import progress
from ...model.beta_bandit import BetaBandit
from ..grid import grid_for
from .beta_function import BITS, Moments, from_balls
from .blocks import Blocks
from .numbering import Array
from .state_sets import StateSet
from .wide import Wide

# Smaller entries become 0, since products that underflow are slow.
LEAST_ENTRY = 2.0**-100


class Trapezoids:
    def __init__(self, bandit: BetaBandit, blocks: Blocks) -> None:
        self.priors, self.numbering, self.grid = bandit.priors, blocks.numberings[0], grid_for(bandit, blocks.n)
        self.densities: dict[tuple[Fraction, Fraction], Array] = {}
        self.below_bar: dict[tuple[Fraction, Fraction], Array] = {}
        below = {}
        for shape in progress(set(bandit.shapes), "Thompson's chances"):
            self.densities[shape], below[shape], self.below_bar[shape] = self._tables(*shape)
        # Every node is above the known rates.
        certain = numpy.ones((len(self.numbering.counts) if bandit.known_rates else 0, self.grid.size))
        self.below = [below[prior] if isinstance(prior, tuple) else certain for prior in self.priors]

    def chances(self, states: StateSet) -> list[Array]:
        return [self._chance(states, arm) for arm in range(len(self.priors))]

    def _chance(self, states: StateSet, arm: int) -> Array:
        prior = self.priors[arm]
        if isinstance(prior, tuple):
            tables = [*self.below[:arm], self.densities[prior], *self.below[arm + 1 :]]
            return states.mixed(numpy.ones((1, self.grid.size)), tables)[0]
        beaten = (states.look_up(i, self.below_bar[p]) for i, p in enumerate(self.priors) if isinstance(p, tuple))
        return reduce(numpy.multiply, beaten, numpy.full(states.shape, float(prior == self.grid.bar)))

    def _tables(self, a: Fraction, b: Fraction) -> tuple[Array, Array, Array]:
        """The density times the step and the distribution function at the nodes, and the latter at the bar."""
        bar, step, first, last = self.grid
        rows = len(self.numbering.counts)
        if bar == 1:
            return numpy.zeros((rows, self.grid.size)), numpy.ones((rows, self.grid.size)), numpy.ones(rows)
        with precision(4 * BITS):
            odds = [to_ball(k * step).exp() for k in range(first, last + 1)]
            rates = [((to_ball(bar) + e) / (1 + e), to_ball(1 - bar) / (1 + e)) for e in odds]
            widths = from_balls(to_ball(step) * e / (to_ball(bar) + e) for e in odds).floats()
            heights, below = self._at(a, b, rates)
            below_bar = self._at(a, b, [(to_ball(bar), to_ball(1 - bar))])[1][:, 0] if bar else numpy.zeros(rows)
        heights *= widths
        for table in heights, below:
            table[table < LEAST_ENTRY] = 0
        return heights, below, below_bar

    def _at(self, a: Fraction, b: Fraction, rates: list[tuple[arb, arb]]) -> tuple[Array, Array]:
        """For each posterior and each (x, 1 - x): the height x^a (1 - x)^b / B(a, b), and the chance of being below x.

        That chance gains height / a with one win fewer, and height / b with one more loss.
        """
        n, moments, constant = self.numbering.n, Moments(a, b, self.numbering.n), log_beta(a, b)
        start = from_balls((to_ball(a) * x.log() + to_ball(b) * y.log() - constant).exp() for x, y in rates)
        won, lost = (_powers(from_balls(column), n) for column in zip(*rates, strict=True))
        heights = numpy.empty((len(self.numbering.counts), len(rates)))
        for pulls in range(n + 1):
            losses = numpy.arange(pulls + 1)
            quotient = start * won[pulls - losses] * lost[losses] / moments(pulls - losses, losses)[:, None]
            heights[self.numbering.rows(pulls)] = quotient.floats()
        below, firsts = numpy.empty_like(heights), self.numbering.firsts
        below[firsts[n]] = [max(float(_chance_below(a + n, b, x, y)), 0) for x, y in rates]
        for wins in reversed(range(n)):
            below[firsts[wins]] = below[firsts[wins + 1]] + heights[firsts[wins]] / float(a + wins)
        divisors = numpy.array([[float(b + losses)] for losses in range(n)])
        for pulls in range(n):
            rows = self.numbering.rows(pulls)
            below[rows.stop + 1 : firsts[pulls + 2]] = below[rows] + heights[rows] / divisors[: pulls + 1]
        return heights, below


def _powers(x: Wide, n: int) -> Wide:
    """Rows for the exponents 0, 1, ..., n. A mantissa is within a factor 2 of 1, so its powers stay in range."""
    mantissas = numpy.cumprod([numpy.ones_like(x.mantissa), *[x.mantissa] * n], axis=0)
    return Wide(mantissas, numpy.arange(n + 1)[:, None] * x.exponent)


def _chance_below(a: Fraction, b: Fraction, x: arb, y: arb) -> arb:
    """The chance that a Beta(a, b) rate is below x = 1 - y, to within 2^-100, from the side where that is quick."""
    if x.mid() > y.mid():
        return 1 - _chance_below(b, a, y, x)
    if next(_series(b, a, y, x), None) is None:
        return arb(1)
    total = sum(_series(a, b, x, y), arb(0))
    assert total.rad() < LEAST_ENTRY / 2
    return total


def _series(a: Fraction, b: Fraction, x: arb, y: arb) -> Iterator[arb]:
    """The terms of that chance, which are positive, until the rest is below 2^-101."""
    p, q = to_ball(a), to_ball(b)
    term = (p * x.log() + q * y.log() - log_beta(a, b)).exp() / p
    for k in count():
        # The ratio of two terms moves steadily towards x.
        ratio = x * (p + q + k) / (p + 1 + k)
        if term < (1 - ratio.max(x)) * LEAST_ENTRY / 2:
            return
        yield term
        term *= ratio
