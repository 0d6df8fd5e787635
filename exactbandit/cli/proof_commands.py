"""The commands that make and check certificates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

import exactbandit as eb

from .options import (
    bandit_options,
    budget_option,
    form_options,
    objective_options,
    output_options,
    strategy_option,
    worker_options,
)
from .status import STATUS, failure

if TYPE_CHECKING:
    from .output import Output


@click.command()
@bandit_options
@objective_options
@strategy_option
@click.option("--within", metavar="E", help="Claim only that the strategy loses at most this much.")
@budget_option
@click.option("--out", "certificate", metavar="FILE", help="Save the certificate. Run again to resume.")
@form_options
@worker_options
def prove(certificate: str | None, **options: Any) -> int:
    """Prove or refute that a strategy is optimal.

    The claim is about every n up to N. With no objective, it is that the strategy maximises P(S_n >= k) for every k.
    """
    from ..proving.checkpoints import Checkpoints
    from .cluster import cluster
    from .description import Description
    from .output import Output, check_place_to_save

    output, problem = Output(options), Description(options)
    check_place_to_save(certificate, "out", options["file"])
    question = problem.bandit(), problem.horizon(), problem.strategy(), problem.objective(required=False)
    keywords = problem.given("fund", "within", "budget")
    problem.report_unused()
    folder = Checkpoints(f"{certificate}.shards") if certificate else None
    with cluster(options["scheduler"]) as executor:
        proof = eb.prove(*question, **keywords, executor=executor, workers=options["workers"], checkpoint=folder)
    # Saved before anything is printed, so that a closed pipe cannot lose the certificate.
    saved = certificate if proof.sha256 else None
    if saved and folder:
        proof.save(saved)
        folder.clear()
    if output.form == "json":
        output.write_json(_fields(proof, output) | {"file": saved})
    else:
        output.write(_written(proof, output))
    if saved:
        click.echo(f"Saved {saved}", err=output.form != "text")
    elif certificate:
        click.echo(f"There is no certificate, so {certificate} was not written.", err=True)
    return STATUS[proof.verdict]


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@output_options
@worker_options
def check(files: Sequence[str], **options: Any) -> int:
    """Check certificates, and say what each establishes.

    Every file is checked, and the exit status is the greatest of theirs.
    """
    from .cluster import cluster
    from .output import Output

    output = Output(options, keep=files)
    if len(files) > 1 and output.form in ("latex", "csv"):
        raise eb.InputError("a table is of one certificate; give one file, or ask for text or JSON")
    records: list[dict[str, object]] = []
    texts, statuses = [], []
    with cluster(options["scheduler"]) as executor:
        for file in files:
            name = f"{file}: " if len(files) > 1 else ""
            try:
                proof = eb.check(file, executor=executor, workers=options["workers"])
            except (eb.InputError, eb.CertificateError) as error:
                verdict, message = failure(error)
                records.append({"file": file, "verdict": verdict, "error": str(error)})
                click.echo(name + message, err=True)
            else:
                verdict = proof.verdict
                if output.form == "json":
                    records.append({"file": file} | _fields(proof, output))
                elif output.path is None:
                    output.write(name + _written(proof, output))
                else:
                    texts.append(name + _written(proof, output))
            statuses.append(STATUS[verdict])
    if output.form == "json":
        output.write_json(records)
    elif texts:
        output.write("".join(texts))
    return max(statuses)


@click.command()
@click.argument("file")
@click.option("--detail", metavar="N", help="Write out the obligations up to this n.")
@click.option("--by-k", is_flag=True, help="A row for each n and k, in place of one for each n.")
@output_options
@worker_options
def table(file: str, detail: str | None, by_k: bool, **options: Any) -> None:
    """Check a certificate, and write its proof in LaTeX."""
    from .cluster import cluster
    from .output import Output

    output = Output(options, default="latex", keep=[file])
    with cluster(options["scheduler"]) as executor:
        proof = eb.check(file, executor=executor, workers=options["workers"])
    if output.form == "json":
        output.write_json({"file": file} | _fields(proof, output, by_k))
    else:
        output.write(_written(proof, output, by_k, detail))


def _written(proof: eb.Proof, output: Output, by_k: bool = False, detail: Any = None) -> str:
    if output.form == "latex":
        return proof.latex(detail=detail, by_k=by_k, decimals=output.decimals, **output.style)
    if output.form == "csv":
        return output.rounded(proof.table(by_k)).csv()
    return f"{proof}\nSHA-256 of the unpacked certificate: {proof.sha256}\n" if proof.sha256 else f"{proof}\n"


def _fields(proof: eb.Proof, output: Output, by_k: bool = False) -> dict[str, object]:
    return proof.json() | output.rounded(proof.table(by_k)).json()


COMMANDS = [prove, check, table]
