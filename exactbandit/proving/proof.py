"""The outcome of `prove` and `check`."""

from __future__ import annotations

import gzip
import hashlib
import html
import io
import json
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from .. import checker
from ..base.errors import InputError
from ..base.files import atomic_write
from ..base.numbers import read_integer
from ..model.bandits import Model
from ..model.strategies import Strategy
from ..typeset.number import Exact
from ..typeset.table import Table
from . import tables
from .encoding import Planned, read_bandit

Verdict = Literal["proved", "refuted", "undecided"]


@dataclass(frozen=True)
class Witness:
    """A counterexample: on `bandit`, in `n` pulls, `better` attains `better_value` and the strategy `value`."""

    bandit: Model
    n: int
    k: Exact | None
    """The threshold, when the claim was about all of them."""
    value: Any
    better_value: Any
    better: Strategy
    point: dict[Any, Exact] = field(default_factory=dict)
    """The value of each symbol of the bandit that was asked about."""

    def _repr_html_(self) -> str:
        return tables.witness(self)._repr_html_()


@dataclass(frozen=True)
class Certificate:
    """A certificate's bytes, with what its shards establish."""

    packed: bytes
    claim: checker.Claim
    facts: list[Any]

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for _ in checker.lines(io.BytesIO(self.packed), digest):
            pass
        return digest.hexdigest()


class Proof:
    """A verdict, "proved", "refuted" or "undecided", with a `statement` of exactly what it means.

    It is true in a condition only when proved. A refutation has a `witness`.
    """

    def __init__(
        self, verdict: Verdict, statement: str, certificate: Certificate | None = None, witness: Witness | None = None
    ) -> None:
        self.verdict, self.statement, self.witness = verdict, statement, witness
        self._certificate = certificate

    @classmethod
    def of_report(cls, report: checker.Report, packed: bytes, point: dict[Any, Exact] | None = None) -> Proof:
        """What the checker has accepted."""
        certificate = Certificate(packed, report.claim, [finding.facts for finding in report.findings])
        if report.claim.verdict == "proved":
            return cls("proved", report.statement, certificate)
        with gzip.open(io.BytesIO(packed), "rt", encoding="utf-8-sig") as text:
            shard = json.loads(list(text)[1])
        k, ours, theirs = (
            number and Exact(checker.number(number)) for number in [shard["threshold"], *shard["values"]]
        )
        better = Planned(shard["better"])
        witness = Witness(read_bandit(shard["bandit"]), shard["pulls"], k, ours, theirs, better, point or {})
        return cls("refuted", report.statement, certificate, witness)

    @property
    def sha256(self) -> str | None:
        """The hash of the unpacked certificate, if there is one."""
        return self._certificate.sha256 if self._certificate else None

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, whole or not at all."""
        if self._certificate is None:
            why = "the claim is undecided" if self.verdict == "undecided" else "the utility is not rational"
            raise InputError(f"there is no certificate to save, since {why}")
        with atomic_write(path) as file:
            file.write(self._certificate.packed)

    def table(self) -> Table:
        """The summary: a row for each n and k, or the witness."""
        if self.witness:
            return tables.witness(self.witness)
        if self._certificate is None:
            return Table(["verdict", "statement"], [[self.verdict, self.statement]])
        return tables.summary(self._certificate.claim, self._certificate.facts)

    def latex(
        self, standalone: bool = False, caption: str | None = None, label: str | None = None, detail: int | None = None
    ) -> str:
        """The statement, the certificate's hash and the summary: a fragment, or a whole document.

        A second table writes out the obligations for n up to `detail`: by default 3 for two arms, and else 1.
        """
        depth = None if detail is None else read_integer(detail, "detail", minimum=0)
        claim = self._certificate and self._certificate.claim
        summary = self.table().body(caption, label)
        more = [*tables.utility(claim), *tables.obligations(claim, depth)] if claim else []
        more += [tables.plan(self.witness)] if self.witness else []
        return tables.page(self.statement, self.sha256, [summary, *(table.body() for table in more)], standalone)

    def __str__(self) -> str:
        return self.statement

    def __repr__(self) -> str:
        return self.statement if len(self.statement) < 2000 else f"{self.statement[:2000]}… print() shows it all."

    def _repr_html_(self) -> str:
        verdict, _, rest = html.escape(repr(self)).partition(":")
        table = self.table()._repr_html_() if self._certificate or self.witness else ""
        return f'<p style="overflow-wrap:anywhere"><b>{verdict}:</b>{rest}</p>{table}'
