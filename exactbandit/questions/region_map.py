"""Where a strategy is optimal, for several symbols."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..base.enclosures import sign
from ..base.errors import InputError, shorten
from ..base.exact import Exact
from ..base.expressions import read_scalar
from ..base.frozen import Frozen
from ..base.numbers import Number
from ..base.progress import progress
from ..base.symbols import Scalar, by_name
from ..model.chances import all_rational
from ..model.problem import Problem
from ..model.strategies import optimal
from ..model.substitution import free_symbols, read_values
from ..proving.claim import Claim
from ..proving.proof import Proof
from ..regions.subdivision.atlas import Atlas
from ..regions.subdivision.estimate import loss_at
from ..regions.subdivision.game import Game
from ..regions.subdivision.ground import Ground
from ..regions.subdivision.simplices import Region
from ..regions.volumes import Volumes
from .certified import Certified
from .points import outside_the_domain, read_point
from .subdivided import by_the_main_theorem, certificate, read_work, require_real_symbols
from .values import value_of

if TYPE_CHECKING:
    import sympy
    from matplotlib.axes import Axes

    from ..display.entries import Cell
    from ..display.table import Table

Verdict = Literal["optimal", "not optimal", "open"]
_VERDICTS: dict[str, Verdict] = {"within": "optimal", "loses": "not optimal", "open": "open"}
_NO_VOLUME = "assume: the domain has no volume to map; use an equation to do without one of the symbols"


class Patch(NamedTuple):
    """One region of a map. "optimal" holds on its boundary too, and "not optimal" in its interior."""

    verdict: Verdict
    share: Exact
    region: Region

    @property
    def corners(self) -> list[tuple[Exact, ...]]:
        """Its corners, but for those at infinity, in the order of the map's symbols."""
        sizes = list(map(len, self.region.simplices))
        choices = product(*([[int(v == chosen) for v in range(size)] for chosen in range(size)] for size in sizes))
        points = (self.region.point(list(weights)) for weights in choices)
        return [tuple(map(Exact, point)) for point in points if point is not None]


class _Drawn(NamedTuple):
    patches: tuple[Patch, ...]
    volumes: Volumes
    proof: Proof | None


class RegionMap(Frozen, Certified):
    """Regions on which a strategy is proved optimal, or proved not to be, and an open part between them.

    The domain is cut until the share `decided` of it is settled, or about `budget` seconds of work are spent. That
    waits until the regions are needed, as they never are for `contains` or the exact condition.
    """

    def __init__(self, claim: Claim, decided: Fraction, budget: Number) -> None:
        problem, self._work = claim.problem, read_work(budget)
        require_real_symbols(problem, "a map")
        if any(condition.relation == "==" for condition in problem.domain):
            raise InputError(_NO_VOLUME)
        self.claim, self.problem, self.symbols = claim, problem, problem.symbols
        self.decided, self._budget = decided, budget
        self._goals = list(claim.goals(claim.horizon).values())
        game = Game(self._goals)
        self._ground = Ground.of(game, exact=True, triangles=len(self.symbols) == 2 and not game.blind)
        self.box = tuple(game.box)
        self._seal()

    @cached_property
    def _drawn(self) -> _Drawn:
        theorem = by_the_main_theorem(self.claim)
        atlas = Atlas(self._ground, self._ground.roots(), optimal=theorem is not None)
        for _ in progress(atlas.steps(self.decided, self._work), "cutting regions"):
            pass
        whole = sum(atlas.volumes.values())
        if not whole:
            raise InputError(_NO_VOLUME)
        leaves = [leaf for root in atlas.roots for leaf in root.leaves() if leaf not in atlas.outside]
        verdicts = dict.fromkeys(_VERDICTS, _VERDICTS["within"]) if theorem else _VERDICTS
        patches = tuple(Patch(verdicts[leaf.mark], Exact(leaf.share / whole), leaf.region) for leaf in leaves)
        shares = (sum(v for mark, v in atlas.volumes.items() if verdicts[mark] == own) for own in _VERDICTS.values())
        proof = theorem or certificate(self.claim, {"kind": "map"}, atlas.roots, atlas.work)
        return _Drawn(patches, Volumes(*(Exact(share / whole) for share in shares)), proof)

    @property
    def patches(self) -> tuple[Patch, ...]:
        return self._drawn.patches

    @property
    def volumes(self) -> Volumes:
        return self._drawn.volumes

    @property
    def _proof(self) -> Proof | None:  # type: ignore[override]
        return self._drawn.proof

    def contains(self, point: object = None, /, **values: object) -> bool:
        """Whether the strategy is optimal at a point of the domain. It is exact in the open part too."""
        named = read_point(self.symbols, point, values)
        if not self.problem.admits(named):
            raise outside_the_domain(named)
        if all_rational(named.values()):
            return loss_at(self._ground.program, tuple(named.values())) == 0
        return all(sign(_loss(goal.subs(named)), "values") == 0 for goal in self._goals)

    def __contains__(self, point: object) -> bool:
        return self.contains(point)

    def __bool__(self) -> bool:
        raise InputError("region: a map is neither true nor false; read its volumes, or use prove")

    @cached_property
    def _condition(self) -> sympy.Basic:
        import sympy

        from ..formulas.attaining import optimal_condition

        return sympy.And(*map(optimal_condition, self._goals))

    def _sympy_(self) -> sympy.Basic:
        """The exact condition for optimality, at short horizons."""
        return self._condition

    def plot(self, *, ax: Axes | None = None, **values: object) -> Axes:
        """The map of two symbols. With more, give the others values, and that slice is mapped afresh."""
        from ..display.map_plot import plot_map

        named = read_values(values)
        if unknown := set(named) - set(by_name(self.symbols)):
            raise InputError(f"values: {shorten(min(unknown))} is not among the symbols {self.symbols}")
        if len(self.symbols) - len(named) != 2 or free_symbols(named.values()):
            raise InputError(f"values: a map shows two symbols; give numbers for all but two of {self.symbols}")
        if not named:
            return plot_map(self, {}, ax)
        sliced = Claim(self.problem.subs(named), self.claim.thresholds)
        return plot_map(RegionMap(sliced, self.decided, self._budget), named, ax)

    def table(self) -> Table:
        from ..display.subdivision_tables import map_table

        return map_table(self)

    def inline(self) -> Cell:
        from ..display.subdivision_tables import map_inline

        return map_inline(self)

    def _in_full(self) -> dict[str, object]:
        return {"volumes": {name: str(share) for name, share in self.volumes._asdict().items()}}


def _loss(problem: Problem) -> Scalar:
    """V - W where a parameter is irrational."""
    import sympy

    best, own = value_of(replace(problem, strategy=optimal)), value_of(problem)
    return read_scalar(sympy.sympify(best) - sympy.sympify(own), "values")
