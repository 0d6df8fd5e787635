"""What changed in a partition from one level to the next, in the words of docs/format.md."""

from collections.abc import Sequence

import numpy as np

from ..base.grouping import Indices
from .partition import Partition, Pull


class Recorder:
    def __init__(self) -> None:
        self._known: dict[Partition, tuple[Indices, Indices]] = {}  # ranks and targets, by move and cone

    def steps(self, partition: Partition, pulls: Sequence[Pull]) -> dict[str, list[int]]:
        """The latest splits, and each landing that differs from the one which the cell inherits."""
        ranks = np.concatenate([pull.places[..., pull.arm] for pull in pulls])
        targets = np.concatenate([pull.targets for pull in pulls])
        unknown = np.full((len(ranks), 1), -1)
        ranks_before, targets_before = self._known.get(partition, (unknown, unknown))
        self._known[partition] = ranks, targets
        by_number = np.argsort(partition.revised)
        cells, origins = partition.revised[by_number], partition.origins[by_number]
        changed = (ranks[:, cells] != ranks_before[:, origins]) | (targets[:, cells] != targets_before[:, origins])
        places, moves = np.nonzero(changed.T)
        cells = cells[places]
        landings = np.column_stack([cells, moves, ranks[moves, cells], targets[moves, cells]])
        return {"splits": partition.splits, "landings": landings.ravel().tolist()}
