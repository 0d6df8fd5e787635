"""The forward pass on lists of the states that are reached, for any strategy and any number of arms.

A state's key has a field of bits for the number of each arm's counts, and above them the place of the strategy's
memory. A pull adds to the keys, and sorting them brings together all that arrives at one state.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import fsum

import numpy

from ...base.progress import progress
from ...model.problem import Problem
from ..array_costs import listed_cost
from ..budget import Budget
from .blocks import Blocks
from .choices import choices
from .float_weights import FloatWeights
from .numbering import Array
from .state_sets import Listed

NEGLIGIBLE = 2.0**-53
"""In floats, a pull may drop states that together have at most this probability."""
# Weighing the states in a world takes about as long as a pull, so it is done only once in so many.
WEIGH_EVERY = 4


class _Keys:
    """Keys with room for so many counts of each arm, and so many memories. Long ones are Python's integers."""

    def __init__(self, counts: list[int], memories: int) -> None:
        self.shifts = list(accumulate((size.bit_length() for size in counts), initial=0))
        self.kind: type = numpy.int64 if self.shifts[-1] + memories.bit_length() < 64 else object

    def shifted(self, field: int, numbers: Array) -> Array:
        moved: Array = numbers.astype(self.kind, copy=False) << self.shifts[field]
        return moved

    def fields(self, keys: Array) -> list[Array]:
        counts = (keys >> low & (1 << high - low) - 1 for low, high in pairwise(self.shifts))
        return [field.astype(numpy.int64, copy=False) for field in (*counts, keys >> self.shifts[-1])]


class Lists:
    """In floats that are to be weighed in the given worlds, or with None in exact numbers."""

    def __init__(self, problem: Problem, blocks: Blocks, worlds: Sequence[FloatWeights] | None) -> None:
        self.problem, self.blocks, self.worlds, self.exact = problem, blocks, worlds or (), worlds is None
        self.chances = choices(problem, blocks, self.exact)

    def layers(self, budget: Budget) -> Iterator[tuple[Listed, Array]]:
        """The states after 0, 1, ..., n pulls, and their reach."""
        strategy, first = self.problem.strategy, numpy.zeros(1, numpy.int64)
        states = Listed(self.blocks, 0, [first] * self.problem.bandit.arms, first, [strategy.memory])
        reach = numpy.ones(1, object if self.exact else float)
        yield states, reach
        cost = listed_cost(self.problem, self.exact)
        for time in progress(range(1, self.problem.horizon + 1), strategy.name):
            memories = len(states.memories) * sum(self.blocks.outcomes) if strategy.remembers else 0
            form = _Keys([own.firsts[time + 1] for own in self.blocks.numberings], memories)
            budget.spend(*cost(time, len(reach), form.kind is object))
            states, reach = self._pull(states, reach, form)
            if self._weighs_at(time) and not (kept := self._likely(states, reach)).all():
                states, reach = states.only(kept), reach[kept]
            yield states, reach

    def _pull(self, states: Listed, reach: Array, form: _Keys) -> tuple[Listed, Array]:
        keys = sum(form.shifted(field, numbers) for field, numbers in enumerate([*states.numbers, states.places]))
        assert isinstance(keys, numpy.ndarray)
        memories: dict[Hashable, int] = {}
        arrivals, shares = [], []
        for arm, chance in enumerate(self.chances(states, numpy.ones(states.shape, bool))):
            chance = numpy.broadcast_to(chance, states.shape)
            pulling = numpy.flatnonzero(chance)
            leaving = reach[pulling] if chance.dtype == bool else reach[pulling] * chance[pulling]
            sources, numbers = keys[pulling], states.numbers[arm][pulling]
            for outcome, step in enumerate(self.blocks.numberings[arm].steps):
                after = sources + form.shifted(arm, step[numbers])
                if self.problem.strategy.remembers:
                    after += form.shifted(-1, self._recall(states, states.places[pulling], arm, outcome, memories))
                arrivals.append(after)
                shares.append(leaving)
        keys, reach = self._merged(numpy.concatenate(arrivals), numpy.concatenate(shares))
        *later, places = form.fields(keys)
        return Listed(self.blocks, states.time + 1, later, places, list(memories) or states.memories), reach

    def _recall(self, states: Listed, places: Array, arm: int, outcome: int, later: dict[Hashable, int]) -> Array:
        """How far each of these memories moves, from its place in this layer's list to that in the next."""
        moves, remember = numpy.zeros(len(states.memories), numpy.int64), self.problem.strategy.remember
        held = numpy.flatnonzero(numpy.bincount(places))
        moves[held] = [later.setdefault(remember(states.memories[i], arm, outcome), len(later)) for i in held.tolist()]
        moves[held] -= held
        return moves.take(places)

    def _merged(self, keys: Array, reach: Array) -> tuple[Array, Array]:
        # The keys come in long ascending runs, which the stable sort merges.
        order = numpy.argsort(keys, kind="stable")
        keys, reach = keys[order], reach[order]
        starts = numpy.flatnonzero(numpy.concatenate([[True], keys[1:] != keys[:-1]]))
        sums = numpy.add.reduceat(reach, starts)
        if self.problem.strategy.remembers and not self.exact:
            # Any number of memories may turn into one. Such a long sum is rounded only once.
            sizes = numpy.diff(starts, append=len(keys))
            for i in numpy.flatnonzero(sizes > sum(self.blocks.outcomes)):
                sums[i] = fsum(reach[starts[i] : starts[i] + sizes[i]])
        return keys[starts], sums

    def _weighs_at(self, time: int) -> bool:
        if len(self.worlds) == 1 and self.worlds[0].bandit.rules_out:
            return True  # a user's rule need not be defined where nothing can happen
        return not self.exact and time % (WEIGH_EVERY * len(self.worlds)) == 0

    def _likely(self, states: Listed, reach: Array) -> Array:
        kept = numpy.zeros(states.shape, bool)
        for weights in self.worlds:
            kept |= reach * weights.of(states) >= NEGLIGIBLE / len(reach)
        return kept


@numpy.errstate(under="ignore")
def rehearse(problem: Problem, exact: bool) -> int | None:
    """The longest horizon that the first pulls forecast, or None if all the pulls are too little work to tell."""
    blocks, budget = Blocks(problem.bandit, problem.horizon), Budget(problem.strategy, 0)
    layers = Lists(problem, blocks, None if exact else [FloatWeights(problem.world, blocks)]).layers(budget)
    return next((budget.forecast for _ in layers if budget.forecast), None)
