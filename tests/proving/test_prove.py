"""Verdicts: each one is judged by the brute force, and its certificate by the checker."""

import gzip
import hashlib
from fractions import Fraction as F

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import F1, F2, KELLEY, STANDARD
from tex import compile_tex, needs_tex

import exactbandit as eb
from exactbandit.cells.race import Race
from exactbandit.model.serial import write_bandit


def checked(proof, folder):
    """The same proof, as the checker reads it from its file."""
    proof.save(folder / "proof.cert.gz")
    again = eb.check(folder / "proof.cert.gz")
    assert (again.verdict, again.statement, again.sha256) == (proof.verdict, proof.statement, proof.sha256)
    return again


@pytest.mark.parametrize(
    ("arguments", "horizon"),
    [
        ({}, 0),
        ({}, 1),
        ({}, 12),
        ({"assume": "alpha <= beta"}, 7),
        ({"beta": "1 - alpha", "prior": "1/2"}, 6),
        ({"arms": 3}, 7),
        ({"arms": 3, "assume": "alpha <= beta"}, 5),
        ({"arms": 4}, 5),
        ({"arms": 6, "assume": "alpha >= beta"}, 3),
    ],
    ids=str,
)
def test_the_prover_and_the_checker_count_the_same_obligations(arguments, horizon, tmp_path):
    proof = eb.prove(eb.Feldman(**arguments), horizon)
    assert proof and proof.verdict == "proved"
    assert checked(proof, tmp_path).table(by_k=True).rows == proof.table(by_k=True).rows
    assert len(proof.table(by_k=True).rows) == horizon * (horizon + 1) // 2


@pytest.mark.parametrize(
    ("bandit", "options"),
    [
        (eb.Feldman(), {"utility": eb.total, "fund": "-7/2"}),
        (eb.Feldman(), {"utility": eb.at_least(3)}),
        (eb.Feldman(), {"utility": "min(x, 3)^2"}),
        (eb.Feldman(), {"utility": "log(1 + x)"}),
        (eb.Feldman(), {"utility": "x^400"}),
        (eb.Feldman(), {"utility": eb.total, "fund": "x"}),
        (eb.Feldman(), {"utility": "7", "strategy": "likeliest"}),
        (eb.Feldman(assume="alpha >= beta"), {"strategy": "likeliest"}),
        (eb.Feldman(alpha=1), {"strategy": "likeliest:even"}),
        (eb.Feldman(assume="alpha <= beta"), {"strategy": "likeliest", "utility": "-x^2"}),
        (eb.Feldman(assume="alpha <= beta", arms=3), {"strategy": "likeliest", "utility": "1/(1 + x)"}),
        (eb.Feldman(beta="alpha"), {"strategy": "likeliest"}),
        (STANDARD, {}),
        (STANDARD, {"strategy": "optimal", "utility": "x == 1"}),
        (eb.Feldman(1, 0, 0), {"strategy": "myopic:even"}),
        (eb.Feldman("1/2", "1/2", "1/3", assume="alpha <= beta"), {"strategy": "thompson"}),
        (eb.Feldman("7/10", "2/5"), {"strategy": eb.Threshold("1/2"), "utility": eb.total}),
        (eb.Feldman("1/3", "1/3"), {"strategy": "play-the-winner"}),
        (eb.Bandit([[F1, F2], [F2, F1]], "3/5"), {"utility": eb.total}),
        (eb.Bandit([["1/2", "1/4"], ["1/4", "1/2"]]), {"strategy": "likeliest:last", "utility": "x^2"}),
        (eb.BetaBandit([(30, 1), (1, 30)]), {}),
    ],
    ids=repr,
)
def test_true_claims_are_proved_with_a_certificate(bandit, options, tmp_path):
    assert checked(eb.prove(bandit, 4, **options), tmp_path).verdict == "proved"


def test_a_long_horizon_at_a_rational_point(tmp_path):
    proof = checked(eb.prove(STANDARD, 14), tmp_path)
    assert proof.verdict == "proved" and "alpha = 7/10" in proof.statement


@pytest.mark.parametrize(
    ("bandit", "options", "n"),
    [
        (eb.Feldman(), {"utility": "x == 1"}, 2),
        (eb.Feldman(), {"utility": "min(x, 7 - x)"}, 5),
        (eb.Feldman(arms=3), {"utility": "x == 2"}, 3),
        (eb.Feldman(arms=5), {"utility": "x == 1"}, 2),
        (eb.Feldman(beta="1 - alpha", prior="alpha^2"), {"utility": "-x"}, 1),
        (eb.Feldman(), {"strategy": "likeliest"}, 1),
        (eb.Feldman(beta="alpha", assume="alpha <= beta", prior="1/2", alpha="t/10"), {"strategy": "likeliest"}, 2),
        (eb.Feldman(prior="1/2"), {"strategy": "play-the-winner"}, 3),
        (eb.Feldman("7/10", "2/5"), {"strategy": "thompson"}, 1),
        (eb.Feldman("7/10", "2/5"), {"strategy": eb.Threshold("51/100")}, 1),
        (KELLEY.with_prior("xi"), {"utility": eb.total}, 2),
        (eb.Bandit([["1/2", "p"], ["1/2", "1/10"]], "9/20"), {"utility": eb.total}, 2),
        (eb.Bandit([[F1, F2], [F2, F1]], "3/5"), {"utility": eb.at_least(2)}, 2),
        (eb.BetaBandit([(1, 1), (1, 1)]), {"utility": eb.total}, 4),
    ],
    ids=repr,
)
def test_false_claims_are_refuted_at_the_shortest_horizon(bandit, options, n, tmp_path):
    proof = eb.prove(bandit, 6, **options)
    witness = checked(proof, tmp_path).witness
    assert not proof and proof.verdict == "refuted" and witness.n == n
    assert proof.witness.point.keys() == set(bandit.symbols)
    assert write_bandit(bandit.subs(proof.witness.point)) == write_bandit(witness.bandit)
    utility = options.get("utility") or eb.at_least(witness.k)
    assert witness.value == eb.value(witness.bandit, options.get("strategy", "myopic"), n, utility)
    assert witness.value < witness.better_value == eb.value(witness.bandit, witness.better, n, utility)


def test_worked_refutations():
    witness = eb.prove(STANDARD, 2, utility=lambda x: x == 1).witness
    assert (witness.value, witness.better_value) == (F(231, 500), F(27, 50))
    witness = eb.prove(KELLEY, 2, utility=eb.total).witness
    assert (witness.value, witness.better_value) == (1, F(11, 10))


chances = st.fractions(0, 1, max_denominator=4)


@given(st.lists(chances, min_size=5, max_size=5), st.lists(st.integers(0, 3), min_size=4, max_size=4), st.data())
def test_verdicts_at_a_point_agree_with_the_brute_force(numbers, table, data):
    hypotheses, prior = [numbers[:2], numbers[2:4]], [numbers[4], 1 - numbers[4]]
    rule, ties = data.draw(st.sampled_from(["myopic", "likeliest"])), data.draw(st.sampled_from(["first", "even"]))
    strategy, utility = getattr(brute, rule)(hypotheses, prior, ties), lambda x: table[x]
    failing = [
        n
        for n in (1, 2, 3)
        if brute.value(hypotheses, prior, strategy, n, utility) < brute.optimal_value(hypotheses, prior, n, utility)
    ]
    proof = eb.prove(eb.Bandit(hypotheses, prior), 3, f"{rule}:{ties}", table)
    assert (proof.verdict, proof.witness and proof.witness.n) == (
        ("refuted", failing[0]) if failing else ("proved", None)
    )


def test_a_claim_that_no_method_settles_is_undecided(tmp_path):
    proof = eb.prove(eb.Feldman("sqrt(p)", "p", 1), 1, strategy="likeliest")  # true, since p <= sqrt(p)
    assert proof.verdict == "undecided" and not proof and proof.sha256 is None
    assert "sqrt(p)" in proof.statement.partition("only be searched")[2]
    assert "proved" not in proof.latex().lower()
    with pytest.raises(eb.InputError, match="undecided"):
        proof.save(tmp_path / "proof")


@pytest.mark.parametrize(("utility", "verdict"), [("log(1 + x)", "proved"), ("sqrt(2)*(x == 1)", "refuted")])
def test_irrational_utilities_get_a_verdict_and_no_certificate(utility, verdict, tmp_path):
    proof = eb.prove(eb.Bandit([["7/10", "2/5"], ["2/5", "7/10"]], "3/5"), 3, utility=utility)
    assert proof.verdict == verdict and "no certificate" in proof.statement
    with pytest.raises(eb.InputError, match="not rational"):
        proof.save(tmp_path / "proof")


def test_a_negative_coefficient_proves_nothing_and_refutes_nothing(monkeypatch):
    monkeypatch.setattr(Race, "has_negative", lambda *pairs: True)
    assert eb.prove(eb.Feldman("sqrt(p)", "1/3", "1/2"), 4).verdict == "undecided"


def test_the_certificate_is_deterministic_and_its_hash_is_that_of_the_text(tmp_path):
    for name in "ab":
        proof = eb.prove(eb.Feldman(), 6)
        proof.save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert proof.sha256 == hashlib.sha256(gzip.decompress((tmp_path / "a").read_bytes())).hexdigest()


def test_five_thousand_digits_save_check_and_display(tmp_path):
    proof = checked(eb.prove(eb.Feldman(F(1, 2) + F(1, 10**500), "1/3", "1/2"), 10), tmp_path)
    assert max(len(str(cell)) for cell in map(eb.Exact, proof.certificate.findings[-1].values)) > 10_000
    assert proof and proof.sha256 in proof.latex() and "maximises" in proof._repr_html_()


@pytest.mark.parametrize(
    ("bandit", "options"),
    [
        (eb.Feldman(), {}),
        (eb.Feldman(arms=3), {}),
        (eb.Feldman(), {"utility": "x == 1"}),
        (STANDARD, {"strategy": "thompson"}),
        (KELLEY.with_prior("xi"), {}),
    ],
    ids=repr,
)
def test_a_huge_horizon_is_refused_with_what_would_fit(bandit, options):
    with pytest.raises(eb.LimitError, match=r"at most \d\d would fit"):
        eb.prove(bandit, 100_000, **options)


@needs_tex
def test_tables_compile_alone_and_inside_a_paper(tmp_path):
    proof = eb.prove(eb.Feldman(), 8)
    text = proof.latex(standalone=True, caption=r"5% of a_b & \input{x} <b>", label="tab:n_8")
    assert proof.sha256 in text and r"\input{x}" not in text and text.count(r"\label{tab:n_8}") == 1
    compile_tex(text, tmp_path)
    others = [
        eb.prove(eb.Feldman(arms=3), 3).latex(detail=2),
        eb.prove(eb.Feldman(), 3, utility="x == 1").latex(),
        eb.prove(eb.Feldman(F(1, 2) + F(1, 10**60), "1/3", "1/2"), 3).latex(),
        eb.prove(eb.Bandit([[F1, F2], [F2, F1]], "3/5"), 3).latex(),
        eb.prove(eb.Feldman("7/10", "2/5"), 2, strategy="threshold:1/2").latex(),
        eb.prove(eb.Feldman(beta="alpha^2"), 1, strategy=eb.Rule(lambda state: 0, r"\input{x} 5%")).latex(),
        eb.value(eb.Feldman(), eb.myopic, 5, eb.at_least(3)).latex(),
    ]
    packages = others[0].splitlines()[0].partition(": ")[2]
    compile_tex(rf"\documentclass{{amsart}}{packages}\begin{{document}}{''.join(others)}\end{{document}}", tmp_path)


def test_a_checkpoint_is_the_name_of_a_folder():
    with pytest.raises(eb.InputError, match="checkpoint: expected the name of a folder"):
        eb.prove(eb.Feldman(), 2, checkpoint=3)
