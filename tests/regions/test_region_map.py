"""Maps in several symbols."""

import json
from fractions import Fraction as F

import pytest
import sympy
from problems import EVEN

import exactbandit as eb

COMPLEMENTARY = eb.Bandit([["a", "1 - a"], ["c", "1 - c"]], "1/2")


@pytest.fixture(scope="module")
def halves():
    """The loss is (alpha - beta)^2 (1 - alpha - beta) / 2 where that is positive, and else 0."""
    return eb.where_optimal(EVEN, eb.play_the_winner, 3, eb.at_least(2))


def test_straight_boundaries_leave_nothing_open(halves):
    assert halves.volumes == (F(1, 2), F(1, 2), 0) and halves.checked
    assert all(a + b >= 1 for patch in halves.patches if patch.verdict == "optimal" for a, b in patch.corners)
    assert [len(patch.corners) for patch in halves.patches] == [3] * 4
    loss = eb.worst_case(EVEN, eb.play_the_winner, 3, eb.at_least(2))
    assert loss.low == F(2, 27) and loss.converged


def test_contains_is_exact_on_boundaries(halves):
    assert halves.contains(alpha="1/4", beta="1/4") and halves.contains({eb.alpha: "1/4", "beta": "3/4"})
    assert (F(1, 4), F(3, 4) - F(1, 10**30)) not in halves and (1, 1) in halves
    assert halves.contains(alpha="sqrt(2)/2", beta="1 - sqrt(2)/2") and not halves.contains(alpha="sqrt(2)/2", beta=0.2)


def test_the_exact_condition_agrees(halves):
    condition = sympy.sympify(halves)
    for alpha, beta in (F(1, 4), F(1, 4)), (F(1, 4), F(1, 2)), (F(1, 4), F(3, 4)), (F(1), F(1, 3)):
        assert bool(condition.subs({eb.alpha: alpha, eb.beta: beta})) == halves.contains(alpha=alpha, beta=beta)


def test_curved_walls_are_mapped_to_the_share_that_was_asked(tmp_path):
    region = eb.where_optimal(COMPLEMENTARY, eb.myopic, 3, eb.at_least(2))
    assert 0 < region.volumes.open <= F(1, 100) and region.volumes.not_optimal > F(19, 100)
    region.save(tmp_path / "map.gz")
    assert eb.check(tmp_path / "map.gz").sha256 == region.sha256


def test_volumes_are_shares_of_the_domain_and_never_overstated():
    # The strategy loses below the diagonal of the square, which holds 2 / pi of the quarter disc.
    disc = eb.Feldman(prior="1/2", assume="alpha^2 + beta^2 <= 1")
    optimal, other, left = eb.where_optimal(disc, eb.play_the_winner, 3, eb.at_least(2)).volumes
    assert other <= 2 / sympy.pi <= other + left and optimal <= 1 - 2 / sympy.pi and left <= F(1, 100)


def test_with_no_utility_every_threshold_counts():
    every = eb.where_optimal(EVEN, eb.play_the_winner, 3, decided="9/10")
    assert every.checked and "for every k" in str(every)
    for point in (F(1, 4), F(1, 2)), (F(3, 4), F(1, 2)), (F(1, 2), F(1, 2)), (F(1), F(0)):
        bandit = eb.Feldman(*point, "1/2")
        assert (point in every) == (eb.tails(bandit, eb.play_the_winner, 3) == eb.optimal_tails(bandit, 3))


def test_the_main_theorem_leaves_nothing_open():
    region = eb.where_optimal(eb.Feldman(assume="alpha^2 <= beta"), eb.myopic, 4, decided="1/2")
    assert region.volumes == (1, 0, 0) and region.checked


def test_a_budget_that_runs_out_is_reported():
    region = eb.where_optimal(COMPLEMENTARY, eb.myopic, 4, eb.at_least(2), budget="1/20")
    assert region.volumes.open > F(1, 100) and "The budget ran out" in str(region)


def test_every_form_carries_the_problem_the_domain_and_the_status(halves):
    forms = str(halves), halves.latex(), halves.csv(), halves._repr_html_(), json.dumps(halves.json())
    for form in forms:
        assert all(part in form for part in ("play-the-winner", "Domain", "50.00", "The checker has replayed"))


def test_plots_mark_the_open_part_and_slice_further_symbols():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("Agg")
    unbounded = eb.where_optimal(eb.BetaBandit([("a", "b"), (1, 1)]), eb.myopic, 2, eb.total, decided="9/10")
    ax = unbounded.plot()
    assert [text.get_text().split(",")[0] for text in ax.get_legend().get_texts()] == ["optimal", "not optimal", "open"]
    assert sum(len(collection.get_paths()) for collection in ax.collections) == len(unbounded.patches)
    assert ax.get_xticklabels()[-1].get_text() == "∞"

    three = eb.where_optimal(eb.Feldman(), eb.play_the_winner, 3, eb.at_least(2), decided="1/2")
    assert "xi = 1/2" in three.plot(xi="1/2").get_title()
    with pytest.raises(eb.InputError, match="all but two"):
        three.plot()
    pyplot.close("all")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda region: region.contains(alpha="1/2"), "a value for each of alpha, beta"),
        (lambda region: region.contains(alpha=2, beta=0), "outside the domain"),
        (lambda region: region.contains(alpha="t", beta=0), "must be a number"),
        (lambda region: region.contains("1/2"), "as a dict or as a tuple"),
        (lambda region: region.plot(gamma=1), "not among the symbols"),
        (bool, "neither true nor false"),
        (lambda _: eb.where_optimal(eb.Feldman(assume="alpha + beta == 1"), eb.ucb, 2, eb.total), "no volume"),
        (lambda _: eb.where_optimal(EVEN, eb.ucb, 2, eb.total, decided=2), "decided"),
    ],
)
def test_refusals_name_their_cause(halves, call, message):
    with pytest.raises(eb.InputError, match=message):
        call(halves)
