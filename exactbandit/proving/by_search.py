"""The search for a counterexample among small rational values of the symbols. Finding none proves nothing."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product, tee
from typing import TYPE_CHECKING

from ..base.limits import MAX_PLAN_STATES, MAX_PROOF_BY_CELLS, MAX_SEARCH_GAME_STATES, MAX_SEARCH_STATES
from ..base.progress import progress
from ..model.feature import COUNTED, Feature
from ..rational.layout import count_states, longest_game
from . import by_cells
from .by_plans import has_unknown_utility
from .claim import Claim
from .headers import first_header
from .method import Method
from .proof import Proof
from .resources import Resources
from .witnesses import instance, refute_instance

if TYPE_CHECKING:
    import sympy

DENOMINATORS = (2, 3, 4, 5, 6, 10, 20)
TRIES = 400  # points drawn for each denominator
KEPT = 12  # and those kept among the ones in the domain
SETUP_STATES = 200  # what starting a game costs
QUICK_STATES = 150_000  # about a second


def _instances(claim: Claim) -> Iterator[tuple[dict[sympy.Symbol, Fraction], Claim]]:
    """Rational instances, by their denominators: first those with no value 0 or 1, and then the rest."""
    symbols, seen = claim.problem.symbols, set()
    draw = random.Random(0)
    grids = [[Fraction(k, d) for k in range(d + 1)] for d in DENOMINATORS]
    # A Beta parameter, or a symbol inside an expression, may need a value outside [0, 1].
    for grid in [*(grid[1:-1] for grid in grids), *grids, list(map(Fraction, range(-4, 13)))]:
        if len(grid) ** len(symbols) <= TRIES:
            drawn = list(product(grid, repeat=len(symbols)))
            draw.shuffle(drawn)
        else:
            # The entries of a long prior must be small, to leave room for one another.
            weights = [1 / (1 + len(symbols) * abs(value)) ** 2 for value in grid]
            drawn = [tuple(draw.choices(grid, weights, k=len(symbols))) for _ in range(TRIES)]
        points = [dict(zip(symbols, values, strict=True)) for values in dict.fromkeys(drawn) if values not in seen]
        yield from islice(((point, here) for point in points if (here := instance(claim, point))), KEPT)
        seen.update(drawn)


def _search(claim: Claim, horizons: range, budget: int) -> tuple[Proof | None, int]:
    """The first refutation, by its number of pulls, and how many games were played."""
    spent = games = 0
    # Each horizon goes through the same instances, which are made only once.
    for n, instances in zip(progress(horizons, "searching"), tee(_instances(claim), len(horizons)), strict=True):
        cost = (count_states(claim.problem.bandit, n) + SETUP_STATES) * len(claim.at(n))
        for point, here in instances:
            if spent > budget:
                return None, games
            if (refutation := refute_instance(claim, here, n, point)) is not None:
                return refutation, games
            spent, games = spent + cost, games + 1
    return None, games


def _horizons(claim: Claim) -> range:
    """Those at which a game is small enough, and a counterexample is not ruled out by the main theorem."""
    last = min(claim.horizon, longest_game(claim.problem.bandit, MAX_SEARCH_GAME_STATES))
    return range(by_cells.reach(claim) + 1, last + 1)


def longest(claim: Claim) -> int:
    """A counterexample at a short horizon refutes a long claim too, so any that cells would take is let in."""
    bandit = claim.problem.bandit
    in_cells = MAX_PROOF_BY_CELLS.get(bandit.arms, 0) if by_cells.restated(claim) else 0
    return max(longest_game(bandit, MAX_SEARCH_GAME_STATES), in_cells)


def _applies(claim: Claim) -> bool:
    short = claim.cut_to(longest(claim))
    return bool(_horizons(claim) and short.problem.symbols) and not has_unknown_utility(short)


def _quickly(claim: Claim, resources: Resources) -> Proof:
    refutation, _ = _search(claim, _horizons(claim), QUICK_STATES)
    return Proof.undecided("") if refutation is None else refutation


def _decide(claim: Claim, resources: Resources) -> Proof:
    horizons = _horizons(claim)
    refutation, games = _search(claim, horizons, MAX_SEARCH_STATES)
    if refutation is not None:
        return refutation
    if not games:
        return Proof.undecided("a search found no point of the domain at which all the parameters are rational.")
    reason = f"from n = {horizons[0]} on, {games:,} games at rational points gave no counterexample."
    if claim.horizon <= longest_game(claim.problem.bandit, MAX_PLAN_STATES):
        reason += " With rational numbers for all the parameters it can be decided."
    return Proof.undecided(reason)


def with_plain_witness(method: Method) -> Method:
    """The method, with the search's witness where that is as short, so that version 1 has one text for a claim."""

    def decide(claim: Claim, resources: Resources) -> Proof:
        proof = method.decide(claim, resources)
        if proof.witness is None or first_header(claim, "witness", proof.witness.n) is None:
            return proof
        plain, _ = _search(claim, range(proof.witness.n, proof.witness.n + 1), QUICK_STATES)
        return proof if plain is None else plain

    return replace(method, decide=decide)


QUICK = Method("search", COUNTED & ~Feature.TRUE_RATES, _applies, longest, _quickly)
METHOD = replace(QUICK, decide=_decide)
