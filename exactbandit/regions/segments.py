"""The fast path for a line whose symbol is the prior of two hypotheses, so that every piece is linear.

V is then an upper envelope of lines, and a leader's W is a pair of step functions, both in integers.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

from flint import fmpq_poly

from ..base.flint_numbers import to_flint
from ..base.limits import MAX_INDUCTION_HORIZON, MAX_PRIOR_LINE_STATES
from ..base.progress import progress
from ..model.bandit import Bandit
from ..model.chances import all_rational
from ..model.feature import Feature
from ..model.leader import Leader
from ..model.model import Counts, advance
from ..model.problem import Problem
from ..model.strategies import Optimal, optimal, split_opening
from ..model.strategy import Choice
from ..rational.capacity import bits_per_pull
from ..rational.coding import Coding
from ..rational.forward import ignores_parameters
from ..rational.induction import Induction
from ..rational.layout import Layout, Pulls
from ..rational.solved import is_own_optimum
from .envelope import Envelope
from .piecewise import Piecewise, leaders
from .span import UNIT, before
from .steps import Steps

_KNOWS = Feature.SYMBOLIC_BANDIT | Feature.ASSUMPTIONS

Pair: TypeAlias = tuple[int | Fraction, int | Fraction]
"""A value under each hypothesis."""
Jump: TypeAlias = tuple[int, int | Fraction, int | Fraction]
"""The place of a cut, and by how much the value under each hypothesis changes there."""


def is_linear(problem: Problem) -> bool:
    """Whether the only symbol is the prior of two hypotheses, and the objective a rational utility."""
    bandit = problem.bandit.as_two_hypotheses()
    return (
        problem.features in _KNOWS
        and bandit is not None
        and problem.symbols == bandit.prior[:1]
        and all_rational(problem.utilities.values())
    )


def solves(problem: Problem) -> bool:
    """Whether ``value`` takes the problem. A strategy that ignores the prior needs no fast path."""
    _, rule = split_opening(problem.strategy)
    return is_linear(problem) and (isinstance(rule, Leader) or is_own_optimum(problem))


def has_plan_cuts(problem: Problem) -> bool:
    """Whether the strategy is one plan between any two of its ``plan_cuts``."""
    return solves(problem) or (is_linear(problem) and ignores_parameters(problem))


def longest(problem: Problem) -> int:
    """A state counts for more once its weight is long."""
    bandit = _even(problem)
    growth = bits_per_pull(bandit)
    states = accumulate(Layout(bandit, symmetric=False).census(min(problem.horizon, MAX_INDUCTION_HORIZON)))
    costs = [min(count, 2 * MAX_PRIOR_LINE_STATES) * max(1, t * growth / 500) ** 1.5 for t, count in enumerate(states)]
    return bisect_right(costs, MAX_PRIOR_LINE_STATES) - 1


def value(problem: Problem) -> Piecewise:
    """W on [0, 1]. Each piece of an optimal strategy's owns its lower end."""
    opening, rule = split_opening(problem.strategy)
    bandit, coding = _even(problem), Coding(problem.utilities)
    if isinstance(rule, Leader):
        values = _Decisions(bandit, opening, rule, problem.horizon).values(coding)
    else:
        values = _envelope(bandit, opening, problem.horizon, coding)
    unit = coding.unit * bandit.scale(0, problem.horizon)
    return values.map(lambda pair: _line(*pair) / unit)


def plan_cuts(problem: Problem) -> list[Fraction]:
    """The priors in (0, 1) between which the strategy is one plan, in ascending order.

    >>> from exactbandit import Feldman, myopic, total
    >>> [str(xi) for xi in plan_cuts(Problem(Feldman("7/10", "2/5"), 2, total, strategy=myopic))]
    ['1/3', '4/11', '1/2', '7/11', '2/3']
    """
    opening, rule = split_opening(problem.strategy)
    cuts = []
    if isinstance(rule, Leader):
        cuts = _Decisions(_even(problem), opening, rule, problem.horizon).cuts
    elif isinstance(rule, Optimal):
        cuts = value(replace(problem, strategy=optimal)).cuts
    return sorted({xi for _, xi, _ in cuts if isinstance(xi, Fraction) and 0 < xi < 1})


def _even(problem: Problem) -> Bandit:
    """The bandit at the prior 1/2, whose weights are the two likelihoods."""
    assert isinstance(problem.bandit, Bandit)
    return problem.bandit.with_prior(Fraction(1, 2))


def _line(under_h1: int | Fraction, under_h2: int | Fraction) -> fmpq_poly:
    return fmpq_poly([to_flint(under_h2), to_flint(under_h1 - under_h2)])


def _envelope(bandit: Bandit, opening: tuple[int, ...], n: int, coding: Coding) -> Steps[Pair]:
    layout = Layout(bandit, symmetric=False)

    def reward(pulls: Pulls) -> list[Envelope] | None:
        if sum(pulls) < n:
            return None
        worths = [coding.integers[Fraction(total, layout.unit)] for total in layout.totals(pulls)]
        states = zip(*layout.weights(pulls, 1), worths, strict=True)
        return [Envelope([(first * worth, second * worth)]) for first, second, worth in states]

    def best(pulls: Pulls, by_arm: list[list[Envelope]]) -> list[Envelope]:
        if sum(pulls) < len(opening):
            by_arm = [by_arm[opening[sum(pulls)]]]
        return list(map(Envelope.upper, zip(*by_arm, strict=True)))

    envelope: Envelope = Induction(layout, n).start(reward, best)
    return Steps([UNIT.start, *map(before, envelope.corners()), UNIT.stop], list(envelope.lines))


class _Decisions:
    """A leader's choice at every prior, in each state that it reaches at some prior."""

    def __init__(self, bandit: Bandit, opening: tuple[int, ...], leader: Leader, n: int) -> None:
        self.bandit, scores = bandit, leader.scores(bandit)
        # States with one likelihood ratio have the same choices.
        known: dict[Hashable, Steps[Choice]] = {}
        self.layers: list[dict[Counts, Hashable]] = []
        self.final = {bandit.no_counts}
        for time in range(n):
            self.layers.append({})
            for counts in self.final:
                first, second = bandit.weights(counts)
                key: Hashable = Fraction(first, first + second) if first + second else None
                if time < len(opening):
                    key = "forced", opening[time]
                    known[key] = Steps.constant(UNIT, {opening[time]: 1})
                elif key not in known:
                    lines = [Steps.constant(UNIT, _line(first * a, second * b)) for a, b in scores]
                    known[key] = leaders(lines).map(leader.among).joined()
                self.layers[-1][counts] = key
            self.final = {
                advance(counts, arm, outcome)
                for counts, key in self.layers[-1].items()
                for arm in {arm for choice in known[key].values for arm in choice}
                for outcome in range(len(counts[arm]))
            }
        self.cuts = sorted({UNIT.start, UNIT.stop, *(cut for steps in known.values() for cut in steps.cuts)})
        place = {cut: number for number, cut in enumerate(self.cuts)}
        self.choices = {
            key: [(place[start], place[stop], choice) for start, stop, choice in steps.pieces()]
            for key, steps in known.items()
        }

    def values(self, coding: Coding) -> Steps[Pair]:
        """The strategy's value under each hypothesis. A state keeps only its jumps, which add without merging."""
        later: dict[Counts, list[Jump]] = {}
        for counts in self.final:
            (first, second), worth = self.bandit.weights(counts), coding.integers[self.bandit.total(counts)]
            later[counts] = [(0, first * worth, second * worth)]
        for layer in progress(self.layers[::-1], "all priors"):
            later = {counts: self._jumps(later, counts, key) for counts, key in layer.items()}
        places, firsts, seconds = zip(*later[self.bandit.no_counts], strict=True)
        cuts = [*(self.cuts[place] for place in places), UNIT.stop]
        return Steps(cuts, list(zip(accumulate(firsts), accumulate(seconds), strict=True)))

    def _jumps(self, later: dict[Counts, list[Jump]], counts: Counts, key: Hashable) -> list[Jump]:
        jumps: dict[int, list[int | Fraction]] = {0: [0, 0]}
        for start, stop, choice in self.choices[key]:
            closing = jumps.setdefault(stop, [0, 0])
            for arm, chance in choice.items():
                for outcome in range(len(counts[arm])):
                    for place, first, second in later[advance(counts, arm, outcome)]:
                        if place >= stop:
                            break
                        jump = jumps.setdefault(max(place, start), [0, 0])
                        jump[0] += chance * first
                        jump[1] += chance * second
                        closing[0] -= chance * first
                        closing[1] -= chance * second
        del jumps[len(self.cuts) - 1]
        return [(place, a, b) for place, (a, b) in sorted(jumps.items()) if a or b or place == 0]
