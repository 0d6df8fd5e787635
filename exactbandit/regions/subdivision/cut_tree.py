"""A tree of cuts, and its division into the shards of a certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from ...base.digits import write_rational
from .simplices import Cut, Region

Mark: TypeAlias = Literal["within", "loses", "open"]
Path: TypeAlias = tuple[tuple[Cut, int], ...]


@dataclass(eq=False, slots=True)
class Node:
    region: Region
    share: Fraction
    """Of the volume of the box."""
    depth: int = 0
    mark: Mark = "open"
    cut: Cut | None = None
    sides: tuple[Node, ...] = ()

    def split(self, cut: Cut) -> tuple[Node, ...]:
        sides = zip(self.region.sides(cut), (cut.at, 1 - cut.at), strict=True)
        self.cut, self.sides = cut, tuple(Node(region, self.share * part, self.depth + 1) for region, part in sides)
        return self.sides

    def close(self, mark: Mark) -> None:
        """Make it a leaf."""
        self.mark, self.cut, self.sides = mark, None, ()

    def preorder(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.sides)

    def leaves(self) -> list[Node]:
        return [node for node in self.preorder() if not node.sides]


@dataclass(frozen=True)
class Subtree:
    root: int
    path: Path
    node: Node

    def written(self, pulls: int) -> dict[str, Any]:
        """Its line of a certificate."""
        return {
            "pulls": pulls,
            "blocks": self.node.region.blocks,
            "root": self.root,
            "path": [[_written(cut), side] for cut, side in self.path],
            "tree": [_written(node.cut) if node.cut else node.mark for node in self.node.preorder()],
        }


def _written(cut: Cut) -> list[int | str]:
    return [cut.block, cut.i, cut.j, write_rational(cut.at)]


def divide(roots: Sequence[Node], weight: Callable[[Node], int], most: int) -> list[Subtree]:
    """Subtrees in preorder that hold all the leaves. Each is a leaf, or its leaves weigh at most `most`."""
    weights: dict[Node, int] = {}
    for node in reversed([node for root in roots for node in root.preorder()]):
        weights[node] = sum(weights[side] for side in node.sides) if node.sides else weight(node)
    waiting, subtrees = [Subtree(place, (), root) for place, root in enumerate(roots)][::-1], []
    while waiting:
        subtree = waiting.pop()
        node = subtree.node
        if node.cut is None or weights[node] <= most:
            subtrees.append(subtree)
        else:
            waiting += [Subtree(subtree.root, (*subtree.path, (node.cut, side)), node.sides[side]) for side in (1, 0)]
    return subtrees
