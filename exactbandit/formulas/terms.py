"""What the general methods share: a problem's rewards as trees, and the cases of which arms lead."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, TypeAlias

import flint

from ..base.errors import LimitError
from ..base.limits import MAX_BEST_ARM_CASES
from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.best_arm import BestArms
from ..model.condition import ALLOWED
from ..model.feature import Feature
from ..model.model import Counts
from ..model.problem import Problem
from ..regions.requirements import parameters
from .algebra import ZERO, Normalised, Polynomial
from .cases import cases
from .clause import Clause, Test, clause
from .domain import Domain
from .known_signs import ANY, Signs, wall_of
from .maximum import greatest
from .polynomials import Polynomials
from .quotient import Element, same_sign
from .sign import Sign
from .trees import Tree

Lead: TypeAlias = tuple[Tree, frozenset[int]]
"""A polynomial with the sign of one score less another, and the signs that it may have."""


class Terms:
    """Polynomials in which each parameter, such as 1 - alpha, is a variable. So they are short, with positive terms."""

    def __init__(self, problem: Problem, domain: Domain, finals: Iterable[Counts]) -> None:
        self.problem = problem
        worths: list[Any] = list(problem.objective.parameters)
        if problem.utility is not None:
            worths += problem.utilities.values()
        elif Feature.REWARD_ON_THE_STATE in problem.features:
            possible = (counts for counts in finals if any(w != 0 for w in self._weights(counts)))
            worths += [worth for counts in possible for worth in problem.objective.worths(problem, counts)]
        variables = [*problem.strategy.parameters, *parameters(problem.bandit, problem.world)]
        scalars = [*variables, *worths]
        self.ring = Polynomials(scalars, whole=variables, quotients=False)
        self.signs = Signs(Polynomials([*scalars, *domain.scalars()]), domain.conditions)

    def _weights(self, counts: Counts) -> list[Scalar]:
        return self.problem.world.weights_in(lambda scalar: scalar, counts, self.problem.horizon)

    def polynomial(self, element: flint.fmpq_mpoly) -> Polynomial:
        return Polynomial(self.ring.generators, element)

    def reward(self, counts: Counts, best: BestArms | None, reach: Any = 1) -> Tree | None:
        """What reaching these counts adds, times a chance."""
        rewards = [self.polynomial(reach * reward) for reward in self.problem.rewards_in(self.ring, counts, best)]
        return greatest(rewards, self.signs) if rewards else None

    def lead(self, difference: Element, idle: Callable[[flint.fmpq_mpoly], bool] = lambda _: False) -> Lead:
        """Factors of one sign are left out, if they are never zero, or `idle`: zero only where nothing matters."""
        content, factors = same_sign(difference).factor()
        margin = self.signs.ring.context.constant(content)
        for factor, power in factors:
            signs = self.signs.of_factor(factor)
            if len(signs - {0}) == 1 and (0 not in signs or idle(factor)):
                margin *= sum(signs) ** power
            else:
                margin *= factor**power
        return Polynomial(self.signs.ring.generators, margin), self.signs.of(margin)

    def value(self, build: Callable[[BestArms | None], Tree]) -> Tree:
        """The value, given how to build it once the best arms are known."""
        found = list(self._best_arms())
        tree = cases([build(best) for best, _ in found], [tests for _, tests in found])
        below = self.problem.world.denominator_in(self.ring, self.problem.horizon)
        return tree if below == 1 else Normalised("/", tree, self.polynomial(below))

    def _best_arms(self) -> Sequence[tuple[BestArms | None, Clause]]:
        """The ways in which the means may be ordered, if the objective asks. Where they are equal, both are best."""
        world, ring = self.problem.world, self.signs.ring
        if Feature.BEST_ARM_OBJECTIVE not in self.problem.features or not isinstance(world, Bandit):
            return [(None, ())]
        found: list[tuple[tuple[Sequence[int], ...], dict[str, frozenset[int]], Clause]] = [((), {}, ())]
        for means in zip(*world.means, strict=True):
            options = list(leaders(world.arms, lambda i, j: self.lead(ring(means[i]) - ring(means[j])), "even"))  # noqa: B023
            found = [
                ((*best, arms), *narrowed)
                for best, sides, tests in found
                for arms, more in options
                if (narrowed := self._narrowed(sides, tests, more))
            ]
            if len(found) > MAX_BEST_ARM_CASES:
                raise LimitError("bandit: its arms can be ordered in too many ways for a formula; assume an order")
        return [(best, tests) for best, _, tests in found]

    def _narrowed(
        self, sides: dict[str, frozenset[int]], tests: Clause, more: Clause
    ) -> tuple[dict[str, frozenset[int]], Clause] | None:
        sides = dict(sides)
        for test in more:
            wall, side = wall_of(test.margin(self.signs.ring))
            before = sides.get(wall, ANY)
            sides[wall] = before & {side * sign for sign in ALLOWED[test.op]}
            if not sides[wall]:
                return None
            if sides[wall] != before:
                tests = (*tests, test)
        return sides, tests


def leaders(arms: int, lead_of: Callable[[int, int], Lead], ties: str) -> Iterator[tuple[tuple[int, ...], Clause]]:
    """The arms that a tie rule may pick from those with the greatest score, each with the clause for that."""
    lead = cache(lead_of)

    def test(i: int, op: str, j: int) -> Test | bool:
        margin, signs = lead(min(i, j), max(i, j))
        signs = signs if i < j else frozenset(-sign for sign in signs)
        if signs <= ALLOWED[op] or not signs & ALLOWED[op]:
            return signs <= ALLOWED[op]
        op = "==" if signs & ALLOWED[op] == {0} else op
        return Sign(margin, ZERO, op) if i < j else Sign(ZERO, margin, op)

    def relation(i: int, j: int, picked: Sequence[int]) -> str:
        if ties == "even":
            return "==" if j in picked else ">"
        return ">=" if (i < j) == (ties == "first") else ">"

    for size in range(1, arms + 1 if ties == "even" else 2):
        for picked in combinations(range(arms), size):
            i = picked[0]
            if (tests := clause(test(i, relation(i, j, picked), j) for j in range(arms) if j != i)) is not None:
                yield picked, tests
