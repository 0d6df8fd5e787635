"""The condition under which a strategy's value is the optimal one."""

from dataclasses import replace

import sympy

from ..base.errors import within_limit
from ..base.limits import MAX_CONDITION_TESTS
from ..base.progress import progress
from ..model.problem import Problem
from ..model.strategies import optimal
from .algebra import ZERO, Polynomial
from .clause import Clause, Test, clause, condition, joined, simplified
from .engines import formula
from .formula import Formula
from .none_greater import plans_of
from .quotient import Element, same_sign
from .sign import Sign
from .walls import wall_of


def optimal_condition(problem: Problem) -> sympy.Basic:
    """The points of the domain at which W = V, as inequalities between polynomials."""
    best, own = formula(replace(problem, strategy=optimal)), formula(problem)
    return joined(sympy.And, [own.domain, _attains(own, best)])


def _attains(own: Formula, best: Formula) -> sympy.Basic:
    """Where W = V, for a W that is nowhere above V. It says nothing outside the domain."""
    loss = best - own
    listing, rivals = loss.listing, best.pieces
    ring, known = listing.ring, dict[tuple[str, int], Test | bool]()

    def at_most_zero(lead: Element) -> Test | bool:
        polynomial = same_sign(lead)
        if polynomial.is_zero():
            return True
        if (key := wall_of(polynomial)) not in known:
            known[key] = listing.signs.settled(Sign(ZERO, Polynomial(ring.generators, polynomial)))
        return known[key]

    # If V is the greatest of its pieces, W attains it where none is greater, and V's own regions are not needed.
    if len(rivals) == 1 or plans_of(rivals):
        within_limit("the number of tests", len(own) * len(rivals), MAX_CONDITION_TESTS, "a condition")
        leads = [(piece, [ring(rival.form) - ring(piece.form) for rival in rivals]) for piece in own]
    else:
        within_limit("the number of tests", len(loss), MAX_CONDITION_TESTS, "a condition")
        leads = [(piece, [piece.expanded]) for piece in loss]
    clauses: list[Clause] = []
    for piece, polynomials in leads:
        if (tests := clause(map(at_most_zero, polynomials))) is not None:
            clauses += [both for region in piece.clauses if (both := listing.walls.both(region, tests)) is not None]
    return joined(sympy.Or, [condition([tests]) for tests in progress(simplified(clauses), "regions")])
