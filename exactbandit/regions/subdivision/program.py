"""A game laid out for one division of its symbols into blocks, so that each region costs only arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import NamedTuple

from ...base.numerators import common_denominator
from ..box import Range
from .factored import Factored
from .form_table import FormTable, TableMaker
from .game import Case, Constraint, Game
from .simplices import Blocks
from .slots import Degrees
from .yields import Pairs


class Test(NamedTuple):
    """A constraint, by the number of its form."""

    form: int
    strict: bool


class Step(NamedTuple):
    """One maximum of Bellman's recursion. States that have the same one share it."""

    rewards: tuple[int, ...]
    """Places in the case's list of forms."""
    arms: tuple[tuple[int, ...], ...]
    """Earlier steps."""


@dataclass(frozen=True)
class Routine:
    """One case. `forms` lists numbers in the table, and the rest refers to places in that list."""

    goal: int
    yields: list[Pairs]
    tests: list[Test]
    forms: list[int]
    steps: list[Step]
    step_of: list[int]
    """For each state."""
    played: list[list[int]]


@dataclass(frozen=True, repr=False)
class Program:
    """It holds only numbers, so it can be sent to a worker. The fields that it shares with `Game` mean the same."""

    blocks: Blocks
    box: list[Range]
    table: FormTable
    degrees: Degrees
    """Those of the values."""
    denominator: int
    tests: list[Test]
    routines: list[Routine]
    following: list[list[list[int]]]
    forced: list[int | None]
    """For each state, the opening's arm."""
    leads: list[list[int]]
    ties: str
    blind: bool

    @cached_property
    def operations(self) -> int:
        """The forms that are worked out for one region, roughly."""
        return self.table.shared + sum(len(routine.steps) + len(routine.forms) for routine in self.routines)


def lay_out(game: Game, blocks: Blocks) -> Program:
    maker = _Maker(game, blocks)
    denominator = maker.table.add(game.denominator, maker.degrees, maker.scale)
    routines = [maker.routine(case) for case in game.cases]
    shared = len(maker.table.steps)
    tests, leads = maker.tests(game.constraints), [maker.together(row) for row in game.leads]
    table = maker.table.table(shared, max(map(maker.size, routines), default=1))
    forced = [game.opening[time] if time < len(game.opening) else None for time in game.times]
    ties = game.leader.ties if game.leader else "first"
    return Program(
        blocks,
        game.box,
        table,
        maker.degrees,
        denominator,
        tests,
        routines,
        game.following,
        forced,
        leads,
        ties,
        game.blind,
    )


class _Maker:
    def __init__(self, game: Game, blocks: Blocks) -> None:
        self.game, self.table = game, TableMaker(game.ring, blocks)
        values = game.values
        self.degrees = self.table.degree(values)
        self.scale = _common_denominator(values)
        if game.leader and game.leader.ties == "even":
            # Then every even split between tied arms is a division without remainder.
            self.scale *= lcm(*range(1, game.problem.bandit.arms + 1)) ** game.problem.horizon

    def together(self, values: Sequence[Factored]) -> list[int]:
        """The numbers of forms of one degree and one scale."""
        if not values:
            return []
        degrees, scale = self.table.degree(values), _common_denominator(values)
        return [self.table.add(value, degrees, scale) for value in values]

    def tests(self, constraints: Iterable[Constraint]) -> list[Test]:
        return [Test(self.together([polynomial])[0], strict) for polynomial, strict in constraints]

    def routine(self, case: Case) -> Routine:
        places: dict[int, int] = {}

        def listed(row: Iterable[Factored]) -> tuple[int, ...]:
            numbers = {self.table.add(value, self.degrees, self.scale) for value in row}
            return tuple(sorted(places.setdefault(number, len(places)) for number in numbers))

        steps: dict[Step, int] = {}
        step_of = [0] * len(case.rewards)
        for state in reversed(range(len(step_of))):
            arms = {tuple(sorted(step_of[after] for after in outcomes)) for outcomes in self.game.following[state]}
            step_of[state] = steps.setdefault(Step(listed(case.rewards[state]), tuple(sorted(arms))), len(steps))
        played = [list(listed(row)) for row in case.played]
        return Routine(case.goal, case.yields, self.tests(case.constraints), list(places), list(steps), step_of, played)

    def size(self, routine: Routine) -> int:
        """A bound on the size of every value that the recursion can give, whatever it chooses."""
        sizes = [self.table.sizes[number] for number in routine.forms]
        bounds: list[int] = []
        for rewards, arms in routine.steps:
            later = max((sum(bounds[step] for step in arm) for arm in arms), default=0)
            bounds.append(later + max((sizes[place] for place in rewards), default=0))
        return max(*bounds, sum(max(sizes[place] for place in row) for row in routine.played))


def _common_denominator(values: Iterable[Factored]) -> int:
    return common_denominator(c for value in values for c in value.terms.values())
