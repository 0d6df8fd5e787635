"""The planes along which regions are cut first.

An advantage such as (a - b)^2 has a negative coefficient on every region that the plane a = b passes through, and
none on either side of it. These are only guesses at good cuts: no verdict rests on them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly

from ...base.flint_numbers import to_flint
from ..box import Range
from .game import Case, Game
from .simplices import Cut, Region

_MOST_PLANES = 8
_SAMPLED_STATES = 40
_SAMPLED_CASES = 6

_Value: TypeAlias = tuple[fmpq, fmpq_mpoly]
"""The value of a plan at one point, and its polynomial."""


class Plane(NamedTuple):
    """Where constant + the sum of slope times symbol is 0."""

    constant: int
    slopes: tuple[int, ...]

    @property
    def symbols(self) -> set[int]:
        return {symbol for symbol, slope in enumerate(self.slopes) if slope}

    def crosses(self, box: Sequence[Range]) -> bool:
        def passes(sign: int) -> bool:
            slopes = zip((sign * slope for slope in self.slopes), box, strict=True)
            terms = [(slope, high if slope > 0 else low) for slope, (low, high) in slopes if slope]
            if any(end is None for _, end in terms):
                return True
            return sign * self.constant + sum(slope * (end or 0) for slope, end in terms) > 0

        return passes(1) and passes(-1)

    def cut(self, region: Region, edges: Iterable[Cut]) -> Cut | None:
        """Where it crosses one of these edges."""
        for edge in edges:
            block, simplex = region.blocks[edge.block], region.simplices[edge.block]
            if self.symbols.issubset(block):
                row = [self.constant, *(self.slopes[symbol] for symbol in block)]
                here, there = (sum(c * x for c, x in zip(row, simplex[v], strict=True)) for v in (edge.i, edge.j))
                if here * there < 0:
                    return edge._replace(at=Fraction(here, here - there))
        return None


def along_a_plane(region: Region, edges: Sequence[Cut], planes: Sequence[Plane]) -> Cut | None:
    return next(filter(None, (plane.cut(region, edges) for plane in planes)), None)


def find_planes(game: Game, exact: bool) -> list[Plane]:
    """The linear factors of the conditions, then the commonest of the scores' and, if ties matter, the advantages'."""
    constraints = [*game.constraints, *(constraint for case in game.cases for constraint in case.constraints)]
    given = _linear_factors(game, (game.ring.expand(polynomial) for polynomial, _ in constraints))
    leads = [lead for row in game.leads for lead in (*row, *(a - b for a, b in combinations(row, 2)))]
    guessed = _linear_factors(game, map(game.ring.expand, leads[:_SAMPLED_STATES]))
    if exact:
        for case in game.cases[:: max(1, len(game.cases) // _SAMPLED_CASES)]:
            guessed += _linear_factors(game, _advantages(game, case))
    return list(dict.fromkeys([*given, *(plane for plane, _ in guessed.most_common(_MOST_PLANES))]))


def _linear_factors(game: Game, polynomials: Iterable[fmpq_mpoly]) -> Counter[Plane]:
    planes, symbols = Counter[Plane](), range(len(game.box))
    origin = [fmpq(0) for _ in symbols]
    for polynomial in polynomials:
        for factor, _ in polynomial.factor()[1]:
            if factor.total_degree() == 1:
                planes[Plane(int(factor(*origin)), tuple(int(factor.derivative(s)(*origin)) for s in symbols))] += 1
    return Counter({plane: count for plane, count in planes.items() if plane.crosses(game.box)})


def _advantages(game: Game, case: Case) -> Iterator[fmpq_mpoly]:
    """Differences between arms, early and late in the game, under the plan that is best at one point of the box."""
    point = [_inside(ends, fmpq((7 * place + 3) % 17, 17)) for place, ends in enumerate(game.box)]
    deciding = [state for state, arms in enumerate(game.following) if arms]
    sampled = {*deciding[: _SAMPLED_STATES // 2], *deciding[:: max(1, 2 * len(deciding) // _SAMPLED_STATES)]}
    nothing = fmpq(0), game.ring.context.constant(0)
    values: dict[int, _Value] = {}
    for state in reversed(range(len(game.states))):
        arms = [reduce(_sum, (values[after] for after in outcomes)) for outcomes in game.following[state]]
        if state in sampled:
            yield from (a - b for (_, a), (_, b) in combinations(arms, 2))
        rewards = [(reward(*point), reward) for reward in map(game.ring.expand, case.rewards[state])]
        later, now = (max(options, key=itemgetter(0), default=nothing) for options in (arms, rewards))
        values[state] = _sum(later, now)


def _sum(first: _Value, second: _Value) -> _Value:
    return first[0] + second[0], first[1] + second[1]


def _inside(ends: Range, share: fmpq) -> fmpq:
    low, high = (None if end is None else to_flint(end) for end in ends)
    if low is None:
        return share if high is None else high - share
    return low + share if high is None else low + share * (high - low)
