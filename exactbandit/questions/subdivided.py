"""The steps that a worst case and a map share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..base.errors import InputError
from ..model.problem import Problem
from ..proving import by_cells
from ..proving.claim import Claim
from ..proving.headers import Header, second_header
from ..proving.proof import Proof
from ..proving.resources import Resources, read_budget
from ..proving.subdivision_shards import certified, written
from ..regions.line_scope import takes_intervals
from ..regions.subdivision import scope
from ..regions.subdivision.work import WORK_IN_A_SECOND

if TYPE_CHECKING:
    from ..regions.subdivision.cut_tree import Node

DEFAULT_BUDGET = 45


def certificate(claim: Claim, assertion: Header, roots: Sequence[Node], work: int) -> Proof | None:
    header, seconds = second_header(claim, "regions", assertion, claim.horizon), work / WORK_IN_A_SECOND
    return None if header is None else certified(header, written(roots, claim.horizon, seconds), seconds)


def by_the_main_theorem(claim: Claim) -> Proof | None:
    """A proof by cells that nothing is ever lost. Subdivision would not close along such a claim's curved walls."""
    for method in by_cells.AS_ASKED, by_cells.RESTATED, by_cells.THROUGH_TOTALS:
        if method.takes(claim) and 0 < claim.horizon <= method.longest(claim):
            return method.decide(claim, Resources()) or None
    return None


def read_work(budget: object) -> int:
    return int(read_budget(budget) * WORK_IN_A_SECOND)


def require_real_symbols(problem: Problem, job: str) -> None:
    """Refuse what cannot be subdivided, and symbols that do not range over an interval."""
    scope.require(problem, job)
    for symbol in problem.symbols:
        if not takes_intervals(symbol):
            raise InputError(f"{symbol}: {job} ranges over real values; assume no more of a symbol than its sign")
