"""The greatest loss and the greatest regret."""

import json
import pickle
from fractions import Fraction as F
from itertools import product

import brute
import pytest
import sympy
from line_problems import K
from problems import EVEN, STANDARD, UNIFORM

import exactbandit as eb

MILLIONTH = F(1, 10**6)


def saved(answer, folder):
    answer.save(folder / "answer.gz")
    return eb.check(folder / "answer.gz")


@pytest.mark.parametrize(
    ("bandit", "strategy", "n", "expected"),
    [
        (K, eb.myopic, 2, F(56, 675)),
        (K, eb.myopic, 3, F("0.129860")),
        (EVEN, eb.play_the_winner, 3, F(2, 27)),
        (EVEN, eb.play_the_winner, 4, F("0.198523")),
    ],
)
def test_worked_values(bandit, strategy, n, expected):
    loss = eb.worst_case(bandit, strategy, n, eb.total)
    assert loss.low - MILLIONTH / 2 <= expected <= loss.high + MILLIONTH / 2
    assert loss.converged and loss.checked and loss.high - loss.low <= MILLIONTH
    there = bandit.subs(loss.point)
    assert eb.optimal_value(there, n, eb.total) - eb.value(there, strategy, n, eb.total) == loss.low


def test_a_simple_point_is_found_and_named():
    loss = eb.worst_case(EVEN, eb.play_the_winner, 3, eb.total)
    assert (loss.low, loss.point["alpha"], loss.point[eb.beta]) == (F(2, 27), F(2, 3), 0)
    assert pickle.loads(pickle.dumps(loss)).point == loss.point


def test_a_loss_that_is_only_approached_at_a_wall_follows_the_tie_rule():
    first, last = (eb.worst_case(K, eb.Myopic(ties), 2, eb.total, digits=20) for ties in ("first", "last"))
    assert first.point["t"] < F(73, 90) and first.low < F(56, 675) <= first.high <= first.low + F(1, 10**20)
    assert (last.point["t"], last.low) == (F(73, 90), F(56, 675))


def test_a_loss_that_is_only_approached_at_the_edge_of_an_open_domain():
    # As a and b go to 0 the first pull of X reveals its rate, 0 or 1, and myopic play may never make it.
    loss = eb.worst_case(eb.BetaBandit([("a", "b"), "1/2"]), eb.myopic, 2, eb.total)
    assert loss.converged and loss.low < F(1, 4) <= loss.high and min(loss.point.values()) > 0


def test_a_budget_that_runs_out_leaves_true_bounds_and_says_so(tmp_path):
    loss = eb.worst_case(eb.Bandit([["a", "b"], ["c", "d"]]), eb.myopic, 2, eb.total, budget="1/4")
    assert not loss.converged and 0 < loss.low < loss.high and loss.high >= F(1, 4)
    assert "The budget ran out short of 6 digits" in str(loss)
    assert saved(loss, tmp_path).verdict == "proved"


def test_the_main_theorem_settles_feldmans_bandit(tmp_path):
    loss = eb.worst_case(eb.Feldman(), eb.myopic, 4, eb.total)
    assert (loss.low, loss.high) == (0, 0) and "proof by cells" in str(loss)
    assert saved(loss, tmp_path).certificate.header["evidence"] == "cells"


def test_one_symbol_falls_back_on_the_exact_line(tmp_path):
    loss = eb.worst_case(K, eb.myopic, 3, eb.total, budget="1/1000")
    assert loss.converged and abs(loss.low - F("0.129860")) < MILLIONTH
    assert saved(loss, tmp_path).certificate.header["evidence"] == "line"


@pytest.mark.parametrize(
    ("bandit", "strategy"),
    [
        *product([UNIFORM], [eb.optimal, eb.thompson, eb.ucb, eb.play_the_winner, eb.myopic, eb.Gittins("1/2")]),
        (STANDARD, eb.thompson),
        (STANDARD, eb.Opening("YX", eb.EpsilonGreedy("1/10"))),
        (eb.BetaBandit([(1, 1), (2, 1), "1/2"]), eb.Myopic("even")),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_greatest_regret_bounds_the_regret_on_a_grid(bandit, strategy, tmp_path):
    def regret(rates):
        return 4 * max(rates) - eb.value(bandit, strategy, 4, eb.total, rates=list(rates))

    found = eb.worst_regret(bandit, strategy, 4)
    assert found.converged and found.low == regret(found.point.values())
    assert max(map(regret, product([0, F(2, 5), 1], repeat=bandit.arms))) <= found.high
    assert saved(found, tmp_path).certificate.header["assertion"]["kind"] == "worst regret"


def test_the_greatest_regret_against_the_brute_force():
    myopic = brute.tree_myopic(brute.beta_model([(1, 1), (1, 1)]))

    def regret(p, q):
        return 5 * max(p, q) - brute.value([[p, q]], [1], myopic, 5, lambda x: x)

    found = eb.worst_regret(UNIFORM, eb.myopic, 5)
    assert found.low == regret(*found.point.values())
    assert found.high - F(1, 50) < max(regret(F(i, 8), F(j, 8)) for i in range(9) for j in range(9)) <= found.high


def test_the_true_laws_of_arms_with_other_payoffs():
    bandit = eb.Bandit([[{0: "1/2", 1: "1/4", 3: "1/4"}, "1/2"], [{0: 1}, "1/2"]], "1/2")
    found = eb.worst_regret(bandit, eb.Opening("YY"), 2)
    assert (found.low, found.point["p_2"], found.point["q"]) == (6, 1, 0) and found.checked


def test_every_form_carries_the_problem_the_domain_and_the_status():
    loss = eb.worst_case(eb.Feldman(prior="1/2", assume="alpha <= beta"), eb.play_the_winner, 3, eb.total)
    for form in str(loss), repr(loss), loss.latex(), loss.csv(), loss._repr_html_(), json.dumps(loss.json()):
        assert all(part in form for part in ("play-the-winner", "Domain", "0.0740740", "The checker has replayed"))
    assert "beta >= alpha" in str(loss) and loss.json()["point"] == {"alpha": "0", "beta": "2/3"}


@pytest.mark.slow
def test_a_large_answer_says_that_it_is_not_yet_checked(tmp_path):
    loss = eb.worst_case(EVEN, eb.play_the_winner, 12, eb.total)
    assert not loss.checked and "not yet replayed" in loss.csv()
    assert saved(loss, tmp_path).sha256 == loss.sha256


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.worst_case(STANDARD, eb.myopic, 2, eb.total), "has no symbols"),
        (lambda: eb.worst_case(EVEN, eb.thompson, 2, eb.total), "Thompson reads the posterior"),
        (lambda: eb.worst_case(EVEN, lambda state: int(state.posterior[0] > 0), 2, eb.total), "reads the posterior"),
        (lambda: eb.worst_case(EVEN, eb.Optimal(eb.at_least(1)), 2, eb.total), "reads the posterior"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 2, "sqrt(x)"), r"utility: .* got sqrt\(2\)"),
        (lambda: eb.worst_case(eb.Feldman("1/(1+t)"), eb.ucb, 2, eb.total), "bandit: subdivision needs polynomials"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 2, eb.discounted("sqrt(d)")), r"utility: .* got sqrt\(d\)"),
        (lambda: eb.worst_case(eb.Feldman("sqrt(t)"), eb.ucb, 2, eb.total), r"bandit: .* got sqrt\(t\)"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 10**6, lambda x: x), "at most 23 would fit"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 2, eb.total, digits=0), "digits"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 2, eb.total, digits=31), "at most 30 would fit"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 2, eb.total, budget=0), "budget: must be a positive"),
        (lambda: eb.worst_case(eb.Feldman(assume="alpha + beta > 2"), eb.ucb, 2, eb.total), "no values of the symbols"),
        (
            lambda: eb.worst_case(eb.BetaBandit([(sympy.Symbol("m", integer=True), 1), "1/2"]), eb.ucb, 2, eb.total),
            "ranges over real values",
        ),
        (lambda: eb.worst_case(eb.Feldman(arms=6), eb.ucb, 2, eb.best_arm_pulls), "ways for arms to be best"),
        (lambda: eb.worst_regret(EVEN, eb.ucb, 2), "needs rational parameters"),
        (lambda: eb.worst_regret(UNIFORM, eb.EpsilonGreedy("e"), 2), "give e a value"),
        (lambda: eb.worst_regret(eb.BetaBandit([("1/2", "1/2")] * 2), eb.thompson, 2), "whole Beta parameters"),
        (lambda: eb.worst_case(EVEN, eb.ucb, 0, eb.total).save("none.gz"), "there are no pulls"),
    ],
)
def test_refusals_name_their_cause(call, message):
    with pytest.raises(eb.InputError, match=message):
        call()


def test_what_cannot_be_enclosed_is_undecided():
    with pytest.raises(eb.UndecidedError, match="no rational point"):
        eb.worst_case(
            eb.Feldman(prior="1/2", assume="alpha^2 == 2*beta^2 and beta > 0"), eb.ucb, 2, eb.total, budget=0.1
        )
    with pytest.raises(eb.UndecidedError, match="no upper bound"):
        eb.worst_case(EVEN, eb.ucb, 2, sympy.Symbol("c", positive=True) * sympy.Symbol("x"), budget=0.1)
