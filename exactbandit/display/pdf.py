"""From a LaTeX document to its PDF."""

import subprocess
from pathlib import Path


def typeset(tex: Path) -> Path:
    """The PDF beside a document, after as many runs of pdflatex as its long tables need to settle."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", tex.name]
    for _ in range(4):
        run = subprocess.run(command, cwd=tex.parent, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            cause = next((line for line in run.stdout.splitlines() if line.startswith("!")), run.stderr.strip())
            raise RuntimeError(f"pdflatex stopped, so no PDF was written: {cause}")
        if "Rerun" not in run.stdout:
            break
    return tex.with_suffix(".pdf")
