"""The strategies that pull a leader: myopic play, the paper's M, and a threshold on the posterior."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..base.errors import InputError
from ..base.numbers import Number
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .bandit import Bandit
from .chances import read_chance
from .model import Counts, Model, Ring
from .state import State
from .strategy import Choice, TieBreaking
from .substitution import Values, substitute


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
