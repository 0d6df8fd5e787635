"""Which arms have the greatest score, in many states at once. Where floats cannot tell, exact arithmetic does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from typing import TypeAlias

import numpy
from gmpy2 import mpq

from ...base.grouping import classes
from ...model.bandit import Bandit
from ...model.model import Counts
from ..array_scope import MANY_HYPOTHESES
from .blocks import Blocks
from .float_weights import FloatWeights
from .numbering import Array
from .roundings import relative_error
from .state_sets import StateSet

Leaders: TypeAlias = Callable[[StateSet, Array], list[Array]]
"""From some states and those of them that are reached, to the states in which each arm leads."""
Decide: TypeAlias = Callable[[Counts], Collection[int]]
"""The leaders of one state, exactly."""

# More than underflow can add to a weight.
TINY = 2.0**-990


def contenders(lows: Sequence[Array], highs: Sequence[Array]) -> list[Array]:
    """The states in which each arm's score, known to lie between two bounds, may be the greatest."""
    floor = reduce(numpy.maximum, lows)
    return [high >= floor for high in highs]


def near_greatest(scores: Sequence[Array], roundings: int, tiny: float) -> list[Array]:
    """The same for nonnegative scores that are within so many roundings, and `tiny`, of the truth."""
    floor = reduce(numpy.maximum, scores) * (1 - 4 * float(relative_error(roundings + 2))) - 4 * tiny
    return [score >= floor for score in scores]


def count_leaders(masks: Sequence[Array]) -> Array:
    return reduce(numpy.add, [mask.view(numpy.uint8) for mask in masks])


def close_calls(states: StateSet, reached: Array, masks: Sequence[Array], labels: Sequence[Array] = ()) -> Array:
    """The states that are reached and have several contenders. Those whose labels are all equal are known to tie."""
    close: Array = (count_leaders(masks) > 1) & reached
    if labels and close.any():
        contending = numpy.array([mask[close] for mask in masks])
        own = numpy.array([table[states.rows(arm, close)] for arm, table in enumerate(labels)])
        first = own[contending.argmax(axis=0), numpy.arange(own.shape[1])]
        close[close.copy()] = (contending & (own != first)).any(axis=0)
    return close


def settled(states: StateSet, close: Array, masks: list[Array], decide: Decide) -> list[Array]:
    """The contenders, with the close calls decided exactly."""
    if close.any():
        leaders = list(map(decide, states.counts(close)))
        for arm, mask in enumerate(masks):
            mask[close] = [arm in arms for arms in leaders]
    return masks


def posterior_labels(blocks: Blocks, urns: Sequence[tuple[Fraction, Fraction, Fraction]]) -> list[Array]:
    """For each Beta or known arm, a table of numbers that are equal just where the posteriors are."""
    numbers: dict[tuple[Fraction, Fraction], int] = {}

    def numbered(start: Fraction, step: Fraction) -> Array:
        return numpy.array([numbers.setdefault((start + step * t, step), len(numbers)) for t in range(blocks.n + 1)])

    losses, wins = blocks.numberings[0].counts.T
    return [numbered(a, step)[wins] << 32 | numbered(b, step)[losses] for a, b, step in urns]


def by_ranks(blocks: Blocks, score: Callable[[int, tuple[int, ...]], mpq]) -> Leaders:
    """For a rational score of one arm's counts. All the scores are sorted once, so ties are exact."""
    scores = [[score(arm, counts) for counts in own.tuples] for arm, own in enumerate(blocks.numberings)]
    rank = {value: place for place, value in enumerate(sorted({x for row in scores for x in row}))}
    ranks = [numpy.array([rank[x] for x in row], numpy.int32) for row in scores]

    def leaders(states: StateSet, _: Array) -> list[Array]:
        exact = [states.look_up(arm, table) for arm, table in enumerate(ranks)]
        return contenders(exact, exact)

    return leaders


def by_posterior(blocks: Blocks, scores: Sequence[Sequence[Fraction]], decide: Decide) -> Leaders:
    """For the posterior mean of `scores[arm][hypothesis]`."""
    bandit = blocks.bandit
    assert isinstance(bandit, Bandit)
    weights = FloatWeights(bandit, blocks)
    least, greatest = min(map(min, scores)), max(map(max, scores))
    worths = [[float((x - least) / (greatest - least or 1)) for x in row] for row in scores]

    settle = partial(settled, decide=decide) if bandit.rules_out else _ByEvidence(bandit, decide)

    def leaders(states: StateSet, reached: Array) -> list[Array]:
        masks = near_greatest(weights.times_means(states, worths), weights.roundings, TINY)
        return settle(states, close_calls(states, reached, masks), masks)

    return leaders


class _ByEvidence:
    """Decides each posterior once. Two states have the same one if, for every probability p in the laws, each
    hypothesis gives p to equally many more of their outcomes than the first hypothesis does."""

    def __init__(self, bandit: Bandit, decide: Decide) -> None:
        self.bandit, self.decide = bandit, decide
        self.decided: dict[tuple[int, ...], list[bool]] = {}

    @cached_property
    def excess(self) -> Array:
        """A row for each hypothesis and p, without repeats, and a column for each outcome of each arm."""
        first, *others = ([p for law in laws for p in law] for laws in self.bandit.hypotheses)
        rows = {(0,) * len(first)}
        for own in others:
            rows.update(tuple((x == p) - (y == p) for x, y in zip(own, first, strict=True)) for p in {*own, *first})
        return numpy.array(sorted(rows))

    def __call__(self, states: StateSet, close: Array, masks: list[Array]) -> list[Array]:
        if len(self.bandit.prior) > MANY_HYPOTHESES or not close.any():
            return settled(states, close, masks, self.decide)
        by_arm = [own.counts[states.rows(arm, close)] for arm, own in enumerate(states.blocks.numberings)]
        evidence = self.excess @ numpy.hstack(by_arm).T
        first, labels = classes(*(evidence - evidence.min()))
        answers = []
        for state, key in zip(first.tolist(), map(tuple, evidence[:, first].T.tolist()), strict=True):
            if key not in self.decided:
                leaders = self.decide(tuple(tuple(counts[state].tolist()) for counts in by_arm))
                self.decided[key] = [arm in leaders for arm in range(len(masks))]
            answers.append(self.decided[key])
        leads = numpy.array(answers)[labels]
        for arm, mask in enumerate(masks):
            mask[close] = leads[:, arm]
        return masks
