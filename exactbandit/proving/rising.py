"""A utility that never falls is a mix of thresholds, so a proof for every threshold is one for it too."""

from dataclasses import replace
from fractions import Fraction

from ..base.writing import write_scalar
from ..cells.orders import slopes
from ..model.strategies import Optimal, split_opening
from ..model.utilities import total
from .claim import Claim
from .proof import Proof


def about_thresholds(claim: Claim) -> Claim:
    """That the same strategy is optimal for every threshold."""
    return Claim(replace(claim.problem, objective=total, fund=Fraction(0)), thresholds=True)


def mixes_thresholds(claim: Claim) -> bool:
    """Whether the claim follows from that one. Its utility is tabulated, so judge its size first."""
    _, rule = split_opening(claim.problem.strategy)
    # Optimal play for one threshold is not optimal play for another.
    if claim.thresholds or claim.problem.utility is None or isinstance(rule, Optimal):
        return False
    return all(slopes(list(claim.up_to(n).problem.utilities.values())) <= {1} for n in claim.horizons)


def from_thresholds(claim: Claim) -> str:
    """The note that leads from a statement about every utility phi that never falls to this claim."""
    name, fund = claim.problem.objective.name, write_scalar(claim.problem.fund)
    return f"The utility that was asked about, {name} from the fund {fund}, is such a phi here."


def carried_over(proof: Proof, claim: Claim, otherwise: str = "") -> Proof:
    """The claim's verdict, from that on every threshold. Only a proof carries over."""
    return proof.noting(from_thresholds(claim)) if proof else Proof.undecided(otherwise)
