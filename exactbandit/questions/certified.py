"""What the answers that come with a certificate share."""

import os
from typing import Any

from ..base.errors import InputError
from ..base.shown import Report
from ..model.problem import Problem
from ..proving.proof import UNCERTIFIED, Proof


class Certified(Report):
    """An answer with a certificate. It has none with no pulls, or for a problem that the format cannot state."""

    problem: Problem
    _proof: Proof | None

    @property
    def checked(self) -> bool:
        """Whether the checker has replayed the certificate. A large answer leaves that to `eb.check`."""
        return self._proof is not None and self._proof.checked

    @property
    def status(self) -> str:
        """What the answer rests on, and whether the checker has replayed that."""
        proof = self._proof
        if proof is None:
            return UNCERTIFIED
        if proof.certificate is None or proof.certificate.header["evidence"] == "cells":
            return f"It rests on a proof by cells. {proof}"
        return proof.status

    @property
    def sha256(self) -> str | None:
        """The hash of the unpacked certificate."""
        return None if self._proof is None else self._proof.sha256

    def json(self) -> dict[str, Any]:
        """The table's fields, which state the problem and its domain, and the answer with exact numbers as text."""
        return self.table().json() | self._in_full() | {"checked": self.checked, "sha256": self.sha256}

    def _in_full(self) -> dict[str, object]:
        """What the table only rounds."""
        return {}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, whole or not at all."""
        if self._proof is None:
            why = "there are no pulls" if self.problem.horizon == 0 else "the format cannot state this problem"
            raise InputError(f"there is no certificate to save, since {why}")
        self._proof.save(path)
