"""The grammar of formulas. Text becomes a tree of whitelisted operations; none of it is ever run as code.

formula    = sum { ("<" | "<=" | ">" | ">=" | "==" | "!=") sum }
sum        = product { ("+" | "-") product }
product    = signed { ("*" | "/") signed }
signed     = ("+" | "-") signed | atom [ ("^" | "**") signed ]
atom       = decimal [ "%" ] | name | function "(" formula { "," formula } ")" | "(" formula ")"
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeAlias

from .digits import read_decimal
from .errors import InputError, shorten, within_limit
from .limits import MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH, MAX_FORMULA_TOKENS
from .symbols import spell

FUNCTIONS = ("min", "max", "abs", "sqrt", "exp", "log", "floor", "ceiling")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_ALIASES = {"ln": "log", "ceil": "ceiling"}
_NOT_NUMBERS = {"nan", "inf", "infinity", "oo", "zoo", "true", "false", "none"}
_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "∞": "inf"}
_SIGNS |= {"≥": ">=", "≤": "<=", "≠": "!="}
_SIGNS |= {c: f"({unicodedata.normalize('NFKC', c).replace('⁄', '/')})" for c in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_DECIMAL}|[^\W\d]\w*|\*\*|[<>=!]=|\S")
_COMMA = 'write a decimal with a point, as in 0.7, and a list with a space after each comma, as in "0, 1"'


class Call(NamedTuple):
    """A function of FUNCTIONS, or "^" or "negate", applied to its arguments."""

    function: str
    arguments: tuple[Tree, ...]


class Chain(NamedTuple):
    """Operands joined by operators of one precedence. It is flat, so a long sum needs no deep recursion."""

    operands: tuple[Tree, ...]
    operators: tuple[str, ...]


Tree: TypeAlias = Fraction | str | Call | Chain


def parse(text: str, name: str) -> Tree:
    """The tree of one formula."""
    parser = _Parser(text, name)
    tree = parser.formula()
    if parser.token == ",":
        parser.fail("expected one value, but there is a comma; write a decimal with a point, as in 0.7")
    parser.expect("")
    return tree


def parse_list(text: str, name: str) -> list[Tree]:
    """The trees of formulas with commas between them, in square brackets or not."""
    parser = _Parser(text, name)
    if re.fullmatch(r"[-+]?0,[0-9]+", text.strip()):
        parser.fail(f"the comma is ambiguous; {_COMMA}")
    bracketed = parser.accept("[")
    trees = parser.formulas()
    if bracketed:
        parser.expect("]")
    parser.expect("")
    return trees


def split_name(text: str) -> tuple[str, str | None]:
    """The name of a strategy or an objective in its usual spelling, and what follows a colon, if there is one.

    >>> split_name("Epsilon_greedy: 0.1"), split_name("play the winner")
    (('epsilon-greedy', '0.1'), ('play-the-winner', None))
    """
    name, colon, argument = text.partition(":")
    return "-".join(name.lower().replace("_", " ").split()), argument.strip() if colon else None


def names(tree: Tree) -> set[str]:
    """The symbols in a tree."""
    if isinstance(tree, Call | Chain):
        return set().union(*map(names, tree.arguments if isinstance(tree, Call) else tree.operands))
    return {tree} if isinstance(tree, str) else set()


def compares(tree: Tree) -> bool:
    """Whether there is a comparison anywhere in a tree."""
    if isinstance(tree, Chain):
        return tree.operators[0] in COMPARISONS or any(map(compares, tree.operands))
    return isinstance(tree, Call) and any(map(compares, tree.arguments))


class _Parser:
    def __init__(self, text: str, name: str) -> None:
        within_limit(name, len(text), MAX_FORMULA_CHARACTERS, "the number of characters in a formula")
        self.name, self.typed = name, text
        text = re.sub("[⁻⁺⁰¹²³⁴-⁹]+", lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", text)
        self.text = text.translate(str.maketrans(_SIGNS))
        self.tokens = list(_TOKEN.finditer(self.text))
        within_limit(name, len(self.tokens), MAX_FORMULA_TOKENS, "the count of numbers, names and signs in a formula")
        self.position = self.depth = 0

    @property
    def token(self) -> str:
        return self.tokens[self.position][0] if self.position < len(self.tokens) else ""

    def take(self) -> str:
        token = self.token
        self.position += 1
        return token

    def accept(self, *tokens: str) -> bool:
        return self.token in tokens and bool(self.take())

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f'{self.name}: cannot read "{shorten(self.typed)}": {cause}')

    def expect(self, token: str) -> None:
        found = self.take()
        if found == token:
            return
        if not found:
            self.fail(f'"{token}" is missing at the end')
        hint = {"=": '; write "==" to compare', ";": f"; {_COMMA}", ",": f"; {_COMMA}"}.get(found, "")
        if found[0].isalnum() or found == "(":
            hint = '; write "*" for a product'
        self.fail(f'unexpected "{shorten(found, 20)}"{hint}')

    def formulas(self) -> list[Tree]:
        trees, commas = [self.formula()], []
        while self.accept(","):
            commas.append(self.tokens[self.position - 1].start())
            trees.append(self.formula())
        # "0,5, 0,5" and "min(x, 2,5)" mix two uses of the comma.
        inside_digits = any(re.fullmatch(r"\d,\d", self.text[at - 1 : at + 2]) for at in commas)
        if inside_digits and any(self.text[at + 1].isspace() for at in commas):
            self.fail(f"a comma is ambiguous; {_COMMA}")
        return trees

    def chain(self, operand: Callable[[], Tree], allowed: Container[str]) -> Tree:
        operands, operators = [operand()], []
        while self.token in allowed:
            operators.append(self.take())
            operands.append(operand())
        return Chain(tuple(operands), tuple(operators)) if operators else operands[0]

    def formula(self) -> Tree:
        return self.chain(self.sum, COMPARISONS)

    def sum(self) -> Tree:
        return self.chain(self.product, ("+", "-"))

    def product(self) -> Tree:
        return self.chain(self.signed, ("*", "/"))

    def signed(self) -> Tree:
        within_limit(self.name, self.depth, MAX_FORMULA_DEPTH, "the depth of nesting in a formula")
        self.depth += 1
        tree: Tree
        if self.accept("-"):
            tree = Call("negate", (self.signed(),))
        elif self.accept("+"):
            tree = self.signed()
        else:
            tree = self.atom()
            if self.accept("^", "**"):
                tree = Call("^", (tree, self.signed()))
        self.depth -= 1
        return tree

    def atom(self) -> Tree:
        token = self.take()
        if token == "(":
            tree = self.formula()
            self.expect(")")
            return tree
        if re.fullmatch(_DECIMAL, token):
            number = read_decimal(token, self.name)
            return number / 100 if self.accept("%") else number
        word = spell(token)
        if not (token[:1].isalpha() and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", word)):
            found = f'"{shorten(token, 20)}"' if token else "the end"
            self.fail(f"expected a number or a name, found {found}")
        if word.lower() in _NOT_NUMBERS:
            self.fail(f"{word} is not a finite number")
        function = _ALIASES.get(word.lower(), word.lower())
        if function in FUNCTIONS:
            return self.call(function)
        if self.token == "(":
            known = ", ".join(FUNCTIONS)
            self.fail(f'{shorten(word, 20)} is not one of the functions {known}; write "*" for a product')
        return word

    def call(self, function: str) -> Call:
        if not self.accept("("):
            self.fail(f"{function} needs its argument in parentheses")
        arguments = self.formulas()
        self.expect(")")
        several = function in ("min", "max")
        if several != (len(arguments) > 1):
            self.fail(f"{function} takes {'two or more arguments' if several else 'one argument'}")
        return Call(function, tuple(arguments))
