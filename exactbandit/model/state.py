"""What a strategy knows before a pull."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple

from ..base.containers import read_list
from ..base.digits import write_rational
from ..base.errors import InputError
from ..base.numbers import read_rational
from .arm_names import read_arm
from .model import Counts, Model, advance, paid


class State(NamedTuple):
    """The pulls so far, up to their order, with whatever the strategy itself remembers."""

    bandit: Model
    horizon: int
    time: int
    """The number of pulls made."""
    counts: Counts
    memory: Any = None
    owner: object = None
    """The strategy whose memory that is, while a user's code holds the state and may pass it to another."""

    @property
    def remaining(self) -> int:
        """The number of pulls left, this one included."""
        return self.horizon - self.time

    @property
    def pulls(self) -> tuple[int, ...]:
        """How often each arm was pulled."""
        return tuple(map(sum, self.counts))

    @property
    def wins(self) -> tuple[Fraction, ...]:
        """Each arm's total payoff: for a Bernoulli arm, its number of wins."""
        if self.bandit.bernoulli:
            return tuple(Fraction(wins) for _, wins in self.counts)
        return tuple(map(paid, self.bandit.payoffs, self.counts))

    @property
    def total(self) -> Fraction:
        """The total payoff so far, without the initial fund."""
        return self.bandit.total(self.counts)

    @property
    def posterior(self) -> tuple[Any, ...]:
        """Each hypothesis's probability, or for Beta arms each arm's (a, b) or known rate."""
        return self.bandit.posterior(self.counts)

    @property
    def history(self) -> tuple[tuple[int, Fraction], ...]:
        """The (arm, payoff) pairs so far, oldest first. Only a ``HistoryRule`` has them."""
        if not isinstance(self.memory, History):
            raise InputError("strategy: reads state.history: wrap the function as HistoryRule(function)")
        return tuple((arm, self.bandit.payoffs[arm][outcome]) for arm, outcome in self.memory)


class History(tuple[tuple[int, int], ...]):
    """A memory of every (arm, outcome), oldest first."""

    __slots__ = ()


def read_outcome(bandit: Model, arm: int, payoff: object, name: str) -> int:
    """The place of a payoff among those of an arm."""
    number = read_rational(payoff, name)
    if number not in bandit.payoffs[arm]:
        raise InputError(f"{name}: is {write_rational(number)}, which arm {arm} never gives")
    return bandit.payoffs[arm].index(number)


def read_history(bandit: Model, history: object) -> Counts:
    """The counts of a list of (arm, payoff) pairs."""
    counts = bandit.no_counts
    for i, entry in enumerate(read_list(history, "history", nested=True)):
        pair = read_list(entry, f"history[{i}]")
        if len(pair) != 2:
            raise InputError(f"history[{i}]: must be a pair (arm, payoff), but has {len(pair)} entries")
        arm = read_arm(pair[0], f"the arm in history[{i}]", bandit.arms)
        counts = advance(counts, arm, read_outcome(bandit, arm, pair[1], f"the payoff in history[{i}]"))
    return counts
