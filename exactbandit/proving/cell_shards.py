"""The proof by cells, in shards: ranges of rho / sigma, each proved and written down on its own."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ..base.collector import collector_paused
from ..base.limits import MAX_PROOF_BY_CELLS
from ..cells.cone import Ratios
from .outcome import Outcome, pack

GROWTH = {2: (22, 6), 3: (9, 7), 4: (6, 9), 5: (5, 11), 6: (4, 8), 7: (3, 6), 8: (3, 8)}
"""By the number of arms: the longest horizon with one shard, and the power by which the work grows. They set the
cuts, so a change here changes the hashes of certificates."""

LARGEST_SHARD_BYTES = 1_900_000_000  # measured for two arms, at the longest horizon


@dataclass(frozen=True)
class Shard:
    arms: int
    horizon: int
    orders: tuple[bool, ...]  # for each order of the rates, whether the odd arm has the high one
    ratios: Ratios


def effort(arms: int, horizon: int) -> Fraction:
    """About how much work the proof is. A unit takes up to a second on one core."""
    unit, power = GROWTH[arms]
    return Fraction(horizon, unit) ** power


def shard_bytes(arms: int, horizon: int) -> int:
    return LARGEST_SHARD_BYTES * horizon // MAX_PROOF_BY_CELLS[arms]


def ranges(arms: int, horizon: int) -> list[Ratios]:
    """The ranges of a proof. They depend on the problem alone, so the certificate is the same on any machine."""
    work = effort(arms, horizon)
    count = max(8, work * 4 // 5) if work > 1 else 1
    # Measured: the ratios below r hold about r / (r + 1/2) of the work. Simple fractions cut few cells.
    cuts = {Fraction(k, 2 * (count - k)).limit_denominator(2 * horizon + 1) for k in range(count)}
    return list(pairwise([*(cut.as_integer_ratio() for cut in sorted(cuts)), (1, 0)]))


@collector_paused()
def prove_shard(shard: Shard) -> Outcome:
    """The shard's evidence, with its cells by n and its obligations by (n, k). A negative coefficient is final."""
    from ..cells.enumeration import Enumeration
    from ..cells.recorder import Recorder

    enumeration, recorder = Enumeration(shard.arms, shard.ratios), Recorder()
    levels, cells = [], []
    for level in enumeration.grow(shard.horizon):
        cells.append(sum(len(contest.cells) for contest in enumeration.contests))
        if len(cells) > 1:
            levels.append([recorder.steps(partition, pulls) for partition, pulls in level])
    packed = pack({"ratios": shard.ratios, "levels": levels})
    del levels
    obligations = enumeration.verify(shard.orders)
    if obligations is None:
        return Outcome(b"", final=True)
    return Outcome(packed, [cells, [[n, k, count] for (n, k), count in obligations.items()]])
