"""Bellman's recursion on trees, for any symbols at a short horizon. V nests maxima, and a leader's W nests cases."""

from collections.abc import Sequence

import flint

from ..base.limits import MAX_NESTED_HORIZON, MAX_NESTED_STATES
from ..model.bandit import Bandit
from ..model.best_arm import BestArms
from ..model.leader import Leader
from ..model.model import Counts
from ..model.problem import Problem
from ..model.strategies import Optimal, split_opening
from ..rational.layout import Layout, longest_game
from ..rational.recursion import bellman
from ..rational.solved import is_own_optimum
from .algebra import ZERO, Polynomial, combine, total
from .cases import cases
from .domain import Domain
from .leading_arms import Lead, leaders
from .maximum import Maximum, greatest
from .quotient import same_sign
from .terms import Terms
from .trees import Tree


def applies(problem: Problem) -> bool:
    _, rule = split_opening(problem.strategy)
    if isinstance(rule, Optimal):
        return is_own_optimum(problem) and problem.truth is None
    return isinstance(rule, Leader)


def longest(problem: Problem) -> int:
    return min(MAX_NESTED_HORIZON, longest_game(problem.bandit, MAX_NESTED_STATES))


def value(problem: Problem, domain: Domain) -> Tree:
    opening, rule = split_opening(problem.strategy)
    terms = Terms(problem, domain, Layout(problem.bandit, symmetric=False).final_counts(problem.horizon))

    # On Feldman's bandit a utility that gets here is not monotone, and its V is documented to be a sympy Max.
    # Listing its pieces still drops every strategy that is dominated.
    whole = problem.utility is not None and problem.bandit.as_feldman() is not None

    def decide(counts: Counts, by_arm: list[Tree]) -> Tree:
        time = sum(map(sum, counts))
        if time < len(opening):
            return by_arm[opening[time]]
        if isinstance(rule, Leader):
            return _led(terms, rule, counts, by_arm)
        return Maximum(by_arm) if whole else greatest(by_arm, terms.signs)

    def build(best: BestArms | None) -> Tree:
        return bellman(problem.bandit, problem.horizon, lambda counts: terms.reward(counts, best), decide)

    return terms.value(build)


def _led(terms: Terms, rule: Leader, counts: Counts, by_arm: Sequence[Tree]) -> Tree:
    """The value of pulling the arm with the greatest score."""
    problem, ring = terms.problem, terms.signs.ring
    bandit = problem.bandit
    if not any(tree.branches for tree in by_arm) and all(ring(tree) == ring(by_arm[0]) for tree in by_arm):
        return by_arm[0]
    scores = rule.scores_in(ring, bandit, counts)
    weights = [same_sign(weight) for weight in bandit.weights_in(ring, counts, problem.horizon)]

    # Where every weight is zero so is every value, and it does not matter which arm is said to lead.
    def idle(factor: flint.fmpq_mpoly) -> bool:
        return problem.truth is None and not any(weight.gcd(factor).is_constant() for weight in weights)

    def lead(i: int, j: int) -> Lead:
        if isinstance(bandit, Bandit) and problem.truth is None:
            rows = rule.scores(bandit)
            under_each = {terms.signs.of(ring(a) - ring(b)) for a, b in zip(rows[i], rows[j], strict=True)}
            if len(under_each) == 1 and len(signs := under_each.pop()) == 1:
                return ZERO, signs
        return terms.lead(scores[i] - scores[j], idle)

    def mixed(arms: Sequence[int]) -> Tree:
        share = Polynomial(terms.ring.generators, terms.ring.context.constant(flint.fmpq(1, len(arms))))
        return by_arm[arms[0]] if len(arms) == 1 else combine("*", share, total([by_arm[arm] for arm in arms]))

    found = list(leaders(bandit.arms, lead, rule.ties))
    return cases([mixed(arms) for arms, _ in found], [tests for _, tests in found])
