"""V for a rational problem: the Bellman maximum itself, with no theorem assumed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, log
from typing import Any

from ..base.limits import (
    MAX_BETA_TAILS_HORIZON,
    MAX_IRRATIONAL_HORIZON,
    MAX_SYMBOLIC_HISTORIES,
    MAX_TABULATED_HORIZON,
)
from ..base.progress import progress
from ..base.symbols import Scalar, to_sympy
from ..kernels import beta, feldman, one_armed
from ..model.beta_bandit import BetaBandit
from ..model.chances import add_scalars
from ..model.engine import Engine, choose
from ..model.feature import OBJECTIVES, Feature
from ..model.problem import Problem
from ..model.strategies import optimal
from ..model.substitution import has_unknowns
from ..model.utilities import AtLeast, Total
from .capacity import layout_of, longest_induction
from .induction import Induction
from .layout import Pulls
from .rewards import rewards_of
from .solution import induced_optimum

GENERAL = OBJECTIVES | Feature.KNOWN_ARM | Feature.ASSUMPTIONS


def is_two_armed_feldman(problem: Problem) -> bool:
    return problem.bandit.arms == 2 and problem.bandit.as_feldman() is not None


def two_arms(problem: Problem) -> tuple[Fraction, Fraction, Fraction]:
    """Its alpha, beta and xi."""
    bandit = problem.bandit.as_feldman()
    assert bandit is not None
    return bandit.alpha, bandit.beta, bandit.prior[0]


def two_beta_arms(problem: Problem) -> Any:
    """The two pairs (a, b) if the bandit has just two Beta arms, and else None."""
    bandit = problem.bandit
    return bandit.shapes if isinstance(bandit, BetaBandit) and len(bandit.shapes) == bandit.arms == 2 else None


def is_threshold(problem: Problem) -> bool:
    return isinstance(problem.objective, AtLeast) and isinstance(problem.fund, Fraction)


def wins_needed(problem: Problem) -> int:
    """For a threshold, the wins that take the fund to it."""
    assert isinstance(problem.objective, AtLeast)
    return ceil(problem.objective.k - problem.fund if problem.fund else problem.objective.k)


def is_one_armed_total(problem: Problem) -> bool:
    bandit = problem.bandit
    return isinstance(problem.objective, Total) and isinstance(bandit, BetaBandit) and len(bandit.shapes) == 1


def _one_arm(problem: Problem) -> tuple[tuple[Fraction, Fraction], Fraction]:
    """The Beta arm's prior, and the greatest known rate, the only one worth pulling."""
    assert isinstance(problem.bandit, BetaBandit)
    return problem.bandit.shapes[0], max(problem.bandit.known_rates, default=Fraction(0))


def _table(problem: Problem) -> list[Fraction]:
    return list(problem.utilities.values())


def _rational_table(problem: Problem) -> bool:
    """A table too long to make counts as rational, so that the refusal comes from the engine that goes furthest."""
    return problem.horizon > MAX_TABULATED_HORIZON or all(isinstance(value, Fraction) for value in _table(problem))


def _longest_feldman_table(problem: Problem) -> int:
    parameters, n = two_arms(problem), min(problem.horizon, MAX_TABULATED_HORIZON)
    if isinstance(problem.objective, Total):
        return feldman.longest_total(*parameters, up_to=n)
    if n == problem.horizon:
        return feldman.longest_table(*parameters, _table(problem))
    return feldman.longest_utility(*parameters, up_to=n)


def _has_symbols(problem: Problem) -> bool:
    return problem.utility is not None and has_unknowns(problem.utilities.values())


def _by_induction(problem: Problem) -> Scalar | None:
    if _has_symbols(problem):
        return _written_with_max(problem)
    if problem.horizon > MAX_IRRATIONAL_HORIZON and problem.utility is not None and not _rational_table(problem):
        return None
    return induced_optimum(problem)


def _longest_by_induction(problem: Problem) -> int:
    longest = longest_induction(problem)
    if longest == problem.horizon and _has_symbols(problem):
        return int(log(MAX_SYMBOLIC_HISTORIES, max(2, sum(map(len, problem.bandit.payoffs)))))
    return longest


def _written_with_max(problem: Problem) -> Scalar:
    """The recursion written out with sympy's Max, whose size grows with the unmerged tree."""
    import sympy

    def best(_: Pulls, by_arm: list[list[Any]]) -> list[Any]:
        return [sympy.Max(*set(entries), evaluate=False) for entries in zip(*by_arm, strict=True)]

    induction = Induction(layout_of(problem), problem.horizon)
    rewards = rewards_of(problem, induction)
    shares = {total: to_sympy(value) / rewards.denominator for total, value in rewards.values.items()}
    return add_scalars([induction.start(partial(rewards.block, shares), best)])


OPTIMUM_ENGINES: list[Engine[Callable[[Problem], Scalar | None]]] = [
    Engine(
        "Feldman's two arms, one threshold",
        Feature.NONE,
        lambda p: is_threshold(p) and is_two_armed_feldman(p),
        lambda p: feldman.longest_tail(*two_arms(p), wins_needed(p), up_to=p.horizon),
        lambda p: feldman.optimal_tail(*two_arms(p), p.horizon, wins_needed(p)),
    ),
    Engine(
        "Feldman's two arms, any rational utility",
        Feature.NONE,
        lambda p: not is_threshold(p) and is_two_armed_feldman(p) and _rational_table(p),
        _longest_feldman_table,
        lambda p: feldman.optimal_utility(*two_arms(p), _table(p)),
    ),
    Engine(
        "two Beta arms, any rational utility",
        Feature.NONE,
        lambda p: bool(two_beta_arms(p)) and _rational_table(p),
        lambda p: beta.longest_utility(two_beta_arms(p), up_to=min(p.horizon, MAX_TABULATED_HORIZON)),
        lambda p: beta.optimal_utility(two_beta_arms(p), _table(p)),
    ),
    Engine(
        "one Beta arm beside known arms, total wins",
        Feature.KNOWN_ARM,
        is_one_armed_total,
        lambda p: one_armed.longest_total(*_one_arm(p), up_to=p.horizon),
        lambda p: p.fund + one_armed.optimal_total(*_one_arm(p), p.horizon),
    ),
    Engine("general recursion", GENERAL, lambda p: True, _longest_by_induction, _by_induction),
]


def unplayed(problem: Problem) -> Problem:
    """The problem whose W is V."""
    return problem if problem.asks_for_optimum else replace(problem, strategy=optimal, truth=None)


def optimum(problem: Problem) -> Scalar | None:
    """V exactly, or None if it is irrational and no exact expression is at hand."""
    problem = unplayed(problem)
    if Feature.IRRATIONAL_CHANCES in problem.features or _past_exact_expressions(problem):
        return None
    return choose(OPTIMUM_ENGINES, problem, "the optimal strategy of this bandit").run(problem)


def _past_exact_expressions(problem: Problem) -> bool:
    if problem.horizon <= MAX_IRRATIONAL_HORIZON or problem.utility is None or is_threshold(problem):
        return False
    if not (is_two_armed_feldman(problem) or two_beta_arms(problem)):
        return False  # the general recursion judges its size before the utility is tabulated
    return not _rational_table(problem) and not _has_symbols(problem)


def _each_threshold(problem: Problem) -> dict[Fraction, Scalar]:
    totals = problem.totals
    return {k: optimum(replace(problem, objective=AtLeast(k))) for k in progress(totals, "thresholds")}


def _longest_for_each_threshold(problem: Problem) -> int:
    if two_beta_arms(problem):
        return beta.longest_utility(two_beta_arms(problem), up_to=MAX_BETA_TAILS_HORIZON)
    payoffs = len(set().union(*problem.bandit.payoffs))
    return longest_induction(problem, runs=lambda n: n * (payoffs - 1) + 1)


TAILS_ENGINES: list[Engine[Callable[[Problem], dict[Fraction, Scalar]]]] = [
    Engine(
        "Feldman's two arms, all thresholds",
        Feature.NONE,
        is_two_armed_feldman,
        lambda p: feldman.longest_tails(*two_arms(p), up_to=p.horizon),
        lambda p: {Fraction(k): tail for k, tail in enumerate(feldman.optimal_tails(*two_arms(p), p.horizon))},
    ),
    Engine("each threshold in turn", GENERAL, lambda p: True, _longest_for_each_threshold, _each_threshold),
]


def optimal_tails(problem: Problem) -> dict[Fraction, Scalar]:
    """{k: the greatest P(S_n >= k)} for every sum k of n payoffs."""
    return choose(TAILS_ENGINES, problem, "all optimal tails of this bandit").run(problem)
