"""Where a subdivision starts: the blocks of symbols, the program, the planes and the roots."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...base.limits import MAX_SUBDIVISION_SIZE
from .cut_tree import Node
from .game import Game
from .planes import Plane, find_planes
from .program import Program, lay_out
from .scope import size
from .simplices import Blocks, roots
from .slots import slot_count

_LARGEST_BLOCK = 4


class Ground(NamedTuple):
    program: Program
    planes: list[Plane]

    @classmethod
    def of(cls, game: Game, exact: bool, triangles: bool = False) -> Ground:
        """`exact` says that no loss at all is allowed, so that ties matter. `triangles` asks for one block."""
        planes = find_planes(game, exact)
        groups = [*game.shapes, *(plane.symbols for plane in planes)]
        return cls(lay_out(game, _choose_blocks(game, [{0, 1}] if triangles else groups)), planes)

    def roots(self) -> list[Node]:
        regions = roots(self.program.box, self.program.blocks)
        return [Node(region, Fraction(1, len(regions))) for region in regions]


def _choose_blocks(game: Game, groups: Sequence[set[int]]) -> Blocks:
    """Put the symbols of each group in one block, as far as memory allows. Those of low degree go last."""
    blocks: Blocks = tuple((symbol,) for symbol in range(len(game.box)))
    for group in groups:
        joined = tuple(sorted(symbol for block in blocks if group.intersection(block) for symbol in block))
        if joined not in blocks and len(joined) <= _LARGEST_BLOCK:
            trial = (joined, *(block for block in blocks if not group.intersection(block)))
            degrees = game.degrees(trial)
            slots = slot_count(tuple(len(block) + 1 for block in trial), degrees)
            if size(len(game.states), slots, max(degrees)) <= MAX_SUBDIVISION_SIZE:
                blocks = trial
    order = sorted(zip(game.degrees(blocks), blocks, strict=True), key=lambda pair: (-pair[0], pair[1]))
    return tuple(block for _, block in order)
