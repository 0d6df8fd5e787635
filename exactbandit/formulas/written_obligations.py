"""The obligations of a short horizon, written out so that a reader can verify one by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import mul

import numpy as np
import sympy

from ..base.symbols import symbol
from ..cells.cone import EVERY_RATIO
from ..cells.enumeration import Enumeration
from ..cells.race_blocks import monomials
from ..cells.unions import Unions
from ..model.default_symbols import alpha, beta, xi
from .cell_forms import Basis
from .chamber import Chamber
from .clause import Clause, clause
from .frame import Frame
from .polynomials import Polynomials


@dataclass(frozen=True)
class Obligation:
    n: int
    k: int
    place: int  # the arms in this place and the next are compared, when the first of them is the odd one
    region: Clause
    high_first: sympy.Expr
    difference: sympy.Expr  # in a = low, b = high - low and c = 1 - high, with no negative coefficient


def written_obligations(arms: int, horizon: int, order: int) -> Iterator[Obligation]:
    """The obligations for myopic play with sorted weights, where `order` is the sign of alpha - beta."""
    shares, x, d, y = sympy.ring(list(map(symbol, "abc")), sympy.ZZ)  # the paper uses x for the fund
    weights = (xi, 1 - xi) if arms == 2 else tuple(symbol(f"xi_{h + 1}") for h in range(arms))
    frame = Frame(alpha, beta, order, order)
    chamber, ring = Chamber(frame, weights), Polynomials(frame.rates)
    enumeration, shapes = Enumeration(arms, EVERY_RATIO), []
    for _ in enumeration.grow(horizon):
        shapes.append([(Unions(contest.root), contest.cells) for contest in enumeration.contests])
    for contest in enumeration.obligations(order > 0):
        race, pairs = contest.race, contest.pairs
        unions, numbers = shapes[race.n - 1][contest.place]
        label_of = dict(zip(numbers.tolist(), contest.labels(), strict=True))
        labels = [label_of[number] for number in unions.numbers.tolist()]
        # With two arms one hypothesis fixes the strategies, so the cells of a label make a convex set.
        groups = labels if arms == 2 else list(range(len(labels)))
        sides = unions.around(np.array(groups))
        basis = ring(Basis(*frame.rates, race.p, race.q))
        terms = monomials(x + d, x, y, d + y, race.p, race.q)
        advantages = race.advantages(pairs)
        high_first = race.blocks().entries(pairs.known) + (advantages if pairs.high else 0)
        for group, label in dict(zip(groups, labels, strict=True)).items():
            region = clause(chamber.test(unions.walls[side]) for side in sides[group])
            first = ring.expression(sum(map(mul, [*high_first[label].tolist(), 1], basis)))
            difference = sum(map(mul, advantages[label].tolist(), terms), shares.zero).as_expr()
            yield Obligation(race.n, race.p, contest.place, region or (), first, difference)
