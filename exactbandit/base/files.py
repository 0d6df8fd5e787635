"""Files that are written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError, shorten


def read_path(path: object, name: str, kind: str = "file") -> Path:
    """The place that a user names, with ~ for their home."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{name}: expected the name of a {kind}, got an object of type {type(path).__name__}")
    if "\0" in str(path):
        raise InputError(f'{name}: the name "{shorten(str(path), 200)}" has a null character')
    return Path(os.path.expanduser(path))


def destination(path: str | os.PathLike[str], name: str = "path") -> Path:
    """The file that `path` stands for, or an error if none could be written there. Ask before long work."""
    # Resolved, so that a symbolic link is written through and not replaced.
    target = Path(os.path.realpath(read_path(path, name)))
    refusal = f'{name}: cannot write "{shorten(str(path), 200)}"'
    try:
        if target.is_dir() or str(path).endswith(os.sep):
            raise InputError(f"{refusal}: it is a folder")
        if os.path.exists(path) and not target.is_file():
            raise InputError(f"{refusal}: it is not an ordinary file")
        if not target.parent.is_dir():
            raise InputError(f"{refusal}: its folder does not exist")
        # Renaming over a file asks only its folder, and root is asked nothing.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise InputError(f"{refusal}: it is read-only")
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise InputError(f"{refusal}: {str(error.strerror).lower()}") from None
    return target


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` when the block succeeds, and vanishes when it does not.

    A new file gets the permissions that `open` would give it, and an earlier file keeps its own.
    """
    target = destination(path)
    draft = target.with_name(f".exactbandit-{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            if not file.closed:  # a text wrapper closes the file that it wraps
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = os.fspath(path)  # the user never asked for the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    with atomic_write(path) as file:
        file.write(text.encode())
