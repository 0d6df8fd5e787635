"""A strategy's chance of pulling each arm, in many states at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from operator import mul
from typing import Any, TypeAlias

import numpy
from gmpy2 import mpq

from ...model.bandit import Bandit
from ...model.best_arm import contenders as groups
from ...model.beta_bandit import BetaBandit
from ...model.indices import log_bounds
from ...model.leader import Leader
from ...model.model import Counts
from ...model.problem import Problem
from ...model.rivals import UCB, EpsilonGreedy, Gittins, Thompson
from ...model.state import State
from ...model.strategies import Optimal, split_opening
from ...model.strategy import Choice, Strategy, TieBreaking
from ..array_scope import chooses_at_once, designs_in_floats
from ..solved import goal_of
from .being_best import being_best
from .blocks import Blocks
from .design import ExactDesign, FloatDesign
from .float_weights import FloatWeights
from .gittins_leaders import GittinsLeaders
from .leaders import Decide, Leaders, by_posterior, by_ranks, close_calls, contenders, count_leaders, settled
from .numbering import Array
from .roundings import relative_error
from .state_sets import Listed, StateSet

Chances: TypeAlias = Callable[[StateSet, Array], list[Array]]
"""From some states and those of them that are reached, to each arm's chance of being pulled."""

# More than the error of a UCB index that is scaled to at most 4.
UCB_MARGIN = 2.0**-46
# Above this weight, underflow is less than one rounding.
LEAST_WEIGHT = 2.0**-900


def choices(problem: Problem, blocks: Blocks, exact: bool) -> Chances:
    """The strategy's chances, as exact numbers or as floats."""
    opening, rule = split_opening(problem.strategy)

    def choose(counts: Counts) -> Choice:
        return rule.choose(State(problem.bandit, problem.horizon, sum(map(sum, counts)), counts))

    if not chooses_at_once(problem):
        after_opening = _asked(blocks, rule, exact)
    elif isinstance(rule, Thompson):
        after_opening = _thompson(blocks, rule, choose)
    else:
        assert isinstance(rule, TieBreaking)
        after_opening = _shared(_leaders(problem, blocks, rule, choose), rule, problem.bandit.arms, exact)

    def chances(states: StateSet, reached: Array) -> list[Array]:
        if states.time >= len(opening):
            return after_opening(states, reached)
        return [numpy.array(arm == opening[states.time]) for arm in range(problem.bandit.arms)]

    return chances


def drift(problem: Problem, blocks: Blocks) -> Fraction:
    """A bound on what the errors in the strategy's chances do to a probability, besides plain rounding."""
    bandit, n = problem.bandit, problem.horizon
    if not isinstance(split_opening(problem.strategy)[1], Thompson):
        return Fraction(0)
    if isinstance(bandit, Bandit):
        return 2 * relative_error(n * (2 * FloatWeights(bandit, blocks).roundings + 3))
    return being_best(blocks).drift()


def _numbers(chances: Iterable[Any], exact: bool) -> Array:
    if exact:
        return numpy.array([int(p) if p.denominator == 1 else mpq(p) for p in chances], object)
    return numpy.array([p.numerator / p.denominator for p in chances])


def _by_arm(answers: list[Choice], arms: int, exact: bool) -> list[Array]:
    return [_numbers((choice.get(arm, 0) for choice in answers), exact) for arm in range(arms)]


def _asked(blocks: Blocks, rule: Strategy, exact: bool) -> Chances:
    """The answers of the strategy itself: for each state, or just for each memory if it reads no counts."""
    bandit, n = blocks.bandit, blocks.n

    def chances(states: StateSet, reached: Array) -> list[Array]:
        assert isinstance(states, Listed)
        time, memories = states.time, states.memories
        if not rule.reads_counts:
            answers = [rule.choose(State(bandit, n, time, bandit.no_counts, memory)) for memory in memories]
            return [table.take(states.places) for table in _by_arm(answers, bandit.arms, exact)]
        each = zip(states.counts(reached), states.places.tolist(), strict=True)
        answers = [rule.choose(State(bandit, n, time, counts, memories[place])) for counts, place in each]
        return _by_arm(answers, bandit.arms, exact)

    return chances


def _shared(leaders: Leaders, rule: TieBreaking, arms: int, exact: bool) -> Chances:
    """The chances of a rule that pulls a leader, unless it explores."""
    epsilon = rule.epsilon if isinstance(rule, EpsilonGreedy) else Fraction(0)
    # An arm's chance if it is not chosen, and if it is one of 1, 2, ... that are.
    table = _numbers([epsilon / arms, *(epsilon / arms + (1 - epsilon) / tied for tied in range(1, arms + 1))], exact)

    def chances(states: StateSet, reached: Array) -> list[Array]:
        masks = leaders(states, reached)
        if rule.ties == "even":
            tied = count_leaders(masks)
            return [table.take(mask * tied) for mask in masks]
        taken = numpy.zeros(reached.shape, bool)
        for mask in masks if rule.ties == "first" else reversed(masks):
            mask &= ~taken
            taken |= mask
        return masks if epsilon == 0 else [table.take(mask.view(numpy.uint8)) for mask in masks]

    return chances


def _leaders(problem: Problem, blocks: Blocks, rule: TieBreaking, decide: Decide) -> Leaders:
    bandit = problem.bandit
    if isinstance(rule, Optimal):
        goal = goal_of(problem)
        return FloatDesign(goal) if designs_in_floats(goal) else ExactDesign(goal)
    if isinstance(rule, EpsilonGreedy):
        return by_ranks(blocks, _averages(blocks))
    if isinstance(rule, UCB):
        return _ucb(blocks, rule.c, decide)
    if isinstance(rule, Gittins):
        return GittinsLeaders(blocks, rule.discount, decide)
    assert isinstance(rule, Leader)
    if isinstance(bandit, Bandit):
        return by_posterior(blocks, rule.scores(bandit), decide)
    assert isinstance(bandit, BetaBandit)
    urns = [list(map(mpq, urn)) for urn in bandit.urns]

    def mean(arm: int, counts: tuple[int, ...]) -> mpq:
        (a, b, step), (losses, wins) = urns[arm], counts
        return (a + step * wins) / (a + b + step * (losses + wins))

    return by_ranks(blocks, mean)


def _averages(blocks: Blocks) -> Callable[[int, tuple[int, ...]], mpq]:
    """An arm's average payoff. One that was never pulled is above them all."""
    payoffs = [list(map(mpq, row)) for row in blocks.bandit.payoffs]
    untried = max(map(max, payoffs)) + 1
    return lambda arm, counts: sum(map(mul, counts, payoffs[arm])) / sum(counts) if any(counts) else untried


def _ucb(blocks: Blocks, c: Fraction, decide: Decide) -> Leaders:
    scale = max(Fraction(1), c, *(abs(x) for row in blocks.bandit.payoffs for x in row))
    means, widths, labels = [], [], []
    for own in blocks.numberings:
        pulls = numpy.maximum(own.pulls, 1)
        means.append(numpy.where(own.pulls, own.whole_totals / pulls * float(1 / (scale * blocks.unit)), numpy.inf))
        widths.append(1 / numpy.sqrt(pulls))
        labels.append(own.whole_totals * (blocks.n + 1) + own.pulls)
    explorations = numpy.sqrt([float(c * log_bounds(max(time, 1), 64)[0] / scale**2) for time in range(blocks.n)])

    def leaders(states: StateSet, reached: Array) -> list[Array]:
        indices = [
            states.look_up(arm, mean) + explorations[states.time] * states.look_up(arm, width)
            for arm, (mean, width) in enumerate(zip(means, widths, strict=True))
        ]
        masks = contenders(indices, [index + 2 * UCB_MARGIN for index in indices])
        return settled(states, close_calls(states, reached, masks, labels), masks, decide)

    return leaders


def _thompson(blocks: Blocks, rule: Thompson, choose: Callable[[Counts], Choice]) -> Chances:
    bandit = blocks.bandit
    if isinstance(bandit, BetaBandit):
        best = being_best(blocks)
        # Known arms with the greatest rate are best together, and the tie rule shares their chance.
        shares = {arm: float(rule.among(arms).get(arm, 0)) for arms in groups(bandit.priors) for arm in arms}
        shares = {arm: share for arm, share in shares.items() if share != 1}

        def of_beta_arms(states: StateSet, _: Array) -> list[Array]:
            return [chance * shares[arm] if arm in shares else chance for arm, chance in enumerate(best.of(states))]

        return of_beta_arms
    assert isinstance(bandit, Bandit)
    weights, drawn = FloatWeights(bandit, blocks), [rule.among(arms) for arms in bandit.best_arms]
    worths = [[1.0] * len(drawn), *([float(choice.get(arm, 0)) for choice in drawn] for arm in range(bandit.arms))]

    def chances(states: StateSet, reached: Array) -> list[Array]:
        weight, *parts = weights.times_means(states, worths)
        by_arm = [part / numpy.maximum(weight, LEAST_WEIGHT) for part in parts]
        if (faint := reached & (weight < LEAST_WEIGHT)).any():
            answers = _by_arm(list(map(choose, states.counts(faint))), bandit.arms, exact=False)
            for chance, exactly in zip(by_arm, answers, strict=True):
                chance[faint] = exactly
        return by_arm

    return chances
