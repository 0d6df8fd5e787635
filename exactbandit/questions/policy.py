"""The optimal policy, as an object to query, go through and play."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError
from ..base.exact import answer
from ..base.limits import MAX_POLICY_ROWS
from ..base.numbers import Horizon, Number
from ..base.progress import progress
from ..base.shown import Report, Tabular
from ..model.arm_names import read_arm
from ..model.chances import add_scalars
from ..model.model import Counts, Model, advance
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.state import State, read_history, read_outcome
from ..model.strategy import Choice, greatest_arms
from ..rational.layout import Layout
from ..rational.solved import Solved
from .arguments import read_problem, require_numbers
from .policy_file import SavedPolicy, save_solution

if TYPE_CHECKING:
    import sympy

    from ..base.exact import Exact
    from ..display.table import Table

SHOWN_STATES = 15


@dataclass(frozen=True, repr=False, eq=False)
class Decision(Report):
    """One state of a solved problem. It has all that a ``State`` has, such as ``time``, ``wins`` and ``posterior``.

    ``arms`` lists every optimal arm. ``values[arm]`` is the expected utility if that arm is pulled next, and
    ``margin`` is the lead of the best arm over the second best, which is 0 at a tie.
    """

    policy: Policy
    counts: Counts

    @cached_property
    def state(self) -> State:
        return State(self.policy.bandit, self.policy.horizon, sum(map(sum, self.counts)), self.counts)

    @property
    def time(self) -> int:
        return self.state.time

    @property
    def remaining(self) -> int:
        return self.state.remaining

    @property
    def horizon(self) -> int:
        return self.state.horizon

    @property
    def pulls(self) -> tuple[int, ...]:
        return self.state.pulls

    @property
    def wins(self) -> tuple[Exact, ...]:
        return tuple(map(answer, self.state.wins))

    @property
    def total(self) -> Exact:
        return answer(self.state.total)  # type: ignore[no-any-return]

    @property
    def posterior(self) -> tuple[Any, ...]:
        return tuple(map(answer, self.state.posterior))

    @cached_property
    def _entries(self) -> list[int]:
        return self.policy.solution.by_arm(self.counts)

    @cached_property
    def arms(self) -> tuple[int, ...]:
        return tuple(greatest_arms(self._entries))

    @cached_property
    def values(self) -> tuple[Exact | sympy.Expr, ...]:
        solution = self.policy.solution
        settled = solution.problem.objective.settled(solution.problem, self.counts)
        return tuple(answer(add_scalars([solution.value(entry, self.counts), -settled])) for entry in self._entries)

    @property
    def margin(self) -> Exact | sympy.Expr:
        best, *others = sorted(self._entries, reverse=True)
        if not others or best == others[0]:
            return answer(Fraction(0))
        # Each entry was checked against the best one only, so the order of the rest is checked here.
        second = self.policy.solution.greatest(others)
        # A coding is linear, and has room for the difference of two entries.
        return answer(self.policy.solution.value(best - second, self.counts))

    def after(self, arm: int | str, payoff: Number) -> Decision | None:
        """The state after one more pull, or None if that pull is the last or that payoff cannot occur."""
        bandit = self.policy.bandit
        number = read_arm(arm, "arm", bandit.arms)
        counts = advance(self.counts, number, read_outcome(bandit, number, payoff, "payoff"))
        return Decision(self.policy, counts) if self.remaining > 1 and any(bandit.weights(counts)) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and (self.counts, self.values) == (other.counts, other.values)

    def __hash__(self) -> int:
        return hash(self.counts)

    def table(self) -> Table:
        from ..display.policy_tables import decision_table

        return decision_table(self)


class Policy(Tabular, Solved):
    """The optimal decisions of one problem. It is also a strategy, and ``value`` is V."""

    def __init__(self, problem: Problem, ties: str = "first") -> None:
        # It can be played in other problems, where "optimal" would be false.
        self.title = f"policy for {problem.objective.name} at n = {problem.horizon}"
        super().__init__(problem, ties)
        self.problem, self.bandit, self.horizon, self.fund = problem, problem.bandit, problem.horizon, problem.fund
        self.value: Exact | sympy.Expr = answer(self.solution.optimum)

    def choose(self, state: State) -> Choice:
        if state.time >= self.horizon:
            raise InputError(f"horizon: the policy covers only {self.horizon} pulls")
        return super().choose(state)

    def check(self, bandit: Model) -> None:
        if bandit.payoffs != self.bandit.payoffs:
            raise InputError("strategy: the policy was made for a bandit with other arms or payoffs")

    def decision(self, history: Sequence[tuple[int | str, Number]] = ()) -> Decision:
        """The optimal arms after a list of (arm, payoff) pairs, which need not follow the policy."""
        counts = read_history(self.bandit, history)
        if (pulls := sum(map(sum, counts))) >= self.horizon:
            raise InputError(f"history: has {pulls} pulls, so none of the policy's {self.horizon} is left")
        if not any(self.bandit.weights(counts)):
            raise InputError("history: has probability zero under the prior, so it has no value")
        return Decision(self, counts)

    def states(self, reached: bool = False) -> Iterator[Decision]:
        """Every state that can occur before a pull, in order of time.

        With ``reached``, only those that optimal play can reach, under any tie rule.
        """
        return self._reached() if reached else self._all()

    def _all(self) -> Iterator[Decision]:
        layout = Layout(self.bandit, symmetric=False)
        for layer in progress(layout.layers(self.horizon)[:-1], "states"):
            for pulls in reversed(layer):
                yield from (Decision(self, counts) for counts in layout.counts(pulls) if self._possible(counts))

    def _reached(self) -> Iterator[Decision]:
        layer = [self.bandit.no_counts]
        for _ in range(self.horizon):
            following: dict[Counts, None] = {}
            for counts in layer:
                yield (decision := Decision(self, counts))
                for arm in decision.arms:
                    following |= {advance(counts, arm, outcome): None for outcome in range(len(counts[arm]))}
            layer = list(filter(self._possible, following))

    def _possible(self, counts: Counts) -> bool:
        return not self.bandit.rules_out or any(self.bandit.weights(counts))

    def table(self) -> Table:
        """The decisions in the states that optimal play can reach, up to the first 20,000."""
        from ..display.policy_tables import policy_table

        return policy_table(self, MAX_POLICY_ROWS)

    def preview(self) -> Table:
        from ..display.policy_tables import policy_table

        return policy_table(self, SHOWN_STATES)

    def __repr__(self) -> str:
        from ..display.decimals import decimal

        return f"<optimal policy for n = {self.horizon}, with V about {decimal(self.value)}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the problem, V and every decision as JSON, for ``load_policy``."""
        save_solution(self.solution, self.ties, path)


def optimal_policy(
    bandit: Model, n: Horizon, utility: ObjectiveLike, fund: Number = 0, *, ties: str = "first"
) -> Policy:
    """The arms that attain the Bellman maximum in every state. ``ties`` matters only when it is played.

    >>> from exactbandit import Feldman, at_least
    >>> first = optimal_policy(Feldman("3/4", "1/3", "3/5"), 2, at_least(1)).decision()
    >>> first.arms, first.margin, first.values
    ((0, 1), 0, (5/6, 5/6))
    """
    return Policy(require_numbers(read_problem(bandit, n, utility, fund), "the optimal policy"), ties)


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """Read a saved policy. Its problem is solved again, and a file that disagrees is refused."""
    saved = SavedPolicy(path)
    policy = Policy(require_numbers(saved.problem, "the optimal policy"), saved.ties)
    saved.confirm(policy.solution)
    return policy
