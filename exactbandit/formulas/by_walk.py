"""The value of a strategy whose choices are known: one that ignores the parameters, or plays from a numeric prior."""

from collections import deque
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..base.collector import collector_paused
from ..base.progress import progress
from ..model.best_arm import BestArms
from ..model.problem import Problem
from ..model.strategies import optimal, optimises_as_asked, split_opening
from ..rational.forward import reaches
from .algebra import total
from .domain import Domain
from .polynomials import Polynomials
from .terms import Terms
from .trees import Tree


def applies(problem: Problem) -> bool:
    """A user's rule counts as ignoring the parameters, and is refused if it turns out to read them."""
    _, rule = split_opening(problem.strategy)
    if not rule.reads_posterior:
        return True
    if optimises_as_asked(rule):
        own = replace(problem, strategy=optimal, truth=None)
        return own.rational and not own.symbols
    return problem.bandit.rational and not rule.symbols


class Walk:
    """One forward pass, which serves every utility."""

    @collector_paused()
    def __init__(self, problem: Problem) -> None:
        self._chances = Polynomials(problem.strategy.parameters, quotients=False)
        layers = reaches(problem, self._chances)
        self._layers = deque(layers, maxlen=None if problem.objective.running else 1)

    @collector_paused()
    def value(self, problem: Problem, domain: Domain) -> Tree:
        terms = Terms(problem, domain, self._layers[-1])
        variables = [terms.ring(generator) for generator in self._chances.generators]
        states = [state for layer in self._layers for state in layer.items()]
        if problem.utility is not None:
            states = [
                (counts, reach) for counts, reach in states if problem.utilities[problem.bandit.total(counts)] != 0
            ]

        def chance(reach: Any) -> Any:
            return terms.ring(Fraction(reach)) if isinstance(reach, int) else terms.ring.evaluate(reach, variables)

        def build(best: BestArms | None) -> Tree:
            rewards = (terms.reward(counts, best, chance(reach)) for counts, reach in progress(states, "terms"))
            return total([reward for reward in rewards if reward is not None])

        return terms.value(build)
