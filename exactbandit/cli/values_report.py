"""What the command `value` prints."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..base.interval import Interval
from ..display.decimals import decimal, is_constant
from ..display.entries import Cell, plain
from ..display.latex import Math
from ..model.problem import Problem
from .in_full import in_full, is_formula
from .output import Output

if TYPE_CHECKING:
    from ..display.table import Table

_MEANINGS = {"V": ", the greatest value", "W": ", the strategy's value"}


def report(output: Output, problem: Problem, answers: Mapping[str, Any], restate: bool) -> None:
    """`answers` has V, W or both. With `restate`, plain text too says what the problem was."""
    decimals = {name: decimal(answer) for name, answer in answers.items() if is_constant(answer)}
    grounds = answers["V"].reason if "V" in answers and is_formula(answers["V"]) else ""
    brief = output.form == "text" and output.decimals is None
    notes: list[Cell] = []
    if restate or problem.symbols or not brief:
        from ..display.notes import about

        notes = about(problem, strategy="W" in answers)
    if output.form == "json":
        fields: dict[str, object] = {name: _exact(answer) for name, answer in answers.items()}
        fields |= {f"{name}_decimal": text for name, text in decimals.items()}
        if grounds:
            fields["grounds"] = grounds
        domain = [str(condition) for condition in problem.domain]
        output.write_json(fields | {"domain": domain, "notes": list(map(plain, notes))})
    elif brief:
        lines = [_line(name, answer, decimals.get(name)) for name, answer in answers.items()]
        output.write("".join(f"{line}\n" for line in [*lines, *map(plain, notes), grounds] if line))
    else:
        output.show(_table(answers, decimals, [*notes, grounds] if grounds else notes))


def _table(answers: Mapping[str, Any], decimals: Mapping[str, str], notes: list[Cell]) -> Table:
    from ..display.table import Table

    rows = [[(Math(name, name), _MEANINGS[name]), answer] for name, answer in answers.items()]
    if len(decimals) < len(answers):
        return Table(["quantity", "value"], rows, notes=notes)
    rows = [[*row, text] for row, text in zip(rows, decimals.values(), strict=True)]
    return Table(["quantity", "value", "decimal"], rows, notes=notes)


def _exact(answer: Any) -> str:
    """One line that sympy can read back, unless it is an interval."""
    return str(answer if isinstance(answer, Interval) else in_full(answer))


def _line(name: str, answer: object, near: str | None) -> str:
    text = str(answer) if is_formula(answer) else _exact(answer)
    if "\n" in text:
        return f"{name} =\n{text}"
    return f"{name} = {text}" if near is None else f"{name} = {text}  ({near})"
