"""The well-known rivals of myopic play."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from ..base.digits import write_rational
from ..base.errors import InputError
from ..base.numbers import Number, read_probability, read_rational
from ..base.writing import write_scalar
from .bandit import Bandit
from .best_arm import chances_are_rational, group_chances
from .beta_bandit import BetaBandit
from .chances import read_chance
from .indices import gittins_leaders, ucb_leaders
from .model import Model
from .state import State
from .strategy import Choice, TieBreaking, mix
from .substitution import Values, substitute


class PlayTheWinner(TieBreaking):
    """Stays with an arm after a win, and after a loss moves to the next arm, in a cycle.

    With ``switch="random"`` it moves to one of the other arms at random. The tie rule gives the first pull.
    """

    reads_counts = False

    def __init__(self, switch: str = "cycle", ties: str = "first") -> None:
        if switch not in ("cycle", "random"):
            raise InputError(f"switch: must be 'cycle' or 'random', got {switch!r}")
        self.switch = switch
        self.title = "play-the-winner" + (" with random switches" if switch == "random" else "")
        super().__init__(ties)

    def choose(self, state: State) -> Choice:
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

    def __init__(self, epsilon: Number, ties: str = "first") -> None:
        self.epsilon = read_chance(epsilon, "epsilon")
        self.parameters = (self.epsilon,)
        self.title = "equal randomisation" if self.epsilon == 1 else f"{write_scalar(self.epsilon)}-greedy"
        super().__init__(ties)

    def subs(self, values: Values) -> EpsilonGreedy:
        return EpsilonGreedy(substitute(self.epsilon, values), self.ties)

    def choose(self, state: State) -> Choice:
        pulls, arms = state.pulls, state.bandit.arms
        greedy = self.greatest([(0, w / n) if n else (1, w) for w, n in zip(state.wins, pulls, strict=True)])
        return mix([(self.epsilon / arms, dict.fromkeys(range(arms), 1)), (1 - self.epsilon, greedy)])


class Thompson(TieBreaking):
    """Draws the arms' laws from the posterior, and pulls the arm whose drawn mean is the greatest.

    For Beta priors that are not whole numbers its chances are irrational, and its values are intervals. After
    a history of probability zero under the prior there is no posterior, and the tie rule decides.
    """

    title = "Thompson"
    effort = 4
    reads_posterior = True
    bits: int | None = None
    """The precision to which irrational chances are rounded, if they are."""

    def choose(self, state: State) -> Choice:
        bandit = state.bandit
        if not isinstance(bandit, Bandit):
            return mix((chance, self.among(arms)) for chance, arms in group_chances(state.posterior, self.bits))
        if not any(bandit.weights(state.counts)):
            return self.among(range(bandit.arms))
        return mix(zip(state.posterior, map(self.among, bandit.best_arms), strict=True))

    def is_exact(self, bandit: Model) -> bool:
        return self.bits is not None or chances_are_rational(bandit)

    def rounded(self, bits: int) -> Thompson:
        rounded = Thompson(self.ties)
        rounded.bits = bits
        return rounded


class UCB(TieBreaking):
    """Pulls each arm once, and then the arm with the greatest average + sqrt(c log(t) / pulls of the arm).

    Here t is the number of pulls made, and c = 2 gives UCB1. Indices are compared by rigorous enclosures.
    """

    effort = 4

    def __init__(self, c: Number = 2, ties: str = "first") -> None:
        self.c = read_rational(c, "c")
        if self.c <= 0:
            raise InputError(f"c: must be positive, got {write_rational(self.c)}")
        self.title = "UCB" if self.c == 2 else f"UCB with c = {write_rational(self.c)}"
        super().__init__(ties)

    def choose(self, state: State) -> Choice:
        untried = [arm for arm, pulls in enumerate(state.pulls) if not pulls]
        return self.among(untried or ucb_leaders(list(zip(state.wins, state.pulls, strict=True)), self.c))


class Gittins(TieBreaking):
    """On Beta arms, pulls the arm with the greatest Gittins index at the given discount.

    A known arm's index is its rate. Arms in equal states tie. Other indices are compared by rigorous enclosures, and a
    comparison that is still open at the precision cap raises ``UndecidedError``.
    """

    reads_posterior = True

    def __init__(self, discount: Number, ties: str = "first") -> None:
        self.discount = read_probability(discount, "discount")
        if self.discount in (0, 1):
            raise InputError(f"discount: must lie strictly between 0 and 1, got {self.discount}")
        # The look-ahead that separates two indices grows as the discount nears 1.
        self.effort = min(20 + int(1 / (1 - self.discount) ** 2 / 20), 2000)
        self.title = f"Gittins at discount {write_rational(self.discount)}"
        super().__init__(ties)

    def choose(self, state: State) -> Choice:
        return self.among(gittins_leaders(state.posterior, self.discount))

    def check(self, bandit: Model) -> None:
        if not isinstance(bandit, BetaBandit):
            raise InputError("strategy: Gittins needs independent arms: use a BetaBandit")
