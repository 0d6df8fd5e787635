"""The main theorem's proof: myopic or likeliest play on Feldman's bandit, for every rate and prior at once.

Cells show that the strategy maximises every P(S_n >= k), and so the expectation of every monotone utility.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from .. import checker
from ..base.digits import write_rational
from ..base.errors import within_limit
from ..base.limits import MAX_PROOF_BY_CELLS
from ..base.numerators import clear_denominators
from ..base.symbols import Scalar, to_sympy
from ..base.writing import write_scalar
from ..cells.orders import orders, signs
from ..model.condition import Condition
from ..model.feature import Feature
from ..model.feldman_bandit import ORDERS, Feldman
from ..model.leader import Leader, Likeliest, Myopic
from ..model.objectives import BestArmPulls, Discounted
from ..model.problem import Problem
from ..model.strategies import split_opening
from ..model.utilities import total
from ..regions.multivariate import is_polynomial
from .cell_shards import Shard, effort, prove_shard, ranges, shard_bytes
from .claim import Claim
from .headers import Header, first_header
from .method import Method
from .outcome import pack
from .proof import Proof
from .replay import replayed
from .resources import Resources
from .rising import about_thresholds, from_thresholds
from .shards import run_shards
from .verdicts import uncertified

REPLAYED_EFFORT = Fraction(1, 16)
"""A proof that is no more work than this is replayed before it returns."""


def restated(claim: Claim) -> Claim | None:
    """A claim in the checker's words for cells that implies this one, up to `reach`; or None if there is none."""
    problem = claim.problem
    bandit, (opening, rule) = problem.bandit.as_feldman(), split_opening(problem.strategy)
    if bandit is None or opening or not (isinstance(rule, Leader) and (rule.is_myopic or rule.is_likeliest)):
        return None
    if problem.utility is None and not isinstance(problem.objective, Discounted | BestArmPulls):
        return None
    leader = Myopic(rule.ties) if rule.is_myopic else Likeliest(rule.ties)
    if isinstance(leader, Likeliest) and len(orders(bandit)) == 2:
        bandit = _with_implied_order(bandit, problem)
    return Claim(Problem(bandit, claim.horizon, problem.utility or total, problem.fund, leader), claim.thresholds)


def _signs(value: Scalar, problem: Problem) -> set[int]:
    """The signs that the value may have on the problem's domain, apart from 0."""
    plainly = signs(value)
    if len(plainly) < 2:
        return plainly
    from ..laws.assumed import Assumed

    return set(Assumed(problem.domain).signs(value)) - {0}


def _with_implied_order(bandit: Feldman, problem: Problem) -> Feldman:
    """The bandit, with the order of its rates stated if the domain implies one, as it does for p and p^2."""
    difference = to_sympy(bandit.alpha - bandit.beta).expand()
    if not is_polynomial(difference, bandit.symbols) or len(sides := _signs(difference, problem)) == 2:
        return bandit
    order = Condition(-difference if -1 in sides else difference)
    return Feldman(bandit.alpha, bandit.beta, bandit.prior, bandit.arms, [*bandit.conditions, order])


def reach(claim: Claim) -> int:
    """The longest horizon up to which the claim follows from what cells prove, were there no limit on them."""
    if (plain := restated(claim)) is None:
        return 0
    bandit, objective, fund = _feldman(plain), claim.problem.objective, plain.problem.fund
    utility = plain.problem.utility
    assert utility is not None
    # Likeliest play pulls the worse arm when alpha < beta, which suits a utility that falls.
    wanted = {1} if isinstance(plain.problem.strategy, Myopic) else set(orders(bandit))
    for n in range(min(claim.horizon, max(MAX_PROOF_BY_CELLS.values()))):
        step = _signs(utility(fund + n + 1) - utility(fund + n), claim.problem)
        if step and len(step | wanted) > 1:
            return n
        listed = isinstance(objective, Discounted) and not objective.geometric
        if listed and n > 0 and -1 in _signs(objective.parameters[n - 1] - objective.parameters[n], claim.problem):
            return n
    return claim.horizon


def check_arms(claim: Claim) -> None:
    """Refuse a claim that cells would prove, but for its number of arms."""
    if not claim.problem.rational and reach(claim) == claim.horizon:
        within_limit("arms", claim.problem.bandit.arms, max(MAX_PROOF_BY_CELLS), "a proof for symbolic rates")


def _feldman(plain: Claim) -> Feldman:
    assert isinstance(plain.problem.bandit, Feldman)
    return plain.problem.bandit


def _applies(claim: Claim) -> bool:
    return claim.problem.bandit.arms in MAX_PROOF_BY_CELLS and restated(claim) is not None


def _as_asked(claim: Claim) -> bool:
    problem = claim.problem
    return isinstance(problem.bandit, Feldman) and isinstance(problem.strategy, Myopic | Likeliest) and _applies(claim)


def _longest(claim: Claim) -> int:
    return min(reach(claim), MAX_PROOF_BY_CELLS[claim.problem.bandit.arms])


def _decide(claim: Claim, resources: Resources) -> Proof:
    plain = restated(claim)
    assert plain is not None
    bandit, horizon = _feldman(plain), claim.horizon
    # With two arms, or the likeliest one leading, relabelling turns every case into that of one good arm.
    one_case = bandit.arms == 2 or isinstance(plain.problem.strategy, Likeliest)
    cases = (True,) if one_case else tuple(side > 0 for side in orders(bandit))
    shards = [Shard(bandit.arms, horizon, cases, ratios) for ratios in ranges(bandit.arms, horizon)]
    outcomes = run_shards(prove_shard, shards, resources, "version 1", shard_bytes=shard_bytes(bandit.arms, horizon))
    if outcomes[0].final:
        return Proof.undecided("an obligation of the proof by cells has a negative coefficient.")
    if (header := _header(plain)) is None:
        too_long = f"the utility's values have more than the {checker.MAX_UTILITY_BITS} bits that the checker allows"
        return uncertified(claim, "enumeration of cells", too_long if first_header(plain, "cells") else None)
    packed = b"".join([pack(header), *(outcome.packed for outcome in outcomes)])
    if effort(bandit.arms, horizon) <= REPLAYED_EFFORT:
        proof = replayed(packed)
    else:
        findings = [
            checker.CellsFinding(
                shard.ratios[0], shard.ratios[1], cells, Counter({(n, k): count for n, k, count in obligations})
            )
            for shard, (cells, obligations) in zip(shards, (outcome.facts for outcome in outcomes), strict=True)
        ]
        proof = Proof.unchecked(packed, findings)
    return proof.noting(*_deductions(claim, plain, header))


def _header(plain: Claim) -> Header | None:
    """Of the claim itself, or else of the claim about all thresholds, if that holds too."""
    header = first_header(plain, "cells")
    if header is None or _too_fine(plain):
        thresholds = about_thresholds(plain)
        header = first_header(thresholds, "cells") if reach(thresholds) == plain.horizon else None
    bandit = _feldman(plain)
    sides = orders(bandit)
    if header and len(sides) == 1 and not bandit.rational_laws and not bandit.assume:
        # The certificate claims every value in place of an expression, so it must record what that implied.
        header["bandit"]["order"] = ORDERS[0] if sides[0] > 0 else ORDERS[1]
    return header


def _too_fine(plain: Claim) -> bool:
    """Whether the utility's values are longer than a certificate may hold."""
    values, scale = clear_denominators(plain.problem.utilities.values())
    return max(scale, max(values) - min(values)).bit_length() > checker.MAX_UTILITY_BITS


def _deductions(claim: Claim, plain: Claim, header: Header) -> list[str]:
    """How the claim that was asked follows from the certificate's. The checker does not see these steps."""
    problem, bandit, steps = claim.problem, _feldman(plain), []
    if problem.bandit is not bandit:
        rates = f"alpha = {write_scalar(bandit.alpha)} and beta = {write_scalar(bandit.beta)}"
        order = f", and so {bandit.assume}" if bandit.assume else ""
        steps.append(f"The bandit that was asked about is Feldman's with {rates}{order}.")
    if problem.strategy.name != plain.problem.strategy.name:
        steps.append(f"The strategy that was asked about, {problem.strategy.name}, is likeliest play.")
    name = problem.objective.name
    if isinstance(problem.objective, Discounted):
        steps.append(f"So it maximises the {name}, which is a sum of the E(S_t) with the factors d_t - d_(t+1) >= 0.")
    elif isinstance(problem.objective, BestArmPulls):
        steps.append(f"So it maximises the expected {name}: each adds |alpha - beta| to E(S_n), or all arms are best.")
    elif header["utility"]["kind"] == "thresholds" and not claim.thresholds:
        steps.append(from_thresholds(claim))
    if claim.within:
        steps.append(f"So its loss is 0, which is within {write_rational(claim.within)}.")
    return steps


_KNOWS = Feature.SYMBOLIC_BANDIT | Feature.ASSUMPTIONS
_THROUGH_TOTALS = Feature.DISCOUNTS | Feature.SYMBOLIC_DISCOUNTS | Feature.BEST_ARM_OBJECTIVE

# One proof, at three places in the table. The further the certificate's words are from the claim's, the later.
AS_ASKED = Method("cells", _KNOWS, _as_asked, _longest, _decide)
RESTATED = Method("cells", _KNOWS, lambda claim: _applies(claim) and not _as_asked(claim), _longest, _decide)
THROUGH_TOTALS = Method(
    "cells", _KNOWS | _THROUGH_TOTALS, lambda claim: _applies(claim) and not claim.problem.utility, _longest, _decide
)
