"""The weights of a bandit's states in floats, each within a known number of roundings."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy

from ...base.numerators import clear_denominators
from ...model.bandit import Bandit
from ...model.beta_bandit import BetaBandit
from ...model.model import Model
from .blocks import Blocks
from .numbering import Array
from .state_sets import StateSet
from .wide import Wide


class FloatWeights:
    """Under each hypothesis an arm is an urn: its counts have the chance of one rising product for each outcome,
    over one for the urn's size. The urn of a known law gains nothing."""

    def __init__(self, bandit: Model, blocks: Blocks) -> None:
        self.bandit, self.blocks = bandit, blocks
        self.prior = numpy.array([share / sum(bandit.mixture) for share in bandit.mixture])
        # An arm's likelihood; its product with the others; the prior and a worth; and the sum over hypotheses.
        self.roundings = sum(2 * outcomes + 2 for outcomes in blocks.outcomes) + 3 + len(self.prior)

    def of(self, states: StateSet) -> Array:
        """The weight of each state."""
        return states.mixed(self.prior[None], self._tables)[0]

    def times_means(self, states: StateSet, worths: Sequence[Sequence[float]]) -> list[Array]:
        """For each row, which has a worth in [0, 1] for each hypothesis, the weight times the mean worth."""
        return states.mixed(self.prior * worths, self._tables)

    @cached_property
    def _tables(self) -> list[Array]:
        return [self.of_arm(arm) for arm in range(self.bandit.arms)]

    def of_arm(self, arm: int, shift: int = 0) -> Array:
        """The likelihood of each of the arm's counts, times 2^shift, with a column for each hypothesis."""
        numbering, urns = self.blocks.numberings[arm], self._urns(arm)
        table = numpy.empty((len(numbering.counts), len(urns)))
        for hypothesis, urn in enumerate(urns):
            *balls, step = clear_denominators(urn)[0]
            first, *others, size = (Wide.rising(start, step, self.blocks.n) for start in (*balls, sum(balls)))
            likelihood = first[numbering.counts[:, 0]] / size[numbering.pulls]
            for outcome, products in enumerate(others, start=1):
                likelihood = likelihood * products[numbering.counts[:, outcome]]
            table[:, hypothesis] = likelihood.floats(shift)
        return table

    def _urns(self, arm: int) -> list[tuple[Fraction, ...]]:
        """For each hypothesis, the share of each outcome and then the step."""
        if isinstance(self.bandit, BetaBandit):
            wins, losses, step = self.bandit.urns[arm]
            return [(losses, wins, step)]
        assert isinstance(self.bandit, Bandit)
        return [(*laws[arm], Fraction(0)) for laws in self.bandit.hypotheses]
