"""Condition (I) for laws with infinitely many payoffs."""

from __future__ import annotations

from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any

from sympy import S, oo

from ..base.errors import UndecidedError
from ..base.exact import answer
from ..base.signs import NEGATIVE, NONNEGATIVE
from ..base.symbols import from_sympy, to_sympy
from ..laws.argument import because
from ..laws.assumed import Assumed
from ..laws.gap import Gap, gap_at, gap_of
from ..laws.handed_back import apart
from ..laws.landmarks import funds_to_try
from ..laws.order import falls_short, laws_of
from ..laws.reals import signs_of_difference
from ..model.infinite_bandit import InfiniteFeldman
from ..model.problem import Problem
from ..model.real_utility import X, formula_of, shown
from ..model.utilities import AtLeast
from .condition_i import ConditionI

if TYPE_CHECKING:
    from ..display.table import Table


class ConditionAtAllFunds(ConditionI):
    """Condition (I) at every real fund. ``holds`` is True, False or None for undecided, and ``reason`` says why.

    ``failing`` has one fund at which it fails, if one was found, and ``gaps`` the gap there. ``gap`` is the gap as
    a formula in the fund u, where there is one.
    """

    def __init__(self, problem: Problem) -> None:
        bandit, self.problem = problem.bandit, problem
        assert isinstance(bandit, InfiniteFeldman) and problem.utility is not None
        self._laws, self._utility = laws_of(bandit), formula_of(problem.utility)
        domain, fund = Assumed(problem.domain), to_sympy(problem.fund)
        gap = gap_of(self._laws, self._utility, domain)
        self.least_fund = None
        """Where the utility has no value at low totals, the condition is about the funds from this one up."""
        if gap.growth is None and all(domain.at_least(law.support[0], S.Zero) for law in self._laws):
            least = domain.ordered(*(law.support[0] for law in self._laws))
            low = fund if least is None else fund + least[0]
            if (above := gap_of(self._laws, self._utility, domain, low, oo)).growth is not None:
                gap, self.least_fund = above, answer(problem.fund)
        self.gap = None if gap.formula is None else shown(gap.formula, "u")
        self.gaps: dict[Any, Any] = {} if gap.signs <= NONNEGATIVE else self._failure(gap, domain)
        self.failing, self.verdicts = list(self.gaps), dict.fromkeys(self.gaps, False)
        if gap.signs <= NONNEGATIVE:
            self.holds = True
        else:
            self.holds = False if self.failing else None
        self.reason = because(gap)
        if self.holds is None and isinstance(problem.utility, AtLeast) and falls_short(self._laws, domain):
            self.holds = False
            self.reason = f"for a threshold it says that F1 is stochastically at least F2, but {gap.reason}"
        elif self.failing:
            self.reason = "the gap is negative at that fund"
        elif self.holds is None and gap.growth is not None:
            self.reason += "; no fund was found at which it is sure to fail"

    def _failure(self, gap: Gap, domain: Assumed) -> dict[Any, Any]:
        """A fund at which the gap is negative throughout the domain, with the gap there."""
        if gap.growth is None:
            return {}
        fund = to_sympy(self.problem.fund)
        parts = [self._utility, *(p for law in self._laws for p in law.parameters.values())]
        numeric = not any(part.free_symbols - {X} for part in parts)
        own = fund if self.least_fund is not None or fund.is_number else S.Zero
        for u in dict.fromkeys(chain([own], funds_to_try(self._laws, self._utility, gap) if numeric else [])):
            if self.least_fund is not None and not domain.at_least(u, fund):
                continue
            found = gap_at(self._laws, self._utility, u, domain)
            if found is not None and signs_of_difference(found, S.Zero, domain) == NEGATIVE:
                return {answer(from_sympy(u)): apart(found, S.Zero, Fraction(0))[0]}
        return {}

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError(f"condition (I) is undecided: {self.reason}")
        return self.holds

    def table(self) -> Table:
        from ..display.law_tables import all_funds_table

        return all_funds_table(self)
