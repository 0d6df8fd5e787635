"""Results that may be unknown."""

from collections.abc import Iterable
from typing import TypeVar

Value = TypeVar("Value")


def all_known(values: Iterable[Value | None]) -> list[Value] | None:
    """The values, or None at the first that is None."""
    known = []
    for value in values:
        if value is None:
            return None
        known.append(value)
    return known
