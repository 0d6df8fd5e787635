"""What the engines on arrays cost, in nanoseconds of a fast core and in bytes, and so up to what horizon they go."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import comb, log2
from typing import NamedTuple

from ..base import limits
from ..kernels.costs import last_to_fit
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.feature import Feature
from ..model.objectives import Discounted
from ..model.problem import Problem
from ..model.rivals import EpsilonGreedy, Gittins, Thompson
from ..model.strategies import Optimal, split_opening
from .array_scope import asks_best_arm, chooses_at_once, designs_in_floats, explores, knows_best_arm, rewards_at_once
from .budget import EFFORT_NANOSECONDS
from .capacity import bits_per_pull, layout_of
from .grid import grid_for
from .layout import count_states
from .rewards import by_state
from .solved import goal_of

# Underflow stays negligible while a strategy has at most 2^HISTORY_BITS histories.
HISTORY_BITS = 850
# The address space that each library takes, with its threads.
NUMPY_BYTES = 2 * 10**8
NUMBA_BYTES = 8 * 10**8
# The time that each takes to load.
NUMPY_NANOSECONDS = 7 * 10**7
NUMBA_NANOSECONDS = 4 * 10**8


class Size(NamedTuple):
    """The states and blocks of a horizon, in all and after the last pull."""

    n: int
    states: float
    blocks: float
    last: float


def kept_states(problem: Problem) -> int:
    """About how many states Bellman's recursion takes."""
    return int(count_states(problem.bandit, problem.horizon) * _kept_share(problem))


def _kept_share(problem: Problem) -> Fraction:
    """Of blocks that differ only by swapping equal arms, one is kept. Their share falls little after some pulls."""
    layout, arms, n = layout_of(problem), problem.bandit.arms, min(problem.horizon, 30)
    return Fraction(sum(layout.census(n, states=False)), comb(n + arms, arms))


def _maximum_cost(problem: Problem, size: Size, runs: int) -> tuple[float, float]:
    time = (3 * size.states + 10_000 * size.blocks) * problem.bandit.arms + _reward_time(problem, size)
    return runs * time, 32 * size.last


def longest_maximum(problem: Problem, runs: int = 1) -> int:
    return _longest(problem, partial(_maximum_cost, problem, runs=runs), _kept_share(problem))


def maximum_time(problem: Problem, runs: int) -> float:
    """With the loading of NumPy. It is compared with other times only while layers fit the cache, which halves it."""
    size = _size(problem, problem.horizon, _kept_share(problem))
    return NUMPY_NANOSECONDS + _maximum_cost(problem, size, runs)[0] / 2


def tiled_time(problem: Problem, runs: int) -> float:
    """With the loading of Numba."""
    return NUMBA_NANOSECONDS + _tiled_cost(problem, problem.horizon, runs)[0]


def longest_tables(problem: Problem) -> int:
    """For lists, whose tables may take a tenth of the time allowed."""
    return _longest(problem, lambda size: (0.9 * limits.MAX_ARRAY_NANOSECONDS, 0))


def longest_on_blocks(problem: Problem, exact: bool, truths: int) -> int:
    bandit, (_, rule) = problem.bandit, split_opening(problem.strategy)
    hypotheses = len(bandit.mixture) if rule.reads_posterior else 0

    def cost(size: Size) -> tuple[float, float]:
        nodes = _nodes(problem, size.n) if isinstance(rule, Thompson) else 0
        per_state = _adding_time(problem, size.n, exact) + hypotheses / 4 + nodes / 8
        time = (per_state * size.states + (50_000 + 30 * nodes * bandit.arms) * size.blocks) * bandit.arms
        time += _index_time(problem) * size.n**2
        time += _reward_time(problem, size) + size.last * (20_000 if exact else 30 * truths)
        return time, size.last * (1000 + 4 * size.n if exact else 64) + size.states * bandit.arms / 8

    if not isinstance(rule, Optimal):
        return _longest(problem, cost)
    # It reaches few of the blocks, if there are many arms.
    goal = goal_of(problem)
    longest = _longest(problem, cost, _kept_share(goal) if bandit.arms > 2 else Fraction(1))
    return longest if designs_in_floats(goal) else min(longest, longest_exact_design(goal))


def listed_cost(problem: Problem, exact: bool) -> Callable[[int, int, bool], tuple[float, int]]:
    """From a pull's time, its number of states and whether their keys are long, to its effort and its bytes."""
    bandit, (_, rule) = problem.bandit, split_opening(problem.strategy)
    pulled = bandit.arms if explores(problem) else 1
    choosing = bandit.arms * (6 + (len(bandit.mixture) if rule.reads_posterior else 0))
    is_asked = rule.reads_counts and not chooses_at_once(problem)
    if is_asked:
        choosing += rule.effort * EFFORT_NANOSECONDS // 2
    arrivals = pulled * max(map(len, bandit.payoffs))

    # Floats have the time of any job on arrays. Exact numbers have that of a walk, and are then weighed one by one.
    unit = EFFORT_NANOSECONDS if exact else limits.MAX_ARRAY_NANOSECONDS / limits.MAX_WALK_EFFORT
    if not (exact or is_asked) and isinstance(problem.world, Bandit) and len(problem.world.prior) <= bandit.arms:
        unit *= 4  # with few hypotheses most states are dropped in the end, which the first pulls do not show

    def cost(time: int, states: int, long_keys: bool) -> tuple[float, int]:
        per_state = choosing + 10 * arrivals + pulled * _adding_time(problem, time, exact) / (4 if exact else 1)
        held = 16 * bandit.arms + arrivals * (100 + time // 4 if exact else 16) + (200 if is_asked else 0)
        if long_keys:
            per_state, held = per_state + 150 * (bandit.arms + arrivals), held + 20 * (bandit.arms + arrivals)
        return (states * per_state + 2 * _index_time(problem) * time) / unit, states * held

    return cost


def _adding_time(problem: Problem, pulls: int, exact: bool) -> int:
    """For one arm of one state."""
    _, rule = split_opening(problem.strategy)
    return (300 + 3 * pulls) * (5 if isinstance(rule, EpsilonGreedy) else 1) if exact else 15


def _index_time(problem: Problem) -> float:
    """The time that Gittins indices take, over the square of the horizon."""
    _, rule = split_opening(problem.strategy)
    return 20 / max(float(1 - rule.discount), 1e-6) ** 2 + 100_000 if isinstance(rule, Gittins) else 0


def _nodes(problem: Problem, n: int) -> int:
    """Those of the trapezoidal rule, if that gives the chance that an arm is best."""
    bandit = problem.bandit
    if isinstance(bandit, BetaBandit) and bandit.arms > 2 and knows_best_arm(problem):
        return grid_for(bandit, n).size
    return 0


def longest_exact_design(goal: Problem, reward_bits: int = 0) -> int:
    bandit = goal.bandit
    growth = bits_per_pull(bandit) + 1
    if isinstance(goal.objective, Discounted):
        growth += max(d.denominator.bit_length() for d in goal.objective.parameters)
    each = by_state(goal)

    def cost(size: Size) -> tuple[float, float]:
        bits, weighed = reward_bits + size.n * growth, size.states if goal.objective.running else size.last
        time = (size.states * (120 + bits / 16) + 20_000 * size.blocks) * bandit.arms
        time += weighed * (200_000 if each else 200 * (len(bandit.mixture) + 2) * (1 + (bits / 700) ** 1.5))
        return time, size.last * (200 + bits) + size.states * bandit.arms / 8

    return _longest(goal, cost, _kept_share(goal))


def _tiled_cost(problem: Problem, n: int, runs: int) -> tuple[float, float]:
    hypotheses, growth = len(problem.bandit.mixture), bits_per_pull(problem.bandit)
    time = n**4 / 100 + 700 * n * n + hypotheses * (n**3 / 4 + n * n * growth * (1 + growth / 100))
    # The edges along the wins, a few along the losses, and the arms' weights.
    return runs * time, NUMPY_BYTES + NUMBA_BYTES + 8 * (n + 16) ** 3 / 6 + (400 + 32 * hypotheses) * n * n


def longest_tiled(problem: Problem, runs: int = 1) -> int:
    cost = partial(_tiled_cost, problem, runs=runs)
    return last_to_fit(cost, limits.MAX_ARRAY_NANOSECONDS, min(problem.horizon, limits.MAX_TILED_HORIZON))


def _reward_time(problem: Problem, size: Size) -> float:
    objective = problem.objective
    if rewards_at_once(problem):
        nodes = _nodes(problem, size.n) if objective.feature is Feature.BEST_ARM_OBJECTIVE else 0
        return (size.states if objective.running else size.last) * (20 + len(problem.world.mixture) + nodes)
    return size.last * (100_000 if objective.is_exact(problem.world) else 5_000_000)


def _size(problem: Problem, n: int, share: Fraction) -> Size:
    arms, every = problem.bandit.arms, sum(map(len, problem.bandit.payoffs))
    whole = comb(n + every, every), comb(n + arms, arms), comb(n + every - 1, every - 1)
    return Size(n, *(float(min(count, 10**100) * share) for count in whole))


def _longest(problem: Problem, cost: Callable[[Size], tuple[float, float]], share: Fraction = Fraction(1)) -> int:
    outcomes = list(map(len, problem.bandit.payoffs))

    def at(n: int) -> tuple[float, float]:
        time, memory = cost(_size(problem, n, share))
        # Each arm's counts are listed once, with their likelihoods.
        columns = len(problem.bandit.mixture) + (2 * _nodes(problem, n) if asks_best_arm(problem) else 0)
        listed = min(sum(comb(n + count, count) for count in outcomes), 10**30)
        return time + (3000 + 20 * columns) * listed, NUMPY_BYTES + memory + (300 + 8 * columns) * listed

    most_pulls = int(HISTORY_BITS / log2(max(2, *outcomes)))
    return last_to_fit(at, limits.MAX_ARRAY_NANOSECONDS, min(problem.horizon, most_pulls))
