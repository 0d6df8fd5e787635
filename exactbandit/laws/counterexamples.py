"""The search for a loss with infinite laws, among the values that integration gives. Finding none proves nothing."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import sympy
from sympy import Expr

from ..base.signs import Signs
from ..base.symbols import from_sympy, to_sympy
from ..model.infinite_bandit import InfiniteFeldman
from ..model.problem import Problem
from ..model.real_utility import formula_of
from ..model.strategies import optimal
from ..model.substitution import free_symbols
from ..model.utilities import AtLeast
from .argument import argue
from .assumed import Assumed
from .gap import gap_of
from .landmarks import funds_to_try, landmarks
from .pulls import integrated_value
from .reals import Enclosed, Real, signs_of_difference

Point = dict[sympy.Symbol, Fraction]

_NUMBERS = [Fraction(tenths, 10) for tenths in (10, 20, 0, 30, 5, -10, 2, 40, 50, -20, 1, 9, 100, -50, 1000)]
_CHANCES = [Fraction(twentieths, 20) for twentieths in (15, 5, 20, 0, 10, 12, 8, 18, 2)]
_DRAWS = 400
_POINTS = 12
_ONE_PULL, _TWO_PULLS = 100, 8
"""How many values with no closed form are worked out."""
_LONGEST = 64
"""The horizons up to this are all tried, and after them only the claim's own."""


class Trial(NamedTuple):
    problem: Problem
    """With numbers for all the symbols."""
    point: Point
    k: Fraction | None
    value: Real
    best: Real
    excess: Signs
    """Of V - W over what is allowed."""


def trials(problem: Problem, thresholds: bool, within: Fraction) -> Iterator[Trial]:
    """Each instance that is tried, by its number of pulls."""
    open_to_doubt = (pair for pair in _instances(problem) if not argue(pair[1], thresholds).holds)
    instances = list(islice(open_to_doubt, _POINTS))
    domain = Assumed()
    for n in dict.fromkeys([*range(1, min(problem.horizon, _LONGEST) + 1), problem.horizon]):
        reached, integrals = False, 0
        for point, here in instances:
            for moved, k, goal in _goals(problem, replace(here, horizon=n), thresholds):
                value = integrated_value(goal, domain)
                best = None if value is None else integrated_value(replace(goal, strategy=optimal), domain)
                if value is None or best is None:
                    break
                reached = True
                if isinstance(best, Enclosed):
                    integrals += 1
                if integrals > (_TWO_PULLS if n == 2 else _ONE_PULL):
                    break
                excess = signs_of_difference(best, value, domain, to_sympy(within))
                yield Trial(goal, point | moved, k, value, best, excess)
        if not reached:
            return


def _instances(problem: Problem) -> Iterator[tuple[Point, Problem]]:
    """Points of the domain, with the plainest numbers first."""
    bandit = problem.bandit
    assert isinstance(bandit, InfiniteFeldman)
    if not problem.symbols:
        yield {}, problem
        return
    in_prior, draw, seen = free_symbols(bandit.prior), random.Random(0), set()
    for attempt in range(_DRAWS):
        point = {s: draw.choice(_NUMBERS[: 3 + attempt // 4]) for s in problem.symbols}
        if in_prior:
            # The entries of a long prior must leave room for one another.
            chances = _CHANCES[: 1 + attempt // 2]
            small = [Fraction(0)] if attempt % 3 == 0 else [p / (len(in_prior) * (1 + attempt % 3)) for p in _CHANCES]
            point |= {s: draw.choice(small) for s in in_prior} | {draw.choice(in_prior): draw.choice(chances)}
        if (key := tuple(point.values())) not in seen and problem.admits(point):
            yield point, problem.subs(point)
        seen.add(key)


def _goals(claimed: Problem, here: Problem, thresholds: bool) -> Iterator[tuple[Point, Fraction | None, Problem]]:
    """The instance at each threshold, or at other funds if the claim is about all."""
    bandit = here.bandit
    assert isinstance(bandit, InfiniteFeldman) and here.utility is not None
    if thresholds:
        for k in _rational(landmarks(bandit.families)):
            yield {}, here.horizon * k, replace(here, objective=AtLeast(here.horizon * k))
        return
    yield {}, None, here
    if here.horizon == 1 and _fund_is_free(claimed):
        utility = formula_of(here.utility)
        for fund in _rational(funds_to_try(bandit.families, utility, gap_of(bandit.families, utility, Assumed()))):
            yield {claimed.fund: fund}, None, replace(here, fund=fund)


def _fund_is_free(problem: Problem) -> bool:
    """Whether the fund is a symbol that may be any real number, whatever the others are."""
    fund = to_sympy(problem.fund)
    plain = fund.is_Symbol and fund.assumptions0 in (sympy.Dummy().assumptions0, sympy.Dummy(real=True).assumptions0)
    return plain and fund not in replace(problem, fund=Fraction(0)).symbols


def _rational(numbers: Iterator[Expr]) -> Iterator[Fraction]:
    return (from_sympy(number) for number in numbers if number.is_Rational)
