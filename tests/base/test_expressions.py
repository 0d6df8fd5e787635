"""The whitelist parser. `python tests/base/test_expressions.py COUNT` runs a longer fuzz under caps."""

import random
import resource
import signal
import sys
import time
from collections import Counter
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from exactbandit.base.errors import InputError, LimitError
from exactbandit.base.expressions import read_function, read_scalar, read_scalars
from exactbandit.base.symbols import symbol, to_sympy
from exactbandit.display.latex import math

alpha, beta = sympy.symbols("alpha beta")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - beta", 1 - beta),
        ("1 − β", 1 - beta),
        ("α²·0.5", alpha**2 / 2),
        ("-alpha^2", -(alpha**2)),
        ("2^3^2 / 2**-1", 1024),
        ("8/4/2 - 3 - 4", -6),
        ("alpha - α + 1/2", Fraction(1, 2)),
        ("(8/27)^(2/3) + sqrt(1/4)", Fraction(17, 18)),
        ("sqrt(2) * sqrt(8)", 4),
        ("exp(log(3)) + exp(0) + ln(1)", 4),
        ("floor(log(8)/log(2)) + ceiling(log(8)/log(2))", 6),
        ("floor(3 - exp(-3000))", 2),
        ("max(sqrt(2), 3/2, exp(1)) + abs(1 - sqrt(2))", sympy.E + sympy.sqrt(2) - 1),
        ("floor(-7/2) * ceil(-7/2)", 12),
    ],
)
def test_values(text, value):
    result = read_scalar(text, "p")
    assert to_sympy(result) == sympy.sympify(value)
    assert isinstance(result, Fraction) == sympy.sympify(value).is_Rational


@pytest.mark.parametrize("name", ["beta", "gamma", "N", "S", "E", "I", "O", "Q", "pi", "lambda", "xi_1", "p2"])
def test_names_are_plain_symbols(name):
    assert read_scalar(name, "p") == sympy.Symbol(name)


def test_greek_letters_are_their_names():
    assert read_scalars("α, λ, ξ₁, ξ_2, ϕ, µ", "p") == list(sympy.symbols("alpha lambda xi_1 xi_2 phi mu"))
    assert symbol("α") == symbol("alpha") == alpha


def test_a_users_expression_keeps_its_symbols_and_follows_the_float_rule():
    p = sympy.Symbol("p", positive=True)
    assert read_scalar(p, "p") is p
    result = read_scalar(0.7 * p + 0.25, "p")
    assert result == 7 * p / 10 + sympy.Rational(1, 4) and not result.has(sympy.Float)
    with pytest.raises(InputError, match='"2/3"'):
        read_scalar(2 / 3 * p, "p")
    for huge in (p**10**9, (2 * p + 1) ** 1e9, sympy.Pow(9, 9**9, evaluate=False)):
        with pytest.raises(LimitError):
            read_scalar(huge, "p")
    for unreal in (p + sympy.oo, sympy.I * p, p > 1, sympy.asin(2)):
        with pytest.raises(InputError):
            read_scalar(unreal, "p")


def test_lists():
    thirds = [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    for value in ("1/2,1/4,1/4", "[0.5, min(1, 1/4), 25%]", ("1/2", 0.25, 0.25), np.array([0.5, 0.25, 0.25])):
        assert read_scalars(value, "prior") == thirds
    assert read_scalars(0.5, "prior") == read_scalars("1/2", "prior") == thirds[:1]
    assert read_scalars("0, 1", "prior") == [0, 1]
    for value in ("0,7", "0,1", "0,5, 0,5", "0,5; 0,5"):
        with pytest.raises(InputError, match="decimal with a point"):
            read_scalars(value, "prior")
    for value in ({0.5}, {0: 1}, b"1", "1,", "[1, 0", iter(int, 1)):
        with pytest.raises(InputError, match=r"^prior: "):
            read_scalars(value, "prior")
    with pytest.raises(InputError, match=r"^prior\[1\]: "):
        read_scalars([1, None], "prior")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x >= 2", [0, 0, 1, 1]),
        ("x == 1", [0, 1, 0, 0]),
        ("1 ≤ x < 3", [0, 1, 1, 0]),
        ("2*(x != 2) - x", [2, 1, -2, -1]),
        ("min(x, 2)^2", [0, 1, 4, 4]),
        ("sqrt(x) > log(1 + x) + 1/3", [0, 0, 0, 1]),
        ("1 - exp(-x)", [1 - sympy.exp(-x) for x in range(4)]),
        ("x^0.5", [sympy.sqrt(x) for x in range(4)]),
    ],
)
def test_functions(text, values):
    function = read_function(text, "utility")
    assert [to_sympy(function(Fraction(x))) for x in range(4)] == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2x", 'write "*"'),
        ("x(1 - x)", 'write "*"'),
        ("x = 1", 'write "=="'),
        ("y", 'the name "y"'),
        ("e^x", "exp("),
        ("sin(x)", "not one of the functions"),
        ("min(x)", "two or more"),
        ("min(x, 2,5)", "comma is ambiguous"),
        ("log(x, 2)", "one argument"),
        ("(x", '")" is missing'),
        ("x +", "found the end"),
        ("log(x)", "at x = 0: log needs a positive number"),
        ("1/x", "at x = 0: division by zero"),
        ("sqrt(x - 1)", "not real"),
        ("1/(log(4) - 2*log(2))", "division by zero"),
        ("sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", "cannot decide"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(InputError, match=r"^utility") as caught:
        read_function(text, "utility")(Fraction(0))
    assert cause in str(caught.value)


def test_code_is_never_run(tmp_path):
    mark = tmp_path / "mark"
    for text in (
        f"open('{mark}', 'w')",
        "__import__('os')",
        "x.real",
        "(lambda: 1)()",
        "[1][0]",
        "1 if x else 2",
    ):
        for reader in (read_scalar, read_scalars, read_function):
            with pytest.raises(InputError):
                reader(text, "p")
    assert not mark.exists()


@pytest.mark.parametrize(
    "text",
    [
        "alpha^1000000000",
        "((alpha + 1)^100)^100",
        "(a + b + c + d + e + f)^100",
        "(2*alpha)^(10^9)",
        "2^(alpha + 10^9)",
        "sqrt(2)^(10^9)",
        "exp(10^9 * log(9))",
        "exp(40000 * log(1 + 1e-500))",
        "floor(exp(exp(exp(9))))",
        "12^(999999/1000000)",
        "sqrt(10^9999 + 7)",
        "*".join(f"sqrt(10^99 + {i})" for i in range(200)),
        "(" * 500 + "1" + ")" * 500,
        "-" * 500 + "1",
        "2^" * 500 + "1",
        "1+" * 5000 + "1",
        " " * 200_000,
    ],
    ids=lambda text: text[:30],
)
def test_huge_formulas_are_refused(text):
    with pytest.raises(LimitError, match="would fit"):
        read_scalar(text, "p")


def test_long_and_deep_formulas_within_the_limits():
    assert read_scalar("1+" * 900 + "1", "p") == 901
    assert read_scalar("abs(" * 30 + "alpha" + ")" * 30, "p").subs(alpha, -2) == 2


# The fuzz: noise is read or refused in one line, and a well-formed formula must also have the right value.

SMALL = ["0", "1", "2", "3", "7", "0.5", "0.25", "10", "x", "x", "x"]
LARGE = ["99", "1e9", "1e-9", "1e500", "1e-5000", "0.123", "9" * 40, "α", "beta", "70%"]
SIGNS = [
    *"+-*/^()(),.%<>=![]_'\"\\;e ",
    "**",
    "<=",
    "==",
    "−",
    "²",
    "⁻",
    "½",
    "₁",
    "\n",
    "\0",
    "\ud800",
    "٣",
    "nan",
]
UNARY = {"abs": abs, "sqrt": mpmath.sqrt, "exp": mpmath.exp, "log": mpmath.log, "-": lambda a: -a}
UNARY |= {"floor": lambda a: mpmath.floor(settled(a)), "ceiling": lambda a: mpmath.ceil(settled(a))}
BINARY = {"+": mpmath.fadd, "-": mpmath.fsub, "*": mpmath.fmul, "/": mpmath.fdiv, "min": min, "max": max}
BINARY |= {"^": lambda a, b: a ** settled(b)}
BINARY |= {">=": lambda a, b: mpmath.mpf(int(a > b or mpmath.almosteq(a, b, 1e-280, 0)))}


def formula(rng, leaves, depth):
    """Text, and a function that gives its value in mpmath without the parser."""
    if depth == 0 or rng.random() < 0.15:
        leaf = rng.choice(leaves)
        return leaf, lambda x: x if leaf == "x" else mpmath.mpf(leaf)
    left, first = formula(rng, leaves, depth - 1)
    if rng.random() < 0.35:
        name = rng.choice(list(UNARY))
        return f"{name}({left})", lambda x: UNARY[name](first(x))
    right, second = formula(rng, leaves, depth - 1)
    name = rng.choice(list(BINARY))
    text = f"{name}({left}, {right})" if name.isalpha() else f"({left}) {name} ({right})"
    return text, lambda x: BINARY[name](first(x), second(x))


def settled(number):
    """A whole number in place of its rounding, so that floor(exp(log(3))) is 3."""
    return mpmath.nint(number) if mpmath.almosteq(number, mpmath.nint(number), 1e-280, 1e-280) else number


def attempt(reader, *arguments):
    try:
        return reader(*arguments)
    except InputError as error:
        assert str(error).startswith("p") and str(error).isprintable() and len(str(error)) < 400


def fuzz(seed):
    """Try one input, and say what became of it."""
    rng = random.Random(seed)
    if seed % 4 == 0:
        text, reference = formula(rng, SMALL, 3)
        value = attempt(read_function(text, "p"), Fraction(3, 2))
        if value is None:
            return "refused"
        with mpmath.workdps(300):
            exact = mpmath.mpf(sympy.Float(to_sympy(value).evalf(300), 300)._mpf_)
            assert mpmath.almosteq(exact, reference(mpmath.mpf(1.5)), 1e-50, 1e-50), text
        return "compared"
    if seed % 4 == 1:
        text = "".join(rng.choices([*SMALL, *LARGE, *SIGNS, *UNARY, *BINARY], k=rng.randrange(12)))
    else:
        text = formula(rng, SMALL + LARGE, rng.randrange(1, 6))[0]
        for _ in range(rng.randrange(3) * (seed % 4 == 2)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(SIGNS) + text[at + rng.randrange(3) :]
    values = [
        *(attempt(read_scalars, text, "p") or []),
        attempt(lambda: read_function(text, "p")(Fraction(7))),
    ]
    values = [value for value in values if value is not None]
    for value in values:
        assert not to_sympy(value).has(sympy.Float, sympy.I, sympy.nan, sympy.zoo) and math(value).latex
    return "read" if values else "refused"


def test_fuzz():
    outcomes = Counter(map(fuzz, range(1200)))
    assert min(outcomes[kind] for kind in ("read", "compared", "refused")) > 100


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    outcomes, slowest = Counter(), (0.0, 0)
    for seed in range(int(sys.argv[1])):
        signal.setitimer(signal.ITIMER_VIRTUAL, 2)  # ends the process after two seconds of CPU on one input
        start = time.process_time()
        outcomes[fuzz(seed)] += 1
        slowest = max(slowest, (time.process_time() - start, seed))
    print(dict(outcomes), "slowest: {:.2f} s, at seed {}".format(*slowest))
