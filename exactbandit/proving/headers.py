"""A claim as the first line of a certificate. Version 1 is used wherever it can express the claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from ..base.digits import write_rational
from ..base.symbols import Scalar
from ..model.feature import Feature
from ..model.leader import Likeliest, Myopic, Threshold
from ..model.model import Counts, Model, advance, flattened
from ..model.objectives import BestArmPulls, CorrectSelection, Discounted
from ..model.problem import Problem
from ..model.rivals import EpsilonGreedy, PlayTheWinner
from ..model.serial import write_bandit, write_nested
from ..model.strategies import Optimal, split_opening
from ..model.strategy import Strategy
from ..model.totals import possible_totals
from ..model.utilities import AtLeast, Total
from ..rational.forward import ignores_parameters
from ..rational.plans import plan
from ..regions.box import box_and_inequalities
from ..regions.multivariate import is_polynomial, polynomial_terms
from .claim import Claim

Header: TypeAlias = dict[str, Any]
Writer: TypeAlias = Callable[[Any], Any]
"""Writes a parameter, or gives None if it cannot."""

FORMAT = "exactbandit certificate"


def numbers(values: Any) -> Any:
    """Nested sequences of rationals as text, or None if any is not a rational."""
    return write_nested(lambda value: write_rational(value) if isinstance(value, int | Fraction) else None, values)


def write_plan(problem: Problem) -> list[Any]:
    """The problem's strategy, as a certificate tabulates it."""
    return [[[arm, numbers(chance), following] for arm, chance, following in node] for node in plan(problem)]


def first_header(claim: Claim, evidence: str, longest: int | None = None) -> Header | None:
    """The claim in version 1, or None if that cannot express it. A table covers up to `longest` pulls.

    Version 1 has no symbols: a rate or a prior that is not a number is claimed for every value.
    """
    problem = claim.problem
    if claim.within or problem.utility is None or problem.features & (Feature.KNOWN_ARM | Feature.TRUE_RATES):
        return None
    bandit, fund = write_bandit(problem.bandit, numbers), numbers(problem.fund)
    if fund is None or _has_gap([bandit.get("laws", []), bandit.get("priors", [])]):
        return None
    n = longest or claim.horizon
    utility = _named_utility(claim) or _tabulated_utility(problem, range(min(n, 1), n + 1), numbers)
    if _has_gap(utility):
        return None
    named = isinstance(problem.strategy, Myopic | Likeliest)
    return {
        "format": FORMAT,
        "version": 1,
        "bandit": bandit,
        "strategy": _named_strategy(problem.strategy, numbers) if named else {"kind": "table"},
        "utility": utility,
        "fund": fund,
        "horizon": claim.horizon,
        "evidence": evidence,
    }


def second_header(claim: Claim, evidence: str, assertion: Header | None = None, shortest: int = 1) -> Header | None:
    """The claim in version 2, for each n from `shortest` on, or None if that cannot express it.

    The assertion is by default the claim's own. With true rates, the bandit that is written is the true one.
    """
    problem, horizons = claim.problem, range(shortest, claim.horizon + 1)
    if shortest < 1 or not horizons or obstacle(problem):
        return None
    symbols = problem.symbols

    def parameter(scalar: Scalar) -> Any:
        if not is_polynomial(scalar, symbols):
            return None
        terms = polynomial_terms(scalar, symbols)
        if not any(map(any, terms)):
            return numbers(sum(terms.values()))
        return {"terms": [[numbers(coefficient), list(powers)] for powers, coefficient in sorted(terms.items())]}

    if not all(is_polynomial(condition.expression, symbols) for condition in problem.domain):
        return None
    box, inequalities = box_and_inequalities(problem.domain, symbols)
    bandit = write_bandit(problem.world, parameter)
    objective = _objective(claim, horizons, parameter)
    strategy = _strategy(claim, horizons, evidence, parameter)
    if strategy is None or _has_gap([{**bandit, "order": ""}, objective]):
        return None
    return {
        "format": FORMAT,
        "version": 2,
        "symbols": [
            {"name": symbol.name, "low": numbers(low), "high": numbers(high)}
            for symbol, (low, high) in zip(symbols, box, strict=True)
        ],
        "assume": [{"polynomial": parameter(expression), "strict": strict} for expression, strict in inequalities],
        "bandit": bandit,
        "strategy": strategy,
        "utility": objective,
        "fund": numbers(problem.fund) or "0",
        "shortest": shortest,
        "horizon": claim.horizon,
        "assertion": assertion or {"kind": "at most", "loss": numbers(claim.within)},
        "evidence": evidence,
    }


def obstacle(problem: Problem) -> str | None:
    """Why the checker could not work out the chance that an arm is best, if the problem needs that."""
    if Feature.IRRATIONAL_CHANCES in problem.features:
        return "the chance that an arm is best is irrational"
    if Feature.BEST_ARM_OBJECTIVE in problem.features:
        whole = all(isinstance(x, Fraction) and x.denominator == 1 for shape in problem.world.shapes for x in shape)
        return None if whole else f"for {problem.objective.name} the checker needs whole Beta parameters"
    return None


def _has_gap(written: object) -> bool:
    if isinstance(written, dict | list):
        return any(map(_has_gap, written.values() if isinstance(written, dict) else written))
    return written is None


def _named_utility(claim: Claim) -> Header | None:
    objective = claim.problem.objective
    if claim.thresholds:
        return {"kind": "thresholds"}
    if not isinstance(claim.problem.fund, Fraction):
        return None
    if type(objective) is AtLeast:
        return {"kind": "at least", "k": numbers(objective.k)}
    return {"kind": "total"} if type(objective) is Total else None


def _tabulated_utility(problem: Problem, horizons: range, parameter: Writer) -> Header:
    """A fund that is not a number is written as 0, and goes into the values."""
    utility, fund = problem.utility, problem.fund
    assert utility is not None
    totals = sorted({total for n in horizons for total in possible_totals(problem.bandit.payoffs, n)})
    start = fund if isinstance(fund, Fraction) else 0
    return {"kind": "table", "values": [[numbers(start + s), parameter(utility(fund + s))] for s in totals]}


def _objective(claim: Claim, horizons: range, parameter: Writer) -> Header:
    problem, objective = claim.problem, claim.problem.objective
    if problem.utility is not None:
        return _named_utility(claim) or _tabulated_utility(problem, horizons, parameter)
    if isinstance(objective, Discounted):
        return {"kind": "discounted", "weights": [parameter(objective.weight(pull)) for pull in claim.horizons]}
    if isinstance(objective, BestArmPulls | CorrectSelection):
        return {"kind": "best arm pulls" if isinstance(objective, BestArmPulls) else "correct selection"}
    if objective.feature is not Feature.REWARD_ON_THE_STATE:
        return {"kind": None}
    rows = []
    for n, layer in enumerate(_possible_counts(problem.world, claim.horizon), start=1):
        if n in horizons:
            shorter = replace(problem, horizon=n)
            for counts in layer:
                [worth] = objective.worths(shorter, counts)
                rows.append([flattened(counts), parameter(worth)])
    return {"kind": "reward", "values": rows}


def _possible_counts(bandit: Model, horizon: int) -> Iterator[list[Counts]]:
    """After 1, 2, ... pulls, the counts whose weight is not identically zero."""
    moves = [(arm, outcome) for arm, payoffs in enumerate(bandit.payoffs) for outcome in range(len(payoffs))]
    layer = [bandit.no_counts]
    for n in range(1, horizon + 1):
        following = sorted({advance(counts, *move) for counts, move in product(layer, moves)})
        # A product of parameters vanishes only if one of them does.
        layer = [counts for counts in following if any(bandit.weights_in(lambda p: int(p != 0), counts, n))]
        yield layer


def _named_strategy(rule: Strategy, parameter: Writer) -> Header | None:
    if isinstance(rule, Myopic | Likeliest):
        return {"kind": rule.title, "ties": rule.ties}
    if isinstance(rule, Threshold):
        return {"kind": "threshold", "level": parameter(rule.level), "ties": rule.ties}
    if isinstance(rule, PlayTheWinner):
        return {"kind": "play the winner", "switch": rule.switch, "ties": rule.ties}
    if isinstance(rule, EpsilonGreedy):
        return {"kind": "epsilon greedy", "epsilon": parameter(rule.epsilon), "ties": rule.ties}
    return None


def _strategy(claim: Claim, horizons: range, evidence: str, parameter: Writer) -> Header | None:
    """By its name if the checker knows that, and else by its plans."""
    problem = claim.problem
    opening, rule = split_opening(problem.strategy)
    named = _named_strategy(rule, parameter)
    # The checker's optimal play is for the claim's own objective, and with thresholds for each k apart.
    own = None if claim.thresholds else problem.objective
    if isinstance(rule, Optimal) and rule.objective in (None, own) and (opening or problem.symbols):
        named = {"kind": "optimal"}
    # Beside true rates, the checker does not know the prior from which a strategy plays.
    if named and not (problem.truth is not None and rule.reads_posterior):
        if _has_gap(named):
            return None
        needs_opening = opening or isinstance(rule, Optimal)
        return {"kind": "opening", "arms": list(opening), "then": named} if needs_opening else named
    if evidence in ("plans", "witness"):
        return {"kind": "table"}
    if problem.strategy.symbols or (isinstance(rule, Optimal) and problem.truth is None):
        return None
    shorter = [replace(problem, horizon=n) for n in horizons]
    if not (problem.bandit.rational or all(map(ignores_parameters, shorter))):
        return None
    return {"kind": "fixed", "plans": list(map(write_plan, shorter))}
