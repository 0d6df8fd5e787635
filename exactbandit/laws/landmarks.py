"""The thresholds and the funds at which to look for a failure of condition (I)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

from sympy import Expr, S, oo

from ..base.enclosures import ball, ends
from ..base.limits import MAX_EXACT_LAW_TERMS
from ..model.families import Counting
from .gap import Gap
from .kinks import stretches
from .order import Laws, edges_of
from .polynomial_roots import cut_at_roots
from .real_line import between


def landmarks(laws: Laws) -> Iterator[Expr]:
    """Short numbers at which the tails of two numeric laws may cross: in the bulk, then far out and near the ends."""
    mean = sum(ends(ball(law.expected, 64))[0] for law in laws) / 2
    spread = max(ends(ball(law.variance, 64))[1] for law in laws) or 1
    step = S(2) ** math.floor(math.log2(spread) / 2)
    counting = any(isinstance(law, Counting) for law in laws)
    if all(isinstance(law, Counting) for law in laws):
        step = max(step, S.One)
    centre = round(mean / step.p * step.q) * step
    edges = edges_of(laws)
    near = [centre + side * j * step for j in range(7) for side in (1, -1)]
    inside = [*edges, *(edge + side * step / 4**j for j in range(12) for edge in edges for side in (1, -1))]
    far = [centre + side * 2**j * step for j in range(3, 13) for side in (1, -1)]
    for point in dict.fromkeys([*near, *far[:4], *inside, *far[4:]]):
        # A counting law's tail is a sum over all the payoffs before it.
        if not counting or point < MAX_EXACT_LAW_TERMS:
            yield point


def funds_to_try(laws: Laws, utility: Expr, gap: Gap) -> Iterator[Expr]:
    """Funds at which the gap may change sign, for numeric laws and a numeric utility."""
    if gap.formula is not None and (cuts := cut_at_roots(gap.formula, -oo, oo)) is not None:
        yield from (between(low, high) for low, high in pairwise(cuts))
        return
    kinks = [part.low for part in (stretches(utility) or [])[1:]] or [S.Zero]
    yield from dict.fromkeys(kink - point for point in landmarks(laws) for kink in kinks[:4])
