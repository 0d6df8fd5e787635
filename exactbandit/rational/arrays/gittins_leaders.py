"""The arms with the greatest Gittins index, in many states at once. An index is narrowed only as far as is needed."""

from __future__ import annotations

from fractions import Fraction

import numpy

from ...model.beta_bandit import BetaBandit
from ...model.gittins_bounds import gittins_bounds, most_gittins_digits
from .blocks import Blocks
from .leaders import Decide, close_calls, contenders, posterior_labels, settled
from .numbering import Array
from .state_sets import StateSet

# Bounds this close tell nearly all indices apart, and the strategy itself is asked about the rest.
DIGITS = (2, 3, 4, 5)


class GittinsLeaders:
    """Rounding to the nearest float keeps two bounds in order, or makes them equal, so no leader is lost."""

    def __init__(self, blocks: Blocks, discount: Fraction, decide: Decide) -> None:
        assert isinstance(blocks.bandit, BetaBandit)
        self.priors, self.counts = blocks.bandit.priors, blocks.numberings[0].counts
        self.discount, self.decide = discount, decide
        self.precisions = [digits for digits in DIGITS if digits <= most_gittins_digits(discount)]
        self.labels = posterior_labels(blocks, blocks.bandit.urns)
        # The bounds so far on each arm's index, by its counts.
        shape = len(self.priors), len(self.counts)
        self.lows, self.highs, self.digits = numpy.zeros(shape), numpy.ones(shape), numpy.zeros(shape, int)

    def __call__(self, states: StateSet, reached: Array) -> list[Array]:
        masks = self._contenders(states)
        close = close_calls(states, reached, masks, self.labels)
        for digits in self.precisions:
            if not close.any():
                break
            for arm, mask in enumerate(masks):
                self._narrow(arm, states.rows(arm, close & mask), digits)
            masks = self._contenders(states)
            close = close_calls(states, close, masks, self.labels)
        return settled(states, close, masks, self.decide)

    def _narrow(self, arm: int, rows: Array, digits: int) -> None:
        prior = self.priors[arm]
        for row in set(rows[self.digits[arm, rows] < digits].tolist()):
            if isinstance(prior, tuple):
                losses, wins = self.counts[row].tolist()
                low, high = gittins_bounds(prior[0] + wins, prior[1] + losses, self.discount, digits)
            else:
                low = high = prior
            self.lows[arm, row], self.highs[arm, row], self.digits[arm, row] = float(low), float(high), digits

    def _contenders(self, states: StateSet) -> list[Array]:
        lows = [states.look_up(arm, table) for arm, table in enumerate(self.lows)]
        return contenders(lows, [states.look_up(arm, table) for arm, table in enumerate(self.highs)])
