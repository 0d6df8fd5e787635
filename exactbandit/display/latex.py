"""A piece of mathematics, in LaTeX and in plain text."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..base.digits import write_rational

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
