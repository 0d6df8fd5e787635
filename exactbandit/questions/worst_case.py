"""The greatest loss of a strategy: over a bandit's symbols, or over the true rates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING

from ..base.digits import write_rational
from ..base.errors import InputError, UndecidedError, within_limit
from ..base.exact import Exact, as_exact, rounded_down, rounded_up
from ..base.frozen import Frozen
from ..base.limits import MAX_WORST_CASE_DIGITS
from ..base.numbers import Horizon, Number, read_integer
from ..base.progress import progress
from ..base.symbols import symbol
from ..model.chances import add_scalars
from ..model.model import BERNOULLI, Model, read_bandit
from ..model.objectives import ObjectiveLike
from ..model.problem import Problem
from ..model.strategies import StrategyLike
from ..model.utilities import total
from ..proving.claim import Claim
from ..proving.headers import Header, numbers, second_header
from ..proving.outcome import pack
from ..proving.proof import Proof
from ..proving.replay import replayed
from ..regions import line_scope
from ..regions.subdivision.scope import EMPTY_DOMAIN
from .arguments import read_problem, read_rates
from .certified import Certified
from .points import NamedPoint
from .subdivided import DEFAULT_BUDGET, by_the_main_theorem, certificate, read_work, require_real_symbols

if TYPE_CHECKING:
    from ..base.symbols import Scalar
    from ..display.entries import Cell
    from ..display.table import Table
    from ..regions.subdivision.climb import Climb
    from ..regions.subdivision.simplices import Point

_SHORT_BITS = 128  # a longer loss is rounded down in the certificate
_REPLAYED_LINE = 5  # the longest horizon at which an answer along a line is checked before it is returned


class WorstCase(Frozen, Certified):
    """The loss is exactly `low` at `point`, and at most `high` at every point of the domain."""

    def __init__(
        self, problem: Problem, low: Exact, high: Exact, point: Sequence[Fraction], digits: int, proof: Proof | None
    ) -> None:
        self.problem, self.low, self.high, self.digits = problem, low, high, digits
        self.point = NamedPoint(zip(problem.symbols, map(Exact, point), strict=True))
        self._seal(_proof=proof)

    @property
    def converged(self) -> bool:
        """Whether the bounds are as close as was asked. If not, the budget ran out."""
        return bool(self.high - self.low <= Fraction(1, 10**self.digits))

    def table(self) -> Table:
        from ..display.subdivision_tables import worst_table

        return worst_table(self)

    def inline(self) -> Cell:
        from ..display.subdivision_tables import worst_inline

        return worst_inline(self)

    def _in_full(self) -> dict[str, object]:
        point = {str(own): str(value) for own, value in self.point.items()}
        return {"low": str(self.low), "high": str(self.high), "point": point, "converged": self.converged}


def worst_case(
    bandit: Model,
    strategy: StrategyLike,
    n: Horizon,
    utility: ObjectiveLike,
    fund: Number = 0,
    digits: int = 6,
    *,
    budget: Number = DEFAULT_BUDGET,
) -> WorstCase:
    """The greatest V - W over all values of the symbols, between two bounds at most 10^-digits apart.

    The lower bound is the exact loss at `point`. If the bounds do not meet after about `budget` seconds of work,
    both still hold, and the result says that they are further apart.

    >>> import exactbandit as eb
    >>> loss = eb.worst_case(eb.Feldman(prior="1/2"), eb.play_the_winner, 3, eb.total)
    >>> loss.low, loss.point
    (2/27, {alpha: 2/3, beta: 0})
    """
    return _greatest(read_problem(bandit, n, utility, fund, strategy), digits, budget)


def worst_regret(
    bandit: Model, strategy: StrategyLike, n: Horizon, digits: int = 6, *, budget: Number = DEFAULT_BUDGET
) -> WorstCase:
    """The greatest regret over the true rates: n times the greatest rate, less the expected total.

    The strategy plays from the bandit's prior. The answer is as for `worst_case`.

    >>> import exactbandit as eb
    >>> eb.worst_regret(eb.BetaBandit([(1, 1), (1, 1)]), eb.optimal, 2).low
    1
    """
    model = read_bandit(bandit)
    if not model.rational:
        raise InputError("bandit: the strategy plays from its prior, so worst_regret needs rational parameters")
    problem = read_problem(model, n, total, 0, strategy)
    if problem.symbols:
        raise InputError(f"strategy: worst_regret ranges over the true rates alone; give {problem.symbols[0]} a value")
    if all(len(payoffs) == 1 for payoffs in model.payoffs):
        raise InputError("bandit: each arm has only one payoff, so there are no true rates to range over")
    return _greatest(replace(problem, truth=read_rates(model, _unknown_laws(model))), digits, budget)


def _unknown_laws(bandit: Model) -> list[dict[Fraction, Scalar]]:
    """The rates p and q of two arms, or p_0, p_1, ...; for other payoffs, p_1 is the chance of the second."""
    names = "pq" if bandit.arms == 2 else [f"p_{arm}" for arm in range(bandit.arms)]
    laws = []
    for name, payoffs in zip(names, bandit.payoffs, strict=True):
        chances = [symbol(name if payoffs == BERNOULLI else f"{name}_{place}") for place in range(1, len(payoffs))]
        laws.append(dict(zip(payoffs, [1 - add_scalars(chances), *chances], strict=True)))
    return laws


def _greatest(problem: Problem, digits: object, budget: object) -> WorstCase:
    from ..regions.subdivision.climb import Climb
    from ..regions.subdivision.game import Game
    from ..regions.subdivision.ground import Ground

    places, work = read_integer(digits, "digits", minimum=1), read_work(budget)
    within_limit("digits", places, MAX_WORST_CASE_DIGITS, "a worst case")
    require_real_symbols(problem, "a worst case")
    game, gap, theorem = Game([problem]), Fraction(1, 10**places), by_the_main_theorem(Claim(problem))
    ground = Ground.of(game, exact=False)
    # The rest of the gap is room for rounding the upper bound.
    climb = Climb(ground, ground.roots(), tolerance=gap * 4 / 5)
    for _ in progress(climb.steps(work * 9 // 10), "cutting regions"):
        if theorem and climb.point:
            return WorstCase(problem, Exact(0), Exact(0), climb.point, places, theorem)
    if climb.high == -inf:
        raise InputError(EMPTY_DOMAIN)
    if not climb.converged and line_scope.applies(problem) and problem.horizon <= line_scope.longest(problem):
        return _along_the_line(problem, climb, places)
    if climb.point is None:
        raise UndecidedError("no rational point of the domain was found, so no loss is known to be attained")
    if not climb.converged:
        climb.polish(work)
    if climb.high == inf:
        raise UndecidedError(f"no upper bound was found, and the loss reaches {as_exact(climb.low).decimal(6)}")

    high = as_exact(climb.high)
    if problem.truth is not None:
        high = rounded_up(high + gap / 100, places + 1)  # with this slack the checker, too, may round W
    elif climb.high > climb.low:
        high = rounded_up(high, places + 1)
    floor = high - gap * 99 / 100 if climb.converged else as_exact(climb.low) - gap
    point, low = climb.simplest_point(lambda loss: loss >= floor)
    if problem.truth is not None:
        low = game.regret_at(point)
    climb.mark(high)
    proof = certificate(Claim(problem), _assertion(problem, low, high, point, places), climb.roots, climb.work)
    return WorstCase(problem, as_exact(low), high, point, places, proof)


def _along_the_line(problem: Problem, climb: Climb, places: int) -> WorstCase:
    """With one symbol the loss is known piece by piece. That is slower, but it is exact where walls coincide."""
    from ..regions.line import Line
    from ..regions.line_loss import greatest_loss

    _, bound, x = greatest_loss(Line(problem), places + 1)
    if not isinstance(x, Fraction):
        raise UndecidedError("the greatest loss is attained only at an irrational point; where_optimal shows it")
    low, high = climb.loss((x,)), rounded_up(bound, places + 1)
    assert low is not None
    header = second_header(Claim(problem), "line", _assertion(problem, low, high, (x,), places), problem.horizon)
    proof = None
    if header is not None:
        packed = pack(header) + pack({"pulls": problem.horizon})
        proof = replayed(packed) if problem.horizon <= _REPLAYED_LINE else Proof.unchecked(packed)
    return WorstCase(problem, as_exact(low), high, (x,), places, proof)


def _assertion(problem: Problem, low: Fraction, high: Fraction, point: Point, places: int) -> Header:
    return {
        "kind": "worst case" if problem.truth is None else "worst regret",
        "low": write_rational(low if low.denominator.bit_length() <= _SHORT_BITS else rounded_down(low, places + 4)),
        "high": write_rational(high),
        "point": numbers(point),
    }
