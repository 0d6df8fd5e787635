"""Conditions on symbols: those that a user assumes, and those without which a model means nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ..base.arithmetic import evaluate
from ..base.containers import is_a, read_list
from ..base.enclosures import sign
from ..base.errors import InputError, shorten
from ..base.expressions import read_scalar
from ..base.grammar import COMPARISONS, Chain, parse_list
from ..base.symbols import Scalar, from_sympy, to_sympy
from ..base.writing import write_scalar
from .substitution import Values, as_real, free_symbols, renamed, substitute

if TYPE_CHECKING:
    import sympy

ALLOWED = {">=": frozenset((0, 1)), ">": frozenset((1,)), "==": frozenset((0,)), "!=": frozenset((-1, 1))}
"""The signs at which each relation to 0 holds."""
MIRRORED = {">=": "<=", ">": "<", "==": "==", "!=": "!="}


class Condition(NamedTuple):
    """That the expression stands in the relation to 0. The relation is one of >=, >, == and !=."""

    expression: Scalar
    relation: str = ">="

    def subs(self, values: Values) -> Condition:
        return Condition(substitute(self.expression, values), self.relation)

    def truth(self) -> bool | None:
        """Whether it holds, or None if that may depend on the symbols."""
        allowed = ALLOWED[self.relation]
        if not free_symbols([self.expression]):
            return sign(self.expression, "assume") in allowed
        real = as_real(self.expression)
        signs = [s for s, ruled_out in ((-1, real.is_nonnegative), (1, real.is_nonpositive)) if not ruled_out]
        if not real.is_nonzero:
            signs.append(0)
        truths = {s in allowed for s in signs}
        return truths.pop() if len(truths) == 1 else None

    def holds(self, values: Values) -> bool:
        """Whether it is known to hold with these values."""
        return self.subs(values).truth() is True

    def sides(self) -> tuple[sympy.Expr, str, sympy.Expr]:
        """The condition as a person writes it: no term is subtracted, and a lone number stands on the right."""
        import sympy

        terms = sympy.Add.make_args(to_sympy(self.expression))
        right = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
        left = to_sympy(self.expression) + right
        if left.is_number and not right.is_number:
            return right, MIRRORED[self.relation], left
        return left, self.relation, right

    def relational(self) -> sympy.Basic:
        import sympy

        left, relation, right = self.sides()
        return sympy.Rel(left, right, relation, evaluate=False)

    def inline(self) -> sympy.Basic:
        return self.relational()

    def __str__(self) -> str:
        left, relation, right = self.sides()
        return f"{write_scalar(left)} {relation} {write_scalar(right)}"


def in_unit_interval(chances: Iterable[Scalar]) -> Iterator[Condition]:
    for chance in chances:
        yield Condition(chance)
        yield Condition(1 - chance)


def assumed_signs(symbols: Iterable[sympy.Symbol]) -> Iterator[Condition]:
    """What sympy assumes of the symbols' signs."""
    for s in symbols:
        if s.is_nonnegative:
            yield Condition(s, ">" if s.is_positive else ">=")
        if s.is_nonpositive:
            yield Condition(-s, ">" if s.is_negative else ">=")
        if s.is_zero is False and not (s.is_positive or s.is_negative):
            yield Condition(s, "!=")


def symbolic(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Those that have symbols, once each. The rest were checked as the model was made."""
    return tuple(dict.fromkeys(condition for condition in conditions if free_symbols([condition.expression])))


def carried(conditions: Iterable[Condition], symbols: Iterable[sympy.Symbol], values: Values) -> list[Condition]:
    """The conditions after a substitution, with what was assumed of the signs of the symbols that it replaces."""
    kept = []
    for condition in conditions:
        kept.append(condition.subs(values))
        if kept[-1].truth() is False:
            raise InputError(f"values: the point is outside the domain, since it contradicts {condition}")
    signs = (condition.subs(values) for condition in assumed_signs(symbols))
    return kept + [condition for condition in signs if condition.truth() is None]


def read_conditions(
    assume: object, names: Mapping[str, Scalar], positive: Iterable[sympy.Symbol] = ()
) -> tuple[Condition, ...]:
    """Polynomial conditions, from text, sympy relations or a list of either. ``names`` says what a name stands for.

    >>> [str(c) for c in read_conditions(["0 < a ≤ 1/2", "a*b == 1 and b >= 3"], {})]
    ['a > 0', 'a <= 1/2', 'a*b == 1', 'b >= 3']
    """
    if assume is None:
        return ()
    if isinstance(assume, list | tuple) and all(isinstance(entry, Condition) for entry in assume):
        names = {}  # these were read before, so their names are already symbols
    conditions = []
    for stated in _stated(assume):
        condition = Condition(_polynomial(renamed(stated.expression, names), stated, positive), stated.relation)
        truth = condition.truth()
        if truth is False:
            raise InputError(f"assume: {shorten(str(stated))!r} contradicts the bandit's parameters")
        if truth is None:
            conditions.append(condition)
    return tuple(dict.fromkeys(conditions))


def _stated(assume: object) -> Iterator[Condition]:
    if isinstance(assume, Condition):
        yield assume
    elif isinstance(assume, str):
        for tree in parse_list(re.sub(r"\s+and\s+|\s*&\s*", ", ", assume), "assume"):
            if not (isinstance(tree, Chain) and tree.operators[0] in COMPARISONS):
                raise InputError(f'assume: must be a comparison such as "alpha >= beta", got {shorten(assume)!r}')
            sides = pairwise(evaluate(operand, "assume") for operand in tree.operands)
            for relation, (left, right) in zip(tree.operators, sides, strict=True):
                yield _compared(left, relation, right)
    elif isinstance(assume, bool):
        raise InputError(f'assume: Python has already made this condition {assume}; write it as text, as in "a == b"')
    elif is_a(assume, "sympy.Basic"):
        import sympy

        for part in sympy.And.make_args(assume):
            if part is sympy.true:
                continue
            if not isinstance(part, sympy.Rel):
                raise InputError(f"assume: must be comparisons that all hold, got {shorten(str(part))}")
            yield _compared(read_scalar(part.lhs, "assume"), part.rel_op, read_scalar(part.rhs, "assume"))
    else:
        for entry in read_list(assume, "assume"):
            yield from _stated(entry)


def _compared(left: Scalar, relation: str, right: Scalar) -> Condition:
    if relation in ("<", "<="):
        return Condition(right - left, relation.replace("<", ">"))
    return Condition(left - right, relation)


def _polynomial(expression: sympy.Expr, stated: Condition, positive: Iterable[sympy.Symbol]) -> Scalar:
    """A polynomial of the same sign. A denominator is cleared only if it is plainly positive."""
    import sympy

    if expression.is_polynomial():
        return from_sympy(expression.expand())
    top, bottom = expression.together().as_numer_denom()
    if not (top.is_polynomial() and bottom.is_polynomial()):
        raise InputError(f"assume: {shorten(str(stated))!r} is not a condition on polynomials")
    if not as_real(bottom.xreplace({s: sympy.Dummy(positive=True) for s in positive})).is_positive:
        raise InputError(f"assume: the sign of the denominator in {shorten(str(stated))!r} is unknown; multiply it out")
    return from_sympy(top.expand())
