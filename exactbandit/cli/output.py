"""Where a command's answer goes, and in which form."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..base.errors import InputError
from ..base.files import atomic_write, destination, read_path
from ..base.numbers import read_integer

if TYPE_CHECKING:
    from ..display.table import Table

ENDINGS = {".json": "json", ".csv": "csv", ".tex": "latex", ".pdf": "latex"}
_NOT_WRITTEN = (".docx", ".dvi", ".eps", ".html", ".jpg", ".png", ".ps", ".svg", ".xlsx")
_LATEX_OPTIONS = ("standalone", "bare", "caption", "label", "unicode")


class Output:
    """The form and the destination, which are checked before the work."""

    def __init__(self, options: Mapping[str, Any], default: str = "text", keep: Iterable[str | None] = ()) -> None:
        """`keep` names the files that the command reads or saves, which the answer must not replace."""
        self.path: str | None = options.get("out")
        self.decimals = options.get("decimals")
        self.style = {name: options[name] for name in _LATEX_OPTIONS if options.get(name)}
        ending = Path(self.path or "").suffix.lower()
        self.pdf = ending == ".pdf"
        forms = {form for form in ("json", "csv", "latex") if options.get(form)}
        if self.style:
            forms.add("latex")
        if ending in ENDINGS:
            forms.add(ENDINGS[ending])
        if len(forms) > 1:
            raise InputError(f"the options ask for {' and '.join(sorted(forms))} at once; choose one form")
        self.form = forms.pop() if forms else default
        if self.decimals is not None:
            self.decimals = read_integer(self.decimals, "decimals", minimum=1)
        if self.path is not None:
            self._check_destination(self.path, ending, keep)

    def _check_destination(self, path: str, ending: str, keep: Iterable[str | None]) -> None:
        if ending in _NOT_WRITTEN:
            raise InputError(f"out: cannot make a {ending} file; the endings are {', '.join(ENDINGS)} and .txt")
        target = destination(path, "out")
        for other in keep:
            if _is_at(target, other):
                raise InputError(f"out: the answer would replace {other}; choose another name")
        if self.pdf:
            if shutil.which("pdflatex") is None:
                raise InputError("out: a PDF needs pdflatex, which is not on the PATH; ask for a .tex file instead")
            self.style["standalone"] = True

    def show(self, table: Table, fields: Callable[[], Mapping[str, object]] = dict) -> None:
        """A table. JSON has the `fields` beside it, in full."""
        table = self.rounded(table)
        if self.form == "json":
            from .in_full import in_full

            self.write_json({**in_full(fields()), **table.json()})
        elif self.form == "latex":
            self.write(table.latex(**self.style))
        elif self.form == "csv":
            self.write(table.csv())
        else:
            self.write(f"{table}\n")

    def rounded(self, table: Table) -> Table:
        return table if self.decimals is None else table.decimals(self.decimals)

    def write_json(self, value: object) -> None:
        self.write(json.dumps(value) + "\n")

    def write(self, text: str) -> None:
        if self.path is None:
            # Only plain text is for the terminal. The rest is UTF-8, wherever it is piped.
            click.echo(text if self.form == "text" else text.encode(), nl=False)
            return
        content = _compiled(text) if self.pdf else text.encode()
        with atomic_write(self.path) as file:
            file.write(content)


def check_place_to_save(path: str | None, name: str, problem_file: str | None) -> None:
    """Refuse, before the work, a place where a certificate or a policy could not or should not be saved."""
    if path is None:
        return
    if (ending := Path(path).suffix.lower()) in (".pdf", ".tex", ".csv", *_NOT_WRITTEN):
        raise InputError(f"{name}: saves data to be read again, which is not a {ending} file; choose another name")
    if _is_at(destination(path, name), problem_file):
        raise InputError(f"{name}: would replace the problem file; choose another name")


def _is_at(target: Path, other: str | None) -> bool:
    return bool(other) and target == read_path(other, "file").resolve()


def _compiled(source: str) -> bytes:
    from ..display.pdf import typeset

    with tempfile.TemporaryDirectory() as folder:
        tex = Path(folder, "table.tex")
        tex.write_text(source, encoding="utf-8")
        return typeset(tex).read_bytes()
