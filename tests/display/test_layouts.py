"""Tables compile wherever an author puts them, with no overfull box and nothing under footnote size."""

import re
from fractions import Fraction

import pytest
import sympy
from tex import LAYOUTS, compile_tex, needs_tex, paper, typeset

import exactbandit as eb
from exactbandit.base.limits import MAX_LATEX_CELL_CHARACTERS
from exactbandit.display.documents import fragment
from exactbandit.display.entries import plain
from exactbandit.display.text import has_glyph

a, b, xi, t = sympy.symbols("alpha beta xi t")
LONG = eb.Exact(Fraction(1, 2) + Fraction(1, 10**500)) ** 10
POLYNOMIAL = sympy.Poly((1 + a - 2 * b + xi / 3) ** 9).as_expr()
REGION = sympy.And(a + b >= 1, xi * a**2 * (1 - b) >= (1 - xi) * b**2 * (1 - a))
HOSTILE = r'[a]_ % & # $x$ ^ ~ \input{x} \(y\) <b> "q" | -- α ≥ β ≤ Δₙ Mⁿ Erdős ½' + "\n\n\x1b*"
PAPERS = [layout for layout in LAYOUTS if layout != "beamer"]


def small_tables():
    pieces = [[n, REGION, sympy.expand((a + b - a * b) ** n / 2)] for n in (1, 2)]
    sets = [sympy.Interval.open(sympy.CRootOf(t**5 + t**2 - 1, 0), 1), sympy.Piecewise((a, a > b), (b, True))]
    return [
        eb.Table(["n", "value"], [[1, Fraction(3, 5)], [2, Fraction(589, 500)]], notes=[("At ", a >= b, ".")]),
        eb.Table(["n", "region", "value"], pieces, ("Of ", a, ": " + "ab12" * 16), "t:pieces"),
        eb.Table(["strategy", "value", "gap", "dominates"], [["play the winner", Fraction(3**9, 7**7), 0.25, "a; b"]]),
        eb.Table(["set"], [[value] for value in sets], label="t:alone"),
        eb.Table(["nothing"], []),
    ]


def large_tables():
    odd = [LONG, "ab12" * 16, "W" * 300, HOSTILE, sympy.sympify(LONG) * a, "word " * 400, "", sympy.true, POLYNOMIAL]
    wide = [[n, *(Fraction(k, 101) ** n for k in range(22))] for n in (2, 9)]
    return [
        eb.Table([HOSTILE, "k"], [["[myopic]", k] for k in range(70)], caption=HOSTILE, label=HOSTILE),
        eb.Table(["case", "value"], enumerate(odd)),
        eb.Table(["n", *range(22)], wide, ("Wide, at ", LONG), "t:wide"),
        eb.Table(["n", "square"], [[n, n * n] for n in range(43)], "In blocks", "t:blocks"),
        eb.Table(["n", "square"], [[n, n * n] for n in range(200)], label="t:long"),
    ]


@needs_tex
@pytest.mark.parametrize("layout", PAPERS)
def test_fragments_fit_a_paper(layout, tmp_path):
    fragments = [table.latex() for table in [*small_tables(), *large_tables()]]
    text = typeset([*fragments, fragment(f"The value is ${LONG.latex()}$, as the tables show.")], layout, tmp_path)
    labels = re.findall(r"\\newlabel\{([^}]*)\}\{\{(\d+)\}", (tmp_path / "paper.aux").read_text())
    assert sorted(int(number) for _, number in labels) == [1, 2, 3, 4, 5, 6] and ("t:alone", "2") in labels
    # A label alone gives a number to refer to, and no empty caption.
    assert re.search("Table 2", text) and not re.search("Table [26][:.]", text)


@needs_tex
@pytest.mark.parametrize("layout", ["beamer", "two columns"])
def test_a_bare_tabular_fits_a_slide_and_a_column(layout, tmp_path):
    fragments = [table.latex(bare=True) for table in small_tables()]
    assert not any(re.search(r"\\caption|\\begin\{(long)?table", text) for text in fragments)
    if layout != "beamer":
        fragments = [text.replace("\n", "\n\\begin{table}\\centering\n", 1) + r"\end{table}" for text in fragments]
    assert "589/500" in typeset(fragments, layout, tmp_path)


def test_each_panel_has_the_columns_that_tell_rows_apart():
    rows = [["1/2", name, *range(10**6, 10**6 + 12)] for name in ("myopic", "UCB")]
    tex = eb.Table(["rate", "strategy", *range(12)], rows).latex()
    assert tex.count("1/2 & UCB & ") == tex.count(r"\begin{tabular}") > 1


@needs_tex
@pytest.mark.slow
def test_the_longest_cell_compiles_and_a_longer_one_is_refused(tmp_path):
    terms = sympy.Add(*(sympy.Rational(i, 7) * a**i * b**j for i in range(1, 94) for j in range(1, 85)))
    assert 0.9 * MAX_LATEX_CELL_CHARACTERS < len(plain(terms)) <= MAX_LATEX_CELL_CHARACTERS
    number = eb.Exact(10 ** (MAX_LATEX_CELL_CHARACTERS - 1))
    compile_tex(eb.Table(["value"], [[terms], [number], ["word " * 40_000]]).latex(standalone=True), tmp_path)
    with pytest.raises(eb.LimitError, match="a cell in LaTeX"):
        eb.Table(["value"], [[10 * number]]).latex()


def test_the_packages_named_are_those_used():
    def named(cell, rows=1):
        return eb.Table(["v"], [[cell]] * rows).latex().splitlines()[0].partition(r"\usepackage")[2]

    assert named(1) == "{booktabs}" and named(1, 500) == "{booktabs,longtable}"
    assert named(abs(a)) == "{amsmath,booktabs}" and named("ℝ") == "{amssymb,booktabs}"
    assert named("word " * 30) == "{array,booktabs}"


@pytest.mark.parametrize(("caption", "script"), [("Жадная стратегия", "CYRILLIC"), ("短视策略", "CJK")])
def test_a_script_that_the_fonts_lack_is_refused_or_left_to_the_paper(caption, script):
    table = eb.Table(["n"], [[1]], caption)
    for attempt in table.latex, lambda: table.latex(standalone=True), lambda: eb.document("x", caption):
        with pytest.raises(eb.InputError, match=f"standard fonts have no .*{script}.*unicode=True"):
            attempt()
    assert rf"\caption{{{caption}}}" in table.latex(unicode=True) and caption in table._repr_latex_()


def test_a_bare_tabular_takes_no_label():
    with pytest.raises(eb.InputError, match="your own float"):
        small_tables()[0].latex(bare=True, label="t")


@needs_tex
def test_every_character_that_is_accepted_compiles(tmp_path):
    codes = [*range(0x500), *range(0x1E00, 0x2400), 0xD800, 0xFB01, 0xFDFA, 0xFF3C, 0x1D53C, 0x1F600]
    accepted = list(filter(has_glyph, map(chr, codes)))
    assert {"ő", "ξ", "≤", "𝔼"} <= set(accepted)
    compile_tex(eb.document(r"\raggedright " + eb.escape(" ".join(accepted)), title=HOSTILE), tmp_path)


@needs_tex
@pytest.mark.parametrize(
    ("body", "fault"), [(r"\mbox{%s}" % ("m" * 200), "Overfull"), (r"\scriptsize myopic", "under footnote size")]
)
def test_the_helper_notices_faults(body, fault, tmp_path):
    assert "usepackage" not in paper([fragment(body)], "article")
    with pytest.raises(AssertionError, match=fault):
        typeset([fragment(body)], "article", tmp_path)


@needs_tex
def test_a_saved_document_is_typeset_beside_itself(tmp_path):
    tex = tmp_path / "-my tables.tex"
    tex.write_text(eb.document(eb.law(eb.Feldman("7/10", "2/5", "3/5"), eb.myopic, 3).table().body()))
    assert eb.typeset(str(tex)) == tex.with_suffix(".pdf")
    assert tex.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    tex.write_text(eb.document(r"\nothing"))
    with pytest.raises(RuntimeError, match="Undefined control sequence"):
        eb.typeset(tex)
    for other in tmp_path / "absent.tex", tex.with_suffix(".log"), eb.document("the text, and not its file"):
        with pytest.raises(eb.InputError, match=r"a \.tex file that exists"):
            eb.typeset(other)


@needs_tex
@pytest.mark.parametrize("failing", [r"one\newpage two\newpage\nothing", ""])
def test_a_document_that_gives_no_pdf_leaves_the_earlier_one(tmp_path, failing):
    tex = tmp_path / "50% of a$b~.tex"
    (tmp_path / "part.tex").write_text("from a file beside it")
    (tmp_path / "document.tex").write_text(r"\nothing")
    tex.write_text(eb.document(r"\input{part}"))
    earlier = eb.typeset(tex).read_bytes()
    tex.write_text(eb.document(failing))
    with pytest.raises(RuntimeError, match="no PDF was written"):
        eb.typeset(tex)
    assert tex.with_suffix(".pdf").read_bytes() == earlier
