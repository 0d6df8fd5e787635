"""Algebraic points, step functions and piecewise polynomials, against sympy and plain evaluation."""

import pickle
from fractions import Fraction as F
from functools import reduce
from itertools import pairwise
from operator import mul

import pytest
import sympy
from flint import fmpq, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

from exactbandit.regions.algebraic import INFINITY, roots, sign_at
from exactbandit.regions.piecewise import cut_by, difference, leaders, maximum, signs, tidy
from exactbandit.regions.samples import between
from exactbandit.regions.span import LINE, UNIT, Span
from exactbandit.regions.steps import Steps, cut_at

T = fmpq_poly([0, 1])
[ROOT] = roots(2 * T**2 - 1, F(0))
factors = st.lists(st.integers(-4, 4), min_size=1, max_size=4).map(fmpq_poly)
# Products of small factors have repeated roots, shared roots and roots at the ends of the spans.
polynomials = st.lists(factors | st.sampled_from([T, T - 1, 2 * T**2 - 1]), min_size=1, max_size=3).map(
    lambda parts: reduce(mul, parts)
)
spans = st.sampled_from(
    [LINE, UNIT, Span(F(0), INFINITY, False, False), Span(-INFINITY, ROOT, False, True), Span(ROOT, ROOT, True, True)]
)


def probes(span, *functions):
    """A point of every cell that the roots of these polynomials make, and a few more."""
    points = [root for function in functions if not function.is_zero() for root in roots(function)]
    return [cell.sample() for cell, _ in cut_at([*points, ROOT, F(-3), F(0), F(1, 3), F(1), F(7)], span)]


@given(polynomials.filter(lambda p: p.degree() > 0))
def test_roots_are_those_of_sympy(polynomial):
    theirs = sympy.Poly([int(c) for c in polynomial.numer().coeffs()][::-1], sympy.Symbol("x")).real_roots()
    assert [sympy.sympify(root) for root in roots(polynomial)] == list(dict.fromkeys(theirs))


def test_close_roots_are_ordered_and_equal_ones_are_equal():
    [above] = roots(2 * T**2 - 1 - fmpq(1, 10**60), F(0))
    [again] = roots((2 * T**2 - 1) * (T + 5), F(1, 2), F(3, 4))
    assert again < above > ROOT and above != again and not again < ROOT
    assert len({ROOT, again, above, pickle.loads(pickle.dumps(ROOT))}) == 2
    assert (sign_at(2 * T**2 - 1, above), sign_at(2 * T**2 - 1 - fmpq(1, 10**60), ROOT)) == (1, -1)
    assert ROOT < between(ROOT, above) < above
    first, second = roots((T - 1) ** 2 - fmpq(2, 10**60))
    assert first < F(1) < second and first.polynomial == second.polynomial and first != second


def test_sympy_can_work_with_a_root_near_a_simple_rational():
    """Left to itself, sympy takes seconds over this one root, which is an end at n = 14."""
    [root] = roots(fmpq_poly([112, *[0] * 9, 2197265625, -6591796875, 4394531250]), F(9, 10), F(1))
    # Asked for no accuracy, sympy gives the middle of the interval that it has.
    assert abs(sympy.sympify(root).eval_rational(dx=1) - root.near(15)) < F(1, 10**12)
    interval = Span(root, F(1), True, True).as_set()
    assert str(interval.start.evalf(25)) == root.decimal(25) and F(99999995, 10**8) in interval
    assert all(sympy.sympify(x).evalf() == pytest.approx(float(x)) for x in roots(T**5 - 64 * T**2 + 1024 * T + 1024))


def test_a_tiny_root_keeps_its_significant_digits():
    [root] = roots(T**2 - fmpq(2, 10**60), F(0))
    assert root.decimal(5) == "1.4142e-30" and float(root) == pytest.approx(2**0.5 * 1e-30, abs=0, rel=1e-15)


@given(st.fractions(-3, 3, max_denominator=12), st.fractions(F(1, 50), 2, max_denominator=50))
def test_between_gives_the_simplest_rational(low, width):
    every = (F(p, q) for q in range(1, 100) for p in sorted(range(-3 * q, 5 * q), key=abs))
    assert between(low, low + width) == next(x for x in every if low < x < low + width)


def test_between_unbounded_ends():
    assert (between(-INFINITY, F(-5)), between(ROOT, INFINITY), between(-INFINITY, INFINITY)) == (-6, 1, 0)


@given(st.lists(polynomials, max_size=3), spans)
def test_cut_by_gives_every_sign(functions, span):
    cutting = cut_by(functions).within(span.start, span.stop)
    assert cutting.span == span and all(a < b for a, b in pairwise(cutting.cuts))
    for x in probes(span, *functions):
        assert cutting.at(x) == tuple(sign_at(function, x) for function in functions)
        assert cutting.at(x) == tuple(signs(Steps.constant(span, function)).at(x) for function in functions)


@given(st.lists(polynomials, min_size=4, max_size=4), spans)
def test_maxima_sums_and_leaders(functions, span):
    a, b, c, d = (Steps.constant(span, function) for function in functions)
    # This one jumps, and has values of its own at single points.
    jumping = signs(d).map(lambda sign: functions[sign])
    scores = [maximum([a, b]) + c, jumping, a]
    best, leading = maximum(scores), leaders(scores)
    assert all(left < right for left, right in pairwise(best.cuts))
    walls = [p - q for one in scores for other in scores for p in one.values for q in other.values]
    for x in probes(span, functions[3], functions[0] - functions[1], *walls):
        values = [score.at(x) for score in scores]
        greatest = tuple(i for i, own in enumerate(values) if all(sign_at(own - other, x) >= 0 for other in values))
        assert leading.at(x) == greatest
        assert sign_at(best.at(x) - values[greatest[0]], x) == 0 == sign_at(tidy(best).at(x) - best.at(x), x)
        assert signs(difference(best, jumping)).at(x) == int(1 not in greatest)


def test_a_set_keeps_its_ends_and_lone_points():
    holds = signs(Steps.constant(UNIT, -((2 * T**2 - 1) ** 2) * (T - fmpq(1, 2)))).map(lambda sign: sign >= 0)
    assert holds.where() == [Span(0, F(1, 2), True, True), Span(ROOT, ROOT, True, True)]
    assert sympy.Union(*map(Span.as_set, holds.where())) == sympy.Interval(0, F(1, 2)) | sympy.FiniteSet(
        sympy.sqrt(2) / 2
    )
    with pytest.raises(ValueError, match="outside"):
        holds.at(F(2))
