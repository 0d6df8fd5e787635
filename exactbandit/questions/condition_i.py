"""The paper's condition (I), at each fund that can be held before a pull."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from ..base.enclosures import sign
from ..base.errors import InputError, UndecidedError, within_limit
from ..base.exact import answer
from ..base.limits import MAX_FUNDS
from ..base.numbers import Horizon, Number
from ..base.shown import Report
from ..base.symbols import Scalar
from ..model.chances import add_scalars
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.substitution import free_symbols
from ..model.totals import totals_up_to
from ..model.utilities import read_utility
from .arguments import read_problem

if TYPE_CHECKING:
    from ..display.table import Table
    from ..laws.assumed import Assumed


class ConditionI(Report):
    """``gaps[u]`` is E1 phi(u + X) - E1 phi(u + Y), and ``failing`` lists the u at which that is negative.

    ``holds`` is True or False, or None when the answer depends on the values of symbols.
    """

    def __init__(self, problem: Problem, gaps: Mapping[Scalar, Scalar], verdicts: Mapping[Scalar, bool | None]) -> None:
        self.problem = problem
        self.gaps = {answer(u): answer(gap) for u, gap in gaps.items()}
        self.verdicts = {answer(u): verdict for u, verdict in verdicts.items()}
        self.failing = [u for u, verdict in self.verdicts.items() if verdict is False]
        self.holds: bool | None = not self.failing
        if self.holds and None in verdicts.values():
            self.holds = None

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError("condition (I) depends on the values of the symbols; see .gaps")
        return self.holds

    def table(self) -> Table:
        from ..display.answer_tables import condition_table

        return condition_table(self)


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
        from .condition_at_all_funds import ConditionAtAllFunds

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
