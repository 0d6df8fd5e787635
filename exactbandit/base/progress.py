"""Progress bars, for work that lasts."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 2.0


def progress(iterable: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """The items of `iterable`, with a bar and the time left on stderr once the work has lasted a while.

    Quick work never imports tqdm. TQDM_DISABLE=1 in the environment turns the bars off.
    """
    if total is None and isinstance(iterable, Sized):
        total = len(iterable)
    items = iter(iterable)
    deadline = time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() >= deadline and done != total:
            from tqdm import tqdm

            with tqdm(items, description, total, initial=done, leave=False, file=sys.stderr) as bar:
                yield from bar
            return
