"""A bandit problem as a Markov decision process in the PRISM language, for Storm or PRISM to solve."""

from __future__ import annotations

import html
import os
from dataclasses import dataclass
from fractions import Fraction

from ..base.digits import write_rational
from ..base.errors import InputError, within_limit
from ..base.files import write_text
from ..base.limits import MAX_PRISM_HORIZON, MAX_PRISM_STATES
from ..base.numbers import Horizon, Number
from ..base.numerators import clear_denominators
from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.chances import all_rational
from ..model.feature import Feature
from ..model.model import Model, flattened
from ..model.objectives import Discounted, ObjectiveLike
from ..model.problem import Problem
from ..rational.layout import Layout
from .arguments import read_problem, require_numbers

_LARGEST_INTEGER = 2**31 - 1  # of the PRISM language


@dataclass(frozen=True, repr=False)
class PrismModel:
    """``text`` is the model, and ``query`` the property whose value is V."""

    text: str
    query: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, with the query in a comment."""
        write_text(path, self.text)

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


def to_prism(
    bandit: Model, n: Horizon, utility: ObjectiveLike, fund: Number = 0, *, nonnegative: bool = False
) -> PrismModel:
    """The problem of maximising the objective, with the counts of outcomes as the state.

    Bayes' rule is stated as formulas, so nothing but the final rewards was computed here. Storm takes negative
    rewards, and PRISM does not: with ``nonnegative`` all are raised, and the query takes that off again.

    >>> from exactbandit import Feldman, at_least
    >>> to_prism(Feldman("7/10", "2/5", "3/5"), 3, at_least(2)).query
    'R{"utility"}max=? [ C<=4 ]'
    """
    problem = require_numbers(read_problem(bandit, n, utility, fund), "the PRISM export")
    model, horizon = problem.bandit, problem.horizon
    within_limit("horizon", horizon, MAX_PRISM_HORIZON, "the PRISM export")
    payoffs = {f"c{arm}_{i}": x for arm, row in enumerate(model.payoffs) for i, x in enumerate(row)}
    whole, unit = clear_denominators(payoffs.values())
    if max(map(abs, whole)) * max(horizon, 1) > _LARGEST_INTEGER:
        raise InputError("bandit: its totals, over their common denominator, are too long for PRISM's integers")
    rewards, shift = _rewards(problem, list(payoffs), unit, nonnegative)
    query = f'R{{"utility"}}max=? [ C<={horizon + 1} ]'
    if shift:
        query = f"({query}) - {_number(shift)}"
    lines = [f"// V is the value of {query}"]
    if any(": (-" in line or "*(-" in line for line in rewards):
        lines.append("// Some rewards are negative, which suits Storm. For PRISM, export with nonnegative=True.")
    lines += [
        "// cA_I counts the pulls of arm A that gave its I-th payoff, and pA_I is the chance of one more.",
        "mdp",
        "",
        f"const int n = {horizon};",
        f"formula pulls = {' + '.join(payoffs)};",
        f"formula total = {' + '.join(f'({x})*{count}' for count, x in zip(payoffs, whole, strict=True))};"
        f" // times {unit}",
        *(_beta_chances(model) if isinstance(model, BetaBandit) else _finite_chances(model)),
        "",
        "module bandit",
        *(f"  {count} : [0..n] init 0;" for count in payoffs),
        "  done : bool init false;",
    ]
    for arm, row in enumerate(model.payoffs):
        updates = " + ".join(f"p{arm}_{i} : (c{arm}_{i}'=c{arm}_{i}+1)" for i in range(len(row)))
        lines.append(f"  [pull{arm}] pulls < n -> {updates};")
    lines += ["  [stop] pulls = n & !done -> (done'=true);", "  [rest] done -> true;", "endmodule", ""]
    return PrismModel("\n".join([*lines, 'rewards "utility"', *rewards, "endrewards"]) + "\n", query)


def _rewards(problem: Problem, counters: list[str], unit: int, raised: bool) -> tuple[list[str], Fraction]:
    """The lines of the reward structure, and by how much they raise the value, if none may be negative."""
    if isinstance(problem.objective, Discounted):
        return _running_rewards(problem, problem.objective, raised)
    if problem.utility is not None:
        final = {f"total = {total * unit}": value for total, value in problem.utilities.items()}
    else:
        final = _final_rewards(problem, counters)
    if not all_rational(final.values()):
        raise InputError("utility: the PRISM export needs rational values")
    shift = -min(Fraction(0), *final.values()) if raised else Fraction(0)
    return [f"  [stop] {guard} : {_number(value + shift)};" for guard, value in final.items()], shift


def _running_rewards(problem: Problem, discounts: Discounted, raised: bool) -> tuple[list[str], Fraction]:
    """A pull earns its weight times the arm's expected payoff."""
    payoffs, weights = problem.bandit.payoffs, [discounts.weight(t + 1) for t in range(problem.horizon)]
    lift = -min(Fraction(0), *(x for row in payoffs for x in row)) if raised else Fraction(0)
    means = [
        " + ".join(f"p{arm}_{i}*{_number(x + lift)}" for i, x in enumerate(row)) for arm, row in enumerate(payoffs)
    ]
    lines = [
        f"  [pull{arm}] pulls = {t} : {_number(weight)} * ({mean});"
        for t, weight in enumerate(weights)
        for arm, mean in enumerate(means)
    ]
    return lines or ["  [stop] true : 0;"], lift * sum(weights)


def _final_rewards(problem: Problem, counters: list[str]) -> dict[str, Scalar]:
    assert not problem.objective.running, "rewards before the last pull need lines of their own"
    if Feature.IRRATIONAL_CHANCES in problem.features:
        raise InputError("priors: the PRISM export needs whole Beta parameters for the chance that an arm is best")
    bandit, layout, n = problem.bandit, Layout(problem.bandit, symmetric=False), problem.horizon
    longest = sum(states <= MAX_PRISM_STATES for states in layout.census(n)) - 1
    within_limit("horizon", n, longest, f"the PRISM export of {problem.objective.name}")
    rewards = {}
    for counts in layout.final_counts(n):
        if weight := bandit.weight(counts):
            guard = " & ".join(f"{name} = {count}" for name, count in zip(counters, flattened(counts), strict=True))
            rewards[guard] = problem.reward(counts) / weight
    return rewards


def _number(q: Fraction) -> str:
    """With decimal points, since PRISM's integers are short."""
    return "(" + "/".join(f"{part}.0" for part in write_rational(q).split("/")) + ")"


def _finite_chances(bandit: Model) -> list[str]:
    assert isinstance(bandit, Bandit)
    lines = []
    for h, (share, laws) in enumerate(zip(bandit.prior, bandit.hypotheses, strict=True)):
        factors = [
            f"pow({_number(p)}, c{arm}_{i})" if p else f"(c{arm}_{i} = 0 ? 1 : 0)"
            for arm, law in enumerate(laws)
            for i, p in enumerate(law)
        ]
        lines.append(f"formula w{h} = {' * '.join([_number(share), *factors])};")
    mass = " + ".join(f"w{h}" for h in range(len(bandit.prior)))
    for arm, payoffs in enumerate(bandit.payoffs):
        for i in range(len(payoffs)):
            terms = " + ".join(f"w{h}*{_number(laws[arm][i])}" for h, laws in enumerate(bandit.hypotheses))
            lines.append(f"formula p{arm}_{i} = ({terms}) / ({mass});")
    return lines


def _beta_chances(bandit: BetaBandit) -> list[str]:
    lines = []
    for arm, belief in enumerate(bandit.priors):
        if isinstance(belief, tuple):
            a, b = belief
            size = f"({_number(a + b)} + c{arm}_0 + c{arm}_1)"
            chances = [f"({_number(b)} + c{arm}_0) / {size}", f"({_number(a)} + c{arm}_1) / {size}"]
        else:
            chances = [_number(1 - belief), _number(belief)]
        lines += [f"formula p{arm}_{i} = {chance};" for i, chance in enumerate(chances)]
    return lines
