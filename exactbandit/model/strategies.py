"""Strategies: rules that give the chance of pulling each arm in each state.

A state is the counts of outcomes together with the strategy's own memory, so histories are merged only when
the strategy cannot tell them apart.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, final

from ..base.errors import InputError
from ..base.numbers import read_probability, read_rational, write_rational
from ..typeset.text import escape_html
from .bandits import Bandit, BetaBandit, Model
from .indices import best_arm_chances, gittins_leaders, ucb_leaders
from .scalars import read_list
from .states import History, State, read_arm
from .utilities import Utility, read_utility

Choice: TypeAlias = Mapping[int, int | Fraction]
"""{arm: probability of pulling it}, without the arms of probability zero."""

TIES = ("first", "last", "even")


class Strategy(ABC):
    """A way to choose arms. Call it on a ``State`` for {arm: probability}."""

    name: str
    memory: Hashable = None
    """What the strategy remembers at the start, besides the counts."""
    effort = 1
    """The cost of one decision, relative to a myopic one."""

    def __init_subclass__(cls) -> None:
        # The engines know the final strategies by their class, and would overlook what a subclass changes.
        if getattr(cls, "__final__", False):
            raise TypeError(f"{cls.__name__}: this strategy cannot be subclassed; write a Rule that calls it")

    @abstractmethod
    def __call__(self, state: State) -> Choice: ...

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        """The memory after a pull."""
        return None

    def check(self, bandit: Model) -> None:  # noqa: B027
        """Refuse a bandit on which the strategy is not defined."""

    def __repr__(self) -> str:
        return f"<strategy: {self.name}>"

    def _repr_html_(self) -> str:
        return f"strategy: <b>{escape_html(self.name)}</b>"


class TieBreaking(Strategy):
    """A strategy with a tie rule: the "first" tied arm, the "last", or an "even" split between them."""

    title: str

    def __init__(self, ties: str = "first") -> None:
        if not isinstance(ties, str) or ties not in TIES:
            raise InputError(f"ties: must be 'first', 'last' or 'even', got {ties!r}")
        self.ties = ties
        self.name = self.title + ("" if ties == "first" else f" (ties: {ties})")

    def among(self, arms: Sequence[int]) -> Choice:
        if self.ties == "even" and len(arms) > 1:
            return dict.fromkeys(arms, Fraction(1, len(arms)))
        return {arms[-1 if self.ties == "last" else 0]: 1}

    def greatest(self, scores: Sequence[Any]) -> Choice:
        best = max(scores)
        return self.among([arm for arm, score in enumerate(scores) if score == best])


class Leader(TieBreaking):
    """Pulls the arm with the greatest score, where scores are linear in the posterior.

    After a history of probability zero under the prior every score is zero, so the tie rule decides.
    """

    @abstractmethod
    def scores(self, bandit: Bandit) -> Sequence[Sequence[Fraction]]:
        """``scores[arm][h]``: the arm's score when the h-th hypothesis is certain."""


@final
class Myopic(Leader):
    """Pulls the arm with the greatest expected next payoff.

    >>> Myopic(ties="even")
    <strategy: myopic (ties: even)>
    """

    title = "myopic"

    def __call__(self, state: State) -> Choice:
        return self.greatest(state.bandit.gains(state.counts))

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Fraction]]:
        return bandit.means


@final
class Likeliest(Leader):
    """The paper's M: pulls arm h when the h-th hypothesis is the likeliest.

    In Feldman's bandit that is the arm most likely to have rate alpha, even where alpha < beta.
    """

    title = "likeliest"

    def __call__(self, state: State) -> Choice:
        return self.greatest(state.bandit.weights(state.counts))

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Fraction]]:
        return [[Fraction(arm == h) for h in range(bandit.arms)] for arm in range(bandit.arms)]

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, Bandit) or len(bandit.prior) != bandit.arms:
            raise InputError("strategy: likeliest needs a bandit with one hypothesis for each arm")


@final
class Threshold(Leader):
    """With two arms and two hypotheses: X if the posterior of H1 is above the level, and Y if it is below."""

    def __init__(self, level: object, ties: str = "first") -> None:
        self.level = read_probability(level, "level")
        self.title = f"threshold {write_rational(self.level)}"
        super().__init__(ties)

    def __call__(self, state: State) -> Choice:
        first, second = state.bandit.weights(state.counts)
        return self.greatest([first * (1 - self.level), second * self.level])

    def scores(self, bandit: Bandit) -> Sequence[Sequence[Fraction]]:
        return [[1 - self.level, Fraction(0)], [Fraction(0), self.level]]

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, Bandit) or (len(bandit.prior), bandit.arms) != (2, 2):
            raise InputError(f"strategy: {self.name} needs a bandit with two hypotheses and two arms")


@final
class Opening(Strategy):
    """Pulls the given arms in order, and then follows another strategy, which has seen those pulls.

    >>> Opening("XY", then="likeliest")
    <strategy: X, Y, then likeliest>
    """

    def __init__(self, arms: object, then: object = "myopic") -> None:
        listed = list(arms) if isinstance(arms, str) else read_list(arms, "arms", "arms to pull first")
        self.arms = tuple(read_arm(arm, "an arm of the opening") for arm in listed)
        self.then = read_strategy(then)
        self.memory, self.effort = self.then.memory, self.then.effort
        names = ["XY"[arm] if max(self.arms) < 2 else f"arm {arm}" for arm in self.arms]
        self.name = ", ".join([*names, f"then {self.then.name}"]) if names else self.then.name

    def __call__(self, state: State) -> Choice:
        return {self.arms[state.time]: 1} if state.time < len(self.arms) else self.then(state)

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        return self.then.remember(memory, arm, outcome)

    def check(self, bandit: Model) -> None:
        for arm in self.arms:
            read_arm(arm, "an arm of the opening", bandit.arms)
        self.then.check(bandit)


def split_opening(strategy: Strategy) -> tuple[tuple[int, ...], Strategy]:
    """The forced pulls, and the strategy after them. An inner opening counts from the start too."""
    arms: tuple[int, ...] = ()
    while isinstance(strategy, Opening):
        arms, strategy = arms + strategy.arms[len(arms) :], strategy.then
    return arms, strategy


@final
class Optimal(TieBreaking):
    """Pulls an arm that attains the Bellman maximum: for its own utility, or else for the question's."""

    def __init__(self, utility: object = None, ties: str = "first") -> None:
        self.utility = None if utility is None else read_utility(utility)
        self.title = "optimal" if self.utility is None else f"optimal for {self.utility.name}"
        super().__init__(ties)

    def goal(self, asked: Utility | None) -> Utility:
        """The utility to maximise in a question about the utility ``asked``."""
        if (utility := self.utility or asked) is None:
            raise InputError("strategy: say what it is optimal for, as in Optimal(total) or Optimal(at_least(3))")
        return utility

    def __call__(self, state: State) -> Choice:
        raise InputError("strategy: optimal cannot be called inside a rule; call an optimal_policy(...) instead")


class PlayTheWinner(TieBreaking):
    """Stays with an arm after a win, and after a loss moves to the next arm, in a cycle.

    With ``switch="random"`` it moves to one of the other arms at random. The tie rule gives the first pull.
    """

    def __init__(self, switch: str = "cycle", ties: str = "first") -> None:
        if switch not in ("cycle", "random"):
            raise InputError(f"switch: must be 'cycle' or 'random', got {switch!r}")
        self.switch = switch
        self.title = "play-the-winner" + (" with random switches" if switch == "random" else "")
        super().__init__(ties)

    def __call__(self, state: State) -> Choice:
        arms = state.bandit.arms
        if state.memory is None:
            return self.among(range(arms))
        last, won = state.memory
        if won or self.switch == "cycle" or arms <= 2:
            return {last if won else (last + 1) % arms: 1}
        return {arm: Fraction(1, arms - 1) for arm in range(arms) if arm != last}

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        return arm, outcome

    def check(self, bandit: Model) -> None:
        if not bandit.bernoulli:
            raise InputError("strategy: play-the-winner needs arms that pay 0 or 1")


class EpsilonGreedy(TieBreaking):
    """With probability epsilon pulls any arm at random, and otherwise the best by its average payoff so far.

    An arm that was never pulled counts as the best.
    """

    effort = 3

    def __init__(self, epsilon: object, ties: str = "first") -> None:
        self.epsilon = read_probability(epsilon, "epsilon")
        self.title = f"{write_rational(self.epsilon)}-greedy"
        super().__init__(ties)

    def __call__(self, state: State) -> Choice:
        pulls, arms = state.pulls, state.bandit.arms
        greedy = self.greatest([(0, w / n) if n else (1, w) for w, n in zip(state.wins, pulls, strict=True)])
        return _mix([(self.epsilon / arms, dict.fromkeys(range(arms), 1)), (1 - self.epsilon, greedy)])


class Thompson(TieBreaking):
    """Draws the arms' laws from the posterior, and pulls the arm whose drawn mean is the greatest.

    Beta priors must be whole numbers, since the chances are otherwise irrational in general. After a history
    of probability zero under the prior there is no posterior, and the tie rule decides.
    """

    title = "Thompson"
    effort = 4

    def __call__(self, state: State) -> Choice:
        bandit = state.bandit
        if not isinstance(bandit, Bandit):
            return dict(enumerate(best_arm_chances([(int(a), int(b)) for a, b in state.posterior])))
        if not any(bandit.weights(state.counts)):
            return self.among(range(bandit.arms))
        return _mix(zip(state.posterior, map(self.greatest, zip(*bandit.means, strict=True)), strict=True))

    def check(self, bandit: Model) -> None:
        if isinstance(bandit, BetaBandit) and any(x.denominator > 1 for pair in bandit.priors for x in pair):
            raise InputError("strategy: Thompson is exact only for Beta priors with whole numbers a and b")


class UCB(TieBreaking):
    """Pulls each arm once, and then the arm with the greatest average + sqrt(c log(t) / pulls of the arm).

    Here t is the number of pulls made, and c = 2 gives UCB1. Indices are compared by rigorous enclosures.
    """

    effort = 4

    def __init__(self, c: object = 2, ties: str = "first") -> None:
        self.c = read_rational(c, "c")
        if self.c <= 0:
            raise InputError(f"c: must be positive, got {write_rational(self.c)}")
        self.title = "UCB" if self.c == 2 else f"UCB with c = {write_rational(self.c)}"
        super().__init__(ties)

    def __call__(self, state: State) -> Choice:
        untried = [arm for arm, pulls in enumerate(state.pulls) if not pulls]
        return self.among(untried or ucb_leaders(list(zip(state.wins, state.pulls, strict=True)), self.c))


class Gittins(TieBreaking):
    """On Beta arms, pulls the arm with the greatest Gittins index at the given discount.

    Arms in equal states tie. Other indices are compared by rigorous enclosures, and a comparison that is
    still open at the precision cap raises ``UndecidedError``.
    """

    def __init__(self, discount: object, ties: str = "first") -> None:
        self.discount = read_probability(discount, "discount")
        if self.discount in (0, 1):
            raise InputError(f"discount: must lie strictly between 0 and 1, got {self.discount}")
        # The look-ahead that separates two indices grows as the discount nears 1.
        self.effort = min(20 + int(1 / (1 - self.discount) ** 2 / 20), 2000)
        self.title = f"Gittins at discount {write_rational(self.discount)}"
        super().__init__(ties)

    def __call__(self, state: State) -> Choice:
        return self.among(gittins_leaders(state.posterior, self.discount))

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, BetaBandit):
            raise InputError("strategy: Gittins needs independent arms: use a BetaBandit")


class Rule(Strategy):
    """Your own strategy: a function from a ``State`` to an arm, or to {arm: probability}.

    The function is asked about each state once and for all, so it must depend on nothing but the state.

    >>> @Rule
    ... def alternate(state):
    ...     return state.time % 2
    >>> alternate
    <strategy: alternate>
    """

    effort = 3

    def __init__(self, function: Callable[[State], object], name: str | None = None) -> None:
        if not callable(function):
            raise InputError(f"strategy: must be a function of the state, got {type(function).__name__}")
        self.function = function
        self.name = name or getattr(function, "__name__", "<lambda>").replace("<lambda>", "own rule")

    def __call__(self, state: State) -> Choice:
        choice = self._ask(state)
        # A function that draws random numbers would otherwise give a wrong value silently.
        if choice != self._ask(state):
            raise InputError(
                f"strategy: {self.name} gave two answers in one state; to randomise, return {{arm: probability}}"
            )
        return choice

    def _ask(self, state: State) -> Choice:
        answer, name = self.function(state), f"the arm chosen by strategy {self.name}"
        if not isinstance(answer, Mapping):
            return {read_arm(answer, name, state.bandit.arms): 1}
        choice = _mix(
            (
                read_probability(p, f"a probability of strategy {self.name}"),
                {read_arm(arm, name, state.bandit.arms): 1},
            )
            for arm, p in answer.items()
        )
        if (total := sum(choice.values())) != 1:
            raise InputError(f"strategy: the probabilities of {self.name} must sum to 1, but sum to {total}")
        return choice


class HistoryRule(Rule):
    """A ``Rule`` that may also read ``state.history``. No histories are merged, so horizons are shorter."""

    memory = History()
    effort = 12

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        return History((*memory, (arm, outcome)))


def _mix(parts: Iterable[tuple[Fraction, Choice]]) -> Choice:
    mixed: dict[int, int | Fraction] = {}
    for share, choice in parts:
        if share:
            for arm, p in choice.items():
                mixed[arm] = mixed.get(arm, 0) + share * p
    return dict(sorted(mixed.items()))


def read_strategy(strategy: object) -> Strategy:
    """A strategy from itself, a function of the state, or a name such as "myopic" or "gittins:9/10".

    >>> read_strategy("epsilon-greedy:0.1")
    <strategy: 1/10-greedy>
    """
    if isinstance(strategy, Strategy):
        return strategy
    if isinstance(strategy, type):
        raise InputError(f"strategy: is the class {strategy.__name__}; call it, as in {strategy.__name__}(...)")
    if callable(strategy):
        return Rule(strategy)
    if isinstance(strategy, str):
        name, colon, argument = (part.strip() for part in strategy.partition(":"))
        name = name.lower().replace("_", "-")
        if not colon and name in NAMED:
            return NAMED[name]
        if colon and name in FAMILIES:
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
    "m": likeliest,
    "l": strategy_L,
    "r": strategy_R,
    "u": strategy_U,
    "v": strategy_V,
}
FAMILIES: dict[str, tuple[str, Callable[[str], Strategy]]] = {
    "myopic": ("TIES", Myopic),
    "likeliest": ("TIES", Likeliest),
    "threshold": ("LEVEL", Threshold),
    "epsilon-greedy": ("EPSILON", EpsilonGreedy),
    "ucb": ("C", UCB),
    "gittins": ("DISCOUNT", Gittins),
}
