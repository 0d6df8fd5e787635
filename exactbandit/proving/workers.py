"""Where shards run: here, in local processes, or on any `concurrent.futures.Executor`."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..base.errors import InputError
from ..base.numbers import read_integer


class WorkerError(RuntimeError):
    """A worker died before its shard was done."""


Submit = Callable[..., "Future[Any]"]


def _serve(parent: int) -> None:
    """Start a local worker: Ctrl-C is the parent's to handle, and the worker never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _local(workers: int) -> Iterator[Executor]:
    # loky starts workers without importing the main script, so it needs no guard and works in a notebook.
    import loky

    # loky replaces a worker that has grown, as after a large shard. Nothing is lost, so its warning is noise.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")
    single = {"OPENBLAS_NUM_THREADS": "1"}  # its threads would only slow the start
    pool = loky.ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(),), env=single)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def submitter(executor: Executor | None, workers: object, shards: int) -> Iterator[Submit | None]:
    """A way to submit shards, or None if they are best run in this process. Unfinished ones are cancelled."""
    if not isinstance(executor, Executor | None):
        raise InputError("executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor()")
    count = None if workers is None else read_integer(workers, "workers", minimum=1)
    if executor is None and shards > 1 and count is None:
        import loky

        count = loky.cpu_count()
    if executor is None and min(count or 1, shards) == 1:
        yield None
        return
    futures: list[Future[Any]] = []

    def submit(pool: Executor, *call: Any) -> "Future[Any]":
        futures.append(pool.submit(*call))
        return futures[-1]

    try:
        if executor is None:
            with _local(min(count or 1, shards)) as pool:
                yield pool.submit
        else:
            yield partial(submit, executor)
    except BrokenExecutor as error:
        raise WorkerError("a worker was killed, perhaps for lack of memory; fewer workers need less") from error
    finally:
        for future in futures:
            future.cancel()
