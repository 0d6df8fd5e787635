"""The engines that answer in floats. Each says how large its error will be before it does the work.

They leave small jobs to the exact engines, which finish those before NumPy would have loaded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from ..base.errors import InputError, LimitError, too_large
from ..base.limits import MAX_TILED_HORIZON
from ..base.progress import progress
from ..kernels import feldman
from ..model.bandit import Bandit
from ..model.engine import Engine, able
from ..model.feature import Feature
from ..model.problem import Problem
from ..model.thompson_chances import QUICK_SIZE
from ..model.utilities import AtLeast, Total
from . import array_costs as costs
from . import array_scope as scope
from .characteristics import Bounds, Characteristics
from .following import longest_followed
from .forward import stays_narrow
from .layout import count_states
from .optimum import is_one_armed_total, is_threshold, is_two_armed_feldman, two_arms, two_beta_arms, wins_needed
from .played import follows_the_leader
from .rewards import by_state

if TYPE_CHECKING:
    from .arrays.float_play import FloatPlay

Answer = TypeVar("Answer")

# Up to so many states, the general recursion takes about as long as loading NumPy, and so does the walk.
FEW_TO_MAXIMISE = 400_000
FEW_TO_FOLLOW = 25_000
# That is so many times fewer if each state needs a reward of its own, or a choice among all arms.
SLOW_STATE = 10
# Up to this horizon the exact kernel for the law of Feldman's leader is as quick as floats.
LEADER_HORIZON = 150
# What the exact kernel for any utility on two arms takes for a state, at the horizons where floats overtake it.
KERNEL_NANOSECONDS = 40
# No answer in floats has more digits, unless its objective is tiny.
FLOAT_DIGITS = 15


class Quote(NamedTuple, Generic[Answer]):
    """Work that is not yet done. Each pair of bounds in its answer will be at most twice the error apart."""

    error: Fraction
    run: Callable[[], Answer]


FloatEngine: TypeAlias = Engine[Callable[[Problem], Quote[Answer]]]


def widest(digits: int) -> Fraction:
    """How far apart bounds may be, so that even the difference of two intervals has its digits."""
    return Fraction(3, 10 ** (digits + 1))


def fastest(
    engines: Sequence[FloatEngine[Answer]], problem: Problem, digits: int, exactly: Callable[[], Answer], job: str
) -> Answer:
    """The answer of the first engine that can give so many digits, and otherwise the exact one."""

    @cache
    def reach(engine: FloatEngine[Answer]) -> int:
        return engine.longest(problem)

    def quotes() -> Iterator[Quote[Answer]]:
        fitting = (engine for engine in able(engines, problem) if problem.horizon <= reach(engine))
        return (_past_underflow(partial(engine.run, problem)) for engine in fitting)

    if digits <= FLOAT_DIGITS:
        try:
            enough = next((quote for quote in quotes() if 2 * quote.error <= widest(digits)), None)
        except InputError as fault:
            # Floats scale the objective beforehand, and the exact pass asks for it only where play goes.
            if not isinstance(fault, LimitError) and scope.may_miss_rewards(problem):
                with suppress(LimitError):
                    return exactly()
            raise
        if enough is not None:
            return _past_underflow(enough.run)
    try:
        return exactly()
    except LimitError as refusal:
        # The refusal knows only of exact arithmetic, so say what floats could do.
        for quote in quotes():
            if fewer := [d for d in range(1, min(digits, FLOAT_DIGITS + 1)) if 2 * quote.error <= widest(d)]:
                raise too_large("digits", digits, max(fewer), f"{job} at this horizon") from None
        longest = max(map(reach, able(engines, problem)), default=0)
        if digits <= FLOAT_DIGITS and problem.horizon > longest > refusal.limit > 0:
            raise too_large("horizon", problem.horizon, longest, job) from None
        raise


def _past_underflow(work: Callable[[], Answer]) -> Answer:
    """The error bounds allow for underflow, so it is no error, whatever the caller has told NumPy."""
    import numpy

    with numpy.errstate(under="ignore"):
        return work()


def _in_floats(problem: Problem) -> FloatPlay:
    from .arrays.float_play import FloatPlay

    return FloatPlay(problem)


def _is_worth_it(problem: Problem, states: int, few: int) -> bool:
    if _has_long_chances(problem):
        few = 0 if problem.bandit.arms == 2 else 30  # the trapezoidal rule takes as long as a few of them
    elif Feature.IRRATIONAL_CHANCES in problem.features:
        few //= SLOW_STATE**2
    return states > few and scope.fits_arrays(problem)


def _has_long_chances(problem: Problem) -> bool:
    """Whether even one exact chance that an arm is best takes a while."""
    return scope.asks_best_arm(problem) and sum(map(sum, problem.bandit.shapes)) > QUICK_SIZE


def _kernel_time(problem: Problem) -> float:
    """The nanoseconds that an exact kernel would take for V, or infinity if there is none."""
    if is_one_armed_total(problem):
        return 0
    if is_two_armed_feldman(problem) and is_threshold(problem):
        return feldman.tail_time(*two_arms(problem), problem.horizon, wins_needed(problem))
    if is_two_armed_feldman(problem) and isinstance(problem.objective, Total):
        return feldman.total_time(*two_arms(problem), problem.horizon)
    if problem.utility is not None and (is_two_armed_feldman(problem) or two_beta_arms(problem)):
        return KERNEL_NANOSECONDS * count_states(problem.bandit, problem.horizon)
    return inf


def _float_time(problem: Problem, runs: int) -> float:
    return costs.tiled_time(problem, runs) if _tiles(problem, runs) else costs.maximum_time(problem, runs)


def _tiles(problem: Problem, runs: int = 1) -> bool:
    """Whether the tiled kernel takes the problem, and makes up for loading Numba."""
    if problem.bandit.arms != 2 or not problem.bandit.bernoulli or problem.utility is None:
        return False
    return problem.horizon > MAX_TILED_HORIZON or costs.tiled_time(problem, runs) < costs.maximum_time(problem, runs)


def _maximises(problem: Problem) -> bool:
    few = FEW_TO_FOLLOW // SLOW_STATE if by_state(problem) else FEW_TO_MAXIMISE
    if not _is_worth_it(problem, costs.kept_states(problem), few):
        return False
    if problem.horizon > MAX_TILED_HORIZON:
        return True  # only to be named in a refusal
    return _float_time(problem, 1) < _kernel_time(problem) and scope.has_numbers(problem)


def _optimum(problem: Problem, tiled: bool) -> Quote[Bounds]:
    from .arrays.float_optimum import FloatOptimum

    job = FloatOptimum(problem)
    return Quote(job.error, job.in_tiles if tiled else job.on_arrays)


def _optimal_tails(problem: Problem, tiled: bool) -> Quote[dict[Fraction, Bounds]]:
    totals = problem.totals

    def quote(k: Fraction) -> Quote[Bounds]:
        return _optimum(replace(problem, objective=AtLeast(k)), tiled)

    # Every threshold has the error of the last, or less.
    return Quote(quote(totals[-1]).error, lambda: {k: quote(k).run() for k in progress(totals, "thresholds")})


def _thresholds(problem: Problem) -> int:
    """About how many there are."""
    return min(problem.horizon, 300) * (len(set().union(*problem.bandit.payoffs)) - 1) + 1


def _maximises_tails(problem: Problem) -> bool:
    """Feldman's exact kernel takes all thresholds in one run."""
    if not _is_worth_it(problem, count_states(problem.bandit, problem.horizon), FEW_TO_MAXIMISE // 2):
        return False
    if problem.horizon > MAX_TILED_HORIZON or not is_two_armed_feldman(problem):
        return True
    return _float_time(problem, _thresholds(problem)) < feldman.tails_time(*two_arms(problem), problem.horizon)


def _follows(problem: Problem) -> bool:
    few = FEW_TO_FOLLOW // SLOW_STATE if scope.explores(problem) else FEW_TO_FOLLOW
    return _is_worth_it(problem, scope.reached_states(problem), few) and scope.plays_on_arrays(problem)


def _follows_alone(problem: Problem) -> bool:
    """Feldman's leader has an exact kernel for its law, quicker at short horizons and with sure outcomes."""
    if follows_the_leader(problem) and problem.utility is not None:
        return problem.horizon > LEADER_HORIZON and not problem.bandit.rules_out and _follows(problem)
    return _follows(problem) and not _has_few_paths(problem)


def _has_few_paths(problem: Problem) -> bool:
    """Sure outcomes can leave so few states that the walk is over before the tables of lists are built."""
    if not problem.world.rules_out or problem.horizon > MAX_TILED_HORIZON:
        return False
    return not (scope.explores(problem) or scope.fills_blocks(problem)) and stays_narrow(problem)


def _values(problem: Problem) -> bool:
    """Floats ask for a reward in every state, and the exact pass only in those that are reached."""
    rewards = scope.rewards_at_once(problem) or scope.explores(problem)
    return rewards and _follows_alone(problem) and scope.has_numbers(problem)


def _value(problem: Problem) -> Quote[Bounds]:
    job = _in_floats(problem)
    return Quote(job.value_error, job.value)


def _law(problem: Problem, cumulative: bool) -> Quote[dict[Fraction, Bounds]]:
    job = _in_floats(problem)
    return Quote(job.law_error, partial(job.law, cumulative))


# The objectives are named one by one, so that a new one is declined until arrays/float_rewards.py is taught it.
_REWARDS = Feature.DISCOUNTS | Feature.BEST_ARM_OBJECTIVE | Feature.REWARD_ON_THE_STATE
_MAXIMUM = _REWARDS | Feature.KNOWN_ARM | Feature.IRRATIONAL_CHANCES
_FORWARD = _MAXIMUM | Feature.TRUE_RATES

OPTIMUM_FLOATS: list[FloatEngine[Bounds]] = [
    Engine(
        "two Bernoulli arms, in tiles",
        Feature.KNOWN_ARM,
        lambda p: _maximises(p) and _tiles(p),
        costs.longest_tiled,
        partial(_optimum, tiled=True),
    ),
    Engine(
        "Bellman's recursion on arrays", _MAXIMUM, _maximises, costs.longest_maximum, partial(_optimum, tiled=False)
    ),
]
OPTIMAL_TAILS_FLOATS: list[FloatEngine[dict[Fraction, Bounds]]] = [
    Engine(
        "each threshold in tiles",
        Feature.KNOWN_ARM,
        lambda p: _maximises_tails(p) and _tiles(p, _thresholds(p)),
        lambda p: costs.longest_tiled(p, _thresholds(p)),
        partial(_optimal_tails, tiled=True),
    ),
    Engine(
        "each threshold on arrays",
        Feature.KNOWN_ARM,
        _maximises_tails,
        lambda p: costs.longest_maximum(p, _thresholds(p)),
        partial(_optimal_tails, tiled=False),
    ),
]
VALUE_FLOATS: list[FloatEngine[Bounds]] = [
    Engine(
        "forward pass on arrays",
        _FORWARD,
        _values,
        longest_followed,
        _value,
    ),
]


def law_floats(cumulative: bool) -> list[FloatEngine[dict[Fraction, Bounds]]]:
    run = partial(_law, cumulative=cumulative)
    return [Engine("forward pass on arrays", _FORWARD, _follows_alone, longest_followed, run)]


def characteristics_floats(truths: Sequence[Bandit]) -> list[FloatEngine[list[Characteristics[Bounds]]]]:
    def run(problem: Problem) -> Quote[list[Characteristics[Bounds]]]:
        from .arrays.at_true_rates import AtTrueRates

        job = AtTrueRates(problem, truths)
        return Quote(job.error, job.rows)

    def applies(problem: Problem) -> bool:
        if not (_follows(problem) and scope.knows_best_arm(problem)):
            return False
        return len(truths) != 1 or not _has_few_paths(replace(problem, truth=truths[0]))

    return [Engine("forward pass on arrays", _MAXIMUM, applies, partial(longest_followed, truths=len(truths)), run)]
