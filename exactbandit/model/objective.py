"""What a strategy is judged by.

Every objective is a reward for reaching some counts of outcomes, under each hypothesis. To add one, subclass
``Objective`` in objectives.py, give it a ``Feature`` of its own and define ``worths``. The general engines take
it from there, once that feature is among those that they know, and every fast path declines it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ..base.errors import InputError
from ..base.frozen import Frozen
from ..base.symbols import Scalar
from .condition import Condition
from .feature import Feature
from .model import Counts, Model
from .substitution import Values

if TYPE_CHECKING:
    from .best_arm import BestArms
    from .problem import Problem

Worth: TypeAlias = "Scalar | tuple[Scalar, ...]"
"""A reward, or one for each hypothesis."""


class Objective(Frozen, ABC):
    """A utility of the final fund, or any other aim of a strategy."""

    name: str
    feature: Feature
    parameters: tuple[Scalar, ...] = ()
    """Its own numbers that may be symbols, such as a discount."""
    running = False
    """Whether it rewards states before the last."""
    symmetric = True
    """Whether it treats all arms alike."""

    @abstractmethod
    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        """The reward for reaching these counts. Of several, the player takes the greatest in expectation.

        ``best`` says which arms are best, where that depends on symbols.
        """

    def settled(self, problem: Problem, counts: Counts) -> Scalar:
        """The part of the rewards after these counts that pays for pulls already made."""
        return Fraction(0)

    def check(self, problem: Problem) -> None:
        """Refuse a problem in which the objective means nothing."""
        if problem.utility is None and problem.fund != 0:
            raise InputError(f"fund: plays no part in {self.name}; leave it at 0")

    @property
    def domain(self) -> tuple[Condition, ...]:
        return ()

    def subs(self, values: Values) -> Objective:
        return self

    def is_exact(self, bandit: Model) -> bool:
        """Whether its worths on this bandit are known exactly, and not only by enclosures."""
        return True

    def rounded(self, bits: int) -> Objective:
        """An objective whose worths are exact, and off by at most 2^-bits for each pull."""
        return self

    def inline(self) -> Any:
        return self.name

    def __repr__(self) -> str:
        return f"<objective: {self.name}>"

    def _repr_html_(self) -> str | None:
        from ..display.text import escape_html

        return f"objective: {escape_html(self.name)}"
