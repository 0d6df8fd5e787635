"""The cases of which arms have the greatest score."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import TypeAlias

from ..base.signs import Signs, scaled
from ..model.condition import ALLOWED
from .algebra import ZERO
from .clause import Clause, Test, clause
from .sign import Sign
from .trees import Tree

Lead: TypeAlias = tuple[Tree, Signs]
"""A polynomial with the sign of one score less another, and the signs that it may have."""


def leaders(arms: int, lead_of: Callable[[int, int], Lead], ties: str) -> Iterator[tuple[tuple[int, ...], Clause]]:
    """The arms that a tie rule may pick from those with the greatest score, each with the clause for that."""
    lead = cache(lead_of)

    def test(i: int, op: str, j: int) -> Test | bool:
        margin, signs = lead(min(i, j), max(i, j))
        signs = signs if i < j else scaled(signs, -1)
        if signs <= ALLOWED[op] or not signs & ALLOWED[op]:
            return signs <= ALLOWED[op]
        op = "==" if signs & ALLOWED[op] == {0} else op
        return Sign(margin, ZERO, op) if i < j else Sign(ZERO, margin, op)

    def relation(i: int, j: int, picked: Sequence[int]) -> str:
        if ties == "even":
            return "==" if j in picked else ">"
        return ">=" if (i < j) == (ties == "first") else ">"

    for size in range(1, arms + 1 if ties == "even" else 2):
        for picked in combinations(range(arms), size):
            i = picked[0]
            if (tests := clause(test(i, relation(i, j, picked), j) for j in range(arms) if j != i)) is not None:
                yield picked, tests
