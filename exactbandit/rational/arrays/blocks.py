"""The states of a bandit as arrays: a block for each vector of pulls, with an axis for each arm."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy

from ...model.model import Model
from ...model.totals import possible_totals
from ..layout import Layout, Pulls
from .numbering import Array, Numbering, places_after

Index: TypeAlias = tuple[slice | Array, ...]


class Blocks(Layout):
    """A layout in which a block is a list of one array, so that `Induction` adds whole blocks at a time."""

    def __init__(self, bandit: Model, n: int, symmetric: bool = False) -> None:
        super().__init__(bandit, symmetric)
        self.n = n
        self._parts = cache(self._parts_after)

    @cached_property
    def numberings(self) -> list[Numbering]:
        """One for each arm. Totals are whole multiples of 1 / `unit`."""
        distinct = {row: Numbering(self.n, [int(x * self.unit) for x in row]) for row in set(self.bandit.payoffs)}
        return [distinct[row] for row in self.bandit.payoffs]

    def shape(self, pulls: Pulls) -> tuple[int, ...]:
        return tuple(
            arm.firsts[count + 1] - arm.firsts[count] for arm, count in zip(self.numberings, pulls, strict=True)
        )

    def after(self, pulls: Pulls, arm: int) -> tuple[Pulls, list[Index]]:
        """The block after a pull of the arm, and for each outcome the part of it that follows this block."""
        return (*pulls[:arm], pulls[arm] + 1, *pulls[arm + 1 :]), self._parts(arm, pulls[arm])

    def _parts_after(self, arm: int, pulls: int) -> list[Index]:
        return [(*[slice(None)] * arm, places) for places in places_after(pulls, self.outcomes[arm])]

    def kept(self, pulls: Pulls) -> tuple[Pulls, list[int]]:
        """The block that is kept for these pulls, and each arm's axis in it."""
        order = self.order(pulls)
        return tuple(pulls[arm] for arm in order), [order.index(arm) for arm in range(len(order))]

    def successors(self, later: dict[Pulls, list[Any]], pulls: Pulls, arm: int) -> Iterator[list[Any]]:
        following, parts = self.after(pulls, arm)
        if following in later:
            [block] = later[following]
        else:
            kept, axes = self.kept(following)
            block = later[kept][0].transpose(axes)
        return ([block[part]] for part in parts)

    @cached_property
    def final_totals(self) -> list[Fraction]:
        return possible_totals(self.bandit.payoffs, self.n)

    @cached_property
    def whole_final_totals(self) -> Array:
        return numpy.array([int(total * self.unit) for total in self.final_totals], numpy.int64)
