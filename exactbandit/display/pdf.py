"""From a LaTeX document to its PDF."""

import os
import subprocess
from pathlib import Path

from ..base.errors import InputError, shorten
from ..base.files import read_path


def typeset(path: str | os.PathLike[str]) -> Path:
    """The PDF beside a document, after as many runs of pdflatex as its long tables need to settle."""
    tex = read_path(path, "path")
    if tex.suffix != ".tex" or not tex.is_file():
        raise InputError(f'path: expected a .tex file that exists, got "{shorten(str(path), 200)}"')
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", f"./{tex.name}"]
    for _ in range(4):
        run = subprocess.run(command, cwd=tex.parent, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            cause = next((line for line in run.stdout.splitlines() if line.startswith("!")), run.stderr.strip())
            raise RuntimeError(f"pdflatex stopped, so no PDF was written: {cause}")
        if "Rerun" not in run.stdout:
            break
    return tex.with_suffix(".pdf")
