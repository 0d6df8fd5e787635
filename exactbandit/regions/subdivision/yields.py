"""Where myopic play is known to pull an arm that is no worse than another, with no bound on their values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import TypeAlias

from ...base.symbols import Scalar
from ...model.bandit import Bandit
from ...model.model import Counts, Model
from ...model.objectives import Discounted
from ...model.problem import Problem
from ...model.utilities import total
from ..box import Range
from .factored import Factors

Pairs: TypeAlias = frozenset[tuple[int, int]]
"""The (a, b) such that arm b is no better than arm a wherever myopic play pulls a."""


class Yields:
    """An arm yields if the advantage over it is a nonnegative multiple of the lead in expected payoff."""

    def __init__(self, bandit: Model, ring: Factors, box: Sequence[Range]) -> None:
        self.bandit, self.ring, self.box = bandit, ring, box

    def at(self, goal: Problem, counts: Counts, time: int) -> Pairs:
        """For a state in which myopic play chooses."""
        bandit, is_last = self.bandit, time + 1 == goal.horizon
        if goal.objective is total or isinstance(goal.objective, Discounted):
            step = goal.objective.weight(time + 1) if isinstance(goal.objective, Discounted) else Fraction(1)
            pairs = self._every_pair if is_last else self._twins
        elif is_last and goal.utility and len(set(bandit.payoffs)) == 1 and len(bandit.payoffs[0]) == 2:
            low, high = (goal.utilities[bandit.total(counts) + x] for x in bandit.payoffs[0])
            step, pairs = high - low, self._every_pair
        else:
            return frozenset()
        return pairs if self._plainly_nonnegative(step) else frozenset()

    @cached_property
    def _every_pair(self) -> Pairs:
        return frozenset(permutations(range(self.bandit.arms), 2))

    @cached_property
    def _twins(self) -> Pairs:
        """Arms that tell the same about the hypotheses, since their laws differ only in the names of the outcomes."""
        bandit = self.bandit
        if not isinstance(bandit, Bandit):
            return frozenset()

        def outcomes(arm: int) -> Counter[tuple[str, ...]]:
            laws = [[str(self.ring.expand(self.ring(p))) for p in row[arm]] for row in bandit.hypotheses]
            return Counter(zip(*laws, strict=True))

        told = [outcomes(arm) for arm in range(bandit.arms)]
        return frozenset((a, b) for a, b in self._every_pair if told[a] == told[b])

    def _plainly_nonnegative(self, scalar: Scalar) -> bool:
        if isinstance(scalar, Fraction):
            return scalar >= 0
        nonnegative = [low is not None and low >= 0 for low, _ in self.box]
        return all(
            c > 0 and all(known or not power for known, power in zip(nonnegative, powers, strict=True))
            for powers, c in self.ring.expand(self.ring(scalar)).terms()
        )
