"""Verdicts where every parameter is a number, so that the Bellman maximum is computed outright."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..base.limits import MAX_PLAN_STATES
from ..base.progress import progress
from ..model.feature import OBJECTIVES, Feature
from ..model.substitution import is_undefined
from ..rational.layout import longest_game
from .claim import Claim
from .headers import first_header, numbers, second_header, write_plan
from .losses import losses
from .method import Method
from .outcome import pack
from .proof import Proof
from .replay import replayed
from .resources import Resources
from .verdicts import uncertified
from .witnesses import refutation

SMALL_STATES = 3000
"""Up to this size a claim that cells could prove gets plans too, since those list its values."""


def plan_shard(claim: Claim, n: int, values: Sequence[object], priors: Sequence[Fraction] | None = None) -> bytes:
    shard: dict[str, Any] = {"pulls": n, "priors": numbers(priors), "plan": write_plan(claim.up_to(n).problem)}
    return pack(shard | {"values": numbers(values)})


def has_unknown_utility(claim: Claim) -> bool:
    """Whether the utility has a value, such as phi(2), that no numbers for the symbols would make a number."""
    return claim.problem.utility is not None and any(map(is_undefined, claim.problem.utilities.values()))


def _longest(claim: Claim) -> int:
    return longest_game(claim.problem.bandit, MAX_PLAN_STATES)


def _in_numbers(claim: Claim) -> bool:
    short = claim.cut_to(_longest(claim))
    return not (short.problem.symbols or has_unknown_utility(short))


def _decide(claim: Claim, resources: Resources) -> Proof:
    values, unsettled = [], []
    for n in progress(claim.horizons, "comparing"):
        values.append(list[object]())
        for loss in losses(claim, n):
            if loss.exceeds:
                return refutation(claim, claim, loss, {})
            if loss.exceeds is None:
                unsettled.append(n)
            values[-1].append(loss.value)
    if unsettled:
        return Proof.undecided(f"for n = {unsettled[0]}, the values are irrational and their enclosures overlap.")
    exact = Feature.IRRATIONAL_CHANCES not in claim.problem.features
    header = (first_header(claim, "plans") or second_header(claim, "plans")) if exact else None
    if header is None:
        return _no_pulls(claim, resources) if not claim.horizon else uncertified(claim, "working out V and W")
    shards = (plan_shard(claim, n, values[n - 1]) for n in progress(claim.horizons, "writing"))
    return replayed(b"".join([pack(header), *shards]), resources)


def _is_small(claim: Claim) -> bool:
    small = claim.horizon <= longest_game(claim.problem.bandit, SMALL_STATES)
    return small and (claim.within > 0 or first_header(claim, "plans") is not None) and _in_numbers(claim)


def _no_pulls(claim: Claim, resources: Resources) -> Proof:
    return uncertified(claim, "the want of any choice", "there is nothing to check with no pulls")


_KNOWS = OBJECTIVES | Feature.KNOWN_ARM | Feature.IRRATIONAL_CHANCES | Feature.ASSUMPTIONS

METHOD = Method("plans", _KNOWS, _in_numbers, _longest, _decide)
SMALL = Method("plans", Feature.NONE, _is_small, _longest, _decide)
NO_PULLS = Method("no pulls", ~Feature.NONE, lambda claim: claim.horizon == 0, lambda claim: 0, _no_pulls)
