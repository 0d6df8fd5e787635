"""A proof's LaTeX says what was proved and why, and its rows can be verified from the page alone."""

import gzip
import json
import pickle
import re
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from problems import STANDARD
from tex import LAYOUTS, needs_tex, typeset

import exactbandit as eb
from exactbandit.display import proof_tables
from exactbandit.display.entries import plain

FROZEN = {path.name.partition(".")[0]: path for path in (Path(__file__).parents[1] / "certificates").rglob("*.gz")}


@pytest.fixture(scope="module")
def four():
    return eb.prove(eb.Feldman(), 4)


@pytest.fixture(scope="module")
def frozen():
    return {name: eb.check(path, workers=1) for name, path in sorted(FROZEN.items())}


@needs_tex
def test_the_page_has_the_claim_its_terms_and_its_reason(four, tmp_path):
    text = " ".join(typeset([four.latex()], "article", tmp_path).replace("-\n", "").split())
    for phrase in [
        "under H1 , which has prior ξ, arm X wins at rate α and arm Y wins at rate β",
        "Proposition. Let α, β, ξ ∈ [0, 1] be arbitrary. For every n ≤ 4 and every k, myopic play",
        "A cell is a set of rates and priors",
        "An obligation is that A has no negative coefficient",
        "rule “order”",
        "The checker has replayed the certificate",
    ]:
        assert phrase.replace(" ", "") in text.replace(" ", "")
    assert four.sha256 in four.latex() and four.sha256 in text.replace(" ", "")


def test_the_summary_has_a_row_for_each_n_and_counts_the_written_obligations(four):
    rows, by_k = four.table().rows, four.table(by_k=True).rows
    written = proof_tables.obligations(four.certificate.claim, 4)["obligations"].rows
    assert [row[0] for row in rows] == [1, 2, 3, 4] and len(by_k) == 10
    assert [row[2] for row in rows] == [sum(row[0] == n for row in written) for n in (1, 2, 3, 4)]
    assert [row[3] for row in by_k] == [sum(row[:2] == [n, k] for row in written) for n, k, *_ in by_k]


@pytest.mark.parametrize("assume", [None, "alpha <= beta"])
def test_a_reader_who_follows_the_legend_gets_each_row(assume):
    claim = eb.prove(eb.Feldman(assume=assume), 3).certificate.claim
    rows, seen = proof_tables.obligations(claim, 3)["obligations"].rows, set()
    grid = [Fraction(p, 23) for p in (1, 3, 6, 10, 13, 17, 20, 22)]
    for low, high, xi in [(b, a, x) for a in grid for b in grid if b < a for x in grid[4:]]:
        alpha, beta, xi = (low, high, 1 - xi) if assume else (high, low, xi)

        def chance(arm, n, k, t1, t2, alpha=alpha, beta=beta):
            """Of at least k wins under H1."""
            if k <= 0 or n == 0:
                return int(k <= 0)
            if arm is None:
                arm = 0 if (t1 - t2) * (alpha - beta) >= 0 else 1
            p, q = (alpha, beta) if arm == 0 else (beta, alpha)
            won, lost = chance(None, n - 1, k - 1, t1 * p, t2 * q), chance(None, n - 1, k, t1 * (1 - p), t2 * (1 - q))
            return p * won + (1 - p) * lost

        values = {"alpha": alpha, "beta": beta, "xi": xi, "a": low, "b": high - low, "c": 1 - high}
        for place, (n, k, region, first, lead) in enumerate(rows):
            tests = [test for test in region if isinstance(test, sympy.Basic)]
            if place in seen or not all(at(test.gts - test.lts, values) > 0 for test in tests):
                continue
            better, worse = (chance(arm, n, k, xi, 1 - xi) for arm in ((1, 0) if assume else (0, 1)))
            assert (at(first, values), at(lead, values)) == (better, better - worse)
            seen.add(place)
    assert len(seen) == len(rows)


def at(expression, values):
    return expression.xreplace({s: sympy.Rational(values[s.name]) for s in expression.free_symbols})


@needs_tex
@pytest.mark.parametrize(
    "layout",
    [name if name == "two columns at 12pt" else pytest.param(name, marks=pytest.mark.slow) for name in LAYOUTS],
)
def test_every_kind_of_proof_fits(layout, frozen, four, tmp_path):
    uncertified = [eb.prove(STANDARD, 2, utility="log(1 + x)"), eb.prove(STANDARD, 2, utility="sqrt(2) * (x == 1)")]
    if layout == "beamer":
        fragments = [proof.latex(bare=True) for proof in (four, frozen["witness-thresholds"])]
    else:
        proofs = [four, *uncertified, *frozen.values()]
        fragments = [proof.latex(label=f"t{place}") + r"\clearpage" for place, proof in enumerate(proofs)]
    typeset(fragments, layout, tmp_path)


def test_every_form_gives_the_verdict_and_says_who_checked_it(frozen):
    for proof in [*frozen.values(), frozen["cells-two-arms"].amended(checked=False)]:
        status = proof.status[:30]
        forms = str(proof.table()), proof.csv(), proof._repr_html_(), proof._repr_latex_(), proof.latex(bare=True)
        assert all(status in text and proof.verdict.capitalize() in text for text in forms)
        assert status in proof.latex()
        tabulated = proof.certificate.claim.strategy in ("table", "fixed")
        assert ("not checked against any named strategy" in proof.latex()) == tabulated


@pytest.mark.parametrize(
    ("arguments", "proposition"),
    [
        (
            (eb.Feldman(alpha="1/2", assume="alpha >= beta"), 2, eb.likeliest, eb.at_least(2), 1),
            "Proved. Let alpha = 1/2 and beta, xi in [0, 1] be arbitrary, with alpha >= beta. For every n <= 2, "
            "likeliest play (with ties broken in any way) maximises P(1 + S_n >= 2) among all strategies.",
        ),
        (
            (STANDARD, 2, eb.Myopic("even"), "x == 1"),
            "Refuted. Let alpha = 7/10, beta = 2/5 and xi = 3/5. For n = 2, myopic play (with ties split evenly) does "
            "not maximise E phi(S_n) (for the tabulated utility phi). It attains 231/500, and another strategy "
            "attains 27/50.",
        ),
        (
            (eb.BetaBandit([(1, 1), "1/2"]), 2, eb.myopic, eb.discounted("9/10")),
            "Proved. For every n <= 2, myopic play (with ties to the first arm) maximises the expected sum of the "
            "payoffs weighted by 1, 9/10 in turn among all strategies.",
        ),
    ],
)
def test_the_proposition_is_the_claim(arguments, proposition):
    assert plain(eb.prove(*arguments).table().notes[1]) == proposition


def test_a_general_bandit_is_a_table(frozen):
    tex = frozen["witness-hypotheses"].latex(label="t")
    assert r"\label{t:bandit}" in tex and "hypothesis & prior & X " in tex and not re.search(r"\(\(", tex)


@needs_tex
def test_a_witness_with_more_arms_than_the_prover_takes_displays(tmp_path):
    bandit = {"kind": "feldman", "arms": 33, "alpha": "1", "beta": "0", "prior": ["1"] + ["0"] * 32, "order": None}
    claim = {"format": "exactbandit certificate", "version": 1, "bandit": bandit, "strategy": {"kind": "table"}}
    claim |= {"utility": {"kind": "total"}, "fund": "0", "horizon": 1, "evidence": "witness"}
    shard = {"bandit": bandit, "pulls": 1, "threshold": None, "values": ["0", "1"]}
    shard |= {"plan": [[[32, "1", [None, None]]]], "better": [[[0, "1", [None, None]]]]}
    (tmp_path / "c.gz").write_bytes(gzip.compress(f"{json.dumps(claim)}\n{json.dumps(shard)}\n".encode()))
    proof = eb.check(tmp_path / "c.gz")
    assert all("33 arms" in text for text in (repr(proof), proof.csv(), proof._repr_html_()))
    assert "33 arms" in typeset([proof.latex()], "article", tmp_path)


def normal(spread):
    from sympy.stats import Normal

    return eb.Feldman(Normal("A", 1, 1), Normal("B", 0, spread))


UNCERTIFIED = [
    (
        lambda: eb.prove(normal(1), 3),
        "Proved. Throughout the domain, for every n and every real k, the strategy “myopic” maximises P(S_n >= k)",
    ),
    (
        lambda: eb.prove(normal(3), 3),
        "Refuted. For xi = 3/4 and n = 1, the strategy “myopic” does not maximise P(S_n >= 2)",
    ),
    (
        lambda: eb.prove(eb.BetaBandit([(0.5, 0.5)] * 2), 2, eb.thompson, eb.total, within="1/2"),
        "Proved. For every n <= 2, the strategy “Thompson” comes within 1/2 of maximising E(S_n)",
    ),
    (
        lambda: eb.prove(eb.BetaBandit([(0.5, 0.5)] * 2), 2, eb.thompson, eb.total, within="1/100"),
        "Refuted. For n = 2, the strategy “Thompson” is not within 1/100 of maximising E(S_n), where S_n is the total "
        "payoff. It attains a value in [1.0506",
    ),
]


@pytest.mark.parametrize(("prove", "proposition"), UNCERTIFIED)
def test_a_verdict_with_no_certificate_is_a_proposition_too(prove, proposition):
    proof = prove()
    assert proof.certificate is None and proposition in str(proof.table())
    assert r"\textbf{Proposition.}" in proof.latex() and "Feldman(" not in proof.latex()
    for text in proof.latex(), proof.latex(bare=True), proof.csv(), proof._repr_html_(), proof._repr_latex_():
        assert proof.reason in text and proof.status in text


@needs_tex
@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_such_a_verdict_fits_every_layout(layout, tmp_path):
    typeset([prove().latex(bare=layout == "beamer", decimals=4) for prove, _ in UNCERTIFIED], layout, tmp_path)


def test_a_checked_regret_is_called_a_regret(tmp_path):
    eb.worst_regret(STANDARD, eb.ucb, 2, digits=1).save(tmp_path / "regret.gz")
    assert plain(eb.check(tmp_path / "regret.gz").table().caption) == "Bounds on the regret."


def test_such_a_verdict_pickles_though_its_utility_does_not():
    proof = eb.prove(normal(1), 3, utility=lambda x: 2 * x)
    assert pickle.loads(pickle.dumps(proof)).latex() == proof.latex()


def test_an_undecided_verdict_states_its_claim_in_words(monkeypatch):
    monkeypatch.setattr("exactbandit.proving.by_search.MAX_SEARCH_STATES", 1000)
    proof = eb.prove(eb.Feldman(), 2, eb.thompson, within=1)
    assert proof.verdict == "undecided" and r"\textbf{Claim.}" in proof.latex()
    for text in proof.latex(), proof.latex(bare=True), proof.csv(), proof._repr_html_(), proof._repr_latex_():
        assert "No method here settles" in text and "Feldman(" not in text and "Proposition" not in text
