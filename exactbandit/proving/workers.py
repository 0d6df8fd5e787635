"""Where shards run: here, in local processes, or on any `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from ..base.errors import shorten
from ..base.memory import available_bytes
from .resources import Resources


class WorkerError(RuntimeError):
    """A worker died, or the cluster was lost, before a shard was done."""


Submit = Callable[[Callable[[Any], Any], Any], "Future[Any]"]


@contextmanager
def submitter(resources: Resources, shards: int, shard_bytes: int = 0) -> Iterator[Submit | None]:
    """A way to submit work on a shard, or None if shards are best run in this process. Unfinished ones are cancelled.

    Read each future with `result_of`.
    """
    workers = 0 if resources.executor else _local_workers(resources.workers, shards, shard_bytes)
    if workers == 1:
        yield None
        return
    futures: list[Future[Any]] = []
    with nullcontext(resources.executor) if resources.executor else _local_pool(workers) as pool:

        def submit(work: Callable[[Any], Any], shard: Any) -> Future[Any]:
            with _executor_failures():
                futures.append(pool.submit(_attempt, work, shard))
            return futures[-1]

        try:
            yield submit
        finally:
            # A local pool is killed whole; a caller's executor lives on.
            if resources.executor:
                for future in futures:
                    future.cancel()


def result_of(future: Future[Any]) -> Any:
    """What the work returned or raised."""
    with _executor_failures():
        result, error = future.result()
    if error is not None:
        raise error
    return result


def _attempt(work: Callable[[Any], Any], shard: Any) -> tuple[Any, Exception | None]:
    """The work's own error travels as a value, so whatever a future raises is the executor's failure."""
    try:
        return work(shard), None
    except Exception as error:
        return None, error


@contextmanager
def _executor_failures() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise WorkerError("a worker was killed, perhaps for lack of memory; fewer workers need less") from error
    except Exception as error:
        cause = shorten(f"{type(error).__name__} {error}".strip(), 200)
        raise WorkerError(f"the executor gave up a shard ({cause}); is its cluster still running?") from error


def _local_workers(asked: int | None, shards: int, shard_bytes: int) -> int:
    # A daemon, such as a worker of multiprocessing.Pool, may start no process.
    if shards <= 1 or multiprocessing.current_process().daemon:
        return 1
    if asked is not None:
        return min(asked, shards)
    import loky

    room = available_bytes() // shard_bytes if shard_bytes else shards
    return max(1, min(int(loky.cpu_count()), shards, room))


@contextmanager
def _local_pool(workers: int) -> Iterator[Executor]:
    # loky starts workers without importing the main script, so it needs no guard and works in a notebook.
    import loky

    # loky replaces a worker that has grown, as after a large shard. Nothing is lost, so its warning is noise.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")
    # The threads of OpenBLAS would only slow the start, and the one progress bar is the parent's.
    quiet = {"OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}
    # A worker keeps the memory that it frees. Under glibc, asking for it afresh can take a quarter of a shard's time.
    quiet |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**30)}
    quiet |= {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**31)}  # so that loky does not take what is kept for a leak
    pool = loky.ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(),), env=quiet)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Start a local worker: Ctrl-C is the parent's to handle, and the worker never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        wait_for_exit(parent)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def wait_for_exit(pid: int) -> None:
    """Through psutil, since on Windows `os.getppid` goes on naming a parent that has died."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
