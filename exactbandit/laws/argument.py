"""Why the Coq proof of the main theorem makes a strategy optimal, in words that name each theorem used."""

from __future__ import annotations

from typing import NamedTuple

import sympy
from sympy import Expr, oo

from ..base.signs import ZERO
from ..base.symbols import to_sympy
from ..base.writing import write_scalar
from ..model.bandit import Bandit
from ..model.leader import Leader
from ..model.problem import Problem
from ..model.real_utility import X, formula_of, shown
from ..model.strategies import split_opening
from ..model.utility import indicator
from .assumed import Assumed
from .gap import Gap, gap_of
from .order import Laws, laws_of, lead

_LEVEL = sympy.Dummy("k", real=True)
_MEANS = {1: "F1 has the greater mean", -1: "F1 has the smaller mean", 0: "the means are equal"}


class Argument(NamedTuple):
    holds: bool
    text: str
    """Sentences if it holds, and otherwise a clause that says what is missing."""
    every_horizon: bool = True


def argue(problem: Problem, thresholds: bool) -> Argument:
    """For the problem's utility, or for every threshold. The bandit must have one odd arm among equals."""
    bandit = problem.bandit
    assert isinstance(bandit, Bandit) and problem.utility is not None
    laws, domain = laws_of(bandit), Assumed(problem.domain)
    utility = indicator(X >= _LEVEL) if thresholds else formula_of(problem.utility)
    whole = _argue(problem, laws, utility, domain, -oo, oo)
    low, high = _reachable(problem, laws, domain)
    if whole.holds or thresholds or (low, high) == (-oo, oo) or low == high:
        return whole
    within = _argue(problem, laws, utility, domain, low, high)
    if not within.holds:
        return within
    sides = [(word, end) for word, end in (("below", low), ("above", high)) if end not in (-oo, oo)]
    beyond = " or ".join(f"{word} {write_scalar(end)}" for word, end in sides)
    text = f"No final fund is {beyond}, so the utility may be taken to be constant there. {within.text}"
    return Argument(True, text, every_horizon=False)


def _reachable(problem: Problem, laws: Laws, domain: Assumed) -> tuple[Expr, Expr]:
    """Bounds on the fund after any number of pulls from 1 to the horizon."""

    def end(side: int, first: Expr, second: Expr) -> Expr:
        pair = domain.ordered(first, second)
        if pair is None or oo in pair:
            return side * oo
        furthest = pair[1]
        if domain.at_least(sympy.S.Zero, furthest):
            return to_sympy(problem.fund) + side * furthest
        if problem.horizon == 1 or domain.at_least(furthest, sympy.S.Zero):
            return to_sympy(problem.fund) + side * problem.horizon * furthest
        return side * oo

    return end(-1, *(-law.support[0] for law in laws)), end(1, *(law.support[1] for law in laws))


def _argue(problem: Problem, laws: Laws, utility: Expr, domain: Assumed, low: Expr, high: Expr) -> Argument:
    file = "FiniteTheorems" if problem.bandit.finite else "DensityTheorems"
    _, rule = split_opening(problem.strategy)
    gap = gap_of(laws, utility, domain, low, high)
    if gap.growth is None:
        return Argument(False, gap.reason)
    integrable = "" if problem.bandit.finite else f" The utility is integrable by {file}.{gap.growth}."
    if problem.asks_for_optimum:
        return Argument(True, f"An optimal strategy exists by the Coq theorem {file}.bellman_equation.{integrable}")
    if not isinstance(rule, Leader) or not (rule.is_likeliest or rule.is_myopic) or not _opens_well(problem, domain):
        if gap.signs <= ZERO:
            return Argument(True, _case("", 0, gap, file, myopic=False) + integrable)
        return Argument(False, "the strategy is not known to pull a likeliest arm, or a least likely one, throughout")
    cases = sorted(domain.signs(lead(laws)), reverse=True) if rule.is_myopic else [1]
    sentences = []
    for side in cases:
        if len(cases) > 1:
            here, where = gap_of(laws, utility, domain.where(lead(laws), side), low, high), f"where {_MEANS[side]}, "
        else:
            here, where = gap, f"{_MEANS[side]}, so " if rule.is_myopic else ""
        if not here.signs <= {0, side}:
            needs = {1: "condition (I)", -1: "condition (I) reversed", 0: "equality in condition (I)"}[side]
            return Argument(False, f"{where}the strategy needs {needs}, but {here.reason}")
        sentences.append(_case(where, side, here, file, rule.is_myopic))
    lots = " Each outcome of the lots that break ties is a tie rule." if rule.ties == "even" else ""
    return Argument(True, " ".join(sentences) + integrable + lots)


def _opens_well(problem: Problem, domain: Assumed) -> bool:
    """Whether there is no forced pull, but for one first pull of a likeliest arm before likeliest play."""
    opening, rule = split_opening(problem.strategy)
    if not opening:
        return True
    assert isinstance(problem.bandit, Bandit) and isinstance(rule, Leader)
    prior = [to_sympy(p) for p in problem.bandit.prior]
    return len(opening) == 1 and rule.is_likeliest and all(domain.at_least(prior[opening[0]], p) for p in prior)


def _case(where: str, side: int, gap: Gap, file: str, myopic: bool) -> str:
    if side == 0:
        text = where.replace(", so ", ", and ") + _indifferent(gap)
    else:
        arm, theorem = ("likeliest", "likeliest") if side > 0 else ("least likely", "least_likely")
        plays = f"{where}myopic play" if myopic else "the strategy"
        condition = "Condition (I)" if side > 0 else "Condition (I) reversed"
        text = (
            f"{plays} pulls an arm that is {arm} to have the law F1. {condition} holds at every real fund, "
            f"since {because(gap)}. The Coq theorem {file}.{theorem}_is_optimal then applies."
        )
    return text[0].upper() + text[1:]


def _indifferent(gap: Gap) -> str:
    return (
        f"condition (I) is an equality at every real fund, since {because(gap)}. "
        "So all strategies have one value, by induction on n; that step is not in Coq."
    )


def because(gap: Gap) -> str:
    """The reason, with the formula if that is the reason."""
    if gap.by_formula and gap.formula is not None:
        return f"{gap.reason}, namely {write_scalar(shown(gap.formula, 'u'))} at the fund u"
    return gap.reason
