"""Compile LaTeX in tests."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

needs_tex = pytest.mark.skipif(
    shutil.which("pdflatex") is None, reason="pdflatex is not installed (Debian: texlive-latex-recommended)"
)


def compile_tex(source, folder):
    """Run pdflatex until the tables settle, fail on an error or an overfull box, and return the PDF."""
    tex = Path(folder) / "paper.tex"
    tex.write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", tex.name]
    for _ in range(5):
        run = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
        log = tex.with_suffix(".log").read_text(errors="replace")
        assert run.returncode == 0, log[-2000:]
        if not re.search("Rerun (LaTeX|to get)", log):
            break
    else:
        pytest.fail("the tables did not settle in five runs of pdflatex")
    faults = re.findall(r"^(?:Overfull|Missing character|.*multiply.defined|.*undefined ref).*", log, re.M)
    assert not faults, "\n".join(faults)
    return tex.with_suffix(".pdf")
