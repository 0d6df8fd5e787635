"""Loops compiled by Numba. Loading it takes a good part of a second, so only long jobs come here."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result], *helpers: Callable[..., object]) -> Callable[Arguments, Result]:
    """The function in machine code, which other threads can run at the same time. It may call the helpers.

    Without `fastmath`, Numba rounds each operation as written, so error bounds for the source hold for it too.
    """
    return cast("Callable[Arguments, Result]", _compile(function, helpers))


@cache
def _compile(function: Callable[..., object], helpers: tuple[Callable[..., object], ...]) -> object:
    import numba.extending

    for helper in helpers:
        # A helper allocates nothing, and counting references to its arrays could cost more than its work.
        numba.extending.register_jitable(_nrt=False)(helper)
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
