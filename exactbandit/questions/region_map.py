"""Where a strategy is optimal, for several symbols."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..base.enclosures import sign
from ..base.errors import InputError, shorten
from ..base.exact import Exact
from ..base.expressions import read_scalar
from ..base.frozen import Frozen
from ..base.numbers import Number, read_probability
from ..base.progress import progress
from ..base.symbols import Scalar, spell
from ..base.writing import write_scalar
from ..model.problem import Problem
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
from .subdivided import DEFAULT_BUDGET, by_the_main_theorem, certificate, read_work, require_real_symbols
from .values import optimal_value, value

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


def region_map(
    problem: Problem, thresholds: bool = False, decided: Number = Fraction(99, 100), budget: Number = DEFAULT_BUDGET
) -> RegionMap:
    """Cut the domain until that share of it is decided, or about `budget` seconds of work are spent."""
    return RegionMap(Claim(problem, thresholds), read_probability(decided, "decided"), budget)


class _Drawn(NamedTuple):
    patches: tuple[Patch, ...]
    volumes: Volumes
    proof: Proof | None


class RegionMap(Frozen, Certified):
    """Regions on which a strategy is proved optimal, or proved not to be, and an open part between them.

    They are worked out when first needed, which `contains` and the exact condition never do.
    """

    def __init__(self, claim: Claim, decided: Fraction, budget: Number) -> None:
        problem, self._work = claim.problem, read_work(budget)
        require_real_symbols(problem, "a map")
        if any(condition.relation == "==" for condition in problem.domain):
            raise InputError(_NO_VOLUME)
        self.claim, self.problem, self.symbols = claim, problem, problem.symbols
        self.decided, self._budget = decided, budget
        self._goals = [goal for _, goal in claim.at(claim.horizon)] or [problem]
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
        named = self._read_point(point, values)
        if not self.problem.admits(named):
            shown = ", ".join(f"{name} = {write_scalar(x)}" for name, x in named.items())
            raise InputError(f"values: {shorten(shown)} is outside the domain of this problem")
        coordinates = [named[spell(symbol.name)] for symbol in self.symbols]
        if all(isinstance(x, Fraction) for x in coordinates):
            return loss_at(self._ground.program, tuple(coordinates)) == 0
        return all(sign(_loss(goal.subs(named)), "values") == 0 for goal in self._goals)

    def _read_point(self, point: object, values: Mapping[str, object]) -> dict[str, Scalar]:
        names = [spell(symbol.name) for symbol in self.symbols]
        if isinstance(point, tuple | list) and len(point) == len(names):
            point = dict(zip(names, point, strict=True))
        if point is not None and (values or not isinstance(point, Mapping)):
            raise InputError(f"values: give {', '.join(names)} once, by name, as a dict or as a tuple in that order")
        named = read_values(values if point is None else point)
        if set(named) != set(names):
            raise InputError(
                f"values: give a value for each of {', '.join(names)}, got {shorten(', '.join(named)) or 'none'}"
            )
        if free_symbols(named.values()):
            raise InputError("values: must be numbers")
        return named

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
        if unknown := set(named) - {spell(symbol.name) for symbol in self.symbols}:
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

    def json(self) -> dict[str, Any]:
        """The table's fields, and the exact volumes as text."""
        volumes = {name: str(share) for name, share in self.volumes._asdict().items()}
        return self.table().json() | {"volumes": volumes, "checked": self.checked, "sha256": self.sha256}


def _loss(problem: Problem) -> Scalar:
    """V - W where a parameter is irrational."""
    import sympy

    bandit, n, objective, fund = problem.bandit, problem.horizon, problem.objective, problem.fund
    best, own = optimal_value(bandit, n, objective, fund), value(bandit, problem.strategy, n, objective, fund)
    return read_scalar(sympy.sympify(best) - sympy.sympify(own), "values")
