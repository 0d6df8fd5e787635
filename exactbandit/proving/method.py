"""A way to decide claims. methods.py has the table of them."""

from collections.abc import Callable
from dataclasses import dataclass

from ..model.feature import Feature
from .claim import Claim
from .proof import Proof
from .resources import Resources


@dataclass(frozen=True)
class Method:
    """What an ``Engine`` is to a problem. It differs in that a method may try a claim and leave it undecided."""

    name: str
    knows: Feature
    """It is never given a claim whose problem has another feature."""
    applies: Callable[[Claim], bool]
    longest: Callable[[Claim], int]
    """Its longest horizon there. Any number from the claim's own horizon up may stand for "long enough"."""
    decide: Callable[[Claim, Resources], Proof]

    def takes(self, claim: Claim) -> bool:
        """Whether it could try the claim, were that short enough."""
        return claim.problem.features in self.knows and self.applies(claim)
