"""Feldman's bandit, the subject of the paper."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cached_property

from ..base.errors import InputError, within_limit
from ..base.limits import MAX_ARMS
from ..base.numbers import read_integer
from ..base.symbols import Scalar, by_name, spell, symbol, to_sympy
from ..base.writing import write_scalar, write_values
from .bandit import Bandit, chances_on, support
from .chances import is_negative, read_prior
from .condition import Condition, read_conditions
from .law import Law, LawLike, is_infinite, read_law, write_law
from .model import BERNOULLI, Assumptions, PriorLike

ORDERS = ("alpha >= beta", "alpha <= beta")
_SPELLINGS = {"alpha>=beta": ORDERS[0], "beta<=alpha": ORDERS[0], "alpha<=beta": ORDERS[1], "beta>=alpha": ORDERS[1]}


class Feldman(Bandit):
    """Feldman's bandit: under the h-th hypothesis arm h wins at rate alpha, and every other at rate beta.

    An omitted parameter is a symbol that ranges over [0, 1]. A law may stand in place of a rate: a dict
    {payoff: probability}, or a variable of sympy.stats, such as Normal or Poisson. With two arms the prior may be
    xi, the probability that X has rate alpha.
    ``assume`` lists polynomial conditions, such as "alpha >= beta".

    >>> Feldman(alpha="7/10", beta=0.4, prior="60%")
    Feldman(alpha='7/10', beta='2/5', prior=['3/5', '2/5'])
    >>> Feldman(arms=3).symbols
    (alpha, beta, xi_1, xi_2)
    """

    assume: str | None
    """The order of the rates, if one is assumed: "alpha >= beta" or "alpha <= beta"."""
    other_conditions: tuple[Condition, ...]
    """What is assumed beyond that order."""

    def __new__(
        cls,
        alpha: LawLike | None = None,
        beta: LawLike | None = None,
        prior: PriorLike = None,
        arms: int = 2,
        assume: Assumptions = None,
    ) -> Feldman:
        if cls is Feldman and (is_infinite(alpha) or is_infinite(beta)):
            from .infinite_bandit import InfiniteFeldman

            return super().__new__(InfiniteFeldman)
        return super().__new__(cls)

    def __init__(
        self,
        alpha: LawLike | None = None,
        beta: LawLike | None = None,
        prior: PriorLike = None,
        arms: int = 2,
        assume: Assumptions = None,
    ) -> None:
        count = read_arms(arms)
        first = read_law(symbol("alpha") if alpha is None else alpha, "alpha")
        second = read_law(symbol("beta") if beta is None else beta, "beta")
        if tuple(first) == tuple(second) == BERNOULLI:  # no payoff need be looked up, which is slow for a Fraction
            payoffs: tuple[Fraction, ...] = BERNOULLI
            own, other = tuple(first.values()), tuple(second.values())
        else:
            payoffs = support([first, second])
            own, other = chances_on(payoffs, first), chances_on(payoffs, second)
        rows = tuple(tuple(own if arm == h else other for arm in range(count)) for h in range(count))
        self._describe((payoffs,) * count, rows, read_prior(prior, count))
        order, conditions = (None, ()) if assume is None else self._read_assumptions(assume)
        self._seal(
            assume=order,
            conditions=conditions,
            other_conditions=tuple(c for c in conditions if order is None or c != self._order_condition(order)),
        )

    def _read_assumptions(self, assume: Assumptions) -> tuple[str | None, tuple[Condition, ...]]:
        symbols = by_name(self.symbols)
        if not self.bernoulli:
            return None, read_conditions(assume, symbols)
        rates = {"alpha": self.alpha, "beta": self.beta}
        if isinstance(assume, str):
            order = _SPELLINGS.get(spell("".join(assume.split())).replace("≥", ">=").replace("≤", "<="))
            if order is not None:
                condition = self._order_condition(order)
                if is_negative(condition.expression):
                    raise InputError(f"assume: {order!r} contradicts {write_values(rates)}")
                return order, () if condition.truth() else (condition,)
        conditions = read_conditions(assume, {**rates, "xi": self.prior[0], **symbols})
        differences = [c.expression for c in conditions if c.relation != "!="]
        implied = [order for order in ORDERS if self._order_condition(order).expression in differences]
        return (implied[0] if implied else None), conditions

    def _order_condition(self, order: str) -> Condition:
        difference = self.alpha - self.beta if order == ORDERS[0] else self.beta - self.alpha
        return Condition(difference if self.rational_laws else to_sympy(difference).expand())

    @cached_property
    def two_laws(self) -> tuple[Law, Law]:
        return self.law(0, 0), self.law(0, 1)

    @property
    def alpha(self) -> Scalar:
        return self._rate(0)

    @property
    def beta(self) -> Scalar:
        return self._rate(1)

    def _rate(self, arm: int) -> Scalar:
        if not self.bernoulli:
            raise AttributeError("this bandit has laws in place of rates; they are its two_laws")
        return self.hypotheses[0][arm][1]

    def as_feldman(self) -> Feldman | None:
        return self if self.bernoulli else None

    def mapped(self, change: Callable[[Scalar], Scalar], assume: Assumptions = None) -> Feldman:
        first, second = ({x: change(p) for x, p in law.items()} for law in self.two_laws)
        return self._like(first, second, list(map(change, self.prior)), assume)

    def with_prior(self, prior: PriorLike) -> Feldman:
        return self._like(*self.two_laws, prior, self._conditions_on_laws())

    def _like(self, first: Law, second: Law, prior: PriorLike, assume: Assumptions) -> Feldman:
        """Another bandit of these arms. It keeps the order by name, even once the numbers settle it."""
        bandit = Feldman(first, second, prior, self.arms, assume or None)
        if self.assume and not bandit.other_conditions:
            return Feldman(first, second, prior, self.arms, self.assume)
        return bandit

    def kind(self, arm: int) -> Hashable:
        return self.prior[arm]

    def _parameters(self) -> Hashable:
        return self.payoffs[0], self.hypotheses[0][:2], self.prior, self.assume, self.other_conditions

    def _written_laws(self) -> Iterable[object]:
        return map(write_law, self.two_laws)

    def __repr__(self) -> str:
        first, second = self._written_laws()
        text = f"Feldman(alpha={first!r}, beta={second!r}, prior={[write_scalar(p) for p in self.prior]}"
        if self.arms != 2:
            text += f", arms={self.arms}"
        if self.assume and not self.other_conditions:
            return f"{text}, assume={self.assume!r})"
        return f"{text}{self._written_assumptions()})"


def read_arms(arms: object) -> int:
    count = read_integer(arms, "arms", minimum=2)
    within_limit("arms", count, MAX_ARMS, "a bandit")
    return count
