"""The sentences that say which problem a result is about."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from ..base.errors import LimitError
from ..base.symbols import Scalar
from ..model.arm_names import arm_name
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.condition import Condition
from ..model.model import BERNOULLI, Model
from ..model.utilities import AtLeast, Expression, Total, Written
from .entries import Cell, joined
from .latex import Math
from .notation import PHI, TOTAL, N, expected_utility, formula, hypothesis, letter, mean, tail

if TYPE_CHECKING:
    from ..model.problem import Problem
    from .table import Table

LISTED_LAWS = 24
"""A sentence lists the laws of so many arms, over all hypotheses. For more there is the bandit's own table."""

STRATEGIES = "A strategy chooses each of ", N, " pulls from the outcomes so far."
WHERE_TOTAL = ", where ", TOTAL, " is the total payoff"


def about(problem: Problem, strategy: bool = True, objective: bool = True) -> list[Cell]:
    """Notes for a table: the bandit, the question and the domain. Leave out a part that the result does not have.

    >>> import exactbandit as eb
    >>> from exactbandit.display.entries import plain
    >>> from exactbandit.model.problem import Problem
    >>> for note in about(Problem(eb.Feldman(assume="alpha >= beta"), 3, eb.at_least(2), strategy=eb.myopic)):
    ...     print(plain(note))
    Feldman's bandit: under H1, which has prior xi, arm X wins at rate alpha and arm Y wins at rate beta;
    under H2 they change places.
    Strategy: myopic. Pulls: n = 3. Objective: P(S_n >= 2), where S_n is the total payoff.
    Domain: alpha >= beta; alpha, beta, xi in [0, 1].
    """
    question: list[Cell] = [("Pulls: ", formula(N, " = ", problem.horizon), ".")]
    if strategy:
        question.insert(0, ("Strategy: ", problem.strategy.name, "."))
    if objective:
        question.append(("Objective: ", goal(problem), "."))
    notes = [bandit_note(problem.bandit), joined(question, " ")]
    if problem.truth is not None:
        truth = _arms(problem.truth.payoffs, problem.truth.hypotheses[0])
        notes.append(("The strategy plays from the prior, but in truth ", truth, "."))
    if problem.domain:
        notes.append(domain_note(problem.domain))
    return notes


def answering(problem: Problem, table: Table) -> Table:
    """The table of an answer. At a prompt it shows its notes only if it has symbols, whose domain must be seen."""
    table.terse = not problem.symbols
    return table


def goal(problem: Problem) -> Cell:
    """What is maximised, with its symbols defined."""
    utility, fund = problem.utility, problem.fund
    if utility is None:
        return problem.objective.name
    if isinstance(utility, AtLeast):
        return tail(utility.k, fund), WHERE_TOTAL
    if isinstance(utility, Total):
        return mean(fund), WHERE_TOTAL
    phi = formula(PHI, "(x)")
    with suppress(LimitError):  # x^400 has values, but is too large as an expression; it is quoted as written
        if isinstance(utility, Written) and utility.expression is not None:
            return expected_utility(fund), WHERE_TOTAL, " and ", formula(phi, " = ", utility.expression)
    if isinstance(utility, Expression) and utility.variable.name == "x":
        return expected_utility(fund), WHERE_TOTAL, " and ", formula(phi, " = ", utility.expression)
    if not (problem.bandit.finite or isinstance(utility, Written)):
        import sympy

        from ..model.real_utility import X, formula_of, shown

        # On the real line, a Python function is known only by the formula that it gave.
        x, body = shown(sympy.Tuple(X, formula_of(utility)))
        return expected_utility(fund), WHERE_TOTAL, " and ", formula(PHI, "(", x, ") = ", body)
    return expected_utility(fund), WHERE_TOTAL, " and the utility ", PHI, " is ", utility.name


def maximises(within: Fraction) -> Cell:
    """The verb of a claim that allows this loss."""
    return (" comes within ", within, " of maximising ") if within else " maximises "


def does_not_maximise(within: Fraction) -> Cell:
    return (" is not within ", within, " of maximising ") if within else " does not maximise "


def bandit_note(bandit: Model) -> Cell:
    """The bandit in a sentence or two."""
    if isinstance(bandit, BetaBandit):
        return beta_note(bandit.priors)
    if not bandit.finite:
        from .law_tables import families_note

        return families_note(bandit)
    assert isinstance(bandit, Bandit)
    if bandit.two_laws is not None:
        return feldman_note(bandit.payoffs[0], bandit.hypotheses[0][0], bandit.hypotheses[0][1], bandit.prior)
    return hypotheses_note(bandit.payoffs, bandit.hypotheses, bandit.prior)


def feldman_note(
    payoffs: Sequence[Fraction], own: Sequence[Cell], other: Sequence[Cell], prior: Sequence[Cell]
) -> Cell:
    """`own` and `other` are the chances of the payoffs on the odd arm and on the rest."""
    first, second = law(payoffs, own), law(payoffs, other)
    if len(prior) == 2:
        under = ("under ", hypothesis(1), ", which has prior ", prior[0])
        places = ("; under ", hypothesis(2), " they change places.")
        return "Feldman's bandit: ", under, ", arm X ", first, " and arm Y ", second, places
    return odd_arm_note(first, second, prior)


def odd_arm_note(first: Cell, second: Cell, prior: Sequence[Cell]) -> Cell:
    """Feldman's bandit for any number of arms, from what the odd arm does and what the others do."""
    under = ("under ", hypothesis("i"), " the ", letter("i"), "-th arm ", first, " and every other ", second)
    return f"Feldman's bandit with {len(prior)} arms: ", under, ". The hypotheses have priors ", joined(prior), "."


def hypotheses_note(
    payoffs: Sequence[Sequence[Fraction]], laws: Sequence[Sequence[Sequence[Cell]]], prior: Sequence[Cell]
) -> Cell:
    if len(laws) * len(payoffs) > LISTED_LAWS:
        return f"A bandit with {len(payoffs)} arms and {len(laws):,} hypotheses, which its own table lists."
    sentences = (
        ("Under ", hypothesis(h), ", which has prior ", share, ", ", _arms(payoffs, row), ".")
        for h, (share, row) in enumerate(zip(prior, laws, strict=True), start=1)
    )
    return joined(sentences, " ")


def beta_note(priors: Sequence[Cell]) -> Cell:
    beliefs = [
        ("has the prior ", formula(Math(r"\mathrm{Beta}", "Beta"), "(", joined(belief), ")"))
        if isinstance(belief, tuple)
        else ("is known to be ", belief)
        for belief in priors
    ]
    rates = [("the rate of ", _arm(arm, len(priors)), " ", belief) for arm, belief in enumerate(beliefs)]
    return "Independent Bernoulli arms: ", joined(rates, last=" and "), "."


def _arm(arm: int, arms: int) -> str:
    return f"arm {arm_name(arm, arms).removeprefix('arm ')}"


def _arms(payoffs: Sequence[Sequence[Fraction]], laws: Sequence[Sequence[Cell]]) -> Cell:
    pairs = enumerate(zip(payoffs, laws, strict=True))
    return joined(((_arm(arm, len(payoffs)), " ", law(*pair)) for arm, pair in pairs), last=" and ")


def law(payoffs: Sequence[Fraction], chances: Sequence[Cell]) -> Cell:
    """What an arm does, as the rest of a sentence about it."""
    if tuple(payoffs) == BERNOULLI:
        return "wins at rate ", chances[1]
    return "pays ", joined(payoffs, last=" or "), " with chances ", joined(chances, last=" and ")


def domain_note(conditions: Iterable[Condition]) -> Cell:
    """The conditions, with those that only say that something is a probability gathered at the end."""
    return "Domain: ", domain(conditions), "."


def domain_notes(bandit: Model) -> list[Cell]:
    """That note for a bandit's own table, or none if it has no symbols."""
    return [domain_note(bandit.domain)] if bandit.domain else []


def domain(conditions: Iterable[Condition]) -> Cell:
    remaining = list(dict.fromkeys(conditions))
    chances: list[Scalar] = []
    for condition in [weak for weak in remaining if weak.relation == ">="]:
        side = condition.expression
        if condition not in remaining:
            continue
        if Condition(side, ">") in remaining:
            remaining.remove(condition)
        elif side != 0 and Condition(-side) in remaining:
            remaining[remaining.index(condition)] = Condition(side, "==")
            remaining.remove(Condition(-side))
        elif Condition(1 - side) in remaining:
            chances.append(min(side, 1 - side, key=lambda chance: len(str(chance))))
            remaining = [other for other in remaining if other not in (condition, Condition(1 - side))]
    shown: list[Cell] = [condition.relational() for condition in remaining]
    if chances:
        shown.append(formula(joined(chances), " in [0, 1]"))
    return joined(shown, "; ")
