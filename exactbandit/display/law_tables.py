"""A bandit with infinitely many payoffs, and its condition (I), as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.arm_names import arm_name
from ..model.families import Family
from ..model.infinite_bandit import InfiniteFeldman
from ..model.model import Model
from .entries import Cell, joined
from .latex import Math
from .notation import FUND, formula, hypothesis, letter
from .notes import about, domain_notes, odd_arm_note
from .table import Table

if TYPE_CHECKING:
    from ..questions.condition_at_all_funds import ConditionAtAllFunds

_GAP = Math(r"\mathrm{E}_1 \varphi(u + Z) - \mathrm{E}_2 \varphi(u + Z)", "E1 phi(u + Z) - E2 phi(u + Z)")


def family_words(family: Family) -> Cell:
    """Such as "Normal(mean 1, std 2)", since books differ on what the numbers mean."""
    return type(family).__name__, "(", joined((name, " ", p) for name, p in family.parameters.items()), ")"


def families_note(bandit: Model) -> Cell:
    assert isinstance(bandit, InfiniteFeldman)
    odd, other = ((Math(f"F_{i}", f"F{i}"), " = ", family_words(law)) for i, law in enumerate(bandit.families, 1))
    return odd_arm_note(("has the law ", odd), other, bandit.prior)


def families_table(bandit: InfiniteFeldman) -> Table:
    odd, other = map(family_words, bandit.families)
    rows = [[hypothesis(h + 1), p, arm_name(h, bandit.arms), odd, other] for h, p in enumerate(bandit.prior)]
    others = "the other's law" if bandit.arms == 2 else "the others' law"
    columns = ["hypothesis", "prior", "odd arm", "its law", others]
    return Table(columns, rows, f"Feldman's bandit with {bandit.arms} arms", notes=domain_notes(bandit))


def all_funds_table(condition: ConditionAtAllFunds) -> Table:
    funds: Cell = "every real fund"
    if condition.least_fund is not None:
        funds = "every fund ", formula(FUND, " >= ", condition.least_fund)
    rows: list[list[Cell]] = [[u, gap, "no"] for u, gap in condition.gaps.items()]
    if condition.failing:
        caption: Cell = "Condition (I) fails at ", formula(FUND, " = ", condition.failing[0]), "."
    elif condition.holds:
        caption = "Condition (I) holds at ", funds, f": {condition.reason}."
    else:
        caption = f"Condition (I) {'is undecided' if condition.holds is None else 'fails'}: {condition.reason}."
    if condition.gap is not None or not rows:
        verdicts = {True: "yes", False: "not everywhere", None: "undecided"}
        words = "not negative" if condition.holds else "unknown"
        rows.append(["any", words if condition.gap is None else condition.gap, verdicts[condition.holds]])
    defined = (Math(r"\mathrm{E}_i", "Ei"), " is the mean when ", letter("Z"), " has the law ", Math("F_i", "Fi"), ".")
    bandit, _, *domain = about(condition.problem, strategy=False)
    utility = "The utility is ", condition.problem.objective.name, "."
    return Table([FUND, _GAP, "holds"], rows, caption, notes=[bandit, utility, *domain, defined])
