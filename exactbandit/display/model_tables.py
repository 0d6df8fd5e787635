"""A bandit as a small table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..base.digits import write_rational
from ..model.arm_names import arm_name
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.feldman_bandit import Feldman
from ..model.model import BERNOULLI, Model
from .entries import Cell
from .notation import hypothesis, letter
from .notes import domain_notes
from .table import Table


def outcome_words(bandit: Model, arm: int, payoff: Fraction, named: bool = True) -> str:
    """Such as "X wins" or "Y pays 3"."""
    words = payoff_words(bandit.payoffs[arm], payoff)
    return f"{arm_name(arm, bandit.arms)} {words}" if named else words


def payoff_words(payoffs: Sequence[Fraction], payoff: Fraction) -> str:
    if tuple(payoffs) != BERNOULLI:
        return f"pays {write_rational(payoff)}"
    return "wins" if payoff else "loses"


def hypotheses_table(bandit: Bandit) -> Table:
    caption = ("Feldman's" if isinstance(bandit, Feldman) else "A") + f" bandit with {bandit.arms} arms"
    return laws_table(bandit.payoffs, bandit.hypotheses, bandit.prior, caption, domain_notes(bandit))


def laws_table(
    payoffs: Sequence[Sequence[Fraction]],
    laws: Sequence[Sequence[Sequence[Cell]]],
    prior: Sequence[Cell],
    caption: Cell,
    notes: Iterable[Cell] = (),
) -> Table:
    """A row for each hypothesis, with the chance of each outcome of each arm. A loss has what a win leaves."""
    shown = [
        (arm, outcome)
        for arm, row in enumerate(payoffs)
        for outcome in range(len(row))
        if tuple(row) != BERNOULLI or outcome
    ]
    rows = [
        [hypothesis(h + 1), share, *(laws[h][arm][outcome] for arm, outcome in shown)] for h, share in enumerate(prior)
    ]
    headings = [
        f"{arm_name(arm, len(payoffs))} {payoff_words(payoffs[arm], payoffs[arm][outcome])}" for arm, outcome in shown
    ]
    return Table(["hypothesis", "prior", *headings], rows, caption, notes=notes)


def beta_table(bandit: BetaBandit) -> Table:
    rows = [
        [arm_name(arm, bandit.arms), *((*p, p[0] / (p[0] + p[1])) if isinstance(p, tuple) else ("known", "known", p))]
        for arm, p in enumerate(bandit.priors)
    ]
    columns = ["arm", letter("a"), letter("b"), "mean"]
    return Table(columns, rows, "Independent arms with Beta(a, b) priors", notes=domain_notes(bandit))
