"""The question of each command, asked in Python, from the command line and in a notebook, small and large."""

import json
import sys
from typing import NamedTuple

import measure
from jobs import CLI, WARM, Row, in_notebook

_PROBLEM = "problem.toml --horizon {n}"


class Question(NamedTuple):
    command: str
    keys: dict[str, object]
    """Those of the problem file."""
    call: str
    """The same in Python. Its `str` is about what the command prints."""
    horizons: tuple[int, int]


def _questions(draw):
    priors = [[draw.randrange(1, 4), draw.randrange(1, 4)] for _ in range(2)]
    known = [priors[0], f"{draw.randrange(35, 65)}/100"]
    line = [["t", f"{draw.randrange(4, 7)}/10"], [f"{draw.randrange(1, 4)}/10", "2/3"]]
    rates = [f"{draw.randrange(20, 50)}/100", f"{draw.randrange(50, 80)}/100"]
    k, discount = draw.randrange(2, 4), f"{draw.randrange(80, 91)}/100"
    arms, kelley = f"eb.BetaBandit({priors})", f"eb.Bandit({line}, '3/5')"
    trial, symbolic = {"priors": priors, "utility": "total"}, {"hypotheses": line, "prior": "3/5", "utility": "total"}
    designs = ["optimal", "thompson", "equal-randomisation"]
    return {
        # The next two read the certificates that this command saves.
        "The main theorem": Question(f"prove {_PROBLEM} --out {{n}}.gz", {}, "eb.prove(eb.Feldman(), n)", (5, 18)),
        "Checking it": Question("check {n}.gz", {}, "eb.check(f'{n}.gz')", (5, 18)),
        "Checking it, with LaTeX": Question("table {n}.gz", {}, "eb.check(f'{n}.gz').latex()", (5, 18)),
        "A formula for V, written out": Question(
            f"value {_PROBLEM} --only V",
            {"at_least": k},
            f"eb.optimal_value(eb.Feldman(), n, eb.at_least({k}))",
            (3, 12),
        ),
        "The law of UCB at true rates": Question(
            f"law {_PROBLEM}",
            {"priors": priors, "strategy": "ucb", "rates": rates},
            f"eb.law({arms}, 'ucb', n, rates={rates})",
            (5, 80),
        ),
        "Compare, a known arm and a discount": Question(
            f"compare {_PROBLEM}",
            {"priors": known, "discount": "9/10", "strategies": ["myopic", "ucb"]},
            f"eb.compare(eb.BetaBandit({known}), ['myopic', 'ucb'], n, eb.discounted('9/10'))",
            (5, 40),
        ),
        "Operating characteristics, 5 digits": Question(
            f"characteristics {_PROBLEM}",
            trial | {"strategies": designs, "rates": [rates], "digits": 5},
            f"eb.operating_characteristics({arms}, {designs}, n, [{rates}], digits=5)",
            (5, 100),
        ),
        "The table of a policy for correct selection": Question(
            f"policy {_PROBLEM}",
            trial | {"utility": "correct-selection"},
            f"eb.optimal_policy({arms}, n, eb.correct_selection).table()",
            (5, 30),
        ),
        "Where myopic play is optimal": Question(
            f"where-optimal {_PROBLEM}", symbolic, f"eb.where_optimal({kelley}, 'myopic', n, eb.total)", (3, 12)
        ),
        "Its worst case": Question(
            f"worst-case {_PROBLEM}", symbolic, f"eb.worst_case({kelley}, 'myopic', n, eb.total)", (3, 12)
        ),
        "The worst regret of UCB": Question(
            f"worst-regret {_PROBLEM}",
            {"priors": priors, "strategy": "ucb"},
            f"eb.worst_regret({arms}, 'ucb', n)",
            (5, 24),
        ),
        "25 break-even rates": Question(
            "break-even -a 1..5 -b 1..5 --horizon {n}", {}, "eb.break_even(range(1, 6), range(1, 6), n)", (5, 150)
        ),
        "An n × n table of Gittins indices": Question(
            f"gittins-index -a 1..{{n}} -b 1..{{n}} --discount {discount}",
            {},
            f"eb.gittins_index(range(1, n + 1), range(1, n + 1), '{discount}')",
            (2, 20),
        ),
    }


def three_ways(draw, folder):
    """The row's own time leaves out loading the libraries, as a cell does. A script and a command include it."""
    for title, (command, keys, call, horizons) in _questions(draw).items():
        (folder / "problem.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
        for n in horizons:
            python = measure.python(f"{WARM}n = {n}", f"str({call})", folder)
            source = f"import exactbandit as eb; n = {n}; print({call})"
            script = measure.command([sys.executable, "-c", source], folder)
            shell = measure.command([*CLI, *command.format(n=n).split()], folder)
            cell = in_notebook(f"n = {n}\n{call}", folder)
            ways = {"script": script, "command": shell, "cell": cell}
            note = "; ".join(f"{run.seconds:.2f} s as a {way}" for way, run in ways.items())
            yield Row(f"{title}, n = {n}", python, note=note)


GROUPS = {"three-ways": ("In Python, as a command and as a notebook cell", three_ways)}
