"""Verdicts with no certificate, which the prover words itself."""

from __future__ import annotations

from collections.abc import Iterable

from ..base.exact import Exact
from ..base.interval import Interval
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from ..model.utilities import AtLeast, Total, Written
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
    missed = goal(claim) if witness.k is None else f"P(S_n >= {witness.k})"
    point = "".join(f", {symbol} = {value}" for symbol, value in witness.point.items())
    margin = f" That is a loss of more than {Exact(claim.within)}." if claim.within else ""
    return Proof.uncertified(
        claim,
        f"Refuted: on {witness.bandit!r}, with n = {witness.n}{point}, the strategy {claim.problem.strategy.name} "
        f"does not maximise {missed}. It attains {_shown(witness.value)}, and the optimal one "
        f"{_shown(witness.better_value)}.{margin}",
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


def goal(claim: Claim) -> str:
    """What the claim's strategy is to maximise."""
    problem, utility = claim.problem, claim.problem.utility
    if claim.thresholds:
        return "P(S_n >= k) for every real k"
    if utility is None:
        return f"the value of {problem.objective.name}"
    wealth = "S_n" if problem.fund == 0 else f"{write_scalar(problem.fund)} + S_n"
    if isinstance(utility, AtLeast):
        return f"P({wealth} >= {write_scalar(utility.k)})"
    if isinstance(utility, Total):
        return f"E({wealth})"
    if problem.bandit.finite or isinstance(utility, Written):
        return f"E phi({wealth}) for the utility phi = {utility.name}"
    from ..model.real_utility import formula_of, shown

    # On the real line, a Python function is known only by the formula that it gave.
    return f"E phi({wealth}) for the utility phi = {write_scalar(shown(formula_of(utility)))}"


def _why(claim: Claim) -> str:
    return obstacle(claim.problem) or f"the {'utility' if claim.problem.utility else 'reward'} is not rational"


def _shown(value: Scalar | Interval) -> str:
    return f"a value in {repr(value).removeprefix('Interval')}" if isinstance(value, Interval) else write_scalar(value)
