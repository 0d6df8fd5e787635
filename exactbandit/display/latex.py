"""Pieces of mathematics, fragments and documents."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from ..base.digits import write_rational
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

DIGIT_GAP = r"\:\allowbreak "
"""Between groups of five digits. It stretches, so a long number also breaks in a justified paragraph."""

UNBROKEN_DIGITS = 24


@dataclass(frozen=True)
class Math:
    """A piece of mathematics: its LaTeX for math mode, without dollar signs, and its plain text."""

    latex: str
    text: str

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from .markup import cell_html

        return cell_html(self)

    def _repr_latex_(self) -> str | None:
        from .export import cell_export

        return cell_export(self)


def math(value: object) -> Math:
    r"""A number or a sympy expression as mathematics that can break across lines.

    >>> math(Fraction(-7, 10)).latex
    '-\\frac{7}{10}'
    >>> import sympy
    >>> a, b = sympy.symbols("alpha beta")
    >>> math(sympy.expand(1 - (1 - a) * (1 - b)))
    Math(latex='\\alpha + \\beta - \\alpha \\beta', text='alpha + beta - alpha*beta')
    """
    if isinstance(value, Math):
        return value
    if isinstance(value, int | Fraction):
        return rational(value)
    from .printer import expression

    return expression(value)


def rational(q: Fraction | int, stacked: bool = True) -> Math:
    """A rational. A long one is set on the line, in groups of five digits, since a stack cannot break."""
    text = write_rational(q)
    sign = "-" if q < 0 else ""
    parts = text.removeprefix("-").split("/")
    if max(map(len, parts)) > UNBROKEN_DIGITS:
        return Math(sign + rf"\:/{DIGIT_GAP}".join(map(_grouped, parts)), text)
    if stacked and len(parts) == 2:
        return Math(rf"{sign}\frac{{{parts[0]}}}{{{parts[1]}}}", text)
    return Math(text.replace("/", r"/\allowbreak ") if len(text) > UNBROKEN_DIGITS else text, text)


def decimal_latex(text: str) -> str:
    """A decimal such as "2.5e-7", with its exponent as a power of ten."""
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def interval(low: str, high: str) -> Math:
    """An interval with decimal ends. The places of a long one go in groups of five, between which it can break."""

    def end(text: str) -> str:
        if len(text) <= UNBROKEN_DIGITS:
            return text
        whole, _, places = text.partition(".")
        groups = re.findall(".{1,5}", places)
        lines = (DIGIT_GAP.join(groups[start : start + 100]) for start in range(0, len(groups), 100))
        return f"{whole}." + f"{DIGIT_GAP}\n".join(lines)

    return Math(rf"[{end(low)},\allowbreak\ {end(high)}]", f"[{low}, {high}]")


def _grouped(digits: str) -> str:
    groups = []
    for count, end in enumerate(range((len(digits) - 1) % 5 + 1, len(digits) + 1, 5), start=1):
        group = digits[max(0, end - 5) : end]
        groups.append(group if count % 100 else group + "\n")  # TeX reads its input by lines, of bounded length
    return DIGIT_GAP.join(groups)


def packages_used(body: str) -> str:
    r"""The packages whose commands occur in some LaTeX.

    >>> packages_used(r"\toprule $\mathbb{E} X$")
    'amssymb,booktabs'
    """
    return ",".join(package for package, use in _USES.items() if re.search(use, body))


def fragment(body: str, packages: str | None = None, *, unicode: bool = False) -> str:
    """LaTeX to drop into a paper, under a comment that says which packages it needs.

    With `unicode` the paper is trusted to have fonts for every character.
    """
    if not unicode:
        _require_standard_fonts(body)
    packages = packages_used(body) if packages is None else packages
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
