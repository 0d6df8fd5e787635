"""A reward on the final state, written as a formula."""

from __future__ import annotations

from fractions import Fraction

import exactbandit as eb

from ..base.arithmetic import evaluate
from ..base.errors import InputError, shorten
from ..base.grammar import names, parse
from ..model.arm_names import LETTERS
from ..model.model import Counts, Model
from ..model.state import State


def read_reward(text: object, bandit: Model) -> eb.Reward:
    """A formula in the total and in each arm's pulls, wins and losses."""
    if not isinstance(text, str):
        raise InputError('reward: must be a formula in quotes, such as "total - 2*losses_X"')
    tree = parse(text, "reward")
    known = _quantities(bandit, bandit.no_counts)
    if unknown := sorted(names(tree) - known.keys()):
        raise InputError(f'reward: the name "{shorten(unknown[0])}" is not among {shorten(", ".join(known), 200)}')

    def reward(state: State) -> object:
        counts = tuple(tuple(map(int, row)) for row in state.counts)
        return evaluate(tree, "reward", _quantities(bandit, counts))

    return eb.Reward(reward, " ".join(text.split()))


def _quantities(bandit: Model, counts: Counts) -> dict[str, Fraction]:
    quantities = {"total": bandit.total(counts)}
    for arm, row in enumerate(counts):
        for name in [LETTERS[arm], arm] if arm < 2 else [arm]:
            quantities[f"pulls_{name}"] = Fraction(sum(row))
            if bandit.bernoulli:
                quantities[f"losses_{name}"], quantities[f"wins_{name}"] = map(Fraction, row)
    return quantities
