"""A bandit with finitely many hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from operator import mul
from typing import TYPE_CHECKING, Any

from ..base.containers import read_list
from ..base.enclosures import sign
from ..base.errors import InputError, within_limit
from ..base.limits import MAX_ARMS, MAX_HYPOTHESES, MAX_PAYOFFS
from ..base.numerators import clear_denominators, common_denominator
from ..base.symbols import Scalar, by_name
from ..base.writing import write_scalar
from .chances import ONE, ZERO, add_scalars, all_rational, read_prior
from .condition import Condition, in_unit_interval, read_conditions
from .law import Law, LawLike, read_law, write_law
from .model import BERNOULLI, Assumptions, Counts, Model, NeedsNumbers, PriorLike, Ring
from .substitution import free_symbols

if TYPE_CHECKING:
    from ..display.table import Table
    from .feldman_bandit import Feldman

NO_POSTERIOR = "history: has probability zero under the prior, so it has no posterior"


class Bandit(Model):
    """Finitely many hypotheses, each giving every arm a law with finitely many rational payoffs.

    ``hypotheses[h][arm]`` is a win probability or a dict {payoff: probability}. With two hypotheses the
    prior may be the probability of the first. An omitted prior is symbolic. ``assume`` lists polynomial
    conditions on the symbols, such as "a >= b".

    >>> Bandit([["1/2", "9/10"], ["1/2", "1/10"]], "9/20")
    Bandit([['1/2', '9/10'], ['1/2', '1/10']], prior=['9/20', '11/20'])
    """

    hypotheses: tuple[tuple[tuple[Scalar, ...], ...], ...]
    """``hypotheses[h][arm][outcome]``: the probability of each of the arm's ``payoffs``."""
    prior: tuple[Scalar, ...]
    rational_laws: bool

    def __init__(self, hypotheses: Sequence[Sequence[LawLike]], prior: PriorLike = None, assume: Assumptions = None):
        laws = _read_laws(hypotheses)
        payoffs = tuple(support(column) for column in zip(*laws, strict=True))
        rows = tuple(tuple(map(chances_on, payoffs, row)) for row in laws)
        self._describe(payoffs, rows, read_prior(prior, len(laws)))
        self._seal(conditions=read_conditions(assume, by_name(self.symbols)))

    def _describe(
        self,
        payoffs: tuple[tuple[Fraction, ...], ...],
        hypotheses: tuple[tuple[tuple[Scalar, ...], ...], ...],
        prior: tuple[Scalar, ...],
    ) -> None:
        self.payoffs, self.hypotheses, self.prior = payoffs, hypotheses, prior
        chances = self.law_parameters()
        self.rational_laws = all_rational(chances)
        self.rational = self.rational_laws and all_rational(prior)
        self.symbols = () if self.rational else free_symbols([*chances, *prior])

    def law(self, hypothesis: int, arm: int) -> dict[Fraction, Scalar]:
        """{payoff: probability} for one arm under one hypothesis."""
        return dict(zip(self.payoffs[arm], self.hypotheses[hypothesis][arm], strict=True))

    def _laws(self) -> list[list[dict[Fraction, Scalar]]]:
        return [[self.law(h, arm) for arm in range(self.arms)] for h in range(len(self.prior))]

    def mapped(self, change: Callable[[Scalar], Scalar], assume: Assumptions = None) -> Bandit:
        laws = [[{x: change(p) for x, p in law.items()} for law in row] for row in self._laws()]
        return Bandit(laws, list(map(change, self.prior)), assume)

    def with_prior(self, prior: PriorLike) -> Bandit:
        """The same hypotheses under another prior."""
        return Bandit(self._laws(), prior, self._conditions_on_laws())

    def law_parameters(self) -> list[Scalar]:
        return [p for row in self.hypotheses for law in row for p in law]

    def _conditions_on_laws(self) -> list[Condition]:
        in_prior = set(self.symbols) - set(free_symbols(self.law_parameters()))
        return [c for c in self.conditions if in_prior.isdisjoint(free_symbols([c.expression]))]

    @cached_property
    def two_laws(self) -> tuple[Law, Law] | None:
        if self.arms < 2 or len(self.prior) != self.arms or len(set(self.payoffs)) > 1:
            return None
        first, second = self.hypotheses[0][:2]
        for h, row in enumerate(self.hypotheses):
            if any(law != (first if arm == h else second) for arm, law in enumerate(row)):
                return None
        return self.law(0, 0), self.law(0, 1)

    def as_two_hypotheses(self) -> Bandit | None:
        return self if self.rational_laws and len(self.prior) == 2 else None

    def as_feldman(self) -> Feldman | None:
        return self._feldman

    @cached_property
    def _feldman(self) -> Feldman | None:
        from .feldman_bandit import Feldman

        if not self.bernoulli or self.two_laws is None:
            return None
        first, second = self.two_laws
        return Feldman(first[ONE], second[ONE], self.prior, self.arms, self.conditions)

    def _meaningful(self) -> Iterable[Condition]:
        return in_unit_interval([*self.law_parameters(), *self.prior])

    def weights_in(self, ring: Ring, counts: Counts, n: int = 0) -> list[Any]:
        weights = []
        for share, laws in zip(self.prior, self.hypotheses, strict=True):
            weight = ring(share)
            for law, row in zip(laws, counts, strict=True):
                for p, count in zip(law, row, strict=True):
                    if count:
                        weight = weight * ring(p) ** count
            weights.append(weight)
        return weights

    @cached_property
    def means(self) -> tuple[tuple[Scalar, ...], ...]:
        """``means[arm][h]``: the arm's expected payoff under each hypothesis."""
        return tuple(
            tuple(add_scalars(map(mul, row[arm], payoffs)) for row in self.hypotheses)
            for arm, payoffs in enumerate(self.payoffs)
        )

    @cached_property
    def best_arms(self) -> list[list[int]]:
        """For each hypothesis, the arms whose mean is the greatest."""

        def leads(h: int, arm: int, other: int) -> bool:
            lead = add_scalars([self.means[arm][h], -self.means[other][h]])
            if free_symbols([lead]):
                raise InputError("utility: which arm is best depends on symbols in the arms' laws; give them values")
            return sign(lead, "bandit") >= 0

        arms = range(self.arms)
        return [[a for a in arms if all(leads(h, a, other) for other in arms)] for h in range(len(self.prior))]

    def gains_in(self, ring: Ring, counts: Counts) -> list[Any]:
        weights = self.weights_in(ring, counts)
        return [sum(map(mul, weights, map(ring, means)), ring(ZERO)) for means in self.means]

    @cached_property
    def mixture(self) -> tuple[int, ...]:
        if not self.rational:
            raise NeedsNumbers
        return tuple(clear_denominators(self.prior)[0])

    @cached_property
    def _common(self) -> int:
        return common_denominator(self.law_parameters())

    @cached_property
    def _numerators(self) -> list[list[list[int]]]:
        return [[[int(p * self._common) for p in row[arm]] for row in self.hypotheses] for arm in range(self.arms)]

    @cached_property
    def _whole_means(self) -> list[list[int]]:
        common = common_denominator(mean for row in self.means for mean in row)
        return [[int(mean * common) for mean in row] for row in self.means]

    def _likelihood(self, arm: int, counts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(prod(map(pow, law, counts)) for law in self._numerators[arm])

    def scale(self, arm: int, pulls: int) -> int:
        return int(self._common**pulls)

    def gains(self, counts: Counts) -> list[int]:
        weights = self.weights(counts)
        return [sum(map(mul, weights, means)) for means in self._whole_means]

    def posterior(self, counts: Counts) -> tuple[Fraction, ...]:
        weights = self.weights(counts)
        if not any(weights):
            raise InputError(NO_POSTERIOR)
        return tuple(Fraction(weight, sum(weights)) for weight in weights)

    @cached_property
    def rules_out(self) -> bool:
        return 0 in self.law_parameters()

    def kind(self, arm: int) -> Hashable:
        return self.payoffs[arm], tuple(row[arm] for row in self.hypotheses)

    def _parameters(self) -> Hashable:
        return self.payoffs, self.hypotheses, self.prior, self.conditions

    def __repr__(self) -> str:
        laws = [[write_law(law) for law in row] for row in self._laws()]
        return f"Bandit({laws}, prior={[write_scalar(p) for p in self.prior]}{self._written_assumptions()})"

    def table(self) -> Table:
        from ..display.model_tables import hypotheses_table

        return hypotheses_table(self)


def support(laws: Iterable[Law]) -> tuple[Fraction, ...]:
    """The payoffs that any of the laws lists. An arm that always wins still has the payoff 0."""
    payoffs = {x for law in laws for x in law}
    within_limit("the number of payoffs of an arm", len(payoffs), MAX_PAYOFFS, "a bandit")
    return BERNOULLI if payoffs <= {ZERO, ONE} else tuple(sorted(payoffs))


def chances_on(payoffs: Iterable[Fraction], law: Law) -> tuple[Scalar, ...]:
    return tuple(law.get(x, ZERO) for x in payoffs)


def _read_laws(hypotheses: object) -> list[list[Law]]:
    listed = read_list(hypotheses, "hypotheses", nested=True)
    within_limit("the number of hypotheses", len(listed), MAX_HYPOTHESES, "a bandit")
    rows = [read_list(row, f"hypotheses[{h}]") for h, row in enumerate(listed)]
    if not rows or not rows[0]:
        raise InputError("hypotheses: must have at least one hypothesis and one arm")
    within_limit("the number of arms", len(rows[0]), MAX_ARMS, "a bandit")
    for h, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"hypotheses[{h}]: has {len(row)} arms, but hypotheses[0] has {len(rows[0])}")
    return [[read_law(law, f"hypotheses[{h}][{arm}]") for arm, law in enumerate(row)] for h, row in enumerate(rows)]
