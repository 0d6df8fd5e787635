"""A problem's rewards in floats, shifted and scaled so that what any history earns lies in [0, 1]."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import compress

import numpy

from ...base.enclosures import enclose
from ...base.progress import progress
from ...base.symbols import Scalar
from ...model.bandit import Bandit
from ...model.best_arm import likeliest_best
from ...model.beta_bandit import BetaBandit
from ...model.objectives import BestArmPulls, Discounted
from ...model.problem import Problem
from ..array_scope import rewards_at_once
from ..characteristics import Bounds
from ..forward import possible_ends
from .being_best import being_best
from .blocks import Blocks
from .float_weights import FloatWeights
from .leaders import Leaders, by_posterior, close_calls, contenders, count_leaders, posterior_labels, settled
from .numbering import Array
from .state_sets import StateSet

# An irrational reward is cut short at this many bits after the point, which is far enough to hide among underflows.
CUT_BITS = 1100
# An irrational chance that an arm is best, where it is asked state by state, is cut at this many.
BITS = 96


class FloatRewards(ABC):
    """The objective is `least` plus `spread` times the sum of these rewards, to within `slack`."""

    least, spread, slack = Fraction(0), Fraction(1), Fraction(0)

    def __init__(self, problem: Problem, blocks: Blocks) -> None:
        self.problem, self.blocks, self.n = problem, blocks, problem.horizon
        self.weights = FloatWeights(problem.world, blocks)
        self.roundings = self.weights.roundings + 8 + problem.bandit.arms

    @abstractmethod
    def of(self, states: StateSet, reached: Array | None = None) -> Array:
        """Weight times reward for each state, or at least for those that are reached, at a time that has rewards."""

    def unscaled_error(self, error: Fraction) -> Fraction:
        return self.spread * error + self.slack

    def bounds(self, scaled: Fraction, error: Fraction) -> Bounds:
        """On the objective, from the sum of these rewards and the error in the objective's own unit."""
        middle = self.least + self.spread * scaled
        return middle - error, middle + error

    def _scaled(self, worths: Sequence[Scalar]) -> Array:
        """Sets the scale so that these worths span [0, 1]."""
        near = [x if isinstance(x, Fraction) else Fraction(enclose(x, CUT_BITS)[0], 2**CUT_BITS) for x in worths]
        self.least, self.slack = min(near), Fraction(2, 2**CUT_BITS)
        self.spread = max(near) - self.least or self.slack
        return numpy.array([float((x - self.least) / self.spread) for x in near])


class Utilities(FloatRewards):
    def __init__(self, problem: Problem, blocks: Blocks) -> None:
        super().__init__(problem, blocks)
        self.gains = self._scaled(list(problem.utilities.values()))

    def of(self, states: StateSet, reached: Array | None = None) -> Array:
        rewards: Array = self.weights.of(states) * self.gains[states.total_places()]
        return rewards


class _Discounts(FloatRewards):
    """The total after t pulls is worth drops[t], which may be negative. So it is measured from its worst end."""

    def __init__(self, problem: Problem, blocks: Blocks) -> None:
        super().__init__(problem, blocks)
        payoffs = [x for row in problem.bandit.payoffs for x in row]
        self.worst = [t * (min(payoffs) if drop >= 0 else max(payoffs)) for t, drop in enumerate(problem.drops)]
        self.least = sum((drop * worst for drop, worst in zip(problem.drops, self.worst, strict=True)), Fraction(0))
        span = max(payoffs) - min(payoffs) or Fraction(1, blocks.unit)
        self.spread = span * sum(t * abs(drop) for t, drop in enumerate(problem.drops)) or Fraction(1)

    def of(self, states: StateSet, reached: Array | None = None) -> Array:
        time, unit = states.time, self.blocks.unit
        above_worst = states.whole_totals() - int(self.worst[time] * unit)
        worth = float(self.problem.drops[time] / unit / self.spread)
        rewards: Array = self.weights.of(states) * (above_worst * worth)
        return rewards


class _BestArm(FloatRewards):
    """Pulls of a best arm, or correct selection."""

    def __init__(self, problem: Problem, blocks: Blocks) -> None:
        super().__init__(problem, blocks)
        if isinstance(problem.objective, BestArmPulls):
            self.spread = Fraction(max(self.n, 1))
        self.best_weights = _weights_of_being_best(problem, blocks, self.weights)
        if isinstance(problem.world, BetaBandit):
            self.slack = self.spread * being_best(blocks).error(self.n)
        self.named = None
        if problem.truth is not None and not isinstance(problem.objective, BestArmPulls):
            self.named = named_arms(problem, blocks)

    def of(self, states: StateSet, reached: Array | None = None) -> Array:
        by_arm = self.best_weights(states)
        if isinstance(self.problem.objective, BestArmPulls):
            shares = [pulls / float(self.spread) for pulls in states.pulls()]
            return reduce(numpy.add, map(numpy.multiply, by_arm, shares))
        if self.named is None:
            return reduce(numpy.maximum, by_arm)
        assert reached is not None
        named = self.named(states, reached)
        right: Array = reduce(numpy.add, map(numpy.multiply, by_arm, named)) / count_leaders(named)
        return right


def _weights_of_being_best(
    problem: Problem, blocks: Blocks, weights: FloatWeights
) -> Callable[[StateSet], list[Array]]:
    """For each arm, the weight of a state times the chance that the arm is best."""
    world = problem.world
    if isinstance(world, Bandit):
        worths = [[float(x) for x in row] for row in _is_best(world)]
        return lambda states: weights.times_means(states, worths)
    best = being_best(blocks)

    def by_arm(states: StateSet) -> list[Array]:
        weight = weights.of(states)
        return [weight * chance for chance in best.of(states)]

    return by_arm


def _is_best(bandit: Bandit) -> list[list[Fraction]]:
    return [[Fraction(arm in arms) for arms in bandit.best_arms] for arm in range(bandit.arms)]


def named_arms(problem: Problem, blocks: Blocks) -> Leaders:
    """The arms that the posterior makes likeliest to be best."""
    bandit, decide = problem.bandit, partial(likeliest_best, problem.bandit)
    if isinstance(bandit, Bandit):
        return by_posterior(blocks, _is_best(bandit), decide)
    assert isinstance(bandit, BetaBandit)
    best, labels = being_best(blocks), posterior_labels(blocks, bandit.urns)
    margin = 4 * float(best.error(problem.horizon))

    def leaders(states: StateSet, reached: Array) -> list[Array]:
        chances = best.of(states)
        masks = contenders(chances, [chance + margin for chance in chances])
        return settled(states, close_calls(states, reached, masks, labels), masks, decide)

    return leaders


class _OnStates(FloatRewards):
    """Any objective on the final state, asked one state at a time, unless play cannot end there."""

    def __init__(self, problem: Problem, blocks: Blocks) -> None:
        super().__init__(problem, blocks)
        exact, last, allows = problem.rounded(BITS), blocks.layers(self.n)[-1], possible_ends(problem)
        possible = [list(map(allows, blocks.counts(pulls))) for pulls in last]
        worths = [
            exact.reward(counts) / problem.world.weight(counts)
            for pulls, own in progress(list(zip(last, possible, strict=True)), "rewards")
            for counts in compress(blocks.counts(pulls), own)
        ]
        mask = numpy.concatenate(possible)
        scaled = numpy.zeros(len(mask))
        scaled[mask] = self._scaled(worths)
        gains = numpy.split(scaled, numpy.cumsum([len(own) for own in possible])[:-1])
        self.gains = {pulls: block.reshape(blocks.shape(pulls)) for pulls, block in zip(last, gains, strict=True)}
        self.slack += Fraction(self.n + 1, 2**BITS)

    def of(self, states: StateSet, reached: Array | None = None) -> Array:
        rewards: Array = self.weights.of(states) * states.from_blocks(self.gains.__getitem__)
        return rewards


def float_rewards(problem: Problem, blocks: Blocks) -> FloatRewards:
    if problem.utility is not None:
        return Utilities(problem, blocks)
    if isinstance(problem.objective, Discounted):
        return _Discounts(problem, blocks)
    if rewards_at_once(problem):
        return _BestArm(problem, blocks)
    return _OnStates(problem, blocks)
