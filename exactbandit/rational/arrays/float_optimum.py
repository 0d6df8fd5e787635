"""V in floats, with a bound on its error that is known before the work starts."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, reduce

import numpy

from ...model.problem import Problem
from ..characteristics import Bounds
from ..induction import Induction
from ..layout import Pulls
from .blocks import Blocks
from .float_rewards import Utilities, float_rewards
from .numbering import Array
from .roundings import UNDERFLOW, relative_error
from .state_sets import Block

# In the tiled kernel each arm's weights are this many bits larger, to keep them clear of underflow.
SHIFT = 500


def maximum(
    induction: Induction,
    reward: Callable[[Pulls], Array | None],
    note: Callable[[Pulls, list[Array]], None] | None = None,
) -> Array:
    """The Bellman maximum at the start. `note` is shown each block's entries under each arm."""

    def rewards(pulls: Pulls) -> list[Array] | None:
        block = reward(pulls)
        return None if block is None else [block]

    def best(pulls: Pulls, by_arm: list[list[Array]]) -> list[Array]:
        entries = [block for [block] in by_arm]
        if note is not None:
            note(pulls, entries)
        return [reduce(numpy.maximum, entries)]

    start: Array = induction.start(rewards, best)
    return start


class FloatOptimum:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.blocks = problem, Blocks(problem.bandit, problem.horizon, problem.objective.symmetric)
        self.rewards = float_rewards(problem, self.blocks)
        # Each pull sums over the outcomes, and may add a reward.
        additions = max(self.blocks.outcomes) if problem.objective.running else max(self.blocks.outcomes) - 1
        self.roundings = self.rewards.roundings + problem.horizon * additions
        self.error = self.rewards.unscaled_error(relative_error(self.roundings) + UNDERFLOW)

    @cached_property
    def induction(self) -> Induction:
        return Induction(self.blocks, self.blocks.n)

    def reward(self, pulls: Pulls) -> Array | None:
        if sum(pulls) < self.blocks.n and not self.problem.objective.running:
            return None
        return self.rewards.of(Block(self.blocks, pulls))

    def on_arrays(self) -> Bounds:
        return self.rewards.bounds(Fraction(maximum(self.induction, self.reward).item()), self.error)

    def in_tiles(self) -> Bounds:
        """The same for a utility on two Bernoulli arms."""
        from ...kernels.tiles import tiled_maximum

        n, rewards, numbering = self.blocks.n, self.rewards, self.blocks.numberings[0]
        assert isinstance(rewards, Utilities)
        tables = numpy.zeros((2, len(rewards.weights.prior), n + 1, n + 1))
        for arm, table in enumerate(tables):
            table[:, numbering.pulls, numbering.counts[:, 0]] = rewards.weights.of_arm(arm, SHIFT).T
        tables[0] *= rewards.weights.prior[:, None, None]
        return rewards.bounds(Fraction(tiled_maximum(tables[0], tables[1], rewards.gains)) / 4**SHIFT, self.error)
