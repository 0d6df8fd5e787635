"""The families of laws with infinitely many payoffs, and what is known of each in closed form.

To add one, subclass ``Continuous`` or ``Counting`` and give it a row in family_input.py.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import ClassVar

import sympy
from sympy import Expr, S, exp, oo

from ..base.errors import within_limit
from ..base.limits import MAX_LAW_TERMS
from ..base.symbols import Scalar, from_sympy, to_sympy
from ..base.writing import write_scalar
from .condition import Condition


@dataclass(frozen=True, repr=False)
class Family(ABC):
    """The law of a payoff Z. Its fields are its parameters, in the order and the sense of sympy.stats."""

    kind: ClassVar[str]
    """Laws of one kind are compared by their ranks."""
    order_rule: ClassVar[str]
    """When one law of the kind is stochastically at least another, in words."""

    @property
    def parameters(self) -> dict[str, Expr]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def mapped(self, change: Callable[[Scalar], Scalar]) -> Family:
        return type(self)(*(to_sympy(change(from_sympy(p))) for p in self.parameters.values()))

    @property
    @abstractmethod
    def domain(self) -> list[Condition]: ...

    @property
    @abstractmethod
    def support(self) -> tuple[Expr, Expr]:
        """The least and the greatest payoff, which may be infinite."""

    @property
    @abstractmethod
    def ranks(self) -> tuple[Expr, ...]:
        """A law is stochastically at least another of its kind if and only if none of these is smaller.

        The two densities then cross once.
        """

    def room(self, t: Expr) -> Expr:
        """Positive if and only if E exp(tZ) is finite. So those t form an open interval."""
        return S.One

    @abstractmethod
    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        """E Z^k exp(tZ), where there is room for t."""

    @property
    def expected(self) -> Expr:
        return self.moment(1)

    @property
    def variance(self) -> Expr:
        return sympy.expand(self.moment(2) - self.moment(1) ** 2)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={write_scalar(p)}" for name, p in self.parameters.items())
        return f"{type(self).__name__}({listed})"


class Continuous(Family):
    """A law with a density under Lebesgue measure."""

    @abstractmethod
    def density(self, z: Expr) -> Expr:
        """The density, inside the support."""

    @abstractmethod
    def above(self, z: Expr, k: int, t: Expr) -> Expr:
        """E(Z^k exp(tZ); Z > z), for a finite z in the support."""


class Counting(Family):
    """A law on the integers from the least payoff up."""

    @abstractmethod
    def chances(self) -> tuple[Expr, Iterator[Expr]]:
        """A common factor, and each payoff's chance over the one before. The first is over that factor."""

    @abstractmethod
    def tilted_falling_moment(self, j: int, t: Expr) -> Expr:
        """E Z(Z - 1)...(Z - j + 1) exp(tZ)."""

    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        from sympy.functions.combinatorial.numbers import stirling

        return sympy.Add(*(stirling(k, j) * self.tilted_falling_moment(j, t) for j in range(k + 1)))


@dataclass(frozen=True, repr=False)
class Normal(Continuous):
    mean: Expr
    std: Expr
    kind = "normal"
    order_rule = "the variances are equal and its mean is no smaller"

    @property
    def domain(self) -> list[Condition]:
        return [Condition(self.std, ">")]

    @property
    def support(self) -> tuple[Expr, Expr]:
        return -oo, oo

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return self.mean, self.std, -self.std

    def density(self, z: Expr) -> Expr:
        return exp(-((z - self.mean) ** 2) / (2 * self.std**2)) / (sympy.sqrt(2 * sympy.pi) * self.std)

    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        whole, _ = self._by_parts(S.Zero, k, t)
        return self._generating(t) * whole

    def above(self, z: Expr, k: int, t: Expr) -> Expr:
        whole, edge = self._by_parts(z, k, t)
        tilted = self._tilted(t)
        return self._generating(t) * (whole * normal_tail((z - tilted.mean) / self.std) + edge * tilted.density(z))

    def _generating(self, t: Expr) -> Expr:
        return exp(self.mean * t + (self.std * t) ** 2 / 2)

    def _tilted(self, t: Expr) -> Normal:
        return Normal(self.mean + t * self.std**2, self.std)

    def _by_parts(self, z: Expr, k: int, t: Expr) -> tuple[Expr, Expr]:
        """The factors of P(Z > z) and of the density at z in E(Z^k; Z > z), under the tilted law."""
        mean, variance = self._tilted(t).mean, self.std**2
        whole, edge = [S.Zero, S.One], [S.Zero, S.Zero]
        for j in range(k):
            whole.append(sympy.expand(mean * whole[-1] + j * variance * whole[-2]))
            edge.append(sympy.expand(mean * edge[-1] + j * variance * edge[-2] + variance * z**j))
        return whole[-1], edge[-1]


def normal_tail(z: Expr) -> Expr:
    """P(Z > z) for a standard normal Z. In this form a far tail suffers no cancellation."""
    return sympy.erfc(z / sympy.sqrt(2)) / 2


class GammaKind(Continuous):
    kind = "gamma"
    order_rule = "neither its shape nor its scale is smaller"
    shape: Expr
    scale: Expr

    @property
    def domain(self) -> list[Condition]:
        return [Condition(p, ">") for p in self.parameters.values()]

    @property
    def support(self) -> tuple[Expr, Expr]:
        return S.Zero, oo

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return self.shape, self.scale

    def room(self, t: Expr) -> Expr:
        return 1 - t * self.scale

    def density(self, z: Expr) -> Expr:
        self._limit_shape()
        return z ** (self.shape - 1) * exp(-z / self.scale) / (sympy.gamma(self.shape) * self.scale**self.shape)

    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        rising = sympy.Mul(*(self.shape + j for j in range(k)))
        return rising * self.scale**k / self.room(t) ** (self.shape + k)

    def above(self, z: Expr, k: int, t: Expr) -> Expr:
        if z == 0:
            return self.moment(k, t)
        self._limit_shape()
        # For a large shape, sympy's finite sum in place of the function is slow to make and to read.
        short = self.shape.is_number and self.shape + k < 12
        upper = sympy.uppergamma(self.shape + k, z * self.room(t) / self.scale, evaluate=bool(short))
        return self.moment(k, t) * upper / sympy.gamma(self.shape + k)

    def _limit_shape(self) -> None:
        if self.shape.is_number:
            within_limit("the shape of a gamma law", int(self.shape), MAX_LAW_TERMS, "its density")


@dataclass(frozen=True, repr=False)
class Gamma(GammaKind):
    shape: Expr
    scale: Expr


@dataclass(frozen=True, repr=False)
class Exponential(GammaKind):
    rate: Expr
    shape = S.One

    @property
    def scale(self) -> Expr:
        return 1 / self.rate


@dataclass(frozen=True, repr=False)
class Uniform(Continuous):
    left: Expr
    right: Expr
    kind = "uniform"
    order_rule = "neither of its ends is smaller"

    @property
    def domain(self) -> list[Condition]:
        return [Condition(self.right - self.left, ">")]

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.left, self.right

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return self.left, self.right

    def density(self, z: Expr) -> Expr:
        return 1 / (self.right - self.left)

    def moment(self, k: int, t: Expr = S.Zero) -> Expr:
        if t == 0:
            return sympy.Add(*(self.left**j * self.right ** (k - j) for j in range(k + 1))) / (k + 1)
        return self.above(self.left, k, t)

    def above(self, z: Expr, k: int, t: Expr) -> Expr:
        def primitive(y: Expr) -> Expr:
            if t == 0:
                return y ** (k + 1) / (k + 1)
            terms = ((-1) ** j * sympy.ff(k, j) * y ** (k - j) / t ** (j + 1) for j in range(k + 1))
            return exp(t * y) * sympy.Add(*terms)

        return (primitive(self.right) - primitive(z)) * self.density(z)


@dataclass(frozen=True, repr=False)
class Poisson(Counting):
    mean: Expr
    kind = "Poisson"
    order_rule = "its mean is no smaller"

    @property
    def domain(self) -> list[Condition]:
        return [Condition(self.mean, ">")]

    @property
    def support(self) -> tuple[Expr, Expr]:
        return S.Zero, oo

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return (self.mean,)

    def chances(self) -> tuple[Expr, Iterator[Expr]]:
        return exp(-self.mean), (self.mean / z if z else S.One for z in range(MAX_LAW_TERMS))

    def tilted_falling_moment(self, j: int, t: Expr) -> Expr:
        return (self.mean * exp(t)) ** j * exp(self.mean * (exp(t) - 1))


@dataclass(frozen=True, repr=False)
class Geometric(Counting):
    """The number of trials up to and with the first success, so at least 1."""

    p: Expr
    kind = "geometric"
    order_rule = "its p is no greater"

    @property
    def domain(self) -> list[Condition]:
        return [Condition(self.p, ">"), Condition(1 - self.p)]

    @property
    def support(self) -> tuple[Expr, Expr]:
        return S.One, oo

    @property
    def ranks(self) -> tuple[Expr, ...]:
        return (-self.p,)

    def room(self, t: Expr) -> Expr:
        return 1 - (1 - self.p) * exp(t)

    def chances(self) -> tuple[Expr, Iterator[Expr]]:
        return self.p, (1 - self.p if z else S.One for z in range(MAX_LAW_TERMS))

    def tilted_falling_moment(self, j: int, t: Expr) -> Expr:
        failures = ((1 - self.p) * exp(t)) ** max(j - 1, 0)
        return sympy.factorial(j) * self.p * exp(t) * failures / self.room(t) ** (j + 1)
