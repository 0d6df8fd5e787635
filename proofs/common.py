"""What the proof scripts share: the command line, the page that each one writes, and the checks on a cell."""

import codecs
import io
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import click
import sympy

import exactbandit as eb

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PHI = sympy.symbols("phi_0:11")
"""PHI[s] stands for φ(x + s). As a utility, this list is any φ at any fund x."""

FAILED, NOT_CHECKED = "FAILED", "not checked"
OUT = click.Option(
    ["--out"], type=click.Path(file_okay=False, path_type=Path), default="out", show_default=True, help="Output folder."
)
_COMMANDS = "αalpha βbeta ξxi φvarphi θtheta ρrho σsigma ΔDelta ΘTheta ≤le ≥ge ≠ne ∈in ∂partial Σsum …dots ·cdot"
_LATEX = {ord(word[0]): f"\\{word[1:]} " for word in _COMMANDS.split()} | {ord("−"): "-", ord("𝟙"): r"\mathbf{1}"}
_SPELLED = {word[0]: word[1:] for word in _COMMANDS.split()} | {
    "φ": "phi",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "−": "-",
    "…": "...",
    "·": "*",
    "𝟙": "1",
}

Point = dict[Any, Any]


class Failure(Exception):
    """A statement was not established."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def prose(text: str) -> tuple[Any, ...]:
    """Text with mathematics between dollar signs, as a cell or caption of a table."""
    parts = " ".join(text.split()).split("$")
    return tuple(
        eb.Math(part.translate(_LATEX), re.sub(r"\\(?=[{}])|(?<=[_^])\{(\d+)\}", r"\1", part)) if place % 2 else part
        for place, part in enumerate(parts)
    )


def paragraph(text: str) -> str:
    """The same, as LaTeX."""
    return "".join(eb.escape(part) if isinstance(part, str) else f"${part.latex}$" for part in prose(text))


def show(text: str) -> None:
    click.echo(textwrap.fill("".join(map(str, prose(text))), 110, subsequent_indent="  ") + "\n")


def spell(error: UnicodeError) -> tuple[str, int]:
    """Spell out a symbol that the terminal's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    symbol = error.object[error.start]
    return _SPELLED.get(symbol, ascii(symbol)[1:-1]), error.start + 1


codecs.register_error("spell", spell)


class Certified(Protocol):
    """A proof, a map or a worst case."""

    @property
    def sha256(self) -> str | None: ...

    def save(self, path: Path) -> None: ...


class Row(NamedTuple):
    statement: str
    verdict: str
    scope: str


class Page:
    """What one run of a script prints and typesets. Its files go in the folder `out`."""

    def __init__(self, name: str, title: str, out: Path) -> None:
        self.name, self.title, self.out = name, title, out
        self.rows: list[Row] = []
        self.latex: list[str] = []

    def say(self, text: str) -> None:
        """Add a paragraph to the LaTeX."""
        self.latex.append(r"\smallskip\noindent " + paragraph(text))

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[Any]], caption: str) -> None:
        """Add a short table, on a new page if it would not fit on this one."""
        cells = [[prose(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        self.latex.append(rf"\ifdim\dimexpr\pagegoal-\pagetotal<{16 * len(cells) + 75}pt \newpage\fi")
        self.latex.append(eb.Table(map(prose, columns), cells, prose(caption)).body())

    def conclude(self, statement: str, verdict: str, scope: str) -> None:
        """Record and print a verdict, with exactly what it covers."""
        self.rows.append(Row(statement, verdict, scope))
        self.latex.append(rf"\smallskip\noindent\textbf{{{paragraph(f'{statement}: {verdict}.')}}} {paragraph(scope)}")
        show(f"{statement}: {verdict}. {scope}")

    def certify(self, proof: eb.Proof, suffix: str = "", verdict: str = "proved") -> eb.Proof:
        """Save the certificate, and return what the independent checker finds in the saved file."""
        require(proof.verdict == verdict, proof.statement)
        path, checked = self._saved_and_checked(proof, suffix, verdict)
        require(checked.statement == proof.statement, f"{path} says: {checked}")
        self.latex.append(
            rf"{{\smallskip\noindent\small The checker accepts \texttt{{{eb.escape(path.name)}}}, whose unpacked text "
            rf"has the SHA-256\\ \texttt{{{checked.sha256}}}\par}}"
        )
        return checked

    def verify(self, result: Certified, suffix: str) -> str:
        """Save one of many certificates and have it checked. Returns the start of its hash, for a table."""
        _, checked = self._saved_and_checked(result, suffix, "proved")
        return str(checked.sha256)[:8]

    def _saved_and_checked(self, result: Certified, suffix: str, verdict: str) -> tuple[Path, eb.Proof]:
        path = self.out / f"{self.name}{suffix}.cert.gz"
        result.save(path)
        checked = eb.check(path)
        require((checked.verdict, checked.sha256) == (verdict, result.sha256), f"{path} says: {checked}")
        click.echo(f"Saved and checked {path}")
        return path, checked

    def picture(self, axes: "Axes", suffix: str) -> None:
        """Save a plot beside the page, and include it."""
        from matplotlib import pyplot
        from matplotlib.figure import Figure

        figure, name = axes.figure, f"{self.name}{suffix}.pdf"
        assert isinstance(figure, Figure)
        figure.savefig(self.out / name)
        pyplot.close(figure)
        self.latex.append(rf"\begin{{center}}\includegraphics[width=0.6\linewidth]{{{name}}}\end{{center}}")


@dataclass(frozen=True)
class Script:
    """A function that fills a page. Calling it runs the command line."""

    function: Callable[..., None]
    name: str
    title: str
    options: dict[str, tuple[int, int, int | None]]

    def run(self, out: Path, **chosen: int) -> Page:
        out.mkdir(parents=True, exist_ok=True)
        page = Page(self.name, self.title, out)
        try:
            self.function(page, **{name: default for name, (default, _, _) in self.options.items()} | chosen)
        except (Failure, eb.CertificateError) as error:
            page.conclude(page.title, FAILED, str(error).replace("$", ""))
        path = out / f"{page.name}.tex"
        path.write_text(eb.document("\n\n".join(page.latex), page.title), encoding="utf-8")
        click.echo(f"Wrote {path}")
        return page

    def __call__(self, arguments: Sequence[str] | None = None) -> None:
        def status(out: Path, **chosen: int) -> int:
            verdicts = {row.verdict for row in self.run(out, **chosen).rows}
            if FAILED in verdicts:
                return 1
            return 3 if verdicts == {NOT_CHECKED} else 0

        options = [
            click.Option([f"--{name}"], type=click.IntRange(least, most), default=default, show_default=True)
            for name, (default, least, most) in self.options.items()
        ]
        command(status, options, self.function.__globals__["__doc__"], arguments)


def script(title: str, **options: tuple[int, int, int | None]) -> Callable[[Callable[..., None]], Script]:
    """Make a script of a function. Each option is a whole number, given as (default, least, greatest)."""
    return lambda function: Script(function, Path(function.__code__.co_filename).stem, title, options)


def command(
    status: Callable[..., int], options: list[click.Option], text: str, arguments: Sequence[str] | None
) -> None:
    """Read the options and `--out`, and exit with the status, or with 2 on bad input."""

    def callback(**chosen: Any) -> None:
        try:
            sys.exit(status(**chosen))
        except (eb.InputError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="spell")
    click.Command(None, params=[*options, OUT], callback=callback, help=text).main(arguments)


cells = cache(eb.cell_points)


def sides() -> list[Point]:
    """The cells when ξ = 1, where the posterior never moves: α > β and α < β."""
    return [{rate: cell[rate] for rate in (eb.alpha, eb.beta)} for cell in cells(0) if 2 * cell[eb.xi] > 1]


def formula(value: object) -> eb.Formula:
    """A value that has symbols."""
    assert isinstance(value, eb.Formula)
    return value


def number(value: object) -> eb.Exact:
    """A value that is rational."""
    assert isinstance(value, eb.Exact)
    return value


def on(value: object, cell: Point) -> Any:
    """The polynomial that the formula equals on the whole cell around this point."""
    return formula(value).piece_at(cell).polynomial


@cache
def equal(left: Any, right: Any) -> bool:
    """Whether two expressions are the same polynomial."""
    return bool(left == right or sympy.expand(left - right) == 0)


def where(n: int, cell: Point) -> str:
    return f"for n = {n} on the cell of " + ", ".join(f"{symbol} = {value}" for symbol, value in cell.items())
