"""Claims in several symbols."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import pytest
import sympy
from problems import EVEN

import exactbandit as eb
from exactbandit.proving import by_search, subdivided_claim
from exactbandit.proving.subdivided_claim import three_digits_above

RATES = [["a", "b"], ["c", "d"]]


@pytest.fixture(autouse=True)
def _no_search_at_random_points(monkeypatch):
    monkeypatch.setattr(by_search, "_search", lambda *_: (None, 1))


def test_play_the_winner_is_optimal_for_two_pulls_and_not_for_three():
    proof = eb.prove(EVEN, 2, eb.play_the_winner)
    assert proof and proof.checked and proof.certificate.header["evidence"] == "regions"
    witness = eb.prove(EVEN, 5, eb.play_the_winner).witness
    assert witness.n == 3 and max(x.denominator for x in witness.point.values()) <= 4


@pytest.mark.parametrize("ties", ["first", "last", "even"])
@pytest.mark.parametrize("assume", [["a >= b", "c >= d"], ["a <= b", "c <= d"]])
def test_an_arm_that_is_always_as_good_is_optimal_for_every_threshold(assume, ties):
    assert eb.prove(eb.Bandit(RATES, assume=assume), 3, eb.Myopic(ties)).checked


def test_myopic_play_is_optimal_for_one_pull_across_a_curved_wall():
    assert eb.prove(eb.Bandit(RATES), 1) and eb.prove(eb.BetaBandit([("a", "b"), ("c", "d")]), 1, utility="x^3")


def test_an_irrational_utility_that_rises_follows_from_the_thresholds():
    dominant = eb.Bandit(RATES, assume=["a >= b", "c >= d"])
    assert "sqrt(x)" in eb.prove(dominant, 2, utility="sqrt(x)").note
    assert eb.prove(dominant, 2, utility="-sqrt(x)").verdict == "undecided"
    # A witness for one threshold is no witness for this utility.
    assert eb.prove(EVEN, 3, eb.play_the_winner, "sqrt(x)").verdict == "undecided"


def test_complementary_rates_suit_the_total_and_not_the_thresholds():
    bandit = eb.Bandit([["a", "1 - a"], ["c", "1 - c"]])
    assert eb.prove(bandit, 5, utility=eb.total) and eb.prove(bandit, 3, utility=eb.discounted("g"))
    assert eb.prove(bandit, 5, budget=1).verdict == "refuted"


def test_within_is_decided_on_both_sides_of_the_greatest_loss():
    hair = F(1, 10**9)
    assert eb.prove(EVEN, 3, eb.play_the_winner, eb.total, within=F(2, 27) + hair).checked
    witness = eb.prove(EVEN, 3, eb.play_the_winner, eb.total, within=F(2, 27) - hair).witness
    assert sorted(witness.point.values()) == [0, F(2, 3)]


def test_a_witness_is_found_in_a_sliver_and_obeys_the_assumptions():
    assume = ["(alpha - 3/10)^2 + (beta - 1/10)^2 <= 1/10^8", "alpha != 3/10"]
    witness = eb.prove(eb.Feldman(prior="1/2", assume=assume), 3, eb.play_the_winner, eb.total).witness
    alpha, beta = witness.point.values()
    assert alpha != F(3, 10) and (alpha - F(3, 10)) ** 2 + (beta - F(1, 10)) ** 2 <= F(1, 10**8)


def test_a_claim_that_fails_on_one_face_alone_follows_the_tie_rule():
    def verdict(assume, ties):
        # A pull of Y is all that is wanted, and the likeliest arm is Y unless the two hypotheses tie.
        bandit = eb.Bandit([["a", "1/2"], ["a/2", "1/2"]], assume=assume)
        return eb.prove(bandit, 1, eb.Likeliest(ties), eb.Reward(lambda state: state.pulls[1])).verdict

    assert verdict("xi <= 1/2", "first") == verdict("xi <= 1/2", "even") == "refuted"
    assert verdict("xi <= 1/2", "last") == verdict("xi < 1/2", "first") == "proved"


def test_a_domain_with_no_interior_is_not_dropped():
    assert eb.prove(eb.Feldman(prior="1/2", assume="alpha + beta == 1"), 3, eb.play_the_winner, eb.at_least(2))
    edges = eb.Feldman(prior="1/2", assume="alpha * beta <= 0")
    assert 0 in eb.prove(edges, 3, eb.play_the_winner, eb.at_least(2)).witness.point.values()
    with pytest.raises(eb.InputError, match="no values of the symbols"):
        eb.prove(eb.Feldman(assume="alpha * beta > 1"), 2, eb.play_the_winner)


def test_a_witness_respects_whole_symbols():
    m, k = sympy.symbols("m k", integer=True, positive=True)
    proof = eb.prove(eb.BetaBandit([(m, k), "1/2"], assume="m + k < 2"), 2, utility=eb.total, budget="1/10")
    assert proof.verdict == "undecided" and "own assumptions rule out" in proof.statement


def test_an_undecided_claim_says_what_was_established():
    # True by Feldman's theorem, but an opening keeps the cells from it, and its walls are curved.
    bandit = eb.Feldman(assume=["alpha >= beta", "xi >= 1/2"])
    proof = eb.prove(bandit, 3, eb.Opening("X"), eb.total, budget="1/2")
    assert proof.verdict == "undecided"
    assert all(part in proof.statement for part in ("proves it for n <= 1", "% of the domain's volume", "nowhere more"))


def test_bounds_are_rounded_up():
    assert [F(three_digits_above(F(x))) for x in ("1/3", 1000, 1001, "1e-3")] == [F("0.334"), 1000, 1010, F("1e-3")]


def test_shards_give_one_certificate_wherever_they_run_and_resume(monkeypatch, tmp_path):
    monkeypatch.setattr(subdivided_claim, "ALONE_SECONDS", 0.01)
    bandit, searched = eb.Bandit([["s", "1/2"], ["1/5", "t"]], "3/5"), []
    search = subdivided_claim._search
    monkeypatch.setattr(subdivided_claim, "_search", lambda *arguments: searched.append(1) or search(*arguments))

    def prove(within="19/100", **options):
        return eb.prove(bandit, 3, utility=eb.total, within=within, **options)

    alone = prove(workers=1, checkpoint=tmp_path / "shards")
    shards = len(searched)
    assert alone and shards > 4
    assert prove(workers=1, checkpoint=tmp_path / "shards").sha256 == alone.sha256 and len(searched) == shards
    with ThreadPoolExecutor(2) as pool:
        assert prove(executor=pool).sha256 == alone.sha256
    alone.save(tmp_path / "proof.gz")
    assert eb.check(tmp_path / "proof.gz").verdict == "proved"
    assert prove("0.1852", workers=1).verdict == "refuted"


@pytest.mark.slow
def test_shards_run_in_other_processes(monkeypatch):
    monkeypatch.setattr(subdivided_claim, "ALONE_SECONDS", 0.01)
    bandit = eb.Bandit([["s", "1/2"], ["1/5", "t"]], "3/5")
    proofs = [eb.prove(bandit, 3, utility=eb.total, within="19/100", workers=count) for count in (1, 2)]
    assert proofs[0] and proofs[0].sha256 == proofs[1].sha256
