"""Independent Bernoulli arms with Beta priors, and arms whose rate is known."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from ..base.containers import is_container, read_list
from ..base.errors import InputError, shorten, within_limit
from ..base.expressions import read_scalar
from ..base.limits import MAX_ARMS
from ..base.numbers import Number
from ..base.numerators import clear_denominators
from ..base.symbols import Scalar, by_name
from ..base.writing import write_scalar
from .chances import ONE, all_rational, is_negative, read_chance
from .condition import Condition, in_unit_interval, read_conditions
from .model import BERNOULLI, Assumptions, Counts, Model, NeedsNumbers, Ring
from .substitution import free_symbols

if TYPE_CHECKING:
    from ..display.table import Table

Belief: TypeAlias = "tuple[Scalar, Scalar] | Scalar"
"""The (a, b) of an arm's Beta law, or its known rate."""


class BetaBandit(Model):
    """Independent Bernoulli arms. ``priors[i]`` is the (a, b) of arm i's Beta prior, or else its known rate.

    Any parameter may be a symbol, and ``assume`` lists polynomial conditions on the symbols.

    >>> BetaBandit([(1, 1), (0.5, 2), "1/2"])
    BetaBandit([('1', '1'), ('1/2', '2'), '1/2'])
    """

    priors: tuple[Belief, ...]

    def __init__(self, priors: Sequence[Sequence[Number] | Number], assume: Assumptions = None) -> None:
        entries = read_list(priors, "priors", nested=True)
        within_limit("the number of arms", len(entries), MAX_ARMS, "a bandit")
        if not any(map(is_container, entries)):
            # BetaBandit([1, 1]) is far more likely a slip than two arms that always win.
            raise InputError("priors: must have a pair (a, b) for at least one arm, as in [(1, 1), (1, 1)]")
        self.priors = tuple(_read_belief(entry, f"priors[{arm}]") for arm, entry in enumerate(entries))
        self.payoffs = (BERNOULLI,) * len(entries)
        scalars = [x for belief in self.priors for x in (belief if isinstance(belief, tuple) else [belief])]
        self.symbols = free_symbols(scalars)
        self.rational = all_rational(scalars)
        positive = [s for s in self.symbols if any(s in shape for shape in self.shapes)]
        self._seal(conditions=read_conditions(assume, by_name(self.symbols), positive))

    @property
    def shapes(self) -> list[tuple[Scalar, Scalar]]:
        return [belief for belief in self.priors if isinstance(belief, tuple)]

    @property
    def known_rates(self) -> list[Scalar]:
        return [belief for belief in self.priors if not isinstance(belief, tuple)]

    def mapped(self, change: Callable[[Scalar], Scalar], assume: Assumptions = None) -> BetaBandit:
        return BetaBandit([tuple(map(change, p)) if isinstance(p, tuple) else change(p) for p in self.priors], assume)

    def _meaningful(self) -> Iterator[Condition]:
        yield from (Condition(x, ">") for shape in self.shapes for x in shape)
        yield from in_unit_interval(self.known_rates)

    # An arm is Pólya's urn, which starts with a wins and b losses, and gains `step` of the outcome at each pull.
    # A known arm is an urn that gains nothing.

    @cached_property
    def urns(self) -> list[tuple[Scalar, Scalar, Fraction]]:
        """Each arm's (a, b, step)."""
        return [(p[0], p[1], ONE) if isinstance(p, tuple) else (p, 1 - p, Fraction(0)) for p in self.priors]

    def weights_in(self, ring: Ring, counts: Counts, n: int) -> list[Any]:
        weight = ring(ONE)
        for urn, (losses, wins) in zip(self.urns, counts, strict=True):
            a, b, step = map(ring, urn)
            unpulled = _rising(a + b, step, range(losses + wins, n))
            weight = weight * _rising(a, step, range(wins)) * _rising(b, step, range(losses)) * unpulled
        return [weight]

    def denominator_in(self, ring: Ring, n: int) -> Any:
        return self.weights_in(ring, self.no_counts, n)[0]

    def gains_in(self, ring: Ring, counts: Counts) -> list[Any]:
        return _means([tuple(map(ring, urn)) for urn in self.urns], counts)

    @property
    def mixture(self) -> tuple[int, ...]:
        if not self.rational:
            raise NeedsNumbers
        return (1,)

    @cached_property
    def _whole_urns(self) -> list[list[int]]:
        if not self.rational:
            raise NeedsNumbers
        return [clear_denominators(urn)[0] for urn in self.urns]

    def _likelihood(self, arm: int, counts: tuple[int, ...]) -> tuple[int, ...]:
        (a, b, step), (losses, wins) = self._whole_urns[arm], counts
        return (_rising(a, step, range(wins)) * _rising(b, step, range(losses)),)

    def scale(self, arm: int, pulls: int) -> int:
        a, b, step = self._whole_urns[arm]
        return prod(range(a + b, a + b + pulls * step, step)) if step else int((a + b) ** pulls)

    def gains(self, counts: Counts) -> list[int]:
        return _means(self._whole_urns, counts)

    def posterior(self, counts: Counts) -> tuple[Belief, ...]:
        return tuple(
            (belief[0] + wins, belief[1] + losses) if isinstance(belief, tuple) else belief
            for belief, (losses, wins) in zip(self.priors, counts, strict=True)
        )

    @property
    def rules_out(self) -> bool:
        return any(rate in (0, 1) for rate in self.known_rates)

    def kind(self, arm: int) -> Hashable:
        return self.priors[arm]

    def _parameters(self) -> Hashable:
        return self.priors, self.conditions

    def __repr__(self) -> str:
        written = [tuple(map(write_scalar, p)) if isinstance(p, tuple) else write_scalar(p) for p in self.priors]
        return f"BetaBandit({written}{self._written_assumptions()})"

    def table(self) -> Table:
        from ..display.model_tables import beta_table

        return beta_table(self)


def _rising(start: Any, step: Any, pulls: range) -> Any:
    return prod(start + step * pull for pull in pulls)


def _means(urns: Sequence[Sequence[Any]], counts: Counts) -> list[Any]:
    """Each urn's share of wins, times the product of all their sizes."""
    rows = list(zip(urns, counts, strict=True))
    sizes = [a + b + step * (losses + wins) for (a, b, step), (losses, wins) in rows]
    return [
        (a + step * wins) * prod(sizes[:arm]) * prod(sizes[arm + 1 :])
        for arm, ((a, _, step), (_, wins)) in enumerate(rows)
    ]


def _read_belief(entry: object, name: str) -> Belief:
    if not is_container(entry):
        return read_chance(entry, f"{name}, the rate of a known arm")
    shape = [read_scalar(x, name) for x in read_list(entry, name)]
    if len(shape) != 2 or any(x == 0 or is_negative(x) for x in shape):
        got = shorten(", ".join(map(write_scalar, shape)))
        raise InputError(f"{name}: must be two positive numbers (a, b), got ({got})")
    return shape[0], shape[1]
