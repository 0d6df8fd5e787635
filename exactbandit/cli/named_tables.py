"""A law or a strategy in a problem file: a table with its name and its arguments."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping
from typing import Any

import exactbandit as eb

from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.symbols import to_sympy
from ..model.strategies import read_strategy
from .problem_file import known_keys

# In the order of sympy.stats, and under the names that our answers use.
_LAWS = {
    "normal": ("mean", "std"),
    "exponential": ("rate",),
    "gamma": ("shape", "scale"),
    "chi_squared": ("degrees",),
    "uniform": ("left", "right"),
    "poisson": ("mean",),
    "geometric": ("p",),
}


_STRATEGIES = {
    "myopic": "Myopic",
    "likeliest": "Likeliest",
    "optimal": "Optimal",
    "threshold": "Threshold",
    "opening": "Opening",
    "play_the_winner": "PlayTheWinner",
    "thompson": "Thompson",
    "ucb": "UCB",
    "epsilon_greedy": "EpsilonGreedy",
    "gittins": "Gittins",
}


def named_law(table: Mapping[str, Any], key: str) -> object:
    """A random variable of sympy.stats, such as {name = "Normal", mean = 1, std = 1}."""
    import sympy.stats

    arguments = dict(table)
    (name,) = known_keys({str(arguments.pop("name")): None}, _LAWS, key)
    kind = getattr(sympy.stats, name.title().replace("_", ""))
    arguments = _arguments(arguments, _LAWS[name], _LAWS[name], f"{key}: the {name} law")
    values = [to_sympy(read_scalar(arguments[parameter], parameter)) for parameter in _LAWS[name]]
    try:
        return kind(f"law_{key}", *values)
    except ValueError as error:
        raise InputError(f"{key}: {shorten(str(error), 120)}") from None


def named_strategy(entry: object) -> eb.Strategy:
    """A name, or a table with a name and the arguments of that strategy's class."""
    if not isinstance(entry, dict):
        return read_strategy(entry)
    arguments = dict(entry)
    name = arguments.pop("name", None)
    if not isinstance(name, str):
        raise InputError('strategy: a table needs a name, as in {name = "epsilon-greedy", epsilon = 0.1}')
    (known,) = known_keys({name: None}, _STRATEGIES, "strategy")
    kind = getattr(eb, _STRATEGIES[known])
    parameters = inspect.signature(kind).parameters
    required = [key for key, parameter in parameters.items() if parameter.default is parameter.empty]
    arguments = _arguments(arguments, parameters, required, f"strategy {shorten(name)}")
    if "then" in arguments:
        arguments["then"] = named_strategy(arguments["then"])
    strategy: eb.Strategy = kind(**arguments)
    return strategy


def _arguments(
    given: Mapping[str, Any], allowed: Collection[str], required: Collection[str], what: str
) -> dict[str, Any]:
    arguments = known_keys(given, allowed, what)
    for parameter in required:
        if parameter not in arguments:
            raise InputError(f"{what} needs {parameter}")
    return arguments
