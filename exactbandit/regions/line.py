"""A problem with one symbol, solved exactly at every value of the symbol.

Bellman's recursion needs only sums and maxima, and piecewise polynomials are closed under both. So V, W and the
set on which they agree come out whole, and no claim about them is left undecided.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import add, mul
from typing import TypeVar

from flint import fmpq_poly

from ..base.errors import InputError
from ..model.best_arm import BestArms
from ..model.condition import ALLOWED
from ..model.leader import Leader
from ..model.model import Counts
from ..model.problem import Problem
from ..model.strategies import Optimal, optimal, split_opening
from ..model.strategy import Choice
from ..rational.forward import reaches
from ..rational.recursion import bellman
from ..rational.solved import goal_of, is_own_optimum
from . import segments
from .line_ring import LineRing
from .line_scope import require
from .piecewise import Piecewise, cut_by, difference, leaders, maximum, signs, tidy
from .span import Span
from .steps import Steps, together

Value = TypeVar("Value")
Chooser = Callable[[Counts], Steps[Choice]]


class Line:
    """V, W and the loss V - W along the one symbol of a problem. Each is worked out when it is first read.

    They are numerators over ``denominator``, on the least ``span`` that holds the domain. In a gap of the domain
    their value is None.
    """

    def __init__(self, problem: Problem) -> None:
        require(problem)
        self.problem = problem
        [self.symbol] = problem.symbols
        self.ring = LineRing(self.symbol)
        allowed = _domain(problem, self.ring)
        if not (parts := allowed.where()):
            raise InputError(f"assume: no value of {self.symbol} meets all the conditions of this problem")
        self.span = Span.of_cuts(parts[0].start, parts[-1].stop)
        self.domain = allowed.within(self.span.start, self.span.stop)
        self.denominator = fmpq_poly(problem.world.denominator_in(self.ring, problem.horizon))

    @cached_property
    def V(self) -> Steps[fmpq_poly | None]:
        return self._shown(self._optimum)

    @cached_property
    def W(self) -> Steps[fmpq_poly | None]:
        return self._shown(self._value)

    @cached_property
    def loss(self) -> Steps[fmpq_poly | None]:
        return self._shown(self._loss)

    @cached_property
    def optimal(self) -> Steps[bool | None]:
        """Whether W = V."""
        return self.within(Fraction(0))

    def within(self, bound: Fraction) -> Steps[bool | None]:
        """Whether the loss is at most the bound."""
        allowed = self.denominator * self.ring(bound)
        return self._on_domain(signs(self._loss.map(lambda loss: loss - allowed)).map(lambda sign: sign <= 0))

    def _on_domain(self, function: Steps[Value]) -> Steps[Value | None]:
        return self.domain.combine(function, lambda inside, value: value if inside else None).joined()

    def _shown(self, function: Piecewise) -> Steps[fmpq_poly | None]:
        return tidy(self._on_domain(function))

    @cached_property
    def _loss(self) -> Piecewise:
        return difference(self._optimum, self._value).joined()

    @cached_property
    def _optimum(self) -> Piecewise:
        return self._solve(replace(self.problem, strategy=optimal))

    @cached_property
    def _value(self) -> Piecewise:
        return self._optimum if self.problem.asks_for_optimum else self._solve(self.problem)

    def _solve(self, problem: Problem) -> Piecewise:
        if segments.solves(problem):
            return segments.value(problem).within(self.span.start, self.span.stop)
        parts = self._best_arms(problem)
        return Steps.chain(_Part(problem, self.ring, span, best).value() for span, best in parts)

    def _best_arms(self, problem: Problem) -> Steps[tuple[tuple[int, ...], ...]] | Steps[None]:
        """Which arms are best under each hypothesis, if the objective asks. At a crossing both are."""
        rows = problem.ranked_means
        if not rows:
            return Steps.constant(self.span, None)
        return together((leaders([Steps.constant(self.span, self.ring(m)) for m in row]) for row in rows), self.span)


def _domain(problem: Problem, ring: LineRing) -> Steps[bool]:
    """Whether each real value of the symbol meets the problem's conditions."""
    allowed = [ALLOWED[condition.relation] for condition in problem.domain]
    rows = cut_by(ring(condition.expression) for condition in problem.domain)
    return rows.map(lambda row: all(sign in own for own, sign in zip(allowed, row, strict=True))).joined()


class _Part:
    """The recursion on a span where the best arms do not change."""

    def __init__(self, problem: Problem, ring: LineRing, span: Span, best: BestArms | None) -> None:
        self.problem, self.ring, self.span, self.best = problem, ring, span, best
        self.opening, self.rule = split_opening(problem.strategy)

    def value(self) -> Piecewise:
        rule = self.rule
        if isinstance(rule, Leader):
            return self._following(lambda counts: self._leading(rule, counts))
        if not isinstance(rule, Optimal):
            return self._forwards()
        if is_own_optimum(self.problem) and self.problem.truth is None:
            return self._backwards(lambda _, by_arm: maximum(by_arm))
        return self._following(self._optimal_choices(rule).__getitem__)

    def _reward(self, counts: Counts) -> Piecewise | None:
        rewards = self.problem.rewards_in(self.ring, counts, self.best)
        return maximum(Steps.constant(self.span, reward) for reward in rewards) if rewards else None

    def _backwards(self, decide: Callable[[Counts, list[Piecewise]], Piecewise]) -> Piecewise:
        def after_opening(counts: Counts, by_arm: list[Piecewise]) -> Piecewise:
            time = sum(map(sum, counts))
            return by_arm[self.opening[time]] if time < len(self.opening) else decide(counts, by_arm)

        return bellman(self.problem.bandit, self.problem.horizon, self._reward, after_opening)

    def _following(self, choices: Chooser) -> Piecewise:
        def mixed(counts: Counts, by_arm: list[Piecewise]) -> Piecewise:
            return Steps.chain(
                reduce(add, (self._scaled(by_arm[arm].within(start, stop), p) for arm, p in choice.items()))
                for start, stop, choice in choices(counts).pieces()
            )

        return self._backwards(mixed)

    def _scaled(self, function: Piecewise, chance: Fraction | int) -> Piecewise:
        if chance == 1:
            return function
        factor = self.ring(chance)
        return function.map(lambda polynomial: polynomial * factor)

    def _leading(self, rule: Leader, counts: Counts) -> Steps[Choice]:
        scores = rule.scores_in(self.ring, self.problem.bandit, counts)
        return leaders([Steps.constant(self.span, fmpq_poly(score)) for score in scores]).map(rule.among).joined()

    def _optimal_choices(self, rule: Optimal) -> dict[Counts, Steps[Choice]]:
        """The pulls that are optimal for the rule's own objective under the prior."""
        choices = {}

        def record(counts: Counts, by_arm: list[Piecewise]) -> Piecewise:
            choices[counts] = leaders(by_arm).map(rule.among).joined()
            return maximum(by_arm)

        best = self.best if self.problem.truth is None else None
        _Part(goal_of(self.problem), self.ring, self.span, best)._backwards(record)
        return choices

    def _forwards(self) -> Piecewise:
        """W of a strategy that does not look at the symbol. Its chance of reaching any counts is one polynomial."""
        total = Steps.constant(self.span, fmpq_poly())
        for layer in reaches(self.problem, self.ring):
            for counts, reach in layer.items():
                if (reward := self._reward(counts)) is not None:
                    total += reward.map(partial(mul, fmpq_poly(reach)))
        return total
