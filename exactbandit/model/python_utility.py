"""A utility that is a Python function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.symbols import Scalar, to_sympy
from ..base.writing import write_scalar
from .substitution import free_symbols, substitute
from .utility import Utility, indicator
from .watched import FAILURES, Inexact, Watch, described, uncached

_ADVICE = "give the formula as text, as in 'log(1 + x)', or use Fractions and sympy's functions"
_NO_BRANCHING = "write it in sympy, with Eq and Piecewise"
_OF_A_STATE = ("posterior", "wins", "pulls", "counts", "total", "time", "horizon")


class PythonUtility(Utility):
    """A Python function, which gets the total as a Fraction and must compute exactly."""

    def __init__(self, function: Callable[[Any], object]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__).replace("<lambda>", "a Python function")

    def _at(self, total: Scalar) -> object:
        watch, at = Watch(), shorten(write_scalar(total))
        try:
            value = indicator(watch.result(lambda: uncached(self.function)(watch.stand_in(total))))
        except Inexact as fault:
            raise InputError(f"utility: {fault} at {at}; {_ADVICE}") from None
        except FAILURES as error:
            advice = _ADVICE
            if isinstance(error, AttributeError) and error.name in _OF_A_STATE:
                advice = "a utility gets the total alone; for the final state, use Reward(function)"
            elif free_symbols([total]):
                advice = _NO_BRANCHING
            raise InputError(f"utility: fails at {at} with {described(error)}; {advice}") from error
        if watch.escaped and free_symbols([total]):
            self._check_against_numbers(total, read_scalar(value, "utility"))
        return value

    def _check_against_numbers(self, total: Scalar, value: Scalar) -> None:
        """Once sympy holds the total, a test such as floor(x) == 1 is out of our sight, and silently false."""
        for number in range(-10, 21):
            point = dict.fromkeys(free_symbols([total]), number)
            try:
                direct = substitute(self(substitute(total, point)), point)
                agree = to_sympy(substitute(value, point)).equals(to_sympy(direct))
            except InputError:
                continue  # the utility, or a symbol's assumption, excludes this number
            if agree is False:
                raise InputError(f"utility: tests a symbolic total in Python; {_NO_BRANCHING}")
