"""The paper's condition (I), and its differences Delta_n and D_n."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from ..base.enclosures import sign
from ..base.errors import InputError, within_limit
from ..base.exact import answer
from ..base.expressions import read_scalars
from ..base.limits import MAX_FUNDS
from ..base.numbers import Horizon, Number
from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.chances import add_scalars, is_negative
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import strategy_L, strategy_R
from ..model.substitution import free_symbols
from ..model.totals import totals_up_to
from ..model.utilities import read_utility
from ..rational import played
from .arguments import read_problem
from .condition_report import ConditionI
from .values import Value

if TYPE_CHECKING:
    from ..laws.assumed import Assumed


def condition_I(bandit: Model, n: Horizon, utility: ObjectiveLike, fund: Number = 0) -> ConditionI:
    """Condition (I) of Theorem 4.1, E1 phi(u + X) >= E1 phi(u + Y), at each fund u held before a pull.

    If it holds, the theorem makes ``likeliest`` optimal. Its failure is no refutation at one fund and prior.
    With more arms, Y is any but the odd one. For laws with infinitely many payoffs it is decided at all real funds.

    >>> from exactbandit import Feldman
    >>> result = condition_I(Feldman("7/10", "2/5"), 2, lambda x: x == 1)
    >>> result.holds, result.failing
    (False, [1])
    """
    phi = read_utility(utility)
    problem = read_problem(bandit, n, phi, fund, infinite=True)
    if not (model := problem.bandit).finite:
        from .infinite_laws import ConditionAtAllFunds

        return ConditionAtAllFunds(problem)
    if model.two_laws is None:
        raise InputError("bandit: must have one odd arm among equals, and hypotheses that swap their laws")
    feldman = model.as_feldman()
    first, second = model.two_laws
    steps = [x for x in first if first[x] != 0 or second[x] != 0]
    if len(steps) > 1 or steps[0] != 0:
        within_limit("horizon", problem.horizon, MAX_FUNDS, "condition (I) on this bandit")
    totals = totals_up_to([steps], problem.horizon - 1) if problem.horizon else []
    within_limit("horizon", len(totals), MAX_FUNDS, "the number of funds at which to test condition (I)")
    funds = [problem.fund + total for total in totals]
    gaps = {u: add_scalars((first[x] - second[x]) * phi(u + x) for x in steps if first[x] != second[x]) for u in funds}

    @cache
    def domain() -> Assumed:
        from ..laws.assumed import Assumed

        return Assumed(problem.domain)

    def verdict(u: Scalar) -> bool | None:
        if not free_symbols([gaps[u]]):
            return sign(gaps[u]) >= 0
        if feldman is not None and feldman.assume and not free_symbols([rise := phi(u + 1) - phi(u)]):
            # The gap is (alpha - beta) * rise. Against the assumed order it holds only where alpha = beta.
            return True if sign(rise if feldman.assume == "alpha >= beta" else -rise) >= 0 else None
        signs = domain().signs(gaps[u])
        if -1 not in signs:
            return True
        return False if signs == {-1} else None

    return ConditionI(problem, gaps, {u: verdict(u) for u in funds})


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
