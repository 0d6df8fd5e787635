"""An optimal policy, and one of its decisions, as tables."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from ..model.arm_names import arm_name
from ..model.model import Model
from .decimals import decimal
from .entries import Cell, joined
from .notes import about, answering
from .table import Table

if TYPE_CHECKING:
    from ..questions.policy import Decision, Policy


def _best(decision: Decision) -> str:
    return " or ".join(arm_name(arm, len(decision.counts)) for arm in decision.arms)


def _counts(decision: Decision) -> list[str]:
    bernoulli = decision.policy.bandit.bernoulli
    return ["-".join(map(str, reversed(row) if bernoulli else row)) for row in decision.counts]


def _counted(bandit: Model) -> str:
    return "wins-losses" if bandit.bernoulli else "count of each payoff"


def decision_table(decision: Decision) -> Table:
    caption: Cell = f"Pull {_best(decision)}"
    if decision.margin:
        caption = f"Pull {_best(decision)}, by a margin of ", decision.margin
    bandit, problem = decision.policy.bandit, decision.policy.solution.problem
    seen = joined(f"{arm_name(arm, bandit.arms)} {counts}" for arm, counts in enumerate(_counts(decision)))
    notes = [*about(problem, strategy=False), (f"So far, {_counted(bandit)}: ", seen, ".")]
    rows = [[arm_name(arm, len(decision.counts)), value, decimal(value)] for arm, value in enumerate(decision.values)]
    return answering(problem, Table(["arm", "value if pulled next", "decimal"], rows, caption, notes=notes))


def policy_table(policy: Policy, states: int) -> Table:
    bandit = policy.bandit
    reached = list(islice(policy.states(reached=True), states + 1))
    rows = [[decision.time, *_counts(decision), _best(decision), decision.margin] for decision in reached[:states]]
    caption = f"Optimal policy for n = {policy.horizon}, with V about {decimal(policy.value)}"
    notes = [*about(policy.solution.problem, strategy=False), "The margin is the best arm's lead over the next best."]
    if len(reached) > states:
        caption += f": the first {states} states"
        notes.append("Optimal play reaches more states than these, and policy.states() has them all.")
    headings = [f"{arm_name(arm, bandit.arms)}: {_counted(bandit)}" for arm in range(bandit.arms)]
    return Table(["pulls", *headings, "pull", "margin"], rows, caption, notes=notes)
