"""Values for laws with infinitely many payoffs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.errors import InputError
from ..laws.assumed import Assumed
from ..laws.handed_back import handed_back, interval
from ..laws.pulls import integrated_value, require_followed
from ..model.model import ROUNDING
from ..model.problem import Problem

if TYPE_CHECKING:
    from .values import Value


def value_by_integration(problem: Problem, digits: int | None) -> Value:
    require_followed(problem)
    real = integrated_value(problem, Assumed(problem.domain), digits is None)
    if real is not None:
        return handed_back(real) if digits is None else interval(real, digits)
    if problem.horizon <= 2:
        numbers = "give values to the symbols, or " if problem.symbols else ""
        raise InputError(
            "utility: its mean under these laws may not exist, or can be neither written nor enclosed here; "
            f"{numbers}{ROUNDING}"
        )
    raise InputError(
        "horizon: with infinitely many payoffs, values go to two pulls, and further only for the total payoff of two "
        f"normal arms of equal variance; {ROUNDING}"
    )
