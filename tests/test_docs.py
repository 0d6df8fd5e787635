"""The reference matches the package, and every link or file name in the docs, notebooks and source leads somewhere."""

import inspect
import json
import re
from pathlib import Path

import pytest

import exactbandit as eb

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("proofs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
)
FIRST_COLUMNS = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/api.md").read_text(encoding="utf-8"))
ENTRIES = dict(re.findall(r"`(\w+)(\(.*?\))?`", " ".join(FIRST_COLUMNS)))


def prose(page):
    """A page's Markdown, without its blocks of code."""
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] != "code")
    return re.sub(r"(?ms)^```.*?^```", "", text)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def signature(function):
    """As the reference writes it: no types, a strategy by its name, and no long default."""
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    text = re.sub(r"<strategy: (\w+)>", r"\1", str(inspect.Signature(parameters)))
    return re.sub(r"'[^' ]{20,}'", "...", text)


def test_the_reference_lists_exactly_the_public_names():
    assert sorted(ENTRIES) == sorted(eb.__all__)


def test_the_reference_has_the_true_signatures():
    functions = {name for name in eb.__all__ if inspect.isfunction(getattr(eb, name))}
    written = {name: text for name, text in ENTRIES.items() if text or name in functions}
    assert written == {name: signature(getattr(eb, name)) for name in written}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "code", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_files_that_pages_and_comments_name_exist():
    folders = "exactbandit", "proofs", "benchmarks"
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    files = [f"/{path.relative_to(ROOT).as_posix()}" for path in [*sources, *PAGES, *ROOT.glob("tests/**/*.py")]]
    named = {
        (page.name, name)
        for page in [*sources, *PAGES]
        for name in re.findall(r"\w[\w/-]*\.(?:py|md)\b", prose(page) if page in PAGES else page.read_text("utf-8"))
    }
    assert len(named) > 100
    assert [(page, name) for page, name in named if not any(file.endswith(f"/{name}") for file in files)] == []
