"""The claim to be decided."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from ..model.problem import Problem
from ..model.totals import possible_totals
from ..model.utilities import AtLeast


@dataclass(frozen=True)
class Claim:
    """For each n up to the problem's horizon, and at each point of its domain, V - W is at most `within`."""

    problem: Problem
    thresholds: bool = False
    """Whether it is about P(S_n >= k) for every k. The problem's own objective then plays no part."""
    within: Fraction = Fraction(0)

    @property
    def horizon(self) -> int:
        return self.problem.horizon

    @property
    def horizons(self) -> range:
        return range(1, self.horizon + 1)

    def up_to(self, n: int) -> Claim:
        return replace(self, problem=replace(self.problem, horizon=n))

    def cut_to(self, longest: int) -> Claim:
        """The claim, shortened if it is longer than that. A longer utility may not be worth tabulating."""
        return self.up_to(min(self.horizon, longest))

    def at(self, n: int) -> list[tuple[Fraction | None, Problem]]:
        """The problems of n pulls that the claim is about, each with its threshold if it is about all of them."""
        problem = replace(self.problem, horizon=n)
        if not self.thresholds:
            return [(None, problem)]
        return [(k, replace(problem, objective=AtLeast(k))) for k in possible_totals(problem.bandit.payoffs, n)[1:]]

    def goals(self, n: int) -> dict[Fraction | None, Problem]:
        """The same by threshold, and never empty: if only one total is possible, the goal is that total."""
        return dict(self.at(n) or [(None, self.up_to(n).problem)])
