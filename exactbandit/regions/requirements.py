"""What every method for symbols asks of a problem, and the scalars of which its values are polynomials."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.feature import COUNTED, Feature
from ..model.model import Model
from ..model.problem import Problem
from ..model.strategy import Strategy

KNOWS = COUNTED & ~Feature.IRRATIONAL_CHANCES


def shortened(problem: Problem, most: int) -> Problem:
    """A problem tabulates its utility, so one whose horizon is past every limit is judged by its start."""
    return problem if problem.horizon <= most else replace(problem, horizon=most)


def prior(model: Model) -> list[Scalar]:
    """The chances of the hypotheses. Beta arms have none."""
    return list(model.prior) if isinstance(model, Bandit) else []


def each_pull(model: Model) -> list[list[Scalar]]:
    """The other parameters, in groups. The degree of a weight grows at each pull by the greatest in each group."""
    if isinstance(model, BetaBandit):
        return [[a, b] for a, b, _ in model.urns]
    assert isinstance(model, Bandit)
    return [model.law_parameters()]


def parameters(*models: Model) -> list[Scalar]:
    return [x for model in models for group in (prior(model), *each_pull(model)) for x in group]


def worths(problem: Problem) -> list[Scalar]:
    """The objective's scalars."""
    return list(problem.utilities.values() if problem.utility else problem.objective.parameters)


def offender(problem: Problem, models: Iterable[Model], fits: Callable[[Scalar], bool]) -> tuple[str, Scalar] | None:
    """A scalar of the problem that does not fit a method, with the argument that it came from."""
    arguments = {
        "bandit": parameters(*models),
        "utility": worths(problem),
        "strategy": problem.strategy.parameters,
        "assume": [condition.expression for condition in problem.domain],
    }
    for name, scalars in arguments.items():
        if others := [scalar for scalar in scalars if not fits(scalar)]:
            # Of a chance and its complement, the shorter is likelier to be what the user wrote.
            return name, min(others, key=lambda scalar: len(str(scalar)))
    return None


def cannot_follow(rule: Strategy) -> str:
    """The refusal of a strategy whose chances would be no polynomials."""
    return f"strategy: {rule.name} reads the posterior, so it can be followed only on a bandit without symbols"
