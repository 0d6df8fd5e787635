"""The command line, as a user runs it."""

import json
import os
import re
import signal
import subprocess
import sys
from fractions import Fraction as F

import pytest
import sympy

import exactbandit as eb
from exactbandit import cli

POINT = "--alpha", "0.7", "--beta", "40%", "--prior", "3/5"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["exactbandit", *arguments])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run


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


def test_undecided_writes_nothing(run, tmp_path):
    code, said, _ = run("prove", "--horizon", "1", "--beta", "alpha^2", "--strategy", "likeliest", "--out", "c.gz")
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
        ("check missing.gz", "missing.gz"),
        ("check .", "not a file"),
        ("value --horizon 3", "--at-least"),
        ("value --horizon 100000 --at-least 3", "would fit"),
        ("value --horizon 100000 --at-least 50000 --alpha .7 --beta .4 --prior .6", "would fit"),
        ("value --horizon 100000 --utility x^2 --alpha .7 --beta .4 --prior .6", "at most 578 would fit"),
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


def test_rational_values_and_help_load_no_heavy_library():
    script = """
import sys
from exactbandit.cli import commands
commands.main(["--help"], standalone_mode=False)
commands.main("value --horizon 10 --at-least 5 --alpha .7 --beta .4 --prior .6".split(), standalone_mode=False)
print(sorted({"sympy", "numpy", "flint", "mpmath", "tqdm"} & sys.modules.keys()))
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "10421526959/12500000000" in said and said.endswith("[]\n")
