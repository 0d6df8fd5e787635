"""A strategy as a question takes it: by name or as an object, after an opening, or left to be optimal."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

from ..base.containers import read_list
from ..base.errors import InputError
from ..base.grammar import split_name
from .arm_names import LETTERS, read_arm
from .condition import Condition
from .leader import Likeliest, Myopic, Threshold
from .model import Model
from .objective import Objective
from .objectives import ObjectiveLike, read_objective
from .rivals import UCB, EpsilonGreedy, Gittins, PlayTheWinner, Thompson
from .rules import Rule, Subclassed
from .state import State
from .strategy import Choice, ReadyMade, Strategy, TieBreaking
from .substitution import Values

StrategyLike: TypeAlias = Strategy | str | Callable[[State], object]


class Opening(ReadyMade):
    """Pulls the given arms in order, and then follows another strategy, which has seen those pulls.

    >>> Opening("XY", then="likeliest")
    <strategy: X, Y, then likeliest>
    """

    def __init__(self, arms: str | Sequence[int | str], then: StrategyLike = "myopic") -> None:
        listed = list(arms) if isinstance(arms, str) else read_list(arms, "arms")
        self.arms = tuple(read_arm(arm, "an arm of the opening") for arm in listed)
        self.then = read_strategy(then)
        self.memory, self.effort = self.then.memory, self.then.effort
        self.reads_posterior, self.parameters = self.then.reads_posterior, self.then.parameters
        names = [LETTERS[arm] if max(self.arms) < 2 else f"arm {arm}" for arm in self.arms]
        self.name = ", ".join([*names, f"then {self.then.name}"]) if names else self.then.name

    def choose(self, state: State) -> Choice:
        return {self.arms[state.time]: 1} if state.time < len(self.arms) else self.then.choose(state)

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        return self.then.remember(memory, arm, outcome)

    @property
    def remembers(self) -> bool:
        return self.then.remembers

    @property
    def domain(self) -> tuple[Condition, ...]:
        return self.then.domain

    def check(self, bandit: Model) -> None:
        for arm in self.arms:
            read_arm(arm, "an arm of the opening", bandit.arms)
        self.then.check(bandit)

    def subs(self, values: Values) -> Opening:
        return Opening(self.arms, self.then.subs(values))

    def is_exact(self, bandit: Model) -> bool:
        return self.then.is_exact(bandit)

    def rounded(self, bits: int) -> Opening:
        return Opening(self.arms, self.then.rounded(bits))


def split_opening(strategy: Strategy) -> tuple[tuple[int, ...], Strategy]:
    """The forced pulls, and the strategy after them. An inner opening counts from the start too."""
    arms: tuple[int, ...] = ()
    while isinstance(strategy, Opening):
        arms, strategy = arms + strategy.arms[len(arms) :], strategy.then
    return arms, strategy


class Optimal(TieBreaking):
    """Pulls an arm that attains the Bellman maximum: for its own objective, or else for the question's."""

    reads_posterior = True

    def __init__(self, utility: ObjectiveLike | None = None, ties: str = "first") -> None:
        self.objective = None if utility is None else read_objective(utility)
        self.parameters = () if self.objective is None else self.objective.parameters
        self.title = "optimal" if self.objective is None else f"optimal for {self.objective.name}"
        super().__init__(ties)

    def goal(self, asked: Objective | None) -> Objective:
        """The objective to maximise in a question about the objective ``asked``."""
        if (objective := self.objective or asked) is None:
            raise InputError("strategy: say what it is optimal for, as in Optimal(total) or Optimal(at_least(3))")
        return objective

    def choose(self, state: State) -> Choice:
        raise InputError("strategy: optimal cannot be called inside a rule; call an optimal_policy(...) instead")

    @property
    def domain(self) -> tuple[Condition, ...]:
        return () if self.objective is None else self.objective.domain

    def subs(self, values: Values) -> Optimal:
        return self if self.objective is None else Optimal(self.objective.subs(values), self.ties)


def optimises_as_asked(rule: Strategy) -> bool:
    """Whether it is the optimal strategy with no objective of its own, which plays differently in each question."""
    return isinstance(rule, Optimal) and rule.objective is None


def read_strategy(strategy: object) -> Strategy:
    """A strategy from itself, a function of the state, or a name such as "myopic" or "gittins:9/10".

    >>> read_strategy("epsilon-greedy:0.1")
    <strategy: 1/10-greedy>
    """
    if isinstance(strategy, Strategy):
        return strategy if type(strategy).__module__.startswith("exactbandit.") else Subclassed(strategy)
    if isinstance(strategy, Objective):
        raise InputError(f"strategy: got the objective {strategy.name}; the arguments may be in the wrong order")
    if isinstance(strategy, type):
        raise InputError(f"strategy: is the class {strategy.__name__}; call it, as in {strategy.__name__}(...)")
    if callable(strategy):
        return Rule(strategy)
    if isinstance(strategy, str):
        name, argument = split_name(strategy)
        name = name.replace("randomization", "randomisation")
        if argument is None and name in NAMED:
            return NAMED[name]
        if argument is not None and name in FAMILIES:
            return FAMILIES[name][1](argument)
    known = ", ".join([*NAMED, *(f"{name}:{argument}" for name, (argument, _) in FAMILIES.items())])
    got = repr(strategy) if isinstance(strategy, str) else type(strategy).__name__
    raise InputError(f"strategy: must be a function of the state or one of {known}; got {got}")


myopic = Myopic()
likeliest = Likeliest()
optimal = Optimal()
play_the_winner = PlayTheWinner()
thompson = Thompson()
ucb = UCB()
equal_randomisation = EpsilonGreedy(1)
# The paper's L, R, U and V.
strategy_L = Opening("X", likeliest)
strategy_R = Opening("Y", likeliest)
strategy_U = Opening("XY", likeliest)
strategy_V = Opening("YX", likeliest)

NAMED: dict[str, Strategy] = {
    "myopic": myopic,
    "likeliest": likeliest,
    "optimal": optimal,
    "play-the-winner": play_the_winner,
    "thompson": thompson,
    "ucb": ucb,
    "equal-randomisation": equal_randomisation,
    "m": likeliest,
    "l": strategy_L,
    "r": strategy_R,
    "u": strategy_U,
    "v": strategy_V,
}
FAMILIES: dict[str, tuple[str, Callable[[str], Strategy]]] = {
    "myopic": ("TIES", Myopic),
    "likeliest": ("TIES", Likeliest),
    "play-the-winner": ("TIES", lambda ties: PlayTheWinner(ties=ties)),
    "threshold": ("LEVEL", Threshold),
    "epsilon-greedy": ("EPSILON", EpsilonGreedy),
    "ucb": ("C", UCB),
    "gittins": ("DISCOUNT", Gittins),
}
