"""Answers as exact text, for JSON. A table may round an answer, or only describe a long formula."""

from typing import Any

from ..base.containers import is_a
from ..display.entries import plain


def is_formula(answer: object) -> bool:
    return is_a(answer, "exactbandit.formulas.formula.Formula")


def in_full(answer: Any) -> Any:
    """One line for each number or formula, in dicts and lists as the answer has them."""
    if isinstance(answer, dict):
        return {plain(key): in_full(entry) for key, entry in answer.items()}
    if isinstance(answer, tuple | list):
        return list(map(in_full, answer))
    if answer is None or isinstance(answer, bool):
        return answer
    return answer.text() if is_formula(answer) else plain(answer)
