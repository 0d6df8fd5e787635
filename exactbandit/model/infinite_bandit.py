"""Feldman's bandit with laws that have infinitely many payoffs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ..base.containers import read_list
from ..base.errors import InputError, within_limit
from ..base.limits import MAX_INTEGRAL_DIGITS, MAX_PAYOFFS
from ..base.numbers import Number, read_integer, read_rational
from ..base.symbols import Scalar, by_name, from_sympy
from .chances import read_prior
from .condition import Condition, in_unit_interval, read_conditions
from .families import Family
from .family_input import read_family
from .feldman_bandit import Feldman, read_arms
from .law import LawLike, is_infinite, read_law
from .model import Assumptions, NeedsFiniteLaws, PriorLike
from .rounded_law import rounded_law
from .substitution import free_symbols

if TYPE_CHECKING:
    from ..display.table import Table


class InfiniteFeldman(Feldman):
    """What ``Feldman`` gives for normal, exponential, gamma, uniform, Poisson or geometric laws.

    It has no list of payoffs, so whatever would count outcomes is refused.
    """

    finite = False
    families: tuple[Family, Family]
    """The paper's F1 and F2."""

    def __init__(
        self,
        alpha: LawLike | None = None,
        beta: LawLike | None = None,
        prior: PriorLike = None,
        arms: int = 2,
        assume: Assumptions = None,
    ) -> None:
        self.arms = read_arms(arms)
        self.families = _read(alpha, "alpha"), _read(beta, "beta")
        self.prior = read_prior(prior, self.arms)
        self.symbols = free_symbols([*self.law_parameters(), *self.prior])
        conditions = read_conditions(assume, by_name(self.symbols))
        self._seal(
            conditions=conditions,
            other_conditions=conditions,
            assume=None,
            rational=False,
            rational_laws=False,
            bernoulli=False,
        )

    def law_parameters(self) -> list[Scalar]:
        return [p for family in self.families for p in family.parameters.values()]

    @cached_property
    def payoffs(self) -> tuple[tuple[Fraction, ...], ...]:  # type: ignore[override]
        raise NeedsFiniteLaws

    @cached_property
    def hypotheses(self) -> tuple[tuple[tuple[Scalar, ...], ...], ...]:  # type: ignore[override]
        raise NeedsFiniteLaws

    @cached_property
    def means(self) -> tuple[tuple[Scalar, ...], ...]:
        odd, other = (from_sympy(family.expected) for family in self.families)
        return tuple(tuple(odd if arm == h else other for h in range(self.arms)) for arm in range(self.arms))

    def _meaningful(self) -> Iterable[Condition]:
        return [*(condition for family in self.families for condition in family.domain), *in_unit_interval(self.prior)]

    def mapped(self, change: Callable[[Scalar], Scalar], assume: Assumptions = None) -> Feldman:
        first, second = (family.mapped(change) for family in self.families)
        return Feldman(first, second, list(map(change, self.prior)), self.arms, assume)

    def with_prior(self, prior: PriorLike) -> Feldman:
        return Feldman(*self.families, prior, self.arms, self._conditions_on_laws())

    def rounded(self, payoffs: Iterable[Number], digits: int = 6) -> Feldman:
        """The bandit in which each payoff is moved to the nearest of these, and upwards from halfway.

        Its tails are decimals with so many places. It is another bandit, so its answers prove nothing of this one.
        """
        if symbols := free_symbols(self.law_parameters()):
            raise InputError(f"bandit: rounding needs numbers; give a value to {', '.join(map(str, symbols))}")
        listed = sorted({read_rational(x, "payoffs") for x in read_list(payoffs, "payoffs")})
        if not listed:
            raise InputError("payoffs: expected at least one")
        within_limit("the number of payoffs of an arm", len(listed), MAX_PAYOFFS, "a bandit")
        places = read_integer(digits, "digits", minimum=1)
        within_limit("digits", places, MAX_INTEGRAL_DIGITS, "a rounded law")
        first, second = (rounded_law(family, listed, places) for family in self.families)
        return Feldman(first, second, self.prior, self.arms, self.conditions or None)

    def _parameters(self) -> Hashable:
        return self.families, self.prior, self.conditions

    def _written_laws(self) -> Iterable[object]:
        return self.families

    def table(self) -> Table:
        from ..display.law_tables import families_table

        return families_table(self)


def _read(entry: object, name: str) -> Family:
    if not is_infinite(entry):
        if entry is not None:
            read_law(entry, name)  # what is no law at all has a better error
        got = "missing" if entry is None else "a rate or a finite law"
        raise InputError(
            f"{name}: is {got}, but the other law has infinitely many payoffs; "
            "give two such laws, or round that one to a dict {payoff: probability}"
        )
    return read_family(entry, name)
