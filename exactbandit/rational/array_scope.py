"""Which problems the engines on arrays take, and in which way. Nothing here loads NumPy."""

from __future__ import annotations

from math import comb

from ..base import limits
from ..model.beta_bandit import BetaBandit
from ..model.leader import Leader
from ..model.objectives import AboutTheBestArm, Discounted
from ..model.problem import Problem
from ..model.rivals import UCB, EpsilonGreedy, Gittins, Thompson
from ..model.strategies import Optimal, split_opening
from ..model.substitution import free_symbols
from .grid import grid_for
from .layout import Layout, count_states
from .solved import goal_of

# Totals in their own unit are this short, so that floats hold them exactly.
TOTAL_BITS = 40
# Parameters near 0 need more nodes than this for the trapezoidal rule, and then enclosures are quicker.
MOST_NODES = 30_000
# Blocks with more states than this, on average, are quicker than lists of the same states.
LARGE_BLOCK = 300
# With more hypotheses than this, weights are far quicker by the block.
MANY_HYPOTHESES = 30


def fits_arrays(problem: Problem) -> bool:
    bandit = problem.bandit
    largest = max(abs(x) for row in bandit.payoffs for x in row) * Layout(bandit).unit
    return bandit.arms >= 2 and largest * limits.MAX_TILED_HORIZON < 2**TOTAL_BITS


def has_numbers(problem: Problem) -> bool:
    """Whether the utility, if there is one, is free of symbols. One too long to tabulate is refused for its length."""
    if problem.utility is None or not problem.utility.may_have_symbols or problem.horizon > limits.MAX_TILED_HORIZON:
        return not free_symbols([problem.fund])
    return not free_symbols(problem.utilities.values())


def asks_best_arm(problem: Problem) -> bool:
    """Whether the strategy or the objective needs the chance that an arm is best."""
    return isinstance(split_opening(problem.strategy)[1], Thompson) or isinstance(problem.objective, AboutTheBestArm)


def knows_best_arm(problem: Problem) -> bool:
    """Whether that chance can be had in many states at once."""
    bandit = problem.bandit
    if not isinstance(bandit, BetaBandit) or bandit.arms == 2:
        return True
    return sum(map(sum, bandit.shapes)) <= limits.MAX_THOMPSON_SHAPE and grid_for(bandit, 0).size <= MOST_NODES


def rewards_at_once(problem: Problem) -> bool:
    """Whether the same is true of the objective."""
    if isinstance(problem.objective, AboutTheBestArm):
        return knows_best_arm(problem)
    return problem.utility is not None or isinstance(problem.objective, Discounted)


def chooses_at_once(problem: Problem) -> bool:
    """Whether it is true of the strategy. Any other is asked about each state or memory in turn."""
    _, rule = split_opening(problem.strategy)
    return isinstance(rule, Leader | EpsilonGreedy | UCB | Gittins | Optimal | Thompson)


def plays_on_arrays(problem: Problem) -> bool:
    _, rule = split_opening(problem.strategy)
    if isinstance(rule, Optimal):
        goal = goal_of(problem)
        return goal.objective.is_exact(goal.bandit) and has_numbers(goal)
    return not isinstance(rule, Thompson) or knows_best_arm(problem)


def explores(problem: Problem) -> bool:
    """Whether the strategy is known to reach nearly every state."""
    _, rule = split_opening(problem.strategy)
    return isinstance(rule, Thompson) or (isinstance(rule, EpsilonGreedy) and rule.epsilon > 0)


def may_miss_rewards(problem: Problem) -> bool:
    """Whether play may avoid a place where the objective is undefined. With equal payoffs every total can occur."""
    return problem.utility is None or problem.world.rules_out or len(set(problem.bandit.payoffs)) > 1


def fills_blocks(problem: Problem) -> bool:
    """Whether the forward pass takes whole blocks, and not lists of the states that are reached."""
    bandit, n, (_, rule) = problem.bandit, problem.horizon, split_opening(problem.strategy)
    if isinstance(rule, Optimal) or (isinstance(rule, Thompson) and isinstance(bandit, BetaBandit)):
        return True  # their choices are made by the block
    if not chooses_at_once(problem) or problem.world.rules_out:
        return False
    weighs_many = rule.reads_posterior and len(bandit.mixture) > MANY_HYPOTHESES
    return (explores(problem) or weighs_many) and count_states(bandit, n) > LARGE_BLOCK * comb(n + bandit.arms, n)


def reached_states(problem: Problem) -> int:
    """A rough bound on how many states the strategy reaches, or the optimal one solves."""
    bandit, n, (_, rule) = problem.bandit, problem.horizon, split_opening(problem.strategy)
    states = count_states(bandit, n)
    if not rule.reads_counts:
        states //= 1 + n // 4
    elif not chooses_at_once(problem) or explores(problem) or isinstance(rule, Optimal):
        return states
    return min(states, 2 * int(max(map(len, bandit.payoffs)) ** min(n, 64)))


def designs_in_floats(goal: Problem) -> bool:
    """Whether close calls are rare, so that floats decide nearly every state."""
    if not isinstance(goal.bandit, BetaBandit) or goal.bandit.rules_out:
        return False
    if goal.utility is None:
        return isinstance(goal.objective, Discounted) and goal.objective.geometric
    return goal.horizon > limits.MAX_TILED_HORIZON or len(set(goal.utilities.values())) == len(goal.utilities)
