"""A leader's first pull, and the chance that it is of the odd arm, the one with the law F1."""

from __future__ import annotations

import sympy
from sympy import Expr

from ..base.errors import InputError, UndecidedError
from ..base.signs import NEGATIVE, NONNEGATIVE, ZERO
from ..base.symbols import to_sympy
from ..model.infinite_bandit import InfiniteFeldman
from ..model.leader import Leader
from .assumed import Assumed


def leading_share(bandit: InfiniteFeldman, leader: Leader, domain: Assumed) -> Expr:
    """The prior of the arm that the leader pulls first. It has cases if symbols decide which arm that is."""
    prior, scores = [to_sympy(p) for p in bandit.prior], _scores(bandit, leader)
    if (choice := _settled_choice(scores, leader, domain)) is not None:
        return sum(share * prior[arm] for arm, share in choice.items())
    if leader.ties == "even" and bandit.arms > 2:
        raise InputError("strategy: with even ties among more than two arms, give values to the symbols")

    def leads(arm: int, other: int) -> sympy.Basic:
        difference = sympy.expand(scores[arm] - scores[other])
        signs = domain.signs(difference)
        if signs <= NONNEGATIVE:
            return sympy.true
        return sympy.false if signs == NEGATIVE else sympy.Ge(difference, 0)

    def first_of(arms: list[int]) -> Expr:
        cases = [(prior[arm], sympy.And(*(leads(arm, later) for later in arms[i + 1 :]))) for i, arm in enumerate(arms)]
        return sympy.Piecewise(*cases)

    first, last = first_of(list(range(bandit.arms))), first_of(list(reversed(range(bandit.arms))))
    return {"first": first, "last": last, "even": (first + last) / 2}[leader.ties]


def first_choice(bandit: InfiniteFeldman, leader: Leader, domain: Assumed) -> dict[int, Expr]:
    """{arm: chance}, where all parameters are numbers."""
    choice = _settled_choice(_scores(bandit, leader), leader, domain)
    assert choice is not None
    return choice


def _scores(bandit: InfiniteFeldman, leader: Leader) -> list[Expr]:
    rows = leader.scores(bandit)
    return [sum(to_sympy(score) * to_sympy(p) for score, p in zip(row, bandit.prior, strict=True)) for row in rows]


def _settled_choice(scores: list[Expr], leader: Leader, domain: Assumed) -> dict[int, Expr] | None:
    """The choice, if it is the same throughout the domain."""
    for best in scores:
        behind = [domain.signs(sympy.expand(score - best)) for score in scores]
        if all(signs in (NEGATIVE, ZERO) for signs in behind):
            tied = [arm for arm, signs in enumerate(behind) if signs == ZERO]
            return {arm: to_sympy(share) for arm, share in leader.among(tied).items()}
    if not any(score.free_symbols for score in scores):
        raise UndecidedError("bandit: two irrational scores are too close to tell which arm is pulled")
    return None
