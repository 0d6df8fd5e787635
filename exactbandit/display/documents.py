"""LaTeX as a fragment for a paper or as a whole document, with the packages that it needs."""

import re
import unicodedata

from ..base.errors import InputError
from .text import escape, has_glyph

_AMSMATH = """text dfrac tfrac cfrac binom dbinom tbinom lvert rvert lVert rVert operatorname boldsymbol substack
    overset underset xrightarrow xleftarrow implies impliedby iint dotsb dotsc dotsm mod pod boxed tag eqref"""
_AMSSYMB = """mathbb mathfrak leqslant geqslant leqq geqq nleq ngeq nless ngtr lesssim gtrsim checkmark varnothing nmid
    subsetneq supsetneq nsubseteq nexists square Box blacksquare therefore because triangleq varkappa complement
    succcurlyeq preccurlyeq smallsetminus intercal rightsquigarrow"""


def _commands(names: str) -> str:
    return rf"\\({'|'.join(names.split())})(?![A-Za-z])"


_USES = {
    "amsmath": _commands(_AMSMATH) + r"|\\begin\{(cases|align|gather|multline|split|equation\*|\w*matrix)",
    "amssymb": _commands(_AMSSYMB),
    "array": _commands("arraybackslash"),
    "booktabs": _commands("toprule midrule bottomrule"),
    "graphicx": _commands("includegraphics resizebox rotatebox scalebox"),
    "longtable": r"\\begin\{longtable\}",
    "tikz": r"\\begin\{tikzpicture\}",
}


def packages_used(body: str) -> str:
    r"""The packages whose commands occur in some LaTeX.

    >>> packages_used(r"\toprule $\mathbb{E} X$")
    'amssymb,booktabs'
    """
    return ",".join(package for package, use in _USES.items() if re.search(use, body))


def fragment(body: str, *, unicode: bool = False) -> str:
    """LaTeX to drop into a paper, under a comment that says which packages it needs.

    With `unicode` the paper is trusted to have fonts for every character.
    """
    if not unicode:
        _require_standard_fonts(body)
    packages = packages_used(body)
    needs = rf"Needs in the preamble: \usepackage{{{packages}}}" if packages else "Needs no package."
    return f"% {needs}\n{body.rstrip()}\n"


def document(body: str, title: str | None = None, packages: str | None = None) -> str:
    """A whole article for pdflatex, which loads the packages that the body uses. The title is text."""
    heading = "" if title is None else rf"\begin{{center}}\Large {escape(title)}\end{{center}}"
    _require_standard_fonts(heading + body)
    packages = packages_used(heading + body) if packages is None else packages
    lines = [
        r"\documentclass{article}",
        r"\usepackage[margin=1.1in]{geometry}",
        rf"\usepackage{{{packages}}}" if packages else "",
        r"\setlength{\emergencystretch}{3em}",
        r"\begin{document}",
        heading,
        body.rstrip(),
        r"\end{document}",
    ]
    return "".join(f"{line}\n" for line in lines if line)


def finished(body: str, standalone: bool, unicode: bool = False) -> str:
    """A fragment, or a whole document."""
    return document(body) if standalone else fragment(body, unicode=unicode)


def _require_standard_fonts(source: str) -> None:
    for character in sorted(set(source)):
        if not has_glyph(character):
            raise InputError(
                f"text: pdflatex's standard fonts have no {character!r} ({unicodedata.name(character, 'unnamed')}); "
                "if your paper loads fonts that have it, ask for a fragment with unicode=True"
            )
