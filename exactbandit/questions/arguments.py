"""Reading the arguments that the questions share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

from ..base.containers import read_list, read_table
from ..base.digits import write_rational
from ..base.errors import InputError, within_limit
from ..base.expressions import read_scalar
from ..base.limits import MAX_ANSWER_DIGITS
from ..base.numbers import Number, read_integer, read_rational
from ..model.arm_names import read_arm
from ..model.bandit import Bandit
from ..model.feature import Feature
from ..model.law import read_law
from ..model.model import Model, read_bandit
from ..model.objectives import read_objective
from ..model.problem import Problem
from ..model.rule_probe import probe_rule
from ..model.strategies import Optimal, StrategyLike, optimal, read_strategy, split_opening
from ..model.strategy import Strategy
from ..model.utilities import total
from ..proving.claim import Claim

if TYPE_CHECKING:
    import sympy

Rates: TypeAlias = "Sequence[Number | Mapping[Any, Number]] | Mapping[int | str, Any]"
Strategies: TypeAlias = Sequence[StrategyLike] | Mapping[str, StrategyLike]

DEFAULT_DIGITS = 30
"""Of an answer that can only be an interval."""
IRRATIONAL_CHANCE_DIGITS = 8
"""The same where a chance is irrational. Floats give these, and more would shorten the horizon tenfold."""


def read_problem(
    bandit: object,
    n: object,
    objective: object,
    fund: object = 0,
    strategy: object = optimal,
    rates: object = None,
    infinite: bool = False,
) -> Problem:
    """The problem that a question is about. ``infinite`` says that it takes laws with infinitely many payoffs."""
    model = read_bandit(bandit, infinite and rates is None)
    problem = Problem(
        model,
        read_horizon(n),
        read_objective(objective),
        read_scalar(fund, "fund"),
        read_strategy(strategy),
        read_rates(model, rates),
    )
    problem.check_assumptions()
    probe_rule(problem)
    return problem


def played_by(problem: Problem, strategy: Strategy) -> Problem:
    """The problem with another of the user's strategies."""
    problem = replace(problem, strategy=strategy)
    probe_rule(problem)
    return problem


def read_play(
    bandit: object,
    strategy: object,
    n: object,
    rates: object = None,
    objective: object = None,
    fund: object = 0,
    infinite: bool = False,
) -> Problem:
    """The problem of a question about how a strategy plays, in which only the optimal one needs an objective."""
    problem = read_problem(bandit, n, total if objective is None else objective, fund, strategy, rates, infinite)
    if objective is None and isinstance(rule := split_opening(problem.strategy)[1], Optimal):
        rule.goal(None)  # a strategy for each threshold would not be one strategy
    return problem


def read_claim(
    bandit: object,
    strategy: object,
    n: object,
    objective: object,
    fund: object,
    within: object = 0,
    infinite: bool = False,
) -> Claim:
    """With no objective it is about every threshold, and a fund would only rename those."""
    start, loss, thresholds = read_scalar(fund, "fund"), read_rational(within, "within"), objective is None
    if loss < 0:
        raise InputError(f"within: must be at least 0, got {write_rational(loss)}")
    problem = read_play(bandit, strategy, n, None, objective, 0 if thresholds else start, infinite)
    return Claim(problem, thresholds, loss)


def require_numbers(problem: Problem, question: str) -> Problem:
    if not problem.rational:
        raise _needs_numbers(question, problem.symbols)
    return problem


def _needs_numbers(question: str, symbols: Sequence[sympy.Symbol]) -> InputError:
    cause = f"give a value to {', '.join(map(str, symbols))}" if symbols else "one is irrational"
    return InputError(f"bandit: {question} needs rational parameters; {cause}")


def read_horizon(n: object) -> int:
    return read_integer(n, "horizon", minimum=0)


def read_digits(problem: Problem, digits: object) -> int | None:
    if digits is None:
        return None
    if problem.bandit.finite or problem.symbols:
        require_numbers(problem, "an answer with digits")
    count = read_integer(digits, "digits", minimum=1)
    within_limit("digits", count, MAX_ANSWER_DIGITS, "an interval")
    return count


def default_digits(problem: Problem) -> int:
    return IRRATIONAL_CHANCE_DIGITS if Feature.IRRATIONAL_CHANCES in problem.features else DEFAULT_DIGITS


def read_rates(bandit: Model, rates: object) -> Bandit | None:
    """The arms' true laws, in order or by the arms' names, as a bandit with one hypothesis and the same payoffs."""
    if rates is None:
        return None
    if not bandit.rational:
        raise _needs_numbers("a question at true rates", bandit.symbols)
    labelled = read_table(rates, "rates")
    if labelled is None:
        by_arm = dict(enumerate(read_list(rates, "rates")))
    else:
        by_arm = {read_arm(arm, "a label of rates (X, Y or an arm's number)"): p for arm, p in labelled.items()}
    if len(labelled or by_arm) != bandit.arms or set(by_arm) != set(range(bandit.arms)):
        raise InputError(f"rates: must have {bandit.arms} entries, one for each arm, got {len(by_arm)}")
    laws = []
    for arm, payoffs in enumerate(bandit.payoffs):
        law = read_law(by_arm[arm], f"rates[{arm}]")
        if any(p != 0 and x not in payoffs for x, p in law.items()):
            raise InputError(f"rates[{arm}]: has a payoff that this arm of the bandit never gives")
        laws.append({x: law.get(x, 0) for x in payoffs})
    return Bandit([laws], [1])


def read_strategies(strategies: object) -> dict[str, Strategy]:
    """Strategies by name, from a list or from a dict with the user's own names."""
    labelled = read_table(strategies, "strategies")
    if labelled is None:
        named = [(rule.name, rule) for rule in map(read_strategy, read_list(strategies, "strategies"))]
    else:
        named = [(str(name), read_strategy(rule)) for name, rule in labelled.items()]
    if not named:
        raise InputError("strategies: expected at least one")
    if len(dict(named)) < len(named):
        raise InputError("strategies: two have the same name; pass a dict from names to strategies")
    return dict(named)
