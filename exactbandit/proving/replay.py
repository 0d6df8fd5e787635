"""The checker, run on every core and with a progress bar."""

import io
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from typing import Any, BinaryIO

from .. import checker
from ..base.collector import collector_paused
from ..base.errors import InputError, LimitError
from ..base.files import read_path
from ..base.limits import MAX_PROOF_BY_CELLS
from ..base.progress import progress
from .cell_shards import ranges, shard_bytes
from .proof import Proof
from .resources import Resources, read_resources
from .workers import Submit, result_of, submitter

AHEAD_SHARDS, AHEAD_CHARACTERS = 512, 2**27
"""How far the file is read ahead of the workers."""

ALONE_SECONDS = 1.5
"""A check of unknown size starts in this process, and gets workers once it has lasted this long."""

Line = tuple[int, str]
Rule = Callable[[Line], checker.Finding]


def check(path: str | os.PathLike[str], *, executor: Executor | None = None, workers: int | None = None) -> Proof:
    """Check a certificate, and return what it establishes. Raises `CertificateError` if it establishes nothing.

    A large one is checked on all cores, on `workers` local processes, or on `executor`.

    >>> import exactbandit as eb
    >>> eb.prove(eb.Feldman(), horizon=4).save("four.cert.gz")
    >>> eb.check("four.cert.gz").verdict
    'proved'
    """
    file = read_path(path, "path", "certificate file")
    if not file.is_file():
        raise InputError(f'path: "{path}" is {"not a file" if file.exists() else "not there"}')
    with file.open("rb") as stream:
        report = _report(stream, read_resources(executor, workers))
        stream.seek(0)
        return Proof.of_report(report, stream.read())


def replayed(packed: bytes, resources: Resources | None = None) -> Proof:
    """The checker's verdict on a certificate of our own. It rejects one only for its size, or for a fault of ours."""
    try:
        return Proof.of_report(_report(io.BytesIO(packed), resources or Resources()), packed)
    except checker.CertificateError as error:
        if error.rule != "limit":
            raise
        raise LimitError(f"horizon: the certificate would be past the checker's limits ({error})") from None


def _report(stream: BinaryIO, resources: Resources) -> checker.Report:
    shards, size = _expected(checker.read_claim(next(checker.lines(stream, sha256()), "")))
    stream.seek(0)
    with ExitStack() as stack:

        def findings(rule: Rule, lines: Iterator[Line]) -> Iterator[checker.Finding]:
            if shards is None and resources.executor is None:
                deadline = time.monotonic() + ALONE_SECONDS
                for line in lines:
                    yield rule(line)
                    if time.monotonic() > deadline:
                        break
            first = list(islice(lines, 2))
            count = len(first) if len(first) < 2 else shards or AHEAD_SHARDS
            submit = stack.enter_context(submitter(resources, count, size))
            yield from _stream(submit, rule, chain(first, lines)) if submit else map(rule, chain(first, lines))

        def run(rule: Rule, lines: Iterable[Line]) -> Iterator[checker.Finding]:
            return progress(findings(partial(_quietly, rule), iter(lines)), "checking", shards)

        return checker.check(stream, run)


def _expected(claim: checker.Claim) -> tuple[int | None, int]:
    """How many shards our own prover makes, and the memory of each: a guide for the workers and the bar alone."""
    arms = claim.bandit.arms
    if claim.evidence != "cells" or claim.horizon > MAX_PROOF_BY_CELLS.get(arms, -1):
        return None, 0
    return len(ranges(arms, claim.horizon)), shard_bytes(arms, claim.horizon)


def _quietly(rule: Rule, line: Line) -> checker.Finding:
    with collector_paused():
        return rule(line)


def _stream(submit: Submit, rule: Rule, lines: Iterable[Line]) -> Iterator[checker.Finding]:
    """`map` on an executor, reading only a bounded way ahead."""
    pending: deque[tuple[Future[Any], int]] = deque()

    def too_far_ahead() -> bool:
        return len(pending) > AHEAD_SHARDS or sum(size for _, size in pending) > AHEAD_CHARACTERS

    for line in lines:
        pending.append((submit(rule, line), len(line[1])))
        while pending and (pending[0][0].done() or too_far_ahead()):
            yield result_of(pending.popleft()[0])
    yield from (result_of(future) for future, _ in pending)
