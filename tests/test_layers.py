"""Imports run one way, from each layer to those before it, and the map of the source is true."""

import ast
import graphlib
import re
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "exactbandit"
MAP = (ROOT / "docs/source.md").read_text("utf-8")
LAYERS = re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` \|", MAP)
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path.parent != PACKAGE or not path.name.startswith("__")
}


def statements(node, at_load):
    """The imports in a module, or only those that run as it loads."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child
        for_types = isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"
        if not (for_types or (at_load and isinstance(child, ast.FunctionDef))):
            yield from statements(child, at_load)


def imported(module, at_load):
    path = MODULES[module]
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in statements(ast.parse(path.read_text("utf-8")), at_load):
        source = resolve_name("." * node.level + (node.module or ""), package) if hasattr(node, "level") else None
        for alias in node.names:
            name = alias.name if source is None else f"{source}.{alias.name}"
            yield from [found for found in (name, source) if found in MODULES][:1]


def layer(module):
    return module.split(".")[1]


def test_the_map_lists_every_layer():
    assert sorted(LAYERS) == sorted({layer(module) for module in MODULES})


@pytest.mark.parametrize("own", LAYERS)
def test_a_layer_imports_only_earlier_ones(own):
    earlier = set(LAYERS[: LAYERS.index(own) + 1])
    if LAYERS.index(own) < LAYERS.index("proving"):
        earlier.discard("checker")  # so that no engine can lean on it
    for module in (module for module in MODULES if layer(module) == own):
        assert {layer(other) for other in imported(module, at_load=True)} <= earlier, module
        # An object may fetch its own table or picture when it is asked to show itself.
        on_request = set() if own == "checker" else {"display"}
        assert {layer(other) for other in imported(module, at_load=False)} <= earlier | on_request, module


def test_there_is_no_import_circle():
    graph = {module: set(imported(module, at_load=True)) for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_two_files_share_a_name():
    names = Counter(path.name for path in MODULES.values() if path.name != "__init__.py")
    assert [name for name, count in names.items() if count > 1] == []
