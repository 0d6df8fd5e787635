"""On independent arms, each arm's chance of having the greatest rate, in many states at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property

import numpy

from ...model.beta_bandit import BetaBandit
from ...model.thompson_chances import enclose_chances_best
from ..grid import grid_for
from .beta_function import BITS
from .blocks import Blocks
from .numbering import Array
from .roundings import ROUNDING, relative_error
from .state_sets import StateSet
from .trapezoids import Trapezoids
from .two_beta import TwoBeta


class BeingBest(ABC):
    """Its errors are known at once, and its tables are made when they are first needed."""

    def __init__(self, bandit: BetaBandit, blocks: Blocks) -> None:
        self.bandit, self.blocks = bandit, blocks

    @abstractmethod
    def of(self, states: StateSet) -> list[Array]:
        """The chances, which are not negative. Known arms with the greatest rate are best together."""

    @abstractmethod
    def error(self, pulls: int) -> Fraction:
        """How far off each is, after so many pulls."""

    @abstractmethod
    def drift(self) -> Fraction:
        """How far off any probability can be, if every pull is drawn with these chances."""


def being_best(blocks: Blocks) -> BeingBest:
    bandit = blocks.bandit
    assert isinstance(bandit, BetaBandit)
    if bandit.arms != 2:
        return _ManyArms(bandit, blocks)
    return _BesideKnown(bandit, blocks) if bandit.known_rates else _BothUnknown(bandit, blocks)


class _TwoArms(BeingBest):
    @abstractmethod
    def first(self, states: StateSet) -> Array: ...

    def of(self, states: StateSet) -> list[Array]:
        chance = self.first(states)
        return [chance, 1 - chance]

    def error(self, pulls: int) -> Fraction:
        return (2 * pulls + 128) * ROUNDING

    def drift(self) -> Fraction:
        return sum(map(self.error, range(self.blocks.n)), Fraction(0))


class _BesideKnown(_TwoArms):
    """The chance depends on one arm's counts alone, so there are few enough to enclose one by one."""

    def first(self, states: StateSet) -> Array:
        arm = 0 if isinstance(self.bandit.priors[0], tuple) else 1
        return numpy.broadcast_to(states.look_up(arm, self._table), states.shape)

    @cached_property
    def _table(self) -> Array:
        # The known arm ignores the counts that it is given.
        beliefs = (self.bandit.posterior((counts, counts)) for counts in self.blocks.numberings[0].tuples)
        return numpy.array([float(enclose_chances_best(arms, BITS)[0][0]) for arms in beliefs])


class _BothUnknown(_TwoArms):
    def first(self, states: StateSet) -> Array:
        return states.from_blocks(self._steps.block)

    @cached_property
    def _steps(self) -> TwoBeta:
        return TwoBeta(self.bandit, self.blocks.n)


class _ManyArms(BeingBest):
    def of(self, states: StateSet) -> list[Array]:
        return self._rule.chances(states)

    @cached_property
    def _rule(self) -> Trapezoids:
        return Trapezoids(self.bandit, self.blocks)

    def error(self, pulls: int) -> Fraction:
        """This bounds even the sum of the errors, if known arms that tie are counted once."""
        nodes = grid_for(self.bandit, self.blocks.n).size
        return relative_error(self.bandit.arms * (5 * self.blocks.n + 24) + nodes + 8)

    def drift(self) -> Fraction:
        total = self.blocks.n * self.error(self.blocks.n)
        return total / (1 - total)
