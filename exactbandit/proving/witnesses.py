"""Refutations at one point, with their certificates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..base.exact import Exact, answer
from ..model.feature import Feature
from ..model.strategies import Optimal, optimal
from .claim import Claim
from .headers import Header, first_header, numbers, second_header, write_plan
from .losses import Loss, losses
from .outcome import pack
from .proof import Proof
from .replay import replayed
from .verdicts import refuted_uncertified
from .witness import Witness

if TYPE_CHECKING:
    import sympy


def instance(claim: Claim, point: Mapping[sympy.Symbol, Fraction]) -> Claim | None:
    """The claim at one point, or None if the point is outside its domain or leaves a parameter irrational."""
    if not point:
        return claim
    if not claim.problem.admits(point):
        return None
    problem = claim.problem.subs(point)
    return replace(claim, problem=problem) if problem.rational else None


def refute_at(claim: Claim, n: int, point: Mapping[sympy.Symbol, Fraction]) -> Proof | None:
    """The refutation, if the claim covers this point and fails there for n pulls."""
    here = instance(claim, point)
    return None if here is None else refute_instance(claim, here, n, point)


def refute_instance(claim: Claim, here: Claim, n: int, point: Mapping[sympy.Symbol, Fraction]) -> Proof | None:
    loss = next((loss for loss in losses(here, n) if loss.exceeds), None)
    return None if loss is None else refutation(claim, here, loss, point)


def refutation(claim: Claim, here: Claim, loss: Loss, point: Mapping[sympy.Symbol, Fraction]) -> Proof:
    """The claim fails, since its instance `here` has this loss."""
    n, values = loss.problem.horizon, {symbol: Exact(value) for symbol, value in point.items()}
    start = _header_and_place(claim, here, n)
    if start is None:
        k, value, best = answer((loss.k, loss.value, loss.best))
        witness = Witness(here.problem.bandit, n, k, value, best, Optimal(loss.problem.objective), values)
        return refuted_uncertified(here, witness)
    header, place = start
    shard = {
        **place,
        "pulls": n,
        "threshold": numbers(loss.k),
        "plan": write_plan(loss.problem),
        "better": write_plan(replace(loss.problem, strategy=optimal)),
        "values": numbers([loss.value, loss.best]),
    }
    proof = replayed(pack(header) + pack(shard))
    assert proof.witness is not None
    return proof.amended(witness=replace(proof.witness, point=values))


def _header_and_place(claim: Claim, here: Claim, n: int) -> tuple[Header, dict[str, Any]] | None:
    """The certificate's claim, and its shard's point. What version 1 cannot express is refuted in its instance."""
    if Feature.IRRATIONAL_CHANCES in here.problem.features:
        return None
    if (narrow := first_header(here, "witness", n)) is None:
        second = second_header(here.up_to(n), "witness", {"kind": "exceeds", "loss": numbers(claim.within)}, n)
        return None if second is None else (second, {"point": []})
    header, bandit = first_header(claim, "witness", n) or narrow, narrow["bandit"]
    if "order" in bandit:
        bandit = {**bandit, "order": header["bandit"]["order"]}
    return header, {"bandit": bandit}
