"""Checks an exactbandit certificate:  python checker.py [--workers N] FILE

A large file is shared among the cores, up to 8. Fewer workers need less memory.
Exit status: 0 proved, 1 refuted, 2 could not run, 4 certificate rejected.

This file uses the standard library alone and shares nothing with the prover. All arithmetic is on integers and
fractions. docs/format.md and the pages that it lists specify the rules. For the main theorem, docs/method.md says
why they imply the claim.

Reading guide

    Part 1  Reading a certificate      JSON values, the claim, and `check`, which runs over the file
    Part 2  The main theorem           myopic play on Feldman's bandit, for every rate and prior: `check_cells`
    ------  A referee of the main theorem can stop here. Nothing below is needed to accept it. ------
    Part 3  Other claims               other bandits, strategies and objectives, and symbols; the class `Game`
    Part 4  Claims at a point          Bellman's recursion in fractions: `check_plans`, `check_witness`
    Part 5  One symbol                 the same recursion on piecewise polynomials: `check_line`
    Part 6  Several symbols            the same recursion on Bernstein coefficients: `check_regions`
    Part 7  The statement              what was established, in words
    Part 8  Limits and the command     these refuse a file or share out the work, and accept nothing

A function `rule_x` enforces the rule that the specification calls x. The rules on the form of the file (file,
syntax, model, scope) are enforced as it is read. A call of `limit_x` guards memory and time, and can be skipped.
"""

import gc
import gzip
import hashlib
import json
import os
import re
import sys
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import (
    accumulate,
    combinations,
    combinations_with_replacement,
    count,
    groupby,
    pairwise,
    permutations,
    product,
    zip_longest,
)
from math import comb, factorial, gcd, lcm, prod
from operator import attrgetter, itemgetter
from struct import unpack
from typing import Any, NamedTuple, NoReturn, TypeVar

if sys.version_info < (3, 11):  # noqa: UP036 (an older Python would crash with status 1, which means "refuted")
    print("The checker needs Python 3.11 or later.", file=sys.stderr)
    sys.exit(2)

T = TypeVar("T")
Json = Any  # a value from the file, not yet examined
Value = Any  # a fraction or, from Part 3 on, a polynomial: anything with +, - and *


# ======================================================================================================================
# Part 1. Reading a certificate
# ======================================================================================================================


class CertificateError(Exception):
    """The certificate establishes nothing. The message names the step and the rule."""

    def __init__(self, rule: str, problem: str, step: str = "") -> None:
        super().__init__(rule, problem, step)
        self.rule, self.problem, self.step = rule, problem, step

    def __str__(self) -> str:
        return f"{self.step}rule '{self.rule}': {self.problem}"

    def during(self, step: str) -> "CertificateError":
        return CertificateError(self.rule, self.problem, f"{step}, {self.step}")


def reject(rule: str, problem: str) -> NoReturn:
    raise CertificateError(rule, problem if len(problem) <= 500 else f"{problem[:500]}...") from None


def require(condition: object, rule: str, problem: str) -> None:
    if not condition:
        reject(rule, problem)


# Every value is read through one of the next functions, so an unknown field or a wrong type is a rejection.


def parse(line: str) -> Json:
    def unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        require(len(dict(pairs)) == len(pairs), "syntax", "a field is given twice")
        return dict(pairs)

    limit_line_of_text(line)
    try:
        return json.loads(line, object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        reject("syntax", f"not a line of JSON; it may be cut short or reformatted ({str(error)[:80]})")
    except MemoryError:
        reject("limit", "out of memory")


def fields(value: Json, *names: str) -> list[Json]:
    require(type(value) is dict and set(value) == set(names), "syntax", f"expected the fields {', '.join(names)}")
    return [value[name] for name in names]


def items(value: Json, what: str, length: int | None = None, fewest: int = 1) -> list[Json]:
    if length is None:
        require(type(value) is list and len(value) >= fewest, "syntax", f"{what} must be a list of {fewest} or more")
    else:
        require(type(value) is list and len(value) == length, "syntax", f"{what} must be a list of length {length}")
    return list(value)


def records(value: Json, what: str, width: int) -> Iterator[tuple[int, ...]]:
    """A flat list of integers, taken `width` at a time."""
    fits = type(value) is list and len(value) % width == 0 and set(map(type, value)) <= {int}
    require(fits, "syntax", f"{what} must be a list of integers, {width} to a record")
    return zip(*(value[start::width] for start in range(width)), strict=True)


def whole(value: Json, what: str, least: int = 0) -> int:
    require(type(value) is int and value >= least, "syntax", f"{what} must be an integer, {least} or more")
    return int(value)


def choice(value: Json, what: str, *options: T) -> T:
    if value not in options:
        reject("syntax", f"{what} must be one of {options}")
    return options[options.index(value)]


def kind_of(value: Json, what: str, *options: str) -> str:
    return choice(value.get("kind") if type(value) is dict else None, f"the kind of {what}", *options)


def number(value: Json) -> Fraction:
    match = type(value) is str and re.fullmatch(r"(-?[0-9]+)(?:/([1-9][0-9]*))?", value)
    if not match:
        reject("syntax", 'a number must be a string such as "3" or "-7/10"')
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))  # Decimal has no cap on digits


def numbers(value: Json, what: str, length: int | None = None) -> tuple[Fraction, ...]:
    return tuple(map(number, items(value, what, length)))


@dataclass
class Bandit:
    """Feldman's bandit ("feldman"), finitely many hypotheses ("hypotheses"), or independent arms ("beta")."""

    kind: str
    payoffs: list[tuple[Fraction, ...]]  # by arm and outcome
    hypotheses: int
    prior: tuple[Value, ...] | None  # None stands for every prior
    laws: list[list[tuple[Value, ...]]] = field(default_factory=list)  # by hypothesis, arm and outcome, if all known
    rates: list[Value] = field(default_factory=list)  # Feldman's alpha and beta, where None stands for every rate
    order: str | None = None  # "alpha >= beta" or "alpha <= beta"
    shapes: list[tuple[Value, ...]] = field(default_factory=list)  # by arm: (a, b) of a Beta prior, or () if known

    @property
    def arms(self) -> int:
        return len(self.payoffs)

    def orders(self) -> list[int]:
        """The signs of alpha - beta that the claim covers, apart from 0."""
        if self.order:
            return [1 if self.order == "alpha >= beta" else -1]
        alpha, beta = ((0, 1) if rate is None else (rate, rate) for rate in self.rates)  # the range of each
        signs = []
        if max(alpha) > min(beta):
            signs.append(1)
        if min(alpha) < max(beta):
            signs.append(-1)
        return signs


LOSS_OR_WIN = Fraction(0), Fraction(1)  # the payoffs of a Bernoulli arm
TIES = "first", "last", "even"


def meets(value: Value, strict: bool) -> bool:
    """Whether a condition with this value holds: it is at least 0 or, if `strict`, above 0."""
    return bool(value > 0 if strict else value >= 0)


class Claim:
    """The first line, in version 1: for each n up to the horizon, the strategy maximises the expected utility.

    Version 2 is the subclass `WideClaim`, in Part 3.
    """

    version = 1
    shortest = 1  # the least n that the claim is about
    loss = Fraction(0)  # how far the strategy may fall short of the best
    opening: tuple[int, ...] = ()  # arms that are pulled before the strategy takes over

    def __init__(self, line: str) -> None:
        names = "format", "version", "bandit", "strategy", "utility", "fund", "horizon", "evidence"
        _, _, bandit, strategy, utility, fund, horizon, evidence = fields(parse(line), *names)
        self.horizon, self.fund = whole(horizon, "the horizon"), number(fund)
        limit_horizon(self.horizon)
        self.evidence = choice(evidence, "the evidence", "cells", "plans", "witness")
        self.assertion = {"cells": "at most", "plans": "at most", "witness": "exceeds"}[self.evidence]
        self.bandit = self.read_bandit(bandit)
        self.read_strategy(strategy)
        self.read_utility(utility)
        if self.evidence == "cells":
            require(self.bandit.kind == "feldman" and self.strategy != "table", "scope", "cells cannot prove this")
        if self.evidence == "plans":
            require(None not in self.bandit.rates, "scope", "plans need numbers for the rates")
            require(self.bandit.prior or self.bandit.hypotheses == 2, "scope", "an open prior needs two hypotheses")

    @property
    def verdict(self) -> str:
        return VERDICTS[self.assertion]

    # Version 2, where a parameter may be a polynomial, has its own forms of the next three.

    def parameter(self, value: Json) -> Value:
        return number(value)

    def left_open(self, value: Json) -> bool:
        """Whether a rate or a prior is left to take every value."""
        return value is None

    def demand(self, value: Value, problem: str, strict: bool = False) -> None:
        """A condition without which the model means nothing."""
        require(meets(value, strict), "model", problem)

    def chance(self, value: Json, what: str) -> Value:
        chance = self.parameter(value)
        self.demand(chance, f"{what} is below 0")
        self.demand(1 - chance, f"{what} is above 1")
        return chance

    def distribution(self, value: Json, what: str, length: int) -> tuple[Value, ...]:
        law = tuple(map(self.parameter, items(value, what, length)))
        limit_sum(law)
        for chance in law:
            self.demand(chance, f"{what} must be nonnegative")
        require(not sum(law) - 1, "model", f"{what} must sum to 1")
        return law

    def read_prior(self, value: Json, hypotheses: int) -> tuple[Value, ...] | None:
        return None if self.left_open(value) else self.distribution(value, "the prior", hypotheses)

    def read_bandit(self, value: Json) -> Bandit:
        """Feldman's bandit: under hypothesis h, arm h wins at rate alpha and the others at rate beta."""
        if kind_of(value, "bandit", "feldman", "hypotheses", "beta") != "feldman":
            return read_other_bandit(self, value)
        _, arms, *given, prior, order = fields(value, "kind", "arms", "alpha", "beta", "prior", "order")
        limit_arms(whole(arms, "arms", 2))
        alpha, beta = (None if self.left_open(rate) else self.chance(rate, "a rate") for rate in given)
        bandit = Bandit("feldman", [LOSS_OR_WIN] * arms, arms, self.read_prior(prior, arms), rates=[alpha, beta])
        bandit.order = choice(order, "order", None, "alpha >= beta", "alpha <= beta")
        if alpha is not None and beta is not None:
            if order:
                self.demand(alpha - beta if order == "alpha >= beta" else beta - alpha, f"not {order}")
            odd, usual = (1 - alpha, alpha), (1 - beta, beta)
            bandit.laws = [[odd if arm == h else usual for arm in range(arms)] for h in range(arms)]
        return bandit

    def read_strategy(self, value: Json) -> None:
        self.strategy = kind_of(value, "strategy", "myopic", "likeliest", "table")
        if self.strategy == "table":
            fields(value, "kind")
        else:
            self.ties = choice(fields(value, "kind", "ties")[1], "ties", *TIES)
        paired = self.bandit.kind != "beta" and self.bandit.hypotheses == self.bandit.arms
        require(paired or self.strategy != "likeliest", "model", "likeliest needs one hypothesis for each arm")

    def read_utility(self, value: Json) -> None:
        self.utility = kind_of(value, "utility", "thresholds", "total", "at least", "table")
        if self.utility == "at least":
            self.threshold = number(fields(value, "kind", "k")[1])
        elif self.utility == "table":
            rows = [items(row, "a row", 2) for row in items(fields(value, "kind", "values")[1], "values")]
            self.table = {number(x): self.parameter(phi) for x, phi in rows}
            require(len(self.table) == len(rows), "model", "the utility table lists a total twice")
        else:
            fields(value, "kind")

    def phi(self, total: Fraction | int) -> Value:
        """The utility of a total payoff, for the kinds "total", "at least" and "table"."""
        wealth = self.fund + total
        if self.utility == "total":
            return wealth
        if self.utility == "at least":
            return Fraction(wealth >= self.threshold)
        require(wealth in self.table, "model", "the utility table lacks a total")
        return self.table[wealth]


# The verdict follows from what is asserted, and never from the kind of evidence. Version 1 has the first and the last.
VERDICTS = {
    "at most": "proved",
    "worst case": "proved",
    "worst regret": "proved",
    "map": "proved",
    "exceeds": "refuted",
}


def read_claim(line: str) -> Claim:
    require(line, "file", "it is empty")
    value = parse(line)
    ours = type(value) is dict and value.get("format") == "exactbandit certificate"
    require(ours, "file", "this is not an exactbandit certificate")
    version = value.get("version")
    require(type(version) is int and version in (1, 2), "file", "this checker reads versions 1 and 2")
    return Claim(line) if version == 1 else WideClaim(line)


Mark = tuple[object, ...]


@dataclass
class Finding:
    """What one shard establishes. The cases of a claim stand in a row, and it covers those from `start` to `end`."""

    start: Mark
    end: Mark


class Evidence(NamedTuple):
    """A kind of evidence: how a shard is checked, and the marks between which the shards must cover everything."""

    check: Callable[[Any, Json], Finding]
    ends: Callable[[Any], tuple[Mark, Mark]]


EVIDENCE: dict[str, Evidence] = {}  # each later part adds its own


@dataclass
class Report:
    """An accepted certificate."""

    claim: Claim
    findings: list[Finding]
    sha256: str  # of the unpacked text, with line ends as LF

    @property
    def sentence(self) -> "Sentence":
        return sentence(self.claim, self.findings)

    @property
    def statement(self) -> str:
        return plain(self.sentence)


def lines(file: Any, digest: Any) -> Iterator[str]:
    try:
        with gzip.open(file, "rt", encoding="utf-8-sig") as text:
            while line := text.readline(MAX_LINE + 1):
                require(len(line) <= MAX_LINE, "limit", f"a line is longer than {MAX_LINE} characters")
                require(not line.isspace(), "file", "it has a blank line; remove it")
                require("\0" not in line, "file", "it is not UTF-8; it may be UTF-16, or an archive")
                digest.update(line.encode())
                yield line
    except gzip.BadGzipFile as error:
        reject("file", f"not sound gzip ({error}); if it was unpacked, gzip it again")
    except (EOFError, zlib.error, UnicodeError) as error:
        reject("file", f"it is cut short, damaged or not UTF-8 ({error})")


def check_shard(claim: Claim, numbered: tuple[int, str]) -> Finding:
    place, line = numbered
    try:
        return EVIDENCE[claim.evidence].check(claim, parse(line))
    except CertificateError as error:
        raise error.during(f"shard {place}") from None
    except MemoryError:
        raise CertificateError("limit", "out of memory").during(f"shard {place}") from None


def rule_shards(findings: Iterable[Finding], first: Mark, last: Mark) -> list[Finding]:
    """The shards follow one another without a gap, from the first mark to the last."""
    accepted, reached = [], first
    for place, finding in enumerate(findings, 1):
        require(finding.start == reached, "shards", f"shard {place} does not start where the last one ended")
        accepted.append(finding)
        reached = finding.end
    require(reached == last, "shards", "the shards stop short of covering the claim")
    return accepted


def check(file: Any, run: Callable[..., Iterable[Finding]] = map) -> Report:
    """Check a path or a binary file, as a stream. `run` is `map`, or a parallel map that keeps the order."""
    digest = hashlib.sha256()
    stream = lines(file, digest)
    claim = read_claim(next(stream, ""))
    findings = run(partial(check_shard, claim), enumerate(stream, 1))
    accepted = rule_shards(findings, *EVIDENCE[claim.evidence].ends(claim))
    return Report(claim, accepted, digest.hexdigest())


# ======================================================================================================================
# Part 2. The main theorem: evidence by cells
#
# The index of an arm is plus or minus the log of the weight of the hypothesis that makes it the odd arm, so that the
# strategy pulls the arm of greatest index. A pull moves that arm's index up by rho or down by sigma, and no other.
# Arms are named by their place in the order of the indices, so arm 0 leads. A point is (indices, rho, sigma).
#
# The certificate cuts the points into cones, on each of which the strategy is one fixed tree of pulls. The checker
#   1. follows the cuts, and confirms that each tree pulls the leading arm throughout  (split, order, successor, cover)
#   2. works out each tree's chance of each threshold, as a polynomial, and compares   (sign)
#
# It is the rule ORDER, and not the signs, that ties the proof to myopic play. The signs would be right for some bad
# strategies too, such as staying with one arm for ever. They show that starting on the higher of two neighbouring
# arms is no worse than starting on the lower, given that what follows is optimal; and what follows is optimal, by
# induction on the pulls left, only because rule order has shown it to be the strategy itself.
# ======================================================================================================================

Ray = tuple[tuple[int, ...], int, int]  # a point with integer coordinates
Wall = tuple[int, ...]  # (i, j, a, b) stands for index[i] - index[j] + a rho + b sigma >= 0


class Step:
    """One arm's index goes up or down, and the arm then takes the place `rank` among the others."""

    def __init__(self, arms: int, arm: int, up: bool, rank: int) -> None:
        self.arm, self.rank = arm, rank
        self.old_place = [other for other in range(arms) if other != arm]
        self.old_place.insert(rank, arm)
        self.new_place = [self.old_place.index(old) for old in range(arms)]
        self.rho, self.sigma = (1, 0) if up else (0, -1)
        # The other arms keep their order, so all are in order if the pulled arm is, against its neighbours.
        self.in_order = [self.before((i, i + 1, 0, 0)) for i in (rank - 1, rank) if 0 <= i < arms - 1]

    def before(self, wall: Wall) -> Wall:
        """The wall that a point obeys exactly when it obeys the given one after this step."""
        i, j, a, b = wall
        moved = (i == self.rank) - (j == self.rank)
        return self.old_place[i], self.old_place[j], a + moved * self.rho, b + moved * self.sigma


Landing = tuple[Step, int]  # a step, and the cell of the play to which it leads


class Cell:
    """A closed cone: the part of its parent that obeys `wall`, and also the span of its rays.

    With each ray goes a set of bits, one for each wall of the cone on which the ray lies.
    """

    __slots__ = ("landings", "parent", "rays", "wall", "walls")

    def __init__(self, rays: dict[Ray, int], parent: "Cell | None", wall: Wall, moves: int = 0) -> None:
        self.rays, self.parent, self.wall = rays, parent, wall
        self.walls: int = parent.walls + 1 if parent else len(rays)
        # A landing that is right for a cone is right for any part of it.
        self.landings: list[Landing | None] = parent.landings.copy() if parent else [None] * moves

    def obeys(self, wall: Wall) -> bool:
        """Whether the whole cone lies on the wall's good side, which is so if its rays do."""
        i, j, a, b = wall
        for index, rho, sigma in self.rays:  # noqa: SIM110 (a loop is twice as quick as `all`)
            if index[i] - index[j] + a * rho + b * sigma < 0:
                return False
        return True


class Partition:
    """Cells that cover the root: the points with sorted indices, and with rho / sigma between the shard's ratios.

    The root is cell 0, and a cell only ever gives way to its two halves. So the whole cells always cover the root.
    """

    def __init__(self, arms: int, ratios: list[tuple[int, ...]], pulled: list[int]) -> None:
        rays = [((1,) * lead + (0,) * (arms - lead), 0, 0) for lead in range(1, arms)]
        rays += [((0,) * arms, rho, sigma) for rho, sigma in ratios]
        every_wall = (1 << len(rays)) - 1  # the root is a simplex: each ray is on every wall but one
        moves = [(arm, up) for arm in pulled for up in (True, False)]
        self.arms = arms
        self.steps = [[Step(arms, arm, up, rank) for rank in range(arms)] for arm, up in moves]
        self.cells = [Cell({ray: every_wall - (1 << k) for k, ray in enumerate(rays)}, None, (), len(moves))]
        self.whole = {0: self.cells[0]}


def rule_split(partition: Partition, name: int, wall: Wall, n: int) -> None:
    """A whole cell gives way to its halves on the two sides of a wall."""
    i, j, a, b = wall
    if name not in partition.whole:
        reject("split", f"there is no whole cell {name}")
    if not (0 <= i < partition.arms and 0 <= j < partition.arms and abs(a) + abs(b) <= n):
        reject("split", f"no wall {wall}")
    cell = partition.whole.pop(name)
    above, below, on_wall, new_bit = [], [], {}, 1 << cell.walls
    for ray, bits in cell.rays.items():
        index, rho, sigma = ray
        height = index[i] - index[j] + a * rho + b * sigma
        if height > 0:
            above.append((ray, bits, height))
        elif height < 0:
            below.append((ray, bits, -height))
        else:
            on_wall[ray] = bits | new_bit
    if not (above and below):
        reject("split", f"the wall {wall} does not cut cell {name}")
    # Each half keeps the rays on its side or on the wall, and gains one wherever the wall crosses an edge.
    for (high, high_bits, height), (low, low_bits, depth) in product(above, below):
        # Two rays span an edge exactly when no third lies on all the walls that they share. The cone has arms + 1
        # dimensions and an edge has 2, so that takes arms - 1 walls or more.
        shared = high_bits & low_bits
        enough = shared.bit_count() >= partition.arms - 1
        if enough and [bits & shared for bits in cell.rays.values()].count(shared) == 2:
            on_wall[mixed(high, depth, low, height)] = shared | new_bit
    for kept, side in (above, wall), (below, (j, i, -a, -b)):
        half = Cell({ray: bits for ray, bits, _ in kept} | on_wall, cell, side)
        partition.whole[len(partition.cells)] = half
        partition.cells.append(half)


def mixed(one: Ray, c: int, other: Ray, d: int) -> Ray:
    """c times one ray plus d times the other, in lowest terms."""
    index = [c * x + d * y for x, y in zip(one[0], other[0], strict=True)]
    rho, sigma = c * one[1] + d * other[1], c * one[2] + d * other[2]
    divisor = gcd(*index, rho, sigma)
    return tuple([x // divisor for x in index]), rho // divisor, sigma // divisor


def rule_order(cell: Cell, step: Step) -> None:
    """After the step the indices are in order, on all of the cell. So the next pull, of arm 0, is of a leader."""
    for wall in step.in_order:
        if not cell.obeys(wall):
            reject("order", f"after its move, arm {step.arm} has not rank {step.rank} on all of a cell")


def rule_successor(cell: Cell, step: Step, target: Cell, known: Cell) -> None:
    """The step takes the cell into the target, given that it takes it into `known`.

    A cell is the part of the root that obeys its own wall and its ancestors'. Those of `known` need no second look.
    """
    while target is not known and target.parent:
        if not cell.obeys(step.before(target.wall)):
            reject("successor", f"a move of arm {step.arm} does not take a cell into its target")
        target = target.parent


def land(partition: Partition, play: Partition, name: int, move: int, rank: int, target: int) -> None:
    """Set a cell's landing for one move. Every landing that a cell holds has passed both rules here."""
    exists = name in partition.whole and 0 <= move < len(partition.steps) and 0 <= rank < partition.arms
    if not (exists and 0 <= target < len(play.cells)):
        reject("successor", f"a landing of cell {name} dangles")
    cell, step = partition.whole[name], partition.steps[move][rank]
    earlier = cell.landings[move]
    if earlier and earlier[0] is step:
        known = earlier[1]  # the same step has passed both rules already, for an older target
    else:
        rule_order(cell, step)
        known = 0  # with its indices in order, and rho and sigma unchanged, the image is in the root
    rule_successor(cell, step, play.cells[target], play.cells[known])
    cell.landings[move] = step, target


Landings = dict[int, Any]  # for each whole cell, its landing for each move


def rule_cover(partition: Partition, targets: set[int]) -> Landings:
    """Each whole cell has a landing for each move, in one of the targets: the whole cells of the play a level below."""
    for name, cell in partition.whole.items():
        for landing in cell.landings:
            if landing is None or landing[1] not in targets:
                reject("cover", f"cell {name} has no whole successor for move {cell.landings.index(landing)}")
    return {name: tuple(cell.landings) for name, cell in partition.whole.items()}


def check_geometry(claim: Claim, ratios: list[tuple[int, ...]], levels: Json) -> list[list[Landings]]:
    """For n = 1, 2, ... pulls left, the landings of each partition.

    Partition i is the contest of arms i and i + 1, in which either may be pulled first. The last partition is the
    play, in which arm 0 is pulled. Every landing leads into the play, with one pull fewer left.
    """
    arms, horizon = claim.bandit.arms, claim.horizon
    play = Partition(arms, ratios, [0])
    partitions = [*(Partition(arms, ratios, [i, i + 1]) for i in range(arms - 1)), play]
    # Nothing follows the last pull, so there any landing will do.
    found: list[list[Landings]] = [[{0: [(steps[0], 0) for steps in each.steps]} for each in partitions]]
    for n, level in enumerate(items(levels, "levels", max(horizon - 1, 0)), 2):
        targets = set(play.whole)
        found.append([])
        for i, changes in enumerate(items(level, "a level", arms if n < horizon else arms - 1)):
            try:
                splits, landings = fields(changes, "splits", "landings")
                for record in records(splits, "splits", 5):
                    rule_split(partitions[i], record[0], record[1:], n)
                for record in records(landings, "landings", 4):
                    land(partitions[i], play, *record)
                found[-1].append(rule_cover(partitions[i], targets))
            except CertificateError as error:
                raise error.during(f"level {n}, partition {i}") from None
    return found[:horizon]


def numbering() -> defaultdict[Any, int]:
    """A dictionary that gives each new key the next number, from 0."""
    return defaultdict(count().__next__)


Picker = Callable[[Sequence[int]], Sequence[int]]


def picker(places: Sequence[int]) -> Picker:
    """The function that takes the entries at these places from a list."""
    return itemgetter(*places) if len(places) > 1 else lambda entries: [entries[place] for place in places]


class Trees:
    """The trees with n pulls left, each under one hypothesis, which is named by the place of its odd arm.

    A tree is a first pull, and then a play of n - 1 pulls after a win and another after a loss.
    A play is (a cell of the play, the place of the odd arm). `plays` lists those that the level above leads to.

    Trees are numbered, and so are the `next_plays` that they lead to. From a list with an entry for each tree,
    `of_plays` picks those of the plays. From a list with an entry for each next play, `after_win` and `after_loss`
    pick the one that follows each tree.

    In the contest of arms i and i + 1, arm i is the odd one. For its cells, `contests` has three pickers: of the tree
    that starts on arm i, and of the plays that follow a win and a loss on arm i + 1.
    """

    def __init__(self, level: list[Landings], arms: int, plays: Iterable[tuple[int, int]], win_is_up: bool) -> None:
        trees, self.next_plays = numbering(), numbering()
        win, loss = (0, 1) if win_is_up else (1, 0)  # the moves of an arm

        def after(landing: Landing, odd: int) -> int:
            step, cell = landing
            return self.next_plays[cell, step.new_place[odd]]

        def tree(landings: Sequence[Landing], on_odd: bool, odd: int) -> int:
            return trees[on_odd, after(landings[win], odd), after(landings[loss], odd)]

        self.contests = [
            (
                picker([tree(landings, True, i) for landings in contest.values()]),
                picker([after(landings[2 + win], i) for landings in contest.values()]),
                picker([after(landings[2 + loss], i) for landings in contest.values()]),
            )
            for i, contest in enumerate(level[: arms - 1])
        ]
        self.of_plays = picker([tree(level[-1][cell], odd == 0, odd) for cell, odd in plays])
        self.starts_on_odd, won, lost = zip(*trees, strict=True)
        self.after_win, self.after_loss = picker(won), picker(lost)


def link(landings: list[list[Landings]], arms: int, win_is_up: bool) -> list[Trees]:
    """The trees for n = 1, 2, ... pulls left: those of the contests, and all that they lead to."""
    levels: list[Trees] = []
    for level in reversed(landings):
        levels.insert(0, Trees(level, arms, levels[0].next_plays if levels else (), win_is_up))
    return levels


Form = int  # a polynomial, packed into lanes of bits


class Race:
    """The chance of p wins before q losses, which is that of p wins or more in n = p + q - 1 pulls.

    Let a be the high rate and b the low one, and put t = a / b and s = (1 - a) / (1 - b). A tree's chance is

        (the chance if every pull had the low rate)  +  (a - b) b^(p - 1) (1 - b)^(q - 1) F(t, s),

    for a polynomial F, which is 0 once p or q is. The first term gains C(n - 1, p - 1) b^(p - 1) (1 - b)^(q - 1) from
    a win in place of a loss, since that matters when the other pulls win just p - 1 times. So, by the first pull,

        F = F_won + F_lost                           at the low rate,
        F = t F_won + s F_lost + C(n - 1, p - 1)     at the high rate.

    By induction F has degree below p in t and below q in s and, with Pascal's rule, coefficients from 0 to
    C(n - 1, p - 1). It is held as one integer, its value at t = 2^lane and s = 2^row. That gives each coefficient a
    lane of bits to itself, whose top bit it does not reach.
    """

    def __init__(self, p: int, q: int, horizon: int) -> None:
        self.p, self.q = p, q
        self.lane = comb(horizon - 1, horizon // 2).bit_length() + 1
        lanes = (p + 7) // 8 * 8  # p or more. So a row is whole bytes, and seldom differs from one p to the next.
        self.row = lanes * self.lane
        self.gain = comb(p + q - 2, p - 1)
        self.top_bits = top_bits(self.lane, lanes * q)

    def pull(self, high: bool, won: Form, lost: Form) -> Form:
        if high:
            return ((won << self.lane) + (lost << self.row)) | self.gain  # the lowest lane is empty, so this adds
        return won + lost

    def widened(self, form: Form, row: int) -> Form:
        """The same polynomial, moved from q shorter rows to this race's."""
        rows = unpack(f"{row // 8}s" * self.q, form.to_bytes(row // 8 * self.q, "little"))
        return int.from_bytes(bytes((self.row - row) // 8).join(rows), "little")

    def has_negative_coefficient(self, difference: Form) -> bool:
        """Whether the difference of two chances has one, in x = b, d = a - b and y = 1 - a, given that of their F.

        A term t^i s^j stands for d (x + d)^i x^(p - 1 - i) y^j (d + y)^(q - 1 - j), which has none. So it is enough
        that the difference of the F has none, and then every top bit is clear. Otherwise the lowest lane with a
        negative one lends nothing to those below and borrows from the one above, which sets its top bit.
        """
        return difference & self.top_bits != 0 and min(self.expanded(difference).values()) < 0

    def expanded(self, difference: Form) -> Counter[tuple[int, int]]:
        """The coefficients in x, d and y, by the powers of x and y."""
        raised, half = difference + self.top_bits, 1 << self.lane - 1  # each lane holds its coefficient plus `half`
        terms: Counter[tuple[int, int]] = Counter()
        for i, j in product(range(self.p), range(self.q)):
            c = (raised >> self.lane * i + self.row * j) % (2 * half) - half
            for k, m in product(range(i + 1), range(self.q - j)):
                terms[self.p - 1 - k, j + m] += c * comb(i, k) * comb(self.q - 1 - j, m)
        return terms


def top_bits(lane: int, lanes: int) -> int:
    """The integer with the top bit of each lane set."""
    return int("1".ljust(lane, "0") * lanes, 2)


class Values(NamedTuple):
    """The F of the k-th play, or tree, is forms[labels[k]]. Many have the same."""

    labels: Sequence[int]
    forms: list[Form]


def tree_values(race: Race, trees: Trees, won: Values, lost: Values, odd_is_high: bool) -> Values:
    """The values of the trees, from those of the plays that follow a win and a loss.

    Trees that start alike, and go on to the same two forms, share a label and are worked out once.
    """
    distinct = numbering()
    keys = zip(trees.starts_on_odd, trees.after_win(won.labels), trees.after_loss(lost.labels), strict=True)
    labels = list(map(distinct.__getitem__, keys))
    return Values(labels, [race.pull(odd == odd_is_high, won.forms[w], lost.forms[k]) for odd, w, k in distinct])


def rule_sign(race: Race, trees: Trees, values: Values, won: Values, lost: Values, odd_is_high: bool) -> int:
    """In each cell of each contest, starting on the high rate beats starting on the low one, in every coefficient.

    Returns the number of these obligations. Cells with the same labels share one.
    """
    obligations = 0
    for on_odd, after_win, after_loss in trees.contests:
        keys = zip(on_odd(values.labels), after_win(won.labels), after_loss(lost.labels), strict=True)
        distinct = dict.fromkeys(keys)
        for label, w, k in distinct:
            odd, other = values.forms[label], race.pull(not odd_is_high, won.forms[w], lost.forms[k])
            if race.has_negative_coefficient(odd - other if odd_is_high else other - odd):
                raise CertificateError("sign", "a coefficient is negative", f"{race.p} wins before {race.q} losses, ")
        obligations += len(distinct)
    return obligations


def check_races(levels: list[Trees], thresholds: Sequence[int], odd_is_high: bool) -> Counter[tuple[int, int]]:
    """Apply rule sign to every race that can arise on the way to one of the thresholds. Counts by (n, p)."""
    horizon = len(levels)
    obligations: Counter[tuple[int, int]] = Counter()
    plays: dict[int, tuple[Race, Values]] = {}  # for each q, those of the greatest p so far
    for p in range(1, max(thresholds, default=0) + 1):
        for q in range(1, horizon + 2 - max(p, min(thresholds))):
            race, trees = Race(p, q, horizon), levels[p + q - 2]
            won = lost = Values([0] * len(trees.next_plays), [0])  # where the race is over
            if p > 1:
                earlier, won = plays[q]
                if earlier.row < race.row:
                    won = Values(won.labels, [race.widened(form, earlier.row) for form in won.forms])
            if q > 1:
                _, lost = plays[q - 1]
            values = tree_values(race, trees, won, lost, odd_is_high)
            obligations[p + q - 1, p] = rule_sign(race, trees, values, won, lost, odd_is_high)
            plays[q] = race, Values(trees.of_plays(values.labels), values.forms)
    return obligations


def utility_steps(claim: Claim) -> dict[int, Fraction]:
    """What the k-th win adds to the utility, where that is not 0. So the utility is a mix of these thresholds k."""
    if claim.utility == "thresholds":
        return dict.fromkeys(range(1, claim.horizon + 1), Fraction(1))
    values = [claim.phi(wins) for wins in range(claim.horizon + 1)]
    limit_utility(values)
    return {k: new - old for k, (old, new) in enumerate(pairwise(values), 1) if new != old}


def rule_sign_of_steps(steps: dict[int, Fraction], win_is_up: bool) -> None:
    """If a win raises the index, the leader is likeliest to win, so a win must not hurt. Else it must not help."""
    for k, step in steps.items():
        require((step > 0) == win_is_up, "sign", f"the utility moves the wrong way at win {k}")


@dataclass
class CellsFinding(Finding):
    cells: list[int]  # of all the contests, for n = 1, 2, ...
    obligations: Counter[tuple[int, int]]  # by (n, k)


def check_cells(claim: Claim, shard: Json) -> CellsFinding:
    """One range of rho / sigma, from the first of the shard's ratios to the second."""
    arms = claim.bandit.arms
    ends, levels = fields(shard, "ratios", "levels")
    ratios = [tuple(whole(part, "a ratio") for part in items(end, "a ratio", 2)) for end in items(ends, "ratios", 2)]
    limit_cells(claim, ratios)
    (rho, sigma), (next_rho, next_sigma) = ratios
    require(rho * next_sigma < next_rho * sigma, "shards", "the ratios do not increase")
    steps, orders = utility_steps(claim), claim.bandit.orders()
    if arms == 2 and claim.strategy == "myopic":
        orders = orders[:1]  # swapping the two hypotheses gives the other order
    landings = check_geometry(claim, ratios, levels)
    trees = cache(partial(link, landings, arms))
    obligations: Counter[tuple[int, int]] = Counter()
    for order in orders:
        win_is_up = claim.strategy == "myopic" or order > 0
        rule_sign_of_steps(steps, win_is_up)
        obligations += check_races(trees(win_is_up), list(steps), odd_is_high=order > 0)
    cells = [sum(map(len, level[: arms - 1])) for level in landings]
    return CellsFinding(ratios[0], ratios[1], cells, obligations)


EVIDENCE["cells"] = Evidence(check_cells, lambda _: ((0, 1), (1, 0)))  # rho / sigma runs from 0 to infinity

# The main theorem ends here.


# ======================================================================================================================
# Part 3. Other claims: bandits, strategies, objectives and symbols
# ======================================================================================================================

Counts = tuple[tuple[int, ...], ...]  # how often each arm has shown each outcome
Choice = dict[int, Value]  # the chance of pulling each arm
Plan = list[dict[int, tuple[Fraction, list[int | None]]]]  # for each node and arm: its chance, and the next nodes
Hypotheses = tuple[int, ...]
Terms = list[list[tuple[Hypotheses, Value]]]  # sums of products: the weight of some hypotheses, times a gain

EXPONENT_BITS = 32
EXPONENT_MASK = (1 << EXPONENT_BITS) - 1


class Polynomial:
    """A polynomial in the claim's symbols: integer coefficients over one positive denominator.

    A monomial is one integer, with `EXPONENT_BITS` bits for each symbol's exponent, so monomials multiply by adding.
    """

    __slots__ = ("denominator", "terms")

    def __init__(self, terms: dict[int, int], denominator: int = 1) -> None:
        self.terms = {monomial: c for monomial, c in terms.items() if c}
        self.denominator = denominator

    @staticmethod
    def of(value: Value) -> "Polynomial":
        return value if isinstance(value, Polynomial) else Polynomial({0: value.numerator}, value.denominator)

    def __add__(self, other: Value) -> "Polynomial":
        other = Polynomial.of(other)
        denominator = lcm(self.denominator, other.denominator)
        ours, theirs = denominator // self.denominator, denominator // other.denominator
        terms = {monomial: c * ours for monomial, c in self.terms.items()}
        for monomial, c in other.terms.items():
            terms[monomial] = terms.get(monomial, 0) + c * theirs
        return Polynomial(terms, denominator)

    def __mul__(self, other: Value) -> "Polynomial":
        other = Polynomial.of(other)
        limit_product(self, other)
        terms: dict[int, int] = defaultdict(int)
        for second, d in other.terms.items():
            for first, c in self.terms.items():
                terms[first + second] += c * d
        return Polynomial(terms, self.denominator * other.denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Value) -> "Polynomial":
        return self + Polynomial.of(other) * -1

    def __rsub__(self, other: Value) -> "Polynomial":
        return Polynomial.of(other) - self

    def __bool__(self) -> bool:
        return bool(self.terms)

    def monomials(self, symbols: int) -> dict[tuple[int, ...], Fraction]:
        """The coefficients, by the exponents of the symbols."""
        return {
            tuple(monomial >> EXPONENT_BITS * i & EXPONENT_MASK for i in range(symbols)): Fraction(c, self.denominator)
            for monomial, c in self.terms.items()
        }


def at_point(point: Sequence[Fraction], value: Value) -> Value:
    """A parameter's value, where the symbols have the given values."""
    if not isinstance(value, Polynomial):
        return value
    terms = value.monomials(len(point)).items()
    return sum((c * prod(map(pow, point, exponents)) for exponents, c in terms), Fraction(0))


def dot(left: Iterable[Value], right: Iterable[Value]) -> Value:
    return sum(x * y for x, y in zip(left, right, strict=True))


def read_other_bandit(claim: Claim, value: Json) -> Bandit:
    if value["kind"] == "hypotheses":
        _, listed, hypotheses, prior = fields(value, "kind", "payoffs", "laws", "prior")
        payoffs = [numbers(outcomes, "payoffs") for outcomes in items(listed, "payoffs")]
        require(all(list(row) == sorted(set(row)) for row in payoffs), "model", "payoffs must ascend")
        laws = []
        for row in items(hypotheses, "laws"):
            pairs = zip(items(row, "a hypothesis", len(payoffs)), payoffs, strict=True)
            laws.append([claim.distribution(law, "a law", len(outcomes)) for law, outcomes in pairs])
        return Bandit("hypotheses", payoffs, len(laws), claim.read_prior(prior, len(laws)), laws)
    # Independent arms count as one hypothesis, in which a known arm has a law and a Beta arm has a shape.
    known: list[tuple[Value, ...]] = []
    shapes: list[tuple[Value, ...]] = []
    for entry in items(fields(value, "kind", "priors")[1], "priors"):
        if claim.version == 2 and type(entry) is not list:
            rate = claim.chance(entry, "a known rate")
            known.append((1 - rate, rate))
            shapes.append(())
        else:
            known.append(())
            shapes.append(tuple(map(claim.parameter, items(entry, "a prior", 2))))
            for parameter in shapes[-1]:
                claim.demand(parameter, "Beta parameters must be positive", strict=True)
    return Bandit("beta", [LOSS_OR_WIN] * len(shapes), 1, (Fraction(1),), [known], shapes=shapes)


def rule_plan(value: Json, bandit: Bandit) -> Plan:
    """A plan's arms exist and have positive chances that sum to 1, and each node leads only to later ones."""
    plan: Plan = []
    for place, node in enumerate(items(value, "a plan")):
        plan.append({})
        for branch in items(node, "a node"):
            arm, chance, following = items(branch, "a branch", 3)
            require(whole(arm, "an arm") < bandit.arms and arm not in plan[-1], "plan", "an arm is unknown or repeated")
            for successor in items(following, "the next nodes", len(bandit.payoffs[arm])):
                if not (successor is None or (type(successor) is int and place < successor < len(value))):
                    reject("plan", f"a reference in node {place} dangles or loops")
            plan[-1][arm] = number(chance), following
        chances = [chance for chance, _ in plan[-1].values()]
        limit_sum(chances)
        if min(chances) <= 0 or sum(chances) != 1:
            reject("plan", f"the chances in node {place} must be positive and sum to 1")
    return plan


class Symbol(NamedTuple):
    name: str
    low: Fraction | None  # None where there is no bound
    high: Fraction | None


class Condition(NamedTuple):
    polynomial: Polynomial  # is at least 0 or, if strict, above 0
    strict: bool


LEADERS = "myopic", "likeliest", "threshold"  # these pull the arm with the greatest score
BLIND = "play the winner", "epsilon greedy", "fixed"  # these never look at the bandit's parameters
OF_THE_TOTAL = "thresholds", "total", "at least", "table"  # these utilities are functions of the total payoff
BEST_ARM = "best arm pulls", "correct selection"
# A kind of evidence is admitted only for the assertions that it checks.
ADMITTED = {
    "plans": ["at most"],
    "witness": ["exceeds"],
    "line": ["at most", "exceeds", "worst case", "worst regret", "map"],
    "regions": ["at most", "worst case", "worst regret", "map"],
}


class WideClaim(Claim):
    """The first line, in version 2: an assertion about the loss V - W, where a parameter may be a polynomial.

    The domain is the points of the symbols' box that meet the `conditions`: those assumed, and those of the model.
    """

    version = 2

    def __init__(self, line: str) -> None:
        names = "format version symbols assume bandit strategy utility fund shortest horizon assertion evidence"
        _, _, symbols, assume, bandit, strategy, utility, fund, shortest, horizon, assertion, evidence = fields(
            parse(line), *names.split()
        )
        self.digest = hashlib.sha256(line.encode()).digest()
        self.shortest, self.fund = whole(shortest, "shortest", 1), number(fund)
        self.horizon = whole(horizon, "the horizon", self.shortest - 1)
        limit_horizon(self.horizon)
        self.evidence = choice(evidence, "the evidence", *ADMITTED)
        self.read_symbols(symbols)
        self.conditions: list[Condition] = []
        self.assumptions: list[Condition] = []
        for condition in items(assume, "assume", fewest=0):
            written, strict = fields(condition, "polynomial", "strict")
            require(type(strict) is bool, "syntax", "strict must be true or false")
            polynomial = self.parameter(written)
            self.demand(polynomial, "an assumption is false", strict)
            self.assumptions.append(Condition(Polynomial.of(polynomial), strict))
        self.bandit = self.read_bandit(bandit)
        self.read_strategy(strategy)
        self.read_utility(utility)
        self.read_assertion(assertion)
        rule_scope(self)

    def read_symbols(self, value: Json) -> None:
        self.symbols: list[Symbol] = []
        for entry in items(value, "symbols", fewest=0):
            name, *ends = fields(entry, "name", "low", "high")
            require(type(name) is str and name.isprintable() and name, "syntax", "a name must be printable text")
            low, high = (None if end is None else number(end) for end in ends)
            require(low is None or high is None or low < high, "model", "a symbol's range must ascend")
            self.symbols.append(Symbol(name, low, high))
            limit_symbols(self.symbols)
        require(len({symbol.name for symbol in self.symbols}) == len(value), "model", "a symbol is listed twice")

    def parameter(self, value: Json) -> Value:
        """A fraction or, if some symbol is in it, a Polynomial."""
        if type(value) is not dict:
            return number(value)
        terms: dict[int, Fraction] = {}
        for term in items(fields(value, "terms")[0], "terms", fewest=0):
            coefficient, written = items(term, "a term", 2)
            exponents = [whole(exponent, "an exponent") for exponent in items(written, "exponents", len(self.symbols))]
            limit_degree(sum(exponents))
            monomial = sum(exponent << EXPONENT_BITS * i for i, exponent in enumerate(exponents))
            require(monomial not in terms, "syntax", "a monomial is given twice")
            terms[monomial] = number(coefficient)
        if not any(monomial and c for monomial, c in terms.items()):
            return terms.get(0, Fraction(0))
        limit_sum(list(terms.values()))
        denominator = lcm(*(c.denominator for c in terms.values()))
        return Polynomial({monomial: int(c * denominator) for monomial, c in terms.items()}, denominator)

    def left_open(self, value: Json) -> bool:
        return False

    def demand(self, value: Value, problem: str, strict: bool = False) -> None:
        if isinstance(value, Polynomial):
            self.conditions.append(Condition(value, strict))
        else:
            super().demand(value, problem, strict)

    def read_strategy(self, value: Json) -> None:
        bandit, kinds = self.bandit, (*LEADERS, "play the winner", "epsilon greedy")
        if kind_of(value, "strategy", *kinds, "fixed", "table", "opening") == "opening":
            _, arms, value = fields(value, "kind", "arms", "then")
            self.opening = tuple(whole(arm, "an arm") for arm in items(arms, "the opening", fewest=0))
            require(all(arm < bandit.arms for arm in self.opening), "model", "the opening pulls an unknown arm")
            kind_of(value, "strategy after an opening", *kinds, "optimal")
        self.strategy = value["kind"]
        if self.strategy == "optimal":
            fields(value, "kind")
        elif self.strategy == "fixed":
            plans = items(fields(value, "kind", "plans")[1], "plans", self.horizon - self.shortest + 1)
            self.plans = {n: rule_plan(plan, bandit) for n, plan in enumerate(plans, self.shortest)}
        elif self.strategy == "threshold":
            _, level, ties = fields(value, "kind", "level", "ties")
            self.level, self.ties = self.chance(level, "the level"), choice(ties, "ties", *TIES)
            require(bandit.arms == bandit.hypotheses == 2, "model", "a threshold needs two arms and two hypotheses")
        elif self.strategy == "epsilon greedy":
            _, epsilon, ties = fields(value, "kind", "epsilon", "ties")
            self.epsilon, self.ties = self.chance(epsilon, "epsilon"), choice(ties, "ties", *TIES)
        elif self.strategy == "play the winner":
            _, switch, ties = fields(value, "kind", "switch", "ties")
            self.switch, self.ties = choice(switch, "switch", "cycle", "random"), choice(ties, "ties", *TIES)
            require(set(bandit.payoffs) == {LOSS_OR_WIN}, "model", "play the winner needs arms that pay 0 or 1")
        else:
            super().read_strategy(value)

    def read_utility(self, value: Json) -> None:
        self.utility = kind_of(value, "utility", *OF_THE_TOTAL, "discounted", "reward", *BEST_ARM)
        if self.utility == "discounted":
            weights = items(fields(value, "kind", "weights")[1], "weights", self.horizon)
            self.discounts = tuple(map(self.parameter, weights))
        elif self.utility == "reward":
            outcomes = sum(map(len, self.bandit.payoffs))
            rows = [items(row, "a row", 2) for row in items(fields(value, "kind", "values")[1], "values", fewest=0)]
            self.rewards = {
                tuple(whole(seen, "a count") for seen in items(counts, "counts", outcomes)): self.parameter(reward)
                for counts, reward in rows
            }
            require(len(self.rewards) == len(rows), "model", "the reward lists some counts twice")
        elif self.utility in BEST_ARM:
            fields(value, "kind")
            if self.bandit.kind == "beta":
                rates = [rate for law in self.bandit.laws[0] for rate in law]
                shapes = [parameter for shape in self.bandit.shapes for parameter in shape]
                fits = all(type(x) is Fraction for x in rates + shapes) and all(x.denominator == 1 for x in shapes)
                require(fits, "model", "a best arm needs whole Beta parameters, and numbers for known rates")
        else:
            super().read_utility(value)

    def read_assertion(self, value: Json) -> None:
        self.assertion = kind_of(value, "assertion", *VERDICTS)
        if self.assertion in ("at most", "exceeds"):
            self.loss = number(fields(value, "kind", "loss")[1])
        elif self.assertion == "map":
            fields(value, "kind")
        else:
            _, low, high, point = fields(value, "kind", "low", "high", "point")
            self.attained, self.loss = number(low), number(high)
            self.point = numbers(point, "the point", len(self.symbols))
        require(self.loss >= 0, "model", "a loss cannot be negative")


def rule_scope(claim: WideClaim) -> None:
    """The evidence is of a kind that can show what is asserted."""
    evidence, assertion, symbols = claim.evidence, claim.assertion, len(claim.symbols)
    require(assertion in ADMITTED[evidence], "scope", f"{evidence} cannot show the assertion '{assertion}'")
    suits = {"plans": symbols == 0, "witness": True, "line": symbols == 1, "regions": symbols >= 1}[evidence]
    require(suits, "scope", f"{evidence} cannot be used with {symbols} symbols")
    require(claim.strategy != "table" or evidence in ("plans", "witness"), "scope", f"{evidence} holds no plans")
    if assertion not in ("at most", "exceeds"):
        require(claim.shortest == claim.horizon, "scope", f"a {assertion} is about one horizon")
    if assertion == "worst regret":
        known = claim.bandit.kind == "hypotheses" and claim.bandit.hypotheses == 1
        fits = known and claim.utility == "total" and claim.strategy in BLIND
        require(fits, "scope", "regret needs one hypothesis, the total payoff, and a strategy blind to the rates")


def after(counts: Counts, arm: int, outcome: int) -> Counts:
    row = counts[arm]
    return (*counts[:arm], (*row[:outcome], row[outcome] + 1, *row[outcome + 1 :]), *counts[arm + 1 :])


def pulls_made(counts: Counts) -> int:
    return sum(map(sum, counts))


def flat(counts: Counts) -> tuple[int, ...]:
    return tuple(seen for row in counts for seen in row)


def greatest(scores: Sequence[Any]) -> list[int]:
    """The places of the greatest score."""
    best = max(scores)
    return [place for place, score in enumerate(scores) if score == best]


class Game:
    """n pulls of a bandit: its weights, its rewards, and the choices of the claim's strategy.

    The weight of some counts is the probability of one history that has them, given the arms pulled, times `scale`.
    With rewards that are already multiplied by weights, Bellman's recursion needs only sums and maxima:

        V(counts) = reward(counts) + the greatest, over the arms, of the sum over outcomes of V(counts after).

    W is the same with the strategy's choice in place of the greatest. Both come out multiplied by `scale`.
    `read` turns each parameter into the kind of value to work in, such as its value at a point.
    """

    def __init__(self, claim: Any, bandit: Bandit, n: int, read: Callable[[Value], Value] = lambda x: x) -> None:
        self.claim, self.n, self.read, self.payoffs = claim, n, read, bandit.payoffs
        self.arms, self.hypotheses = range(bandit.arms), tuple(range(bandit.hypotheses))
        self.laws = [[tuple(map(read, law)) for law in row] for row in bandit.laws]
        self.shapes = [tuple(map(read, shape)) for shape in bandit.shapes]
        self.prior = tuple(map(read, bandit.prior or ()))
        limit_states(self)
        totals = {Fraction(0)}
        for _ in range(n):
            totals = {total + payoff for total in totals for row in self.payoffs for payoff in row}
            limit_totals(totals)
        self.totals = sorted(totals)
        # One goal for each threshold k, or else the one goal None.
        self.goals: Sequence[Fraction | None] = self.totals[1:] if claim.utility == "thresholds" else [None]
        self.phi = {}
        if claim.utility in ("total", "at least", "table"):
            self.phi = {total: read(claim.phi(total)) for total in self.totals}
        self.discounts = [*map(read, claim.discounts[:n]), 0] if claim.utility == "discounted" else []
        limit_arithmetic(self)
        self.start: Counts = tuple((0,) * len(row) for row in self.payoffs)
        self.arm_likelihoods = cache(self._arm_likelihoods)
        self.likelihoods = cache(self._likelihoods)
        self.scale = self.likelihoods(self.start)[0]
        # For each hypothesis, the (arm, outcome) pairs that it rules out.
        self.ruled_out = [[(arm, k) for arm in self.arms for k, p in enumerate(row[arm]) if not p] for row in self.laws]
        if claim.utility == "reward":
            for counts in filter(self.possible, self.layers()[-1]):
                require(flat(counts) in claim.rewards, "model", f"the reward lacks the counts {flat(counts)}")

    def with_prior(self, prior: tuple[Fraction, ...]) -> "Game":
        game = copy(self)
        game.prior = prior
        return game

    # Weights

    def factors(self, law: tuple[Value, ...], arm: int, seen: tuple[int, ...]) -> list[Value]:
        """The product of these is the chance of one sequence of an arm's outcomes, times its part of `scale`."""
        if law:
            return [chance for chance, times in zip(law, seen, strict=True) for _ in range(times)]
        # A Beta arm has (a + b) ... (a + b + pulls - 1) below the line. Its scale is (a + b) ... (a + b + n - 1).
        (a, b), (losses, wins) = self.shapes[arm], seen
        unused = [a + b + k for k in range(wins + losses, self.n)]
        return [a + k for k in range(wins)] + [b + k for k in range(losses)] + unused

    def _arm_likelihoods(self, arm: int, seen: tuple[int, ...]) -> list[Value]:
        return [prod(self.factors(laws[arm], arm, seen)) for laws in self.laws]

    def _likelihoods(self, counts: Counts) -> list[Value]:
        return list(map(prod, zip(*map(self.arm_likelihoods, self.arms, counts), strict=True)))

    def weight(self, counts: Counts, hypotheses: Hypotheses) -> Value:
        """The part of the weight that comes from these hypotheses."""
        likelihoods = self.likelihoods(counts)
        return sum(self.prior[h] * likelihoods[h] for h in hypotheses)

    def possible(self, counts: Counts) -> bool:
        """False if each hypothesis gives these counts a weight that is identically 0."""
        for chance, ruled_out in zip(self.prior, self.ruled_out, strict=True):
            if chance and not any(counts[arm][outcome] for arm, outcome in ruled_out):
                return True
        return False

    def successors(self, counts: Counts, arm: int) -> list[Counts]:
        return [after(counts, arm, outcome) for outcome in range(len(counts[arm]))]

    def layers(self) -> list[list[Counts]]:
        """All the counts after 0, 1, ..., n pulls."""
        layers = [[self.start]]
        for _ in range(self.n):
            reached = (following for c in layers[-1] for arm in self.arms for following in self.successors(c, arm))
            layers.append(list(dict.fromkeys(reached)))
        return layers

    def successor_table(self, layers: list[list[Counts]]) -> dict[Counts, list[list[Counts]]]:
        """For all counts with a pull left, earliest first: the successors under each arm."""
        inner = [counts for layer in layers[:-1] for counts in layer]
        return {counts: [self.successors(counts, arm) for arm in self.arms] for counts in inner}

    # Rewards

    def total(self, counts: Counts) -> Fraction:
        pairs = zip(self.payoffs, counts, strict=True)
        return Fraction(sum(row[1] if payoffs == LOSS_OR_WIN else dot(payoffs, row) for payoffs, row in pairs))

    def means(self) -> list[list[Value]]:
        """For each hypothesis, the mean payoff of each arm. It is empty where there are Beta priors."""
        return [] if self.shapes else [list(map(dot, self.payoffs, row)) for row in self.laws]

    def pays(self, counts: Counts) -> bool:
        """Whether there may be a reward for reaching these counts."""
        return bool(self.discounts) or pulls_made(counts) == self.n

    def utility_parameters(self) -> list[Value]:
        rewards = self.claim.rewards.values() if self.claim.utility == "reward" else []
        return [*self.phi.values(), *self.discounts, *rewards]

    def reward_terms(self, counts: Counts, best: Sequence[Sequence[int]]) -> Terms:
        """The reward for reaching counts that pay is the greatest of these sums. Only correct selection has several.

        For thresholds it is the reward if the total reaches k. `best` lists each hypothesis's best arms.
        """
        claim = self.claim
        if not self.possible(counts):
            return [[]]
        if claim.utility == "correct selection":
            return [[term] for term in self.being_best(counts, best)]
        if claim.utility == "best arm pulls":
            pairs = zip(self.being_best(counts, best), counts, strict=True)
            return [[(hypotheses, chance * sum(seen)) for (hypotheses, chance), seen in pairs]]
        if claim.utility == "discounted":
            # Summing by parts, d_1 X_1 + ... + d_n X_n is the sum over t of (d_t - d_{t+1}) S_t, with d_{n+1} = 0.
            time = pulls_made(counts)
            gain = (self.discounts[time - 1] - self.discounts[time]) * self.total(counts) if time else claim.fund
        elif claim.utility == "reward":
            gain = self.read(claim.rewards[flat(counts)])
        else:
            gain = 1 if claim.utility == "thresholds" else self.phi[self.total(counts)]
        return [[(self.hypotheses, gain)]]

    def rewards(self, counts: Counts, best: Sequence[Sequence[int]]) -> list[Value]:
        options = self.reward_terms(counts, best)
        return [sum(self.weight(counts, hypotheses) * gain for hypotheses, gain in terms) for terms in options]

    def being_best(self, counts: Counts, best: Sequence[Sequence[int]]) -> list[tuple[Hypotheses, Value]]:
        """For each arm, the hypotheses under which no arm has a greater mean; for Beta arms, the chance of that."""
        if not self.shapes:
            return [(tuple(h for h in self.hypotheses if arm in best[h]), 1) for arm in self.arms]
        known = {arm: law[1] for arm, law in enumerate(self.laws[0]) if law}
        top = max(known.values(), default=Fraction(0))
        below = {
            arm: beta_distribution(int(shape[0]) + wins, int(shape[1]) + losses)
            for arm, (shape, (losses, wins)) in enumerate(zip(self.shapes, counts, strict=True))
            if shape
        }
        chances: list[Value] = []
        for arm in self.arms:
            others = Polynomial.of(prod(below[other] for other in below if other != arm))
            if arm in below:
                chances.append(integral_to_one(derivative(below[arm]) * others, top))
            else:
                chances.append(at_point([top], others) if known[arm] == top else 0)
        return [(self.hypotheses, chance) for chance in chances]

    # The strategy

    def score_terms(self, counts: Counts) -> list[list[tuple[Counts, Hypotheses, Value]]]:
        """For a strategy among the LEADERS, each arm's score, as a sum of weights times gains."""
        if self.claim.strategy == "likeliest":
            return [[(counts, (arm,), 1)] for arm in self.arms]
        if self.claim.strategy == "threshold":
            level = self.read(self.claim.level)
            return [[(counts, (0,), 1 - level)], [(counts, (1,), level)]]
        return [
            [(after(counts, arm, k), self.hypotheses, payoff) for k, payoff in enumerate(row) if payoff]
            for arm, row in enumerate(self.payoffs)
        ]

    def scores(self, counts: Counts) -> list[Value]:
        if not self.shapes:
            return [sum(self.weight(c, h) * gain for c, h, gain in terms) for terms in self.score_terms(counts)]
        # The arms are independent, so their means will do, once they are over a common denominator.
        means = [
            (shape[0] + seen[1], sum(shape) + sum(seen)) if shape else (law[1], 1)
            for shape, law, seen in zip(self.shapes, self.laws[0], counts, strict=True)
        ]
        return [means[arm][0] * prod(means[other][1] for other in self.arms if other != arm) for arm in self.arms]

    def break_tie(self, arms: Sequence[int]) -> Sequence[int]:
        """Those of the tied arms over which the pull is split evenly."""
        return {"first": arms[:1], "last": arms[-1:], "even": arms}[self.claim.ties]

    def among(self, arms: Sequence[int]) -> Choice:
        chosen = self.break_tie(arms)
        return dict.fromkeys(chosen, Fraction(1, len(chosen)))

    @property
    def first_memory(self) -> Any:
        """What the strategy remembers: the node of a fixed plan, or the last (arm, outcome) for play the winner."""
        return 0 if self.claim.strategy == "fixed" else None

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        if self.claim.strategy == "fixed":
            node: int | None = self.claim.plans[self.n][memory][arm][1][outcome]
            return node
        return (arm, outcome) if self.claim.strategy == "play the winner" else None

    def blind_choice(self, counts: Counts, memory: Any) -> Choice | None:
        """The strategy's choice, or None if that is a matter of scores or of optimal play."""
        claim, time, arms = self.claim, pulls_made(counts), len(self.arms)
        if time < len(claim.opening):
            return {claim.opening[time]: 1}
        if claim.strategy == "fixed":
            if memory is None:
                reject("plan", f"it stops early after {counts}")
            return {arm: chance for arm, (chance, _) in claim.plans[self.n][memory].items()}
        if claim.strategy == "play the winner":
            if memory is None:
                return self.among(self.arms)
            last, won = memory
            if won or claim.switch == "cycle" or arms == 1:
                return {last if won else (last + 1) % arms: 1}
            return {arm: Fraction(1, arms - 1) for arm in self.arms if arm != last}
        if claim.strategy == "epsilon greedy":
            pairs = zip(self.payoffs, counts, strict=True)
            averages = [(0, dot(payoffs, row) / sum(row)) if any(row) else (1, 0) for payoffs, row in pairs]
            greedy, epsilon = self.among(greatest(averages)), self.read(claim.epsilon)
            chances = {arm: epsilon * Fraction(1, arms) + (1 - epsilon) * greedy.get(arm, 0) for arm in self.arms}
            return {arm: chance for arm, chance in chances.items() if chance}
        return None


def beta_distribution(a: int, b: int) -> Polynomial:
    """P(rate <= t) under Beta(a, b), as a polynomial in t. It is the chance of a or more wins in a + b - 1 pulls."""
    pulls = a + b - 1
    return Polynomial({k: (-1) ** (k - a) * comb(k - 1, a - 1) * comb(pulls, k) for k in range(a, pulls + 1)})


def derivative(p: Polynomial) -> Polynomial:
    return Polynomial({k - 1: k * c for k, c in p.terms.items()}, p.denominator)


def integral_to_one(p: Polynomial, start: Fraction) -> Fraction:
    return sum((c * (1 - start ** (k + 1)) / (k + 1) for k, c in p.terms.items()), Fraction(0)) / p.denominator


# ======================================================================================================================
# Part 4. Claims at a point: evidence by plans, and by a witness
#
# Every parameter is a number here, so V and W are worked out outright. Each function gives one value for each goal.
# ======================================================================================================================

Moves = Iterable[tuple[int, Value, Sequence[Hashable]]]  # arms, with their chances and the memory after each outcome


def reach(game: Game, memory: Hashable, moves: Callable[[Counts, Any], Moves]) -> dict[Counts, Value]:
    """For the counts that pay: the sum, over the histories that have them, of the chance of making those pulls."""
    layer: dict[tuple[Counts, Hashable], Value] = {(game.start, memory): 1}  # these masses are multiplied by `scale`
    masses: dict[Counts, Value] = defaultdict(int)
    scale = 1
    for time in range(game.n + 1):
        layer = {state: mass for state, mass in layer.items() if game.possible(state[0])}
        for (counts, _), mass in layer.items():
            if game.pays(counts):
                masses[counts] += mass * Fraction(1, scale)
        if time < game.n:
            made = [(state[0], mass, move) for state, mass in layer.items() for move in moves(*state)]
            unit = short_denominator(chance for _, _, (_, chance, _) in made)
            layer, scale = defaultdict(int), scale * unit
            for counts, mass, (arm, chance, memories) in made:
                is_whole = type(chance) is Fraction and unit % chance.denominator == 0
                share = mass * (chance.numerator * (unit // chance.denominator) if is_whole else chance * unit)
                for outcome, remembered in enumerate(memories):
                    layer[after(counts, arm, outcome), remembered] += share
                limit_layer(len(layer), share)
    return masses


def short_denominator(values: Iterable[Value]) -> int:
    """Their common denominator if it is short, since whole numbers are much quicker than fractions; or else 1."""
    unit = 1
    for denominator in {value.denominator for value in values}:
        unit = lcm(unit, denominator)
        if unit.bit_length() > 500:
            return 1
    return unit


def own_choice(game: Game, counts: Counts, memory: Any) -> Choice:
    """The choice of the claim's strategy, other than optimal play."""
    return game.blind_choice(counts, memory) or game.among(greatest(game.scores(counts)))


def own_reach(game: Game) -> dict[Counts, Value]:
    def moves(counts: Counts, memory: Any) -> Moves:
        for arm, chance in own_choice(game, counts, memory).items():
            yield arm, chance, [game.remember(memory, arm, outcome) for outcome in range(len(counts[arm]))]

    return reach(game, game.first_memory, moves)


def rule_strategy(games: Sequence[Game], counts: Counts, memory: Any, planned: Choice) -> None:
    """A plan's choice is the strategy's own. Further games are the ends of an interval of priors about the first."""
    game, claim = games[0], games[0].claim
    if claim.strategy == "optimal" and game.blind_choice(counts, memory) is None:
        return  # optimal play is known by its value: see `rule_optimal_play`
    if planned != own_choice(game, counts, memory):
        reject("strategy", f"the plan is not {claim.strategy} play after {counts}")
    # Scores are linear in the prior. So arms that lead in the middle and at both ends lead throughout, and no others.
    for end in games[1:]:
        if not set(greatest(game.scores(counts))) <= set(greatest(end.scores(counts))):
            reject("strategy", f"the choice after {counts} changes within the interval of priors")


def rule_optimal_play(game: Game, values: list[Fraction], goals: Iterable[int]) -> None:
    """If the strategy is an opening and then optimal play, a plan that makes the opening is worth as much."""
    if game.claim.strategy == "optimal":
        best = optimum(game, game.claim.opening)
        require(all(values[k] == best[k] for k in goals), "strategy", "the plan is not optimal after its opening")


def planned_reach(games: Sequence[Game], plan: Plan, named: bool) -> dict[Counts, Value]:
    """`reach` for a plan. If `named`, it must be the strategy of the claim."""
    game = games[0]

    def moves(counts: Counts, state: tuple[int | None, Any]) -> Moves:
        node, memory = state
        if node is None:
            reject("plan", f"it stops early after {counts}")
        if named:
            rule_strategy(games, counts, memory, {arm: chance for arm, (chance, _) in plan[node].items()})
        for arm, (chance, nodes) in plan[node].items():
            yield arm, chance, [(to, game.remember(memory, arm, k) if named else None) for k, to in enumerate(nodes)]

    return reach(game, (0, game.first_memory), moves)


def reward_rows(game: Game, states: Iterable[Counts]) -> Iterator[tuple[Counts, Value, list[bool]]]:
    """Each of the counts with its reward, and with whether that is earned for each goal."""
    best = list(map(greatest, game.means()))
    earned = {total: [k is None or total >= k for k in game.goals] for total in game.totals}
    for counts in states:
        yield counts, max(game.rewards(counts, best)), [True] if game.discounts else earned[game.total(counts)]


def worth(game: Game, masses: dict[Counts, Value]) -> list[Fraction]:
    """W, for a strategy with the given reach."""
    sums: dict[tuple[bool, ...], Value] = defaultdict(int)
    for counts, reward, earned in reward_rows(game, masses):
        sums[tuple(earned)] += masses[counts] * reward
    return [Fraction(sum(part for row, part in sums.items() if row[k]), game.scale) for k in range(len(game.goals))]


def optimum(game: Game, opening: Sequence[int] = ()) -> list[Fraction]:
    """V, or the most that a strategy can attain if it starts with the given pulls."""
    layers = game.layers()
    rows = list(reward_rows(game, (counts for layer in layers for counts in layer if game.pays(counts))))
    unit = lcm(*{reward.denominator for _, reward, _ in rows})  # whole numbers are much quicker than fractions
    rewards = {}
    for counts, reward, earned in rows:
        units = int(reward * unit)
        rewards[counts] = [units if paid else 0 for paid in earned]
    values = {counts: rewards.pop(counts) for counts in layers[-1]}
    for time in reversed(range(game.n)):
        later, values = values, {}
        arms = [opening[time]] if time < len(opening) else game.arms
        for counts in layers[time]:
            pulls = [map(sum, zip(*map(later.get, game.successors(counts, arm)), strict=True)) for arm in arms]
            values[counts] = list(map(max, zip(*pulls, strict=True)))
            if counts in rewards:
                values[counts] = list(map(sum, zip(values[counts], rewards[counts], strict=True)))
    return [Fraction(value, unit) / game.scale for value in values[game.start]]


def rule_value(stated: Json, values: Sequence[Fraction]) -> None:
    if list(numbers(stated, "values", len(values))) != list(values):
        reject("value", f"what is stated is not the true worth, {plain(spell(list(values)))}")


def rule_optimal(game: Game, values: list[Fraction]) -> None:
    """The values fall short of the Bellman maximum by no more than the claim allows."""
    for value, best in zip(values, optimum(game), strict=True):
        if best - value > game.claim.loss:
            where = spell(f"{game.n} pulls, prior ", list(game.prior))
            reject("optimal", plain(spell(where, ": the plan has ", value, ", and the best is ", best)))


@dataclass
class PlansFinding(Finding):
    pulls: int
    totals: list[Fraction]
    values: list[Fraction]  # W for each goal; on an interval of priors, at its middle


def start_of(n: int) -> Mark:
    """Where the cases with n pulls start, and those with one fewer end."""
    return n, 0, "at"


def each_horizon(claim: Claim) -> tuple[Mark, Mark]:
    """The shards run over n. For an open prior they run over 0, an open interval, a point, ..., 1 within each n."""
    return start_of(claim.shortest), start_of(claim.horizon + 1)


def read_pulls(claim: Claim, value: Json, rule: str) -> int:
    n = whole(value, "pulls", 1)
    require(claim.shortest <= n <= claim.horizon, rule, f"the claim is not about {n} pulls")
    return n


def check_plans(claim: Claim, shard: Json) -> PlansFinding:
    pulls, span, plan, stated = fields(shard, "pulls", "priors", "plan", "values")
    n = read_pulls(claim, pulls, "shards")
    start, end = start_of(n), start_of(n + 1)
    if claim.bandit.prior is None:
        low, high = numbers(span, "priors", 2)
        require(0 <= low <= high <= 1, "shards", "the priors do not increase within [0, 1]")
        if low < high:
            start, end = (n, low, "past"), (n, high, "at")
        else:
            start, end = (n, low, "at"), (n, low, "past") if low < 1 else end
        # A plan's value is linear in the prior, and V is convex. So a plan that is optimal at both ends is so between.
        limit_sum([low, high])
        game = Game(claim, claim.bandit, n)
        games = [game.with_prior((p, 1 - p)) for p in dict.fromkeys([(low + high) / 2, low, high])]
        limit_arithmetic(games[0])
    else:
        choice(span, "priors", None)
        games = [Game(claim, claim.bandit, n)]
    masses = planned_reach(games, rule_plan(plan, claim.bandit), named=claim.strategy != "table")
    values = [worth(game, masses) for game in games]
    rule_optimal_play(games[0], values[0], range(len(values[0])))
    rule_value(stated, values[0])
    for game, value in zip(games, values, strict=True):
        rule_optimal(game, value)
    return PlansFinding(start, end, n, games[0].totals, values[0])


def rule_point(claim: WideClaim, point: Sequence[Fraction]) -> None:
    """The point is in the domain."""
    for (name, low, high), x in zip(claim.symbols, point, strict=True):
        require((low is None or low <= x) and (high is None or x <= high), "point", f"{name} is out of its range")
    for polynomial, strict in claim.conditions:
        limit_evaluation(polynomial, point)
        value = at_point(point, polynomial)
        require(meets(value, strict), "point", "it breaks an assumption, or a condition of the model")


def rule_point_of_version_1(wide: Bandit, point: Bandit) -> None:
    """The bandit is the claim's, with a number for each parameter that the claim leaves open."""
    require(point.prior is not None and None not in point.rates, "point", "a witness needs a number for each parameter")
    inside = all(getattr(point, name) == getattr(wide, name) for name in ("kind", "payoffs", "shapes", "order"))
    inside = inside and wide.prior in (None, point.prior) and (wide.kind == "feldman" or wide.laws == point.laws)
    inside = inside and all(rate in (None, fixed) for rate, fixed in zip(wide.rates, point.rates, strict=True))
    require(inside, "point", "the witness lies outside the claim")


def game_at(claim: WideClaim, n: int, point: Sequence[Fraction]) -> Game:
    def read(value: Value) -> Value:
        limit_evaluation(value, point)
        return at_point(point, value)

    rule_point(claim, point)
    return Game(claim, claim.bandit, n, read)


def read_goal(game: Game, threshold: Json) -> int:
    """The place, among the game's goals, of the one that a counterexample names."""
    if game.claim.utility != "thresholds":
        choice(threshold, "the threshold", None)
        return 0
    require(number(threshold) in game.goals, "point", "the threshold is not a total above the least")
    return game.goals.index(number(threshold))


def rule_better(value: Fraction, better: Fraction, loss: Fraction) -> None:
    require(better - value > loss, "better", "the second plan does not beat the first by more than the loss allowed")


@dataclass
class WitnessFinding(Finding):
    bandit: Bandit  # in version 1 with numbers for its parameters; in version 2 the claim's own
    point: dict[str, Fraction]  # in version 2, the value of each symbol
    pulls: int
    threshold: Fraction | None
    value: Fraction
    better_value: Fraction
    better: Plan


def check_witness(claim: Claim, shard: Json) -> WitnessFinding:
    where = "bandit" if claim.version == 1 else "point"
    place, pulls, threshold, plan, better, stated = fields(
        shard, where, "pulls", "threshold", "plan", "better", "values"
    )
    n = read_pulls(claim, pulls, "point")
    if isinstance(claim, WideClaim):
        bandit, values = claim.bandit, numbers(place, "the point", len(claim.symbols))
        point = {symbol.name: value for symbol, value in zip(claim.symbols, values, strict=True)}
        game = game_at(claim, n, values)
    else:
        bandit, point = claim.read_bandit(place), {}
        rule_point_of_version_1(claim.bandit, bandit)
        game = Game(claim, bandit, n)
    goal = read_goal(game, threshold)
    ours = worth(game, planned_reach([game], rule_plan(plan, bandit), named=claim.strategy != "table"))
    rule_optimal_play(game, ours, [goal])
    better_plan = rule_plan(better, bandit)
    theirs = worth(game, planned_reach([game], better_plan, named=False))
    rule_value(stated, [ours[goal], theirs[goal]])
    rule_better(ours[goal], theirs[goal], claim.loss)
    return WitnessFinding((0,), (1,), bandit, point, n, game.goals[goal], ours[goal], theirs[goal], better_plan)


def rule_attained(claim: WideClaim) -> None:
    """For a worst case: at the claim's own point the loss is at least the lower end, for some goal."""
    game = game_at(claim, claim.horizon, claim.point)
    # With the rates known, the best strategy pulls the best arm throughout.
    best = [claim.fund + game.n * max(game.means()[0])] if claim.assertion == "worst regret" else optimum(game)
    values = optimum(game, claim.opening) if claim.strategy == "optimal" else worth(game, own_reach(game))
    loss = max((v - w for v, w in zip(best, values, strict=True)), default=Fraction(0))
    if loss < claim.attained:
        reject("attained", plain(spell("the loss at the point is only ", loss)))


EVIDENCE["plans"] = Evidence(check_plans, each_horizon)
EVIDENCE["witness"] = Evidence(check_witness, lambda _: ((0,), (1,)))


# ======================================================================================================================
# Part 5. One symbol: evidence by the line
#
# The certificate states only the answer. The checker runs Bellman's recursion on piecewise polynomials in the symbol
# t, with exact algebraic breakpoints, and so finds the sign of V - W - loss at every real t.
# ======================================================================================================================

Dense = tuple[Any, ...]  # the coefficients of a polynomial in t, from the constant up, with no zero at the end


def trimmed(coefficients: list[Any]) -> Dense:
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return tuple(coefficients)


def dense(value: Value, scale: int | None = None) -> Dense:
    """A polynomial in t times `scale`, which must clear its denominator; or with no scale, in fractions."""
    p = Polynomial.of(value)
    factor = Fraction(1, p.denominator) if scale is None else scale // p.denominator
    return tuple(p.terms.get(k, 0) * factor for k in range(max(p.terms, default=-1) + 1))


def plus(p: Dense, q: Dense) -> Dense:
    return trimmed([a + b for a, b in zip_longest(p, q, fillvalue=0)])


def minus(p: Dense, q: Dense) -> Dense:
    return trimmed([a - b for a, b in zip_longest(p, q, fillvalue=0)])


def times(p: Dense, q: Dense) -> Dense:
    return reduce(plus, ((0,) * k + tuple(a * b for b in q) for k, a in enumerate(p)), ())


def primitive(p: Dense) -> Dense:
    """A positive multiple of the polynomial, with integer coefficients that have no common factor."""
    scale = lcm(*(c.denominator for c in p))
    whole = [c.numerator * (scale // c.denominator) for c in p]
    divisor = gcd(*whole)
    return tuple(c // divisor for c in whole)


def sign(x: Value) -> int:
    return int(x > 0) - int(x < 0)


def sign_at(p: Dense, x: Fraction) -> int:
    top, bottom = x.as_integer_ratio()
    value, scale = 0, 1
    for c in reversed(p):
        value, scale = value * top + c * scale, scale * bottom
    return sign(value)


def descartes(p: Dense, low: Fraction, high: Fraction) -> tuple[int, int]:
    """A count for the roots of p in the open interval, and the sign of p just above its lower end. p is not 0.

    By Descartes' rule of signs the count exceeds the number of roots, with multiplicities, by an even number or 0.
    It is the number of sign changes in (1 + u)^degree p(low + (high - low) / (1 + u)), where u runs over (0, oo).
    """
    bottom = lcm(low.denominator, high.denominator)
    start = low.numerator * (bottom // low.denominator)
    width = high.numerator * (bottom // high.denominator) - start
    rest = [c * bottom**k for k, c in enumerate(reversed(p))]
    moved = []  # p(low + (high - low) s), up to a positive factor: Horner's scheme gives one coefficient a round
    for k in range(len(p)):
        if start:
            so_far = 0
            rest = [so_far := so_far * start + c for c in rest]
        moved.append(rest.pop() * width**k)
    signs = []  # the same again for s = 1 / (1 + u), where the scheme needs only sums
    while moved:
        moved = list(accumulate(moved))
        if c := moved.pop():
            signs.append(c > 0)
    return sum(a != b for a, b in pairwise(signs)), 1 if signs[-1] else -1


def quotient(p: Dense, divisor: Dense) -> Dense | None:
    """p / divisor, or None unless that is a polynomial with integer coefficients."""
    rest, result = list(p), [0] * max(len(p) - len(divisor) + 1, 0)
    for k in reversed(range(len(result))):
        result[k] = rest[k + len(divisor) - 1] // divisor[-1]
        for i, c in enumerate(divisor):
            rest[k + i] -= result[k] * c
    return None if any(rest) else tuple(result)


def common_factor(p: Dense, q: Dense) -> Dense:
    """The greatest common divisor of two polynomials with integer coefficients, neither of them 0.

    It is read off the digits of the gcd of their values at a large power of 2, and confirmed by dividing.
    """
    bits = max(map(abs, p + q)).bit_length() + 8
    while True:
        value = gcd(*(sum(c << bits * k for k, c in enumerate(each)) for each in (p, q)))
        half, digits = 1 << bits - 1, []
        while value:
            value, digit = divmod(value + half, 2 * half)
            digits.append(digit - half)
        factor = primitive(tuple(digits))
        if quotient(p, factor) and quotient(q, factor):
            return factor
        bits *= 2


class Root:
    """A real algebraic number: `low` itself if low = high, and else the one root of `polynomial` between the two.

    That root is simple, and `before` is the polynomial's sign between `low` and it. The interval only ever shrinks.
    """

    __slots__ = ("before", "floor", "high", "low", "polynomial", "roof")

    def __init__(self, low: Fraction, high: Fraction, polynomial: Dense = (), before: int = 0) -> None:
        self.polynomial, self.before = polynomial, before
        self.enclose(low, high)

    def enclose(self, low: Fraction, high: Fraction) -> None:
        self.low, self.high = low, high
        # Whole multiples of 2^-64 about the interval. They settle most comparisons, faster than fractions do.
        self.floor = (low.numerator << 64) // low.denominator
        self.roof = (high.numerator << 64) // high.denominator + 1

    def cut(self, x: Fraction) -> None:
        """Shrink the interval so that x is not inside it."""
        if self.low < x < self.high:
            side = sign_at(self.polynomial, x)
            self.enclose(self.low if side == -self.before else x, self.high if side == self.before else x)

    def halve(self) -> None:
        self.cut((self.low + self.high) / 2)

    def is_root_of(self, p: Dense) -> bool:
        if self.low == self.high:
            return sign_at(p, self.low) == 0
        # The common factor has at most one root in the interval, a simple one, so the parity of the count tells.
        factor = common_factor(self.polynomial, p)
        changes, before = descartes(factor, self.low, self.high)
        if changes % 2:
            self.polynomial, self.before = factor, before
        return changes % 2 == 1

    def sign_of(self, p: Dense) -> int:
        if self.low < self.high and descartes(p, self.low, self.high)[0] and self.is_root_of(p):
            return 0
        while self.low < self.high and descartes(p, self.low, self.high)[0]:
            self.halve()
        return sign_at(p, (self.low + self.high) / 2)


def compare(a: Root, b: Root) -> int:
    """The sign of a - b. If it is not 0, their closed intervals are left disjoint."""
    if a.roof <= b.floor or b.roof <= a.floor:
        return -1 if a.roof <= b.floor else 1
    if a.low == a.high and b.low == b.high:
        return sign(a.low - b.low)
    while a.low <= b.high and b.low <= a.high:
        for one, other in (a, b), (b, a):
            one.cut(other.low)
            one.cut(other.high)
        # With one interval for both, they are equal if b is a root of a's polynomial, which has only one root there.
        if (a.low, a.high) == (b.low, b.high) and (a.low == a.high or b.is_root_of(a.polynomial)):
            return 0
        a.halve()
        b.halve()
    return 1 if a.low > b.high else -1


def isolate(p: Dense, low: Fraction, high: Fraction) -> list[Root]:
    """The distinct roots of p in the open interval, in ascending order."""
    simple = quotient(p, common_factor(p, tuple(k * c for k, c in enumerate(p))[1:])) or p
    roots, pending = [], [(low, high)]
    while pending:
        low, high = pending.pop()
        changes, before = descartes(simple, low, high)
        if changes == 1:
            roots.append(Root(low, high, simple, before))
        elif changes > 1:
            middle = (low + high) / 2
            if sign_at(simple, middle) == 0:
                roots.append(Root(middle, middle))
            pending += [(low, middle), (middle, high)]
    return sorted(roots, key=lambda root: (root.low, root.high))


def around(left: Root, right: Root) -> tuple[Fraction, Fraction]:
    """An interval that holds both, and is little wider. Its ends are short, which makes `descartes` quicker.

    An end that is short already stays, as it is often a root.
    """
    low, high = left.low, right.high
    unit = 1 << max(73 - (right.roof - left.floor).bit_length(), 0)  # 256 parts or more to the interval
    if low.denominator > unit:
        low = Fraction(low.numerator * unit // low.denominator, unit)
    if high.denominator > unit:
        high = Fraction(high.numerator * unit // high.denominator + 1, unit)
    return low, high


End = Root | None  # None is minus infinity on the left, and infinity on the right


class Piecewise(NamedTuple):
    """A function on an open interval, or at one point. m ascending points cut it into 2 m + 1 cells.

    `values` has an entry for each cell: before the first point, at it, between it and the next, and so on.
    """

    points: list[Root]
    values: list[Any]


def each_twice(entries: Iterable[T]) -> list[T]:
    return [entry for entry in entries for _ in range(2)]


def overlay(functions: Sequence[Piecewise]) -> Piecewise:
    """The functions together: on each cell of their common refinement, the tuple of their values."""
    points = sorted({point for function in functions for point in function.points}, key=attrgetter("floor", "low"))
    columns = []
    for function in functions:
        own, place, column = set(function.points), 0, [function.values[0]]
        for point in points:
            if point in own:
                column += function.values[place + 1 : place + 3]
                place += 2
            else:
                column += [function.values[place]] * 2
        columns.append(column)
    return Piecewise(points, list(zip(*columns, strict=True)))


def tidy(function: Piecewise) -> Piecewise:
    """The same function, without the points at which nothing changes."""
    points, values = [], function.values[:1]
    for point, at, past in zip(function.points, function.values[1::2], function.values[2::2], strict=True):
        if not values[-1] == at == past:
            points.append(point)
            values += [at, past]
    return Piecewise(points, values)


def cellwise(operation: Callable[[Any], Any], functions: Sequence[Piecewise]) -> Piecewise:
    """The operation applied to the tuple of the functions' values, on each cell."""
    if not any(function.points for function in functions):
        return Piecewise([], [operation([function.values[0] for function in functions])])
    points, rows = overlay(functions)
    values = [operation(rows[0])]
    for previous, row in pairwise(rows):
        values.append(values[-1] if row == previous else operation(row))
    return tidy(Piecewise(points, values))


def add(functions: Sequence[Piecewise]) -> Piecewise:
    return functions[0] if len(functions) == 1 else cellwise(partial(reduce, plus), functions)


def multiplied(function: Piecewise, factor: Dense) -> Piecewise:
    return Piecewise(function.points, [times(p, factor) for p in function.values])


def joined(points: list[Root], parts: Sequence[Piecewise]) -> Piecewise:
    """One function, from its parts on each of the cells that the points make."""
    whole = Piecewise([], [])
    for place, part in enumerate(parts):
        whole.points.extend([points[place // 2]] if place % 2 else part.points)
        whole.values.extend(part.values)
    return tidy(whole)


class Line:
    """The real line, with each breakpoint met so far. Equal ones are one object, and others have disjoint intervals.

    A span is (left, right): an open interval or, if both ends are the same root, that point.
    """

    def __init__(self) -> None:
        self.points: list[Root] = []

    def point(self, root: Root) -> Root:
        """The line's own object for this number."""
        while root.roof - root.floor > 1 << 46:  # a narrow interval keeps Descartes' counts sharp
            root.halve()
        first, last = 0, len(self.points)
        while first < last:  # a binary search, which has met both neighbours when it ends
            middle = (first + last) // 2
            side = compare(root, self.points[middle])
            if side == 0:
                return self.points[middle]
            first, last = (middle + 1, last) if side > 0 else (first, middle)
        self.points.insert(first, root)
        return root

    def signs(self, p: Dense, left: End, right: End) -> Piecewise:
        """The sign of a polynomial with integer coefficients, on a span."""
        if len(p) < 2:
            return Piecewise([], [sign(sum(p))])
        if left and left is right:
            return Piecewise([], [left.sign_of(p)])
        if len(p) == 2:
            zero, slope = Fraction(-p[0], p[1]), sign(p[1])
            root = Root(zero, zero)
            if left and compare(root, left) <= 0:
                return Piecewise([], [slope])
            if right and compare(root, right) >= 0:
                return Piecewise([], [-slope])
            return Piecewise([self.point(root)], [-slope, 0, slope])
        if left and right:
            low, high = around(left, right)
        else:  # every root is within Cauchy's bound
            ends = [abs(x) for end in (left, right) if end for x in (end.low, end.high)]
            far = Fraction(2 << int(max([max(map(abs, p)) // abs(p[-1]) + 2, *ends])).bit_length())
            low, high = left.low if left else -far, right.high if right else far
        changes, before = descartes(p, low, high)
        if changes == 0:
            return Piecewise([], [before])
        roots = [Root(low, high, p, before)] if changes == 1 else isolate(p, low, high)
        inside = [r for r in roots if (not left or compare(r, left) > 0) and (not right or compare(r, right) < 0)]
        points = [self.point(root) for root in inside]
        # Between neighbouring points there is no root, so the sign at one number is the sign throughout.
        values = []
        for a, b in pairwise([left, *points, right]):
            values += [sign_at(p, ((a.high if a else low) + (b.low if b else high)) / 2), 0]
        return Piecewise(points, values[:-1])

    def leaders(self, gaps: dict[tuple[int, int], Dense], arms: int, left: End, right: End) -> Piecewise:
        """The arms with the greatest score, on a span, given the `differences` of the scores."""

        def unbeaten(signs: Sequence[int]) -> tuple[int, ...]:
            beaten = {j if side > 0 else i for (i, j), side in zip(gaps, signs, strict=True) if side}
            return tuple(arm for arm in range(arms) if arm not in beaten)

        if not gaps:
            return Piecewise([], [(0,)])
        return cellwise(unbeaten, [self.signs(gap, left, right) for gap in gaps.values()])

    def maximum(self, f: Piecewise, g: Piecewise, left: End, right: End) -> Piecewise:
        """The greater of two continuous functions, on a span. It is continuous, so a point takes the value before."""
        cuts, pairs = overlay([f, g])
        points, pieces = [], []
        for (p, q), (a, b) in zip(pairs[::2], pairwise([left, *cuts, right]), strict=True):
            crossings, signs = self.signs(minus(p, q), a, b)
            points += [*crossings, b]
            pieces += [p if side >= 0 else q for side in signs[::2]]
        return tidy(Piecewise([point for point in points[:-1] if point], each_twice(pieces)[:-1]))


def numerator(value: Value) -> Dense:
    """A positive multiple of a polynomial in t, with integer coefficients."""
    return dense(value, value.denominator)


def differences(scores: Sequence[Value]) -> dict[tuple[int, int], Dense]:
    return {(i, j): numerator(scores[i] - scores[j]) for i, j in combinations(range(len(scores)), 2)}


def spans(points: list[Root], left: End, right: End) -> list[tuple[End, End]]:
    """The cells into which the points cut a span."""
    return list(pairwise([left, *each_twice(points), right]))


class LineGame:
    """What the recursions on all spans, and for all goals, have in common."""

    def __init__(self, game: Game) -> None:
        self.game, self.layers = game, game.layers()
        self.successors = game.successor_table(self.layers)
        self.totals = {counts: game.total(counts) for layer in self.layers for counts in layer if game.pays(counts)}
        self.masses = own_reach(game) if game.claim.strategy in BLIND else {}
        self.differences = cache(lambda counts: differences(game.scores(counts)))
        self.rewards = cache(self._rewards)

    def _rewards(self, best: tuple[tuple[int, ...], ...]) -> tuple[int, dict[Counts, list[Piecewise]]]:
        """A common denominator, and the rewards times it. Whole numbers are much quicker than fractions."""
        options = {counts: self.game.rewards(counts, best) for counts in self.totals}
        unit = lcm(*{reward.denominator for rewards in options.values() for reward in rewards})
        return unit, {counts: [Piecewise([], [dense(r, unit)]) for r in rewards] for counts, rewards in options.items()}


def line_loss(line: Line, shared: LineGame, goal: Fraction | None, best: Any, left: End, right: End) -> Piecewise:
    """The sign of V - W - loss for one goal, on a span of the domain where each hypothesis keeps its best arms."""
    game, claim, successors = shared.game, shared.game.claim, shared.successors
    maximum = partial(line.maximum, left=left, right=right)
    unit, options = shared.rewards(tuple(best))
    reward = {c: reduce(maximum, options[c]) for c, total in shared.totals.items() if goal is None or total >= goal}
    nothing = Piecewise([], [()])

    def plus_reward(counts: Counts, value: Piecewise) -> Piecewise:
        return add([value, reward[counts]]) if counts in reward else value

    optimal = {counts: reward.get(counts, nothing) for counts in shared.layers[-1]}
    for counts in reversed(successors):
        pulls = [add([optimal[c] for c in following]) for following in successors[counts]]
        optimal[counts] = plus_reward(counts, reduce(maximum, pulls))

    @cache
    def played(counts: Counts) -> Piecewise:
        """W for a strategy that is not blind."""
        if counts not in successors or not game.possible(counts):
            return optimal[counts]
        if opening := game.blind_choice(counts, None):
            choices = Piecewise([], [list(opening)])
        elif claim.strategy == "optimal":
            return optimal[counts]
        else:
            leaders = line.leaders(shared.differences(counts), len(game.arms), left, right)
            choices = Piecewise(leaders.points, list(map(game.break_tie, leaders.values)))
        arms = sorted({arm for chosen in choices.values for arm in chosen})
        pulls = [add([played(c) for c in successors[counts][arm]]) for arm in arms]

        def average(row: Sequence[Any]) -> Dense:
            chosen, *values = row
            total: Dense = reduce(plus, [values[arms.index(arm)] for arm in chosen])
            return total if len(chosen) == 1 else times(total, (Fraction(1, len(chosen)),))

        return plus_reward(counts, cellwise(average, [choices, *pulls]) if len(arms) > 1 else pulls[0])

    if claim.strategy in BLIND:  # W is the sum of reach x reward, which brings in one more common denominator
        masses = {counts: mass for counts, mass in shared.masses.items() if counts in reward}
        scale = lcm(*{mass.denominator for mass in masses.values()})
        value = add([nothing, *(multiplied(reward[c], dense(mass, scale)) for c, mass in masses.items())])
    else:
        scale, value = 1, played(game.start)
    allowed = dense(game.scale * claim.loss * unit * scale)
    values = [multiplied(optimal[game.start], (scale,)), value]
    points, excesses = cellwise(lambda row: minus(minus(*row), allowed), values)
    played.cache_clear()  # it refers to itself, so these tables would wait for the collector
    optimal.clear()
    cells = zip(excesses, spans(points, left, right), strict=True)
    return joined(points, [line.signs(primitive(excess), *span) for excess, span in cells])


def line_marks(line: Line, game: Game, goals: Sequence[Fraction | None]) -> Piecewise:
    """On the whole line: "outside" the domain, or "not optimal" if V - W > loss for some goal, or else "optimal"."""
    claim = game.claim
    t, (_, low, high) = Polynomial({1: 1}), claim.symbols[0]
    conditions = {(numerator(polynomial), strict) for polynomial, strict in claim.conditions}
    if low is not None:
        conditions.add((numerator(t - low), False))
    if high is not None:
        conditions.add((numerator(high - t), False))
    signs = [line.signs(p, None, None) for p, _ in conditions]
    strictness = [strict for _, strict in conditions]
    inside = cellwise(lambda row: all(map(meets, row, strictness)), signs)
    best = [
        line.leaders(differences(means), len(means), None, None) for means in game.means() if claim.utility in BEST_ARM
    ]
    points, rows = overlay([inside, *best])
    require(any(inside.values), "model", "the domain is empty")
    shared, parts = LineGame(game), []
    for (within, *best_arms), span in zip(rows, spans(points, None, None), strict=True):
        if within:
            losses = [Piecewise([], [0]), *(line_loss(line, shared, goal, best_arms, *span) for goal in goals)]
            parts.append(cellwise(lambda row: "not optimal" if max(row) > 0 else "optimal", losses))
        else:
            parts.append(Piecewise([], ["outside"]))
    return joined(points, parts)


def rule_root(value: Json) -> Root:
    """A number, or a polynomial with an interval in which Descartes' rule shows it to have exactly one root."""
    if type(value) is not dict:
        return Root(number(value), number(value))
    written, *ends = fields(value, "polynomial", "low", "high")
    p, (low, high) = primitive(trimmed(list(numbers(written, "a polynomial")))), map(number, ends)
    limit_root(p, low, high)
    require(low < high and sign_at(p, low) * sign_at(p, high) < 0, "root", "the polynomial does not change sign")
    changes, before = descartes(p, low, high)
    require(changes == 1, "root", "the interval may hold several roots")
    return Root(low, high, p, before)


def rule_loss(marks: Piecewise) -> None:
    require("not optimal" not in marks.values, "loss", "somewhere in the domain V - W is greater than is claimed")


def rule_exceeds(marks: Piecewise, point: Root) -> None:
    _, rows = overlay([marks, Piecewise([point], [False, True, False])])
    require(("not optimal", True) in rows, "exceeds", "the point is outside the domain, or the loss there is allowed")


def rule_map(marks: Piecewise, stated: Piecewise) -> None:
    require(all(a.high < b.low for a, b in pairwise(stated.points)), "map", "the points do not ascend")
    for true, given in overlay([marks, stated]).values:
        require(true == given, "map", f"a part marked '{given}' is '{true}'")


@dataclass
class LineFinding(Finding):
    """For a map, its points and a mark for each cell. For a counterexample, its one point and its threshold."""

    pulls: int
    points: list[Root]  # as the certificate writes them
    marks: list[str]
    threshold: Fraction | None


def check_line(claim: WideClaim, shard: Json) -> LineFinding:
    more = {"exceeds": ["threshold", "point"], "map": ["points", "marks"]}.get(claim.assertion, [])
    pulls, *stated = fields(shard, "pulls", *more)
    n = read_pulls(claim, pulls, "shards")
    limit_line(claim, n)
    line, game = Line(), Game(claim, claim.bandit, n)
    if claim.assertion == "exceeds":
        goal, point = game.goals[read_goal(game, stated[0])], rule_root(stated[1])
        rule_exceeds(line_marks(line, game, [goal]), line.point(copy(point)))
        return LineFinding(*line_ends(claim), n, [point], [], goal)
    points, marks = [], []
    if claim.assertion == "map":
        points = [rule_root(point) for point in items(stated[0], "points", fewest=0)]
        written = items(stated[1], "marks", 2 * len(points) + 1)
        marks = [choice(mark, "a mark", "outside", "optimal", "not optimal") for mark in written]
        rule_map(line_marks(line, game, game.goals), Piecewise([line.point(copy(p)) for p in points], marks))
    else:
        if claim.assertion != "at most":
            rule_attained(claim)
        rule_loss(line_marks(line, game, game.goals))
    return LineFinding(start_of(n), start_of(n + 1), n, points, marks, None)


def line_ends(claim: Claim) -> tuple[Mark, Mark]:
    return ((0,), (1,)) if claim.assertion == "exceeds" else each_horizon(claim)


EVIDENCE["line"] = Evidence(check_line, line_ends)


# ======================================================================================================================
# Part 6. Several symbols: evidence by regions
#
# The certificate cuts the symbols' box into regions, each a product of simplices. On a region a polynomial becomes a
# form in the weights of the vertices. These are nonnegative, so the coefficient-wise maximum of two forms is at least
# their maximum at every point. One pass of Bellman's recursion therefore bounds V on the whole region.
#
# A point lies in one face: the vertices that have positive weight. Only the coefficients in that face count there.
# ======================================================================================================================

Vertex = tuple[Fraction, ...]  # (w, x_1, ..., x_k) is the point x / w or, if w = 0, the direction x
Simplices = tuple[tuple[Vertex, ...], ...]  # a region: the vertices of each block's simplex
Cut = tuple[int, int, int, Fraction]  # in a block, the edge from vertex i to vertex j is cut this far along
Degrees = tuple[int, ...]  # one for each block
Face = int  # a bit for each vertex that it keeps


class Masks(dict[Face, int]):
    """For each face, the bits of the coefficients that are in it, given those that use exactly a face's vertices."""

    def __init__(self, exactly: Callable[[Face], int]) -> None:
        self.exactly = exactly

    def __missing__(self, face: Face) -> int:
        mask = self.exactly(face)
        for vertex in range(face.bit_length()):
            if face >> vertex & 1:
                mask |= self[face - (1 << vertex)]
        self[face] = mask
        return mask


class Signs(NamedTuple):
    """The positive and the negative coefficients of a form, as sets of bits."""

    positive: int
    negative: int
    masks: Masks

    def on(self, face: Face) -> int | None:
        """The form's sign at every point of the face, or None if the coefficients do not show one."""
        positive, negative = self.positive & self.masks[face] != 0, self.negative & self.masks[face] != 0
        return None if positive and negative else positive - negative


class Blocks:
    """A partition of the symbols. A block of k symbols has simplices of k + 1 vertices, numbered across all blocks."""

    def __init__(self, value: Json, symbols: list[Symbol]) -> None:
        self.symbols = symbols
        self.blocks = tuple(tuple(whole(s, "a symbol") for s in items(b, "a block")) for b in items(value, "blocks"))
        listed = sorted(symbol for block in self.blocks for symbol in block)
        require(listed == list(range(len(symbols))), "cut", "the blocks must list each symbol once")
        limit_blocks(self.blocks)
        ends = list(accumulate((len(block) + 1 for block in self.blocks), initial=0))
        self.vertices = [range(start, end) for start, end in pairwise(ends)]
        self.interior: Face = (1 << ends[-1]) - 1
        self.masks = Masks(lambda face: 1 << face)
        self.roots = list(product(*map(self.block_roots, self.blocks)))

    def block_roots(self, block: tuple[int, ...]) -> list[tuple[Vertex, ...]]:
        """Simplices that cover the block's box: one for each order of the bounded symbols and sign of the free ones."""
        ranges = [self.symbols[symbol][1:] for symbol in block]
        bounded = [i for i, (low, high) in enumerate(ranges) if low is not None and high is not None]
        rays = {
            i: [1] if low is not None else [-1] if high is not None else [1, -1]
            for i, (low, high) in enumerate(ranges)
            if i not in bounded
        }
        roots = []
        for ordering, directions in product(permutations(bounded), product(*rays.values())):
            corner: list[Any] = [low if low is not None else high or 0 for low, high in ranges]
            vertices = [(1, *corner)]
            for i in ordering:
                corner[i] = ranges[i][1]
                vertices.append((1, *corner))
            for i, direction in zip(rays, directions, strict=True):
                vertices.append((0, *(direction if j == i else 0 for j in range(len(block)))))
            roots.append(tuple(tuple(map(Fraction, vertex)) for vertex in vertices))
        return roots

    def degrees(self, values: Iterable[Value]) -> Degrees:
        """In each block, the greatest total degree of the values."""
        exponents = {e for v in values if isinstance(v, Polynomial) for e in v.monomials(len(self.symbols))}
        return tuple(max((sum(e[s] for s in block) for e in exponents), default=0) for block in self.blocks)


def total_degrees(parts: Iterable[Degrees]) -> Degrees:
    return tuple(map(sum, zip(*parts, strict=True)))


def rule_cut(value: Json, region: Simplices) -> tuple[Cut, list[Simplices]]:
    """A point inside an edge of one simplex takes the place of either end. The two sides cover the region."""
    *places, written = items(value, "a cut", 4)
    (block, i, j), t = (whole(place, "an entry of a cut") for place in places), number(written)
    require(block < len(region) and i < j < len(region[block]) and 0 < t < 1, "cut", "it is not inside an edge")
    simplex = region[block]
    middle = tuple((1 - t) * x + t * y for x, y in zip(simplex[i], simplex[j], strict=True))
    limit_vertex(middle)
    halves = [(*simplex[:end], middle, *simplex[end + 1 :]) for end in (j, i)]
    return (block, i, j, t), [(*region[:block], half, *region[block + 1 :]) for half in halves]


class Region:
    """Turns polynomials into forms. The weight of vertex v is the variable that follows the symbols by v places."""

    def __init__(self, blocks: Blocks, simplices: Simplices) -> None:
        self.blocks, self.first = blocks, len(blocks.symbols)
        self.coordinates = []  # for each block, w and then its symbols, as linear forms
        self.faces = [0]  # those that hold a point, and not only directions
        for numbers, simplex in zip(blocks.vertices, simplices, strict=True):
            vertices = dict(zip(numbers, map(primitive, simplex), strict=True))  # scaling a vertex changes no sign
            weights = [1 << EXPONENT_BITS * (self.first + v) for v in vertices]
            columns = zip(*vertices.values(), strict=True)
            self.coordinates.append([Polynomial(dict(zip(weights, column, strict=True))) for column in columns])
            kept = [part for part in subsets(numbers) if any(vertices[v][0] for v in part)]
            self.faces = [face + sum(1 << v for v in part) for face in self.faces for part in kept]
        self.powers: dict[tuple[int, int, int], Polynomial] = {}

    def power(self, block: int, monomial: int, degree: int) -> Polynomial:
        """The form of a monomial in one block's symbols."""
        if degree == 0:
            limit(monomial == 0, "a polynomial has a higher degree than its form")
            return Polynomial({0: 1})
        if (block, monomial, degree) not in self.powers:
            factor, rest = self.coordinates[block][0], monomial
            if monomial:
                symbol = (monomial.bit_length() - 1) // EXPONENT_BITS
                factor = self.coordinates[block][1 + self.blocks.blocks[block].index(symbol)]
                rest -= 1 << EXPONENT_BITS * symbol
            self.powers[block, monomial, degree] = factor * self.power(block, rest, degree - 1)
        return self.powers[block, monomial, degree]

    def form(self, value: Value, degrees: Degrees) -> Polynomial:
        """The polynomial times w^degree for each block, in the weights of the vertices."""
        polynomial = Polynomial.of(value)
        terms = polynomial.terms
        for block, (symbols, degree) in enumerate(zip(self.blocks.blocks, degrees, strict=True)):
            own = sum(EXPONENT_MASK << EXPONENT_BITS * symbol for symbol in symbols)
            earlier, terms = terms, defaultdict(int)
            for monomial, c in earlier.items():
                rest = monomial & ~own
                for weights, d in self.power(block, monomial & own, degree).terms.items():
                    terms[rest + weights] += c * d
        return Polynomial(terms, polynomial.denominator)

    def signs(self, form: Polynomial) -> Signs:
        """Coefficients that use the same vertices share a bit."""
        positive = negative = 0
        for monomial, c in form.terms.items():
            bit = 1 << vertices_used(monomial >> EXPONENT_BITS * self.first)
            positive, negative = (positive | bit, negative) if c > 0 else (positive, negative | bit)
        return Signs(positive, negative, self.blocks.masks)

    def signs_of(self, value: Value) -> Signs:
        """At the polynomial's own degree."""
        degrees = self.blocks.degrees([value])
        limit_form(self.blocks, degrees)
        return self.signs(self.form(value, degrees))

    def live(self, faces: list[Face], conditions: Iterable[tuple[Value, bool]]) -> list[Face]:
        """The faces on which no condition is known to fail. The others hold no point of the domain."""
        for polynomial, strict in conditions:
            signs, failing = self.signs_of(polynomial), (-1, 0) if strict else (-1,)
            faces = [face for face in faces if signs.on(face) not in failing]
        return faces


def subsets(members: Sequence[int]) -> list[tuple[int, ...]]:
    """Those that are not empty."""
    return [part for size in range(1, len(members) + 1) for part in combinations(members, size)]


def exponents_of(monomial: int) -> list[int]:
    return [monomial >> bit & EXPONENT_MASK for bit in range(0, monomial.bit_length(), EXPONENT_BITS)]


@lru_cache(maxsize=1 << 16)
def vertices_used(monomial: int) -> Face:
    return sum(1 << vertex for vertex, exponent in enumerate(exponents_of(monomial)) if exponent)


class Lanes:
    """Forms of given degrees, each held as one integer with a lane of bits for each coefficient, as in Part 2.

    The weight of each block's first vertex is set to 1. Coefficients may be negative, and no coefficient of a form or
    of a difference reaches the top bit of its lane. So with `top` added, each lane holds its own plus 2^(width - 1).
    """

    def __init__(self, blocks: Blocks, degrees: Degrees, width: int) -> None:
        self.width, self.strides, lanes = width, [], 1  # a vertex's stride: how many lanes its weight moves a form
        places = [(0, 0)]  # for each coefficient, its lane and the vertices that it uses
        for vertices, degree in zip(blocks.vertices, degrees, strict=True):
            self.strides += [0, *(lanes * (degree + 1) ** k for k in range(len(vertices) - 1))]
            lanes *= (degree + 1) ** (len(vertices) - 1)
            places = [
                (lane + sum(self.strides[v] for v in monomial), face + sum(1 << v for v in set(monomial)))
                for monomial in combinations_with_replacement(vertices, degree)
                for lane, face in places
            ]
        self.top = top_bits(width, lanes)
        by_face = defaultdict(list)
        for lane, face in places:
            by_face[face].append(lane)

        def exactly(face: Face) -> int:
            bits = bytearray(lanes * width // 8)  # a width is a whole number of bytes
            for lane in by_face[face]:
                bits[(lane + 1) * width // 8 - 1] = 0x80
            return int.from_bytes(bits, "little")

        self.masks = Masks(exactly)

    def shifts(self, form: Polynomial, first: int) -> list[tuple[int, int]]:
        """A short form with integer coefficients, ready for `times`."""
        pairs = [(exponents_of(monomial >> EXPONENT_BITS * first), c) for monomial, c in form.terms.items()]
        return [(self.width * sum(map(int.__mul__, exponents, self.strides)), c) for exponents, c in pairs]

    @staticmethod
    def times(short: list[tuple[int, int]], form: Form) -> Form:
        return summed([form * c << shift if shift else form * c for shift, c in short])

    def negative(self, form: Form) -> int:
        """The top bits of the lanes whose coefficients are negative."""
        return (form + self.top) & self.top ^ self.top

    def signs(self, form: Form) -> Signs:
        return Signs(self.negative(-form), self.negative(form), self.masks)

    def replaced(self, form: Form, other: Form, where: int) -> Form:
        """The form, with the other's coefficients in the lanes whose top bits are given."""
        whole_lanes = (where << 1) - (where >> self.width - 1)
        return form + ((other - form + self.top) & whole_lanes) - where

    def maximum(self, f: Form, g: Form) -> Form:
        """Coefficient by coefficient."""
        f, g = (f, g) if f >= g else (g, f)
        difference = f - g
        if not difference & self.top:  # the sign test of `Race`
            return f
        raised = difference + self.top
        where = raised & self.top
        return g + (raised & where - (where >> self.width - 1))

    def greatest_possible(self, options: Sequence[tuple[Form, int]]) -> Form:
        """At each coefficient, the greatest form that is possible there. With each go the top bits of its lanes."""
        (result, covered), *others = options
        for form, possible in others:
            result = self.replaced(result, form, possible & (self.negative(result - form) | ~covered))
            covered |= possible
        return result


def summed(forms: Sequence[Form]) -> Form:
    """`sum`, without the cost of adding a long integer to 0."""
    return reduce(int.__add__, forms) if forms else 0


def identity(value: Value) -> Hashable:
    """Equal for equal polynomials."""
    polynomial = Polynomial.of(value)
    return frozenset((monomial, Fraction(c, polynomial.denominator)) for monomial, c in polynomial.terms.items())


class Family:
    """Polynomials that can stand in one another's place in a product. They are given one degree and one scale."""

    def __init__(self) -> None:
        self.members: list[Value] = []
        self.places: dict[Hashable, int] = {}

    def place(self, value: Value) -> int:
        key = identity(value) if isinstance(value, Polynomial) else value
        if key not in self.places:
            self.places[key] = len(self.members)
            self.members.append(value)
        return self.places[key]

    def finish(self, degrees: Degrees, multiple: int = 1) -> None:
        """Multiply all the members by one positive number, so that their coefficients are whole multiples."""
        polynomials = list(map(Polynomial.of, self.members))
        limit_sum(polynomials)
        scale = multiple * lcm(*(p.denominator for p in polynomials))
        self.members = [Polynomial({m: c * (scale // p.denominator) for m, c in p.terms.items()}) for p in polynomials]
        self.degrees = degrees


Factors = tuple[tuple[int, int], ...]  # each is (a family, a place in it)
Options = list[list[tuple[Hypotheses, int]]]  # as `Game.reward_terms`, with each gain as its place in the family


class Recipe:
    """What all regions share: every reward and score, as a sum of products  prior x factors x gain  of short forms."""

    def __init__(self, game: Game, blocks: Blocks, masses: dict[Counts, Value], best: Sequence[Sequence[int]]) -> None:
        claim, self.game, self.blocks, self.layers = game.claim, game, blocks, game.layers()
        self.successors = game.successor_table(self.layers)
        self.totals = {counts: game.total(counts) for counts in self.layers[-1]}
        self.priors, self.gains = Family(), Family()
        self.factors = [Family() for _ in range(len(game.shapes) or 1)]  # for each arm, or one for all finite laws
        self.prior = [self.priors.place(chance) for chance in game.prior]
        self.sums: dict[Counts, tuple[list[Counts], list[Counts]]]  # the weights to add, and those to take away
        self.sums = {counts: (by_arm[0], []) for counts, by_arm in self.successors.items()}
        self.products: dict[Counts, list[Factors]] = {}
        self.arm_factors = cache(self._arm_factors)
        for counts in self.layers[-1]:
            self.prepare_weight(counts)
        terms = {c: game.reward_terms(c, best) for layer in self.layers for c in layer if game.pays(c)}
        self.rewards = {counts: self.options(options) for counts, options in terms.items()}
        self.blind_rewards = {counts: self.options(terms[counts], mass) for counts, mass in masses.items()}
        self.scores = {}
        if claim.strategy in LEADERS and not game.shapes:
            for counts in self.successors:
                self.scores[counts] = [[(c, h, self.gains.place(g)) for c, h, g in s] for s in game.score_terms(counts)]
        # Twins have outcomes that match, with equal chances under every hypothesis. So they lead to the same weights.
        self.twins = [
            arm if game.shapes else Counter(zip(*(map(identity, laws[arm]) for laws in game.laws), strict=True))
            for arm in game.arms
        ]
        self.loss = self.gains.place(claim.loss)
        self.finish()

    def prepare_weight(self, counts: Counts) -> None:
        """A last weight has n factors of each family. All are listed, since the width of a lane must allow for them."""
        game = self.game
        products = [
            tuple(sorted(factor for arm in game.arms for factor in self.arm_factors(h, arm, counts[arm])))
            for h in game.hypotheses
        ]
        # Summed over its outcomes, a pull of any arm leaves a weight as it was. So most weights are sums of others.
        for arm in game.arms[1:]:
            if counts[arm][-1]:
                before = (*counts[:arm], (*counts[arm][:-1], counts[arm][-1] - 1), *counts[arm + 1 :])
                self.sums[counts] = self.successors[before][0], self.successors[before][arm][:-1]
                return
        self.products[counts] = products

    def _arm_factors(self, h: int, arm: int, seen: tuple[int, ...]) -> Factors:
        game = self.game
        family, listed = arm if game.shapes else 0, game.factors(game.laws[h][arm], arm, seen)
        if game.shapes:  # a known arm is padded to n factors, as many as a Beta arm has
            listed += [1] * (game.n - len(listed))
        return tuple((family, self.factors[family].place(factor)) for factor in listed)

    def options(self, terms: Terms, mass: Value = 1) -> Options:
        return [[(hypotheses, self.gains.place(gain * mass)) for hypotheses, gain in option] for option in terms]

    def finish(self) -> None:
        game, claim, degrees = self.game, self.game.claim, self.blocks.degrees
        self.priors.finish(degrees(game.prior))
        if game.shapes:
            for family, shape, law in zip(self.factors, game.shapes, game.laws[0], strict=True):
                family.finish(degrees([*shape, *law]))
        else:
            self.factors[0].finish(degrees(chance for laws in game.laws for law in laws for chance in law))
        parts = [degrees(game.utility_parameters())]
        if claim.strategy == "epsilon greedy":
            parts += [degrees([claim.epsilon])] * game.n
        if claim.strategy == "threshold":
            parts.append(degrees([claim.level]))
        # An even split divides a value by a number of arms, at most once for each pull.
        splits = claim.strategy in LEADERS and claim.ties == "even"
        self.gains.finish(total_degrees(parts), lcm(*range(1, len(game.arms) + 1)) ** game.n if splits else 1)
        factors = [family.degrees for family in self.factors]
        self.degrees = total_degrees([self.priors.degrees, self.gains.degrees, *factors * game.n])
        self.lanes = lru_cache(maxsize=8)(partial(Lanes, self.blocks, self.degrees))


class RegionWeights:
    """The weights of the counts, and the rewards, as packed forms of one degree and scale on one region."""

    def __init__(self, recipe: Recipe, region: Region) -> None:
        game, self.recipe = recipe.game, recipe
        families = [recipe.priors, recipe.gains, *recipe.factors]
        limit_form(recipe.blocks, recipe.degrees)
        forms = [[region.form(member, family.degrees) for member in family.members] for family in families]
        # The sum of the coefficients' sizes, in a product, is at most the product of those sums. A coefficient of any
        # value is a sum, or an average of sums, of no more than `terms` products. Then 8 allows for differences.
        prior, gain, *factors = [max(sum(map(abs, form.terms.values())) for form in each) for each in forms]
        outcomes = max(map(len, game.payoffs))
        terms = sum(map(len, recipe.layers)) * outcomes ** (game.n + 1) * len(game.arms) * len(game.laws)
        width = (8 * terms * prior * gain * prod(factors) ** game.n).bit_length() // 16 * 16 + 32
        limit_form(recipe.blocks, recipe.degrees, width, sum(map(len, recipe.layers)))
        self.lanes = recipe.lanes(width)
        self.priors, self.gains, *self.factors = [[self.lanes.shifts(f, region.first) for f in each] for each in forms]
        self.products: dict[Factors, Form] = {(): 1}
        self.weights: dict[tuple[Counts, Hypotheses], Form] = {}

    def product(self, factors: Factors) -> Form:
        if factors not in self.products:
            family, place = factors[-1]
            self.products[factors] = Lanes.times(self.factors[family][place], self.product(factors[:-1]))
        return self.products[factors]

    def weight(self, counts: Counts, hypotheses: Hypotheses) -> Form:
        """The part of the weight that comes from these hypotheses."""
        recipe, weight = self.recipe, self.weights.get((counts, hypotheses))
        if weight is None:
            if counts in recipe.products:
                products = recipe.products[counts]
                weight = summed(
                    [Lanes.times(self.priors[recipe.prior[h]], self.product(products[h])) for h in hypotheses]
                )
            else:
                added, taken = recipe.sums[counts]
                weight = summed([self.weight(other, hypotheses) for other in added])
                for other in taken:
                    weight -= self.weight(other, hypotheses)
            self.weights[counts, hypotheses] = weight
        return weight

    def gained(self, counts: Counts, hypotheses: Hypotheses, gain: int) -> Form:
        return Lanes.times(self.gains[gain], self.weight(counts, hypotheses))

    def rewards(self, rewards: dict[Counts, Options], goal: Fraction | None) -> Iterator[tuple[Counts, list[Form]]]:
        for counts, options in rewards.items():
            if goal is None or self.recipe.totals[counts] >= goal:
                yield counts, [summed([self.gained(counts, *term) for term in option]) for option in options]


class Bounds:
    """Bounds on V, W and V - W over the live faces of one region, for one goal.

    `max` of packed forms picks one of them whole, so with it the recursion gives the value of some plan.
    """

    def __init__(self, weights: RegionWeights, region: Region, live: list[Face], goal: Fraction | None) -> None:
        self.weights, self.region, self.live, self.goal = weights, region, live, goal
        self.recipe, self.game, self.lanes = weights.recipe, weights.recipe.game, weights.lanes
        self.blind = self.game.claim.strategy in BLIND
        self.known_shortfalls: dict[Counts, tuple[Form, Form]] = {}
        self.known_ceilings: dict[Counts, tuple[Form, bool]] = {}

    def bellman(self, best: Callable[[Form, Form], Form]) -> dict[Counts, Form]:
        rewards = {c: reduce(best, options) for c, options in self.weights.rewards(self.recipe.rewards, self.goal)}
        values = {counts: rewards.pop(counts, 0) for counts in self.recipe.layers[-1]}
        for later, layer in pairwise(reversed(self.recipe.layers)):
            for counts in layer:
                pulls = [summed([values[c] for c in following]) for following in self.recipe.successors[counts]]
                values[counts] = reduce(best, pulls) + rewards[counts] if rewards else reduce(best, pulls)
            if self.blind:  # only the start will be looked at
                for counts in later:
                    del values[counts]
        return values

    @cached_property
    def upper(self) -> dict[Counts, Form]:
        """At least V."""
        return self.bellman(self.lanes.maximum)

    @cached_property
    def lower(self) -> dict[Counts, Form]:
        """At most V."""
        return self.bellman(max)

    def blind_floor(self) -> Form:
        """At most W, for a blind strategy."""
        return sum(max(options) for _, options in self.weights.rewards(self.recipe.blind_rewards, self.goal))

    def blind_ceiling(self) -> Form:
        """At least W, for a blind strategy."""
        rewards = self.weights.rewards(self.recipe.blind_rewards, self.goal)
        return sum(reduce(self.lanes.maximum, options) for _, options in rewards)

    def reward(self, counts: Counts, best: Callable[[Form, Form], Form]) -> Form:
        options = {counts: self.recipe.rewards[counts]} if counts in self.recipe.rewards else {}
        return sum(reduce(best, forms) for _, forms in self.weights.rewards(options, self.goal))

    def lead(self, counts: Counts) -> tuple[list[list[int]], Callable[[int, int], Signs]]:
        """The arms in classes with the same score, and for two arms the signs of the difference of their scores."""
        game, recipe, weights = self.game, self.recipe, self.weights
        if game.shapes:
            scores, degrees = game.scores(counts), total_degrees(family.degrees for family in recipe.factors)
            keys = list(map(identity, scores))
            return classes(keys), lambda a, b: self.region.signs(self.region.form(scores[a] - scores[b], degrees))
        forms = [summed([weights.gained(*term) for term in terms]) for terms in recipe.scores[counts]]
        return classes(forms), lambda a, b: self.lanes.signs(forms[a] - forms[b])

    def choices(self, counts: Counts, faces: list[Face]) -> list[tuple[Sequence[int], list[Face]]]:
        """Each set of arms over which the strategy may split its pull evenly, with the faces on which it may."""
        if forced := self.game.blind_choice(counts, None):
            return [(list(forced), faces)]
        tied, signs_between = self.lead(counts)
        picks = [list(self.game.break_tie(arms)) for arms in tied]
        picks.sort(reverse=self.game.claim.ties == "last")  # the tie rule prefers the earlier of these
        unbeaten = [faces] * len(picks)
        beats_on_a_tie = self.game.claim.ties != "even"
        for a, b in combinations(range(len(picks)), 2):
            signs = signs_between(picks[a][0], picks[b][0])
            sides = {face: signs.on(face) for face in faces}
            unbeaten[a] = [face for face in unbeaten[a] if sides[face] != -1]
            unbeaten[b] = [
                face for face in unbeaten[b] if sides[face] != 1 and not (sides[face] == 0 and beats_on_a_tie)
            ]
        return [(arms, where) for arms, where in zip(picks, unbeaten, strict=True) if where]

    def yields(self, counts: Counts, other: int, arm: int) -> bool:
        """Whether the other arm is sure to be no better than this one, wherever myopic play pulls this one.

        That is so if Q_arm - Q_other is the difference of their scores, times a step that is not negative.
        """
        game, claim, time = self.game, self.game.claim, pulls_made(counts)
        if claim.strategy != "myopic" or time < len(claim.opening):
            return False
        last = time == game.n - 1
        if claim.utility in ("total", "discounted"):
            if not (last or self.recipe.twins[arm] == self.recipe.twins[other]):
                return False
            step = game.discounts[time] if game.discounts else 1
        elif last and claim.utility in OF_THE_TOTAL and len(set(game.payoffs)) == 1 and len(game.payoffs[0]) == 2:
            low, high = (game.total(counts) + payoff for payoff in game.payoffs[0])
            step = game.phi[high] - game.phi[low] if game.phi else 1  # a threshold never falls
        else:
            return False
        return not self.region.signs_of(step).negative if isinstance(step, Polynomial) else bool(step >= 0)

    def settled(self, counts: Counts) -> bool:
        """Whether W = V from here on: no pull is left, or optimal play has begun."""
        time, claim = pulls_made(counts), self.game.claim
        return time == self.game.n or (claim.strategy == "optimal" and time >= len(claim.opening))

    def shortfall(self, counts: Counts) -> tuple[Form, Form]:
        """Forms that are at most W and at least V - W, at the points of the domain."""
        if counts not in self.known_shortfalls:
            if self.settled(counts):
                floor = self.lower[counts] if counts in self.recipe.successors else self.reward(counts, max)
                return self.known_shortfalls.setdefault(counts, (floor, 0))
            lanes, successors = self.lanes, self.recipe.successors[counts]
            floors, losses = [], []
            for arms, faces in self.choices(counts, self.live):
                floor = loss = 0
                for arm in arms:
                    own_floor, own_loss = map(summed, zip(*map(self.shortfall, successors[arm]), strict=True))
                    # V - W is the greatest Q_other - W. For the arm itself, that is the sum of the losses that follow.
                    for other, following in enumerate(successors):
                        if other != arm and not self.yields(counts, other, arm):
                            own_loss = lanes.maximum(own_loss, summed([self.upper[c] for c in following]) - own_floor)
                    floor, loss = floor + own_floor, loss + own_loss
                if len(arms) > 1:
                    floor, loss = floor // len(arms), loss // len(arms)
                possible = self.mask(faces)
                floors.append((-floor, possible))
                losses.append((loss, possible))
            floor = self.reward(counts, max) - lanes.greatest_possible(floors)
            self.known_shortfalls[counts] = floor, lanes.greatest_possible(losses)
        return self.known_shortfalls[counts]

    def ceiling(self, counts: Counts) -> tuple[Form, bool]:
        """On the interior: a form that is at least W, and whether V > W for certain."""
        if counts not in self.known_ceilings:
            if self.settled(counts):
                maximum = self.lanes.maximum
                ceiling = self.upper[counts] if counts in self.recipe.successors else self.reward(counts, maximum)
                return self.known_ceilings.setdefault(counts, (ceiling, False))
            ceilings, always = [], True
            for arms, _ in self.choices(counts, [self.region.blocks.interior]):
                following = [self.ceiling(c) for arm in arms for c in self.recipe.successors[counts][arm]]
                ceiling = summed([form for form, _ in following]) // len(arms) + self.reward(counts, max)
                ceilings.append(ceiling)
                always &= any(loses for _, loses in following) or self.positive(self.lower[counts] - ceiling)
            self.known_ceilings[counts] = reduce(self.lanes.maximum, ceilings), always
        return self.known_ceilings[counts]

    def mask(self, faces: list[Face]) -> int:
        """The top bits of the coefficients that are in some of the faces."""
        if self.region.blocks.interior in faces:
            return self.lanes.top
        return reduce(int.__or__, (self.lanes.masks[face] for face in faces))

    def positive(self, form: Form) -> bool:
        """Whether the form is sure to be positive on the interior."""
        return form != 0 and not self.lanes.negative(form)

    def within(self) -> bool:
        start = self.game.start
        loss = self.upper[start] - self.blind_floor() if self.blind else self.shortfall(start)[1]
        allowed = self.weights.gained(start, self.game.hypotheses, self.recipe.loss)
        return not self.lanes.negative(allowed - loss) & self.mask(self.live)

    def loses(self) -> bool:
        start = self.game.start
        if self.blind:
            return self.positive(self.lower[start] - self.blind_ceiling())
        return self.ceiling(start)[1]


def classes(keys: Sequence[Hashable]) -> list[list[int]]:
    """The places of the keys, with equal ones together."""
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return list(places.values())


class Leaves:
    """Judges the leaves of the shards for one horizon."""

    def __init__(self, claim: WideClaim, n: int, blocks: Blocks) -> None:
        self.claim, self.blocks, self.game = claim, blocks, Game(claim, claim.bandit, n)
        self.conditions = list({(identity(p), strict): (p, strict) for p, strict in claim.conditions}.values())
        masses = own_reach(self.game) if claim.strategy in BLIND else {}
        self.recipe = cache(partial(Recipe, self.game, blocks, masses))
        self.blind_total = expected_total(self.game, masses) if claim.assertion == "worst regret" else 0

    def cases(self, region: Region, live: list[Face]) -> Iterator[Iterator[Bounds]]:
        """For each way that the best arms can fall on the live faces, the bounds for each goal."""
        ways: list[tuple[tuple[tuple[int, ...], ...], list[Face]]] = [((), live)]
        for means in self.game.means() if self.claim.utility in BEST_ARM else []:
            limit_cases(len(ways) * (2 ** len(means) - 1))
            earlier, ways = ways, []
            for (best, faces), arms in product(earlier, subsets(self.game.arms)):
                conditions = [(means[arms[0]] - means[arm], arm not in arms) for arm in self.game.arms]
                conditions += [(means[arm] - means[arms[0]], False) for arm in arms]
                if kept := region.live(faces, conditions):
                    ways.append(((*best, arms), kept))
        for best, faces in ways:
            weights = RegionWeights(self.recipe(best), region)
            yield (Bounds(weights, region, faces, goal) for goal in self.game.goals)

    def regret_within(self, region: Region, live: list[Face]) -> bool:
        """With the rates known V is n times the greatest mean, so each arm can be compared with W by itself."""
        game, degrees = self.game, self.blocks.degrees
        parts = [degrees(chance for law in game.laws[0] for chance in law)]
        if self.claim.strategy == "epsilon greedy":
            parts.append(degrees([self.claim.epsilon]))
        degree = total_degrees(parts * game.n)
        limit_form(self.blocks, degree)
        allowed = region.form(self.blind_total + self.claim.loss, degree)
        excesses = [region.signs(region.form(mean * game.n, degree) - allowed) for mean in game.means()[0]]
        return not any(signs.positive & signs.masks[face] for signs in excesses for face in live)


def expected_total(game: Game, masses: dict[Counts, Value]) -> Value:
    """E S_n for a blind strategy under one hypothesis, summed over one arm's counts at a time, which is quicker."""
    sums = {counts: mass * game.total(counts) for counts, mass in masses.items()}
    for arm in reversed(game.arms):
        longer, sums = sums, defaultdict(int)
        for counts, value in longer.items():
            sums[counts[:arm]] += game.arm_likelihoods(arm, counts[arm])[0] * value
    return sums[()]


def rule_within(leaves: Leaves, region: Region, live: list[Face]) -> None:
    """V - W is at most the loss allowed, at every point of the domain in the region."""
    if leaves.claim.assertion == "worst regret":
        shown = leaves.regret_within(region, live)
    else:
        shown = all(bounds.within() for case in leaves.cases(region, live) for bounds in case)
    require(shown, "within", "the bounds do not show that the loss is allowed")


def rule_loses(leaves: Leaves, region: Region) -> None:
    """V > W for some goal, at every point of the domain in the region's interior."""
    shown = all(any(bounds.loses() for bounds in case) for case in leaves.cases(region, [leaves.blocks.interior]))
    require(shown, "loses", "the bounds do not show a loss")


def check_leaf(leaves: Leaves, simplices: Simplices, mark: str) -> str:
    """Returns what its volume counts as: its mark, "outside", or "open" if the domain may hold only part of it."""
    region, interior = Region(leaves.blocks, simplices), leaves.blocks.interior
    live = region.live(region.faces, leaves.conditions)
    if mark == "within" and live:
        rule_within(leaves, region, live)
    if interior not in live:
        return "outside"
    if mark == "loses":
        rule_loses(leaves, region)
    return "open" if any(region.signs_of(p).on(interior) is None for p, _ in leaves.conditions) else mark


@dataclass
class RegionsFinding(Finding):
    pulls: int
    leaves: int
    volumes: dict[str, Fraction]  # shares of the box, by "within", "loses", "open" and "outside"


def check_regions(claim: WideClaim, shard: Json) -> RegionsFinding:
    """One subtree. Shards go through the trees from left to right, and a mark names the cut at which two meet."""
    pulls, partition, root, path, tree = fields(shard, "pulls", "blocks", "root", "path", "tree")
    n, blocks = read_pulls(claim, pulls, "shards"), Blocks(partition, claim.symbols)
    limit_symbolic(n)
    require(whole(root, "the root") < len(blocks.roots), "cut", "there is no such root")
    region, volume = blocks.roots[root], Fraction(1, len(blocks.roots))
    start: Mark = start_of(n) if root == 0 else (n, blocks.blocks, root)
    end: Mark = start_of(n + 1) if root + 1 == len(blocks.roots) else (n, blocks.blocks, root + 1)
    way: Mark = (n, blocks.blocks, root)
    for step in items(path, "the path", fewest=0):
        written, side = items(step, "a step", 2)
        cut, sides = rule_cut(written, region)
        require(whole(side, "a side") < 2, "cut", "a cut has the sides 0 and 1")
        start, end = (start, (*way, cut)) if side == 0 else ((*way, cut), end)
        way, region, volume = (*way, cut, side), sides[side], volume * (1 - cut[3] if side else cut[3])
    if claim.assertion in ("worst case", "worst regret") and start == start_of(n):
        rule_attained(claim)
    leaves = shared_leaves(claim, n, blocks)
    marks = ("within", "loses", "open") if claim.assertion == "map" else ("within",)
    found = RegionsFinding(start, end, n, 0, defaultdict(Fraction))
    pending = [(region, volume)]
    for place, entry in enumerate(items(tree, "the tree")):
        require(pending, "cut", "the tree goes on after its last leaf")
        region, volume = pending.pop()
        try:
            if type(entry) is list:
                (_, _, _, t), sides = rule_cut(entry, region)
                pending += [(sides[1], volume * (1 - t)), (sides[0], volume * t)]
            else:
                found.volumes[check_leaf(leaves, region, choice(entry, "a leaf", *marks))] += volume
                found.leaves += 1
        except CertificateError as error:
            raise error.during(f"entry {place} of the tree") from None
    require(not pending, "cut", "the tree stops before its last leaf")
    return found


LAST_LEAVES: dict[Hashable, Leaves] = {}


def shared_leaves(claim: WideClaim, n: int, blocks: Blocks) -> Leaves:
    """Successive shards mostly have the same n and blocks, so a process keeps what it worked out for the last."""
    key = claim.digest, n, blocks.blocks
    leaves = LAST_LEAVES.get(key) or Leaves(claim, n, blocks)
    LAST_LEAVES.clear()
    LAST_LEAVES[key] = leaves
    return leaves


EVIDENCE["regions"] = Evidence(check_regions, each_horizon)


# ======================================================================================================================
# Part 7. The statement
#
# A sentence is a tuple of parts, so that it can be typeset without being parsed.
# ======================================================================================================================


class Math(NamedTuple):
    """A fixed piece of notation."""

    text: str
    latex: str


class Expression(NamedTuple):
    """A polynomial, with the names of the symbols. These are the certificate's own text, and not notation."""

    names: tuple[str, ...]
    terms: dict[tuple[int, ...], Fraction]  # by the exponents of the symbols


Sentence = tuple[str | Math | Fraction | Expression, ...]

ALPHA, BETA, PHI = Math("alpha", r"\alpha"), Math("beta", r"\beta"), Math("phi", r"\varphi")
N, K, S_N, LOSS = Math("n", "n"), Math("k", "k"), Math("S_n", "S_n"), Math("V - W", "V - W")
EQUALS, ABOVE = Math(" = ", "{} = {}"), Math(" > ", "{} > {}")
AT_LEAST, AT_MOST = Math(" >= ", r"{} \ge {}"), Math(" <= ", r"{} \le {}")
IN = Math(" in ", r"{} \in {}")


def notation(text: str) -> Math:
    return Math(text, text)


def spell(*parts: Any, names: tuple[str, ...] = ()) -> Sentence:
    """One flat sentence. A tuple is spliced in, and a list is written in brackets with commas."""
    spelt: list[Any] = []
    for part in parts:
        if type(part) is list:
            spelt += spell("(", listing(part), ")", names=names)
        elif type(part) is tuple:
            spelt += spell(*part, names=names)
        elif type(part) is Polynomial:
            spelt.append(Expression(names, part.monomials(len(names))))
        elif part != "":
            spelt.append(Fraction(part) if type(part) is int else part)
    return tuple(spelt)


def listing(parts: Iterable[Any], separator: str = ", ") -> tuple[Any, ...]:
    return tuple(piece for part in parts for piece in (separator, part))[1:]


def nested(value: Any) -> Any:
    """Nested sequences as nested lists, which `spell` writes in brackets."""
    return list(map(nested, value)) if isinstance(value, list | tuple) else value


def plain(sentence: Sentence) -> str:
    return "".join(map(text_of, sentence))


def text_of(part: str | Math | Fraction | Expression) -> str:
    if isinstance(part, Fraction):
        return f"{Decimal(part.numerator)}/{Decimal(part.denominator)}".removesuffix("/1")
    if not isinstance(part, Expression):
        return part if isinstance(part, str) else part.text
    ordered = sorted(part.terms.items(), reverse=True)
    if ordered and ordered[0][1] < 0 < ordered[-1][1]:
        ordered.reverse()  # 1 - t reads better than -t + 1
    terms = []
    for exponents, c in ordered:
        factors = [name if e == 1 else f"{name}^{e}" for name, e in zip(part.names, exponents, strict=True) if e]
        if abs(c) != 1 or not factors:
            factors.insert(0, text_of(abs(c)))
        terms.append(("- " if c < 0 else "+ ") + "*".join(factors))
    text = " ".join(terms)
    return f"-{text[2:]}" if text.startswith("-") else text[2:] or "0"


def symbol_words(place: int) -> Polynomial:
    return Polynomial({1 << EXPONENT_BITS * place: 1})


def point_words(point: Iterable[Any]) -> Any:
    return listing((symbol_words(place), EQUALS, x) for place, x in enumerate(point))


def root_words(root: Root) -> Any:
    if root.low == root.high:
        return root.low
    return "the root of ", Polynomial(dict(enumerate(root.polynomial))), " between ", root.low, " and ", root.high


def bandit_words(bandit: Bandit) -> Any:
    if bandit.kind == "beta":
        if all(bandit.shapes):
            return "independent Bernoulli arms with Beta priors ", nested(bandit.shapes)
        pairs = zip(bandit.shapes, bandit.laws[0], strict=True)
        arms = [("the prior Beta", list(shape)) if shape else ("the known rate ", law[1]) for shape, law in pairs]
        return "independent Bernoulli arms with, in turn, ", listing(arms, " and ")
    prior = "every prior" if bandit.prior is None else ("prior ", list(bandit.prior))
    if bandit.kind == "hypotheses" and set(bandit.payoffs) == {LOSS_OR_WIN}:
        rows = [[law[1] for law in laws] for laws in bandit.laws]
        if len(rows) == 1:
            return "Bernoulli arms with the rates ", rows[0]
        return "Bernoulli arms with the rates ", listing(rows, " or "), " and ", prior
    if bandit.kind == "hypotheses":
        payoffs = listing(nested(bandit.payoffs), " and ")
        chances = listing([listing(nested(laws), " and ") for laws in bandit.laws], ", or else ")
        return "arms that pay ", payoffs, ", with the chances ", chances, ", and ", prior
    rates: list[Any] = [
        ("every ", name, IN, notation("[0, 1]")) if rate is None else (name, EQUALS, rate)
        for name, rate in zip((ALPHA, BETA), bandit.rates, strict=True)
    ]
    if any(isinstance(rate, Polynomial) for rate in bandit.rates):  # a symbol may itself be called alpha
        rates = [("the rate ", bandit.rates[0], " on the odd arm"), (bandit.rates[1], " on any other")]
    order = (" with ", ALPHA, AT_LEAST if bandit.order == "alpha >= beta" else AT_MOST, BETA) if bandit.order else ()
    return f"Feldman's bandit with {bandit.arms} arms, ", listing(rates), order, " and ", prior


def domain_words(claim: Claim) -> Any:
    if not isinstance(claim, WideClaim) or not claim.symbols:
        return ()
    ranges = []
    for place, (_, low, high) in enumerate(claim.symbols):
        ranges.append(
            (() if low is None else (low, AT_MOST), symbol_words(place), () if high is None else (AT_MOST, high))
            if (low, high) != (None, None)
            else (symbol_words(place), " is real")
        )
    assumed = [(polynomial, ABOVE if strict else AT_LEAST, 0) for polynomial, strict in claim.assumptions]
    return " The domain is where ", listing([*ranges, *assumed]), ", and the model is defined."


def player_words(claim: Any) -> Any:
    kind = claim.strategy
    if kind == "fixed":
        return "the strategy tabulated in the certificate (not checked against any named strategy)"
    if kind == "table":
        each = "n" if claim.bandit.prior else "n and prior"
        note = "" if claim.evidence == "witness" else f"a plan for each {each}, "
        return f"the strategy tabulated in the certificate ({note}not checked against any named strategy)"
    opening = ("the opening with arms ", list(claim.opening), " followed by ") if claim.opening else ()
    if kind == "optimal":
        return opening, "optimal play"
    name: Any = f"{kind} play"
    if kind == "threshold":
        name = "threshold play at level ", claim.level
    elif kind == "epsilon greedy":
        name = "epsilon-greedy play with ", Math("epsilon", r"\varepsilon"), EQUALS, claim.epsilon
    elif kind == "play the winner":
        name = "play-the-winner" if claim.switch == "cycle" else "play-the-winner with random switches"
    ties = "split evenly" if claim.ties == "even" else f"to the {claim.ties} arm"
    return opening, name, f" (ties {'broken in any way' if claim.evidence == 'cells' else ties})"


def goal_words(claim: Any) -> Any:
    fund = (claim.fund, Math(" + ", "{} + {}")) if claim.fund else ()
    close = notation(")")
    if claim.utility == "discounted":
        total = Math("d_1 X_1 + ... + d_n X_n", r"d_1 X_1 + \dots + d_n X_n")
        weights = " with ", notation("d"), EQUALS, list(claim.discounts)
        return notation("E("), fund, total, close, weights, ", where ", notation("X_t"), " is the payoff of pull t,"
    if claim.utility == "table":
        phi = Math("E phi(", r"E \varphi("), fund, S_N, close
        return phi, ", with ", PHI, " as tabulated in the certificate,"
    if claim.utility == "at least":
        return notation("P("), fund, S_N, AT_LEAST, claim.threshold, close
    return {
        "total": (notation("E("), fund, S_N, close),
        "thresholds": (notation("P("), S_N, AT_LEAST, K, close),
        "best arm pulls": "the expected number of pulls of a best arm",
        "correct selection": "the chance that the arm likeliest to be best after the pulls is a best arm",
        "reward": "the expected reward on the final counts, as tabulated in the certificate,",
    }[claim.utility]


def horizon_words(claim: Claim) -> Any:
    every_k = ("every ", K, " and ") if claim.utility == "thresholds" else ()
    if claim.shortest == 1 and claim.assertion == "at most":
        return every_k, "every ", N, AT_MOST, claim.horizon
    if claim.shortest == claim.horizon:
        return every_k, N, EQUALS, claim.horizon
    return every_k, "every ", N, " from ", claim.shortest, " to ", claim.horizon


def refutation_words(claim: Claim, found: Any) -> Any:
    fails = (" is not within ", claim.loss, " of maximising ") if claim.loss else " does not maximise "
    at_k = () if found.threshold is None else (" and ", K, EQUALS, found.threshold)
    start = "Refuted: ", player_words(claim), fails, goal_words(claim), " for ", N, EQUALS, found.pulls, at_k, ", on "
    if isinstance(found, LineFinding):
        return start, bandit_words(claim.bandit), ", at ", point_words(map(root_words, found.points)), "."
    at = (", at ", point_words(found.point.values())) if found.point else ()
    values = found.value, ", and the better strategy in the certificate attains ", found.better_value
    return start, bandit_words(found.bandit), at, ". It attains ", values, "."


def line_map_words(found: LineFinding) -> Any:
    """The runs of cells that are marked optimal, as points and intervals."""
    ends = ["minus infinity", *each_twice(map(root_words, found.points)), "infinity"]
    parts: list[Any] = []
    place = 0
    for mark, run in groupby(found.marks):
        first, place = place, place + len(list(run))  # cell i reaches from ends[i] to ends[i + 1]; odd cells are points
        if mark == "optimal" and first % 2 and place == first + 1:
            parts.append((symbol_words(0), EQUALS, ends[first]))
        elif mark == "optimal":
            brackets = "[" if first % 2 else "(", ")" if place % 2 else "]"
            parts.append((symbol_words(0), IN, brackets[0], ends[first], ", ", ends[place], brackets[1]))
    return ("exactly where ", listing(parts, " or ")) if parts else "nowhere in the domain"


def regions_map_words(claim: Any, findings: Sequence[Any]) -> Any:
    volumes = {mark: sum(found.volumes.get(mark, 0) for found in findings) for mark in ("within", "loses", "open")}
    where = "in the regions that the certificate marks as within, and nowhere inside those that it marks as losing"
    if not any(volumes.values()) or any(None in symbol for symbol in claim.symbols):
        return where
    shares = [int(10_000 * volumes[mark] / sum(volumes.values())) for mark in ("within", "loses")]  # rounded down
    return where, ". These fill at least {}.{:02}% and {}.{:02}% of the domain".format(
        *divmod(shares[0], 100), *divmod(shares[1], 100)
    )


def proof_words(claim: Any, findings: Sequence[Any]) -> Any:
    player, goal = player_words(claim), goal_words(claim)
    setting = "for ", horizon_words(claim), ", on ", bandit_words(claim.bandit)
    if claim.assertion == "map":
        where = line_map_words(findings[0]) if claim.evidence == "line" else regions_map_words(claim, findings)
        return "Proved: ", player, " maximises ", goal, " among all strategies, ", setting, ", ", where, "."
    if claim.assertion == "at most":
        does = (" comes within ", claim.loss, " of maximising ") if claim.loss else " maximises "
        throughout = ", throughout the domain" if domain_words(claim) else ""
        return "Proved: ", player, does, goal, " among all strategies, ", setting, throughout, "."
    bounds = " is at most ", claim.loss, " throughout the domain, and at least ", claim.attained
    at = " at ", point_words(claim.point), (", for some ", K) if claim.utility == "thresholds" else ()
    if claim.assertion == "worst regret":
        regret = ". The regret is ", N, " times the greatest mean, less ", notation("E(S_n)"), "."
        return "Proved: the regret of ", player, ", ", setting, ",", bounds, at, regret
    return "Proved: the loss ", LOSS, " of ", player, " in ", goal, " ", setting, ",", bounds, at, "."


def sentence(claim: Claim, findings: Sequence[Finding] = ()) -> Sentence:
    """What the certificate establishes. Only a refutation and a map need the findings."""
    names = tuple(symbol.name for symbol in claim.symbols) if isinstance(claim, WideClaim) else ()
    if claim.verdict == "refuted":
        return spell(refutation_words(claim, findings[0]), names=names)
    words = [proof_words(claim, findings), domain_words(claim)]
    if claim.utility in OF_THE_TOTAL:
        words.append((" Here ", S_N, " is the total payoff of ", N, " pulls."))
    # A nondecreasing utility is a mix of thresholds. Optimal play may differ from one threshold to the next.
    if (
        claim.utility == "thresholds"
        and claim.assertion == "at most"
        and not claim.loss
        and claim.strategy != "optimal"
    ):
        words.append((" So it also maximises ", Math("E phi(S_n)", r"E \varphi(S_n)"), " for every nondecreasing "))
        words.append((PHI, "."))
    return spell(*words, names=names)


# ======================================================================================================================
# Part 8. Limits, and the command
#
# A limit refuses a file that would exhaust the machine. None of them has a part in why an accepted claim is true,
# except that MAX_DEGREE and MAX_HORIZON keep every exponent within EXPONENT_BITS.
# ======================================================================================================================

MAX_LINE, MAX_PARTS = 1 << 25, 4_000_000  # characters of a line; its lists, objects and strings
MAX_DIGITS, MAX_LONG = 200_000, 8  # characters of a number; a line may cost as much to read as 8 of the longest
MAX_HORIZON, MAX_ARMS = 1000, 100
MAX_CELL_HORIZON, MAX_CELL_ARMS, MAX_RATIO, MAX_UTILITY_BITS = 64, 8, 10**6, 512
MAX_STATES, MAX_TOTALS, MAX_WORK = 1_000_000, 2000, 2 * 10**8  # work is counted in operations on 64-bit words
MAX_SYMBOLS, MAX_NAME, MAX_DEGREE = 32, 100, 1000
MAX_SYMBOLIC_HORIZON, MAX_LINE_COEFFICIENTS = 100, 10**7
MAX_VERTICES, MAX_ROOTS, MAX_VERTEX_WORDS, MAX_CASES = 16, 40_320, 200, 10_000  # of one region
MAX_FORM_DEGREE, MAX_LANES, MAX_REGION_WORDS = 400, 10**6, 10**9  # words are those of a form, times the states


def limit(fits: object, problem: str) -> None:
    require(fits, "limit", problem)


def limit_line_of_text(line: str) -> None:
    limit(line.count("[") + line.count("{") + line.count('"') // 2 <= MAX_PARTS, "too many parts in a line")
    lengths = [len(text) for text in re.findall(r'"([-0-9\\][^"]{500,})', line)]  # a number takes quadratic time
    short = max(lengths, default=0) <= MAX_DIGITS and dot(lengths, lengths) <= MAX_LONG * MAX_DIGITS**2
    limit(short, "the numbers are too long")


def limit_horizon(horizon: int) -> None:
    limit(horizon <= MAX_HORIZON, f"the horizon must be at most {MAX_HORIZON}")


def limit_arms(arms: int) -> None:
    limit(arms <= MAX_ARMS, f"arms must be at most {MAX_ARMS}")


def limit_sum(values: Sequence[Value]) -> None:
    size = sum(map(int.bit_length, {value.denominator for value in values})) // 64
    limit((len(values) + size) * size <= MAX_WORK, "too much arithmetic")


def limit_cells(claim: Claim, ratios: list[tuple[int, ...]]) -> None:
    limit(claim.horizon <= MAX_CELL_HORIZON and claim.bandit.arms <= MAX_CELL_ARMS, "too many cells")
    limit(max(map(max, ratios)) <= MAX_RATIO, f"a ratio must be at most {MAX_RATIO}")


def limit_utility(values: Sequence[Fraction]) -> None:
    denominators = [value.denominator for value in values]
    fits = max(denominators).bit_length() <= MAX_UTILITY_BITS
    fits = fits and int((max(values) - min(values)) * lcm(*denominators)).bit_length() <= MAX_UTILITY_BITS
    limit(fits, "the utility is too fine")


def limit_symbols(symbols: list[Symbol]) -> None:
    limit(len(symbols) <= MAX_SYMBOLS and len(symbols[-1].name) <= MAX_NAME, "too many symbols, or too long a name")


def limit_degree(degree: int) -> None:
    limit(degree <= MAX_DEGREE, f"a polynomial's degree must be at most {MAX_DEGREE}")


def limit_product(p: Polynomial, q: Polynomial) -> None:
    limit(len(p.terms) * len(q.terms) <= MAX_WORK // 10, "too much arithmetic")


def words(values: Iterable[Value]) -> Fraction:
    """A bound on the 64-bit words in each coefficient of the values, once they are over a common denominator."""
    polynomials = list(map(Polynomial.of, values))
    largest = max((abs(c) for p in polynomials for c in p.terms.values()), default=0)
    return Fraction(sum(part.bit_length() for part in [largest, *{p.denominator for p in polynomials}]), 64)


def degree(value: Value) -> int:
    """The total degree. The remainder of a monomial by 2^EXPONENT_BITS - 1 is the sum of its exponents."""
    return max((monomial % EXPONENT_MASK for monomial in Polynomial.of(value).terms), default=0)


def limit_evaluation(value: Value, point: Sequence[Fraction]) -> None:
    if isinstance(value, Polynomial):
        limit(len(value.terms) * (degree(value) * words(point)) ** 2 <= MAX_WORK, "too much arithmetic")


def count_of_states(payoffs: Sequence[Sequence[Fraction]], n: int) -> int:
    return comb(n + sum(map(len, payoffs)), n)


def limit_states(game: Game) -> None:
    limit(count_of_states(game.payoffs, game.n) <= MAX_STATES, "too many states")
    limit_arithmetic(game, totals_known=False)


def limit_totals(totals: set[Fraction]) -> None:
    limit(len(totals) <= MAX_TOTALS, "too many totals")


def limit_arithmetic(game: Game, totals_known: bool = True) -> None:
    states, outcomes = count_of_states(game.payoffs, game.n), sum(map(len, game.payoffs))
    data = [x for row in (*game.laws, game.shapes, game.payoffs, [game.prior]) for part in row for x in part]
    size = 1 + game.n * words(data)
    limit(states * (outcomes + len(game.laws)) * size <= MAX_WORK, "too much arithmetic")
    if totals_known:
        size += words(game.utility_parameters())
        limit(states * len(game.goals) * size <= MAX_WORK, "too much arithmetic")
    if game.shapes and game.claim.utility in BEST_ARM:
        final_states, length = comb(game.n + outcomes - 1, game.n), game.n + sum(map(sum, game.shapes))
        limit(final_states * length**2 * (1 + length // 64) <= MAX_WORK, "too much arithmetic")


def limit_layer(states: int, mass: Value) -> None:
    limit(states * (1 + mass.denominator.bit_length() // 512) <= MAX_STATES, "too many states")


def limit_root(p: Dense, low: Fraction, high: Fraction) -> None:
    limit(len(p) ** 2 * (1 + words(p) + len(p) * words([low, high])) <= MAX_WORK, "too much arithmetic")


def limit_symbolic(n: int) -> None:
    limit(n <= MAX_SYMBOLIC_HORIZON, f"with symbols the horizon must be at most {MAX_SYMBOLIC_HORIZON}")


def limit_blocks(blocks: Sequence[Sequence[int]]) -> None:
    fits = (
        sum(len(block) + 1 for block in blocks) <= MAX_VERTICES and prod(map(factorial, map(len, blocks))) <= MAX_ROOTS
    )
    limit(fits, "a region has too many vertices, or the box too many roots")


def limit_vertex(vertex: Vertex) -> None:
    limit(words(vertex) <= MAX_VERTEX_WORDS, "a vertex is too long")


def limit_form(blocks: Blocks, degrees: Degrees, width: int = 1, states: int = 1) -> None:
    lanes = prod((degree + 1) ** len(block) for block, degree in zip(blocks.blocks, degrees, strict=True))
    fits = sum(degrees) <= MAX_FORM_DEGREE and lanes <= MAX_LANES and lanes * width * states <= 64 * MAX_REGION_WORDS
    limit(fits, "the forms are too large")


def limit_cases(cases: int) -> None:
    limit(cases <= MAX_CASES, "the best arms can fall in too many ways")


def limit_line(claim: WideClaim, n: int) -> None:
    limit_symbolic(n)
    bandit = claim.bandit
    chances = [x for row in (*bandit.laws, bandit.shapes) for part in row for x in part]
    if claim.strategy == "epsilon greedy":
        chances.append(claim.epsilon)
    length = 1 + n * max(map(degree, chances)) + max(map(degree, bandit.prior or ()))
    fits = length <= MAX_DEGREE and count_of_states(bandit.payoffs, n) * length <= MAX_LINE_COEFFICIENTS
    limit(fits, "too many states for polynomials of this degree")


def collect_seldom() -> None:
    gc.set_threshold(1_000_000)  # few objects here form cycles, and the search for them is slow


def start_worker() -> None:
    """A worker must not outlive the command, however that ends."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(2)

    collect_seldom()
    Thread(target=watch, daemon=True).start()


def in_parallel(workers: int, function: Callable[[T], Finding], shards: Iterable[T]) -> Iterator[Finding]:
    """`map` on several processes, reading only a little way ahead."""
    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=start_worker)
    pending: deque[Future[Finding]] = deque()
    try:
        for shard in shards:
            pending.append(pool.submit(function, shard))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def with_progress(run: Callable[..., Iterable[Finding]], *arguments: Any) -> Iterator[Finding]:
    for place, finding in enumerate(run(*arguments), 1):
        if sys.stderr.isatty():
            print(f"shard {place} checked", end="\r", file=sys.stderr, flush=True)
        yield finding


def main(arguments: list[str]) -> int:
    workers = None
    if len(arguments) == 3 and arguments[0] == "--workers" and re.fullmatch("[1-9][0-9]{0,3}", arguments[1]):
        workers, arguments = int(arguments[1]), arguments[2:]
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print(__doc__.partition("\n\nThis file")[0], file=sys.stderr)
        return 2
    try:
        if workers is None:  # a small file is checked before processes could start
            workers = min(os.cpu_count() or 1, 8) if os.path.getsize(arguments[0]) > 100_000 else 1
        collect_seldom()
        report = check(arguments[0], partial(with_progress, partial(in_parallel, workers) if workers > 1 else map))
        print(f"{report.statement}\nSHA-256 of the unpacked certificate: {report.sha256}", flush=True)
    except CertificateError as error:
        print(f"Rejected: {error}", file=sys.stderr)
        return 4
    except Exception as error:  # Python's own status for a crash is 1, which would read as "refuted"
        cause = str(error) or type(error).__name__
        print(f"Cannot check the certificate or write the result: {cause}", file=sys.stderr)
        return 2
    return {"proved": 0, "refuted": 1}[report.claim.verdict]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
