"""A reward for the final state: a user's function, or the table that a saved policy holds of one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.symbols import Scalar
from ..base.writing import function_name, write_scalar
from .best_arm import BestArms
from .feature import Feature
from .model import Counts, flattened
from .objective import Objective, Worth
from .state import State
from .substitution import free_symbols
from .utility import indicator
from .watched import FAILURES, Inexact, Watch, described, uncached

if TYPE_CHECKING:
    from .problem import Problem


class Reward(Objective):
    """Your own objective: a function from the final ``State`` to an exact number, or to true or false.

    >>> Reward(lambda state: state.total - 2 * state.counts[0][0], "wins less twice X's failures")
    <objective: wins less twice X's failures>
    """

    feature = Feature.REWARD_ON_THE_STATE
    symmetric = False

    def __init__(self, function: Callable[[State], object], name: str | None = None) -> None:
        if isinstance(function, Objective) or not callable(function):
            raise InputError(f"reward: must be a function of the final state, got {type(function).__name__}")
        self.function = function
        self.name = function_name(function, name, "own reward")

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        state, watch = State(problem.bandit, problem.horizon, problem.horizon, counts), Watch()
        try:
            value = watch.result(lambda: uncached(self.function)(_WatchedState(state, watch)))
        except Inexact as fault:
            raise InputError(
                f"reward: {fault} at the counts {counts}; use Fractions or sympy's functions, and compare squares "
                "in place of square roots"
            ) from None
        except InputError:
            raise
        except FAILURES as error:
            raise InputError(f"reward: fails at the counts {counts} with {described(error)}") from error
        worth = read_scalar(indicator(value), f"reward at the counts {counts}")
        if free_symbols([worth]):
            raise InputError(f"reward: must be a number, got {shorten(write_scalar(worth))}")
        return [worth]


class _WatchedState:
    """The final state, with stand-ins for its numbers."""

    def __init__(self, state: State, watch: Watch) -> None:
        self._state, self._watch = state, watch

    def __getattr__(self, name: str) -> Any:
        if name == "history":
            raise InputError("reward: reads state.history, but a reward may depend on the counts alone")
        if name in ("posterior", "bandit", "state") and not self._state.bandit.rational:
            raise InputError("reward: reads the posterior, so it needs numbers for the bandit's parameters")
        if name == "state":  # for a strategy that the reward calls, which answers in plain numbers
            self._watch.escaped = True
            return self._state
        return self._watch.stand_in(getattr(self._state, name))


class TabulatedReward(Objective):
    """A reward for each final counts, as a saved file holds it."""

    feature = Feature.REWARD_ON_THE_STATE
    symmetric = False

    def __init__(self, values: Mapping[tuple[int, ...], Scalar], name: str = "a tabulated reward") -> None:
        """A key lists the first arm's counts, then the second's, and so on."""
        self.values, self.name = dict(values), name

    def worths(self, problem: Problem, counts: Counts, best: BestArms | None = None) -> Sequence[Worth]:
        flat = tuple(flattened(counts))
        if flat not in self.values:
            raise InputError(f"reward: has no value for the counts {counts}, which can be reached")
        return [self.values[flat]]
