"""The work of following a strategy. No formula counts the states reached, so it is forecast from the first pulls."""

from __future__ import annotations

from math import log

from ..base.errors import within_limit
from ..base.limits import MAX_WALK_EFFORT, MAX_WALK_HORIZON
from ..base.memory import fits
from ..model.state import History
from ..model.strategy import Strategy

EFFORT_NANOSECONDS = 4000
"""About how long a unit of effort takes."""
_PROBE = 40_000  # the effort after which the rest is forecast


def following_job(strategy: Strategy) -> str:
    """How a refusal names the work of following a strategy."""
    return f"the strategy {strategy.name} on this bandit"


class Budget:
    def __init__(self, strategy: Strategy, n: int) -> None:
        self.n, self.job = n, following_job(strategy)
        self.geometric = isinstance(strategy.memory, History)
        self.efforts: list[float] = []
        self.spent = 0.0
        self.forecast: int | None = None
        """The longest horizon that would fit, once enough has been seen."""

    def spend(self, effort: float, size: int) -> None:
        """Account for the next layer, before it is worked through. The present one takes ``size`` bytes."""
        self.efforts.append(effort)
        self.spent += effort
        done = len(self.efforts)
        if self.spent > 8 * MAX_WALK_EFFORT or not fits(4 * size):
            within_limit("horizon", self.n, done - 1, self.job)
        if self.spent > _PROBE and not self.forecast and done > 1:
            self.forecast = self._fit()
            within_limit("horizon", self.n, self.forecast, self.job)

    def _fit(self) -> int:
        def clock(t: int) -> float:
            return t if self.geometric else log(t + 2)

        t = len(self.efforts) - 1
        earlier = 2 * t // 3
        slope = log(self.efforts[t] / self.efforts[earlier]) / (clock(t) - clock(earlier))
        spent, effort = self.spent, self.efforts[t]
        while spent <= MAX_WALK_EFFORT and t < MAX_WALK_HORIZON:
            effort *= 2 ** (slope * (clock(t + 1) - clock(t)) / log(2))
            spent, t = spent + effort, t + 1
        return t
