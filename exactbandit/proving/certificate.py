"""A certificate in memory."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from .. import checker
from ..base.errors import LimitError
from ..base.exact import Exact
from ..base.symbols import symbol
from ..model.serial import read_written_bandit
from .planned import Planned
from .witness import Witness


@dataclass(frozen=True)
class Certificate:
    """Its bytes, with what its shards establish."""

    packed: bytes
    claim: checker.Claim
    findings: Sequence[checker.Finding]

    @cached_property
    def header(self) -> dict[str, Any]:
        """Its first line."""
        header: dict[str, Any] = json.loads(next(unpacked(self.packed)))
        return header

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for _ in checker.lines(io.BytesIO(self.packed), digest):
            pass
        return digest.hexdigest()

    @cached_property
    def witness(self) -> Witness | None:
        if self.header["evidence"] != "witness":
            return None
        shard = json.loads(list(unpacked(self.packed))[1])
        point = [checker.number(text) for text in shard.get("point", [])]
        written = shard.get("bandit") or _at_point(self.header["bandit"], point)
        try:
            bandit = read_written_bandit(written)
        except LimitError:
            return None  # the checker takes larger bandits than a model can be, and its statement has this one
        listed = [list(map(checker.number, row)) for row in written.get("payoffs", [])] or bandit.payoffs
        return Witness(
            bandit,
            shard["pulls"],
            None if shard["threshold"] is None else Exact(checker.number(shard["threshold"])),
            Exact(checker.number(shard["values"][0])),
            Exact(checker.number(shard["values"][1])),
            Planned(shard["better"], listed, bandit.payoffs),
            {symbol(entry["name"]): Exact(x) for entry, x in zip(self.header.get("symbols", []), point, strict=True)},
        )


def unpacked(packed: bytes) -> Iterator[str]:
    """The lines of a certificate."""
    return checker.lines(io.BytesIO(packed), hashlib.sha256())


def _at_point(written: Any, point: Sequence[Fraction]) -> Any:
    """A part of a claim, with a number for each polynomial."""
    if isinstance(written, list):
        return [_at_point(part, point) for part in written]
    if not isinstance(written, dict):
        return written
    if "terms" in written:
        return str(Exact(sum(checker.number(c) * prod(map(pow, point, powers)) for c, powers in written["terms"])))
    return {name: _at_point(part, point) for name, part in written.items()}
