"""A problem as its file and the options describe it, turned into the arguments of the public functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

import click

import exactbandit as eb

from ..base.errors import InputError
from ..base.expressions import read_scalars
from ..model.model import Model
from ..questions.arguments import read_horizon
from .named_tables import named_law, named_strategy
from .problem_file import KEYS, OBJECTIVE_KEYS, read_problem_file
from .reward_formula import read_reward

_MODELS = {
    "hypotheses": ("Bandit", ("hypotheses", "prior", "assume")),
    "priors": ("BetaBandit", ("priors", "assume")),
}
_FELDMAN = ("Feldman", ("alpha", "beta", "prior", "arms", "assume"))


class Description:
    """The keys of a problem. An option overrides the file."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        given = {key: options[key] for key in KEYS if options.get(key) not in (None, ())}
        self._values = {} if options["file"] is None else read_problem_file(options["file"])
        if given.keys() & OBJECTIVE_KEYS:
            self._values = {key: value for key, value in self._values.items() if key not in OBJECTIVE_KEYS}
        self._values |= given
        self._used: set[str] = set()

    def get(self, key: str, default: object = None) -> Any:
        self._used.add(key)
        return self._values.get(key, default)

    def given(self, *keys: str) -> dict[str, Any]:
        """Those of the keys that have values, as keyword arguments."""
        return {key: self.get(key) for key in keys if key in self._values}

    def require(self, key: str) -> Any:
        if key not in self._values:
            raise InputError(f"{key}: give --{key}, or a problem file with that key")
        return self.get(key)

    def report_unused(self) -> None:
        """One file serves every command, so a key that a command has no use for is reported and not refused."""
        if unused := [key for key in self._values if key not in self._used]:
            click.echo(f"This command does not use: {', '.join(unused)}.", err=True)

    def horizon(self) -> int:
        return read_horizon(self.require("horizon"))

    def bandit(self) -> Model:
        """The keys tell the model: hypotheses, priors, or else Feldman's."""
        telling = next((key for key in _MODELS if key in self._values), "")
        model, keys = _MODELS.get(telling, _FELDMAN)
        for key in ("alpha", "beta", "arms", "hypotheses", "priors", "prior"):
            if key in self._values and key not in keys:
                raise InputError(f"{key}: does not go with {telling}, which describes another kind of bandit")
        arguments = {key: _plain(value, key) for key, value in self.given(*keys).items()}
        for key in "alpha", "beta":
            if isinstance(law := arguments.get(key), dict) and "name" in law:
                arguments[key] = named_law(law, key)
        bandit = getattr(eb, model)(**arguments)
        if (payoffs := self.get("rounded")) is not None and bandit.finite:
            raise InputError("rounded: only named laws, such as normal ones, are rounded; these are already finite")
        return cast(Model, bandit if payoffs is None else bandit.rounded(payoffs))

    def objective(self, required: bool = True) -> Any:
        given = [key for key in OBJECTIVE_KEYS if key in self._values]
        if set(given) == {"utility", "discount"}:
            return eb.discounted(self.get("discount"), self.get("utility"))
        if len(given) > 1:
            raise InputError(f"give only one of {' and '.join(map(_flag, given))}")
        if not given:
            if required:
                raise InputError("give an objective: --at-least K, --utility F, --discount D or --reward F")
            return None
        value = _plain(self.get(given[0]), given[0])
        if given == ["utility"]:
            return value
        if given == ["reward"]:
            return read_reward(value, self.bandit())
        return eb.at_least(value) if given == ["at_least"] else eb.discounted(value)

    def strategy(self) -> eb.Strategy:
        return named_strategy(self.get("strategy", "myopic"))

    def strategies(self) -> list[eb.Strategy] | dict[str, eb.Strategy]:
        """A list, or a table by the user's own labels."""
        if "strategies" not in self._values:
            return [self.strategy()]
        listed = self.get("strategies")
        if isinstance(listed, dict):
            return {label: named_strategy(entry) for label, entry in listed.items()}
        if not isinstance(listed, list | tuple):
            raise InputError('strategies: give --strategy for each, or a list such as strategies = ["myopic", "ucb"]')
        return list(map(named_strategy, listed))

    def rates(self) -> Any:
        """A true rate or law for each arm, if they are given."""
        return _rates(self.get("rates"))

    def cases_of_rates(self) -> list[Any]:
        """One list of true rates, or several."""
        listed = self.require("rates")
        if isinstance(listed, tuple) or (isinstance(listed, list) and all(isinstance(case, list) for case in listed)):
            return list(map(_rates, listed))
        return [_rates(listed)]


def _rates(value: object) -> Any:
    return read_scalars(value, "rates") if isinstance(value, str) else _plain(value, "rates")


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _plain(value: Any, key: str) -> Any:
    """The value, unless TOML has taken a payoff such as 0.5 in {0.5 = 1} for a dotted key."""
    if isinstance(value, dict) and any(isinstance(entry, dict) for entry in value.values()):
        raise InputError(f'{key}: put a payoff that has a decimal point in quotes, as in {{"0.5" = "1/2"}}')
    return [_plain(entry, key) for entry in value] if isinstance(value, list) else value
