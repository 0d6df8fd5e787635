"""A value that holds only where its fund has the sign that sympy assumes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..base.errors import InputError
from ..base.exact import answer
from ..base.symbols import Scalar, symbol, to_sympy
from ..model.condition import assumed_signs
from ..model.problem import Problem
from ..model.substitution import free_symbols


def answer_in_domain(value: Scalar, problem: Problem) -> Any:
    """The value as users get it, but nan where the fund breaks what is assumed of it, if the value relies on that."""
    assumed = list(assumed_signs(free_symbols([problem.fund])))
    if not assumed or not free_symbols([value]) or _holds_at_any_fund(problem):
        return answer(value)
    from ..formulas.in_sympy import guarded

    return guarded(value, assumed)


def _holds_at_any_fund(problem: Problem) -> bool:
    plain = {s: symbol(s.name) for s in free_symbols([problem.fund])}
    try:
        general = replace(problem, fund=to_sympy(problem.fund).xreplace(plain)).utilities
    except InputError:
        return False  # only the assumptions let the utility take this fund
    return all(to_sympy(general[s] - worth).xreplace(plain) == 0 for s, worth in problem.utilities.items())
