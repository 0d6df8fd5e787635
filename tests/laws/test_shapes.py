"""What is deduced of signs, direction and growth is true at every point tried."""

import random
from itertools import pairwise, product

import mpmath as mp
import pytest
import sympy
from sympy import S, oo

from exactbandit.laws.assumed import Assumed
from exactbandit.laws.shape import UNKNOWN
from exactbandit.laws.shape_reader import shape_of
from exactbandit.model.condition import ALLOWED, Condition
from exactbandit.model.real_utility import X, formula_of
from exactbandit.model.utilities import read_utility

a, b, c = sympy.symbols("a b c")


def drawn(draw, depth):
    """A formula as text, and the same as a function."""
    if depth == 0:
        k = draw.choice([-2, -1, 1, 2, 3])
        return draw.choice([("x", lambda y: y), (f"(x + {k})", lambda y: y + k), (f"({k})", lambda y: mp.mpf(k))])
    (s, f), (t, g) = drawn(draw, depth - 1), drawn(draw, draw.randrange(depth))
    return draw.choice(
        [
            (f"({s} + {t})", lambda y: f(y) + g(y)),
            (f"({s} - {t})", lambda y: f(y) - g(y)),
            (f"({s} * {t})", lambda y: f(y) * g(y)),
            (f"({s} / (1 + {t}^2))", lambda y: f(y) / (1 + g(y) ** 2)),
            (f"min({s}, {t})", lambda y: min(f(y), g(y))),
            (f"max({s}, {t})", lambda y: max(f(y), g(y))),
            (f"({s} >= {t})", lambda y: mp.mpf(f(y) >= g(y))),
            (f"({s} == {t})", lambda y: mp.mpf(f(y) == g(y))),
            (f"({s}^3)", lambda y: f(y) ** 3),
            (f"abs({s})", lambda y: abs(f(y))),
            (f"floor({s})", lambda y: mp.floor(f(y))),
            (f"exp(-{s}/8)", lambda y: mp.exp(-f(y) / 8)),
            (f"sqrt(abs({s}))", lambda y: mp.sqrt(abs(f(y)))),
            (f"log(1/2 + max({s}, 0))", lambda y: mp.log(0.5 + max(f(y), 0))),
        ]
    )


def sign(value):
    return 0 if abs(value) < 1e-25 else int(mp.sign(value))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_a_shape_holds_on_a_grid(seed):
    draw, monotone = random.Random(seed), 0
    for _ in range(70):
        text, function = drawn(draw, draw.choice([1, 2, 2, 3]))
        low, high = draw.choice([(-oo, oo), (S(0), oo), (S(-1), S(2)), (-oo, S(1))])
        shape = shape_of(formula_of(read_utility(text)), Assumed(), low, high)
        if shape is None:
            continue
        with mp.workdps(60):
            points = [mp.mpf(k) / 4 for k in range(-20, 21) if low <= S(k) / 4 <= high]
            values = list(map(function, points))
            assert {sign(value) for value in values} <= shape.signs | {0}, text
            assert 0 in shape.signs or all(values), text
            assert {sign(after - before) for before, after in pairwise(values)} <= shape.slopes | {0}, text
            if not shape.bound.has(UNKNOWN):
                bound = sympy.lambdify(X, shape.bound, "mpmath")
                assert all(sign(bound(y) - abs(value)) >= 0 for y, value in zip(points, values, strict=True)), text
        monotone += shape.rises != shape.falls
    assert monotone >= 10


@pytest.mark.parametrize(
    ("utility", "low", "direction"),
    [
        ("x^3 + x^2 + x", -oo, "rises"),
        ("x^3 - x/1000000", -oo, None),
        ("x - max(x, 0)/2", -oo, "rises"),
        ("x + (x == 1/3)/10^9", -oo, None),
        ("x - (x > 1000000)/10^9", -oo, None),
        ("x/(1 + x)", S(0), "rises"),
        ("x/(1 + x)", S(-2), None),
        ("-1/x", -oo, None),
        ("1/sqrt(1 + x)", S(0), "falls"),
        ("log(x)", S(0), None),
        ("log(x)", S(1), "rises"),
        (lambda y: y**3 + 1, -oo, "rises"),
        (sympy.tanh, -oo, "rises"),
        (sympy.sin, -oo, None),
        (sympy.Piecewise((a, a < 0), (a**2 + 1, True)), -oo, "rises"),
        (sympy.Piecewise((a, a < 1), (a - 1, True)), -oo, None),
        # sympy has already made this x, which it is only from 0 up.
        (abs(sympy.Symbol("x", positive=True)), -oo, None),
        (abs(sympy.Symbol("x", positive=True)), S(0), "rises"),
    ],
)
def test_directions(utility, low, direction):
    shape = shape_of(formula_of(read_utility(utility)), Assumed(), low)
    assert (shape and ("rises" if shape.rises else "falls" if shape.falls else None)) == direction


@pytest.mark.parametrize(("square", "rises"), [(0, True), (1, True), (2, False)])
def test_a_cubic_with_a_symbol_rises_if_its_slope_has_no_two_roots(square, rises):
    assert shape_of(X**3 + square * a * X**2 + a**2 * X, Assumed()).rises == rises


def test_no_sign_that_occurs_is_ruled_out():
    draw, parts, narrowed = random.Random(1), [a, b, c, a * b, a - b, b - c, a + c - 1, a**2 - b, a * (b - c)], 0
    grid = [dict(zip((a, b, c), map(S, point), strict=True)) for point in product((-2, -1, 0, 1, 3), repeat=3)]
    for _ in range(25):
        conditions = [Condition(draw.choice(parts).expand(), draw.choice(list(ALLOWED))) for _ in range(3)]
        inside = [p for p in grid if all(sympy.Rel(e.xreplace(p), 0, relation) for e, relation in conditions)]
        if not inside:
            continue
        domain = Assumed(conditions)
        for _ in range(6):
            first, second = draw.sample(parts, 2)
            expression = draw.choice([first, first - second, (first * second).expand(), first / (1 + second**2)])
            assert {sympy.sign(expression.xreplace(p)) for p in inside} <= domain.signs(expression)
            narrowed += len(domain.signs(expression)) < 3
    assert narrowed >= 20
