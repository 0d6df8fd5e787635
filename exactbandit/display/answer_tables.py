"""Laws, posteriors, comparisons and condition (I) as tables."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..base.symbols import Scalar
from ..base.writing import write_scalar
from ..model.problem import Problem
from .decimals import decimal, known_digits
from .entries import Cell, is_rational, joined
from .latex import Math
from .model_tables import outcome_words
from .notation import FUND, LOSS, TOTAL, K, V, W, hypothesis, tail
from .notes import about, answering, bandit_note, domain
from .table import Table

if TYPE_CHECKING:
    from ..questions.comparison import Comparison
    from ..questions.condition_i import ConditionI
    from ..questions.distributions import Posterior

_TAIL = tail(K)
_POINT = Math(r"\mathrm{P}(S_n = k)", "P(S_n = k)")
_GAP = Math(r"\mathrm{E}_1 \varphi(u + X) - \mathrm{E}_1 \varphi(u + Y)", "E1 phi(u + X) - E1 phi(u + Y)")


def chances_table(entries: Iterable[tuple[Any, Any]], problem: Problem, cumulative: bool) -> Table:
    strategy = "the best strategy for each k" if problem.asks_for_optimum else problem.strategy.name
    caption = f"{strategy}, n = {problem.horizon}" + ("" if problem.truth is None else ", at the true rates")
    notes = [*about(problem, strategy=not problem.asks_for_optimum, objective=False), (TOTAL, " is the total payoff.")]
    return answering(problem, _value_table(K, _TAIL if cumulative else _POINT, entries, caption, notes))


def posterior_table(posterior: Posterior) -> Table:
    bandit = posterior.bandit
    seen = [
        f"{outcome_words(bandit, arm, payoff)} {'once' if count == 1 else f'{count} times'}"
        for arm, row in enumerate(posterior.counts)
        for payoff, count in zip(bandit.payoffs[arm], row, strict=True)
        if count
    ]
    notes = [bandit_note(bandit), ("Seen: ", joined(seen or ["nothing"]), ".")]
    if bandit.domain:
        notes.append(("Domain: ", domain(bandit.domain), "; what was seen has positive probability."))
    entries = ((hypothesis(h), p) for h, p in enumerate(posterior, 1))
    return _value_table("hypothesis", "posterior", entries, None, notes)


def comparison_table(comparison: Comparison) -> Table:
    problem = comparison.problem
    caption = f"n = {problem.horizon}, {'utility' if problem.utility else 'objective'} {problem.objective.name}"
    if problem.fund != 0:
        caption += f", fund {write_scalar(problem.fund)}"
    defined = (W, " is a strategy's value, and ", V, " the greatest of any.")
    notes = [*about(problem, strategy=False), defined]
    if not (problem.rational and all(not strategy.symbols for strategy in comparison.strategies.values())):
        rows = [[name, value, comparison.gaps[name]] for name, value in comparison.values.items()]
        return Table(["strategy", W, LOSS], [["best possible (V)", comparison.optimum, 0], *rows], caption, notes=notes)

    def beaten(name: str) -> str:
        others = []
        for other in comparison.values:
            ahead, behind = comparison.dominance(name, other), comparison.dominance(other, name)
            if ahead is not False and behind is not True:
                others.append(other if ahead and behind is False else f"{other} (undecided)")
        return "; ".join(others) or "none"

    rows = [
        [name, value, known_digits(value), known_digits(comparison.gaps[name]), beaten(name)]
        for name, value in comparison.values.items()
    ]
    best = ["best possible (V)", comparison.optimum, known_digits(comparison.optimum), decimal(Fraction(0)), ""]
    notes[-1] = (defined, " One strategy dominates another if no ", _TAIL, " is smaller.")
    columns = ["strategy", W, "decimal", LOSS, "strictly dominates"]
    return answering(problem, Table(columns, [best, *rows], caption, notes=notes))


def condition_table(condition: ConditionI) -> Table:
    words = {True: "yes", False: "no", None: "depends on the symbols"}
    rows = [[u, gap, words[condition.verdicts[u]]] for u, gap in condition.gaps.items()]
    if condition.failing:
        caption = (
            f"Condition (I) fails at u = {write_scalar(condition.failing[0])}. "
            "That alone does not refute M at this fund and prior."
        )
    else:
        caption = f"Condition (I) {'holds at every u that is reached' if condition.holds else words[None]}."
    defined = (
        Math(r"\mathrm{E}_1", "E1"),
        " is the mean under ",
        hypothesis(1),
        ", and ",
        FUND,
        " a fund before a pull.",
    )
    return Table([FUND, _GAP, "holds"], rows, caption, notes=[*about(condition.problem, strategy=False), defined])


def _value_table(
    key: Cell, heading: Cell, entries: Iterable[tuple[Cell, Scalar]], caption: Cell, notes: Iterable[Cell] = ()
) -> Table:
    """Keys and values, with a decimal beside each if all are rational numbers."""
    rows = list(entries)
    if all(is_rational(value) for _, value in rows):
        return Table([key, heading, "decimal"], [[k, value, decimal(value)] for k, value in rows], caption, notes=notes)
    return Table([key, heading], rows, caption, notes=notes)
