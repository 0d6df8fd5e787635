"""Strategies that users write."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from ..base.errors import InputError
from ..base.writing import function_name
from .model import Model
from .state import History, State
from .strategy import Choice, ReadyMade, Strategy, ask


class Rule(ReadyMade):
    """Your own strategy: a function from a ``State`` to an arm, or to {arm: probability}.

    The function is asked about each state once and for all, so it must depend on nothing but the state.

    >>> @Rule
    ... def alternate(state):
    ...     return state.time % 2
    >>> alternate
    <strategy: alternate>
    """

    effort = 3

    def __init__(self, function: Callable[[State], object], name: str | None = None) -> None:
        if not callable(function):
            raise InputError(f"strategy: must be a function of the state, got {type(function).__name__}")
        self.function = function
        self.name = function_name(function, name, "own rule")

    def choose(self, state: State) -> Choice:
        return ask(self.function, self.name, state._replace(owner=self))


class HistoryRule(Rule):
    """A ``Rule`` that may also read ``state.history``. No histories are merged, so horizons are shorter."""

    memory = History()
    effort = 12

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        return History((*memory, (arm, outcome)))


class Subclassed(ReadyMade):
    """An object of a user's own subclass. It may have changed anything, so no engine may take it for its parent."""

    def __init__(self, own: Strategy) -> None:
        inherited_name = isinstance(own, ReadyMade) and not isinstance(own, Rule) and "title" not in vars(type(own))
        self.own, self.memory, self.effort = own, own.memory, own.effort + Rule.effort
        self.name = type(own).__name__ if inherited_name else str(getattr(own, "name", type(own).__name__))

    def choose(self, state: State) -> Choice:
        return ask(self.own, self.name, state._replace(owner=self.own))

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        following = self.own.remember(memory, arm, outcome)
        if not isinstance(following, Hashable):
            raise InputError(f"strategy: the memory of {self.name} must be hashable, got {type(following).__name__}")
        return following

    @property
    def remembers(self) -> bool:
        return self.own.remembers

    def check(self, bandit: Model) -> None:
        self.own.check(bandit)
