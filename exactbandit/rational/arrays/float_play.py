"""W and laws in floats, each with a bound on its error that is known before the work starts."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from ...model.model import Model
from ...model.problem import Problem
from ..array_scope import fills_blocks
from ..characteristics import Bounds
from .blocks import Blocks
from .choices import drift
from .float_rewards import FloatRewards, float_rewards
from .float_weights import FloatWeights
from .lists import NEGLIGIBLE
from .numbering import Array
from .reach import Layer, reaches
from .roundings import UNDERFLOW, relative_error
from .state_sets import StateSet
from .sums import SUM_ERROR, Sums


class FloatPlay:
    """A strategy followed in floats, to be judged in the problem's own world or in each of some others."""

    def __init__(self, problem: Problem, worlds: Sequence[Model] = ()) -> None:
        self.problem, self.blocks = problem, Blocks(problem.bandit, problem.horizon)
        self.worlds = worlds or [problem.world]

    @cached_property
    def weights(self) -> list[FloatWeights]:
        return [FloatWeights(world, self.blocks) for world in self.worlds]

    @cached_property
    def rewards(self) -> FloatRewards:
        return float_rewards(self.problem, self.blocks)

    @cached_property
    def value_error(self) -> Fraction:
        return self.rewards.unscaled_error(self.error(self.rewards.roundings))

    def value(self) -> Bounds:
        total = Sums()
        layers = reaches(self.problem, self.blocks, self.weights)
        for layer in layers if self.problem.objective.running else deque(layers, maxlen=1):
            for states, reach in layer:
                total.add(reach * self.rewards.of(states, reach != 0))
        return self.rewards.bounds(total.values()[0], self.value_error)

    @cached_property
    def law_error(self) -> Fraction:
        """A bound for every sum of the law's entries."""
        return self.error(self.weights[0].roundings)

    def law(self, cumulative: bool) -> dict[Fraction, Bounds]:
        """Bounds on P(S_n = k), or on P(S_n >= k)."""
        law = self.law_of((states, reach * self.weights[0].of(states)) for states, reach in self.last_layer())
        chances = reversed(list(accumulate(reversed(law.values())))) if cumulative else law.values()
        return {k: (p - self.law_error, p + self.law_error) for k, p in zip(law, chances, strict=True)}

    def last_layer(self) -> Layer:
        [last] = deque(reaches(self.problem, self.blocks, self.weights), maxlen=1)
        return last

    def law_of(self, chances: Iterable[tuple[StateSet, Array]]) -> dict[Fraction, Fraction]:
        """The chances of the final states, summed by their totals."""
        law = Sums(len(self.blocks.final_totals))
        for states, own in chances:
            law.add(own, states.total_places())
        return dict(zip(self.blocks.final_totals, law.values(), strict=True))

    def error(self, last_roundings: int) -> Fraction:
        """At each pull a chance is rounded and multiplied, and a state sums what arrives by each outcome."""
        n, astray = self.problem.horizon, drift(self.problem, self.blocks)
        rounding = relative_error(n * (2 + sum(self.blocks.outcomes)) + last_roundings + 1)
        dropped = 0 if fills_blocks(self.problem) else 2 * n * Fraction(NEGLIGIBLE)
        return rounding + astray + rounding * astray + dropped + SUM_ERROR + UNDERFLOW
