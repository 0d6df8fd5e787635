"""The outcome of `prove` and `check`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from .. import checker
from ..base.errors import InputError
from ..base.files import atomic_write
from ..base.frozen import Frozen
from ..base.numbers import read_integer
from .certificate import Certificate, unpacked
from .witness import Witness

if TYPE_CHECKING:
    from ..display.entries import Cell
    from ..display.table import Table
    from .claim import Claim

Verdict = Literal["proved", "refuted", "undecided"]

CHECKED = "The checker has replayed the certificate."
UNCHECKED = (
    'The checker has not yet replayed the certificate. Save it, and run eb.check(FILE) or "exactbandit check FILE".'
)
UNCERTIFIED = "The checker has not replayed this verdict, which rests on the prover alone."


class Proof(Frozen):
    """A verdict, "proved", "refuted" or "undecided", with a `statement` of exactly what it means.

    It is true in a condition only when proved. A refutation has a `witness`.
    """

    verdict: Verdict
    statement: str
    certificate: Certificate | None = None
    checked: bool = False
    """Whether the checker has replayed the certificate. A large proof leaves that to `eb.check`."""
    note: str = ""
    """What the prover knows and the certificate does not, such as the name of a strategy that it tabulates."""
    reason: str = ""
    """Why there is no certificate, or no verdict."""
    sentences: tuple[Cell, Cell, Cell] | None = None
    """The model, proposition and grounds, if no certificate gives them. The claim itself might not pickle."""
    _witness: Witness | None = None

    def __init__(self, *_: object, **__: object) -> None:
        raise InputError("proof: cannot be made by hand; it comes from eb.prove or eb.check")

    @classmethod
    def _made(cls, **attributes: object) -> Proof:
        proof = cls.__new__(cls)
        proof._seal(**attributes)
        return proof

    @classmethod
    def of_report(cls, report: checker.Report, packed: bytes) -> Proof:
        """What the checker has accepted."""
        certificate = Certificate(packed, report.claim, report.findings)
        return cls._made(
            verdict=report.claim.verdict, statement=report.statement, certificate=certificate, checked=True
        )

    @classmethod
    def unchecked(cls, packed: bytes, findings: Sequence[checker.Finding] = ()) -> Proof:
        """A proof too large to replay at once. Its statement is the one that the checker would give."""
        claim = checker.read_claim(next(unpacked(packed)))
        return cls.of_report(checker.Report(claim, list(findings), ""), packed).amended(checked=False)

    @classmethod
    def uncertified(
        cls,
        claim: Claim,
        statement: str,
        argument: str,
        reason: str,
        witness: Witness | None = None,
        *,
        every_horizon: bool = False,
    ) -> Proof:
        """Refuted if there is a witness, and else proved: with `every_horizon`, past the claim's horizon too."""
        why = f"There is no certificate, since {reason}."
        verdict = "proved" if witness is None else "refuted"
        proof = cls._made(verdict=verdict, statement=f"{statement} {why}", reason=reason, _witness=witness)
        return proof.worded(claim, f"{argument} {why}", every_horizon)

    @classmethod
    def undecided(cls, reason: str) -> Proof:
        return cls._made(verdict="undecided", statement=f"Undecided: {reason}", reason=reason)

    def amended(self, *, witness: Witness | None = None, **changes: object) -> Proof:
        return self._made(**{**vars(self), **changes, "_witness": witness or self._witness})

    def worded(self, claim: Claim, grounds: str, every_horizon: bool = False) -> Proof:
        """The verdict with its `sentences`."""
        from ..display.uncertified_words import sentences

        return self.amended(sentences=sentences(claim, self.witness, grounds, every_horizon))

    def noting(self, *sentences: str) -> Proof:
        return self.amended(note=" ".join([self.note, *sentences]).strip())

    @property
    def witness(self) -> Witness | None:
        return self._witness or (self.certificate.witness if self.certificate else None)

    @property
    def sha256(self) -> str | None:
        """The hash of the unpacked certificate, if there is one."""
        return self.certificate.sha256 if self.certificate else None

    @property
    def status(self) -> str:
        """Whether the checker has replayed it, and if not, how to have that done. Every form of a proof shows this."""
        if self.certificate is None:
            return "" if self.verdict == "undecided" else UNCERTIFIED
        return CHECKED if self.checked else UNCHECKED

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, whole or not at all."""
        if self.certificate is None:
            why = "the claim is undecided" if self.verdict == "undecided" else self.reason
            raise InputError(f"there is no certificate to save, since {why}")
        with atomic_write(path) as file:
            file.write(self.certificate.packed)

    def json(self) -> dict[str, Any]:
        """The verdict and all that goes with it, with exact numbers as text."""
        names = "verdict", "statement", "note", "checked", "status", "sha256"
        fields = {name: getattr(self, name) for name in names}
        if (found := self.witness) is None:
            return fields | {"witness": None}
        witness = {
            "bandit": repr(found.bandit),
            "point": {str(symbol): str(value) for symbol, value in found.point.items()},
            "n": found.n,
            "k": None if found.k is None else str(found.k),
            "value": str(found.value),
            "better_value": str(found.better_value),
        }
        return fields | {"witness": witness}

    def inline(self) -> str:
        """The verdict as the cell of a table."""
        if self.checked or self.verdict == "undecided":
            return self.verdict
        return f"{self.verdict} (not checked)"

    def table(self, by_k: bool = False) -> Table:
        """The summary, with the claim in its notes: a row for each n, or with `by_k` for each n and k."""
        from ..display import proof_report

        return proof_report.table(self, by_k)

    def csv(self) -> str:
        return self.table().csv()

    def latex(
        self,
        standalone: bool = False,
        caption: str | None = None,
        label: str | None = None,
        detail: int | None = None,
        *,
        by_k: bool = False,
        bare: bool = False,
        decimals: int | None = None,
        unicode: bool = False,
    ) -> str:
        """The model, the proposition, why it holds and the tables: a fragment, or a whole document.

        One table writes out the obligations for n up to `detail`: by default 3 for two arms, and else 1.
        `bare` gives only the summary's tabular. See `Table.latex` for the rest.
        """
        from ..display import proof_report

        if bare:
            return self.table(by_k).latex(standalone, caption, label, bare=True, decimals=decimals, unicode=unicode)
        depth = None if detail is None else read_integer(detail, "detail", minimum=0)
        return proof_report.latex(self, standalone, caption, label, depth, by_k, decimals, unicode)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.statement, self.note, self.status]))

    def __repr__(self) -> str:
        return str(self) if len(str(self)) < 2000 else f"{str(self)[:2000]}… print() shows it all. {self.status}"

    def _repr_html_(self) -> str:
        from ..display import proof_report

        return proof_report.html(self)

    def _repr_latex_(self) -> str:
        from ..display import proof_report

        return proof_report.exported(self)
