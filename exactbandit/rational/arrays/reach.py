"""The forward pass on arrays, in floats or exactly: on whole blocks if the strategy fills them, and else on lists."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy

from ...base.progress import progress
from ...model.model import Counts
from ...model.problem import Problem
from ..array_scope import fills_blocks
from ..budget import Budget
from ..layout import Pulls
from .blocks import Blocks
from .choices import choices
from .float_weights import FloatWeights
from .lists import Lists
from .numbering import Array
from .state_sets import Block, StateSet

Layer: TypeAlias = Sequence[tuple[StateSet, Array]]
"""Some sets of states, each with the reach of its states."""


def reaches(problem: Problem, blocks: Blocks, worlds: Sequence[FloatWeights] | None) -> Iterator[Layer]:
    """The layers after 0, 1, ..., n pulls: in floats that are to be weighed in these worlds, or with None exactly."""
    if fills_blocks(problem):
        return _on_blocks(problem, blocks, exact=worlds is None)
    return ([layer] for layer in Lists(problem, blocks, worlds).layers(Budget(problem.strategy, problem.horizon)))


def _on_blocks(problem: Problem, blocks: Blocks, exact: bool) -> Iterator[Layer]:
    chances, kind = choices(problem, blocks, exact), object if exact else float
    start = Block(blocks, (0,) * problem.bandit.arms)
    layer = [(start, numpy.ones(start.shape, kind))]
    yield layer
    for _ in progress(range(problem.horizon), problem.strategy.name):
        later: dict[Pulls, Array] = {}
        for block, reach in layer:
            for arm, chance in enumerate(chances(block, reach != 0)):
                leaving = numpy.where(chance, reach, 0) if chance.dtype == bool else reach * chance
                if leaving.any():
                    following, parts = blocks.after(block.key, arm)
                    if following not in later:
                        later[following] = numpy.zeros(blocks.shape(following), kind)
                    for part in parts:
                        later[following][part] += leaving
        layer = [(Block(blocks, pulls), reach) for pulls, reach in later.items()]
        yield layer


@numpy.errstate(under="ignore")
def exact_reach(problem: Problem) -> dict[Counts, Any]:
    """The reach of the counts after n pulls, exactly."""
    [last] = deque(reaches(problem, Blocks(problem.bandit, problem.horizon), None), maxlen=1)
    merged: dict[Counts, Any] = defaultdict(int)
    for states, reach in last:
        reached = reach != 0
        for counts, arriving in zip(states.counts(reached), reach[reached], strict=True):
            merged[counts] += arriving
    return merged
