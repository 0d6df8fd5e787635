"""From a LaTeX document to its PDF."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..base.errors import InputError, shorten
from ..base.files import atomic_write, read_path


def typeset(path: str | os.PathLike[str]) -> Path:
    """The PDF beside a document, with pdflatex's log. An earlier PDF stays whole if this fails."""
    tex = read_path(path, "path")
    if tex.suffix != ".tex" or not os.path.isfile(tex):
        raise InputError(f'path: expected a .tex file that exists, got "{shorten(str(path), 200)}"')
    # pdflatex would read the file's own name as TeX, and it deletes the PDF of a run that fails. So it gets a copy.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(tex, Path(folder, "document.tex")))
        try:
            _run_until_settled(copy, beside=tex)
        finally:
            if copy.with_suffix(".log").exists():
                shutil.copyfile(copy.with_suffix(".log"), tex.with_suffix(".log"))
        if not copy.with_suffix(".pdf").exists():
            raise RuntimeError("the document has no pages, so no PDF was written")
        with atomic_write(tex.with_suffix(".pdf")) as file:
            file.write(copy.with_suffix(".pdf").read_bytes())
    return tex.with_suffix(".pdf")


def _run_until_settled(copy: Path, beside: Path) -> None:
    """Long tables need several runs. pdflatex looks for input in the output folder, and then beside the original."""
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", f"-output-directory={copy.parent}"]
    command = ["pdflatex", *options, copy.name]
    for _ in range(4):
        run = subprocess.run(command, cwd=beside.parent, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            cause = next((line for line in run.stdout.splitlines() if line.startswith("!")), run.stderr.strip())
            raise RuntimeError(f"pdflatex stopped, so no PDF was written: {cause}")
        if "Rerun" not in run.stdout:
            return
