"""The one object that every question is about, and that every layer passes on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError, shorten
from ..base.symbols import Scalar, by_name, from_sympy, spell, to_sympy
from .bandit import Bandit
from .best_arm import BestArms
from .chances import ZERO, all_rational
from .condition import Condition, assumed_signs, carried, symbolic
from .feature import SYMBOLS, Feature
from .model import Counts, Model, Ring
from .objective import Objective
from .objectives import Discounted
from .strategies import optimal, optimises_as_asked, split_opening
from .strategy import Strategy
from .substitution import Values, broken_assumption, free_symbols, read_values, renamed, substitute
from .totals import possible_totals
from .utility import Utility

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True)
class Problem:
    """Some pulls of a bandit by a strategy, judged by an objective. V is the W of the default strategy."""

    bandit: Model
    horizon: int
    objective: Objective
    fund: Scalar = ZERO
    strategy: Strategy = optimal
    truth: Bandit | None = None
    """The arms' true laws, as a bandit with one hypothesis. The strategy still plays from the prior."""
    conditions: tuple[Condition, ...] = ()
    """What earlier substitutions left assumed, beyond what the parts hold themselves."""

    def __post_init__(self) -> None:
        self.strategy.check(self.bandit)
        self.objective.check(self)

    @property
    def world(self) -> Model:
        """The model from which the payoffs come."""
        return self.bandit if self.truth is None else self.truth

    @property
    def utility(self) -> Utility | None:
        """The objective, if it is a function of the final fund."""
        return self.objective if isinstance(self.objective, Utility) else None

    @property
    def totals(self) -> list[Fraction]:
        """Every sum of n payoffs, ascending."""
        return possible_totals(self.bandit.payoffs, self.horizon)

    @cached_property
    def utilities(self) -> Mapping[Fraction, Scalar]:
        """{s: utility(fund + s)} for every sum s of n payoffs, ascending."""
        if self.utility is None:
            raise InputError(f"utility: this question needs a function of the total, not {self.objective.name}")
        return {total: self.utility(self.fund + total) for total in self.totals}

    @cached_property
    def drops(self) -> Sequence[Scalar]:
        """With discounts, what the total after 0, 1, ..., n pulls is worth."""
        assert isinstance(self.objective, Discounted)
        return [self.objective.drop(time, self.horizon) for time in range(self.horizon + 1)]

    @property
    def ranked_means(self) -> list[tuple[Scalar, ...]]:
        """For each hypothesis the means of the arms, if the objective turns on which is greatest. Otherwise none."""
        if Feature.BEST_ARM_OBJECTIVE in self.features and isinstance(self.world, Bandit):
            return list(zip(*self.world.means, strict=True))
        return []

    @property
    def asks_for_optimum(self) -> bool:
        """Whether W is V by definition."""
        return optimises_as_asked(self.strategy) and self.truth is None

    @cached_property
    def features(self) -> Feature:
        bandit, feldman = self.bandit, self.bandit.as_feldman()
        _, rule = split_opening(self.strategy)
        present = [
            (Feature.KNOWN_ARM, bandit.known_rates),
            (Feature.INFINITE_LAWS, not bandit.finite),
            (Feature.TRUE_RATES, self.truth is not None),
            (Feature.IRRATIONAL_CHANCES, not (self.objective.is_exact(self.world) and rule.is_exact(bandit))),
            (Feature.SYMBOLIC_BANDIT, not bandit.rational),
            (Feature.SYMBOLIC_DISCOUNTS, not all_rational(self.objective.parameters)),
            (Feature.SYMBOLIC_STRATEGY, not all_rational(self.strategy.parameters)),
            (Feature.SYMBOLIC_TRUE_RATES, not self.world.rational and self.truth is not None),
            (Feature.ASSUMPTIONS, self.conditions or (feldman.other_conditions if feldman else bandit.conditions)),
        ]
        features = self.objective.feature
        for feature, is_present in present:
            if is_present:
                features |= feature
        return features

    @property
    def rational(self) -> bool:
        """Whether the bandit, the discounts, the strategy and the true rates are rational numbers."""
        return not self.features & SYMBOLS

    def rewards_in(self, ring: Ring, counts: Counts, best: BestArms | None = None) -> list[Any]:
        """What reaching these counts adds, times their weight. If there are several, the greatest counts.

        So V(counts) is that, plus the maximum over arms of the sum over outcomes of V(counts after).
        """
        if sum(map(sum, counts)) < self.horizon and not self.objective.running:
            return []
        return self._weighted(self.world.weights_in(ring, counts, self.horizon), ring, counts, best)

    def reward(self, counts: Counts) -> Scalar:
        """The same for a rational problem, at counts that the objective rewards."""
        world = self.world
        options = self._weighted(world.weights(counts), lambda worth: worth, counts, None)
        return max(options) / Fraction(world.denominator([sum(row) for row in counts]))

    def _weighted(self, weights: list[Any], ring: Ring, counts: Counts, best: BestArms | None) -> list[Any]:
        rewards = []
        if all(weight == 0 for weight in weights):
            return [ring(ZERO)]  # a user's reward need not be defined where nothing can happen
        for worth in self.objective.worths(self, counts, best):
            if isinstance(worth, tuple):
                terms = [weight * ring(part) for weight, part in zip(weights, worth, strict=True)]
                rewards.append(sum(terms[1:], terms[0]))
            else:
                rewards.append(sum(weights[1:], weights[0]) * ring(worth))
        return rewards

    @cached_property
    def _utility_symbols(self) -> tuple[sympy.Symbol, ...]:
        if self.utility is None or not self.utility.may_have_symbols:
            return ()
        if self.bandit.finite:
            return free_symbols(self.utilities.values())
        from .real_utility import X, formula_of

        return tuple(sorted(formula_of(self.utility).free_symbols - {X}, key=str))

    @cached_property
    def _own_symbols(self) -> tuple[sympy.Symbol, ...]:
        parameters = [*self.objective.parameters, *self.strategy.parameters, self.fund, *self._utility_symbols]
        return free_symbols([*self.bandit.symbols, *self.world.symbols, *parameters])

    @cached_property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        """Those of the bandit, the true rates, the objective, the strategy and the fund."""
        return free_symbols([*self._own_symbols, *(condition.expression for condition in self.assumed)])

    @cached_property
    def assumed(self) -> tuple[Condition, ...]:
        """The user's conditions. The bandit's may name a symbol that it does not have itself, such as a discount."""
        conditions = (*self.bandit.conditions, *self.conditions)
        if not conditions:
            return ()
        own = by_name(self._own_symbols)
        return tuple(Condition(renamed(expression, own), relation) for expression, relation in conditions)

    def check_assumptions(self) -> None:
        """Refuse a condition on a symbol that the problem does not have, which is likely a misspelling."""
        if self.bandit.conditions and (unknown := self.symbols[len(self._own_symbols) :]):
            known = ", ".join(map(str, self._own_symbols)) or "none"
            raise InputError(f"assume: {shorten(str(unknown[0]))} is not among the symbols of the problem ({known})")

    @cached_property
    def domain(self) -> tuple[Condition, ...]:
        """The conditions under which the symbols describe a problem. Those that the user stated come first."""
        implied = [c for c in (*self.bandit.domain, *self.world.domain) if c not in self.bandit.conditions]
        return symbolic(
            [*self.assumed, *implied, *self.objective.domain, *self.strategy.domain, *assumed_signs(self.symbols)]
        )

    def admits(self, values: Values) -> bool:
        """Whether a number for each symbol gives a point of the domain."""
        named = read_values(values)
        if any(spell(s.name) not in named or broken_assumption(s, named[spell(s.name)]) for s in self.symbols):
            return False
        point = {s: to_sympy(named[spell(s.name)]) for s in self.symbols}
        at_point = ((to_sympy(expression).xreplace(point), relation) for expression, relation in self.domain)
        return all(number.is_real and Condition(from_sympy(number), relation).truth() for number, relation in at_point)

    def subs(self, values: Values) -> Problem:
        """The problem with values in place of some symbols. A point outside the domain is refused."""
        others = [s for s in self.symbols if s not in self.bandit.symbols]
        for s in others:
            substitute(s, values)
        left = carried(self.conditions, others, values)
        return Problem(
            self.bandit.subs(values),
            self.horizon,
            self.objective.subs(values) if self._objective_has_symbols else self.objective,
            substitute(self.fund, values),
            self.strategy.subs(values),
            None if self.truth is None else self.truth.subs(values),
            tuple(condition for condition in left if condition.truth() is None),
        )

    @property
    def _objective_has_symbols(self) -> bool:
        if self.utility is None:
            return bool(free_symbols(self.objective.parameters))
        return bool(self._utility_symbols)

    def rounded(self, bits: int) -> Problem:
        """The problem with rational numbers in place of irrational chances. See ``Strategy.rounded``."""
        strategy = self.strategy if self.strategy.is_exact(self.bandit) else self.strategy.rounded(bits)
        objective = self.objective if self.objective.is_exact(self.world) else self.objective.rounded(bits)
        return replace(self, strategy=strategy, objective=objective)
