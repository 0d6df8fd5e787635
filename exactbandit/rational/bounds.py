"""V, W and laws to so many digits: in floats where those are precise enough, and otherwise exactly and then rounded.

Each exact way takes ``bits``, and gives bounds at most 2^(1 - bits) apart.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ..base.enclosures import enclose
from ..base.interval import Interval
from ..base.limits import MAX_TABULATED_HORIZON
from ..base.symbols import Scalar
from ..model.bandit import Bandit
from ..model.feature import Feature
from ..model.problem import Problem
from ..model.totals import possible_totals
from ..model.utilities import Tabulated
from . import optimum, played
from .budget import following_job
from .capacity import layout_of
from .characteristics import Bounds, Characteristics, rounded_characteristics
from .float_engines import (
    OPTIMAL_TAILS_FLOATS,
    OPTIMUM_FLOATS,
    VALUE_FLOATS,
    characteristics_floats,
    fastest,
    law_floats,
)
from .forward import possible_ends, possible_payoffs


def around(constant: Scalar, bits: int, error: Fraction = Fraction(0)) -> Bounds:
    low, high = enclose(constant, bits)
    return Fraction(low, 2**bits) - error, Fraction(high, 2**bits) + error


def _rounded_optimum(problem: Problem, bits: int) -> Bounds:
    """Changing each reward by at most e changes V by at most e."""
    if Feature.IRRATIONAL_CHANCES in problem.features:
        finer = bits + 2 + problem.horizon.bit_length()
        return around(optimum.optimum(problem.rounded(finer)), bits + 2, Fraction(1, 2 ** (bits + 2)))
    if problem.utility is None or problem.horizon > MAX_TABULATED_HORIZON:
        return around(optimum.optimum(problem), bits)
    if all(isinstance(value, Fraction) for value in problem.utilities.values()):
        return around(optimum.optimum(problem), bits)
    bounds = {s: enclose(value, bits) for s, value in problem.utilities.items()}
    lowered = Tabulated({s: low for s, (low, _) in bounds.items()})
    value = optimum.optimum(replace(problem, objective=lowered, fund=Fraction(0)))
    assert value is not None
    return value / 2**bits, (value + max(high - low for low, high in bounds.values())) / 2**bits


def _spread(problem: Problem) -> int:
    """A bound on the size of what any one history earns."""
    n, bandit = problem.horizon, problem.bandit
    if problem.objective.feature is Feature.BEST_ARM_OBJECTIVE:
        return n + 1
    if problem.utility is not None:
        worths = [problem.utility(problem.fund + s) for s in possible_totals(possible_payoffs(problem.world), n)]
    elif problem.objective.running:
        worths = [sum(map(abs, problem.drops)) * n * max(abs(x) for row in bandit.payoffs for x in row)]
    else:
        ends = filter(possible_ends(problem), layout_of(problem).final_counts(n))
        worths = [problem.objective.worths(problem, counts)[0] for counts in ends]
    return 1 + max(abs(end) for worth in worths for end in enclose(worth, 0))


def _rounded_value(problem: Problem, bits: int) -> Bounds:
    """Two strategies whose chances differ by e in all at each pull play alike but for a chance of n e."""
    if Feature.IRRATIONAL_CHANCES not in problem.features:
        return around(played.value(problem), bits)
    finer = bits + 2 + (3 * (problem.horizon + 1) * _spread(problem)).bit_length()
    return around(played.value(problem.rounded(finer)), bits + 2, Fraction(1, 2 ** (bits + 2)))


def _rounded_law(problem: Problem, bits: int) -> dict[Fraction, Bounds]:
    inexact = Feature.IRRATIONAL_CHANCES in problem.features
    law = played.law(problem.rounded(bits + 2 + problem.horizon.bit_length()))
    error = Fraction(1, 2 ** (bits + 2)) if inexact else Fraction(0)
    totals = problem.totals
    return {s: around(law.get(s, Fraction(0)), bits + 2, error) for s in totals}


def _rounded_tails(problem: Problem, bits: int) -> dict[Fraction, Bounds]:
    totals = problem.totals
    law, tails = _rounded_law(problem, bits + len(totals).bit_length()), {}
    low = high = Fraction(0)
    for k in reversed(totals):
        low, high = low + law[k][0], high + law[k][1]
        tails[k] = low, high
    return {k: tails[k] for k in totals}


def _rounded_optimal_tails(problem: Problem, bits: int) -> dict[Fraction, Bounds]:
    return {k: around(tail, bits) for k, tail in optimum.optimal_tails(problem).items()}


def _clipped(ends: Bounds, least: Fraction | int, most: Fraction | int, digits: int) -> Interval:
    """The interval of a number that is known to lie between least and most."""
    return Interval.between(Fraction(max(ends[0], least)), Fraction(min(ends[1], most)), digits)


def _chances(bounds: dict[Fraction, Bounds], digits: int) -> dict[Fraction, Interval]:
    return {k: _clipped(ends, 0, 1, digits) for k, ends in bounds.items()}


def _clipped_row(row: Characteristics[Bounds], truth: Bandit, n: int, digits: int) -> Characteristics[Interval]:
    """With equal true means every arm is best, so the mean, the regret and correct selection are exact."""
    least, most = (n * end(mean for [mean] in truth.means) for end in (min, max))
    return Characteristics(
        _clipped(row.mean, least, most, digits),
        _clipped(row.variance, 0, row.variance[1], digits),
        tuple(_clipped(pulls, 0, n, digits) for pulls in row.pulls),
        _clipped(row.regret, 0, most - least, digits),
        _clipped(row.correct_selection, int(len(truth.best_arms[0]) == truth.arms), 1, digits),
    )


def optimum_interval(problem: Problem, digits: int) -> Interval:
    """V."""
    problem = optimum.unplayed(problem)
    exactly = partial(_rounded_optimum, problem, Interval.bits(digits))
    ends = fastest(OPTIMUM_FLOATS, problem, digits, exactly, "the optimal strategy of this bandit")
    return Interval.between(*ends, digits)


def value_interval(problem: Problem, digits: int) -> Interval:
    """W."""
    exactly = partial(_rounded_value, problem, Interval.bits(digits))
    return Interval.between(*fastest(VALUE_FLOATS, problem, digits, exactly, following_job(problem.strategy)), digits)


def law_intervals(problem: Problem, digits: int, cumulative: bool) -> dict[Fraction, Interval]:
    """P(S_n = k), or P(S_n >= k), for every sum k of n payoffs."""
    exactly = partial(_rounded_tails if cumulative else _rounded_law, problem, Interval.bits(digits))
    return _chances(fastest(law_floats(cumulative), problem, digits, exactly, following_job(problem.strategy)), digits)


def optimal_tail_intervals(problem: Problem, digits: int) -> dict[Fraction, Interval]:
    """The greatest P(S_n >= k), for every sum k of n payoffs."""
    exactly = partial(_rounded_optimal_tails, problem, Interval.bits(digits))
    return _chances(fastest(OPTIMAL_TAILS_FLOATS, problem, digits, exactly, "all optimal tails of this bandit"), digits)


def characteristic_intervals(
    problem: Problem, truths: Sequence[Bandit], digits: int
) -> list[Characteristics[Interval]]:
    """The operating characteristics at each list of true rates."""
    exactly = partial(rounded_characteristics, problem, truths, Interval.bits(digits))
    rows = fastest(characteristics_floats(truths), problem, digits, exactly, following_job(problem.strategy))
    return [_clipped_row(row, truth, problem.horizon, digits) for row, truth in zip(rows, truths, strict=True)]
