"""A variable of sympy.stats with infinitely many values, read as a law of one of the families."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import Expr, S

from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.symbols import from_sympy, to_sympy
from .condition import Condition
from .families import Exponential, Family, Gamma, GammaKind, Geometric, Normal, Poisson, Uniform

_READERS: dict[str, Any] = {
    "NormalDistribution": Normal,
    "ExponentialDistribution": Exponential,
    "GammaDistribution": Gamma,
    "ChiSquaredDistribution": lambda k: Gamma(k / 2, S(2)),
    "UniformDistribution": Uniform,
    "PoissonDistribution": Poisson,
    "GeometricDistribution": Geometric,
}
"""By the name of the class in sympy.stats, whose ``args`` are the parameters."""


_KNOWN = "Normal, Exponential, Gamma, Uniform, Poisson and Geometric"
_ADVICE = "round it to a dict {payoff: probability}"


def read_family(entry: Any, name: str) -> Family:
    """The law of a variable of sympy.stats, or of a Z + b where that stays in the family of Z."""
    family = entry if isinstance(entry, Family) else _read_variable(entry, name)
    for condition in family.domain:
        if Condition(from_sympy(condition.expression), condition.relation).truth() is False:
            raise InputError(f"{name}: {shorten(repr(family))} is not a law, since a parameter is out of its range")
    return family


def _read_variable(entry: Any, name: str) -> Family:
    from sympy.stats.rv import RandomSymbol, random_symbols

    variable, *others = random_symbols(entry)
    unread = f"{name}: the law of the expression {shorten(str(entry))} is not known; {_ADVICE}"
    if others or type(variable) is not RandomSymbol or not isinstance(entry, Expr):
        raise InputError(unread)
    distribution = getattr(variable.pspace, "distribution", variable.pspace)
    kind = type(distribution)
    if kind.__name__ not in _READERS or not kind.__module__.startswith("sympy.stats."):
        called = shorten(kind.__name__.removesuffix("Distribution"))
        raise InputError(f"{name}: the law {called} is not among the infinite laws {_KNOWN}; {_ADVICE}")
    family: Family = _READERS[kind.__name__](*(to_sympy(read_scalar(p, name)) for p in distribution.args))
    if entry == variable:
        return family
    z = sympy.Dummy(real=True)
    shift, scaled = entry.xreplace({variable: z}).as_independent(z, as_Add=True)
    factor, rest = scaled.as_independent(z, as_Add=False)
    if rest != z:
        raise InputError(unread)
    moved = _moved(family, to_sympy(read_scalar(factor, name)), to_sympy(read_scalar(shift, name)))
    if moved is None:
        raise InputError(unread)
    return moved


def _moved(family: Family, a: Expr, b: Expr) -> Family | None:
    """The law of a Z + b, if it is plainly in the same family."""
    rises, falls = (Condition(from_sympy(side), ">").truth() for side in (a, -a))
    # The new parameters must be in range exactly where the old ones were.
    if isinstance(family, Normal) and (rises or falls):
        return Normal(a * family.mean + b, (a if rises else -a) * family.std)
    if isinstance(family, Uniform) and (rises or falls):
        left, right = (a * end + b for end in family.support)
        return Uniform(left, right) if rises else Uniform(right, left)
    if isinstance(family, GammaKind) and rises and b == 0:
        return (
            Exponential(family.rate / a) if isinstance(family, Exponential) else Gamma(family.shape, a * family.scale)
        )
    return None
