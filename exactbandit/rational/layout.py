"""The layout of all counts of outcomes: one flat list, a block, for each vector of pulls per arm.

Within a block the last arm's counts vary fastest. Arms of one kind are interchangeable, so only the blocks
in which their pulls descend are kept.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import comb
from typing import TypeAlias, TypeVar

from ..base.numerators import common_denominator
from ..model.model import Counts, Model

Entry = TypeVar("Entry")
Pulls: TypeAlias = tuple[int, ...]


@cache
def splits(pulls: int, outcomes: int) -> dict[tuple[int, ...], int]:
    """Every way to share some pulls among an arm's outcomes, with its place in the order."""
    heads: list[tuple[int, ...]] = [()]
    for _ in range(outcomes - 1):
        heads = [(*head, count) for head in heads for count in range(pulls - sum(head) + 1)]
    return {(*head, pulls - sum(head)): place for place, head in enumerate(heads)}


@cache
def _after(pulls: int, outcomes: int, outcome: int) -> list[int]:
    """The place of each split after one more pull with this outcome."""
    places = splits(pulls + 1, outcomes)
    return [places[*s[:outcome], s[outcome] + 1, *s[outcome + 1 :]] for s in splits(pulls, outcomes)]


class Layout:
    """Where each state of a bandit is kept. With ``symmetric=False`` no two arms are merged."""

    def __init__(self, bandit: Model, symmetric: bool = True) -> None:
        self.bandit = bandit
        self.outcomes = [len(payoffs) for payoffs in bandit.payoffs]
        self.unit = common_denominator(x for payoffs in bandit.payoffs for x in payoffs)
        kinds = defaultdict(list)
        for arm in range(bandit.arms):
            kinds[bandit.kind(arm) if symmetric else arm].append(arm)
        self.classes = list(kinds.values())
        self._located: dict[Pulls, tuple[Pulls, list[int]]] = {}

    def order(self, pulls: Sequence[int]) -> list[int]:
        """The arm that stands in each position of the block that is kept."""
        order = list(range(len(pulls)))
        for arms in self.classes:
            for position, arm in zip(arms, sorted(arms, key=lambda arm: -pulls[arm]), strict=True):
                order[position] = arm
        return order

    def _locate(self, pulls: Sequence[int]) -> tuple[Pulls, list[int]]:
        """The block that is kept for these pulls, and each arm's stride in it."""
        order, strides, stride = self.order(pulls), [0] * len(pulls), 1
        for arm in reversed(order):
            strides[arm] = stride
            stride *= len(splits(pulls[arm], self.outcomes[arm]))
        return tuple(pulls[arm] for arm in order), strides

    def place(self, counts: Counts) -> tuple[Pulls, int]:
        """The block and the index of some counts."""
        pulls = tuple(map(sum, counts))
        if pulls not in self._located:
            self._located[pulls] = self._locate(pulls)
        block, strides = self._located[pulls]
        return block, sum(splits(sum(row), len(row))[row] * s for row, s in zip(counts, strides, strict=True))

    def counts(self, pulls: Pulls) -> Iterator[Counts]:
        """The counts of a block, in order."""
        return product(*map(splits, pulls, self.outcomes))

    def layers(self, n: int) -> list[list[Pulls]]:
        """The blocks that are kept after 0, 1, ..., n pulls."""
        before = {arm: arms[i - 1] for arms in self.classes for i, arm in enumerate(arms) if i}
        layers = [[(0,) * self.bandit.arms]]
        for _ in range(n):
            following = {
                (*pulls[:arm], count + 1, *pulls[arm + 1 :])
                for pulls in layers[-1]
                for arm, count in enumerate(pulls)
                if arm not in before or pulls[before[arm]] > count
            }
            layers.append(sorted(following))
        return layers

    def final_counts(self, n: int) -> list[Counts]:
        """The counts that are kept after n pulls."""
        return [counts for pulls in self.layers(n)[-1] for counts in self.counts(pulls)]

    def successors(self, later: dict[Pulls, list[Entry]], pulls: Pulls, arm: int) -> Iterator[list[Entry]]:
        """For each outcome of the arm, the entries of the next layer that follow the states of a block."""
        kept, strides = self._locate((*pulls[:arm], pulls[arm] + 1, *pulls[arm + 1 :]))
        block, others = later[kept], [0]
        for other, stride in enumerate(strides):
            if other == arm:
                heads, others = others, [0]
            elif pulls[other]:
                size = len(splits(pulls[other], self.outcomes[other]))
                others = [i + j for i in others for j in range(0, size * stride, stride)]
        for outcome in range(self.outcomes[arm]):
            moved = [place * strides[arm] for place in _after(pulls[arm], self.outcomes[arm], outcome)]
            tails = [i + j for i in moved for j in others]
            yield [block[i + j] for i in heads for j in tails]

    def totals(self, pulls: Pulls) -> list[int]:
        """The total payoff of each state of a block, times ``unit``."""
        totals = [0]
        for count, payoffs in zip(pulls, self.bandit.payoffs, strict=True):
            if count:
                whole = [int(x * self.unit) for x in payoffs]
                own = [sum(c * x for c, x in zip(s, whole, strict=True)) for s in splits(count, len(payoffs))]
                totals = [a + b for a in totals for b in own]
        return totals

    def weights(self, pulls: Pulls, factor: int) -> Iterator[list[int]]:
        """For each part of the mixture, the weight of each state of a block, times a factor."""
        columns = [
            zip(*(self.bandit.likelihoods(arm, s) for s in splits(count, self.outcomes[arm])), strict=True)
            for arm, count in enumerate(pulls)
            if count
        ]
        for share, *arms in zip(self.bandit.mixture, *columns, strict=True):
            weights = [share * factor]
            for likelihoods in arms:
                weights = [a * b for a in weights for b in likelihoods]
            yield weights

    def census(self, n: int, states: bool = True) -> list[int]:
        """How many states, or else blocks, are kept after 0, 1, ..., n pulls."""
        series = [1] + [0] * n
        for arms in self.classes:
            outcomes = self.outcomes[arms[0]] if states else 1
            # Row j counts the ways to give pulls, in descending order, to j arms of this class.
            rows = [series, *([0] * (n + 1) for _ in arms)]
            for pulls in range(n + 1):
                size = comb(pulls + outcomes - 1, pulls)
                for j in range(1, len(rows)):
                    rows[j][pulls:] = [a + b * size for a, b in zip(rows[j][pulls:], rows[j - 1], strict=False)]
            series = rows[-1]
        return series


def count_states(bandit: Model, n: int) -> int:
    """How many counts of outcomes there are, up to n pulls."""
    return comb(n + sum(map(len, bandit.payoffs)), n)


def longest_game(bandit: Model, most_states: int) -> int:
    """The longest horizon, below 1000, with at most so many states."""
    return bisect_right(range(1000), most_states, key=lambda n: count_states(bandit, n)) - 1
