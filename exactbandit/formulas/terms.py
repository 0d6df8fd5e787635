"""A problem's rewards as trees, for the forward pass and for Bellman's recursion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import flint

from ..base.errors import LimitError
from ..base.limits import MAX_BEST_ARM_CASES
from ..base.symbols import Scalar
from ..model.best_arm import BestArms
from ..model.feature import Feature
from ..model.model import Counts
from ..model.problem import Problem
from ..regions.requirements import parameters
from .algebra import Normalised, Polynomial
from .cases import cases
from .clause import Clause
from .domain import Domain
from .known_signs import KnownSigns
from .leading_arms import Lead, leaders
from .maximum import greatest
from .polynomials import Polynomials
from .quotient import Element, same_sign
from .trees import Tree
from .walls import Walls


class Terms:
    """Polynomials in which each parameter, such as 1 - alpha, is a variable. So they are short, with positive terms."""

    def __init__(self, problem: Problem, domain: Domain, finals: Iterable[Counts]) -> None:
        self.problem = problem
        worths: list[Scalar] = list(problem.objective.parameters)
        if problem.utility is not None:
            worths += problem.utilities.values()
        elif Feature.REWARD_ON_THE_STATE in problem.features:
            possible = (counts for counts in finals if any(w != 0 for w in self._weights(counts)))
            worths += [worth for counts in possible for worth in problem.objective.worths(problem, counts)]
        variables = [*problem.strategy.parameters, *parameters(problem.bandit, problem.world)]
        scalars = [*variables, *worths]
        self.ring = Polynomials(scalars, whole=variables, quotients=False)
        self.signs = KnownSigns(Polynomials([*scalars, *domain.scalars()]), domain.conditions)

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
        rows, walls = self.problem.ranked_means, Walls(self.signs.ring)
        if not rows:
            return [(None, ())]
        found: list[tuple[tuple[Sequence[int], ...], Clause]] = [((), ())]
        for means in rows:
            found = [
                ((*best, arms), both)
                for (best, tests), (arms, more) in product(found, self._ways_to_lead(means))
                if (both := walls.narrowed(tests, more)) is not None
            ]
            if len(found) > MAX_BEST_ARM_CASES:
                raise LimitError("bandit: its arms can be ordered in too many ways for a formula; assume an order")
        return found

    def _ways_to_lead(self, means: Sequence[Scalar]) -> list[tuple[tuple[int, ...], Clause]]:
        ring = self.signs.ring
        return list(leaders(len(means), lambda i, j: self.lead(ring(means[i]) - ring(means[j])), "even"))
