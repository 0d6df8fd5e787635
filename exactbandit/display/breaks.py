"""Where a line of LaTeX may break: inside a long word, and in mathematics."""

import re

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[{}+<>=^_,(\[-]|[^\\{}+<>=^_,(\[\s-]+")
_OPENS, _CLOSES = {"{", r"\left", r"\begin"}, {"}", r"\right", r"\end"}
_OPERATORS = {*"+-<>=", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\approx", r"\in"}
_OPERATORS |= {r"\cdot", r"\times", r"\cup", r"\land", r"\lor"}
_NO_OPERAND = _OPERATORS | {*"^_,([", r"\allowbreak", r"\not", ""}
_LONG_WORD = re.compile(r"\S{27,}")
_STRETCH, _LONGEST_STRETCH = re.compile(r".+?(?:[._](?=[A-Za-z])|$)"), 16


def word_pieces(text: str) -> list[str]:
    """Text, cut inside each word that is too long for a column, such as a hash. A name is cut between its parts."""
    cuts: list[int] = []
    for word in _LONG_WORD.finditer(text):
        for stretch in _STRETCH.finditer(text, *word.span()):
            if stretch.start() > word.start():
                cuts.append(stretch.start())
            if len(stretch[0]) > _LONGEST_STRETCH:
                cuts += range(stretch.start() + 8, stretch.end(), 8)
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def unbreakable(latex: str) -> list[str]:
    r"""Mathematics, cut wherever TeX could break the line: after an outer operator, and at \allowbreak.

    >>> unbreakable(r"-x^{a+b} + y = 1")
    ['-x^{a+b} +', ' y =', ' 1']
    """
    cuts, depth, previous = [0], 0, ""
    for match in _TOKEN.finditer(latex):
        token = match[0]
        depth += (token in _OPENS) - (token in _CLOSES)
        binary = token in _OPERATORS and previous not in _NO_OPERAND
        if depth == 0 and (binary or token == r"\allowbreak"):
            cuts.append(match.end())
        previous = token
    pieces = [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)], strict=True)]
    return [piece for piece in pieces if piece.strip()]


def closed(latex: str) -> str:
    """Mathematics that was cut after an operator, with the operator still spaced as a binary one."""
    return latex + "{}" if latex.endswith(tuple(_OPERATORS)) else latex
