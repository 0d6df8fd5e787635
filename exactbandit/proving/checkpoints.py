"""Finished shards kept on disk, so that an interrupted job goes on where it stopped."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import InputError
from ..base.files import atomic_write, destination, read_path
from .outcome import Outcome


class Checkpoints:
    """A folder with a file for each shard: a hash, a line of facts, and the shard's part of the certificate.

    Several jobs may share the folder. A shard's key is text that determines its outcome.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = read_path(folder, "checkpoint", "folder")
        if os.path.exists(self.folder) and not self.folder.is_dir():
            raise InputError(f'checkpoint: "{folder}" is not a folder')
        self._own: set[Path] = set()

    def resume(self, keys: Sequence[str]) -> dict[int, Outcome]:
        """The sound saved outcomes, by their places among the keys. Refuses now if the others could not be saved."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"checkpoint: cannot make the folder: {error}") from None
        done = {}
        for place, key in enumerate(keys):
            path = self._path(key)
            self._own.add(path)
            seal, _, content = (path.read_bytes() if path.is_file() else b"").partition(b"\n")
            if seal == _seal(key, content):
                facts, _, packed = content.partition(b"\n")
                done[place] = Outcome(packed, json.loads(facts))
            else:
                destination(path, "checkpoint")
        return done

    def save(self, key: str, outcome: Outcome) -> None:
        content = json.dumps(outcome.facts).encode() + b"\n" + outcome.packed
        self.folder.mkdir(parents=True, exist_ok=True)  # another job may have found it empty, and removed it
        with atomic_write(self._path(key)) as file:
            file.write(_seal(key, content) + b"\n" + content)

    def clear(self) -> None:
        """Remove the shards of the jobs that ran with this object, and the folder if nothing else is in it."""
        for path in self._own:
            path.unlink(missing_ok=True)
        if self._own and self.folder.is_dir() and not self.folder.is_symlink() and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _path(self, key: str) -> Path:
        return self.folder / f"{_seal(key, b'')[:16].decode()}.shard"


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()
