"""How long a horizon the forward pass on arrays takes. On lists no formula says, so a refusal rehearses some pulls."""

from __future__ import annotations

from dataclasses import replace

from ..model.problem import Problem
from .array_costs import longest_on_blocks, longest_tables
from .array_scope import fills_blocks

# A strategy that is still short of a forecast after so many pulls fits at any horizon that its tables allow.
REHEARSED_PULLS = 300


def longest_followed(problem: Problem, exact: bool = False, truths: int = 1) -> int:
    """Lists whose tables fit are let start, since they forecast their own work and refuse by themselves."""
    if fills_blocks(problem):
        return longest_on_blocks(problem, exact, truths)
    longest = longest_tables(problem)
    if longest == problem.horizon:
        return longest
    from .arrays.lists import rehearse

    return min(longest, rehearse(replace(problem, horizon=min(longest, REHEARSED_PULLS)), exact) or longest)
