"""The map of a domain: regions where the strategy is optimal, regions where it is not, and what is left open."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, groupby

from .cut_tree import Mark, Node
from .ground import Ground
from .hugging import Strip, strip_around
from .loss_bounds import by_case
from .planes import along_a_plane
from .simplices import longest_edge
from .survey import Clear, Survey


class Atlas:
    """Cuts the largest open region, again and again.

    A region that the edge of the domain may cross counts as open, so the shares of the other two marks are never
    overstated.
    """

    def __init__(self, ground: Ground, roots: Sequence[Node], optimal: bool = False) -> None:
        """If the strategy is known to be `optimal` everywhere, only the edge of the domain is left to find."""
        self._optimal = optimal
        (self.program, self.planes), self.roots = ground, roots
        self.work = 0
        self.volumes: dict[Mark, Fraction] = dict.fromkeys(("within", "loses", "open"), Fraction(0))
        self.outside: set[Node] = set()
        self._waiting: list[tuple[float, int, Node, Strip | None, Clear]] = []
        self._order = count()
        for root in roots:
            self._assess(root)

    def _assess(self, node: Node, around: Clear | None = None) -> None:
        survey = Survey(self.program, node.region, around)
        if not survey.live & survey.slots.interior:
            self.outside.add(node)
        else:
            if survey.sure & survey.slots.interior:
                node.mark = "within" if self._optimal else _mark(survey)
            self.volumes[node.mark] += node.share
            if node.mark == "open":
                heapq.heappush(
                    self._waiting, (-float(node.share), next(self._order), node, _strip(survey), survey.clear)
                )
        self.work += survey.work

    def steps(self, decided: Fraction, budget: int) -> Iterator[None]:
        """Cut regions, one at each step, until that share of the volume is decided or the work passes the budget."""
        while (
            self._waiting and self.work < budget and self.volumes["open"] > (1 - decided) * sum(self.volumes.values())
        ):
            *_, node, strip, clear = heapq.heappop(self._waiting)
            edges = list(node.region.edges())
            plane = along_a_plane(node.region, edges, self.planes)
            cut = plane or longest_edge(self.program.box, node.region, edges)
            assert cut is not None
            self.volumes["open"] -= node.share
            for side in strip.cut(node) if strip and not plane else node.split(cut):
                self._assess(side, clear)
            yield


def _mark(survey: Survey) -> Mark:
    """The goals are judged one at a time, so that only one goal's forms are in memory."""
    optimal = True
    for _, group in groupby(by_case(survey), lambda case: case.routine.goal):
        cases = list(group)
        inside = [case for case in cases if case.live & survey.slots.interior]
        if inside and all(case.loses() for case in inside):
            return "loses"
        optimal = optimal and all(case.is_optimal() for case in cases)
    return "within" if optimal else "open"


def _strip(survey: Survey) -> Strip | None:
    """A strip around the earliest curve that keeps a triangle open."""
    if survey.slots.sizes != (3,):
        return None
    weighed = {curve.state for curve in survey.advantages}
    curves = sorted([*survey.walls, *survey.advantages], key=lambda curve: (curve.state not in weighed, curve.state))
    for _, form, degrees in curves:
        if survey.packing.changes_sign(form, degrees):
            return strip_around(survey.packing.coefficients(form, degrees), survey.slots.monomials(degrees))
    return None
