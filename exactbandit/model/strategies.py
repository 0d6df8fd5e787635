"""The strategies of the paper, and every ready-made strategy by its name."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from ..base.containers import read_list
from ..base.errors import InputError
from ..base.grammar import split_name
from ..base.numbers import Number
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .arm_names import LETTERS, read_arm
from .bandit import Bandit
from .chances import read_chance
from .condition import Condition
from .model import Counts, Model, Ring
from .objective import Objective
from .objectives import ObjectiveLike, read_objective
from .rivals import UCB, EpsilonGreedy, Gittins, PlayTheWinner, Thompson
from .rules import Rule, Subclassed
from .state import State
from .strategy import Choice, ReadyMade, Strategy, TieBreaking
from .substitution import Values, substitute

StrategyLike: TypeAlias = Strategy | str | Callable[[State], object]


class Leader(TieBreaking):
    """Pulls the arm with the greatest score, where scores are linear in the posterior.

    After a history of probability zero under the prior every score is zero, so the tie rule decides.
    """

    reads_posterior = True
    is_myopic = False
    is_likeliest = False

    @abstractmethod
    def scores(self, bandit: Bandit) -> Sequence[Sequence[Scalar]]:
        """``scores[arm][h]``: the arm's score when the h-th hypothesis is certain."""

    @abstractmethod
    def scores_in(self, ring: Ring, bandit: Model, counts: Counts) -> list[Any]:
        """Each arm's score at these counts, up to a common nonnegative factor."""


class Myopic(Leader):
    """Pulls the arm with the greatest expected next payoff.

    >>> Myopic(ties="even")
    <strategy: myopic (ties: even)>
    """

    title = "myopic"
    is_myopic = True

    def choose(self, state: State) -> Choice:
        return self.greatest(state.bandit.gains(state.counts))

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Scalar]]:
        return bandit.means

    def scores_in(self, ring: Ring, bandit: Model, counts: Counts) -> list[Any]:
        return bandit.gains_in(ring, counts)


class Likeliest(Leader):
    """The paper's M: pulls arm h when the h-th hypothesis is the likeliest.

    In Feldman's bandit that is the arm most likely to have rate alpha, even where alpha < beta.
    """

    title = "likeliest"
    is_likeliest = True

    def choose(self, state: State) -> Choice:
        return self.greatest(state.bandit.weights(state.counts))

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Scalar]]:
        return [[Fraction(arm == h) for h in range(bandit.arms)] for arm in range(bandit.arms)]

    def scores_in(self, ring: Ring, bandit: Model, counts: Counts) -> list[Any]:
        return bandit.weights_in(ring, counts, 0)

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, Bandit) or len(bandit.prior) != bandit.arms:
            raise InputError("strategy: likeliest needs a bandit with one hypothesis for each arm")


class Threshold(Leader):
    """With two arms and two hypotheses: X if the posterior of H1 is above the level, and Y if it is below."""

    def __init__(self, level: Number, ties: str = "first") -> None:
        self.level = read_chance(level, "level")
        self.parameters = (self.level,)
        self.is_likeliest = self.level == Fraction(1, 2)
        self.title = f"threshold {write_scalar(self.level)}"
        super().__init__(ties)

    def choose(self, state: State) -> Choice:
        if not isinstance(self.level, Fraction):
            raise InputError(f"level: must be a rational number here, got {write_scalar(self.level)}")
        first, second = state.bandit.weights(state.counts)
        return self.greatest([first * (1 - self.level), second * self.level])

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Scalar]]:
        return [[1 - self.level, Fraction(0)], [Fraction(0), self.level]]

    def scores_in(self, ring: Ring, bandit: Model, counts: Counts) -> list[Any]:
        first, second = bandit.weights_in(ring, counts, 0)
        return [first * ring(1 - self.level), second * ring(self.level)]

    def subs(self, values: Values) -> Threshold:
        return Threshold(substitute(self.level, values), self.ties)

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, Bandit) or (len(bandit.prior), bandit.arms) != (2, 2):
            raise InputError(f"strategy: {self.name} needs a bandit with two hypotheses and two arms")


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
