"""The one table of methods, and the rule by which a claim goes through it."""

from collections.abc import Iterator

from ..base.errors import InputError, too_large
from . import by_cells, by_integrals, by_line, by_plans, by_priors, by_search, by_subdivision, by_theorem
from .claim import Claim
from .method import Method
from .proof import Proof
from .resources import Resources
from .verdicts import undecided

# The order fixes which certificate a claim gets, and so its hash. Add a new method below the first four rows.
METHODS = (
    by_plans.SMALL,
    by_cells.AS_ASKED,
    by_plans.METHOD,
    by_priors.METHOD,
    by_cells.RESTATED,
    by_plans.NO_PULLS,
    by_search.with_plain_witness(by_line.METHOD),
    by_cells.THROUGH_TOTALS,
    by_search.QUICK,
    by_search.with_plain_witness(by_subdivision.METHOD),
    by_theorem.FINITE,
    by_line.THROUGH_THRESHOLDS,
    by_search.METHOD,
    by_theorem.INFINITE,
    by_integrals.METHOD,
)

_JOB = "a proof on this bandit"

FAR = 200
"""A longer claim is first sized up at this horizon, so that a refusal need not tabulate its utility."""


def decide(claim: Claim, resources: Resources) -> Proof:
    """The first verdict that a method reaches. If each that applies stops short of the horizon, that is refused."""
    if claim.horizon > FAR:
        furthest = max((longest for _, longest in _able(claim.up_to(FAR))), default=FAR)
        if furthest < FAR:
            raise too_large("horizon", claim.horizon, furthest, _JOB)
    attempts: list[Proof] = []
    limits: dict[str, int] = {}
    for method, longest in _able(claim):
        if longest < claim.horizon:
            limits[method.name] = max(longest, limits.get(method.name, 0))
            continue
        attempts.append(method.decide(claim, resources))
        if attempts[-1].verdict != "undecided":
            return attempts[-1]
    if not attempts:
        _refuse(claim, limits)
    reasons = [*_out_of_scope(claim), *(attempt.reason for attempt in attempts)]
    reasons += [f"A proof by {name} goes up to n = {longest}." for name, longest in limits.items() if longest]
    return undecided(claim, reasons)


def _able(claim: Claim) -> Iterator[tuple[Method, int]]:
    """The methods that could take the claim were it short enough, with their longest horizons."""
    return ((method, method.longest(claim)) for method in METHODS if method.takes(claim))


def _refuse(claim: Claim, limits: dict[str, int]) -> None:
    """Raise the error that says why no method was tried, unless nothing is wrong with the question."""
    by_cells.check_arms(claim)
    if by_plans.has_unknown_utility(claim.cut_to(FAR)):
        raise InputError("utility: a claim can be decided only if its values are numbers, or plainly monotone")
    if limits:
        raise too_large("horizon", claim.horizon, max(limits.values()), _JOB)


def _out_of_scope(claim: Claim) -> list[str]:
    """Why the general methods for symbols did not take the claim, if that is not its size."""
    from ..regions import line_scope
    from ..regions.subdivision import scope

    problem = claim.problem
    if not problem.bandit.finite:
        return []
    if not problem.symbols:
        return [] if problem.rational else ["A parameter is irrational."]
    obstacle = line_scope.obstacle(problem) if len(problem.symbols) == 1 else scope.obstacle(problem)
    return [f"It could only be searched ({obstacle})."] if obstacle else []
