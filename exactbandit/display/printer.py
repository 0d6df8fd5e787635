r"""sympy expressions as LaTeX and text.

sympy's own printers are slow on long sums, stop at 4300 digits, and use \left( and \frac, inside which TeX
cannot break a line. Here terms go by rising degree, as in α + β − αβ, and long groups stay breakable.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

import sympy

from ..base.errors import InputError
from ..base.symbols import from_sympy, spell
from .latex import Math, rational
from .text import escape

_RELATIONS = {"<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq", "==": "=", "!=": r"\neq"}
_FENCES = {"Abs": (r"\lvert ", r"\rvert"), "floor": (r"\lfloor ", r"\rfloor")}
_FENCES |= {"ceiling": (r"\lceil ", r"\rceil")}
_NAMED = {"log", "exp", "Min", "Max"}
_WORD = re.compile(r"\\text\{|[A-Za-z]{2}")
_STACKED_CHARACTERS = 40  # of text; a longer quotient, root or exponent is set on the line


def expression(value: Any) -> Math:
    """A sympy expression, condition or set."""
    try:
        value = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"cell: expected text, a number or mathematics, got {type(value).__name__}") from None
    if value.is_Rational:
        return rational(from_sympy(value))
    if value.is_Add:
        return _sum(value.args)
    if value.is_Mul or (value.is_Pow and value.exp.is_Rational and value.exp < 0):
        return _sum([value])
    if value.is_Pow or isinstance(value, sympy.exp):
        return _power(value.base, value.exp)
    if value.is_Symbol:
        return _symbol(value.name)
    if value.is_Relational:
        sides = [_on_the_line(value.lhs), _on_the_line(value.rhs)]
        return _join(sides, f" {_RELATIONS[value.rel_op]} ", f" {value.rel_op} ")
    if isinstance(value, sympy.And | sympy.Or):
        word = type(value).__name__.lower()
        parts = [_bracketed(part, not (part.is_Relational or part.is_Atom)) for part in value.args]
        return _join(parts, *_words(word))
    if isinstance(value, sympy.Piecewise):
        pieces = [_case(*piece) for piece in value.args]
        return Math(_join(pieces, r";\:\allowbreak ", "").latex, str(value))
    if isinstance(value, sympy.Set):
        return _set(value)
    if isinstance(value, sympy.CRootOf) and value.is_real:
        polynomial = expression(value.expr)
        words = f"real root {value.index + 1} from the left of" if value.index else "least real root of"
        latex = r"\:\allowbreak ".join([*(rf"\text{{{word}}}" for word in words.split()), polynomial.latex])
        return Math(f"({latex})", f"CRootOf({polynomial.text}, {value.index})")
    kind = type(value).__name__
    if kind in _FENCES or kind in _NAMED:
        inner = _join([expression(argument) for argument in value.args], r",\allowbreak ", ", ")
        left, right = _FENCES.get(kind, (f"\\{kind.lower()}(", ")"))
        return Math(left + inner.latex + right, f"{kind.lower()}({inner.text})")
    names = {symbol: _symbol(symbol.name).latex for symbol in value.atoms(sympy.Symbol)}
    return Math(sympy.latex(value, symbol_names=names), str(value))


def _words(words: str) -> tuple[str, str]:
    return rf"\:\text{{ {words} }}\:\allowbreak ", f" {words} "


def _case(value: sympy.Expr, condition: sympy.Basic) -> Math:
    shown = expression(value)
    if condition is sympy.true:
        return Math(rf"{shown.latex}\:\text{{ otherwise}}", f"{shown.text} otherwise")
    return _join([shown, expression(condition)], *_words("if"))


def _set(value: sympy.Set) -> Math:
    if isinstance(value, sympy.Union):
        return _join([_set(part) for part in value.args], r" \cup ", " U ")
    if isinstance(value, sympy.Interval):
        ends = _join([expression(value.start), expression(value.end)], r",\allowbreak ", ", ")
        left, right = "(" if value.left_open else "[", ")" if value.right_open else "]"
        return Math(left + ends.latex + right, left + ends.text + right)
    if isinstance(value, sympy.FiniteSet):
        points = _join([expression(point) for point in value.args], r",\allowbreak ", ", ")
        return Math(rf"\{{{points.latex}\}}", f"{{{points.text}}}")
    return Math(sympy.latex(value), "{}" if value is sympy.EmptySet else str(value))


def _join(parts: Sequence[Math], latex: str, text: str) -> Math:
    return Math(latex.join(part.latex for part in parts), text.join(part.text for part in parts))


def _bracketed(value: sympy.Basic, needed: bool) -> Math:
    inner = expression(value)
    return Math(f"({inner.latex})", f"({inner.text})") if needed else inner


@lru_cache(maxsize=1024)
def _symbol(name: str) -> Math:
    if re.fullmatch("[A-Za-z]+[0-9]*(_[A-Za-z0-9]+)?", spell(name)):
        return Math(sympy.latex(sympy.Symbol(spell(name))), name)
    # MathJax would show the backslash of an underscore inside \text.
    return Math(r"\_".join(rf"\text{{{escape(word)}}}" for word in name.split("_")), name)


def _sum(terms: Sequence[sympy.Expr]) -> Math:
    split = [_split(term) for term in terms]
    split.sort(key=lambda term: _order(term[1]))
    if split[0][0] < 0 and len(split) == 2 and split[1][0] > 0:
        split.reverse()  # α − 1 reads better than −1 + α
    latex, text = [], []
    for index, (coefficient, factors) in enumerate(split):
        sign = " - " if coefficient < 0 else " + "
        if index == 0:
            sign = sign.strip(" +")
        term = _product(abs(coefficient), factors)
        if index % 50 == 49:
            latex.append("\n")  # TeX reads its input by lines, of bounded length
        latex.append(sign + term.latex)
        text.append(sign + term.text)
    return Math("".join(latex), "".join(text))


def _split(term: sympy.Expr) -> tuple[Fraction, list[tuple[sympy.Expr, sympy.Expr]]]:
    """The rational coefficient of a term, and its other factors as (base, exponent) in printing order."""
    coefficient, factors = Fraction(1), []
    for factor in sympy.Mul.make_args(term):
        if factor.is_Rational:
            coefficient *= from_sympy(factor)
        else:
            factors.append(factor.args if factor.is_Pow else (factor, sympy.S.One))
    factors.sort(key=lambda factor: _rank(factor[0]))
    return coefficient, factors


@lru_cache(maxsize=4096)
def _rank(base: sympy.Expr) -> tuple[int, str]:
    """Numbers come first in a product, then symbols, then brackets and functions."""
    text = expression(base).text
    kind = 0 if base.is_Rational else 1 if base.is_Symbol else 2 if base.is_Add else 3
    return kind, re.sub(r"\d+", lambda digits: digits[0].zfill(12), text)


def _order(factors: list[tuple[sympy.Expr, sympy.Expr]]) -> tuple[int, list[Any]]:
    powers = [(_rank(base), -int(exponent) if exponent.is_Integer else -1) for base, exponent in factors]
    return -sum(power for _, power in powers), powers


def _product(coefficient: Fraction, factors: list[tuple[sympy.Expr, sympy.Expr]]) -> Math:
    above, below = [], []
    for base, exponent in factors:
        if exponent.is_Rational and exponent.p < 0:
            below.append(_power(base, -exponent))
        else:
            above.append(_power(base, exponent))
    if not below:
        return _multiply(coefficient, above)
    top = _multiply(Fraction(coefficient.numerator), above)
    bottom = _multiply(Fraction(coefficient.denominator), below)
    several = len(below) > 1 or coefficient.denominator > 1
    closed = Math(f"({bottom.latex})", f"({bottom.text})") if several else bottom
    text = f"{top.text}/{closed.text}"
    if len(text) > _STACKED_CHARACTERS:
        return Math(rf"{top.latex}/\allowbreak {closed.latex}", text)
    return Math(rf"\frac{{{_open(top.latex)}}}{{{_open(bottom.latex)}}}", text)


def _open(latex: str) -> str:
    """A lone bracket needs no parentheses above or below a bar."""
    return latex[1:-1] if re.fullmatch(r"\(([^()]|\([^()]*\))*\)", latex) else latex


def _multiply(coefficient: Fraction, factors: list[Math]) -> Math:
    number = rational(coefficient)
    if coefficient != 1 or not factors:
        if factors and "/" in number.latex:
            number = Math(f"({number.latex})", number.text)
        factors = [number, *factors]
    latex = factors[0].latex
    for before, factor in pairwise(factors):
        # Side by side, two numbers would read as one, and so would a symbol and a name that is a word.
        dotted = factor.latex[0].isdigit() or _WORD.match(before.latex) or _WORD.match(factor.latex)
        latex += (r" \cdot " if dotted else " ") + factor.latex
    return Math(latex, "*".join(factor.text for factor in factors))


@lru_cache(maxsize=4096)
def _power(base: sympy.Expr, exponent: sympy.Expr) -> Math:
    if exponent == 1:
        return _bracketed(base, base.is_Add or base.is_Mul)
    power = expression(exponent)
    if base == sympy.E:
        short = len(power.text) <= _STACKED_CHARACTERS
        return Math(f"e^{{{_on_the_line(exponent).latex}}}" if short else rf"\exp({power.latex})", f"exp({power.text})")
    inner = expression(base)
    if exponent == sympy.S.Half and len(inner.text) <= _STACKED_CHARACTERS:
        return Math(rf"\sqrt{{{inner.latex}}}", f"sqrt({inner.text})")
    inner = _bracketed(base, not (base.is_Symbol or (base.is_Integer and base >= 0)))
    simple = exponent.is_Symbol or exponent.is_Integer
    return Math(
        f"{inner.latex}^{{{_on_the_line(exponent).latex}}}",
        f"{inner.text}^{power.text if simple else f'({power.text})'}",
    )


def _on_the_line(value: sympy.Expr) -> Math:
    """A lone fraction is not stacked."""
    return rational(from_sympy(value), stacked=False) if value.is_Rational else expression(value)
