"""A small job in numbers loads no library that takes long to import."""

import subprocess
import sys

import pytest

HEAVY = {"sympy", "mpmath", "flint", "numpy", "numba", "matplotlib", "tqdm"}
START = """
import sys, exactbandit as eb
from exactbandit.cli import commands
def run(line): assert not commands.main(line.split(), standalone_mode=False)
two, three = eb.Feldman(0.7, 0.4, 0.6), eb.Feldman(0.7, 0.4, "1/2, 1/4, 1/4", arms=3)
arms = eb.BetaBandit([(1, 1), (1, 1)])
"""
POINT = "--horizon 6 --alpha .7 --beta .4 --prior .6"
JOBS = {
    "values": """
for bandit in two, three, arms:
    eb.optimal_value(bandit, 4, "min(x, 3)^2 + sqrt(4) + (x >= 1)"), eb.value(bandit, "myopic", 4, eb.at_least(2))
""",
    "digits": "eb.optimal_value(arms, 20, eb.total, digits=8), eb.law(arms, eb.ucb, 10, digits=8)",
    "tables": """
for answer in eb.compare(two, ["ucb"], 4, eb.total), eb.optimal_policy(arms, 4, eb.total), eb.prove(two, 4):
    str(answer.table()), answer.latex(), answer._repr_html_()
""",
    "commands": f"""
run("--help"), run("value --at-least 5 {POINT}"), run("law {POINT}"), run("prove --out c.gz {POINT}"), run("check c.gz")
run("break-even -a 1 -b 1..3 --horizon 5"), run("gittins-index -a 1 -b 1 --discount 0.9")
""",
}


@pytest.mark.parametrize("job", JOBS)
def test_no_heavy_library_is_loaded(job, tmp_path):
    script = f"{START}{JOBS[job]}\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path).splitlines()[-1].split()
    assert "exactbandit" in loaded and HEAVY.isdisjoint(loaded)
