"""The outcome tree of a strategy: every history, with its posterior and the arm pulled next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..base.errors import LimitError, within_limit
from ..base.exact import Exact, answer
from ..base.limits import MAX_TREE_LEAVES, MAX_TREE_PULLS
from ..base.numbers import Horizon, Number
from ..model.model import Model
from ..model.objectives import ObjectiveLike
from ..model.strategies import StrategyLike
from ..rational.histories import histories
from ..rational.plans import plan
from .arguments import read_play, require_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass
class Node:
    """A history of positive probability."""

    history: tuple[tuple[int, Fraction], ...]
    """The (arm, payoff) pairs so far, oldest first."""
    posterior: tuple[Any, ...]
    """Each hypothesis's probability, or for Beta arms each arm's (a, b)."""
    probability: Exact
    """The chance that play follows this history."""
    arms: dict[int, Exact] = field(default_factory=dict)
    """{arm: probability of pulling it next}, which is empty after the last pull."""
    children: list[Node] = field(default_factory=list, repr=False)

    @property
    def total(self) -> Exact:
        return Exact(sum(payoff for _, payoff in self.history))


class OutcomeTree:
    """What `outcome_tree` gives. Iterate for the nodes, each before its children."""

    def __init__(self, bandit: Model, root: Node) -> None:
        self.bandit, self.root = bandit, root

    def __iter__(self) -> Iterator[Node]:
        stack = [self.root]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    @property
    def leaves(self) -> list[Node]:
        """The histories of all n pulls."""
        return [node for node in self if not node.children]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the tree with matplotlib."""
        from ..display.tree_layout import diagram

        return diagram(self).plot(ax)

    def tikz(self, standalone: bool = False) -> str:
        """The tree in TikZ: a fragment for a paper, or with `standalone` a whole document.

        A tree that no page could hold is drawn in parts: its first pulls, and then what follows each of their ends.
        """
        from ..display.tree_layout import tikz

        return tikz(self, standalone)

    def _repr_svg_(self) -> str:
        from ..display.tree_layout import diagram

        return diagram(self).svg()

    def __repr__(self) -> str:
        from ..display.tree_layout import lines

        return lines(self)


def outcome_tree(
    bandit: Model, strategy: StrategyLike, n: Horizon, utility: ObjectiveLike | None = None, fund: Number = 0
) -> OutcomeTree:
    """Every history of n pulls that has positive probability, with its posterior and the arm pulled next.

    The parameters must be rational. `utility` and `fund` matter only to the optimal strategy.

    >>> import exactbandit as eb
    >>> outcome_tree(eb.Feldman("7/10", "2/5", "3/5"), eb.myopic, 2)
    ξ = 3/5, pull X
      X wins: ξ = 21/29, pull X
        X wins: ξ = 147/179, total 2, probability 179/500
        X loses: ξ = 21/37, total 1, probability 111/500
      X loses: ξ = 3/7, pull Y
        Y wins: ξ = 3/10, total 1, probability 6/25
        Y loses: ξ = 3/5, total 0, probability 9/50
    """
    problem = require_numbers(read_play(bandit, strategy, n, objective=utility, fund=fund), "an outcome tree")
    model = problem.bandit
    # Past the limit, a shorter plan is enough to say which horizon would fit.
    steps = plan(replace(problem, horizon=min(problem.horizon, MAX_TREE_PULLS)))
    nodes: dict[tuple[tuple[int, int], ...], Node] = {}
    for time, level in enumerate(histories(steps, model.no_counts)):
        possible = [branch for branch in level if model.weight(branch.counts)]
        if len(possible) > MAX_TREE_LEAVES:
            raise LimitError(
                f"horizon: the tree has more than {MAX_TREE_LEAVES} leaves; at most n = {time - 1} would fit"
            )
        for history, counts, chosen, place in possible:
            nodes[history] = Node(
                tuple((arm, model.payoffs[arm][outcome]) for arm, outcome in history),
                answer(model.posterior(counts)),
                Exact(chosen * model.weight(counts)),
                {} if place is None else {arm: Exact(chance) for arm, chance, _ in steps[place]},
            )
            if history:
                nodes[history[:-1]].children.append(nodes[history])
    within_limit("horizon", problem.horizon, MAX_TREE_PULLS, "an outcome tree")
    return OutcomeTree(model, nodes[()])
