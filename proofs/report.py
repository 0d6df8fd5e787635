"""Run every proof script, and build one PDF with a row for each statement.

Exit status: 1 if a statement fails or the report does not compile, and otherwise 0.
"""

import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click
from common import FAILED, NOT_CHECKED, Page, command, paragraph, prose

import exactbandit as eb

RUNS: list[tuple[str, dict[str, int]]] = [
    ("bradt_johnson_karlin", {}),
    ("kelley", {}),
    ("lemma_3_1", {}),
    ("theorem_3_1", {}),
    ("lemma_4_1", {}),
    ("lemma_4_2", {}),
    ("lemma_4_3", {}),
    ("lemma_4_4", {}),
    ("corollary_4_1", {}),
    ("theorem_4_1", {}),
    ("remark_4_3", {}),
    ("corollary_4_2", {}),
    ("nouiehed_ross", {}),
    ("remark_4_4", {}),
    ("many_arms", {}),
    ("many_arms", {"arms": 4, "horizon": 5}),
    ("every_horizon", {}),
    ("kelley_families", {}),
    ("play_the_winner", {}),
    ("regret", {}),
    ("berry_lines", {}),
    ("berry_all_priors", {}),
]
TITLE = "Feldman's two-armed bandit, statement by statement"
INTRODUCTION = """The statements are those of “A confirmation of a conjecture on Feldman's two-armed bandit problem”.
    The last five sections go beyond it, and define their own models.
    A row marked “Coq” names the laws that it covers, and the other rows are about Bernoulli arms. Under $H_1$, which
    has prior $ξ$, arm $X$ wins at rate $α$ and arm $Y$ at rate $β$, and under $H_2$ they change places. $S_n$ is the
    total payoff of $n$ pulls, $x$ is the initial fund and $φ$ the utility. $W$ is a strategy's expected utility and $V$
    the greatest. $M^n$ pulls $X$ if and only if the posterior of $H_1$ is at least $1/2$, and (I) is the condition of
    Theorem 4.1. “All” $α$, $β$ and $ξ$ means the closed cube $[0, 1]^3$. “Proved” covers every point of the range
    stated and nothing outside it: it rests on Coq, or on exact computation and the short argument in that section.
    “Agrees” is an exact check of the package at listed points only."""


def section(page: Page, call: str) -> str:
    heading = rf"\section{{{eb.escape(page.title)}}}\nopagebreak\noindent{{\small\texttt{{{eb.escape(call)}}}}}"
    return "\n\n".join([heading + r"\par\nopagebreak", *page.latex])


def report(horizon: int | None, out: Path) -> int:
    tex, pdf = out / "report.tex", out / "report.pdf"
    for stale in tex, pdf:
        stale.unlink(missing_ok=True)
    pages, sections = [], []
    for name, options in RUNS:
        script = import_module(name).main
        chosen = {option: default for option, (default, _, _) in script.options.items()} | options
        if horizon and "horizon" in chosen:
            chosen["horizon"] = min(horizon, chosen["horizon"])
        call = f"python proofs/{name}.py" + "".join(f" --{option} {value}" for option, value in chosen.items())
        click.echo(f"\n== {call}\n")
        pages.append(script.run(out, **chosen))
        sections.append(section(pages[-1], call))

    rows = [(row, number) for number, page in enumerate(pages, 1) for row in page.rows]
    cells = [[*map(prose, row), number] for row, number in rows]
    summary = eb.Table(["statement", "verdict", "what was established", "§"], cells, "The verdicts.")
    body = [r"\noindent " + paragraph(INTRODUCTION), summary.body(), *sections]
    tex.write_text(eb.document("\n\n".join(body), TITLE), encoding="utf-8")

    click.echo()
    for row, _ in rows:
        if row.verdict in (FAILED, NOT_CHECKED):
            click.echo(f"{row.statement}: {row.verdict}.")
    if shutil.which("pdflatex") is None:
        click.echo(f"Wrote {tex}, and no PDF: pdflatex is not on the PATH (Debian: texlive-latex-recommended).")
    else:
        try:
            click.echo(f"Wrote {eb.typeset(tex)}")
        except RuntimeError:
            click.echo(f"Error: pdflatex failed; see {tex.with_suffix('.log')}", err=True)
            return 1
    return int(any(row.verdict == FAILED for row, _ in rows))


def main(arguments: Sequence[str] | None = None) -> None:
    horizon = click.Option(["--horizon"], type=click.IntRange(3), help="Cut each script's horizon down to this.")
    command(report, [horizon], __doc__, arguments)


if __name__ == "__main__":
    main()
