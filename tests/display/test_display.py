"""What Jupyter shows for each public object: mathematics or a table, with text as text, and never a flood."""

import inspect
import re
from xml.etree import ElementTree

import pytest
import sympy
from html_page import Page
from IPython.core.formatters import DisplayFormatter
from line_problems import K
from problems import KELLEY, STANDARD
from tex import LAYOUTS, compile_tex, needs_tex, typeset

import exactbandit as eb
from exactbandit.base.shown import Tabular

GOAL = eb.at_least(2)
HOSTILE = r"<img src=x onerror=alert(1)> & $a$ \(b\)"
OWN = eb.Rule(lambda state: 0, name=HOSTILE)
NOT_IN_MATHJAX = r"\\allowbreak|\\ensuremath|\\text\{[^}]*\\_"

OBJECTS = {
    "Feldman": lambda: eb.Feldman(arms=3),
    "Bandit": lambda: KELLEY.with_prior(None),
    "BetaBandit": lambda: eb.BetaBandit([(1, 1), (2, 3)]),
    "at_least": lambda: GOAL,
    "value": lambda: eb.value(STANDARD, eb.myopic, 2, "log(1 + x)"),
    "optimal_value": lambda: eb.optimal_value(eb.Feldman(), 2, "x == 1"),
    "Exact": lambda: eb.Exact(1, 3),
    "Interval": lambda: eb.value(STANDARD, eb.myopic, 2, "log(1 + x)", digits=10),
    "Formula": lambda: eb.value(eb.Feldman("rate_of_X"), eb.myopic, 2, GOAL),
    "piece": lambda: eb.value(eb.Feldman(), eb.myopic, 2, GOAL)[0],
    "piece with long numbers": lambda: eb.value(eb.Feldman("1/10^15", "1/3"), eb.myopic, 2, GOAL)[0],
    "law": lambda: eb.law(STANDARD, eb.myopic, 3),
    "tails": lambda: eb.tails(eb.Feldman(), eb.myopic, 2),
    "optimal_tails": lambda: eb.optimal_tails(STANDARD, 3),
    "posterior": lambda: eb.posterior(eb.Feldman(), [("X", 1)]),
    "compare": lambda: eb.compare(STANDARD, [eb.myopic, eb.thompson], 3, GOAL),
    "all_priors": lambda: eb.all_priors(KELLEY, eb.myopic, 2, eb.total),
    "function of the prior": lambda: eb.all_priors(KELLEY, eb.myopic, 2, eb.total).V,
    "set of priors": lambda: eb.all_priors(KELLEY, eb.myopic, 2, eb.total).not_optimal,
    "optimal_policy": lambda: eb.optimal_policy(STANDARD, 3, GOAL),
    "decision": lambda: eb.optimal_policy(STANDARD, 3, GOAL).decision(),
    "condition_I": lambda: eb.condition_I(eb.Feldman(), 2, sympy.Function("phi")),
    "delta": lambda: eb.delta(eb.Feldman(), 2, GOAL),
    "weighted_delta": lambda: eb.weighted_delta(STANDARD, 2, GOAL, (3, 2)),
    "to_prism": lambda: eb.to_prism(STANDARD, 2, GOAL),
    "prove": lambda: eb.prove(eb.Feldman(), 3),
    "refutation": lambda: eb.prove(STANDARD, 2, utility="x == 1"),
    "Witness": lambda: eb.prove(STANDARD, 2, utility="x == 1").witness,
    "outcome_tree": lambda: eb.outcome_tree(STANDARD, eb.thompson, 2),
    "discounted": lambda: eb.discounted("9/10"),
    "break_even": lambda: eb.break_even([1, 2], [1, 2], 3),
    "gittins_index": lambda: eb.gittins_index([1, 2], 1, "1/2"),
    "where_optimal": lambda: eb.where_optimal(K, eb.myopic, 3, eb.total),
    "map": lambda: eb.where_optimal(eb.Feldman(prior="1/2"), eb.play_the_winner, 3, GOAL),
    "worst_case": lambda: eb.worst_case(eb.Feldman(prior="1/2"), eb.play_the_winner, 3, eb.total, digits=2),
    "worst_regret": lambda: eb.worst_regret(STANDARD, eb.myopic, 2, digits=2),
    "operating_characteristics": lambda: eb.operating_characteristics(STANDARD, [eb.thompson], 4, [["0.3", "0.5"]]),
    "comparison with long fractions": lambda: eb.compare(STANDARD, [eb.myopic, eb.thompson], 8, eb.total),
    "Table": lambda: eb.Table(["n", "value"], [[1, sympy.Min(eb.alpha, eb.beta)]]),
    "Math": lambda: eb.Math(r"\alpha", "alpha"),
    # The public constants: strategies, symbols and the total.
    **{
        name: lambda constant=constant: constant
        for name in eb.__all__
        if not inspect.isclass(constant := getattr(eb, name)) and not inspect.isfunction(constant)
    },
}
SHOWN_ELSEWHERE = {"check", "load_policy", "plot_priors", "plot_regions", "plot_tails"}
PLAIN_DATA = {"cell_points", "document", "escape", "typeset"}

WITH_TEXT = {
    "table": lambda: eb.Table([HOSTILE], [[HOSTILE]], HOSTILE),
    "folded rows": lambda: eb.Table(["text"], [["a"]] * 50 + [[HOSTILE]]),
    "strategy": lambda: OWN,
    "law": lambda: eb.law(STANDARD, OWN, 2),
    "comparison": lambda: eb.compare(STANDARD, {HOSTILE: eb.myopic}, 2, GOAL),
    "all priors": lambda: eb.all_priors(KELLEY, OWN, 2, GOAL),
    "refutation": lambda: eb.prove(STANDARD, 2, OWN),
    "proof without a certificate": lambda: eb.prove(STANDARD, 2, OWN, "log(1 + x)"),
}

LARGE = {
    "number": lambda: eb.Exact(3**9000, 7**5000),
    "interval": lambda: eb.value(STANDARD, eb.myopic, 1, "log(1 + x)", digits=5000),
    "formula": lambda: eb.value(eb.Feldman(), eb.myopic, 14, eb.at_least(7)),
    "formula with many cells": lambda: eb.value(eb.Feldman(), eb.myopic, 18, eb.at_least(9)),
    "polynomial": lambda: eb.value(eb.Feldman(), eb.play_the_winner, 30, eb.at_least(15)),
    "piece": lambda: eb.value(eb.Feldman(), eb.play_the_winner, 30, eb.at_least(15))[0],
    "table": lambda: eb.Table(["k", "value"], [[k, eb.Exact(3**300 + k, 7**200)] for k in range(2000)]),
    "law": lambda: eb.law(STANDARD, eb.myopic, 100),
    "policy": lambda: eb.optimal_policy(STANDARD, 20, eb.total),
    "proof": lambda: eb.prove(eb.Feldman(), 10),
}


def each(cases):
    return pytest.mark.parametrize("make", cases.values(), ids=cases.keys())


def displayed(thing):
    """{MIME type: content}, as a notebook gets it."""
    return DisplayFormatter().format(thing)[0]


def test_every_public_function_has_a_case():
    functions = {name for name in eb.__all__ if inspect.isfunction(getattr(eb, name))}
    assert functions <= OBJECTS.keys() | SHOWN_ELSEWHERE | PLAIN_DATA


@pytest.fixture(scope="module")
def results():
    return {name: make() for name, make in OBJECTS.items()}


IN_EACH_LAYOUT = pytest.mark.parametrize(
    "layout", [name if name == "two columns" else pytest.param(name, marks=pytest.mark.slow) for name in LAYOUTS]
)


@needs_tex
@IN_EACH_LAYOUT
def test_every_table_fits(layout, results, tmp_path):
    tables = [result for result in results.values() if isinstance(result, Tabular)]
    if layout == "beamer":
        # A bare tabular does not break, so only short ones go on a slide.
        short = [result for result in tables if len(result.csv()) < 750 and len(result.table().rows) < 8]
        fragments = [result.latex(bare=True, decimals=4) for result in short]
    else:
        fragments = [result.latex() + r"\clearpage" for result in tables]
    formula = eb.value(eb.Feldman(prior="1/2"), eb.myopic, 3, GOAL)
    fragments += [formula.latex(form=form) for form in ("cases", "inline")]
    assert len(fragments) > 20
    typeset(fragments, layout, tmp_path)


@needs_tex
@IN_EACH_LAYOUT
def test_every_result_can_be_a_cell(layout, results, tmp_path):
    cells = {name: result for name, result in results.items() if name not in ("to_prism", "outcome_tree")}
    tables = [eb.Table(["what", "value"], [[name, result]]) for name, result in cells.items()]
    for table in tables:
        assert " at 0x" not in table.csv() and Page(table._repr_html_()).visible
    if layout != "beamer":
        tables.append(eb.Table(["value"], [[eb.value(eb.Feldman(), eb.myopic, n, eb.at_least(3))] for n in (4, 9)]))
    ending = "" if layout == "beamer" else r"\clearpage"
    typeset([table.latex(bare=layout == "beamer") + ending for table in tables], layout, tmp_path)


def test_operating_characteristics_of_two_arms_are_one_tabular(results):
    assert results["operating_characteristics"].latex().count(r"\begin{tabular}") == 1


@needs_tex
def test_a_notebook_exports_to_latex(results, tmp_path):
    """nbconvert takes an output's LaTeX in place of its HTML, under a preamble that has these packages."""
    exported = {name: displayed(result).get("text/latex") for name, result in results.items()}
    mathematical = [name for name, result in results.items() if isinstance(result, Tabular | eb.Proof | eb.Table)]
    assert all("$" in exported[name] for name in [*mathematical, "piece", "set of priors", "Math"])
    body = "\n\n".join(filter(None, exported.values()))
    compile_tex(eb.document(body, packages="amsmath,amssymb,array,booktabs,longtable"), tmp_path)


@pytest.mark.parametrize("name", OBJECTS)
def test_displays_as_mathematics_or_a_table(name, results):
    forms = displayed(results[name])
    assert " at 0x" not in forms.pop("text/plain") and forms
    if "text/html" in forms:
        forms.pop("text/latex", None)  # which is then for export alone, and is compiled below
    for kind, content in forms.items():
        assert not re.search(NOT_IN_MATHJAX, content)
        if kind == "image/svg+xml":
            assert ElementTree.fromstring(content).findall("{*}text")
        elif kind == "text/latex":
            assert content.count("$") % 2 == 0 and content.count("{") == content.count("}")
        else:
            runs = Page(content).visible
            assert runs and all(run.count(r"\(") == run.count(r"\)") for run in runs)


@each(WITH_TEXT)
def test_users_text_stays_text(make):
    page = Page(displayed(make())["text/html"])
    assert "img" not in page.tags and HOSTILE in "".join(page.visible + page.hidden)
    # MathJax looks for a pair of delimiters within one run, and skips the <pre> of a fold.
    assert not any("$a$" in run or r"\(b\)" in run for run in page.visible)


@each(LARGE)
def test_a_large_result_shows_a_summary(make):
    forms = displayed(make())
    assert len(forms["text/plain"]) < 10_000
    assert len(forms.get("text/latex", "")) < (20_000 if "text/html" in forms else 2000)
    assert len("".join(Page(forms.get("text/html", "")).visible)) < 2000
    assert sum(map(len, forms.values())) < 300_000


def test_a_long_number_in_a_table_shows_its_decimal_and_keeps_its_digits():
    number = eb.Exact(10**40 + 1, 3 * 10**40)
    page = Page(displayed(eb.Table(["value"], [[number]]))["text/html"])
    assert (page.visible, page.hidden) == (["value", "≈ 0.3333333333"], [str(number)])


def test_a_fraction_has_no_idle_brackets():
    shown = displayed(eb.posterior(eb.Feldman(), [("X", 1)]))["text/html"]
    assert r"\frac{\alpha \xi}{\alpha \xi + \beta {(1 - \xi)}}" in shown


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        ("value", [], "columns: expected a list, got str"),
        (["value"], [1, 2], r"rows\[0\]: expected a list, got int"),
        (["value"], [[object()]], "cell: expected text, a number or mathematics, got object"),
    ],
)
def test_a_table_that_cannot_be_shown_says_why(columns, rows, message):
    with pytest.raises(eb.InputError, match=message):
        str(eb.Table(columns, rows))


def test_a_long_report_is_short_as_a_repr_and_whole_in_print():
    report = eb.all_priors(STANDARD, eb.myopic, 12, eb.total)
    assert repr(report).count("\n") < 30 < len(report.table().rows) < str(report).count("\n")
