"""A verdict with no certificate as a model, a proposition and its grounds, from the claim that the prover decided."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..base.interval import Interval
from .entries import Cell, joined, plain
from .latex import Math
from .notation import K, N, formula, tail
from .notes import STRATEGIES, WHERE_TOTAL, bandit_note, does_not_maximise, domain_note, goal, maximises

if TYPE_CHECKING:
    from ..proving.claim import Claim
    from ..proving.witness import Witness


def sentences(claim: Claim, witness: Witness | None, argument: str, every_horizon: bool) -> tuple[Cell, Cell, Cell]:
    return _model(claim, witness), _proposition(claim, witness, every_horizon), _grounds(argument)


def plain_goal(claim: Claim, k: Cell) -> str:
    """What is maximised, for the verdict's statement in plain text."""
    if k is None and claim.thresholds:
        return plain((tail(K), " for every real ", K, WHERE_TOTAL))
    return plain(_goal(claim, k))


def _model(claim: Claim, witness: Witness | None) -> Cell:
    """A refutation is worded on the bandit of its witness."""
    bandit = witness.bandit if witness else claim.problem.bandit
    said = [bandit_note(bandit), STRATEGIES]
    if claim.problem.domain and not witness:
        said.append(domain_note(claim.problem.domain))
    return joined(said, " ")


def _proposition(claim: Claim, witness: Witness | None, every_horizon: bool) -> Cell:
    player = f", the strategy “{claim.problem.strategy.name}”"
    if witness is None:
        start = "Throughout the domain, for every " if claim.problem.symbols else "For every "
        pulls = N if every_horizon else formula(N, " <= ", claim.horizon)
        thresholds = (" and every real ", K) if claim.thresholds else ""
        return (
            start,
            pulls,
            thresholds,
            player,
            maximises(claim.within),
            _goal(claim, K if claim.thresholds else None),
            ".",
        )
    values = [formula(symbol, " = ", value) for symbol, value in witness.point.items()]
    where = joined([*values, formula(N, " = ", witness.n)], last=" and ")
    attains = ". It attains ", _value(witness.value), ", and optimal play attains ", _value(witness.better_value), "."
    return "For ", where, player, does_not_maximise(claim.within), _goal(claim, witness.k), attains


def _grounds(argument: str) -> Cell:
    """The prover's own argument, with the laws that it calls F1 and F2 set as mathematics."""
    words = re.split(r"\b(F[12])\b", argument)
    return tuple(Math(f"F_{word[1]}", word) if word in ("F1", "F2") else word for word in words)


def _goal(claim: Claim, k: Cell) -> Cell:
    if k is not None:
        return tail(k), WHERE_TOTAL
    return goal(claim.problem) if claim.problem.utility else f"the objective “{claim.problem.objective.name}”"


def _value(value: Cell) -> Cell:
    return ("a value in ", value) if isinstance(value, Interval) else value
