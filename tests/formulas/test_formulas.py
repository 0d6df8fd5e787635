"""Symbolic values against the brute force, on walls and edges too."""

import itertools
import random
from fractions import Fraction as F
from functools import cache

import brute
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactbandit as eb
from exactbandit.formulas.at_point import AtPoint

a, b, xi = sympy.symbols("alpha beta xi")
HALF = F(1, 2)
# Small denominators, so that walls (such as alpha + beta = 1) and edges come up all the time.
GRID = [F(0), F(1, 4), F(1, 3), HALF, F(2, 3), F(3, 4), F(1)]
chances = st.sampled_from(GRID) | st.fractions(0, 1, max_denominator=20)
RULES = {"myopic": brute.myopic, "likeliest": brute.likeliest}


def exact(point):
    return {symbol: sympy.Rational(value) for symbol, value in point.items()}


def truth(bandit, point, rule, n, utility, opening=()):
    fixed = bandit.subs(point)
    hypotheses = brute.feldman(fixed.alpha, fixed.beta, fixed.arms)
    strategy = brute.opening(opening, RULES[rule](hypotheses, fixed.prior))
    return brute.value(hypotheses, fixed.prior, strategy, n, utility)


def values_at(formula, point):
    """The value of every piece whose condition holds at the point."""
    ring = AtPoint(formula.tree.scalars(), point)
    holding = (piece for piece in formula if any(all(map(ring.holds, tests)) for tests in piece.clauses))
    return {ring.rational(ring(piece.form)) for piece in holding}


def points_of(bandit, count, seed=0):
    grid = list(itertools.product(GRID, repeat=len(bandit.symbols)))
    random.Random(seed).shuffle(grid)
    # Edges first, since that is where a test can read 0 >= 0.
    grid.sort(key=lambda values: sum(value in (0, 1) for value in values) < len(values) - 1)
    found = []
    for values in [*grid[: count // 2], *grid[::-1]]:
        point = dict(zip(bandit.symbols, values, strict=True))
        try:
            bandit.subs(point)
        except eb.InputError:
            continue
        found += [point] * (point not in found)
        if len(found) == count:
            break
    return found


@cache
def tail(n, k):
    return eb.value(eb.Feldman(), eb.myopic, n, eb.at_least(k))


@given(chances, chances, chances, st.integers(0, 8), st.data())
def test_tails_equal_the_brute_force(alpha, beta, prior, n, data):
    k = data.draw(st.integers(0, n + 1))
    point = {a: alpha, b: beta, xi: prior}
    assert values_at(tail(n, k), point) == {truth(eb.Feldman(), point, "myopic", n, brute.at_least(k))}


def test_every_piece_that_holds_on_an_edge_is_right():
    for values in itertools.product([F(0), F(1, 3), HALF, F(1)], repeat=3):
        point = dict(zip((a, b, xi), values, strict=True))
        assert values_at(tail(5, 3), point) == {truth(eb.Feldman(), point, "myopic", 5, brute.at_least(3))}


BANDITS = [
    {},
    {"assume": "alpha >= beta"},
    {"assume": "alpha <= beta"},
    {"prior": "1/2"},
    {"prior": "3/5"},
    {"prior": 0},
    {"beta": "1 - alpha"},
    {"beta": "1 - alpha", "prior": "1/3"},
    {"beta": "alpha"},
    {"beta": "alpha^2", "prior": "alpha"},
    {"alpha": "1/(1 + t)", "beta": "t/2"},
    {"alpha": "2/3"},
    {"beta": "1/4", "prior": "2/3"},
    {"alpha": 1},
    {"beta": 0},
    {"alpha": 0, "prior": "1/3"},
    {"beta": 1, "prior": "1/2"},
    {"alpha": "2/3", "beta": "1/4"},
    {"arms": 3},
    {"arms": 3, "prior": ["1/3"] * 3},
    {"arms": 3, "prior": ["1/4", "1/2", "1/4"]},
    {"arms": 3, "prior": [0, "1/2", "1/2"]},
    {"arms": 3, "prior": [0, 1, 0]},
    {"arms": 3, "prior": ["t/2", "t/2", "1 - t"]},
    {"arms": 3, "alpha": "3/4", "beta": "1/3"},
    {"arms": 3, "alpha": 1, "beta": 0},
    {"arms": 3, "beta": 1},
    {"arms": 4, "prior": ["1/3", "1/6", "1/3", "1/6"]},
    {"arms": 4, "assume": "alpha <= beta", "beta": "1 - alpha"},
]


@pytest.mark.parametrize(
    ("rule", "opening"),
    [("myopic", ()), *(pytest.param("likeliest", arms, marks=pytest.mark.slow) for arms in [(), (1, 0)])],
)
@pytest.mark.parametrize("arguments", BANDITS, ids=str)
def test_any_mix_of_numbers_symbols_and_expressions(arguments, rule, opening):
    bandit = eb.Feldman(**arguments)
    n, table = (5, [0, 1, 1, 4, 2, 9]) if bandit.arms == 2 else (4, [0, 0, 1, 3, 3])
    formula = eb.value(bandit, eb.Opening(opening, rule), n, table)
    for point in points_of(bandit, 14):
        expected = truth(bandit, point, rule, n, lambda x: table[int(x)], opening)
        assert values_at(formula, point) == {expected}, point


def test_worked_formulas():
    even = eb.Feldman(prior="1/2")
    assert sympy.sympify(eb.optimal_value(even, 2, eb.at_least(1))) == a + b - a * b
    assert sympy.sympify(eb.optimal_value(even, 2, eb.at_least(2))) == (a**2 + b**2) / 2
    assert {piece.condition: piece.polynomial for piece in eb.optimal_value(even, 3, eb.at_least(2))} == {
        a + b >= 1: a**2 + a * b + b**2 - a**2 * b - a * b**2,
        a + b <= 1: (3 * a**2 + 3 * b**2 - a**3 - b**3 - a**2 * b - a * b**2) / 2,
    }
    assert [len(eb.value(even, eb.myopic, 8, eb.at_least(k))) for k in range(1, 9)] == [1, 4, 9, 8, 9, 6, 7, 1]


@pytest.mark.parametrize(
    ("point", "n", "k", "expected"),
    [
        (("7/10", "2/5", "3/5"), 3, 2, F(631, 1000)),
        (("7/10", "2/5", "3/5"), 6, 3, F(2021533, 2500000)),
        (("2/5", "7/10", "3/5"), 3, 2, F(631, 1000)),
        (("1/2", 0, 0), 5, 3, HALF),
        ((1, 0, "1/2"), 3, 2, 1),
        ((1, 0, 0), 3, 2, 1),
        (("1/2", "1/2", "1/2"), 3, 2, HALF),
    ],
)
def test_every_output_form_gives_the_worked_value(point, n, k, expected):
    formula, point = eb.optimal_value(eb.Feldman(), n, eb.at_least(k)), exact(dict(zip((a, b, xi), point, strict=True)))
    assert formula.subs(point) == expected
    assert formula.subs(xi, point[xi]).subs(alpha=point[a]).subs({"β": point[b]}) == expected
    assert sympy.sympify(formula).subs(point) == expected
    assert {F(value.subs(point)) for value, condition in formula if condition.subs(point)} == {expected}
    assert formula.numpy()(*map(float, point.values())) == pytest.approx(float(expected))


def test_worked_value_for_ten_pulls():
    assert tail(10, 5).subs(alpha="7/10", beta="2/5", xi="3/5") == F(10421526959, 12500000000)


@pytest.mark.parametrize(
    "arguments", [{}, {"alpha": "2/3"}, {"alpha": "2/3", "prior": "3/5"}, {"beta": "1 - alpha"}, {"alpha": 1}], ids=str
)
def test_pieces_are_distinct_and_none_is_empty(arguments):
    formula = eb.value(eb.Feldman(**arguments), eb.myopic, 5, eb.at_least(3))
    assert len({piece.polynomial for piece in formula}) == len(formula)
    axis = np.concatenate([[0, 1], 1 / (1 + np.exp(np.linspace(-9, 9.1, [0, 4000, 400, 90][len(formula.symbols)])))])
    assert set(formula.piece_index(*np.meshgrid(*[axis] * len(formula.symbols))).flat) == set(range(len(formula)))


def test_floats_stay_accurate_where_the_expanded_form_would_cancel():
    formula = eb.value(eb.Feldman(prior="1/2"), eb.myopic, 24, eb.at_least(12))
    expected = eb.value(eb.Feldman("9/10", "4/5", "1/2"), eb.myopic, 24, eb.at_least(12))
    assert formula.subs(alpha="9/10", beta="4/5") == expected
    values = formula.numpy()([0.9, 1.5], 0.8)
    assert values[0] == pytest.approx(float(expected), rel=1e-13) and np.isnan(values[1])


def test_coefficients_past_one_machine_word():
    formula = eb.value(eb.Feldman(beta="1 - alpha", prior="1/2"), eb.myopic, 47, eb.at_least(22))
    assert formula.subs(alpha="2/7") == eb.optimal_value(eb.Feldman("2/7", "5/7", "1/2"), 47, eb.at_least(22))


@pytest.mark.parametrize("arguments", [{}, {"prior": "1/2"}, {"alpha": "1/3"}, {"beta": "1 - alpha", "prior": "2/7"}])
def test_polynomials_are_in_sympys_own_form(arguments):
    for piece in eb.value(eb.Feldman(**arguments), eb.myopic, 4, "x^2 - 1/2"):
        assert (
            piece.polynomial.args
            == sympy.Add(*(sympy.Mul(*term.args) if term.is_Mul else term for term in piece.polynomial.args)).args
        )


def test_a_certain_prior_gives_one_polynomial():
    assert sympy.sympify(eb.value(eb.Feldman(prior=1), eb.likeliest, 3, eb.total)) == 3 * a
    assert {piece.polynomial for piece in eb.optimal_value(eb.Feldman(prior=0), 4, eb.total)} == {4 * a, 4 * b}


def test_regions_in_one_symbol_run_from_left_to_right():
    formula = eb.delta(eb.Feldman("7/10", "2/5"), 3, eb.at_least(2))
    assert (np.diff(formula.piece_index(np.linspace(0, 1, 999))) >= 0).all() and len(formula) > 3


def test_a_test_and_its_opposite_cancel():
    formula = eb.value(eb.Feldman(arms=3, prior=["1/3"] * 3), eb.myopic, 3, eb.at_least(2))
    assert all(len(piece.clauses) == 1 for piece in formula)


def test_arithmetic_and_keywords():
    best = eb.optimal_value(eb.Feldman(), 3, eb.at_least(2))
    assert best - tail(3, 2) == 0 and (1 - best).subs({a: 1, b: 0, xi: 0}) == 0
    assert best.numpy()(0.7, xi=0.6, β=0.4) == pytest.approx(0.631)
    assert sympy.latex(best).startswith(r"\begin{cases}")


def test_an_interrupted_reading_loses_no_piece(monkeypatch):
    from exactbandit.formulas.chamber import Chamber

    formula, calls, clause = eb.value(eb.Feldman(arms=3), eb.myopic, 3, eb.total), itertools.count(), Chamber.clause
    monkeypatch.setattr(Chamber, "clause", lambda *arguments: clause(*arguments) if next(calls) != 25 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        len(formula)
    assert len(formula) == len(eb.value(eb.Feldman(arms=3), eb.myopic, 3, eb.total))


def test_symbols_come_back_as_given():
    p, q = sympy.Symbol("p", positive=True), sympy.Symbol("q", real=True)
    formula = eb.value(eb.Feldman(p, q, "1/2"), eb.myopic, 2, eb.at_least(1))
    assert formula.symbols == (p, q) and sympy.sympify(formula) == p + q - p * q


def test_symbolic_and_irrational_utilities():
    phi, x = sympy.Function("phi"), sympy.Symbol("x")
    point = {a: F(3, 4), b: F(1, 3), xi: F(2, 5)}
    law = eb.value(eb.Feldman(), eb.myopic, 3, phi, fund=x).subs(point)
    for s in range(4):
        assert law.coeff(phi(x + s)) == truth(eb.Feldman(), point, "myopic", 3, lambda total, s=s: total == s)
    best = eb.optimal_value(eb.Feldman(), 3, "log(1 + x)").subs(point)
    assert sympy.expand(best - law.replace(phi, lambda u: sympy.log(1 + u - x)), log=True, force=True) == 0


def test_irrational_parameters():
    root = sympy.sqrt(2) / 2
    formula = eb.value(eb.Feldman(alpha=root, beta="1/4", prior="1/2"), eb.myopic, 3, eb.at_least(2))
    assert sympy.sympify(formula) == tail(3, 2).subs(alpha=root, beta="1/4", xi="1/2")
    assert sympy.sympify(formula) == sympy.expand(((3 - a - b) * (a**2 + b**2) / 2).subs({a: root, b: F(1, 4)}))


@pytest.mark.parametrize(
    ("arguments", "table"),
    [
        ({}, [0, 1, 0]),
        ({}, [1, 0, 2, 1]),
        ({}, [5, 3, 3, 0]),
        ({}, [0, 1, 3, 4]),
        ({"alpha": "2/3", "prior": "1/4"}, [0, 2, 1, 3]),
        ({"alpha": "2/3", "beta": "1/4"}, [0, 2, 1, 3]),
        ({"arms": 3}, [0, 1, 0]),
        ({"arms": 3}, [0, 0, 1, 2]),
        ({"arms": 3, "alpha": "1/4", "beta": "2/3"}, [0, 1, 0, 1]),
    ],
    ids=str,
)
def test_optimal_value_is_the_bellman_maximum(arguments, table):
    bandit, n = eb.Feldman(**arguments), len(table) - 1
    formula = eb.optimal_value(bandit, n, table)
    for point in points_of(bandit, 8):
        fixed = bandit.subs(point)
        hypotheses = brute.feldman(fixed.alpha, fixed.beta, fixed.arms)
        expected = brute.optimal_value(hypotheses, fixed.prior, n, lambda x: table[int(x)])
        assert formula.subs(point) == expected == sympy.sympify(formula).xreplace(exact(point))


def test_v_says_what_it_rests_on_and_is_withheld_when_the_proof_fails(monkeypatch):
    from exactbandit.cells import enumeration as obligations
    from exactbandit.formulas import grounds

    even = eb.Feldman(prior="1/2", beta="1 - alpha")
    assert "enumeration" in eb.optimal_value(even, 6, eb.total).grounds
    assert "Coq" in eb.optimal_value(even, 21, eb.at_least(3)).grounds
    grounds.obligations.cache_clear()
    monkeypatch.setattr(obligations.Enumeration, "verify", lambda self, orders: None)
    with pytest.raises(eb.UndecidedError):
        eb.optimal_value(even, 6, eb.total)


def test_strategies_that_ignore_the_posterior():
    def stay(history):
        return 0 if not history else history[-1][0] ^ (not history[-1][1])

    formula = eb.value(eb.Feldman(), eb.play_the_winner, 4, eb.at_least(2))
    hypotheses = brute.feldman(F(1, 3), F(4, 5))
    assert len(formula) == 1
    assert formula.subs(alpha="1/3", beta="4/5", xi="1/7") == brute.value(
        hypotheses, [F(1, 7), F(6, 7)], stay, 4, brute.at_least(2)
    )
    with pytest.raises(eb.InputError, match="posterior"):
        eb.value(eb.Feldman(), eb.thompson, 2, eb.total)


def test_the_difference_between_the_two_first_pulls():
    bandit = eb.Feldman()
    formula = eb.delta(bandit, 4, eb.at_least(2))
    for point in points_of(bandit, 16):
        x, y = (truth(bandit, point, "likeliest", 4, brute.at_least(2), (arm,)) for arm in (0, 1))
        assert values_at(formula, point) == {x - y}


def test_cell_points_meet_every_piece_and_lie_on_no_wall():
    points = eb.cell_points(3)
    formula = tail(4, 2)
    assert {id(formula.piece_at(point)) for point in points} == set(map(id, formula))
    for point, i, j in itertools.product(points, range(-3, 4), range(-3, 4)):
        p, q, t = point[a], point[b], point[xi]
        assert abs(i) + abs(j) > 3 or t * (p / q) ** i * ((1 - q) / (1 - p)) ** j != 1 - t


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"alpha": 2, "beta": 0, "xi": 0}, "outside the domain"),
        ({"alpha": 2}, r"alpha.* must lie in \[0, 1\]"),
        (3, "give a dict"),
        ({"gamma": 1}, "not among the symbols"),
        ({"alpha": 2 / 3}, "alpha"),
    ],
)
def test_bad_substitutions(values, message):
    with pytest.raises(eb.InputError, match=message):
        tail(2, 1).subs(values)


def test_a_long_formula_displays_as_a_summary():
    formula = tail(10, 5)
    assert f"{len(formula)} pieces" in repr(formula) and len(formula._repr_html_()) < 20_000
    assert sum(piece.form in piece.ring._known for piece in formula) <= 3


@pytest.mark.parametrize(("arguments", "limit"), [({}, 32), ({"prior": "1/2"}, 48), ({"arms": 5}, 4)])
def test_a_formula_past_the_limit_is_refused(arguments, limit):
    for n in limit + 1, 10**9:
        with pytest.raises(eb.LimitError, match=f"horizon: {n} .* at most {limit} would fit"):
            eb.value(eb.Feldman(**arguments), eb.myopic, n, eb.total)


def test_a_formula_that_would_fill_the_memory_is_refused_before_its_cells_are_found():
    with pytest.raises(eb.LimitError, match="too many for memory"):
        eb.value(eb.Feldman(), eb.Opening("XYXYXYXY"), 32, eb.total)


def test_a_long_opening_and_a_utility_that_is_not_monotone():
    point = {a: F(2, 3), b: F(1, 4), xi: F(2, 5)}
    fixed, opening = eb.Feldman().subs(point), eb.Opening("XYYXXYXY")
    assert eb.value(eb.Feldman(), opening, 10, eb.total).subs(point) == eb.value(fixed, opening, 10, eb.total)
    assert eb.optimal_value(eb.Feldman(), 5, "x==2").subs(point) == eb.optimal_value(fixed, 5, "x==2")
