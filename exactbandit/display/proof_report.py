"""A proof for a reader who has nothing else: the model, the proposition, why it holds, and the tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import proof_tables
from .claim_words import Wording
from .documents import finished
from .entries import Cell, cell_latex
from .export import cell_export
from .markup import cell_html
from .proof_arguments import argument
from .table import Table

if TYPE_CHECKING:
    from ..proving.proof import Proof


def _wording(proof: Proof) -> Wording | None:
    return None if proof.certificate is None else Wording(proof.certificate.claim, proof.certificate.findings)


def _remarks(proof: Proof) -> str:
    return f"{proof.note} {proof.status}".strip()


def _summary(proof: Proof, by_k: bool) -> Table:
    if wording := _wording(proof):
        return proof_tables.summary(wording, by_k)
    if proof.witness:
        found = proof_tables.witness_table(proof.witness)
        found.notes.clear()  # the statement has the bandit
        return found
    return Table(["verdict"], [[proof.verdict]])


def _statement(proof: Proof) -> list[Cell]:
    """The verdict in a few sentences, for the notes of a table or for a notebook."""
    verdict = f"{proof.verdict.capitalize()}. "
    if proof.sentences:
        model, proposition, grounds = proof.sentences
        if proof.verdict == "undecided":
            return [model, ("Claim. ", proposition), (verdict, grounds)]
        return [model, (verdict, proposition), (grounds, " ", _remarks(proof))]
    wording = _wording(proof)
    assert wording is not None
    return [(wording.bandit_note(), " ", wording.definitions()), (verdict, wording.proposition()), _remarks(proof)]


def table(proof: Proof, by_k: bool) -> Table:
    """The summary, with the claim in its notes."""
    summary = _summary(proof, by_k)
    summary.notes[:0] = _statement(proof)
    return summary


def html(proof: Proof) -> str:
    style = "overflow-wrap:anywhere;margin-bottom:0.6em"
    paragraphs = "".join(f'<div style="{style}">{cell_html(cell)}</div>' for cell in _statement(proof))
    if proof.certificate:
        why = "".join(f"<p>{cell_html(paragraph)}</p>" for paragraph in argument(proof.certificate.claim))
        paragraphs += f'<details><summary style="cursor:pointer">Why this is a proof</summary>{why}</details>'
    return paragraphs + (_summary(proof, False)._repr_html_() if proof.certificate or proof.witness else "")


def exported(proof: Proof) -> str:
    """What stands for the `html` when a notebook is exported to LaTeX."""
    paragraphs = [cell_export(cell) for cell in _statement(proof)]
    return "\n\n".join([*paragraphs, _summary(proof, False)._repr_latex_()])


def latex(
    proof: Proof,
    standalone: bool,
    caption: Cell,
    label: str | None,
    detail: int | None,
    by_k: bool,
    decimals: int | None,
    unicode: bool,
) -> str:
    """The caption and the label are the summary's. Each other table has that label, a colon and its own name."""
    summary, before, after = _summary(proof, by_k), {}, {}
    if wording := _wording(proof):
        before, after = proof_tables.model(wording), proof_tables.obligations(wording.claim, detail)
        if wording.witness:
            after["strategy"] = proof_tables.better_plan(wording.witness)
        paragraphs = _paragraphs(proof, wording)
    else:
        assert proof.sentences is not None
        model, proposition, grounds = proof.sentences
        paragraphs = _headed(model, proposition, [grounds, _remarks(proof)], proof.verdict == "undecided")

    def written(table: Table, caption: Cell, label: str | None) -> str:
        shown = table if decimals is None else table.decimals(decimals)
        return shown.body(caption, label) if standalone else shown.floating(caption, label)

    def others(tables: dict[str, Table]) -> Iterable[str]:
        return (written(table, None, label and f"{label}:{name}") for name, table in tables.items())

    text = "\n".join(rf"\noindent {paragraph}\par\smallskip" for paragraph in paragraphs)
    body = [f"\\par{{\\sloppy\n{text}}}\n", *others(before)]
    if proof.certificate or proof.witness or caption is not None or label is not None:
        body += [written(summary, caption, label), *others(after)]
    return finished("\n".join(body), standalone, unicode)


def _paragraphs(proof: Proof, wording: Wording) -> list[str]:
    bandit = wording.bandit_note()
    if wording.bandit.kind == "hypotheses":
        bandit = "One hypothesis of the bandit's table is true, and is drawn from the prior there."
    digest = proof.sha256 or ""
    halves = rf"% {digest}" + f"\n\\texttt{{{digest[:32]}\\allowbreak{{}}{digest[32:]}}}"  # whole, for a search
    return [
        *_headed((bandit, " ", wording.definitions()), wording.proposition(), argument(wording.claim)),
        rf"{cell_latex(_remarks(proof))} The SHA-256 of the unpacked certificate is {halves}.",
    ]


def _headed(model: Cell, proposition: Cell, grounds: Iterable[Cell], undecided: bool = False) -> list[str]:
    first, *rest = map(cell_latex, filter(None, grounds))
    stated, argued = ("Claim", "Undecided") if undecided else ("Proposition", "Proof, by computer")
    return [
        r"\textbf{Model.} " + cell_latex(model, full_size=False),
        rf"\textbf{{{stated}.}} \emph{{{cell_latex(proposition, full_size=False)}}}",
        rf"\emph{{{argued}.}} {first}",
        *rest,
    ]
