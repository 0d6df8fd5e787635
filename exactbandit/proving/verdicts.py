"""Verdicts with no certificate, which the prover words itself."""

from __future__ import annotations

from collections.abc import Iterable

from ..base.exact import Exact
from ..base.interval import Interval
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .claim import Claim
from .headers import obstacle
from .proof import Proof
from .witness import Witness


def uncertified(claim: Claim, how: str, why: str | None = None) -> Proof:
    """The claim is proved by the method `how`. `why` completes "there is no certificate, since"."""
    problem = claim.problem
    achieves = f"comes within {Exact(claim.within)} of maximising" if claim.within else "maximises"
    everywhere = " and for every value of the symbols" if problem.symbols else ""
    return Proof.uncertified(
        claim,
        f"Proved: on {problem.bandit!r}, for every n <= {claim.horizon}{everywhere}, "
        f"the strategy {problem.strategy.name} {achieves} {goal(claim)}, by {how}.",
        f"By {how}.",
        why or _why(claim),
    )


def refuted_uncertified(claim: Claim, witness: Witness, why: str | None = None) -> Proof:
    """`claim` is the one that fails: that of the witness's own point, where there were symbols."""
    point = "".join(f", {symbol} = {value}" for symbol, value in witness.point.items())
    margin = f" That is a loss of more than {Exact(claim.within)}." if claim.within else ""
    return Proof.uncertified(
        claim,
        f"Refuted: on {witness.bandit!r}, with n = {witness.n}{point}, the strategy {claim.problem.strategy.name} "
        f"does not maximise {goal(claim, witness.k)}. It attains {_shown(witness.value)}, "
        f"and the optimal one {_shown(witness.better_value)}.{margin}",
        "Each value is exact, or is enclosed with a proved bound on the error.",
        why or _why(claim),
        witness,
    )


def undecided(claim: Claim, reasons: Iterable[str]) -> Proof:
    """No method has settled the claim. Each reason is a sentence, or is empty."""
    problem = claim.problem
    grounds = "".join(f" {reason[0].upper()}{reason[1:]}" for reason in reasons if reason)
    reason = f"no method here settles the claim about {problem.strategy.name} on {problem.bandit!r}.{grounds}"
    return Proof.undecided(reason).worded(claim, f"No method here settles the claim.{grounds}")


def goal(claim: Claim, k: Exact | None = None) -> str:
    """What the claim's strategy is to maximise, or the one threshold `k`, in the words of the proof's table."""
    from ..display.uncertified_words import plain_goal

    return plain_goal(claim, k)


def _why(claim: Claim) -> str:
    return obstacle(claim.problem) or f"the {'utility' if claim.problem.utility else 'reward'} is not rational"


def _shown(value: Scalar | Interval) -> str:
    return f"a value in {repr(value).removeprefix('Interval')}" if isinstance(value, Interval) else write_scalar(value)
