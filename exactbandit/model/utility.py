"""A utility: a function of the final fund, which is the initial fund plus the total payoff."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..base.containers import is_a
from ..base.errors import shorten
from ..base.expressions import read_scalar
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .feature import Feature
from .model import Counts
from .objective import Objective, Worth
from .substitution import Values, read_values, substitute

if TYPE_CHECKING:
    from .best_arm import BestArms
    from .problem import Problem


class Utility(Objective):
    """A function φ of the final fund. Call it on a number or a sympy expression."""

    feature = Feature.NONE
    may_have_symbols = True

    @abstractmethod
    def _at(self, total: Scalar) -> object: ...

    def __call__(self, total: object) -> Scalar:
        x = read_scalar(total, "total")
        return read_scalar(self._at(x), f"utility at {shorten(write_scalar(x))}")

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        return [problem.utilities[problem.bandit.total(counts)]]

    def subs(self, values: Values) -> Utility:
        return Substituted(self, values) if self.may_have_symbols else self

    def _latex(self) -> str | None:
        return None

    def __repr__(self) -> str:
        return f"<utility: {self.name}>"

    def _repr_latex_(self) -> str | None:
        formula = self._latex()
        return formula and rf"$\varphi(x) = {formula}$"

    def _repr_html_(self) -> str | None:
        from ..display.text import escape_html

        return None if self._latex() else f"utility: {escape_html(self.name)}"


class Substituted(Utility):
    """A utility with values in place of its symbols."""

    def __init__(self, utility: Utility, values: Values) -> None:
        self.utility, self.values, self.name = utility, read_values(values), utility.name

    def _at(self, total: Scalar) -> object:
        return substitute(self.utility(total), self.values)


def indicator(value: Any) -> Any:
    """1 or 0 in place of a truth value of Python, NumPy or sympy. Anything else is unchanged."""
    if is_a(value, "builtins.bool", "numpy.bool_"):
        return Fraction(bool(value))
    if is_a(value, "sympy.Basic") and (value.is_Boolean or value.is_Relational):
        import sympy

        return sympy.Piecewise((1, value), (0, True))
    return value
