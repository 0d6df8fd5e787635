"""Verdicts for all priors at once, on two hypotheses with rational laws. There V and W are piecewise linear."""

from dataclasses import replace
from fractions import Fraction

from ..base.limits import MAX_STATES_FOR_ALL_PRIORS
from ..base.progress import progress
from ..base.symbols import Scalar, symbol
from ..model.feature import Feature
from ..rational.layout import longest_game
from .by_plans import plan_shard
from .claim import Claim
from .headers import first_header
from .losses import values
from .method import Method
from .outcome import pack
from .proof import Proof
from .replay import replayed
from .resources import Resources
from .witnesses import refute_at


def _longest(claim: Claim) -> int:
    return longest_game(claim.problem.bandit, MAX_STATES_FOR_ALL_PRIORS)


def _with_prior(claim: Claim, prior: Scalar) -> Claim:
    bandit = claim.problem.bandit.as_two_hypotheses()
    assert bandit is not None
    return replace(claim, problem=replace(claim.problem, bandit=bandit.with_prior(prior)))


def _applies(claim: Claim) -> bool:
    if (bandit := claim.problem.bandit.as_two_hypotheses()) is None:
        return False
    short = claim.cut_to(_longest(claim))
    if short.problem.symbols != (bandit.prior[0],) or first_header(short, "plans") is None:
        return False
    from ..regions import segments

    return all(segments.has_plan_cuts(claim.up_to(n).problem) for n in short.horizons)


def _failing_priors(claim: Claim, n: int) -> list[Fraction]:
    """The ends and the simplest inner point of each interval of priors on which W < V, simplest first."""
    from ..regions.line import Line

    priors = set()
    for _, problem in claim.at(n):
        for span, optimal in Line(problem).optimal.cells():
            if not optimal and isinstance(xi := span.sample(), Fraction):
                priors.add(xi)
    return sorted(priors, key=lambda xi: (xi in (0, 1), xi.denominator, xi))


def _decide(claim: Claim, resources: Resources) -> Proof:
    from ..regions.segments import plan_cuts
    from ..regions.span import UNIT
    from ..regions.steps import cut_at

    # The certificate is about every prior, whatever is assumed of the claim's own symbol.
    [own], every = claim.problem.symbols, _with_prior(claim, symbol("xi"))
    for n in progress(claim.horizons, "comparing"):
        if failing := _failing_priors(every, n):
            refutations = (refute_at(claim, n, {own: xi}) for xi in failing)
            return next((proof for proof in refutations if proof is not None), Proof.undecided(""))
    shards = []
    for n in progress(claim.horizons, "writing"):
        for span, _ in cut_at([Fraction(0), *plan_cuts(every.up_to(n).problem), Fraction(1)], UNIT):
            assert isinstance(span.low, Fraction) and isinstance(span.high, Fraction)
            middle = _with_prior(claim, (span.low + span.high) / 2)
            shards.append(plan_shard(middle, n, values(middle, n), (span.low, span.high)))
    return replayed(b"".join([pack(first_header(every, "plans")), *shards]), resources)


METHOD = Method("plans for all priors", Feature.SYMBOLIC_BANDIT, _applies, _longest, _decide)
