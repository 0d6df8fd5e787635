"""The set of signs that a quantity may have, and the arithmetic of such sets."""

from typing import TypeAlias

Signs: TypeAlias = frozenset[int]

ANY, ZERO = frozenset({-1, 0, 1}), frozenset({0})
POSITIVE, NONNEGATIVE = frozenset({1}), frozenset({0, 1})
NEGATIVE, NONPOSITIVE = frozenset({-1}), frozenset({-1, 0})


def plus(first: Signs, second: Signs) -> Signs:
    """The signs of a sum."""
    if any(a * b < 0 for a in first for b in second):
        return ANY
    return frozenset(a or b for a in first for b in second)


def times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def scaled(signs: Signs, sign: int) -> Signs:
    """The signs of a multiple."""
    return frozenset(sign * own for own in signs)
