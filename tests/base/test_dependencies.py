"""What the package imports is declared, and what is locked is released."""

import ast
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DISTRIBUTIONS = {"flint": "python-flint", "lazy_loader": "lazy-loader", "distributed": "dask"}


def test_every_import_is_declared():
    extras = [requirement for group in PROJECT["optional-dependencies"].values() for requirement in group]
    declared = {re.split(r"[\[>]", requirement)[0] for requirement in PROJECT["dependencies"] + extras}
    imported = set()
    for path in (ROOT / "exactbandit").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    others = imported - sys.stdlib_module_names - {"exactbandit"}
    assert {DISTRIBUTIONS.get(name, name) for name in others} - declared == set()


def test_the_lock_holds_only_releases_from_pypi():
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    assert [p["name"] for p in packages if not re.fullmatch(r"[\d.]+(post\d+)?", p["version"])] == []
    assert {p["source"].get("registry") for p in packages} == {None, "https://pypi.org/simple"}
