"""The value of pulling the leading arm of Feldman's bandit, perhaps after a forced opening, chamber by chamber."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import permutations
from typing import TYPE_CHECKING, Any

from ..base.collector import collector_paused
from ..base.limits import MAX_LEADER_HORIZON, MAX_THIN_LEADER_HORIZON
from ..base.symbols import Scalar
from ..cells.forced_openings import Openings
from ..cells.orders import possible_orders
from ..model.chances import all_rational
from .algebra import Constant
from .chamber import Chamber
from .chamber_values import ChamberValues
from .frame import Frame
from .inequality import compared
from .piece import Piece
from .rings import Case, Ring
from .trees import Substitution, Tree

if TYPE_CHECKING:
    from .listing import Listing

_chamber = lru_cache(maxsize=64)(Chamber)  # the thresholds of one horizon share its tests


@dataclass(frozen=True)
class Leading:
    """A way to play: the arm with the greatest index leads."""

    alpha: Scalar
    beta: Scalar
    weights: tuple[Scalar, ...]
    """The prior, or for D_n any nonnegative numbers."""
    senses: tuple[tuple[int, int], ...]
    """For each sign that alpha - beta may have: 1 if the greatest weight then leads, and -1 if the least."""

    @property
    def numeric(self) -> bool:
        return all_rational(self.weights)

    def frames(self) -> list[Frame]:
        # With two arms, swapping alpha with beta and the weights with each other gives the same bandit.
        symmetric = len(self.weights) == 2 and len({sense for _, sense in self.senses}) == 2
        symmetric = symmetric and (not self.numeric or len(set(self.weights)) == 1)
        if symmetric and not (isinstance(self.alpha, Fraction) or isinstance(self.beta, Fraction)):
            return [Frame(self.alpha, self.beta, *self.senses[0], both_orders=True)]
        return [Frame(self.alpha, self.beta, order, sense) for order, sense in self.senses]

    def longest(self) -> int:
        """A prior of 1/2 or a fixed rho / sigma leaves few regions, and so allows more pulls."""
        thin = len(set(self.weights)) == 1 or all(len(frame.ratios(1)) == 1 for frame in self.frames())
        if len(self.weights) == 2 and thin:
            return MAX_THIN_LEADER_HORIZON
        with_symbols, with_numbers = MAX_LEADER_HORIZON[len(self.weights)]
        return with_numbers if self.numeric else with_symbols

    def chambers(self) -> Iterator[tuple[Chamber, list[int]]]:
        """Those that are not plainly empty, each with its arms from the leader down."""
        frames, arms = self.frames(), range(len(self.weights))
        for frame in frames:
            high, low = frame.sorted_rates(frame.order)
            side = len(frames) == 1 or compared(high, ">=", low)
            ranked = [sorted(arms, key=lambda arm: -frame.sense * self.weights[arm])] if self.numeric else None
            for order in ranked or map(list, permutations(arms)):
                chamber = _chamber(frame, tuple(self.weights[arm] for arm in order), side)
                if chamber.tests is not None:
                    yield chamber, order


@dataclass(frozen=True)
class LeaderValue(Tree):
    """A sum of strategies that open as told and then pull the leader. ``utilities[s]`` is for s wins.

    The cells and the coefficients are found at once. The regions are described when they are first read.
    """

    play: Leading
    utilities: tuple[Scalar, ...]
    openings: Openings
    _chambers: list[tuple[ChamberValues, Chamber]] = field(default_factory=list, init=False, compare=False, repr=False)

    listed = True  # and continuous, since arms that tie for the lead are alike

    @collector_paused()
    def __post_init__(self) -> None:
        # Chambers differ only in their ties, and in where the opening's arms stand.
        solved: dict[object, ChamberValues] = {}
        for chamber, order in self.play.chambers():
            placed = tuple((sign, tuple(map(order.index, opening))) for sign, opening in self.openings)
            key = chamber.frame, placed, tuple(chamber.tied(i, i + 1) for i in range(len(order) - 1))
            if key not in solved:
                solved[key] = ChamberValues(chamber, self.utilities, placed)
            self._chambers.append((solved[key], chamber))

    def __reduce__(self) -> tuple[object, ...]:
        return LeaderValue, (self.play, self.utilities, self.openings)

    @property
    def size(self) -> int:
        return sum(len(values.unions.numbers) for values, _ in self._chambers)

    def own_scalars(self) -> tuple[Scalar, ...]:
        return self.play.alpha, self.play.beta, *self.play.weights, *self.utilities

    @cached_property
    @collector_paused()
    def _cases(self) -> list[Case]:
        return [case for values, chamber in self._chambers for case in values.cases(chamber)]

    def value(self, ring: Ring) -> Any:
        return ring.cases(self._cases)

    def pieces(self, listing: Listing) -> list[Piece]:
        return [Piece(form, clauses, listing.ring) for form, clauses in self._cases]

    def substituted(self, put: Substitution) -> Tree:
        """The question is asked afresh, since fewer symbols leave far fewer cells."""
        alpha, beta, senses = put(self.play.alpha), put(self.play.beta), dict(self.play.senses)
        left = tuple((order, senses[order]) for order in possible_orders(alpha, beta, list(senses)))
        play = Leading(alpha, beta, tuple(map(put, self.play.weights)), left)
        utilities = tuple(map(put, self.utilities))
        return (
            self if (play, utilities) == (self.play, self.utilities) else leader_value(play, utilities, self.openings)
        )


def leader_value(play: Leading, utilities: tuple[Scalar, ...], openings: Openings) -> Tree:
    if len(set(utilities)) == 1:
        return Constant(sum(sign for sign, _ in openings) * utilities[0] * sum(play.weights))
    return LeaderValue(play, utilities, tuple((sign, arms[: len(utilities) - 1]) for sign, arms in openings))
