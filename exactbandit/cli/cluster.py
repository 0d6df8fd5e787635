"""A Dask cluster, from its address."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ..base.errors import InputError


@contextmanager
def cluster(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor of the Dask cluster at an address, if one is given."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: run pip install ".[dask]" in the project\'s folder') from None
    logging.disable(logging.ERROR)  # Dask would log a lost cluster with tracebacks
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"scheduler: {error}") from None
    with client:
        yield client.get_executor(pure=False)
