"""V and W for laws with infinitely many payoffs, where integration gives them."""

from __future__ import annotations

from functools import partial, reduce

from sympy import Expr, S

from ..base.errors import InputError
from ..base.optional import all_known
from ..base.symbols import to_sympy
from ..model.infinite_bandit import InfiniteFeldman
from ..model.leader import Leader
from ..model.model import ROUNDING
from ..model.problem import Problem
from ..model.real_utility import X, formula_of
from ..model.strategies import Optimal, myopic, split_opening
from . import log_odds
from .assumed import Assumed
from .expectation import expectation
from .first_pull import first_choice, leading_share
from .real_line import at
from .reals import Enclosed, Real, combined, greater, greatest
from .two_pulls import two_pulls


def require_followed(problem: Problem, thresholds: bool = False) -> None:
    """Refuse an objective or a strategy that is defined by counts of outcomes."""
    _, rule = split_opening(problem.strategy)
    if problem.utility is None:
        raise InputError(f"utility: {problem.objective.name} needs finitely many payoffs; {ROUNDING}")
    # A strategy that is optimal for another objective would have to be worked out pull by pull.
    asked = (None,) if thresholds else (None, problem.objective)
    if not (isinstance(rule, Leader) or (isinstance(rule, Optimal) and rule.objective in asked)):
        raise InputError(f"strategy: {rule.name} needs finitely many payoffs; {ROUNDING}")


def walks(problem: Problem) -> bool:
    """Whether it is about the total payoff of two normal arms with one variance."""
    assert isinstance(problem.bandit, InfiniteFeldman) and problem.utility is not None
    return formula_of(problem.utility) == X and log_odds.applies(problem.bandit, Assumed(problem.domain))


def integrated_value(problem: Problem, domain: Assumed, exact: bool = True) -> Real | None:
    """W, which for the optimal strategy is V. None if it is out of reach."""
    bandit = problem.bandit
    assert isinstance(bandit, InfiniteFeldman) and problem.utility is not None
    utility, fund = formula_of(problem.utility), to_sympy(problem.fund)
    opening, rule = split_opening(problem.strategy)
    if problem.horizon == 0:
        return at(utility, fund)
    if problem.horizon == 1:
        return _one_pull(problem, bandit, utility, domain)
    if walks(problem):
        # Myopic play is optimal here, by DensityTheorems.likeliest_is_optimal and least_likely_is_optimal.
        leader = rule if isinstance(rule, Leader) else myopic
        total = log_odds.expected_total(
            bandit, opening, leader, problem.horizon, domain, exact or bool(problem.symbols)
        )
        return None if problem.symbols and isinstance(total, Enclosed) else combined((S.One, fund), (S.One, total))
    return _two_pulls(problem, bandit, utility) if problem.horizon == 2 and not problem.symbols else None


def _two_pulls(problem: Problem, bandit: InfiniteFeldman, utility: Expr) -> Real | None:
    opening, rule = split_opening(problem.strategy)
    prior, domain = [to_sympy(p) for p in bandit.prior], Assumed()
    leader = rule if isinstance(rule, Leader) else None
    if opening:
        shares = {opening[0]: S.One}
    elif leader:
        shares = first_choice(bandit, leader, domain)
    else:
        shares = {prior.index(p): S.One for p in prior}  # arms with one prior are alike
    second = opening[1] if opening[1:] else leader
    fund = to_sympy(problem.fund)
    values = all_known(two_pulls(bandit.families, prior, utility, fund, arm, second) for arm in shares)
    if values is None:
        return None
    return combined(*zip(shares.values(), values, strict=True)) if opening or leader else greatest(values)


def _one_pull(problem: Problem, bandit: InfiniteFeldman, utility: Expr, domain: Assumed) -> Real | None:
    odd, other = (expectation(law, utility, to_sympy(problem.fund), domain) for law in bandit.families)
    if odd is None or other is None:
        return None
    if problem.symbols and (isinstance(odd, Enclosed) or isinstance(other, Enclosed)):
        return None

    def worth(share: Expr) -> Real:
        return combined((share, odd), (1 - share, other))

    opening, rule = split_opening(problem.strategy)
    if opening:
        return worth(to_sympy(bandit.prior[opening[0]]))
    if isinstance(rule, Leader):
        return worth(leading_share(bandit, rule, domain))
    return reduce(partial(greater, domain=domain), (worth(to_sympy(share)) for share in dict.fromkeys(bandit.prior)))
