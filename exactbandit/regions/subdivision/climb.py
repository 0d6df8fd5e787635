"""The search for the greatest loss: cut the region whose bound is highest, and try the points that it suggests."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, count
from math import inf

from gmpy2 import mpq

from .cut_tree import Node
from .estimate import Bound, Estimate, estimate, loss_at
from .ground import Ground
from .planes import along_a_plane
from .simplices import Cut, Point, Region, longest_edge
from .survey import Survey
from .work import work

_DEEPEST = 400  # bits in a vertex; a point where the bound never settles would otherwise take the whole budget
_TURN = 4  # one cut in so many halves the longest edge
_LAST_PROBES = 32  # regions that are tried past the budget, if no point of the domain is known yet
_SHORTEST_MOVE = Fraction(1, 2**24)
_DENOMINATORS = (*range(1, 13), 16, 20, 25, 50, *(10**power for power in range(2, 32)))


class Climb:
    """Bounds the loss on some regions from above, and from below at a point of the domain.

    A region is left whole once its bound is at most `enough`, or within `tolerance` of the loss at that point.
    """

    def __init__(
        self,
        ground: Ground,
        roots: Sequence[Node],
        enough: Fraction = Fraction(0),
        tolerance: Fraction | None = None,
    ) -> None:
        (self.program, self.planes), self.roots = ground, roots
        self.enough, self.tolerance = mpq(enough), tolerance
        self.low: Bound = -inf
        self.point: Point | None = None
        self.work = self.memory = 0
        self.outside: set[Node] = set()
        self.straddling: set[Node] = set()
        """Regions whose interior lies outside the domain, and those where it may lie partly so."""
        self.uppers: dict[Node, Bound] = {}
        self._tried: dict[Point, Fraction | None] = {}
        self._waiting: list[tuple[Bound, int, Node, Estimate]] = []
        self._by_volume = False
        self._order = count()
        for root in roots:
            self._assess(root)

    @property
    def _settled(self) -> Bound:
        if self.tolerance is None:
            return self.enough
        return -inf if self.point is None else self.low + mpq(self.tolerance)

    @property
    def high(self) -> Bound:
        """No point of the domain in the regions has a greater loss. It is -inf if there is no such point."""
        return max(self.uppers[leaf] for root in self.roots for leaf in root.leaves())

    @property
    def converged(self) -> bool:
        return self.high <= self._settled

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def refuted(self) -> bool:
        return self.tolerance is None and self.low > self.enough

    def _assess(self, node: Node) -> None:
        survey = Survey(self.program, node.region)
        found = estimate(survey, self._settled)
        self.work += survey.work + work(len(self.program.routines) * survey.coefficients * 2, 0)
        self.memory = max(self.memory, 8 * survey.words * self.program.operations)
        self.uppers[node] = found.upper
        if not survey.sure & survey.slots.interior:
            (self.straddling if survey.live & survey.slots.interior else self.outside).add(node)
        if found.upper > self._settled:
            heapq.heappush(self._waiting, (self._rank(node, found), next(self._order), node, found))

    def _rank(self, node: Node, found: Estimate) -> Bound:
        return -mpq(node.share) if self._by_volume else -found.upper

    def _turn_to_volume(self) -> None:
        self._by_volume = True
        self._waiting = sorted((self._rank(node, found), order, node, found) for _, order, node, found in self._waiting)

    def steps(self, budget: int) -> Iterator[None]:
        """Cut regions, one at each step, until all are settled, the claim is refuted, or the budget is spent."""
        while self._waiting and self.work < budget and not self.refuted:
            if self.tolerance is None and not self._by_volume and 2 * self.work > budget:
                # The claim may never close, so the rest of the budget goes to proving it on as much as can be.
                self._turn_to_volume()
            *_, node, found = heapq.heappop(self._waiting)
            self._probe(node.region, found)
            if found.upper > self._settled and not self.refuted and (cut := self._cut(node, found)):
                for side in node.split(cut):
                    self._assess(side)
            yield
        for *_, node, found in heapq.nsmallest(_LAST_PROBES, self._waiting):
            if self.point is None:
                self._probe(node.region, found)

    def _probe(self, region: Region, found: Estimate) -> None:
        floor = self.enough if self.tolerance is None else -inf
        for bound, weights in found.corners:
            if bound > max(self.low, floor) and (point := region.point(weights)):
                self.loss(point)
        # A corner that promised more than it gave is on the far side of a wall, or outside the domain.
        disappointed = found.corners[0][0] > max(self._settled, self.low)
        if (disappointed or self.point is None) and (point := region.point(found.centre)):
            self.loss(point)

    def loss(self, point: Point) -> Fraction | None:
        """The loss at a point, which is kept if it is the greatest so far."""
        if point not in self._tried:
            self._tried[point] = loss = loss_at(self.program, point)
            self.work += work(self.program.operations, 0)
            if loss is not None and mpq(loss) > self.low:
                self.low, self.point = mpq(loss), point
        return self._tried[point]

    def _cut(self, node: Node, found: Estimate) -> Cut | None:
        if max(abs(x) for simplex in node.region.simplices for vertex in simplex for x in vertex) >> _DEEPEST:
            return None
        cut = along_a_plane(node.region, found.edges, self.planes)
        corner = found.corners[0][0]
        # Either the bound overshoots between the corners, or a corner does not attain it.
        if cut is None and found.upper - corner >= corner - self._settled and found.upper < inf:
            cut = found.bent
        # The steepest edge may never be the one that a wall crosses, so the longest has its turn too.
        if cut is None and node.depth % _TURN:
            cut = found.steep
        return cut or longest_edge(self.program.box, node.region, found.edges)

    def polish(self, budget: int) -> None:
        """Raise the lower bound by ever shorter moves. Two symbols move at once, so as to slide along a wall."""
        axes = range(len(self.program.box))
        moves = [{axis: sign} for axis in axes for sign in (1, -1)]
        moves += [{**first, **second} for first, second in combinations(moves, 2) if first.keys() != second.keys()]
        spans = [1 if low is None or high is None else high - low for low, high in self.program.box]
        step = Fraction(1, 4)
        while self.point and self.work < budget and step > _SHORTEST_MOVE:
            start = self.point
            for move in moves:
                if self.work < budget:
                    self.loss(tuple(x + move.get(axis, 0) * step * spans[axis] for axis, x in enumerate(self.point)))
            if self.point == start:
                step /= 2

    def simplest_point(self, good: Callable[[Fraction], bool]) -> tuple[Point, Fraction]:
        """Of the best point, its roundings and the others that were tried, the shortest whose loss is still good."""
        best = self.point
        assert best is not None
        for denominator in _DENOMINATORS:
            if denominator >= _length(best):
                break
            loss = self.loss(tuple(Fraction(round(x * denominator), denominator) for x in best))
            if loss is not None and good(loss):
                break
        tried = [(point, loss) for point, loss in self._tried.items() if loss is not None and good(loss)]
        return min(tried, key=lambda pair: (_length(pair[0]), -pair[1]))

    def mark(self, bound: mpq | Fraction) -> None:
        """Mark as "within" the largest regions on which the loss is at most the bound, and drop their cuts."""
        for root in self.roots:
            for node in root.preorder():
                if self.uppers[node] <= mpq(bound):
                    node.close("within")


def _length(point: Point) -> int:
    return max(x.denominator for x in point)
