"""The expected total of two normal arms with one variance, at any horizon.

Let d be the distance between the means, in standard deviations. Whichever arm is pulled, the log-odds of H1 move by
a normal step with variance d^2, and with mean d^2/2 under H1 and -d^2/2 under H2. So the chance that a pull is of the
odd arm is a sum of two normal tails.
"""

from __future__ import annotations

from dataclasses import dataclass

import sympy
from flint import arb
from sympy import Expr, S

from ..base.enclosures import ball, precision
from ..base.errors import within_limit
from ..base.limits import MAX_NORMAL_EXACT_HORIZON, MAX_NORMAL_HORIZON
from ..base.progress import progress
from ..base.signs import ZERO
from ..base.symbols import to_sympy
from ..model.families import Normal, normal_tail
from ..model.infinite_bandit import InfiniteFeldman
from ..model.leader import Leader, Threshold
from .assumed import Assumed
from .first_pull import leading_share
from .order import lead
from .reals import Enclosed, Real, combined


def applies(bandit: InfiniteFeldman, domain: Assumed) -> bool:
    first, second = bandit.families
    normal = isinstance(first, Normal) and isinstance(second, Normal)
    return normal and bandit.arms == 2 and domain.signs(first.variance - second.variance) == ZERO


@dataclass(frozen=True)
class _Walk(Enclosed):
    """The sum over some times of the chance, less 1/2, that the log-odds are on the side of the truth."""

    prior: Expr
    start: Expr
    """The first log-odds, less those at which the strategy changes arms."""
    distance: Expr
    times: range

    def exact(self) -> Expr:
        def chance(t: int) -> Expr:
            spread = self.distance * sympy.sqrt(t)
            wrong = normal_tail(spread / 2 + self.start / spread), normal_tail(spread / 2 - self.start / spread)
            return S.Half - self.prior * wrong[0] - (1 - self.prior) * wrong[1]

        return sympy.Add(*map(chance, self.times))

    def ball(self, bits: int) -> arb:
        working = bits + 32 + len(self.times).bit_length()
        prior, start, distance = (ball(constant, working) for constant in (self.prior, self.start, self.distance))
        with precision(working):
            total, root = arb(0), arb(2).sqrt()
            for t in progress(self.times, "summing"):
                spread = distance * arb(t).sqrt()
                wrong = ((spread / 2 + start / spread) / root).erfc(), ((spread / 2 - start / spread) / root).erfc()
                total += (1 - prior * wrong[0] - (1 - prior) * wrong[1]) / 2
            return total


def expected_total(
    bandit: InfiniteFeldman, opening: tuple[int, ...], leader: Leader, n: int, domain: Assumed, exact: bool
) -> Real:
    """E S_n for some forced pulls and then the leader. Past a short horizon, or if not `exact`, it is enclosed."""
    first, second = bandit.families
    assert isinstance(first, Normal)
    xi, level = to_sympy(bandit.prior[0]), to_sympy(leader.level) if isinstance(leader, Threshold) else S.Half
    difference, share = lead(bandit.families), leading_share(bandit, leader, domain)
    early = [to_sympy(bandit.prior[arm]) for arm in opening[:n]] or [share]
    times = range(len(early), n)
    start = n * second.expected + difference * sum(early)
    # Here the posterior never crosses the level, so the first choice stands.
    steady, still = start + difference * share * len(times), (difference, xi, 1 - xi, level, 1 - level)
    if not times or any(domain.signs(factor) == ZERO for factor in still):
        return steady
    size = domain.size(difference)
    walk = _Walk(xi, sympy.log(xi * (1 - level) / ((1 - xi) * level)), size / first.std, times)
    symbolic = bool(bandit.symbols or level.free_symbols)
    limit = MAX_NORMAL_EXACT_HORIZON if symbolic else MAX_NORMAL_HORIZON
    within_limit("horizon", n, limit, "the expected total of normal arms" + (" with symbols" if symbolic else ""))
    beyond = walk.exact() if symbolic or (exact and n <= MAX_NORMAL_EXACT_HORIZON) else walk
    moving = combined((S.One, start + difference * len(times) / 2), (size if leader.is_myopic else difference, beyond))
    vanishing = [sympy.Eq(factor, 0) for factor in still if factor.free_symbols and 0 in domain.signs(factor)]
    return sympy.Piecewise((steady, sympy.Or(*vanishing)), (moving, True)) if vanishing else moving
