"""A rational problem's rewards, block by block, as whole multiples of a few values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import lcm
from typing import Any

from ..base.progress import progress
from ..base.symbols import Scalar
from ..model.feature import Feature
from ..model.model import Counts
from ..model.problem import Problem
from .induction import Induction, add_up
from .layout import Pulls


class Rewards(ABC):
    values: Mapping[Any, Scalar]
    """What is to be coded as integers, such as the utility of each total."""
    denominator: int
    """The factor by which every entry is too great."""
    mass: int
    """A bound on the sum of the multipliers of the values in any entry."""

    @abstractmethod
    def block(self, coded: Mapping[Any, Any], pulls: Pulls) -> list[Any] | None:
        """Weight times reward for each state of a block, given a code for each value."""


class OnTotals(Rewards):
    """Rewards that depend on the total alone, for which a block's weights and totals are made at once."""

    def __init__(self, problem: Problem, induction: Induction) -> None:
        self.n, self.layout, self.bandit = problem.horizon, induction.layout, problem.bandit
        self.common = lcm(*map(self.bandit.denominator, induction.blocks[-1]))

    def weights(self, pulls: Pulls) -> list[int]:
        return add_up(self.layout.weights(pulls, self.common // self.bandit.denominator(pulls)))

    def weight(self, counts: Counts) -> int:
        return sum(self.bandit.weights(counts)) * (self.common // self.bandit.denominator(list(map(sum, counts))))

    @abstractmethod
    def state(self, coded: Mapping[Any, int], counts: Counts) -> int:
        """One entry of a block, or 0 where there is no reward."""


class _Utilities(OnTotals):
    def __init__(self, problem: Problem, induction: Induction) -> None:
        super().__init__(problem, induction)
        self.values = {int(total * self.layout.unit): value for total, value in problem.utilities.items()}
        self.denominator = self.mass = self.common

    def block(self, coded: Mapping[Any, Any], pulls: Pulls) -> list[Any] | None:
        if sum(pulls) < self.n:
            return None
        return [w * coded[total] for w, total in zip(self.weights(pulls), self.layout.totals(pulls), strict=True)]

    def state(self, coded: Mapping[Any, int], counts: Counts) -> int:
        if sum(map(sum, counts)) < self.n:
            return 0
        return self.weight(counts) * coded[int(self.bandit.total(counts) * self.layout.unit)]


class _Discounts(OnTotals):
    def __init__(self, problem: Problem, induction: Induction) -> None:
        super().__init__(problem, induction)
        self.values = dict(enumerate(problem.drops))
        self.denominator = self.common * self.layout.unit
        self.mass = self.denominator * self.n**2 * int(1 + max(abs(x) for row in self.bandit.payoffs for x in row))

    def block(self, coded: Mapping[Any, Any], pulls: Pulls) -> list[Any] | None:
        drop = coded[sum(pulls)]
        return [w * total * drop for w, total in zip(self.weights(pulls), self.layout.totals(pulls), strict=True)]

    def state(self, coded: Mapping[Any, int], counts: Counts) -> int:
        return self.weight(counts) * int(self.bandit.total(counts) * self.layout.unit) * coded[sum(map(sum, counts))]


class _OnStates(Rewards):
    """Any objective. Each state's reward is a value of its own, already times its weight."""

    def __init__(self, problem: Problem, induction: Induction) -> None:
        self.layout, rows = induction.layout, induction.blocks if problem.objective.running else induction.blocks[-1:]
        self.rewarded = {pulls for row in rows for pulls in row}
        self.values = {
            counts: problem.reward(counts)
            for pulls in progress(sorted(self.rewarded), "rewards")
            for counts in self.layout.counts(pulls)
        }
        self.denominator, self.mass = 1, len(rows) * max(self.layout.outcomes) ** problem.horizon

    def block(self, coded: Mapping[Any, Any], pulls: Pulls) -> list[Any] | None:
        return [coded[counts] for counts in self.layout.counts(pulls)] if pulls in self.rewarded else None


def by_state(problem: Problem) -> bool:
    """Whether the objective is worked out one state at a time."""
    return problem.objective.feature not in Feature.DISCOUNTS


def rewards_of(problem: Problem, induction: Induction) -> Rewards:
    if problem.utility is not None:
        return _Utilities(problem, induction)
    return _OnStates(problem, induction) if by_state(problem) else _Discounts(problem, induction)
