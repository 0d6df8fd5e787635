"""The paper's differences Delta_n and D_n."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ..base.errors import InputError
from ..base.exact import answer
from ..base.expressions import read_scalars
from ..base.numbers import Horizon, Number
from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.chances import add_scalars, is_negative
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import strategy_L, strategy_R
from ..model.utilities import read_utility
from ..rational import played
from .arguments import read_problem
from .values import Value


def delta(bandit: Model, n: Horizon, utility: ObjectiveLike, fund: Number = 0) -> Value:
    """The paper's Delta_n(x, xi) = W(L) - W(R): the gain from X first over Y first, then ``likeliest``.

    >>> from exactbandit import Feldman, total
    >>> delta(Feldman("7/10", "2/5", "3/5"), 1, total)
    3/50
    """
    return _difference(*_swapped(bandit, n, utility, fund), None)


def weighted_delta(
    bandit: Model, n: Horizon, utility: ObjectiveLike, weights: Sequence[Number], fund: Number = 0
) -> Value:
    """The paper's D_n(x, t_X, t_Y) = (t_X + t_Y) Delta_n(x, t_X / (t_X + t_Y)), or 0 if t_X = t_Y = 0.

    ``weights`` is (t_X, t_Y), and takes the place of the bandit's prior.

    >>> from exactbandit import Feldman, total
    >>> weighted_delta(Feldman("7/10", "2/5"), 1, total, (3, 2))
    3/10
    """
    pair = read_scalars(weights, "weights")
    if len(pair) != 2 or any(map(is_negative, pair)):
        raise InputError("weights: must be two numbers (t_X, t_Y), neither of them negative")
    return _difference(*_swapped(bandit, n, utility, fund), (pair[0], pair[1]))


def _difference(problem: Problem, bandit: Bandit, weights: tuple[Scalar, Scalar] | None) -> Value:
    first, second = weights or bandit.prior
    if not (bandit.rational_laws and isinstance(first, Fraction) and isinstance(second, Fraction)):
        from ..formulas.engines import difference_formula

        return difference_formula(problem, weights)
    mass = first + second
    believed = replace(problem, bandit=bandit.with_prior(first / mass if mass else 0))
    left, right = (played.value(replace(believed, strategy=strategy)) for strategy in (strategy_L, strategy_R))
    return answer(add_scalars([mass * left, -mass * right]))


def _swapped(bandit: object, n: object, utility: object, fund: object) -> tuple[Problem, Bandit]:
    """The paper's model: X and Y have the laws F1 and F2 under H1, and F2 and F1 under H2."""
    problem = read_problem(bandit, n, read_utility(utility), fund)
    model = problem.bandit
    if not (isinstance(model, Bandit) and model.arms == 2 and model.two_laws):
        raise InputError("bandit: must have two arms, and two hypotheses that swap their laws")
    return problem, model
