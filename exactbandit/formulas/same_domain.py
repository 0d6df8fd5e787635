"""Whether two domains allow the same values. Either answer is proved, and None means neither."""

from __future__ import annotations

from contextlib import suppress

from ..base.errors import InputError
from ..base.symbols import spell, to_sympy
from ..model.condition import Condition
from .domain import Domain, domain
from .known_signs import KnownSigns
from .polynomials import Polynomials
from .trees import Substitution


def same_domain(first: Domain, second: Domain) -> bool | None:
    """Whether they allow the same values. A symbol that only one of them has may be left out of account."""
    answers = [_within(first, second), _within(second, first)]
    if False in answers:
        return False
    return None if None in answers else True


def _within(inner: Domain, outer: Domain) -> bool | None:
    def apart(own: Condition) -> bool:
        return own not in outer.assumed and to_sympy(own.expression).free_symbols.isdisjoint(inner.symbols)

    wanted = [c for c in outer.conditions if c not in inner.conditions and not apart(c)]
    if not wanted:
        return True
    symbols = dict.fromkeys([*inner.symbols, *outer.symbols])
    known = domain(symbols, inner.assumed, [*inner.implied, *filter(apart, outer.conditions)])
    signs = KnownSigns(Polynomials([*known.scalars(), *outer.scalars()]), known.conditions)
    wanted = [c for c in wanted if not signs.implies(c)]
    if not wanted:
        return True
    for point in known.points():
        with suppress(InputError):
            if any(Condition(Substitution(point)(expression), op).truth() is False for expression, op in wanted):
                return False
    return None


def same_kinds(first: Domain, second: Domain) -> bool:
    """Whether sympy assumes the same of namesakes in the two, such as that they are integers."""
    ours, theirs = ({spell(s.name): where.kinds.get(s) for s in where.symbols} for where in (first, second))
    return all(theirs.get(name, kind) == kind for name, kind in ours.items())
