"""The tables of a proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from .. import checker
from ..base.errors import within_limit
from ..base.limits import MAX_PLAN_ROWS, MAX_WRITTEN_OBLIGATIONS
from ..model.arm_names import arm_name
from ..rational.histories import histories
from .claim_words import Wording
from .decimals import decimal
from .entries import Cell, joined
from .model_tables import laws_table, payoff_words
from .notation import ALPHA, BETA, LOSS, PHI, XI, K, N, V, W, formula, letter
from .notes import bandit_note
from .proof_arguments import checked_orders, prose, rates
from .table import Table

if TYPE_CHECKING:
    from ..proving.witness import Witness


def summary(wording: Wording, by_k: bool) -> Table:
    """What was checked: a row for each n, or the counterexample, or the map."""
    claim = wording.claim
    findings: Sequence[Any] = wording.findings
    if found := wording.witness:
        return _counterexample(_parameters(wording), found.pulls, found.threshold, found.value, found.better_value)
    if claim.evidence == "cells":
        return _cells(claim, findings, by_k)
    if claim.evidence == "plans":
        return _plans(claim, findings, by_k)
    if claim.assertion == "map" and claim.evidence == "line":
        from .line_tables import certified_table  # which loads FLINT

        return certified_table(wording, findings[0])
    if claim.assertion == "map":
        return _shares(findings)
    if claim.assertion == "exceeds":
        rows = [[wording.symbol(0), wording.root(findings[0].points[0])], [N, findings[0].pulls]]
        return Table(["quantity", "value"], rows, "A counterexample.")
    return _losses(claim, findings)


def _cells(claim: checker.Claim, findings: Sequence[checker.CellsFinding], by_k: bool) -> Table:
    cells = list(map(sum, zip(*(found.cells for found in findings), strict=True)))
    by_n_and_k: Counter[tuple[int, int]] = sum((found.obligations for found in findings), Counter())
    notes = [
        "A cell is a set of parameters on which play is fixed. An obligation is that a polynomial has no negative "
        "coefficient, and cells with the same play share one. Every obligation holds."
    ]
    if len(findings) > 1:
        notes.append(f"The certificate has {len(findings)} parts, and what spans several is counted in each.")
    caption = "The cells of parameters, and the obligations on them."
    if by_k and claim.utility == "thresholds":
        rows = [[n, k, count, by_n_and_k[n, k]] for n, count in enumerate(cells, 1) for k in range(1, n + 1)]
        return Table([N, K, "cells", "obligations"], rows, caption, notes=notes)
    by_n: Counter[int] = Counter()
    for (n, _), count in by_n_and_k.items():
        by_n[n] += count
    rows = [[n, count, by_n[n]] for n, count in enumerate(cells, 1)]
    return Table([N, "cells", "obligations"], rows, caption, notes=notes)


def _plans(claim: checker.Claim, findings: Sequence[checker.PlansFinding], by_k: bool) -> Table:
    if claim.bandit.prior is None:
        counts = Counter(found.pulls for found in findings)
        caption = "The points and open intervals of priors on which the strategy attains the Bellman maximum."
        return Table([N, "sets of priors"], counts.items(), caption)
    heading = W if claim.loss else formula(V, " = ", W)
    caption = "The value of the strategy." if claim.loss else "The value of the strategy, which is the Bellman maximum."
    if claim.utility != "thresholds":
        rows: list[list[Cell]] = [[found.pulls, found.values[0], decimal(found.values[0])] for found in findings]
        return Table([N, heading, "decimal"], rows, caption)
    if not by_k:
        caption = "The thresholds at which the strategy's value was compared with the Bellman maximum."
        return Table([N, "thresholds"], [[found.pulls, len(found.values)] for found in findings], caption)
    rows = [
        [found.pulls, k, value, decimal(value)]
        for found in findings
        for k, value in zip(found.totals[1:], found.values, strict=True)
    ]
    return Table([N, K, heading, "decimal"], rows, caption)


def _losses(claim: Any, findings: Sequence[Any]) -> Table:
    rows: list[dict[Cell, Cell]] = []
    for n, shards in groupby(findings, key=lambda found: found.pulls):
        rows.append({N: n, "at most": formula(claim.loss)})  # as a formula, a bound is never rounded
        if claim.assertion != "at most":
            rows[-1]["at least, at the point"] = formula(claim.attained)
        if claim.evidence == "regions":
            rows[-1]["regions"] = sum(found.leaves for found in shards)
    bounded = "the regret" if claim.assertion == "worst regret" else ("the loss ", LOSS)
    return Table(rows[0], [row.values() for row in rows], ("Bounds on ", bounded, "."))


def _shares(findings: Sequence[checker.RegionsFinding]) -> Table:
    names = {"within": "optimal", "loses": "not optimal", "open": "left open", "outside": "outside the domain"}
    volumes = {name: sum((f.volumes.get(mark, 0) for f in findings), Fraction(0)) for mark, name in names.items()}
    note = "A share is of the box of the symbols' ranges. An unbounded range is first mapped to a bounded one."
    caption = f"The {sum(found.leaves for found in findings):,} regions of the certificate."
    return Table(["regions marked", "share"], [[n, decimal(v)] for n, v in volumes.items()], caption, notes=[note])


def _parameters(wording: Wording) -> list[list[Cell]]:
    bandit = wording.bandit
    if wording.witness and wording.symbols:
        return [[wording.symbol(place), value] for place, value in enumerate(wording.witness.point.values())]
    rows: list[list[Cell]] = []
    if bandit.kind == "feldman":
        rows += [[ALPHA, bandit.rates[0]], [BETA, bandit.rates[1]]]
        if bandit.arms == 2:
            return [*rows, [XI, wording.prior[0]]]
    return rows if bandit.kind == "beta" else [*rows, ["prior", joined(wording.prior)]]


def _counterexample(parameters: list[list[Cell]], n: int, k: Cell, value: Cell, better_value: Cell) -> Table:
    rows = [*parameters, [N, n]]
    if k is not None:
        rows.append([K, k])
    rows += [["value of the strategy", value], ["value of the better strategy", better_value]]
    return Table(["quantity", "value"], rows, "A counterexample.")


def witness_table(found: Witness) -> Table:
    """A counterexample apart from any certificate."""
    table = _counterexample(list(map(list, found.point.items())), found.n, found.k, found.value, found.better_value)
    table.notes.append(bandit_note(found.bandit))
    return table


def model(wording: Wording) -> dict[str, Table]:
    """The parts of the claim that are given as tables, by name."""
    claim: Any = wording.claim
    tables = {}
    if wording.bandit.kind == "hypotheses":
        caption = "The bandit: the chance of each outcome under each hypothesis."
        tables["bandit"] = laws_table(wording.bandit.payoffs, wording.laws, wording.prior, caption)
    if claim.utility == "table":
        rows = [[x, wording.value(claim.table[x])] for x in sorted(claim.table)]
        tables["utility"] = Table([letter("x"), formula(PHI, "(x)")], rows, "The utility.")
    if claim.utility == "reward":
        rows = [[list(counts), wording.value(reward)] for counts, reward in claim.rewards.items()]
        caption = "The reward. The counts are of each arm's payoffs in turn, from the least."
        if len(rows) > MAX_PLAN_ROWS:
            caption += f" These are the first {MAX_PLAN_ROWS} of the certificate's {len(rows):,} rows."
        tables["reward"] = Table(["counts", "reward"], rows[:MAX_PLAN_ROWS], caption)
    return tables


def obligations(claim: checker.Claim, depth: int | None) -> dict[str, Table]:
    """For a proof by cells, a table for each order of the rates with its first obligations written out."""
    arms = claim.bandit.arms
    if depth is None:
        depth = 3 if arms == 2 else 1
    depth = min(depth, claim.horizon)
    if claim.evidence != "cells" or claim.utility != "thresholds" or not depth:
        return {}
    from ..formulas.written_obligations import written_obligations

    limit = MAX_WRITTEN_OBLIGATIONS[min(arms, max(MAX_WRITTEN_OBLIGATIONS))]
    within_limit("detail", depth, limit, f"a table of obligations with {arms} arms")
    tables = {}
    for name, order in zip(["obligations", "reversed"], checked_orders(claim), strict=False):
        columns: list[Cell] = [N, K, "region", letter("P"), letter("A")]
        rows = []
        for row in sorted(written_obligations(arms, depth, order), key=lambda row: (row.n, row.k)):
            region = joined(test.relation for test in row.region) or "everywhere"
            rows.append([row.n, row.k, region, row.high_first, row.difference])
            if arms > 2:
                rows[-1].insert(2, row.place + 1)
        if arms > 2:
            columns.insert(2, letter("i"))
        tables[name] = Table(columns, rows, _obligations_caption(arms, order, depth), notes=[_legend(arms, order)])
    return tables


def _obligations_caption(arms: int, order: int, depth: int) -> Cell:
    low, high = rates(order)
    sign = r" \geq " if order > 0 else r" \leq "
    chamber = rf"\xi{sign}1/2" if arms == 2 else sign.join([r"\xi_1", r"\cdots", rf"\xi_{{{arms}}}"])
    return prose(rf"The obligations for $n \leq {depth}$, where $0 < {low} < {high} < 1$ and ${chamber}$.")


def _legend(arms: int, order: int) -> Cell:
    low, high = rates(order)
    own, other = ("X", "Y") if arms == 2 else ("the $i$-th arm", "the next arm")
    first, second = (own, other) if order > 0 else (other, own)
    return prose(
        rf"""A region is a union of cells. In it, under ${"H_1" if arms == 2 else "H_i"}$, pulling {first} and then
        playing myopically gives at least $k$ wins with probability $P$, and pulling {second} first gives $P - A$. Here
        $a = {low}$, $b = {high} - {low}$ and $c = 1 - {high}$. To verify a row, follow both strategies through the
        $2^n$ sequences of outcomes, and add up the chances of those with at least $k$ wins."""
    )


def better_plan(found: checker.WitnessFinding) -> Table:
    """The better strategy's pull after each history, as far as that fits a page or two."""
    payoffs = found.bandit.payoffs
    names = [arm_name(arm, len(payoffs)) for arm in range(len(payoffs))]
    steps = [[(arm, chance, following) for arm, (chance, following) in node.items()] for node in found.better]
    rows: list[list[Cell]] = []
    for time, level in enumerate(histories(steps, tuple((0,) * len(row) for row in payoffs))):
        planned = [(branch.history, steps[branch.node]) for branch in level if branch.node is not None]
        if time == found.pulls:
            break
        if len(rows) + len(planned) > MAX_PLAN_ROWS:
            return Table(["history", "pull"], rows, f"The first {time} pulls of the better strategy.")
        for history, node in planned:
            events = [f"{names[arm]} {payoff_words(payoffs[arm], payoffs[arm][outcome])}" for arm, outcome in history]
            pulls = [names[arm] if chance == 1 else (names[arm], " with chance ", chance) for arm, chance, _ in node]
            rows.append([", ".join(events) or "start", joined(pulls)])
    return Table(["history", "pull"], rows, "The better strategy.")
