"""W, and the law of the total, for a strategy on a rational problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import accumulate
from operator import sub
from typing import Any, TypeAlias

from ..base.errors import LimitError, too_large
from ..base.numerators import to_fraction
from ..base.symbols import Scalar
from ..kernels.leader_law import leader_law, longest_law
from ..model.chances import add_scalars
from ..model.engine import Engine, choose
from ..model.feature import OBJECTIVES, Feature
from ..model.leader import Leader
from ..model.model import Counts
from ..model.problem import Problem
from ..model.rivals import Thompson
from ..model.strategies import split_opening
from . import array_scope as scope
from .array_costs import longest_tables
from .budget import following_job
from .following import longest_followed
from .forward import final_reach, reaches, total_law
from .optimum import is_two_armed_feldman, two_arms

Law: TypeAlias = dict[Fraction, Fraction]
"""{total: probability}, ascending, without the totals of probability zero."""

# Up to so many states, the walk is over before NumPy would have loaded.
FEW_STATES = 40_000

GENERAL = OBJECTIVES | Feature.KNOWN_ARM | Feature.TRUE_RATES | Feature.ASSUMPTIONS


def follows_the_leader(problem: Problem) -> bool:
    rule = problem.strategy
    return isinstance(rule, Leader) and (rule.is_myopic or rule.is_likeliest) and is_two_armed_feldman(problem)


def _true_rates(problem: Problem) -> tuple[Fraction, Fraction] | None:
    truth = problem.truth
    return None if truth is None else (truth.means[0][0], truth.means[1][0])


def _longest_leader_law(problem: Problem) -> int:
    return longest_law(*two_arms(problem), _true_rates(problem), up_to=problem.horizon)


def _leader_law(problem: Problem) -> Law:
    rule = problem.strategy
    assert isinstance(rule, Leader)
    kind = "myopic" if rule.is_myopic else "likeliest"
    chances = leader_law(*two_arms(problem), problem.horizon, kind, rule.ties, _true_rates(problem))
    return {Fraction(wins): p for wins, p in enumerate(chances) if p}


def _own_limit(problem: Problem) -> int:
    """No formula counts the states that a walk reaches, so it forecasts its work as it goes, and refuses by itself."""
    return problem.horizon


def _suits_arrays(problem: Problem) -> bool:
    """Whether arrays of exact numbers beat a walk over the states that are reached."""
    _, rule = split_opening(problem.strategy)
    if scope.reached_states(problem) <= FEW_STATES or isinstance(rule, Thompson) or problem.world.rules_out:
        return False
    at_once = scope.chooses_at_once(problem) or not rule.reads_counts
    return at_once and scope.fits_arrays(problem) and scope.plays_on_arrays(problem)


def _on_arrays(problem: Problem) -> bool:
    """Where the tables of lists would be too long, the walk may still find that few states are reached."""
    return _suits_arrays(problem) and (scope.fills_blocks(problem) or problem.horizon <= longest_tables(problem))


def _walked(problem: Problem) -> Mapping[Counts, Any]:
    try:
        return final_reach(problem)
    except LimitError as refusal:
        # The refusal knows only of the walk, so say how far arrays would go.
        if _suits_arrays(problem) and (longest := longest_followed(problem, exact=True)) > refusal.limit > 0:
            raise too_large("horizon", problem.horizon, longest, following_job(problem.strategy)) from None
        raise


def _reach_on_arrays(problem: Problem) -> Mapping[Counts, Any]:
    from .arrays.reach import exact_reach

    return exact_reach(problem)


REACH_ENGINES: list[Engine[Callable[[Problem], Mapping[Counts, Any]]]] = [
    Engine("forward pass on arrays", GENERAL, _on_arrays, partial(longest_followed, exact=True), _reach_on_arrays),
    Engine("forward pass", GENERAL, lambda p: not _on_arrays(p), _own_limit, _walked),
]


def last_reach(problem: Problem) -> Mapping[Counts, Any]:
    """The reach of the counts after n pulls, by the quickest way."""
    return choose(REACH_ENGINES, problem, following_job(problem.strategy)).run(problem)


LAW_ENGINES: list[Engine[Callable[[Problem], Law]]] = [
    Engine("Feldman's leader", OBJECTIVES | Feature.TRUE_RATES, follows_the_leader, _longest_leader_law, _leader_law),
    Engine(
        "the reach, weighed",
        GENERAL,
        lambda problem: not follows_the_leader(problem) or Feature.ASSUMPTIONS in problem.features,
        _own_limit,
        lambda problem: total_law(last_reach(problem), problem.world),
    ),
]


def law(problem: Problem) -> Law:
    """The law of the total payoff. The objective matters only to the optimal strategy."""
    return choose(LAW_ENGINES, problem, following_job(problem.strategy)).run(problem)


def expectation(law: Mapping[Fraction, Fraction], problem: Problem) -> Scalar:
    """The sum of p * utility(fund + total) over a law."""
    utility = problem.utility
    assert utility is not None
    return add_scalars(p * utility(problem.fund + total) for total, p in law.items())


def tails(law: Mapping[Fraction, Fraction]) -> Law:
    """{k: P(S >= k)} for each total k of an ascending law."""
    return dict(zip(law, accumulate(law.values(), sub, initial=Fraction(1)), strict=False))


def collected(problem: Problem, layers: Iterable[Mapping[Counts, Any]]) -> Scalar:
    """The expected rewards of some counts, given their reach."""
    return add_scalars(to_fraction(r) * problem.reward(counts) for reach in layers for counts, r in reach.items())


def _by_rewards(problem: Problem) -> Scalar:
    return collected(problem, reaches(problem) if problem.objective.running else [last_reach(problem)])


VALUE_ENGINES: list[Engine[Callable[[Problem], Scalar]]] = [
    Engine(
        "expectation over the law",
        GENERAL & ~OBJECTIVES,
        lambda problem: True,
        _own_limit,
        lambda problem: expectation(law(problem), problem),
    ),
    Engine("forward pass", GENERAL, lambda problem: True, _own_limit, _by_rewards),
]


def value(problem: Problem) -> Scalar:
    """W, exactly."""
    return choose(VALUE_ENGINES, problem, following_job(problem.strategy)).run(problem)
