"""Finished shards kept on disk, so that an interrupted proof goes on where it stopped."""

import hashlib
import json
import os
from collections import Counter
from pathlib import Path

from ..base.errors import InputError
from ..base.files import atomic_write
from .shards import Outcome, Shard

SUFFIX = ".shard"


class Checkpoints:
    """A folder with a file for each shard: a hash, a line of counts, and the shard's part of the certificate."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f'checkpoint: "{folder}" is not a folder')

    def _path(self, shard: Shard) -> Path:
        return self.folder / (_seal(shard, b"")[:16].decode() + SUFFIX)

    def load(self, shard: Shard) -> Outcome | None:
        """The saved outcome, unless it is missing, damaged or of another job."""
        path = self._path(shard)
        seal, _, content = (path.read_bytes() if path.is_file() else b"").partition(b"\n")
        if seal != _seal(shard, content):
            return None
        counts, _, packed = content.partition(b"\n")
        cells, obligations = json.loads(counts)
        return Outcome(packed, cells, Counter({(n, k): count for n, k, count in obligations}))

    def save(self, shard: Shard, outcome: Outcome) -> None:
        counts = json.dumps([outcome.cells, [[*key, count] for key, count in outcome.obligations.items()]])
        content = counts.encode() + b"\n" + outcome.packed
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(self._path(shard)) as file:
            file.write(_seal(shard, content) + b"\n" + content)

    def clear(self) -> None:
        """Remove the shards, and the folder if nothing else is in it."""
        for path in self.folder.glob("?" * 16 + SUFFIX):
            path.unlink()
        if self.folder.is_dir() and not any(self.folder.iterdir()):
            self.folder.rmdir()


def _seal(shard: Shard, content: bytes) -> bytes:
    return hashlib.sha256(b"version 1 " + repr(shard).encode() + content).hexdigest().encode()
