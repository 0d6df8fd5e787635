"""What every bandit offers: a weight on the counts of outcomes per arm.

The weight of some counts is the probability of any one history that has them, given the arms pulled. In
every model here it is a mixture of products, which the rational engines use in integers::

    sum over h of mixture[h] * product over arms of likelihoods(arm, counts[arm])[h]
    -------------------------------------------------------------------------------
              sum(mixture) * product over arms of scale(arm, pulls of arm)

The methods that end in ``_in`` give the same over any ring, for parameters that are symbols.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from ..base.errors import InputError
from ..base.frozen import Frozen
from ..base.numbers import Number
from ..base.shown import Tabular
from ..base.symbols import Scalar
from .chances import ONE, ZERO
from .condition import Condition, assumed_signs, carried, symbolic
from .substitution import Values, substitute

if TYPE_CHECKING:
    import sympy

    from .bandit import Bandit
    from .feldman_bandit import Feldman
    from .law import Law

Counts: TypeAlias = tuple[tuple[int, ...], ...]
"""``counts[arm][outcome]``: how often each arm has given each of its payoffs."""

Ring: TypeAlias = Callable[[Scalar], Any]
"""Takes a scalar into some number system that has +, -, * and whole powers."""

Assumptions: TypeAlias = "str | sympy.Basic | Sequence[str | sympy.Basic | Condition] | None"
PriorLike: TypeAlias = "Number | Sequence[Number] | None"

BERNOULLI = (ZERO, ONE)


class NeedsNumbers(InputError):
    """A strategy read the posterior, or another parameter, of a bandit with symbols."""

    def __init__(self, *_: object) -> None:
        super().__init__(
            "strategy: reads the posterior, so it can be followed only with numeric rates and one numeric prior"
        )


ROUNDING = "round the laws to finite ones, as in bandit.rounded(range(-3, 5))"


class NeedsFiniteLaws(InputError):
    """A question that counts outcomes was asked of laws with infinitely many."""

    def __init__(self, *_: object) -> None:
        super().__init__(f"bandit: this question needs finitely many payoffs; {ROUNDING}")


class Model(Frozen, Tabular):
    """A bandit. Arms are numbered from 0, so X is 0 and Y is 1."""

    payoffs: tuple[tuple[Fraction, ...], ...]
    symbols: tuple[sympy.Symbol, ...]
    rational: bool
    conditions: tuple[Condition, ...]
    """What ``assume`` said."""
    finite = True
    """Whether the payoffs can be listed. Only a few questions take a bandit whose payoffs cannot."""

    def subs(self, values: Values) -> Self:
        """The bandit with values in place of some symbols. A key is a symbol or its name."""
        return cast(Self, self.mapped(lambda p: substitute(p, values), carried(self.conditions, self.symbols, values)))

    @abstractmethod
    def mapped(self, change: Callable[[Scalar], Scalar], assume: Assumptions = None) -> Model:
        """The bandit with each parameter changed, under these conditions in place of its own."""

    def as_feldman(self) -> Feldman | None:
        """The same problem as Feldman's Bernoulli bandit, if it is one, however it was written."""
        return None

    def as_two_hypotheses(self) -> Bandit | None:
        """The bandit, if it has two hypotheses with rational laws. V is then piecewise linear in the prior."""
        return None

    @property
    def two_laws(self) -> tuple[Law, Law] | None:
        """The paper's F1 and F2, if arm h has the first under the h-th hypothesis and every other arm the second."""
        return None

    @property
    def shapes(self) -> list[tuple[Scalar, Scalar]]:
        """The (a, b) of each arm that has a Beta prior."""
        return []

    @property
    def known_rates(self) -> list[Scalar]:
        """Those of the arms that have a number in place of a Beta prior."""
        return []

    @cached_property
    def domain(self) -> tuple[Condition, ...]:
        """The conditions under which the symbols describe a bandit."""
        return symbolic([*self.conditions, *self._meaningful(), *assumed_signs(self.symbols)])

    @abstractmethod
    def _meaningful(self) -> Iterable[Condition]: ...

    @abstractmethod
    def weights_in(self, ring: Ring, counts: Counts, n: int) -> list[Any]:
        """Prior times likelihood in each part of the mixture, times ``denominator_in(ring, n)``."""

    def denominator_in(self, ring: Ring, n: int) -> Any:
        """A positive factor that makes the weights of up to n pulls polynomials in the parameters."""
        return ring(Fraction(1))

    @abstractmethod
    def gains_in(self, ring: Ring, counts: Counts) -> list[Any]:
        """Each arm's expected next payoff, up to a common nonnegative factor."""

    @property
    @abstractmethod
    def mixture(self) -> tuple[int, ...]:
        """The prior, up to a common factor."""

    @abstractmethod
    def _likelihood(self, arm: int, counts: tuple[int, ...]) -> tuple[int, ...]: ...

    @cached_property
    def likelihoods(self) -> Callable[[int, tuple[int, ...]], tuple[int, ...]]:
        """From an arm and its counts, to their likelihood in each part of the mixture, times ``scale``."""
        return cache(self._likelihood)

    @abstractmethod
    def scale(self, arm: int, pulls: int) -> int:
        """The denominator of the likelihoods of that many pulls of the arm."""

    def weights(self, counts: Counts) -> list[int]:
        """Prior times likelihood in each part of the mixture, up to a common factor."""
        return list(map(prod, zip(self.mixture, *map(self.likelihoods, range(self.arms), counts), strict=True)))

    def denominator(self, pulls: Sequence[int]) -> int:
        return sum(self.mixture) * prod(map(self.scale, range(self.arms), pulls))

    def weight(self, counts: Counts) -> Fraction:
        """The probability of any one history with these counts, given the arms pulled."""
        return Fraction(sum(self.weights(counts)), self.denominator([sum(row) for row in counts]))

    @abstractmethod
    def gains(self, counts: Counts) -> list[int]:
        """Each arm's expected next payoff, up to a common nonnegative factor."""

    @abstractmethod
    def posterior(self, counts: Counts) -> tuple[Any, ...]:
        """The posterior, in the form in which the prior was given."""

    @property
    @abstractmethod
    def rules_out(self) -> bool:
        """Whether some outcome may have probability zero."""

    @abstractmethod
    def kind(self, arm: int) -> Hashable:
        """Swapping the counts of two arms of the same kind leaves the weight unchanged."""

    @cached_property
    def arms(self) -> int:
        return len(self.payoffs)

    @property
    def no_counts(self) -> Counts:
        return tuple((0,) * len(payoffs) for payoffs in self.payoffs)

    @cached_property
    def bernoulli(self) -> bool:
        return all(payoffs == BERNOULLI for payoffs in self.payoffs)

    def total(self, counts: Counts) -> Fraction:
        """The sum of the payoffs that were counted."""
        if self.bernoulli:
            return Fraction(sum(wins for _, wins in counts))
        return sum(map(paid, self.payoffs, counts), ZERO)

    @abstractmethod
    def _parameters(self) -> Hashable: ...

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._parameters() == other._parameters()

    def __hash__(self) -> int:
        return hash(self._parameters())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "likelihoods"}

    def _written_assumptions(self) -> str:
        return f", assume={[str(condition) for condition in self.conditions]}" if self.conditions else ""


def read_bandit(bandit: object, infinite: bool = False) -> Model:
    if not isinstance(bandit, Model):
        got = f"the class {bandit.__name__}; call it" if isinstance(bandit, type) else type(bandit).__name__
        raise InputError(f"bandit: must be a Feldman(...), Bandit(...) or BetaBandit(...), got {got}")
    if not (bandit.finite or infinite):
        raise NeedsFiniteLaws
    return bandit


def paid(payoffs: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    """The sum of one arm's payoffs, each as often as it was counted."""
    return sum((count * x for count, x in zip(counts, payoffs, strict=True) if count and x), ZERO)


def flattened(counts: Counts) -> list[int]:
    """The first arm's counts, then the second's, and so on."""
    return [count for row in counts for count in row]


def advance(counts: Counts, arm: int, outcome: int) -> Counts:
    """The counts after one more pull."""
    row = counts[arm]
    return (*counts[:arm], (*row[:outcome], row[outcome] + 1, *row[outcome + 1 :]), *counts[arm + 1 :])
