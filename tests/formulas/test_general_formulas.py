"""Formulas for any symbolic problem, against the brute force at points on walls and edges."""

import itertools
import random
from fractions import Fraction as F

import brute
import pytest
import sympy
from problems import UNIFORM

import exactbandit as eb
from exactbandit.formulas.at_point import AtPoint
from exactbandit.formulas.attaining import optimal_condition
from exactbandit.model.problem import Problem

GRID = [F(0), F(1, 4), F(1, 3), F(1, 2), F(2, 3), F(1), F(2)]
KELLEY = [["a", "b"], ["c", "d"]]
BANDITS = {
    "Kelley's rates": (eb.Bandit(KELLEY), 3),
    "one arm is better": (eb.Bandit(KELLEY, assume=["a <= b", "c <= d"]), 3),
    "strictly better": (eb.Bandit(KELLEY, assume=["a < b", "c < d"]), 3),
    "complementary": (eb.Bandit(KELLEY, "1/3", assume=["a + b == 1", "c + d == 1"]), 3),
    "a curved domain": (eb.Bandit([["a", "b"], ["1/4", "a*b"]], assume="a^2 + b^2 <= 1/2"), 3),
    "three payoffs": (eb.Feldman({0: "p", 1: "q", 3: "1 - p - q"}, {0: "r", 1: "s", 3: "1 - r - s"}), 2),
    "three hypotheses": (eb.Bandit([["1/4", "1/2"], ["2/3", "1/3"], [1, 0]]), 3),
    "three arms": (eb.Bandit([["a", "b", "1/2"], ["b", "1/3", "a"]], "1/2"), 2),
    "Beta arms": (eb.BetaBandit([("a", "b"), ("c", "d")]), 3),
    "a known arm": (eb.BetaBandit([("a", "b"), "p"]), 3),
    "a line of Beta arms": (eb.BetaBandit([("a", "a"), ("2*a", 1)]), 3),
    "a line of rates": (eb.Bandit([["t", "1/2"], ["1/5", "2/3"]], "3/5"), 4),
    "rational functions": (eb.Bandit([["1/(1 + u)", "v"], ["v/2", "1/2"]], "1/2"), 2),
    "Feldman's": (eb.Feldman(), 3),
}


def points(formula, count):
    """Points of the domain, on a grid so coarse that many lie on walls and edges."""
    grid = list(itertools.product(GRID, repeat=len(formula.symbols)))
    random.Random(0).shuffle(grid)
    named = (dict(zip(formula.symbols, values, strict=True)) for values in grid)
    found = list(itertools.islice((point for point in named if _inside(formula, point)), count))
    assert len(found) >= min(count, 3)
    return found


def _inside(formula, point):
    ring = AtPoint(formula.symbols, point)
    return all(map(ring.holds, formula.where.tests))


def plain(bandit):
    """A rational bandit as the brute force's model, and for finitely many hypotheses its data."""
    if isinstance(bandit, eb.BetaBandit):
        return brute.beta_model(bandit.priors), None
    hypotheses = [[bandit.law(h, arm) for arm in range(bandit.arms)] for h in range(len(bandit.prior))]
    return brute.finite_model(hypotheses, bandit.prior), (hypotheses, bandit.prior)


def agrees(formula, truth, count=8):
    """The formula, its sympy form and every piece that holds all give the true value."""
    expression = sympy.sympify(formula)
    for place, point in enumerate(points(formula, count)):
        expected, ring = truth(point), AtPoint(formula.tree.scalars(), point)
        holding = [piece for piece in formula if any(all(map(ring.holds, tests)) for tests in piece.clauses)]
        assert formula.subs(point) == expected, point
        assert {ring.rational(ring(piece.form)) for piece in holding} == {expected}, point
        assert formula.piece_at(point) in holding
        if place < 2:
            exact = {symbol: sympy.Rational(value) for symbol, value in point.items()}
            assert expression.xreplace(exact).doit() == expected == holding[0].polynomial.xreplace(exact)
            assert holding[0].words or holding[0].condition.xreplace(exact)


def hump(x):
    return x * (3 - x)


@pytest.mark.parametrize("name", BANDITS)
def test_v_is_the_bellman_maximum(name):
    bandit, n = BANDITS[name]
    formula = eb.optimal_value(bandit, n, "x*(3 - x)")
    agrees(formula, lambda point: brute.tree_optimum(plain(bandit.subs(point))[0], n, hump), count=5)


@pytest.mark.parametrize("ties", ["first", *(pytest.param(ties, marks=pytest.mark.slow) for ties in ("last", "even"))])
@pytest.mark.parametrize("name", BANDITS)
def test_myopic_play_under_each_tie_rule(name, ties):
    bandit, n = BANDITS[name]
    n = min(n, 2) if ties == "even" and len(bandit.symbols) > 1 else n  # each tie is a region of its own

    def truth(point):
        model, _ = plain(bandit.subs(point))
        return brute.tree_value(model, brute.tree_myopic(model, ties), n, hump)

    agrees(eb.value(bandit, eb.Myopic(ties), n, "x*(3 - x)"), truth)


@pytest.mark.parametrize("name", ["Kelley's rates", "Feldman's", "a line of rates", "Beta arms"])
@pytest.mark.parametrize("utility", [(eb.at_least(2), brute.at_least(2)), ("x*(3 - x)", hump)], ids=["tail", "hump"])
def test_an_opening_and_then_optimal_play(name, utility):
    bandit, _ = BANDITS[name]
    formula = eb.value(bandit, eb.Opening("Y", eb.optimal), 3, utility[0])
    agrees(formula, lambda point: brute.tree_pull_values(plain(bandit.subs(point))[0], 3, utility[1])[1], count=4)
    assert formula.grounds == ""


@pytest.mark.parametrize("name", ["three payoffs", "Beta arms", "Feldman's", "a line of rates"])
def test_symbolic_discounts(name):
    bandit, _ = BANDITS[name]

    def truth(point):
        model, _ = plain(bandit.subs(point))
        return brute.best_earned(model, 2, brute.discounted(model, [1, point[sympy.Symbol("delta")]]))

    agrees(eb.optimal_value(bandit, 2, eb.discounted("delta")), truth)


@pytest.mark.parametrize("bandit", [eb.Feldman(), eb.Bandit([["a", "1/2"], ["1/3", "b"]], "1/2")], ids=repr)
@pytest.mark.parametrize("selection", [False, True])
def test_objectives_about_the_best_arm(bandit, selection):
    objective = eb.correct_selection if selection else eb.best_arm_pulls

    def earning(point):
        model, data = plain(bandit.subs(point))
        best = brute.finite_best(*data)
        return model, brute.selection(best, 2) if selection else brute.pulls_of_best(best)

    def played(point):
        model, earn = earning(point)
        return brute.earned(model, brute.tree_myopic(model), 2, earn)

    agrees(eb.optimal_value(bandit, 2, objective), lambda p: brute.best_earned(earning(p)[0], 2, earning(p)[1]), 12)
    agrees(eb.value(bandit, eb.myopic, 2, objective), played, 12)


@pytest.mark.parametrize(
    ("bandit", "strategy", "objective"),
    [
        (eb.Feldman(), eb.EpsilonGreedy("e"), eb.at_least(2)),
        (eb.BetaBandit([("a", "b"), (1, 2)]), eb.play_the_winner, eb.discounted("d")),
        (eb.Bandit(KELLEY, "1/3"), eb.Threshold("level"), eb.total),
        (eb.Bandit(KELLEY), eb.likeliest, eb.Reward(lambda state: state.total - 2 * state.counts[0][0])),
        (eb.Feldman(), eb.ucb, eb.correct_selection),
        (UNIFORM, eb.thompson, eb.discounted(["u", "v", 1])),
    ],
    ids=repr,
)
def test_symbols_in_the_strategy_and_the_objective(bandit, strategy, objective):
    def truth(point):
        return eb.value(bandit.subs(point), strategy.subs(point), 3, objective.subs(point))

    agrees(eb.value(bandit, strategy, 3, objective), truth, count=5)


@pytest.mark.parametrize(
    "strategy", [eb.thompson, eb.Optimal(eb.total), eb.myopic, eb.ucb, eb.Gittins("9/10")], ids=repr
)
def test_true_rates_as_symbols(strategy):
    law, value = eb.law(UNIFORM, strategy, 5, rates=["p", "q"]), eb.value(UNIFORM, strategy, 5, "x^2", rates=["p", "q"])
    assert len(value) == 1 and sum(law.values()) == 1 and sum(k**2 * chance for k, chance in law.items()) == value
    for rates in (F(1, 3), F(4, 5)), (0, 1), (1, 1):
        assert {k: chance(*rates) for k, chance in law.items()} == eb.law(UNIFORM, strategy, 5, rates=rates)


def test_true_rates_against_the_brute_force():
    formula = eb.value(UNIFORM, eb.myopic, 4, eb.at_least(3), rates=["p", "q"])
    strategy = brute.tree_myopic(brute.beta_model([(1, 1), (1, 1)]))
    agrees(formula, lambda point: brute.value([list(point.values())], [1], strategy, 4, brute.at_least(3)))
    chance = eb.value(UNIFORM, eb.thompson, 3, eb.correct_selection, rates=["p", "q"])
    agrees(chance, lambda point: eb.value(UNIFORM, eb.thompson, 3, eb.correct_selection, rates=list(point.values())))


def test_the_engine_follows_the_structure_and_not_the_class():
    written_out = eb.Bandit([["alpha", "beta"], ["beta", "alpha"]])
    assert eb.value(written_out, eb.Threshold("1/2"), 12, eb.total) == eb.value(
        eb.Feldman(), eb.likeliest, 12, eb.total
    )
    assert "enumeration" in eb.optimal_value(written_out, 10, eb.at_least(4)).grounds


def test_the_worked_losses():
    a, b, t = sympy.symbols("alpha beta t")
    even, line = eb.Feldman(prior="1/2"), BANDITS["a line of rates"][0]
    gaps = eb.compare(even, [eb.myopic, eb.play_the_winner], 3, eb.at_least(2)).gaps
    assert gaps["myopic"] == 0 and gaps["play-the-winner"] != 0
    losses = {piece.condition: sympy.factor(piece.polynomial) for piece in gaps["play-the-winner"]}
    assert losses == {a + b >= 1: 0, a + b <= 1: sympy.factor((a - b) ** 2 * (1 - a - b) / 2)}
    loss = eb.optimal_value(line, 2, eb.total) - eb.value(line, eb.myopic, 2, eb.total)
    assert loss[1].polynomial.subs(t, F(73, 90)) == F(56, 675) and loss("73/90") == 0
    assert loss(sympy.sqrt(4209) / 90) == 0 and loss[1].condition.as_set().inf == sympy.sqrt(4209) / 90


def test_an_assumption_that_settles_every_pull_leaves_one_polynomial():
    bandit = eb.Bandit(KELLEY, assume=["a >= b", "c >= d"])
    best = eb.optimal_value(bandit, 4, eb.at_least(2))
    assert len(best) == 1 and best == eb.value(bandit, eb.myopic, 4, eb.at_least(2))


def test_delta_for_three_payoffs():
    bandit, _ = BANDITS["three payoffs"]
    agrees(eb.delta(bandit, 2, eb.at_least(3)), lambda point: eb.delta(bandit.subs(point), 2, eb.at_least(3)))


def test_a_maximum_with_too_many_pieces_is_still_a_function():
    bandit, point = eb.Bandit(KELLEY), {"a": "2/3", "b": "1/4", "c": "1/5", "d": "1/2", "xi": "1/3"}
    best = eb.optimal_value(bandit, 7, eb.total)
    assert best(**point) == eb.optimal_value(bandit.subs(point), 7, eb.total) and "too many pieces" in repr(best)
    line = best.subs({name: value for name, value in point.items() if name != "xi"})
    assert line == eb.optimal_value(bandit.subs(point).with_prior("xi"), 7, eb.total)
    with pytest.raises(eb.LimitError, match="branches"):
        sympy.sympify(best)


@pytest.mark.parametrize(
    ("strategy", "n", "message"),
    [
        (eb.myopic, 9, "horizon: 9 .* at most 8 would fit"),
        (eb.optimal, 10**9, "at most 8 would fit"),
        (eb.play_the_winner, 10**9, "at most 60 would fit"),
        (eb.thompson, 2, "Thompson reads the posterior"),
        (lambda state: int(state.posterior[0] < F(1, 2)), 2, "reads the posterior"),
        (eb.Opening("X", eb.Optimal(eb.at_least(1))), 2, "no formula for optimal for at least 1"),
    ],
)
def test_refusals_name_the_cause(strategy, n, message):
    with pytest.raises(eb.InputError, match=message):
        eb.value(eb.Bandit(KELLEY), strategy, n, eb.total)


@pytest.mark.parametrize("strategy", [eb.myopic, eb.play_the_winner], ids=repr)
@pytest.mark.parametrize("bandit", [eb.Bandit(KELLEY), eb.Feldman(), BANDITS["a known arm"][0]], ids=repr)
def test_the_condition_for_optimality(bandit, strategy):
    condition = optimal_condition(Problem(bandit, 2, eb.total, strategy=strategy))
    for point in points(eb.value(bandit, strategy, 2, eb.total), 12):
        fixed, exact = bandit.subs(point), {symbol: sympy.Rational(value) for symbol, value in point.items()}
        optimal = eb.value(fixed, strategy, 2, eb.total) == eb.optimal_value(fixed, 2, eb.total)
        assert bool(condition.xreplace(exact)) == optimal
