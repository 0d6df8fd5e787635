"""The Bellman maximum of a rational problem, in its first state or in all of them."""

from __future__ import annotations

from functools import partial

from ..base.errors import InputError, UndecidedError, within_limit
from ..base.symbols import Scalar
from ..model.model import Counts, NeedsNumbers, advance
from ..model.problem import Problem
from .capacity import layout_of, longest_induction
from .coding import TOO_CLOSE, Coding, IrrationalCoding, codings
from .induction import Induction, Layer, greatest
from .layout import Pulls
from .rewards import Rewards, rewards_of


def _layers(induction: Induction, rewards: Rewards, coding: Coding, keep_all: bool) -> Layer | None:
    """The entries of every block or of the first, or None if the coding is too coarse to order the arms."""
    entries: Layer = {}
    ordered = True

    def best(_: Pulls, by_arm: list[list[int]]) -> list[int]:
        nonlocal ordered
        ordered = ordered and coding.orders(by_arm)
        return greatest(by_arm)

    for layer in induction.layers(partial(rewards.block, coding.integers), best):
        if not ordered:
            return None
        if not keep_all:
            entries.clear()
        entries.update(layer)
    return entries


def induced_optimum(problem: Problem) -> Scalar | None:
    """V, or None if it is irrational and no codes that fit can order the arms."""
    induction = Induction(layout_of(problem), problem.horizon)
    rewards = rewards_of(problem, induction)
    for coding in codings(rewards.values, rewards.mass):
        longest = longest_induction(problem, bits=coding.bits)
        if problem.horizon > longest and isinstance(coding, IrrationalCoding):
            break
        within_limit("horizon", problem.horizon, longest, "the optimal strategy of this bandit")
        if entries := _layers(induction, rewards, coding, keep_all=False):
            [[start]] = entries.values()
            return coding.decode(start, rewards.denominator)
    return None


class Solution:
    """Backward induction in integers, which keeps the entry of every state."""

    def __init__(self, problem: Problem) -> None:
        if not problem.rational:
            raise NeedsNumbers
        self.problem, self.layout = problem, layout_of(problem)
        self._require_room(bits=0)
        self.induction = Induction(self.layout, problem.horizon)
        self.rewards = rewards_of(problem, self.induction)
        for coding in codings(self.rewards.values, self.rewards.mass):
            self._require_room(coding.bits)
            if entries := _layers(self.induction, self.rewards, coding, keep_all=True):
                self.coding, self.entries = coding, entries
                return
        raise UndecidedError(TOO_CLOSE)

    def _require_room(self, bits: int) -> None:
        longest = longest_induction(self.problem, bits=bits, keep_all=True)
        within_limit("horizon", self.problem.horizon, longest, "the whole optimal policy of this bandit")

    @property
    def optimum(self) -> Scalar:
        start = self.problem.bandit.no_counts
        return self.value(self.entry(start), start)

    def entry(self, counts: Counts) -> int:
        """The coded product of the weight and the optimal value of some counts."""
        block, index = self.layout.place(counts)
        return int(self.entries[block][index])

    def by_arm(self, counts: Counts) -> list[int]:
        """The same for what follows these counts, for each arm that could be pulled next."""
        return [
            sum(self.entry(advance(counts, arm, outcome)) for outcome in range(len(row)))
            for arm, row in enumerate(counts)
        ]

    def greatest(self, entries: list[int]) -> int:
        """The entry with the greatest value."""
        if not self.coding.orders([entry] for entry in entries):
            raise UndecidedError(TOO_CLOSE)
        return max(entries)

    def value(self, entry: int, counts: Counts) -> Scalar:
        """The expected reward that an entry stands for, given the counts."""
        weight = self.problem.bandit.weight(counts)
        if not weight:
            raise InputError("history: has probability zero under the prior, so it has no value")
        return self.coding.decode(entry, weight * self.rewards.denominator)
