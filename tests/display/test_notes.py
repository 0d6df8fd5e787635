"""A result says which problem it is about, and on which domain, in every form."""

from decimal import Decimal
from fractions import Fraction
from itertools import chain

import pytest
from problems import STANDARD

import exactbandit as eb
from exactbandit.display.breaks import word_pieces
from exactbandit.display.entries import Rounded

ORDERED = eb.Feldman(prior="1/2", assume="alpha >= beta")


@pytest.mark.parametrize(
    "ask",
    [
        lambda: ORDERED,
        lambda: eb.law(ORDERED, eb.myopic, 2),
        lambda: eb.optimal_tails(ORDERED, 2),
        lambda: eb.posterior(ORDERED, [("X", 1)]),
        lambda: eb.condition_I(ORDERED, 2, eb.total),
        lambda: eb.compare(ORDERED, [eb.myopic], 2, eb.total),
    ],
)
def test_every_form_states_the_domain(ask):
    result = ask()
    table = result.table()
    assert all("Domain: alpha >= beta; alpha, beta in [0, 1]" in text for text in (repr(table), result.csv()))
    forms = result.latex(caption="Mine"), result.latex(bare=True), result._repr_html_(), result._repr_latex_()
    assert all(r"\alpha \geq \beta" in text for text in forms)


@pytest.mark.parametrize(
    ("ask", "phrases"),
    [
        (
            lambda: eb.law(STANDARD, eb.ucb, 2, rates=["1/2", "1/10"]),
            ["prior 3/5, arm X wins at rate 7/10", "Strategy: UCB. Pulls: n = 2", "in truth arm X wins at rate 1/2"],
        ),
        (lambda: eb.compare(STANDARD, [eb.myopic], 2, "x^2", fund=1), ["E phi(1 + S_n)", "phi(x) = x^2"]),
        (lambda: eb.compare(STANDARD, [eb.myopic], 2, "x^400"), ["the utility phi is x^400"]),
        (
            lambda: eb.optimal_policy(eb.BetaBandit([(1, 2), "1/2"]), 2, eb.discounted("9/10")).table(),
            ["X has the prior Beta(1, 2)", "Y is known to be 1/2", "discounted at 9/10"],
        ),
        (lambda: eb.optimal_policy(STANDARD, 3, eb.at_least(2)).decision([("X", 1)]), ["P(S_n >= 2)", "X 1-0, Y 0-0"]),
        (lambda: eb.posterior(STANDARD, [("X", 1), ("X", 1), ("Y", 0)]), ["X wins 2 times, Y loses once"]),
        (
            lambda: eb.law(eb.Bandit([[{0: "1/3", 3: "2/3"}, "1/2"]], [1]), eb.myopic, 1),
            ["arm X pays 0 or 3 with chances 1/3 and 2/3 and arm Y wins at rate 1/2"],
        ),
    ],
)
def test_a_result_states_its_problem(ask, phrases):
    result = ask()
    assert all(phrase in text for phrase in phrases for text in (str(result), result.csv()))


def test_long_fractions_can_be_decimals_alone():
    result = eb.compare(STANDARD, [eb.myopic, eb.thompson], 8, eb.total)
    exact, columns = result.values["Thompson"], ["strategy", "W", "V - W", "strictly dominates"]
    table = result.table().decimals(4)
    assert len(str(exact)) > 200 and table.json()["columns"] == columns and table.rows[2][1] == exact.decimal(4)
    assert len(result.latex(decimals=4)) < 1500


def test_an_interval_is_rounded_only_to_digits_that_it_has():
    table = eb.Table(["W"], [[eb.value(STANDARD, eb.myopic, 1, "log(1 + x)", digits=5)]])
    assert table.decimals(3).rows == [["0.402"]] and table.decimals(9).rows == table.rows


@pytest.mark.parametrize("digits", [1, 4])
def test_no_decimal_has_a_digit_that_its_interval_lacks(digits):
    strategies = [eb.myopic, eb.likeliest, eb.ucb]
    for ask in (
        lambda digits: eb.compare(STANDARD, strategies, 3, eb.total, digits=digits),
        lambda digits: eb.operating_characteristics(STANDARD, strategies, 5, [(0.3, 0.3), (0.3, 0.4)], digits=digits),
    ):
        pairs = zip(chain(*ask(digits).table().rows), chain(*ask(None).table().rows), strict=True)
        decimals = [(shown, exact.value) for shown, exact in pairs if isinstance(exact, Rounded)]
        assert len(decimals) >= 8
        for shown, exact in decimals:
            if isinstance(shown, eb.Interval):
                assert exact in shown
            else:
                assert abs(Fraction(shown) - exact) <= Fraction(10) ** Decimal(shown).as_tuple().exponent / 2


def test_dominance_that_intervals_leave_open_is_not_denied():
    def dominated(digits):
        table = eb.compare(
            STANDARD, [eb.myopic, eb.likeliest, eb.equal_randomisation], 3, eb.total, digits=digits
        ).table()
        return table.rows[1][-1], table.rows[3][-1]

    assert dominated(None) == ("equal randomisation", "none")
    assert dominated(4) == ("likeliest (undecided); equal randomisation", "none")


def test_a_long_name_breaks_between_its_parts():
    assert word_pieces("by DensityTheorems.likeliest_is_optimal") == [
        "by DensityTheorems.",
        "likeliest_",
        "is_",
        "optimal",
    ]
    assert word_pieces("f" * 32) == ["f" * 8] * 4
