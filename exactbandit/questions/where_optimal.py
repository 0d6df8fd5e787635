"""The question where a strategy is optimal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.errors import InputError
from ..base.numbers import Horizon, Number, read_probability
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.strategies import StrategyLike
from ..proving.resources import read_budget
from ..regions.line_scope import capped
from .arguments import read_claim
from .subdivided import DEFAULT_BUDGET

if TYPE_CHECKING:
    from .line_set import LineSet
    from .region_map import RegionMap


def where_optimal(
    bandit: Model,
    strategy: StrategyLike,
    n: Horizon,
    utility: ObjectiveLike | None = None,
    fund: Number = 0,
    *,
    decided: Number = "99/100",
    budget: Number = DEFAULT_BUDGET,
) -> LineSet | RegionMap:
    """The values of the symbols at which the strategy is optimal for n pulls.

    With one symbol the set is exact, its ends included. With more it is a map, refined until the share `decided` of
    the domain is settled or about `budget` seconds of work are spent. With no utility, the strategy must maximise
    P(S_n >= k) for every k at once.

    >>> import exactbandit as eb, sympy
    >>> bandit = eb.Bandit([["t", "1/2"], ["1/5", "2/3"]], "3/5")
    >>> region = eb.where_optimal(bandit, eb.myopic, 2, eb.total)
    >>> sympy.sympify(region), region.contains(t="4/5")
    (Union(Interval(0, sqrt(4209)/90), Interval(73/90, 1)), False)
    """
    claim = read_claim(bandit, strategy, n, utility, fund)
    share, seconds = read_probability(decided, "decided"), read_budget(budget)
    symbols = capped(claim.problem).symbols
    if not symbols:
        raise InputError(
            'bandit: where_optimal needs a symbol, as in Feldman("7/10", "t", "3/5"); '
            "with numbers alone, use prove or compare"
        )
    if len(symbols) > 1:
        from .region_map import RegionMap

        return RegionMap(claim, share, seconds)
    from .line_set import LineSet

    return LineSet(claim)
