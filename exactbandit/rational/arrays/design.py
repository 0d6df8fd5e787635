"""The optimal arms in every state: the design that a trial follows."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import prod

import numpy

from ...base.errors import UndecidedError, within_limit
from ...model.beta_bandit import BetaBandit
from ...model.model import Counts, advance
from ...model.problem import Problem
from ...model.strategy import greatest_arms
from ..array_costs import longest_exact_design
from ..coding import TOO_CLOSE, Coding, codings
from ..induction import Induction
from ..layout import Pulls
from ..rewards import OnTotals, Rewards, rewards_of
from .blocks import Blocks
from .float_optimum import FloatOptimum, maximum
from .leaders import TINY, close_calls, contenders, near_greatest, posterior_labels, settled
from .numbering import Array
from .state_sets import Block, StateSet

# A close call with this many pulls left, or fewer, is solved on its own, up to so many states in all.
NEAR_THE_END = 12
FEW_STATES = 100_000


class _Marks:
    """A set of arms for every state, in a bit for each."""

    def __init__(self, blocks: Blocks) -> None:
        self.blocks = blocks
        self.packed: dict[Pulls, Array] = {}

    def store(self, pulls: Pulls, masks: Sequence[Array]) -> None:
        self.packed[pulls] = numpy.packbits(masks)

    def load(self, states: StateSet) -> list[Array]:
        assert isinstance(states, Block)
        kept, axes = self.blocks.kept(states.key)
        shape = len(axes), *self.blocks.shape(kept)
        masks = numpy.unpackbits(self.packed[kept], count=prod(shape)).view(bool).reshape(shape)
        return [numpy.ascontiguousarray(masks[axis].transpose(axes)) for axis in axes]


class ExactDesign:
    """Solves the problem in integers."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.blocks = problem, Blocks(problem.bandit, problem.horizon, problem.objective.symmetric)
        self._require_room(bits=0)
        self.induction, self.marks = Induction(self.blocks, problem.horizon), _Marks(self.blocks)
        rewards = rewards_of(problem, self.induction)
        if not any(self._solve(rewards, coding) for coding in codings(rewards.values, rewards.mass)):
            raise UndecidedError(TOO_CLOSE)

    def __call__(self, states: StateSet, reached: Array) -> list[Array]:
        return self.marks.load(states)

    def _require_room(self, bits: int) -> None:
        longest = longest_exact_design(self.problem, bits)
        within_limit("horizon", self.blocks.n, longest, "the exact optimal design of this bandit")

    def _solve(self, rewards: Rewards, coding: Coding) -> bool:
        """Marks the optimal arms, and says whether the coding was fine enough to be sure of them."""
        self._require_room(coding.bits)
        ordered = True

        def reward(pulls: Pulls) -> Array | None:
            block = rewards.block(coding.integers, pulls)
            return None if block is None else numpy.array(block, object).reshape(self.blocks.shape(pulls))

        def note(pulls: Pulls, by_arm: list[Array]) -> None:
            nonlocal ordered
            ordered = ordered and coding.orders(entries.flat for entries in by_arm)
            self.marks.store(pulls, contenders(by_arm, by_arm))

        maximum(self.induction, reward, note)
        return ordered


class FloatDesign:
    """Solves a problem on independent arms in floats, and decides exactly the close calls that are reached.

    The objective must depend on the total alone, so that two arms with the same posterior are equally good.
    """

    def __init__(self, problem: Problem) -> None:
        assert isinstance(problem.bandit, BetaBandit)
        job = FloatOptimum(problem)
        self.problem, self.marks = problem, _Marks(job.blocks)
        self.labels = posterior_labels(job.blocks, problem.bandit.urns)
        exact = rewards_of(problem, job.induction)
        assert isinstance(exact, OnTotals)
        self.exact, self.coding = exact, next(codings(exact.values, exact.mass))
        self._entry = cache(self._exact_entry)
        cut = float(min(job.rewards.slack / job.rewards.spread, Fraction(1)))

        def note(pulls: Pulls, by_arm: list[Array]) -> None:
            histories = 2.0 ** (problem.horizon - sum(pulls) + 1)
            self.marks.store(pulls, near_greatest(by_arm, job.roundings, TINY * histories + cut))

        maximum(job.induction, job.reward, note)

    def __call__(self, states: StateSet, reached: Array) -> list[Array]:
        if "_whole" not in vars(self):
            masks = self.marks.load(states)
            close = close_calls(states, reached, masks, self.labels)
            if not close.any() or all(map(self._solves_alone, states.counts(close))):
                return settled(states, close, masks, lambda counts: greatest_arms(self._by_arm(counts)))
        return self._whole(states, reached)

    @cached_property
    def _whole(self) -> ExactDesign:
        return ExactDesign(self.problem)

    def _solves_alone(self, counts: Counts) -> bool:
        """Whether the recursion from this state is short, and has ordered the arms wherever it went."""
        if self.problem.horizon - sum(map(sum, counts)) > NEAR_THE_END:
            return False
        return self._entry.cache_info().currsize <= FEW_STATES and self._entry(counts) is not None

    def _by_arm(self, counts: Counts) -> list[int]:
        """The entry under each arm, or no entries if the coding leaves any of them in doubt."""
        by_arm = []
        for arm in range(len(counts)):
            lost, won = self._entry(advance(counts, arm, 0)), self._entry(advance(counts, arm, 1))
            if lost is None or won is None:
                return []
            by_arm.append(lost + won)
        return by_arm

    def _exact_entry(self, counts: Counts) -> int | None:
        own = self.exact.state(self.coding.integers, counts)
        if sum(map(sum, counts)) == self.problem.horizon:
            return own
        by_arm = self._by_arm(counts)
        return own + max(by_arm) if by_arm and self.coding.orders([entry] for entry in by_arm) else None
