"""A problem as polynomials: the rewards at all counts, the strategy's scores or reach, and the domain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from gmpy2 import mpq

from ...base.numerators import to_fraction
from ...base.symbols import Scalar
from ...model.bandit import Bandit
from ...model.best_arm import BestArms
from ...model.leader import Leader
from ...model.model import Counts, advance
from ...model.problem import Problem
from ...model.strategies import split_opening
from ...model.substitution import free_symbols
from ...rational.forward import final_reach, reaches
from ..box import Inequality, box_and_inequalities
from .factored import Factored, Factors
from .form_table import TableMaker
from .scope import is_blind
from .simplices import Blocks
from .slots import Degrees
from .yields import Pairs, Yields

REGRET_BITS = 160
"""Those that are kept of a strategy's reach. They are far more than the digits of a worst case can need."""


class Constraint(NamedTuple):
    """That the polynomial is at least 0, or if strict, more."""

    polynomial: Factored
    strict: bool


@dataclass(frozen=True)
class Case:
    """One objective, on the part of the domain where its rewards are polynomials."""

    goal: int
    constraints: list[Constraint]
    rewards: list[list[Factored]]
    """For each state. If it has several, the greatest counts."""
    played: list[list[Factored]]
    """For a blind strategy, W is the sum of the greatest entry of each list."""
    yields: list[Pairs]
    """For each state."""


class Game:
    """Problems that differ in their objective alone. The loss at a point is the greatest of theirs.

    With true rates the loss is the regret: V is n times the greatest mean, and there is one state.
    """

    def __init__(self, goals: Sequence[Problem]) -> None:
        self.goals, self.problem = goals, goals[0]
        problem = self.problem
        self.ring = Factors(problem.symbols)
        self.box, inequalities = box_and_inequalities(problem.domain, problem.symbols)
        self.constraints = self._constraints(inequalities)
        self.opening, rule = split_opening(problem.strategy)
        self._unforced = range(len(self.opening), problem.horizon)
        self.leader = rule if isinstance(rule, Leader) and problem.truth is None else None
        self.blind = is_blind(problem)
        """Whether the strategy's choices are the same at every point."""
        self.denominator = self.ring.one * problem.world.denominator_in(self.ring, problem.horizon)

        self.states: list[Counts] = [problem.bandit.no_counts]
        self.times = [0]
        self.following: list[list[list[int]]] = []
        """For each state, arm and outcome, the next state, which is later in the list."""
        self._list_states(problem.horizon if problem.truth is None else 0)

    @property
    def shapes(self) -> list[set[int]]:
        """The symbols of each Beta arm. Its mean has no limit where both parameters go to 0, or both to infinity."""
        pairs, symbols = self.problem.world.shapes, self.problem.symbols
        return [{symbols.index(symbol) for symbol in own} for own in map(free_symbols, pairs) if own]

    def _constraints(self, inequalities: Sequence[Inequality]) -> list[Constraint]:
        return [Constraint(self.ring(expression), strict) for expression, strict in inequalities]

    def _list_states(self, horizon: int) -> None:
        numbers: dict[Counts, int] = {}

        def number(counts: Counts, time: int) -> int:
            if counts not in numbers:
                numbers[counts] = len(self.states)
                self.states.append(counts)
                self.times.append(time)
            return numbers[counts]

        for counts, time in zip(self.states, self.times, strict=True):
            arms = enumerate(counts) if time < horizon else ()
            self.following.append(
                [[number(advance(counts, a, o), time + 1) for o in range(len(row))] for a, row in arms]
            )

    @cached_property
    def leads(self) -> list[list[Factored]]:
        """For each state where the scores decide, how far each arm after the first leads the first."""
        leads = []
        for counts, time in zip(self.states, self.times, strict=True):
            scores = []
            if self.leader and time in self._unforced:
                scores = self.leader.scores_in(self.ring, self.problem.bandit, counts)
            leads.append([score - scores[0] for score in scores[1:]])
        return leads

    @cached_property
    def cases(self) -> list[Case]:
        if self.problem.truth is not None:
            return [self._regret(self.problem.truth)]
        cases, rules = [], Yields(self.problem.bandit, self.ring, self.box)
        myopic = self._unforced if self.leader and self.leader.is_myopic else ()
        for number, goal in enumerate(self.goals):
            states = zip(self.states, self.times, strict=True)
            yields = [rules.at(goal, counts, time) if time in myopic else frozenset() for counts, time in states]
            for best, inequalities in _best_arms(goal):
                rewards = [goal.rewards_in(self.ring, counts, best) for counts in self.states]
                played = self._played(dict(zip(self.states, rewards, strict=True))) if self.blind else []
                cases.append(Case(number, self._constraints(inequalities), rewards, played, yields))
        return cases

    @cached_property
    def values(self) -> list[Factored]:
        """The polynomials that are added and compared, and so need one degree."""
        rows = (row for case in self.cases for row in (*case.rewards, *case.played))
        return [self.denominator, *(value for row in rows for value in row)]

    def degrees(self, blocks: Blocks) -> Degrees:
        """Those of the values."""
        return TableMaker(self.ring, blocks).degree(self.values)

    @cached_property
    def _reach(self) -> dict[Counts, Factored]:
        return {counts: self.ring.one * r for layer in reaches(self.problem, self.ring) for counts, r in layer.items()}

    def _played(self, rewards: dict[Counts, list[Factored]]) -> list[list[Factored]]:
        reached = [[reach * reward for reward in rewards[counts]] for counts, reach in self._reach.items()]
        return [
            [self.ring.sum([row[0] for row in reached if len(row) == 1])],
            *(row for row in reached if len(row) > 1),
        ]

    @cached_property
    def _earnings(self) -> dict[Counts, mpq]:
        """Under true rates, the reach of each last counts times their total."""
        last = final_reach(self.problem)
        return {counts: mpq(reach) * mpq(self.problem.world.total(counts)) for counts, reach in last.items()}

    def _regret(self, truth: Bandit) -> Case:
        # Rounding down keeps the loss an upper bound. Thompson's exact chances run to thousands of digits.
        ring, n, unit = self.ring, self.problem.horizon, 1 << REGRET_BITS
        rounded = {
            counts: Fraction(int(x.numerator * unit // x.denominator), unit) for counts, x in self._earnings.items()
        }
        earned = ring.sum([truth.weights_in(ring, counts)[0] * x for counts, x in rounded.items()])
        best = [ring(means[0]) * n for means in truth.means]
        return Case(0, [], [best], [[ring.collected(ring.expand(earned), unit)]], [frozenset()])

    def regret_at(self, point: Sequence[Fraction]) -> Fraction:
        """The exact regret, which the rounded forms bound from above."""
        assert self.problem.truth is not None
        truth = self.problem.truth.subs(dict(zip(self.problem.symbols, point, strict=True)))
        weights = {counts: mpq(truth.weight(counts)) for counts in self._earnings}
        earned = sum(x * weights[counts] for counts, x in self._earnings.items())
        return Fraction(self.problem.horizon * max(means[0] for means in truth.means)) - to_fraction(earned)


def _best_arms(goal: Problem) -> Iterator[tuple[BestArms | None, list[Inequality]]]:
    """Each way to name the best arms under every hypothesis, with the conditions under which it is right."""
    ways = [list(_greatest(means)) for means in goal.ranked_means]
    if not ways:
        yield None, []
        return
    for chosen in product(*ways):
        yield [arms for arms, _ in chosen], [inequality for _, part in chosen for inequality in part]


def _greatest(means: Sequence[Scalar]) -> Iterator[tuple[tuple[int, ...], list[Inequality]]]:
    for size in range(1, len(means) + 1):
        for arms in combinations(range(len(means)), size):
            gaps = [Inequality(means[arms[0]] - mean, arm not in arms) for arm, mean in enumerate(means)]
            gaps += [Inequality(means[arm] - means[arms[0]], False) for arm in arms]
            numbers = [gap for gap in gaps if isinstance(gap.expression, Fraction) or gap.expression.is_Rational]
            if all(gap.expression > 0 if gap.strict else gap.expression >= 0 for gap in numbers):
                yield arms, [gap for gap in gaps if gap not in numbers]
