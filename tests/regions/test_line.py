"""V, W and where they agree along one symbol, against the brute force at ends, walls and points between."""

from dataclasses import replace
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from line_problems import K, cases, finite_models, rates, t
from problems import ties

import exactbandit as eb
from exactbandit.base.flint_numbers import to_flint
from exactbandit.base.numerators import to_fraction
from exactbandit.questions.arguments import read_problem
from exactbandit.regions import segments
from exactbandit.regions.algebraic import Algebraic
from exactbandit.regions.line import Line
from exactbandit.regions.line_loss import greatest_loss
from exactbandit.regions.line_scope import longest
from exactbandit.regions.piecewise import difference, signs
from exactbandit.regions.steps import cut_at


def line_of(bandit, strategy, n, objective=eb.total, fund=0, true_rates=None):
    return Line(read_problem(bandit, n, objective, fund, strategy, true_rates))


def points(line, most=14):
    """Rational ends and walls, points a hair from the irrational ones, and points between."""
    ends = [cut.point for steps in (line.V, line.W, line.optimal) for cut in steps.cuts]
    ends = [end for end in ends if not isinstance(end, float)]
    hairs = [end.near(20) + F(side, 10**20) for end in ends if isinstance(end, Algebraic) for side in (-1, 1)]
    found = [cell.sample() for cell, _ in cut_at([*ends, *hairs, F(1, 2)], line.span)]
    rational = [x for x in found if isinstance(x, F)]
    return [*rational[:: len(rational) // most + 1], rational[-1]]


def agree(line, values):
    for x in points(line):
        if not line.problem.admits({line.symbol: x}):
            assert line.V.at(x) is line.W.at(x) is line.optimal.at(x) is None
            continue
        best, own = values(x)
        found = [to_fraction(f.at(x)(to_flint(x)) / line.denominator(to_flint(x))) for f in (line.V, line.W, line.loss)]
        assert (*found, line.optimal.at(x)) == (best, own, best - own, best == own)


def at_a_point(problem):
    """The rational engines, which have their own tests against the brute force."""

    def values(x):
        p = problem.subs({problem.symbols[0]: x})
        return eb.optimal_value(p.bandit, p.horizon, p.objective, p.fund), eb.value(
            p.bandit, p.strategy, p.horizon, p.objective, p.fund
        )

    return values


@settings(max_examples=45)
@given(cases())
def test_against_the_brute_force(case):
    agree(line_of(case.bandit, case.strategy, case.n, case.objective), case.values)


@settings(max_examples=10)
@given(finite_models(rates), st.sampled_from([eb.best_arm_pulls, eb.correct_selection, eb.discounted("1/2")]), ties)
def test_other_objectives(model, objective, tie):
    for strategy in eb.Myopic(tie), eb.play_the_winner:
        line = line_of(model[0], strategy, 2, objective)
        agree(line, at_a_point(line.problem))


NUMBERS = K.subs({"t": "3/4"})


@pytest.mark.parametrize(
    ("bandit", "strategy", "objective", "fund"),
    [
        (NUMBERS, eb.myopic, eb.discounted("t"), 0),
        (NUMBERS, eb.thompson, eb.discounted([1, "t", "t^2"]), 0),
        (NUMBERS, eb.EpsilonGreedy("t"), eb.at_least(2), 0),
        (NUMBERS, eb.EpsilonGreedy("t"), eb.correct_selection, 0),
        (NUMBERS, eb.Threshold("t", "even"), eb.total, 0),
        (NUMBERS, eb.myopic, "x^2", "t"),
        (NUMBERS, eb.myopic, [0, 1, t, 3], 0),
        (NUMBERS, eb.Optimal(eb.discounted("t"), "last"), eb.total, 0),
        (K, eb.EpsilonGreedy("t"), eb.discounted("t"), 0),
        (K, eb.ucb, eb.total, 0),
        (K, eb.Opening("Y", eb.Optimal("x == 1", "even")), eb.total, 0),
        (K, eb.myopic, eb.Reward(lambda state: state.total - 2 * state.counts[0][0]), 0),
        (eb.BetaBandit([(1, 1), "t"]), eb.myopic, eb.total, 0),
        (eb.BetaBandit([("t", 1), "1/2"]), eb.myopic, eb.discounted("9/10"), 0),
    ],
)
def test_the_symbol_may_stand_anywhere(bandit, strategy, objective, fund):
    line = line_of(bandit, strategy, 3, objective, fund)
    agree(line, at_a_point(line.problem))


def test_the_symbol_in_the_true_rates():
    for strategy in eb.myopic, eb.optimal, eb.thompson:
        line = line_of(NUMBERS, strategy, 3, true_rates=["t", "1/2"])
        assert line.W.at(F(1, 3))(to_flint(F(1, 3))) == to_flint(
            eb.value(NUMBERS, strategy, 3, eb.total, rates=["1/3", "1/2"])
        )


@pytest.mark.parametrize("strategy", [eb.Myopic("even"), eb.strategy_V, eb.Opening("Y", eb.optimal)])
def test_the_envelopes_agree_with_the_general_method(strategy, monkeypatch):
    problem = read_problem(K.subs({"t": "9/10"}).with_prior(None), 7, "x == 3", 0, strategy)
    assert segments.solves(problem)
    fast = Line(problem).W
    monkeypatch.setattr(segments, "solves", lambda problem: False)
    assert len(fast) > 10 and signs(difference(fast, Line(problem).W)).values == [0]


def test_the_tie_rule_decides_at_an_irrational_wall():
    bandit = eb.Bandit([["1/2", "t^2 + 1/4"], ["1/2", "t^2 - 1/4"]], "1/2")
    for tie, optimal in ("first", False), ("last", True):
        [(span, mark)] = line_of(eb.Bandit(bandit._laws(), "1/2", "t^2 == 1/2 and t > 0"), eb.Myopic(tie), 2).optimal
        assert (sympy.sympify(span.low), span.is_point, mark) == (sympy.sqrt(2) / 2, True, optimal)


def test_the_greatest_loss():
    low, high, point = greatest_loss(line_of(K, eb.myopic, 2), 8)
    # It is approached at 73/90, where the loss is 0.
    assert low < F(56, 675) <= high <= low + F(1, 10**8) and point < F(73, 90)
    low, high, point = greatest_loss(line_of(K, eb.myopic, 3), 7)
    assert round(low, 6) == round(high, 6) == F("0.129860")
    best, own = at_a_point(read_problem(K, 3, eb.total, 0, eb.myopic))(point)
    assert best - own == low
    assert greatest_loss(line_of(eb.Feldman("t", "1/2", "1/3"), eb.myopic, 3), 6)[:2] == (0, 0)
    with pytest.raises(eb.InputError, match="without bound"):
        greatest_loss(line_of(NUMBERS, eb.play_the_winner, 2, [0, t, 2 * t]), 3)


def test_the_pieces_of_a_longer_game():
    assert len(line_of(K, eb.myopic, 12).V) == 339


@pytest.mark.parametrize(
    ("bandit", "strategy", "utility", "message"),
    [
        (K, eb.thompson, eb.total, "reads the posterior"),
        (K, lambda state: int(state.posterior[0] < 0.5), eb.total, "reads the posterior"),
        (K, eb.myopic, "log(1 + x)", "utility: .*polynomials"),
        (K.subs({"t": "sqrt(t)"}), eb.myopic, eb.total, "bandit: .*polynomials"),
        (K.subs({"t": "sqrt(2)*t"}), eb.myopic, eb.total, "bandit: .*polynomials"),
        (eb.Bandit([["t", "1/2"]], [1], "t^2 > 2"), eb.myopic, eb.total, "no value of t"),
        (K.subs({"t": t**100}), eb.myopic, eb.total, "too large"),
    ],
)
def test_refusals(bandit, strategy, utility, message):
    with pytest.raises(eb.InputError, match=message):
        assert line_of(bandit, strategy, 2, utility).W


def test_the_longest_horizons_are_those_of_the_docs():
    problem = read_problem(K, 100, eb.total, 0, eb.myopic)
    three = eb.Feldman("t", "1/2", ["1/3"] * 3, arms=3)
    bandits = [K, three, eb.Feldman("7/10", "2/5")]
    assert [longest(replace(problem, bandit=bandit)) for bandit in bandits] == [22, 11, 34]
