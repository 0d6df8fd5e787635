"""Which arm is best: under each hypothesis, and with what posterior chance. Arms with equal means are both best."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ..base.enclosures import SIGN_BITS
from ..base.errors import InputError, UndecidedError
from .bandit import Bandit
from .beta_bandit import Belief
from .chances import ZERO
from .model import Counts, Model
from .strategy import greatest_arms
from .thompson_chances import chances_best, enclose_chances_best

BestArms = Sequence[Sequence[int]]
"""For each hypothesis, the arms whose mean is the greatest."""


def chances_are_rational(bandit: Model) -> bool:
    """Whether the chance that an arm is best is sure to be rational, whatever the counts."""
    if bandit.arms == 1 or not bandit.rational:
        return True
    fractional = sum(a.denominator > 1 or b.denominator > 1 for a, b in bandit.shapes)
    return fractional == 0 or (fractional == 1 and not bandit.known_rates)


def contenders(beliefs: Sequence[Belief]) -> list[list[int]]:
    """The arms that may be best, with those that are best together in one group: the greatest known rates."""
    groups = [[arm] for arm, belief in enumerate(beliefs) if isinstance(belief, tuple)]
    known = {arm: belief for arm, belief in enumerate(beliefs) if not isinstance(belief, tuple)}
    if known:
        groups.append([arm for arm, rate in known.items() if rate == max(known.values())])
    return groups


def group_chances(beliefs: Sequence[Belief], bits: int | None = None) -> list[tuple[Fraction, list[int]]]:
    """Each group of contenders with its chance of being best. With ``bits``, they are off by 2^-bits in all."""
    groups = contenders(beliefs)
    rivals = [beliefs[group[0]] for group in groups]
    if bits is None:
        chances = chances_best(rivals)
        if chances is None:
            raise InputError(
                "priors: the chance that an arm is best is irrational unless the Beta parameters are whole numbers, "
                "and a rule of your own, a tree or a policy needs it exactly; thompson itself gets intervals from "
                "value, law, tails, compare and operating_characteristics"
            )
    else:
        finer = bits + 2 + len(groups).bit_length()
        # One more bit is lost in cutting each bound short, and what that leaves over goes to the last group.
        lows = [Fraction(int(max(low, ZERO) * 2**finer), 2**finer) for low, _ in enclose_chances_best(rivals, finer)]
        chances = [*lows[:-1], 1 - sum(lows[:-1], ZERO)]
    return list(zip(chances, groups, strict=True))


def beta_chances(beliefs: Sequence[Belief], bits: int | None = None) -> list[Fraction]:
    """For each arm, the chance that it is best."""
    by_arm = {arm: chance for chance, group in group_chances(beliefs, bits) for arm in group}
    return [by_arm.get(arm, ZERO) for arm in range(len(beliefs))]


def likeliest_best(bandit: Model, counts: Counts) -> list[int]:
    """The arms with the greatest posterior chance of being best. All tie at counts that the prior rules out."""
    if isinstance(bandit, Bandit):
        pairs = list(zip(bandit.weights(counts), bandit.best_arms, strict=True))
        scores = [Fraction(sum(weight for weight, best in pairs if arm in best)) for arm in range(bandit.arms)]
    elif chances_are_rational(bandit):
        scores = beta_chances(bandit.posterior(counts))
    else:
        return _separated(bandit.posterior(counts))
    return greatest_arms(scores)


def _separated(beliefs: Sequence[Belief]) -> list[int]:
    """The same by enclosures, which can show a tie only between equal beliefs, or two that are symmetric."""
    if len(beliefs) == 2 and all(p[0] == p[1] if isinstance(p, tuple) else 2 * p == 1 for p in beliefs):
        return [0, 1]
    for bits in SIGN_BITS[:2]:
        chances = beta_chances(beliefs, bits)
        leaders = [arm for arm, chance in enumerate(chances) if max(chances) - chance <= Fraction(2, 2**bits)]
        if len({beliefs[arm] for arm in leaders}) == 1:
            return leaders
    raise UndecidedError(f"the chances that arms {leaders} are best are too close to order at the precision cap")
