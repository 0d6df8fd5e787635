"""The file that holds a policy. docs/questions.md describes it."""

from __future__ import annotations

import json
import os
from fractions import Fraction
from typing import Any

from ..base.enclosures import sign
from ..base.errors import InputError
from ..base.expressions import read_scalar
from ..base.files import read_path, write_text
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from ..model.bandit import Bandit
from ..model.beta_bandit import BetaBandit
from ..model.feldman_bandit import Feldman
from ..model.model import flattened
from ..model.objective import Objective
from ..model.objectives import Discounted, best_arm_pulls, correct_selection, discounted
from ..model.problem import Problem
from ..model.reward import TabulatedReward
from ..model.serial import read_written_bandit, write_bandit
from ..model.strategy import greatest_arms
from ..model.utilities import AtLeast, Tabulated, Written, total
from ..rational.solution import Solution
from .arguments import read_problem

FORMAT = "exactbandit policy 2"
_BY_KIND = {"total": total, "best arm pulls": best_arm_pulls, "correct selection": correct_selection}


def save_solution(solution: Solution, ties: str, path: str | os.PathLike[str]) -> None:
    problem = solution.problem
    contents = {
        "format": FORMAT,
        "bandit": write_bandit(problem.bandit),
        "feldman": isinstance(problem.bandit, Feldman),
        "horizon": problem.horizon,
        "fund": _written(problem.fund),
        "utility": _write_objective(solution),
        "ties": ties,
        "value": write_scalar(solution.optimum),
        "decisions": _decisions(solution),
    }
    write_text(path, json.dumps(contents, separators=(",", ":")) + "\n")


class SavedPolicy:
    """What a file claims, which is not to be believed before ``confirm``."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, file = path, read_path(path, "path")
        try:
            saved = json.loads(file.read_bytes())
            if saved["format"] == "exactbandit policy 1":
                saved = _from_version_1(saved)
            if saved["format"] != FORMAT:
                raise InputError(f"path: {path} is not in the format {FORMAT!r}")
            bandit, objective = read_written_bandit(saved["bandit"]), _read_objective(saved["utility"])
            if saved.get("feldman") and isinstance(bandit, Bandit) and bandit.two_laws and not bandit.bernoulli:
                bandit = Feldman(*bandit.two_laws, bandit.prior, bandit.arms)
            self.problem: Problem = read_problem(bandit, saved["horizon"], objective, saved["fund"])
            self.ties, self.value, self.decisions = saved["ties"], saved.get("value"), saved.get("decisions")
        except OSError as error:
            raise InputError(f"path: cannot read {path}: {error.strerror}") from None
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"path: {path} is not a saved policy") from None

    def confirm(self, solution: Solution) -> None:
        if not self._has_value(solution.optimum):
            raise self._wrong("value")
        if self.decisions != _decisions(solution):
            raise self._wrong("decisions")

    def _wrong(self, field: str) -> InputError:
        return InputError(f"path: in {self.path}, the field '{field}' is wrong for the problem that the file states")

    def _has_value(self, value: Scalar) -> bool:
        if self.value == write_scalar(value):
            return True
        if isinstance(value, Fraction) or not isinstance(self.value, str):
            return False
        # An irrational value can be written in many ways.
        return sign(read_scalar(self.value, "value") - value, "value") == 0


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 holds the arguments of the bandit's class, and always a table of utilities."""
    model = {"Feldman": Feldman, "Bandit": Bandit, "BetaBandit": BetaBandit}[saved["model"]]
    utility = {"kind": "table", "values": list(dict(saved["utility"]).items())}
    return saved | {"format": FORMAT, "bandit": write_bandit(model(**saved["bandit"])), "utility": utility}


def _written(value: Scalar) -> str:
    text = write_scalar(value)
    try:
        reads_back = read_scalar(text, "utility") == value
    except InputError:
        reads_back = False
    if not reads_back:
        raise InputError(f"utility: the value {value} cannot be written so that it reads back")
    return text


def _write_objective(solution: Solution) -> dict[str, Any]:
    problem, objective = solution.problem, solution.problem.objective
    for kind, known in _BY_KIND.items():
        if type(objective) is type(known):
            return {"kind": kind}
    if isinstance(objective, AtLeast):
        return {"kind": "at least", "k": _written(objective.k)}
    if isinstance(objective, Written):
        return {"kind": "formula", "text": objective.name}
    if problem.utility is not None:
        values = [[_written(problem.fund + s), _written(u)] for s, u in problem.utilities.items()]
        return {"kind": "table", "values": values, "name": objective.name}
    if isinstance(objective, Discounted):
        weights = [_written(d) for d in objective.parameters]
        return {"kind": "discounted", **({"discount": weights[0]} if objective.geometric else {"weights": weights})}
    final = (counts for pulls in solution.induction.blocks[-1] for counts in solution.layout.counts(pulls))
    rows = [
        [flattened(counts), _written(objective.worths(problem, counts)[0])]
        for counts in final
        if any(problem.bandit.weights(counts))
    ]
    return {"kind": "reward", "values": rows, "name": objective.name}


def _read_objective(written: dict[str, Any]) -> Objective:
    if written["kind"] == "at least":
        return AtLeast(written["k"])
    if written["kind"] == "formula":
        return Written(str(written["text"]))
    if written["kind"] == "table":
        return Tabulated(dict(written["values"]), name=written.get("name"))
    if written["kind"] == "discounted":
        return discounted(written["discount"] if "discount" in written else written["weights"])
    if written["kind"] == "reward":
        values = {tuple(counts): read_scalar(worth, "reward") for counts, worth in written["values"]}
        return TabulatedReward(values, str(written["name"]))
    return _BY_KIND[written["kind"]]


def _decisions(solution: Solution) -> dict[str, list[int]]:
    """For each block that is kept, each state's optimal arms as the bits of a number."""
    decisions = {}
    for layer in solution.induction.blocks[:-1]:
        for pulls in layer:
            states = zip(*solution.induction.by_arm(solution.entries, pulls), strict=True)
            decisions[",".join(map(str, pulls))] = [
                sum(1 << arm for arm in greatest_arms(entries)) for entries in states
            ]
    return decisions
