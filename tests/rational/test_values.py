"""V and W against the brute force, for rational, irrational and symbolic utilities, and at the limits."""

import re
import sys
from fractions import Fraction as F

import brute
import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import STANDARD, funds, horizon, problems, ties, utilities

import exactbandit as eb
from exactbandit.base.enclosures import enclose, sign
from exactbandit.questions.arguments import read_problem
from exactbandit.rational import budget, capacity
from exactbandit.rational.layout import Layout
from exactbandit.rational.plans import plan

MODEL = brute.finite_model(brute.feldman(F(7, 10), F(2, 5)), [F(3, 5), F(2, 5)])
THREE = eb.Feldman("7/10", "2/5", ["1/2", "1/3", "1/6"], arms=3)
X = sympy.Symbol("x")


@settings(max_examples=100)
@given(problems, utilities, funds, ties)
def test_values(problem, utility, fund, rule):
    (bandit, model), (given_utility, plain), n = problem, utility, horizon(problem[0])
    best = eb.optimal_value(bandit, n, given_utility, fund=fund)
    assert type(best) is eb.Exact
    assert best == brute.tree_optimum(model, n, plain, fund)
    assert best == eb.value(bandit, eb.Opening([], eb.Optimal(ties=rule)), n, given_utility, fund)
    myopic = brute.tree_value(model, brute.tree_myopic(model), n, plain, fund)
    assert eb.value(bandit, eb.myopic, n, given_utility, fund=fund) == myopic


@pytest.mark.parametrize("prior", [[F(1, 4)] * 4, [F(1, 3), F(1, 6), F(1, 3), F(1, 6)]])
def test_merging_symmetric_arms_changes_nothing(prior):
    merged, plain = eb.Feldman("1/5", "3/4", prior, arms=4), eb.Bandit(brute.feldman("1/5", "3/4", 4), prior)
    assert sum(Layout(merged).census(7)) < sum(Layout(plain).census(7)) / 2
    assert eb.optimal_value(merged, 7, "abs(x - 3)") == eb.optimal_value(plain, 7, "abs(x - 3)")


@given(problems)
def test_the_census_counts_what_is_kept(problem):
    layout = Layout(problem[0])
    assert layout.census(4, states=False) == [len(layer) for layer in layout.layers(4)]
    assert layout.census(4) == [sum(len(layout.totals(pulls)) for pulls in layer) for layer in layout.layers(4)]


@given(problems, st.sampled_from([eb.Myopic("even"), eb.optimal, eb.ucb, eb.EpsilonGreedy("1/3")]))
def test_a_plan_plays_as_its_strategy(problem, strategy):
    (bandit, model), n = problem, min(3, horizon(problem[0]))
    nodes = plan(read_problem(bandit, n, eb.at_least(2), 1, strategy))

    def follow(history):
        node = 0
        for arm, payoff in history:
            [after] = [after for pulled, _, after in nodes[node] if pulled == arm]
            assert after[bandit.payoffs[arm].index(payoff)] > node
            node = after[bandit.payoffs[arm].index(payoff)]
        return {arm: p for arm, p, _ in nodes[node]}

    expected = eb.value(bandit, strategy, n, eb.at_least(2), 1)
    assert brute.tree_value(model, follow, n, brute.at_least(2), 1) == expected


@settings(max_examples=15)
@given(problems, st.sampled_from([sympy.log(3 + X), 1 - sympy.exp(-X), sympy.sqrt(X + 2), sympy.sin(3 * X)]))
def test_irrational_utilities(problem, utility):
    (bandit, model), n = problem, min(3, horizon(problem[0]))
    near = brute.tree_optimum(model, n, sympy.cacheit(lambda x: F(str(utility.subs(X, x).evalf(70)))))
    exact, interval = (eb.optimal_value(bandit, n, utility, digits=digits) for digits in (None, 40))
    assert abs(F(str(sympy.sympify(exact).evalf(70))) - near) < F(1, 10**60)
    assert interval.low - F(1, 10**60) <= near <= interval.high + F(1, 10**60)
    assert interval.high - interval.low <= F(1, 10**40)
    assert exact in interval
    assert eb.value(bandit, eb.myopic, n, utility) in eb.value(bandit, eb.myopic, n, utility, digits=20)


def test_an_exact_tie_between_logarithms_is_recognised():
    bandit = eb.Bandit([[{1: 0.5, 6: 0.5}, {2: 0.5, 3: 0.5}]], [1])
    assert eb.optimal_value(bandit, 1, "log(x)") == (sympy.log(2) + sympy.log(3)) / 2
    assert eb.optimal_policy(bandit, 1, "log(x)").decision().arms == (0, 1)


def test_a_near_tie_is_decided_at_higher_precision():
    root = F(enclose(sympy.sqrt(2), 400)[0], 2**400)
    bandit = eb.Bandit([[{0: 1}, {2: 1}]], [1])
    assert eb.optimal_value(bandit, 1, {0: root, 1: 0, 2: "sqrt(2)"}) == sympy.sqrt(2)
    assert eb.optimal_value(bandit, 1, {0: root + F(1, 2**400), 1: 0, 2: "sqrt(2)"}) == root + F(1, 2**400)


def test_a_hidden_tie_gives_an_interval():
    one = sympy.sin(1) ** 2 + sympy.cos(1) ** 2
    interval = eb.optimal_value(STANDARD, 1, [1, one])
    assert isinstance(interval, eb.Interval)
    assert 1 in interval
    assert 1 + F(1, 10**29) not in interval
    assert mpmath.iv.mpf(1) in interval.mpi
    assert repr(interval).startswith("Interval[0.99999")
    with pytest.raises(eb.UndecidedError):
        eb.optimal_policy(STANDARD, 1, [1, one])
    with pytest.raises(eb.UndecidedError):
        sign(one - 1)


@pytest.mark.parametrize(
    "text",
    ["-pi", "E**-90", "exp(300)", "2**sqrt(2)", "log(sqrt(2) - 141421356237309504880/10**20)", "tanh(2) - atan(3)"],
)
def test_enclosures(text):
    constant = sympy.sympify(text)
    for bits in (1, 80):
        low, high = enclose(constant, bits)
        assert low <= (constant * 2**bits).evalf(300) <= high <= low + 2


def test_a_function_with_no_enclosure_is_refused():
    with pytest.raises(eb.InputError, match="no rigorous enclosure for Si"):
        eb.optimal_value(STANDARD, 2, sympy.Si(X))


def test_symbolic_utilities_and_funds():
    phi, values = sympy.Function("phi"), sympy.symbols("u:4")
    law = brute.tree_law(MODEL, brute.tree_myopic(MODEL), 3)
    assert eb.value(STANDARD, eb.myopic, 3, phi, fund=X) == sum(p * phi(X + s) for s, p in law.items())
    best = eb.optimal_value(STANDARD, 3, values)
    for table in [(0, 1, 2, 3), (0, 1, 0, 0), (5, -1, 4, 2)]:
        assert best.subs(zip(values, table, strict=True)) == brute.tree_optimum(MODEL, 3, table.__getitem__)
    for digits in (
        lambda: eb.optimal_value(STANDARD, 3, values, digits=5),
        lambda: eb.optimal_policy(STANDARD, 3, values),
    ):
        with pytest.raises(eb.InputError, match="symbol"):
            digits()


@pytest.mark.parametrize("n", [-1, 2.5, "1/2", True, float("nan"), None, "n"])
def test_bad_horizons(n):
    with pytest.raises(eb.InputError, match="horizon"):
        eb.optimal_value(STANDARD, n, eb.total)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rates": [0.5]}, "rates.*2 entries"),
        ({"rates": [0.5, 1.5]}, r"rates\[1\]"),
        ({"rates": {"X": 0.5, "Z": 0.5}}, "label of rates"),
        ({"rates": [0.5, {2: 1}]}, "never gives"),
        ({"digits": 0}, "digits"),
        ({"digits": 10**6}, "digits.*at most"),
        ({"fund": float("inf")}, "fund"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.value(STANDARD, eb.myopic, 2, eb.total, **options)


QUESTIONS = [
    lambda n: eb.optimal_value(THREE, n, eb.total),
    lambda n: eb.optimal_tails(THREE, n),
    lambda n: eb.value(THREE, eb.myopic, n, eb.total),
    lambda n: eb.value(STANDARD, eb.thompson, n, eb.total),
    lambda n: eb.value(STANDARD, eb.HistoryRule(lambda state: 0), n, eb.total),
    lambda n: eb.optimal_policy(THREE, n, eb.total),
]


@pytest.mark.parametrize(
    "ask",
    [
        *QUESTIONS,
        lambda n: eb.optimal_value(STANDARD, n, eb.at_least(n // 2)),
        lambda n: eb.optimal_value(STANDARD, n, "log(1 + x)"),
        lambda n: eb.optimal_tails(eb.BetaBandit([(1, 1)] * 2), n),
        lambda n: eb.value(eb.Feldman(1, 0, 1), eb.play_the_winner, n, eb.total),
        lambda n: eb.all_priors(STANDARD, eb.myopic, n, eb.total),
        lambda n: eb.compare(STANDARD, [eb.myopic], n, eb.at_least(0)),
        lambda n: eb.condition_I(STANDARD, n, eb.total),
        lambda n: eb.to_prism(STANDARD, n, eb.total),
    ],
)
def test_an_absurd_horizon_is_refused(ask):
    with pytest.raises(eb.LimitError, match=r"horizon: 1000000000 .* at most \d+ would fit"):
        ask(10**9)


@pytest.mark.parametrize("ask", QUESTIONS)
def test_the_horizon_that_would_fit_is_the_last_that_does(ask, monkeypatch):
    monkeypatch.setattr(capacity, "MAX_INDUCTION_STEPS", 200_000)
    monkeypatch.setattr(budget, "MAX_WALK_EFFORT", 8000)
    monkeypatch.setattr(budget, "_PROBE", 1000)
    with pytest.raises(eb.LimitError) as error:
        ask(100_000)
    fit = int(re.search(r"at most (\d+)", str(error.value))[1])
    assert ask(fit) is not None
    with pytest.raises(eb.LimitError):
        ask(fit + 1)


def test_long_horizons_need_no_recursion():
    n = sys.getrecursionlimit() + 100
    assert eb.value(eb.Feldman(1, 0, "1/3"), eb.play_the_winner, n, eb.total) == n - F(2, 3)


def test_a_long_run_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("exactbandit.base.progress.QUIET_SECONDS", 0)
    eb.optimal_value(THREE, 4, eb.total)
    eb.value(THREE, eb.thompson, 4, eb.total)
    shown = capsys.readouterr().err
    assert "Bellman maximum" in shown
    assert "Thompson" in shown


def test_a_walk_stops_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(budget, "fits", lambda size: size < 50_000)
    with pytest.raises(eb.LimitError) as error:
        eb.value(STANDARD, eb.thompson, 12, eb.total)
    assert 0 < eb.value(STANDARD, eb.thompson, error.value.limit, eb.total) < 12
