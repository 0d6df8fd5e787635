"""The two laws of Feldman's bandit, and their stochastic order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import sympy
from sympy import Expr, S

from ..base.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, ZERO, Signs
from ..base.symbols import to_sympy
from ..model.bandit import Bandit
from ..model.condition import Condition, in_unit_interval
from ..model.families import Family, Normal
from ..model.infinite_bandit import InfiniteFeldman
from .assumed import Assumed
from .real_line import finite

Laws = tuple[Family, Family]


@dataclass(frozen=True, repr=False)
class Listed(Family):
    """A law with finitely many payoffs. The two of one bandit list the same ones, in ascending order."""

    payoffs: tuple[Expr, ...]
    chances: tuple[Expr, ...]
    kind = "finite"
    order_rule = "none of its tails is smaller"

    @property
    def domain(self) -> list[Condition]:
        return list(in_unit_interval(self.chances))

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.payoffs[0], self.payoffs[-1]

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return tuple(accumulate(reversed(self.chances[1:])))

    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        return sympy.Add(*(p * z**k * sympy.exp(t * z) for z, p in zip(self.payoffs, self.chances, strict=True)))


def laws_of(bandit: Bandit) -> Laws:
    """The paper's F1 and F2."""
    if isinstance(bandit, InfiniteFeldman):
        return bandit.families
    assert bandit.two_laws is not None
    first, second = (Listed(tuple(map(to_sympy, law)), tuple(map(to_sympy, law.values()))) for law in bandit.two_laws)
    return first, second


def edges_of(laws: Iterable[Family]) -> list[Expr]:
    """The finite ends of their supports."""
    return finite(end for law in laws for end in law.support)


def lead(laws: Laws) -> Expr:
    """The mean of F1 less that of F2."""
    return laws[0].expected - laws[1].expected


def falls_short(laws: Laws, domain: Assumed) -> bool:
    """Whether F1 is nowhere in the domain stochastically at least F2."""
    first, second = laws
    if first.kind != second.kind:
        return False
    if isinstance(first, Normal) and isinstance(second, Normal) and 0 not in domain.signs(first.std - second.std):
        return True
    return any(domain.signs(a - b) == NEGATIVE for a, b in zip(first.ranks, second.ranks, strict=True))


def stochastic_order(laws: Laws, domain: Assumed) -> Signs:
    """The signs that P1(Z >= k) - P2(Z >= k) can have, over all k."""
    first, second = laws
    signs = ANY
    if first.kind == second.kind:
        signs = ZERO.union(*(domain.signs(a - b) for a, b in zip(first.ranks, second.ranks, strict=True)))
    elif domain.at_least(first.support[0], second.support[1]):
        signs = NONNEGATIVE
    elif domain.at_least(second.support[0], first.support[1]):
        signs = NONPOSITIVE
    # Ordered laws with one mean are equal.
    return ZERO if signs != ANY and domain.signs(lead(laws)) == ZERO else signs
