"""The optimal policy: its decisions, and its file."""

import json
from fractions import Fraction as F
from pathlib import Path

import brute
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from problems import KELLEY, funds, horizon, problems, utilities

import exactbandit as eb


@given(problems, utilities, funds, st.data())
def test_decisions(problem, utility, fund, data):
    (bandit, model), n = problem, horizon(problem[0])
    policy = eb.optimal_policy(bandit, n, utility[0], fund)
    assert (
        policy.value == eb.value(bandit, policy, n, utility[0], fund) == eb.optimal_value(bandit, n, utility[0], fund)
    )
    history = ()
    while len(history) < n:
        values = [v / model.chance(history) for v in brute.tree_pull_values(model, n, utility[1], fund, history)]
        decision, ranked = policy.decision(history), sorted(values, reverse=True) * 2
        assert decision.values == tuple(values)
        assert decision.arms == tuple(brute.pick(values, "even"))
        assert decision.margin == ranked[0] - ranked[1]
        steps = [(*history, (arm, x)) for arm, xs in enumerate(model.payoffs) for x in xs]
        history = data.draw(st.sampled_from([step for step in steps if model.chance(step)]))


def test_both_first_arms_can_be_optimal():
    decision = eb.optimal_policy(eb.Feldman("3/4", "1/3", "3/5"), 2, eb.at_least(1)).decision()
    assert (decision.arms, decision.margin, decision.values) == ((0, 1), 0, (F(5, 6), F(5, 6)))


def test_an_irrational_margin():
    decision = eb.optimal_policy(eb.Feldman("7/10", "2/5", "2/5"), 1, "log(1 + x)").decision()
    assert (decision.arms, decision.margin) == ((1,), 3 * sympy.log(2) / 50)


def test_questions_that_a_policy_cannot_answer():
    bandit = eb.Feldman(1, 0, "1/2")
    policy = eb.optimal_policy(bandit, 3, eb.total)
    with pytest.raises(eb.InputError, match="probability zero"):
        policy.decision([(0, 1), (0, 0)])
    with pytest.raises(eb.InputError, match="has 3 pulls"):
        policy.decision([(0, 1)] * 3)
    with pytest.raises(eb.InputError, match="only 3 pulls"):
        eb.value(bandit, policy, 4, eb.total)
    with pytest.raises(eb.InputError, match="other arms"):
        eb.value(eb.BetaBandit([(1, 1)] * 3), policy, 3, eb.total)


@pytest.mark.parametrize(
    ("bandit", "utility", "fund"),
    [
        (eb.Feldman("7/10", "2/5", ["1/4", "1/2", "1/4"], arms=3, assume="alpha >= beta"), eb.at_least(2), 0),
        (eb.Feldman(F(1, 2) + F(1, 10**1500), "1/3", "1/2"), eb.total, 0),
        (eb.Bandit([[{"-1/2": 0.5, 2: 0.5}, 0.9], [{2: 1}, 0.1]], 0.5), lambda x: x % 2, "1/3"),
        (eb.BetaBandit([(0.5, 0.5), (1, 2)]), "1 - exp(-x)", 1),
    ],
)
def test_save_and_reload(bandit, utility, fund, tmp_path):
    policy = eb.optimal_policy(bandit, 4, utility, fund, ties="last")
    policy.save(tmp_path / "policy.json")
    loaded = eb.load_policy(tmp_path / "policy.json")
    assert (loaded.bandit, loaded.value, loaded.ties) == (bandit, policy.value, "last")
    assert loaded.decision([(1, 0)]) == policy.decision([(1, 0)])
    assert loaded.csv() == policy.csv()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"value": "6/5"}, "'value' is wrong"),
        ({"decisions": {"0,0": [1], "0,1": [2, 1], "1,0": [1, 1]}}, "'decisions' is wrong"),
        ({"format": "other"}, "not in the format"),
        ({"bandit": {"kind": "dict"}}, "not a saved policy"),
        ({"bandit": [1]}, "not a saved policy"),
        ({"horizon": 10**9}, "at most"),
        ({"utility": {"kind": "table", "values": [["0", "__import__('os')"]]}}, "utility"),
    ],
)
def test_a_changed_file_is_refused(change, message, tmp_path):
    path = tmp_path / "policy.json"
    eb.optimal_policy(KELLEY, 2, eb.total).save(path)
    saved = json.loads(path.read_text())
    assert saved["decisions"] == {"0,0": [2], "0,1": [2, 1], "1,0": [1, 1]}
    path.write_text(json.dumps(saved | change))
    with pytest.raises(eb.InputError, match=message):
        eb.load_policy(path)


def test_files_that_are_no_policy(tmp_path):
    with pytest.raises(eb.InputError, match="cannot read"):
        eb.load_policy(tmp_path / "missing")
    for content in (b"", b"[]", b"\xff\x00\xfe", b"[" * 100_000):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(eb.InputError, match="not a saved policy"):
            eb.load_policy(tmp_path / "file")


@pytest.mark.parametrize(
    ("name", "bandit", "n", "utility", "fund", "ties"),
    [
        ("feldman", eb.Feldman(0.7, 0.4, "1/4, 1/2, 1/4", 3, "alpha >= beta"), 4, eb.at_least(2), 0, "first"),
        ("hypotheses", eb.Bandit([[{-0.5: 0.5, 2: 0.5}, 0.9], [{2: 1}, 0.1]], 0.5), 3, lambda x: x % 2, "1/3", "last"),
        ("beta", eb.BetaBandit([(0.5, 0.5), (1, 2)]), 4, "1 - exp(-x) + sqrt(x)*log(2)", 1, "even"),
    ],
)
def test_a_file_of_version_1_opens_whole(name, bandit, n, utility, fund, ties):
    loaded = eb.load_policy(Path(__file__).parent.parent / "policies" / f"v1-{name}.json")
    fresh = eb.optimal_policy(bandit, n, utility, fund, ties=ties)
    assert (loaded.bandit, loaded.value, loaded.ties, loaded.fund) == (bandit, fresh.value, ties, fresh.fund)
    assert list(loaded.states()) == list(fresh.states())


@pytest.mark.parametrize("bandit", [eb.BetaBandit([(1, 2), "1/3", (1, 2)]), eb.Feldman({0: 0.5, 3: 0.5}, 1, "1/3")])
@pytest.mark.parametrize(
    "objective",
    [
        eb.discounted("9/10"),
        eb.discounted([0, 1, 2]),
        eb.best_arm_pulls,
        eb.correct_selection,
        eb.Reward(lambda state: state.total - state.pulls[0] ** 2),
    ],
)
def test_every_objective_is_saved_and_reloaded(bandit, objective, tmp_path):
    policy = eb.optimal_policy(bandit, 3, objective)
    policy.save(tmp_path / "policy.json")
    loaded = eb.load_policy(tmp_path / "policy.json")
    assert (loaded.bandit, loaded.value, loaded.csv()) == (bandit, policy.value, policy.csv())
    assert list(loaded.states()) == list(policy.states())


@given(problems)
def test_the_states_are_those_that_can_occur(problem):
    (bandit, model), n = problem, min(3, horizon(problem[0]))
    policy = eb.optimal_policy(bandit, n, eb.total)
    anything = dict.fromkeys(range(bandit.arms), 1)
    histories = [h for t in range(n) for h, _ in brute.histories(model, lambda _: anything, t)]
    states = list(policy.states())
    assert len(set(states)) == len(states) and set(states) == {policy.decision(h) for h in histories}
    assert set(policy.states(reached=True)) <= set(states)
    for history in filter(None, histories):
        assert policy.decision(history[:-1]).after(*history[-1]) == policy.decision(history)


@pytest.mark.parametrize("utility", ["log(1 + x)", "sqrt(x) - 2*log(2 + x)", "(1 - 2*(x == 2)) * sqrt(2)"])
def test_an_irrational_margin_is_the_difference_of_the_two_best_values(utility):
    bandit = eb.Feldman("7/10", "2/5", ["1/2", "1/3", "1/6"], arms=3)
    for decision in eb.optimal_policy(bandit, 3, utility).states():
        best, second, _ = sorted(map(sympy.sympify, decision.values), reverse=True)
        assert sympy.expand(decision.margin - (best - second)) == 0


def test_a_policy_saved_at_home_is_found_there(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    eb.optimal_policy(KELLEY, 2, eb.total).save("~/policy.json")
    assert eb.load_policy("~/policy.json").value == F(11, 10)


def test_a_table_that_is_cut_short_says_so_in_csv():
    long, short = (eb.optimal_policy(KELLEY, n, eb.total).preview().csv() for n in (8, 2))
    assert "more states" in long and "more states" not in short
