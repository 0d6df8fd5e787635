"""A formula as users hold it: its domain in every form, arithmetic, equality, calculus, copies and LaTeX."""

import copy
import json
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from tex import LAYOUTS, needs_tex, typeset

import exactbandit as eb
from exactbandit.formulas.known_signs import KnownSigns
from exactbandit.formulas.polynomials import Polynomials
from exactbandit.model.condition import Condition

a, b, xi, x, t = sympy.symbols("alpha beta xi x t")
c = sympy.Symbol("c", positive=True)
FELDMAN, EVEN, ORDERED = eb.Feldman(), eb.Feldman(prior="1/2"), eb.Feldman(assume="alpha >= beta")
KELLEY, LINE = eb.Bandit([["a", "b"], ["c", "d"]]), eb.Bandit([["t", "1/2"], ["1/5", "2/3"]], "3/5")
BETA = eb.BetaBandit([("a", "b"), (1, 1)])
OUTSIDE = {a: sympy.Rational(2, 5), b: sympy.Rational(7, 10), xi: sympy.Rational(9, 10)}


def played(bandit, n, utility=eb.total, strategy=eb.myopic):
    return eb.value(bandit, strategy, n, utility)


@pytest.mark.parametrize(
    "derive",
    [
        lambda v: v,
        lambda v: v + 1,
        lambda v: 2 * v,
        lambda v: v - played(FELDMAN, 2),
        lambda v: played(FELDMAN, 2) * v,
        lambda v: v.diff(xi),
        lambda v: pickle.loads(pickle.dumps(v)),
        lambda v: v.subs(xi="9/10") + 0 * played(FELDMAN, 1),
    ],
)
def test_there_is_no_value_outside_the_domain_and_every_form_says_so(derive):
    formula = derive(eb.optimal_value(ORDERED, 3, eb.at_least(2)))
    with pytest.raises(eb.InputError, match="outside the domain, which needs alpha >= beta"):
        formula.subs(OUTSIDE)
    names = {str(symbol): symbol for symbol in formula.symbols}
    for expression in sympy.sympify(formula), x + formula, sympy.sympify(formula.text(), names):
        assert expression.subs(OUTSIDE) is sympy.nan
    point = [float(OUTSIDE[symbol]) for symbol in formula.symbols]
    assert np.isnan(formula.numpy()(*point)) and np.isnan(sympy.lambdify(formula.symbols, formula)(*point))
    assert formula.domain.subs(OUTSIDE) is sympy.false
    for text in str(formula), repr(formula), formula.csv(), json.dumps(formula.json()), eb.Table(["V"], [[formula]]):
        assert "alpha >= beta" in str(text)
    for latex in formula.latex(), formula.latex(form="inline"), formula._repr_html_(), formula._repr_latex_():
        assert r"\alpha \geq \beta" in latex


def test_what_is_assumed_of_a_symbol_stays_assumed():
    best, point = eb.optimal_value(FELDMAN, 2, c * x), {a: F(7, 10), b: F(2, 5), xi: F(3, 5)}
    assert best.subs(point) == c * F(589, 500) and "for c > 0" in str(best)
    assert (
        sympy.sympify(best).subs(point).subs(c, -1) is sympy.nan and sympy.sympify(best).subs(point).subs(c, 500) == 589
    )
    with pytest.raises(eb.InputError, match="c is assumed to be positive"):
        best.subs(c=-1, alpha="7/10", beta="2/5", xi="3/5")
    with pytest.raises(eb.InputError, match="needs d > 0"):
        best.subs(c="d").subs(d=-1)
    whole = eb.value(EVEN, eb.myopic, 1, eb.total, fund=sympy.Symbol("m", integer=True))
    assert "m is an integer" in str(whole) and np.isnan(whole.numpy()(0.5, 0.5, [1, 1.5])).tolist() == [False, True]
    with pytest.raises(eb.InputError, match="assumed to be integer"):
        whole.subs(m="1/2")


def test_a_domain_that_the_model_implies_is_stated_too():
    formula = played(eb.Feldman("2*t", "1/4", "1/2"), 2)
    assert str(formula).endswith("for 2*t <= 1") and sympy.sympify(formula).subs(t, 1) is sympy.nan


@pytest.mark.parametrize(
    "bandit", [lambda: eb.Feldman("p", "p+2", "3/5"), lambda: eb.Feldman("p", "q", assume=["p + q > 3/2", "q <= 1/4"])]
)
def test_an_empty_domain_is_refused(bandit):
    with pytest.raises(eb.InputError, match="domain is empty"):
        repr(eb.optimal_value(bandit(), 2, eb.total))


def test_symbols_are_matched_by_name():
    formula = played(FELDMAN, 2)
    assert formula.subs(sympy.Symbol("xi", real=True), "1/2") == played(EVEN, 2)
    assert formula.subs(beta=1 - sympy.Symbol("alpha", real=True)).symbols == (a, xi)
    difference = formula - played(eb.Feldman(sympy.Symbol("alpha", positive=True)), 2)
    assert difference.symbols == (a, b, xi) and difference == 0 and "alpha > 0" in str(difference)


def test_the_table_says_what_it_tabulates():
    text = str(eb.value(eb.Feldman(beta="1/4"), eb.likeliest, 3, "x^2", fund=1).subs(xi="3/5").table())
    assert all(
        part in text for part in ("likeliest", "n = 3", "x^2", "1 + S_n", "rate 1/4", "xi = 3/5", "alpha in [0, 1]")
    )
    loss = str((eb.optimal_value(EVEN, 3, eb.total) - played(EVEN, 3, strategy=eb.play_the_winner)).table())
    assert "The formula is V - W." in loss and "play-the-winner" in loss and "V = W" not in loss


def test_the_corner_is_named_in_words():
    text = str(played(ORDERED, 4, eb.at_least(2)))
    assert "alpha = 1" in text and "beta = 0" in text and "alpha - beta >= 1" not in text
    assert "59/90 <= t <= " in str(eb.optimal_value(LINE, 3, eb.total))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w([[1], [1, 0]], 1, 1), "arguments: expected numbers"),
        (lambda w: w([1, 0], [1, 0, 1], 1), "shapes fit together"),
        (lambda w: w(1, 0), "one for each"),
        (lambda w: w.subs({"xi": 1}, xi=0), "given twice"),
        (lambda w: w.piece_at(xi=1), "needed for alpha, beta"),
        (lambda w: w.diff(), "say which"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(eb.InputError, match=message):
        call(played(FELDMAN, 2))


@pytest.mark.parametrize("fixed", [{"a": "1/2"}, {"a": "1/2", "b": "1/2"}, {"c": "2/3", "d": "1/5", "xi": 0}])
def test_nested_cases_stay_right_after_a_substitution(fixed):
    rest = {name: F(1, 3 + place) for place, name in enumerate(["a", "b", "c", "d", "xi"]) if name not in fixed}
    w, expected = played(KELLEY, 2).subs(fixed), played(KELLEY.subs(fixed | rest), 2)
    assert w(**rest) == expected == w.piece_at(rest).polynomial.subs(rest)


def test_arithmetic_gives_formulas():
    f, g, point = played(FELDMAN, 3), played(FELDMAN, 2, eb.at_least(1), eb.likeliest), (F(1, 3), F(4, 5), F(2, 7))
    u, v = f(*point), g(*point)
    pairs = [(f + g, u + v), (1 - f, 1 - u), (F(1, 2) * f * g, u * v / 2), (f / g, u / v), (-(g**2), -(v**2))]
    for formula, expected in [*pairs, (np.int64(2) * f / "alpha", 6 * u), (eb.Exact(1, 2) + g, v + F(1, 2))]:
        assert isinstance(formula, eb.Formula) and formula(*point) == expected
        assert (
            formula.piece_at(alpha=point[0], beta=point[1], xi=point[2]).polynomial.subs(
                dict(zip((a, b, xi), point, strict=True))
            )
            == expected
        )
    with pytest.raises(eb.InputError, match="divides by zero"):
        (f / g)(0, 0, "1/2")
    with pytest.raises(eb.InputError, match="domain is empty"):
        played(eb.Feldman(assume="alpha > beta"), 1) + played(eb.Feldman(assume="alpha < beta"), 1)


def test_equal_functions_are_equal_however_they_are_written():
    law, tails = eb.law(FELDMAN, eb.myopic, 4), eb.tails(FELDMAN, eb.myopic, 4)
    assert sum(law.values()) == 1 and repr(sum(law.values())) == "1" and tails[2] - tails[3] == law[2]
    assert played(FELDMAN, 2) * played(FELDMAN, 3) == played(FELDMAN, 3) * played(FELDMAN, 2)
    assert played(FELDMAN, 3).subs(alpha=b, beta=a, xi=1 - xi) == played(FELDMAN, 3)
    assert played(ORDERED, 5) == played(ORDERED, 5, strategy=eb.likeliest) == eb.optimal_value(ORDERED, 5, eb.total)
    assert played(EVEN, 2, strategy=eb.play_the_winner) == played(EVEN, 2) == a + b + (a - b) ** 2 / 2
    assert eb.optimal_value(EVEN, 2, eb.discounted([1, 1])) == played(EVEN, 2)
    assert played(eb.Feldman("2/3", "1/4"), 4) == played(FELDMAN, 4).subs(alpha="2/3", beta="1/4")
    assert played(FELDMAN, 1, "log(4)*x") == 2 * played(FELDMAN, 1, "log(2)*x")
    assert played(BETA, 1, strategy=eb.play_the_winner) == sympy.sympify("a/(a + b)")


def test_a_difference_on_a_wall_or_a_sliver_or_in_the_domain_is_found():
    assert played(LINE, 2) != played(LINE, 2, strategy=eb.Myopic("last"))
    assert played(KELLEY, 2) != played(KELLEY, 2, strategy=eb.Myopic("last"))
    assert played(ORDERED, 2) != played(FELDMAN, 2) and played(ORDERED, 2) - played(FELDMAN, 2) == 0
    # These two differ only where 1/2 < xi < 0.500001.
    mean = played(FELDMAN, 1, strategy=eb.likeliest)
    nudged = played(FELDMAN, 1, strategy=eb.Threshold("0.500001"))
    assert mean != nudged and bool(mean - nudged) and not mean - mean
    assert played(EVEN, 1) != "alpha" and played(EVEN, 1) != (a + b) / 2 + F(1, 10**40)


def test_equality_that_cannot_be_decided_is_not_guessed():
    bandit = eb.Bandit([["a", "b"], ["c", "d"]], assume="a*d - b*c == 1/1009")
    with pytest.raises(eb.UndecidedError, match="nor a proof"):
        assert eb.optimal_value(bandit, 2, eb.total) == played(bandit, 2)


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 4), max_size=4), st.lists(st.integers(-2, 2), min_size=8, max_size=8))
def test_no_sign_that_occurs_is_ruled_out(rows, coefficients):
    u, v, w = symbols = sympy.symbols("u v w")
    conditions = [Condition(u), Condition(1 - u), Condition(v, ">")]
    conditions += [Condition(k + p * u + q * v + r * w) for k, p, q, r in rows if p or q or r]
    ring = Polynomials(symbols)
    signs = KnownSigns(ring, conditions)
    polynomial = ring(
        sympy.S(sum(k * m for k, m in zip(coefficients, [1, u, v, w, u * v, u**2, v * w, w**2], strict=True)))
    )
    margins = [(ring(condition.expression), condition.relation) for condition in conditions]
    possible = set() if signs.polytope.is_empty else signs.of(polynomial)
    for point in ((i, j, k) for i in (0, 1) for j in range(4) for k in range(-3, 4)):
        if all(margin(*point) > 0 or (margin(*point) == 0 and relation == ">=") for margin, relation in margins):
            assert np.sign(int(polynomial(*point))) in possible


@pytest.mark.parametrize(
    "formula",
    [
        played(FELDMAN, 4, eb.at_least(2)),
        eb.optimal_value(KELLEY, 2, eb.total),
        eb.optimal_value(BETA, 2, eb.total),
        eb.optimal_value(LINE, 3, eb.total),
        played(KELLEY, 2, lambda total: total == 1, lambda state: state.time),
        eb.value(EVEN, eb.myopic, 2, "log(1 + x)", fund=c),
    ],
    ids=lambda formula: str(formula.symbols),
)
class TestEveryKindOfFormula:
    def point(self, formula):
        return dict(zip(formula.symbols, map(sympy.Rational, ["5/7", "2/9", "4/11", "6/13", "3/17"]), strict=False))

    def test_is_called_exactly_and_in_floats(self, formula):
        values = list(self.point(formula).values())
        floats, expected = list(map(float, values)), pytest.approx(float(formula(*values)))
        assert formula(*values) == formula.subs(self.point(formula))
        assert formula(np.array(floats[:1]), *floats[1:])[0] == expected
        for module in "numpy", "math":
            assert sympy.lambdify(formula.symbols, formula, module)(*floats) == expected

    def test_is_differentiated(self, formula):
        point, first, last = self.point(formula), formula.symbols[0], formula.symbols[-1]
        polynomial = formula.piece_at(point).polynomial
        for order in (first,), (last, first), (first, 2):
            slope, expected = sympy.diff(formula, *order), polynomial.diff(*order).subs(point)
            assert (
                sympy.expand(slope.subs(point) - expected)
                == 0
                == sympy.expand(sympy.sympify(slope).subs(point) - expected)
            )
            assert slope.numpy()(*map(float, point.values())) == pytest.approx(float(expected))
        assert formula.diff(first).subs(first, point[first]) is not None

    def test_is_copied_and_pickled(self, formula):
        for twin in copy.deepcopy(formula), pickle.loads(pickle.dumps(formula)):
            assert twin == formula and str(twin.table()) == str(formula.table()) and twin.grounds == formula.grounds
        pieces = formula.pieces[:3]
        assert pickle.loads(pickle.dumps(pieces)) == copy.deepcopy(pieces) == pieces

    def test_is_plotted(self, formula):
        pyplot = pytest.importorskip("matplotlib.pyplot")
        _, *others = self.point(formula).items()
        ax = formula.plot(**{symbol.name: value for symbol, value in others})
        xs, ys = ax.lines[0].get_data()
        assert ys[700] == pytest.approx(formula.numpy()(xs[700], *(float(value) for _, value in others)))
        pyplot.close(ax.figure)


def test_a_derivative_on_a_wall_exists_only_where_the_pieces_agree():
    kinked = played(EVEN, 3, eb.at_least(2)).diff(a)
    assert kinked("1/2", "1/2") == F(3, 4) and np.isnan(kinked.numpy()(0.25, 0.75))
    with pytest.raises(eb.InputError, match="on a wall"):
        kinked("1/4", "3/4")
    with pytest.raises(eb.InputError, match="on a wall"):
        played(LINE, 2).diff()("73/90")
    assert kinked.subs(alpha="1/4")("1/2") == kinked("1/4", "1/2") == kinked.subs(beta="2*alpha")("1/4")


def test_a_plot_leaves_jumps_open_and_maps_two_symbols():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    loss = eb.optimal_value(LINE, 2, eb.total) - played(LINE, 2)
    xs, _ = loss.plot().lines[0].get_data()
    [gap] = np.flatnonzero(np.isnan(xs))
    assert xs[gap - 1] < 73 / 90 < xs[gap + 1]
    assert eb.optimal_value(BETA, 2, eb.total).plot(a=(1, 3)).get_xlim() == (1, 3)
    with pytest.raises(eb.InputError, match="fix the others"):
        played(FELDMAN, 2).plot()
    pyplot.close("all")


def test_lambdify_sweeps_one_symbol_while_the_others_are_numbers():
    for formula in played(FELDMAN, 3, eb.at_least(2)), played(ORDERED, 2), played(KELLEY, 2):
        point = np.linspace(0.45, 0.95, 5), *[0.4, 0.6, 0.3, 0.2][: len(formula.symbols) - 1]
        assert sympy.lambdify(formula.symbols, formula)(*point) == pytest.approx(formula(*point))


def test_a_piece_on_its_own_states_the_domain():
    piece = played(ORDERED, 1)[0]
    assert str(piece).endswith("for alpha >= beta") and str(pickle.loads(pickle.dumps(piece))) == str(piece)


def test_values_of_one_play_cancel_at_any_horizon():
    law = eb.law(FELDMAN, eb.myopic, 11)
    assert sum(law.values()) == 1 and sum(k * chance for k, chance in law.items()) == played(FELDMAN, 11)
    assert sum(law.values()) - law[5] != 1 and law[5] - eb.law(FELDMAN, eb.likeliest, 11)[5] != 0


def test_floats_hold_huge_constants():
    assert eb.optimal_value(FELDMAN, 2, "log(x + 10^30)").numpy()(0.5, 0.2, 0.1) == pytest.approx(30 * np.log(10))
    with_fund = eb.value(EVEN, eb.myopic, 1, "log(x + 10^30)", fund="u")
    assert with_fund.numpy()(0.5, 0.2, 1) == pytest.approx(30 * np.log(10))


@needs_tex
@pytest.mark.parametrize(
    "layout", [pytest.param(name, marks=[] if "12pt" in name else pytest.mark.slow) for name in LAYOUTS]
)
def test_cases_and_inline_fit_every_layout(layout, tmp_path):
    formulas = [
        eb.optimal_value(EVEN, 3, eb.at_least(2)),
        played(ORDERED, 1),
        played(EVEN, 3),
        eb.optimal_value(LINE, 3, eb.total),
        eb.optimal_value(BETA, 2, eb.total),
        played(eb.Feldman("rate_of_X"), 2, eb.at_least(2)),
        played(eb.Feldman("rate_of_X"), 2),
    ]
    if layout == "beamer":  # a slide holds few lines
        formulas = formulas[:4]
    fragments = [formula.latex(form="cases", bare=layout == "beamer") for formula in formulas]
    fragments += [formulas[0].latex(form="cases", label="eq:v", bare=True), formulas[1].latex(form="inline")]
    assert "if" in typeset(fragments, layout, tmp_path)


def test_a_formula_too_long_for_an_equation_is_sent_to_its_table():
    with pytest.raises(eb.LimitError, match="its table"):
        played(FELDMAN, 6).latex(form="cases")
