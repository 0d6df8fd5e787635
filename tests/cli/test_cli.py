"""The command line, as a user runs it."""

import json
import os
import re
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
import sympy
from tex import needs_tex

import exactbandit as eb

POINT = "--alpha", "0.7", "--beta", "40%", "--prior", "3/5"


@pytest.mark.parametrize(
    ("options", "status", "word"),
    [
        ([], 0, "Proved"),
        (["--at-least", "2"], 0, "Proved"),
        (["--arms", "3", "--prior", "1/2, 1/3, 1/6"], 0, "Proved"),
        (["--utility", "x==1"], 1, "Refuted"),
    ],
)
def test_prove_check_and_table_agree(run, options, status, word, tmp_path):
    code, said, _ = run("prove", "--horizon", "4", "--out", "c.gz", *options)
    assert code == status and said.startswith(word)
    assert run("check", "c.gz") == (status, re.sub(" The utility was given as: x==1.|Saved c.gz\n", "", said), "")
    assert run("table", "c.gz", "--standalone", "--out", "t.tex")[0] == 0
    assert (tmp_path / "t.tex").read_text() == eb.check("c.gz").latex(standalone=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.gz", "t.tex"]


def test_undecided_writes_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setattr(eb, "prove", lambda *_, **__: eb.Proof.undecided("the budget ran out."))
    code, said, _ = run("prove", "--horizon", "1", "--out", "c.gz")
    assert code == 3 and said.startswith("Undecided") and not list(tmp_path.iterdir())


def test_a_rejected_certificate_gets_no_table(run, tmp_path):
    run("prove", "--horizon", "5", "--out", "c.gz")
    (tmp_path / "c.gz").write_bytes((tmp_path / "c.gz").read_bytes()[:-40])
    for command in ["check"], ["table"], ["table", "--out", "t.tex"]:
        code, said, error = run(*command, "c.gz")
        assert (code, said) == (4, "") and "cut short" in error
    assert not (tmp_path / "t.tex").exists()


def test_a_table_never_replaces_its_certificate(run):
    run("prove", "--horizon", "2", "--out", "c.gz")
    assert run("table", "c.gz", "--out", "./c.gz")[0] == 2
    assert run("check", "c.gz")[0] == 0


def test_values_come_with_decimals(run):
    assert run("value", "--horizon", "3", "--at-least", "2", *POINT) == (
        0,
        "V = 631/1000  (0.631)\nW = 631/1000  (0.631)\n",
        "",
    )
    fields = json.loads(run("value", "--horizon", "2", "--utility", "x == 1", *POINT, "--json")[1])
    assert (fields["V"], fields["W"]) == ("27/50", "231/500")
    assert "Interval[0.4020" in run("value", "--horizon", "1", "--utility", "log(1+x)", *POINT, "--digits", "9")[1]


@pytest.mark.parametrize(("point", "expected"), [((1, 0, F(1, 2)), 1), ((1, 0, 0), 1), ((F(1, 2),) * 3, F(1, 2))])
def test_symbolic_json_reads_back_into_sympy(run, point, expected):
    fields = json.loads(run("value", "--horizon", "3", "--at-least", "2", "--json")[1])
    names = {"alpha": eb.alpha, "beta": eb.beta, "xi": eb.xi}
    for key in "VW":
        assert sympy.sympify(fields[key], names).subs(dict(zip(names.values(), point, strict=True))) == expected


@pytest.mark.parametrize("options", [["--utility", "log(1 + x)", "--prior", ".5"], ["--at-least", "10", "--json"]])
def test_five_thousand_digits_print_inside_an_expression(run, options):
    said = run("value", "--horizon", "10", "--alpha", "1/2 + 10^-500", "--beta", "1/3", *options)
    assert said[0] == 0 and len(said[1]) > 20_000


def test_five_thousand_digits_print(run):
    said = run(
        "value", "--horizon", "10", "--at-least", "10", "--alpha", "1/2 + 10^-500", "--beta", "1/3", "--prior", ".5"
    )
    assert said[0] == 0 and len(said[1]) > 20_000


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("prove --horizon -1", "horizon"),
        ("prove --horizon 2.5", "horizon"),
        ("prove --horizon 100000", "at most 64 would fit"),
        ("prove --horizon 9**9**9", "horizon"),
        ("prove --horizon 3 --arms 1", "arms"),
        ("prove --horizon 3 --arms 30", "arms"),
        ("prove --horizon 3 --alpha nan", "alpha"),
        ("prove --horizon 3 --alpha 1/0", "alpha"),
        ("prove --horizon 3 --beta 1.5", "beta"),
        ("prove --horizon 3 --beta 2+t^2", "beta"),
        ("prove --horizon 3 --beta 9**9**9", "beta"),
        ("prove --horizon 3 --alpha 0,7", "comma"),
        ("prove --horizon 3 --prior 1/2,1/3", "prior"),
        ("prove --horizon 3 --arms 3 --prior 1/2,1/2", "prior"),
        ("prove --horizon 3 --assume alpha", "assume"),
        ("prove --horizon 3 --strategy best", "strategy"),
        ("prove --horizon 3 --utility __import__('os')", "utility"),
        ("prove --horizon 3 --workers 0", "workers"),
        ("prove --horizon 3 --out nowhere/c.gz", "out"),
        ("prove --horizon 3 --out t.pdf", "not a .pdf file"),
        ("prove", "--horizon"),
        ("value --horizon 3 --at-least 1 --utility x", "only one of --at-least and --utility"),
        ("value --horizon 3 --at-least 1 --json --latex", "json and latex at once"),
        ("value --horizon 3 --at-least 1 --csv --out t.pdf", "csv and latex at once"),
        ("value --horizon 3 --at-least 1 --out t.png", "cannot make a .png"),
        ("value --horizon 3 --at-least 1 --decimals 0", "decimals"),
        ("value --horizon 3 --discount 0.9 --utility x^2", "total payoff only"),
        ("value --horizon 3 --reward wins_Z", "wins_Z"),
        ("break-even -a 3..1 -b 1 --horizon 2", "a: "),
        ("check missing.gz", "missing.gz"),
        ("check .", "not a file"),
        ("value --horizon 3", "--at-least"),
        ("value --horizon 100000 --at-least 3", "would fit"),
        ("value --horizon 100000 --at-least 50000 --alpha .7 --beta .4 --prior .6", "would fit"),
        ("value --horizon 100000 --utility x^2 --alpha .7 --beta .4 --prior .6", "would fit"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(run, arguments, name):
    code, said, error = run(*arguments.split())
    assert (code, said, error.count("\n")) == (2, "", 1) and name in error


def test_a_crash_does_not_read_as_a_refutation(run, monkeypatch):
    monkeypatch.setattr(eb, "prove", lambda *_, **__: [][0])
    assert run("prove", "--horizon", "2")[0] == 5


def test_a_closed_pipe_neither_reads_as_a_refutation_nor_loses_the_certificate(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-m", "exactbandit", "prove", "--horizon", "3", "--out", tmp_path / "c.gz"]
    status = subprocess.run(line, stdout=writer).returncode
    os.close(writer)
    assert status == 5 and eb.check(tmp_path / "c.gz").verdict == "proved"


def test_a_failure_with_no_message_is_named(run, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(eb, "prove", exhausted)
    assert run("prove", "--horizon", "2") == (5, "", "Failed: MemoryError\n")


def test_no_sentence_says_that_a_losing_strategy_is_optimal(run):
    question = ["value", "--horizon", "3", "--at-least", "2", "--prior", "1/2", "--strategy", "play-the-winner"]
    for form in [], ["--json"], ["--latex"], ["--csv"]:
        code, said, _ = run(*question, *form)
        assert code == 0 and "V = W" not in said


def test_every_form_of_a_formula_states_its_domain(run):
    question = "value", "--horizon", "2", "--at-least", "2", "--assume", "alpha >= beta"
    assert "alpha >= beta" in json.loads(run(*question, "--json")[1])["domain"]
    assert "alpha >= beta" in run(*question)[1] and "alpha >= beta" in run(*question, "--csv")[1]
    assert r"\alpha \geq \beta" in run(*question, "--latex")[1]


def test_a_terminal_with_few_characters_gets_its_answer():
    line = [sys.executable, "-m", "exactbandit", "prove", "--horizon", "2", "--utility", "x ≥ 1", *POINT]
    done = subprocess.run(line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, b"") and done.stdout.startswith(b"Proved")


def test_check_goes_through_every_file(run):
    run("prove", "--horizon", "2", "--out", "good.gz")
    run("prove", "--horizon", "2", "--utility", "x == 1", "--out", "refuted.gz")
    Path("cut.gz").write_bytes(Path("good.gz").read_bytes()[:-20])
    assert run("check", "good.gz", "refuted.gz")[0] == 1
    code, said, error = run("check", "cut.gz", "missing.gz", "good.gz")
    assert code == 4 and said.startswith("good.gz: Proved") and "cut.gz: Rejected" in error
    code, said, _ = run("check", "good.gz", "cut.gz", "refuted.gz", "--json")
    assert (code, [entry["verdict"] for entry in json.loads(said)]) == (4, ["proved", "rejected", "refuted"])


@needs_tex
def test_a_pdf_is_a_pdf(run):
    run("prove", "--horizon", "2", "--out", "c.gz")
    assert run("table", "c.gz", "--out", "t.PDF")[0] == 0 and Path("t.PDF").read_bytes().startswith(b"%PDF")
    assert run("law", "--horizon", "2", *POINT, "--out", "law.pdf")[0] == 0
    assert sorted(path.name for path in Path().iterdir()) == ["c.gz", "law.pdf", "t.PDF"]


def test_a_pdf_that_cannot_be_made_leaves_no_file(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    code, _, error = run("law", "--horizon", "2", *POINT, "--out", "t.pdf")
    assert code == 2 and "pdflatex" in error
    Path("pdflatex").write_text("#!/bin/sh\necho '! LaTeX Error: File booktabs.sty not found.'\nexit 1\n")
    Path("pdflatex").chmod(0o755)
    code, _, error = run("law", "--horizon", "2", *POINT, "--out", "t.pdf")
    assert code == 5 and "booktabs.sty not found" in error and not Path("t.pdf").exists()


def test_json_has_in_full_the_formulas_that_a_table_only_describes(run):
    tails = json.loads(run("law", "--tails", "--horizon", "5", "--json")[1])
    compared = json.loads(run("compare", "--horizon", "5", "--at-least", "3", "--json")[1])
    formula = eb.value(eb.Feldman(), eb.myopic, 5, eb.at_least(3))
    assert "a formula" in str(tails["rows"][3]) and "a formula" in str(compared["rows"][1])
    assert tails["tails"]["3"] == compared["values"]["myopic"] == formula.text()
    assert json.loads(run("law", "--horizon", "1", *POINT, "--json")[1])["law"] == {"0": "21/50", "1": "29/50"}
