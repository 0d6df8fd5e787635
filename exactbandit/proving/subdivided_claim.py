"""A claim's horizons, one after another: the search on each, its shards, and what they add up to."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil, inf
from typing import NamedTuple

from gmpy2 import mpq

from ..base.errors import InputError
from ..base.exact import Exact, as_exact, rounded_down
from ..base.progress import progress
from ..regions.subdivision.climb import Climb
from ..regions.subdivision.cut_tree import Node, Path, Subtree, divide
from ..regions.subdivision.estimate import Bound
from ..regions.subdivision.game import Game
from ..regions.subdivision.ground import Ground
from ..regions.subdivision.scope import EMPTY_DOMAIN
from ..regions.subdivision.simplices import Point, Region
from ..regions.subdivision.work import WORK_IN_A_SECOND
from .claim import Claim
from .headers import second_header
from .outcome import Outcome, pack
from .proof import Proof
from .resources import Resources
from .shards import run_shards
from .subdivision_shards import certified, written
from .witnesses import refute_at

ALONE_SECONDS = 2
"""A search that lasts longer is divided into shards."""
SHARDS = 16


class Result(NamedTuple):
    """What a search established on some regions."""

    lines: bytes
    high: Bound
    proved: Fraction
    """The share of the box that lies in the domain and on which the claim holds."""
    counted: Fraction
    """The share that may lie in the domain."""
    point: Point | None = None
    """One at which the claim fails."""


@dataclass(frozen=True)
class Shard:
    pulls: int
    root: int
    path: Path
    region: Region
    share: Fraction
    budget: int


def decide(claim: Claim, resources: Resources) -> Proof:
    header = second_header(claim, "regions")
    if header is None:
        return Proof.undecided("")
    budget, spent, results = int(resources.budget * WORK_IN_A_SECOND), 0, {}
    for n in claim.horizons:
        # A horizon that does not close must leave something for the search for a witness at the later ones.
        allowance = (budget - spent) // (1 if n == claim.horizon else 2)
        results[n], work = _horizon(claim, n, allowance, resources, json.dumps(header))
        spent += work
        if results[n].high == -inf:
            raise InputError(EMPTY_DOMAIN)
        if (point := results[n].point) is not None:
            refutation = refute_at(claim, n, dict(zip(claim.problem.symbols, point, strict=True)))
            if refutation is not None:
                return refutation
    unproved = {n: result for n, result in results.items() if result.high > mpq(claim.within)}
    if unproved:
        return Proof.undecided(_established(unproved))
    return certified(header, b"".join(result.lines for result in results.values()), spent / WORK_IN_A_SECOND, resources)


def _established(unproved: dict[int, Result]) -> str:
    first, high = min(unproved), max(result.high for result in unproved.values())
    sentences = [f"subdivision proves it for n <= {first - 1}." if first > 1 else "subdivision did not close."]
    if all(result.counted for result in unproved.values()):
        share = min(result.proved / result.counted for result in unproved.values())
        percent = rounded_down(100 * share, 2).decimal(5)
        sentences.append(f"At each n it holds on at least {percent}% of the domain's volume.")
    if high < inf:
        sentences.append(f"The loss is nowhere more than {three_digits_above(high)}.")
    if any(result.point for result in unproved.values()):
        sentences.append("It fails at a point that the symbols' own assumptions rule out.")
    else:
        sentences.append("A greater budget may settle it.")
    return " ".join(sentences)


def three_digits_above(positive: mpq) -> str:
    """The least decimal of three significant digits that is at least as great."""
    number, unit = as_exact(positive), Fraction(1)
    while number / unit > 1000:
        unit *= 10
    while number / unit <= 100:
        unit /= 10
    return Exact(ceil(number / unit) * unit).decimal(3)


def _horizon(claim: Claim, n: int, budget: int, resources: Resources, job: str) -> tuple[Result, int]:
    """The result for n pulls, and the work that it took."""
    ground = Ground.of(Game(list(claim.goals(n).values())), exact=not claim.within)
    roots = ground.roots()
    climb = Climb(ground, roots, claim.within)
    alone = ALONE_SECONDS * WORK_IN_A_SECOND
    for _ in progress(climb.steps(budget), f"cutting regions, n = {n}"):
        if alone < climb.work < budget // 2 and climb.waiting >= SHARDS // 2:
            return _in_shards(climb, ground, n, budget, resources, job)
    climb.mark(climb.enough)
    return _result(climb, roots, written(roots, n, climb.work / WORK_IN_A_SECOND)), climb.work


def _result(climb: Climb, nodes: Sequence[Node], lines: bytes) -> Result:
    leaves = [leaf for node in nodes for leaf in node.leaves()]
    counted = [leaf for leaf in leaves if leaf not in climb.outside]
    proved = [leaf for leaf in counted if leaf.mark == "within" and leaf not in climb.straddling]
    point = climb.simplest_point(lambda loss: mpq(loss) > climb.enough)[0] if climb.refuted else None
    high = max(climb.uppers[leaf] for leaf in leaves)
    return Result(lines, high, _volume(proved), _volume(counted), point)


def _volume(leaves: Sequence[Node]) -> Fraction:
    return sum((leaf.share for leaf in leaves), Fraction(0))


def _in_shards(climb: Climb, ground: Ground, n: int, budget: int, resources: Resources, job: str) -> tuple[Result, int]:
    """Search the open subtrees apart. What one does not need of the budget goes to the rest, which start again."""
    climb.mark(climb.enough)
    subtrees = divide(climb.roots, lambda leaf: leaf.mark == "open", -(-climb.waiting // SHARDS))
    results = [_result(climb, [subtree.node], pack(subtree.written(n))) for subtree in subtrees]
    spent, last = climb.work, 0
    work = partial(_search, ground, as_exact(climb.enough))
    while places := [place for place, result in enumerate(results) if result.high > climb.enough]:
        each = (budget - spent) // len(places)
        if each <= 2 * last:
            break
        chosen = [subtrees[place] for place in places]
        shards = [Shard(n, s.root, s.path, s.node.region, s.node.share, each) for s in chosen]
        outcomes = run_shards(work, shards, resources, job, f"proving n = {n}", climb.memory)
        spent, last = spent + sum(outcome.facts["work"] for outcome in outcomes), each
        if outcomes[0].final:
            return _read(outcomes[0])._replace(high=inf, proved=Fraction(0)), spent
        for place, outcome in zip(places, outcomes, strict=True):
            results[place] = _read(outcome)
    lines, highs, proved, counted, _ = zip(*results, strict=True)
    return Result(b"".join(lines), max(highs), sum(proved, Fraction(0)), sum(counted, Fraction(0))), spent


def _search(ground: Ground, within: Fraction, shard: Shard) -> Outcome:
    node = Node(shard.region, shard.share)
    climb = Climb(ground, [node], within)
    for _ in climb.steps(shard.budget):
        pass
    climb.mark(climb.enough)
    lines, high, proved, counted, point = _result(climb, [node], b"")
    if high <= climb.enough:
        lines = pack(Subtree(shard.root, shard.path, node).written(shard.pulls))
    facts = {"high": str(high), "shares": [str(proved), str(counted)], "point": list(map(str, point or ()))}
    return Outcome(lines, facts | {"work": climb.work}, final=point is not None)


def _read(outcome: Outcome) -> Result:
    facts = outcome.facts
    high = float(facts["high"]) if facts["high"].endswith("inf") else mpq(facts["high"])
    proved, counted = map(Fraction, facts["shares"])
    return Result(outcome.packed, high, proved, counted, tuple(map(Fraction, facts["point"])) or None)
