"""Numbers, polynomials and tables as text, LaTeX, HTML and CSV."""

import copy
import csv
import io
import json
import pickle
import re
from fractions import Fraction

import gmpy2
import pandas
import pytest
import sympy
from html_page import Page
from hypothesis import given
from hypothesis import strategies as st

from exactbandit.base.errors import InputError
from exactbandit.base.exact import Exact
from exactbandit.base.expressions import read_scalar
from exactbandit.base.numbers import read_rational
from exactbandit.base.symbols import to_sympy
from exactbandit.display.decimals import decimal
from exactbandit.display.entries import plain
from exactbandit.display.latex import math
from exactbandit.display.table import Table

a, b, xi = sympy.symbols("alpha beta xi")
LONG = Exact(Fraction(1, 2) + Fraction(1, 10**500)) ** 10
HOSTILE = r'[a]_ % & # $x$ ^ ~ \input{x} \(y\) <b> "q" | -- α ≥ β ≤ Δₙ Mⁿ Erdős 中 ½' + "\n\n\x1b*"


def test_exact_is_a_fraction_that_other_libraries_take():
    value = Exact(631, 1000)
    assert value == Fraction(631, 1000) == sympy.Rational(631, 1000) == value == gmpy2.mpq(value)
    assert hash(value) == hash(Fraction(631, 1000)) and value < sympy.Rational(2, 3)
    assert sympy.sympify(value).is_Rational and (a * value).coeff(a) == (value * a).coeff(a) == value
    assert str(1 - value) == repr(Fraction(1) - value) == "369/1000" and value * 0.5 == 0.3155
    assert f"{value} {value:>9} {value:.2f} {value:.1%}" == "631/1000  631/1000 0.63 63.1%"
    assert f"{Exact(1, 3):.200f}" == "0." + "3" * 200 and f"{Exact(1, 2):g}" == "0.5"


def test_five_thousand_digits():
    assert read_rational(str(LONG), "x") == read_rational(f"{LONG}", "x") == LONG == sympy.sympify(LONG)
    assert pickle.loads(pickle.dumps(LONG)) == copy.deepcopy(LONG) == LONG
    assert re.sub(r"\\:|\\allowbreak|\s", "", LONG.latex()) == str(LONG)
    assert LONG.decimal(7) == "0.0009765625" and (LONG - Fraction(1, 1024)).decimal(3) == "1.95e-502"
    summary, _, rest = LONG._repr_html_().partition("</summary>")
    assert len(summary) < 200 and str(LONG) in rest and LONG._repr_latex_() is None
    assert str(LONG) in math(to_sympy(LONG) * a + 1).text and str(LONG) in Table(["v"], [[LONG]]).csv()


@given(st.fractions(), st.integers(1, 30))
def test_decimals_are_rounded_to_nearest(q, digits):
    assert abs(Fraction(Exact(q).decimal(digits)) - q) <= abs(q) * 5 / 10**digits


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        (a**2 / 2 + b**2 / 2 - a * b, r"\frac{1}{2} \alpha^{2} - \alpha \beta + \frac{1}{2} \beta^{2}"),
        (a - 1, r"\alpha - 1"),
        (xi * (1 - b) ** 2 >= a, r"\xi (1 - \beta)^{2} \geq \alpha"),
        (-a / (1 - b), r"-\frac{\alpha}{1 - \beta}"),
        (3 * 2**a, r"3 \cdot 2^{\alpha}"),
        (sympy.exp(-a) * sympy.sqrt(2), r"\sqrt{2} e^{-\alpha}"),
        (sympy.Symbol("xi_1") ** sympy.Rational(1, 3), r"\xi_{1}^{1/3}"),
        (sympy.Symbol(r"\input{x}%"), r"\text{\textbackslash{}input\{x\}\%}"),
    ],
)
def test_latex_of_expressions(value, latex):
    assert math(value).latex == latex


def grow(parts):
    pairs = st.tuples(parts, parts)
    powers = st.tuples(parts, st.sampled_from([2, -1, -2, sympy.Rational(2, 3), -sympy.S.Half, b, -b]))
    return st.one_of(
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        powers.map(lambda p: (p[0] ** 2 + a) ** p[1]),
        parts.map(lambda p: sympy.log(p**2 + b)),
    )


@given(st.recursive(st.sampled_from([a, b, sympy.Rational(-3, 2), sympy.Integer(5)]), grow, max_leaves=7))
def test_the_text_of_an_expression_has_its_value(value):
    point = {a: 0.3, b: 0.8}
    assert float(to_sympy(read_scalar(math(value).text, "x")).subs(point)) == pytest.approx(float(value.subs(point)))


def test_text_stays_text_in_html():
    page = Page(Table([HOSTILE], [[HOSTILE], [a < b]], caption=HOSTILE)._repr_html_())
    assert "b" not in page.tags and "".join(page.visible).count(HOSTILE) == 3
    # MathJax looks for its delimiters within one run of text.
    assert [text for text in page.visible if re.search(r"\$.*\$|\\\(", text)] == [r"\(\alpha < \beta\)"]


def test_text_stays_text_in_csv():
    cells = ["=1+1", "@x", "+A1", " -A1", "\t=1", -a, -3, Fraction(-1, 2), "-1.5e-3", 'a,"b"']
    rows = list(csv.reader(Table(["=h"], [[cell] for cell in cells]).csv().splitlines()))
    expected = ["'=h", "'=1+1", "'@x", "'+A1", "' -A1", "' =1", "'-alpha", "-3", "-1/2", "-1.5e-3", 'a,"b"']
    assert rows == [[field] for field in expected]


def test_a_long_table_shows_a_summary():
    table = Table(["k", "square"], [[k, k * k] for k in range(3000)])
    html = table._repr_html_()
    assert html.count("<tr>") == 21 and "2,980 more rows" in html and str(2999**2) in html
    assert len(repr(table).splitlines()) == 23 and len(str(table).splitlines()) == 3002


def test_a_ragged_table_is_refused():
    with pytest.raises(InputError, match=r"rows\[1\]: expected 1 cells, got 2"):
        Table(["a"], [[1], [1, 2]])


def noted():
    rows = [[k, q, decimal(q), decimal(1 - q)] for k, q in enumerate([Exact(1, 3), Exact(1, 8)])]
    return Table(["k", "value", "decimal", "decimal"], rows, "Values", notes=[("Where ", a >= b, "."), "At n = 3."])


def test_notes_go_into_every_form():
    table = noted()
    for text in str(table), repr(table), table.csv(), json.dumps(table.json()), plain(table):
        assert "Where alpha >= beta." in text and "At n = 3." in text
    forms = table.latex(), table.latex(bare=True), table.latex(caption="Mine"), table.body(), table.decimals().latex()
    for text in *forms, table._repr_html_(), table._repr_latex_():
        assert r"\alpha \geq \beta" in text and "At n = 3." in text
    assert list(pandas.read_csv(io.StringIO(table.csv()))["value"]) == ["1/3", "1/8"]


def test_pandas_reads_a_table_with_its_exact_numbers():
    frame = pandas.DataFrame(noted())
    assert list(frame.columns) == ["k", "value", "decimal", "decimal 2"]
    assert frame["value"].sum() == Fraction(11, 24) and frame["k"].dtype.kind == "i"
    assert list(frame["decimal 2"]) == [0.666667, 0.875]


def test_decimals_replace_fractions_and_are_rounded_once():
    assert noted().decimals(9).rows == [[0, "0.333333333", "0.666666667"], [1, "0.125", "0.875"]]
    table = Table(["v"], [[decimal(Exact(12344999, 10**8))], [sympy.log(2)], [a / 3]])
    assert [plain(cell) for (cell,) in table.decimals(4).rows] == ["0.1234", "0.6931", "1/3*alpha"]
    assert r"{3.33 \times 10^{-21}}" in Table(["v"], [[Exact(1, 3 * 10**20)]]).latex(decimals=3)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ((Exact(3, 5), Exact(2, 5)), "(3/5, 2/5)"),
        (("at ", Exact(3, 5)), "at 3/5"),
        ([(1, 1), (2, 3)], "((1, 1), (2, 3))"),
        ({"X": gmpy2.mpq(1, 2)}, "{X: 1/2}"),
        (frozenset({1, 0}), "{0, 1}"),
        (True, "True"),
        (None, ""),
        (0.25, "0.25"),
        (sympy.Interval.Ropen(0, sympy.sqrt(2) / 2) | sympy.FiniteSet(1), "[0, 1/2*sqrt(2)) U {1}"),
    ],
)
def test_the_text_of_a_cell(cell, text):
    assert plain(cell) == text


def test_a_row_that_is_a_dict_is_read_by_heading():
    table = Table(["n", "value"], [{"value": Exact(1, 3), "n": 2}])
    assert table.rows == Table(table.columns, table).rows == [[2, Exact(1, 3)]]
    with pytest.raises(InputError, match=r'rows\[0\]: has no entry for the column "value"'):
        Table(["n", "value"], [{"n": 2, "valeu": 1}])


def test_a_root_and_a_product_of_names_need_no_key():
    x, rate, long = sympy.symbols("x rate rate_of_X")
    assert math(x * rate).latex == r"rate \cdot x" and r" \cdot x" in math(x * long).latex
    assert math(2 * x * sympy.Symbol("alpha")).latex == r"2 \alpha x"
    least, second = (math(sympy.CRootOf(x**3 - 3 * x + 1, place)).latex for place in (0, 1))
    assert re.findall(r"\\text\{(\w+)", least) == ["least", "real", "root", "of"]
    assert " ".join(re.findall(r"\\text\{(\w+)", second)) == "real root 2 from the left of"
