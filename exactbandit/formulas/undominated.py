"""The strategies in a tree of maxima and sums that no other dominates."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property, reduce
from itertools import chain, product
from math import prod
from operator import add, mul
from typing import TYPE_CHECKING

import flint
import numpy as np
from numpy.typing import NDArray

from ..base.flint_numbers import sign_of
from ..base.limits import MAX_CANDIDATES, MAX_SIGN_COEFFICIENTS
from ..base.optional import all_known
from ..base.progress import progress
from .algebra import Operation
from .piece import Piece
from .polytope import Polytope
from .quotient import Quotient
from .trees import Tree

if TYPE_CHECKING:
    from .listing import Listing

SCREENED = 256  # coefficients that are compared in floats, to find the rivals that are worth an exact comparison


def distinct(plans: Sequence[Tree], listing: Listing) -> list[Tree]:
    merged = listing.merged([Piece(plan, [], listing.ring) for plan in plans])
    return [piece.form for piece in merged if isinstance(piece.form, Tree)]


def leaves(tree: Tree) -> list[Tree]:
    return [leaf for subtree in tree.subtrees() if subtree.branches for leaf in subtree.operands if not leaf.branches]


class Plans:
    """Backward induction on sets of plans. One dominates another if it does so in every coefficient on a polytope."""

    def __init__(self, tree: Tree, listing: Listing, polytope: Polytope) -> None:
        self.listing, self.polytope = listing, polytope
        values = [listing.ring(leaf) for leaf in leaves(tree)]
        self.comparable = not any(isinstance(value, Quotient) for value in values)
        self.degrees = polytope.degrees(values if self.comparable else [])
        self.comparable &= polytope.coefficients(self.degrees) <= MAX_SIGN_COEFFICIENTS
        self.undominated: Callable[[Tree], list[Tree] | None] = cache(self._undominated)
        self._lifts: dict[Tree, flint.fmpq_mpoly] = {}
        self._screens: dict[Tree, NDArray[np.float64]] = {}

    @cached_property
    def _monomials(self) -> list[tuple[int, ...]]:
        blocks = zip(self.polytope.shares, self.degrees, strict=True)
        every = reduce(mul, (reduce(add, shares) ** degree for shares, degree in blocks)).monoms()
        return random.Random(0).sample(every, min(len(every), SCREENED))

    def lifted(self, plan: Tree) -> flint.fmpq_mpoly:
        if isinstance(plan, Operation) and plan.sign == "+":
            return self.lifted(plan.operands[0]) + self.lifted(plan.operands[1])
        if plan not in self._lifts:
            self._lifts[plan] = self.polytope.lift(self.listing.ring(plan), self.degrees)
        return self._lifts[plan]

    def screen(self, plan: Tree) -> NDArray[np.float64]:
        if plan in self._screens:
            return self._screens[plan]
        if isinstance(plan, Operation) and plan.sign == "+":
            return self.screen(plan.operands[0]) + self.screen(plan.operands[1])
        self._screens[plan] = np.array([_rough(self.lifted(plan)[monomial]) for monomial in self._monomials])
        return self._screens[plan]

    def _undominated(self, tree: Tree) -> list[Tree] | None:
        if not tree.branches:
            return [tree]
        choices = all_known(map(self.undominated, tree.operands))
        if choices is None:
            return None
        if isinstance(tree, Operation):
            if prod(map(len, choices)) > MAX_CANDIDATES:
                return None
            plans: list[Tree] = [Operation("+", first, second) for first, second in product(*choices)]
        else:
            plans = list(chain(*choices))
            if len(plans) > MAX_CANDIDATES:
                return None
        return self._pruned(plans) if self.comparable else distinct(plans, self.listing)

    def _pruned(self, plans: list[Tree]) -> list[Tree]:
        """Floats only propose a rival. A plan is dropped when an exact comparison confirms it."""
        screens = np.array([self.screen(plan) for plan in plans])
        floors = screens - 1e-12 * np.abs(screens).max(axis=0)
        kept: list[int] = []
        front = np.empty((min(12, screens.shape[1]), len(plans)))  # the first coefficients of those kept
        for place in progress(np.argsort(-screens.sum(axis=1), kind="stable").tolist(), "strategies"):
            near = np.flatnonzero((front[:, : len(kept)] >= floors[place, : len(front), None]).all(axis=0))
            rivals = np.array([kept[k] for k in near.tolist()], dtype=int)
            rivals = rivals[(screens[rivals] >= floors[place]).all(axis=1)][:4]
            leads = (self.lifted(plans[rival]) - self.lifted(plans[place]) for rival in rivals.tolist())
            if not any(min(lead.coeffs(), default=0) >= 0 for lead in leads):
                front[:, len(kept)] = screens[place, : len(front)]
                kept.append(place)
        self._screens |= {plans[place]: screens[place].copy() for place in kept}
        return [plans[place] for place in sorted(kept)]


def _rough(number: flint.fmpq) -> float:
    return float(number) if abs(number) < 10**200 else sign_of(number) * 1e200
