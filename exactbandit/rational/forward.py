"""Following a strategy forwards, over the states that it reaches.

A state's reach is the sum, over the histories that lead to it, of the strategy's chance of choosing their
arms. Its probability is its reach times its weight, under the prior or under any other law of the arms.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from gmpy2 import mpq

from ..base.collector import collector_paused
from ..base.errors import LimitError, within_limit
from ..base.limits import MAX_WALK_HORIZON
from ..base.numerators import to_fraction
from ..base.progress import progress
from ..base.symbols import Scalar
from ..model.model import Counts, Model, NeedsNumbers, Ring, advance
from ..model.problem import Problem
from ..model.state import State
from ..model.strategies import split_opening
from .budget import Budget
from .solved import resolve

Node: TypeAlias = tuple[Counts, Hashable]
Move: TypeAlias = "tuple[int, int | Scalar, list[Node | None]]"
"""An arm, the chance of pulling it, and the node after each outcome, or None if that is impossible."""

_NODE_BYTES = 500  # a node with its moves, apart from the digits of its reach
_FEW_NODES = 12


def _rational(chance: Scalar) -> Any:
    return mpq(chance.numerator, chance.denominator)


def walk(problem: Problem, ring: Ring | None = None) -> Iterator[tuple[dict[Node, list[Move]], dict[Node, Any]]]:
    """For each pull, the moves from every node, and the reach of the nodes after it.

    The strategy believes in the bandit, and outcomes that the problem's world rules out are left out. A reach is
    an integer until the strategy randomises, and then a rational, or an element of the ring if one is given.
    """
    bandit, world, n, strategy = problem.bandit, problem.world, problem.horizon, resolve(problem)
    if strategy.reads_posterior and not bandit.rational:
        raise NeedsNumbers
    prunes, embed = world.rational and world.rules_out, ring or _rational
    reach: dict[Node, Any] = {(bandit.no_counts, strategy.memory): 1}
    budget, branches = Budget(strategy, n), len(bandit.payoffs[0])
    parts, growth = (len(world.mixture), world.scale(0, 1).bit_length()) if world.rational else (1, 2)
    for time in progress(range(min(n, MAX_WALK_HORIZON)), strategy.name):
        weighing = parts * bandit.arms / 8 * (1 + (time * growth / 1000) ** 1.5)
        lengths = [400 if ring else r.denominator.bit_length() for r in reach.values()]
        adding = sum((bits / 400) ** 1.3 for bits in lengths)
        effort = len(reach) * (strategy.effort + weighing + branches / 2) + adding * branches
        budget.spend(effort, _NODE_BYTES * len(reach) + sum(lengths) // 4)
        moves: dict[Node, list[Move]] = {}
        following: dict[Node, Any] = defaultdict(int)
        for node, arriving in reach.items():
            counts, memory = node
            moves[node] = []
            for arm, chance in strategy.choose(State(bandit, n, time, counts, memory)).items():
                leaving = arriving if chance == 1 else arriving * embed(chance)
                children: list[Node | None] = []
                for outcome in range(len(counts[arm])):
                    after = advance(counts, arm, outcome)
                    if prunes and not any(world.weights(after)):
                        children.append(None)
                    else:
                        child = after, strategy.remember(memory, arm, outcome)
                        children.append(child)
                        following[child] += leaving
                moves[node].append((arm, chance, children))
        branches = max(branches, *(sum(len(children) for *_, children in row) for row in moves.values()))
        reach = following
        yield moves, reach
    within_limit("horizon", n, MAX_WALK_HORIZON, budget.job)


def _by_counts(reach: dict[Node, Any]) -> dict[Counts, Any]:
    merged: dict[Counts, Any] = defaultdict(int)
    for (counts, _), arriving in reach.items():
        merged[counts] += arriving
    return merged


def reaches(problem: Problem, ring: Ring | None = None) -> Iterator[dict[Counts, Any]]:
    """The reach of the counts after 0, 1, ..., n pulls."""
    yield {problem.bandit.no_counts: 1}
    for _, reach in walk(problem, ring):
        yield _by_counts(reach)


@collector_paused()
def final_reach(problem: Problem, ring: Ring | None = None) -> dict[Counts, Any]:
    """The reach of the counts after n pulls."""
    for _, reach in deque(walk(problem, ring), maxlen=1):
        return _by_counts(reach)
    return {problem.bandit.no_counts: 1}


def ignores_parameters(problem: Problem) -> bool:
    """Whether the strategy plays alike at every value of the bandit's symbols.

    Nothing but running a user's function shows whether it looks at them, so it is run on a bandit that tells.
    """
    if problem.strategy.reads_posterior:
        return False
    try:
        final_reach(problem, lambda chance: 1)
    except NeedsNumbers:
        return False
    return True


def stays_narrow(problem: Problem) -> bool:
    """Whether the strategy is in one of a few nodes at every time. If not, that mostly shows within a few pulls."""
    try:
        return all(len(reach) <= _FEW_NODES for _, reach in walk(problem))
    except LimitError:
        return False


def possible_payoffs(world: Model) -> list[list[Fraction]]:
    """Each arm's payoffs, without those that the world rules out."""
    return [
        [x for outcome, x in enumerate(row) if world.weight(advance(world.no_counts, arm, outcome))]
        for arm, row in enumerate(world.payoffs)
    ]


def possible_ends(problem: Problem) -> Callable[[Counts], bool]:
    """A test of final counts: whether the world and the strategy's opening allow them."""
    world, opening = problem.world, split_opening(problem.strategy)[0][: problem.horizon]
    forced = Counter(opening).items()
    never = [
        (arm, outcome)
        for arm, possible in enumerate(possible_payoffs(world))
        for outcome, x in enumerate(world.payoffs[arm])
        if x not in possible
    ]

    def allows(counts: Counts) -> bool:
        if any(counts[arm][outcome] for arm, outcome in never) or any(sum(counts[arm]) < k for arm, k in forced):
            return False
        return not world.rules_out or any(world.weights(counts))

    return allows


def total_law(reach: Mapping[Counts, Any], world: Model) -> dict[Fraction, Fraction]:
    """{total: probability}, without the totals of probability zero."""
    law: dict[Fraction, Any] = defaultdict(int)
    for counts, arriving in reach.items():
        if weight := sum(world.weights(counts)):
            law[world.total(counts)] += arriving * mpq(weight, world.denominator([sum(row) for row in counts]))
    return {total: to_fraction(p) for total, p in sorted(law.items())}
