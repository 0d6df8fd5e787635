"""The objectives that are not a function of the final fund."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ..base.containers import is_container, read_list
from ..base.errors import InputError
from ..base.expressions import read_scalar, read_scalars
from ..base.grammar import split_name
from ..base.numbers import Number
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .bandit import Bandit
from .best_arm import BestArms, beta_chances, chances_are_rational, likeliest_best
from .chances import ONE, ZERO, is_negative, read_chance
from .condition import Condition, in_unit_interval
from .feature import Feature
from .model import Counts, Model
from .objective import Objective, Worth
from .reward import Reward
from .substitution import Values, substitute
from .utilities import abridged, read_utility, total

if TYPE_CHECKING:
    import sympy

    from .problem import Problem

ObjectiveLike: TypeAlias = (
    "Objective | str | Callable[[Any], object] | Sequence[object] | Mapping[Any, object] | sympy.Basic"
)


class Discounted(Objective):
    """The sum of d_t times the t-th payoff.

    Summation by parts makes that the sum of (d_t - d_(t+1)) times the total after t pulls, which the counts
    determine. Here d_t is 0 past the horizon.
    """

    feature = Feature.DISCOUNTS
    running = True

    def __init__(self, parameters: Sequence[Scalar], geometric: bool) -> None:
        self.parameters, self.geometric = tuple(parameters), geometric
        listed = abridged([write_scalar(d) for d in parameters])
        self.name = f"total payoff discounted at {listed}" if geometric else f"total payoff with weights {listed}"

    def weight(self, pull: int) -> Scalar:
        """d_t, for the t-th pull."""
        return self.parameters[0] ** (pull - 1) if self.geometric else self.parameters[pull - 1]

    def drop(self, time: int, horizon: int) -> Scalar:
        """d_t - d_(t+1): what the total after t pulls is worth."""
        if time == 0:
            return ZERO
        return read_scalar(self.weight(time) - (self.weight(time + 1) if time < horizon else ZERO), "discount")

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        return [problem.drops[sum(map(sum, counts))] * problem.bandit.total(counts)]

    def settled(self, problem: Problem, counts: Counts) -> Scalar:
        return self.weight(sum(map(sum, counts)) + 1) * problem.bandit.total(counts)

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if not self.geometric and len(self.parameters) < problem.horizon:
            raise InputError(f"discount: lists {len(self.parameters)} weights, but there are {problem.horizon} pulls")

    @property
    def domain(self) -> tuple[Condition, ...]:
        return tuple(in_unit_interval(self.parameters) if self.geometric else map(Condition, self.parameters))

    def subs(self, values: Values) -> Objective:
        parameters = [substitute(d, values) for d in self.parameters]
        return discounted(parameters[0] if self.geometric else parameters)


def discounted(discount: Number | Sequence[Number], utility: ObjectiveLike = total) -> Objective:
    """The total payoff, with the weights 1, d, d^2, ... for a number d, or with a listed weight for each pull.

    >>> discounted("9/10"), discounted([0, 0, 1])
    (<objective: total payoff discounted at 9/10>, <objective: total payoff with weights 0, 0, 1>)
    """
    if isinstance(discount, Objective) or read_objective(utility) is not total:
        raise InputError(
            "utility: a discount goes with the total payoff only, as in discounted('9/10'). A threshold or another "
            "utility of a discounted fund depends on the order of the payoffs, which the counts do not hold"
        )
    if is_container(discount):
        weights = [read_scalar(weight, "discount") for weight in read_list(discount, "discount")]
    else:
        weights = read_scalars(discount, "discount")
        if len(weights) == 1 and not str(discount).lstrip().startswith("["):
            return Discounted([read_chance(weights[0], "discount")], geometric=True)
    if not weights or any(map(is_negative, weights)):
        raise InputError("discount: must list a weight for each pull, and none of them negative")
    return Discounted(weights, geometric=False)


class AboutTheBestArm(Objective):
    """An objective that asks which arm has the greatest mean. Arms with equal means are both best."""

    feature = Feature.BEST_ARM_OBJECTIVE

    def __init__(self, bits: int | None = None) -> None:
        self.bits = bits

    def chances(self, problem: Problem, counts: Counts, best: BestArms | None) -> list[tuple[Fraction, ...]]:
        """For each arm, the chance that it is best, in each part of the mixture."""
        world = problem.world
        if isinstance(world, Bandit):
            return [
                tuple(ONE if arm in arms else ZERO for arms in best or world.best_arms) for arm in range(world.arms)
            ]
        return [(chance,) for chance in beta_chances(world.posterior(counts), self.bits)]

    def check(self, problem: Problem) -> None:
        super().check(problem)
        if problem.bandit.shapes and not problem.bandit.rational:
            raise InputError(f"bandit: {self.name} needs numbers for the Beta parameters and the known rates")

    def is_exact(self, bandit: Model) -> bool:
        return self.bits is not None or chances_are_rational(bandit)

    def rounded(self, bits: int) -> AboutTheBestArm:
        return type(self)(bits)


class BestArmPulls(AboutTheBestArm):
    """The expected number of pulls of a best arm, which is Feldman's own criterion."""

    name = "pulls of a best arm"

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        pulls = [sum(row) for row in counts]
        by_part = zip(*self.chances(problem, counts, best), strict=True)
        return [tuple(sum((n * p for n, p in zip(pulls, part, strict=True)), ZERO) for part in by_part)]


class CorrectSelection(AboutTheBestArm):
    """The chance that the arm named at the end, the likeliest to be best, is best. Tied arms are named evenly."""

    name = "correct selection"

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        chances = self.chances(problem, counts, best)
        if problem.truth is None:
            return chances
        named = likeliest_best(problem.bandit, counts)
        return [sum((chances[arm][0] for arm in named), ZERO) / len(named)]


best_arm_pulls = BestArmPulls()
correct_selection = CorrectSelection()
_NAMED = {"best-arm-pulls": best_arm_pulls, "correct-selection": correct_selection}


def read_objective(objective: object) -> Objective:
    """An objective, its name such as "correct-selection" or "discounted:9/10", or any form of a utility."""
    if isinstance(objective, Objective):
        return objective
    if objective is discounted or objective is Reward:
        raise InputError("utility: this objective needs its argument, as in discounted('9/10') or Reward(function)")
    if isinstance(objective, str):
        name, argument = split_name(objective)
        if name in _NAMED and argument is None:
            return _NAMED[name]
        if name == "discounted" and argument is not None:
            return discounted(argument)
    return read_utility(objective)
