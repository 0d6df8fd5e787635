"""An outcome tree as indented text, as a diagram, and as pictures that fit a page."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ..base.errors import LimitError
from ..base.exact import Exact
from ..model.arm_names import arm_name
from ..model.model import Model
from ..questions.outcome_tree import Node, OutcomeTree
from .decimals import approximately
from .diagram import SMALL, Box, Diagram, Label
from .documents import finished
from .figures import TINTS
from .model_tables import outcome_words
from .text import escape
from .widths import text_width

_ROW = 2.6
_PAD = 0.4
_SHORT = 8
_LISTED_HYPOTHESES = 4


def tikz(tree: OutcomeTree, standalone: bool) -> str:
    return finished("\n\\par\\bigskip\n".join(_pictures(tree)), standalone)


def _pictures(tree: OutcomeTree) -> Iterator[str]:
    depth = len(tree.leaves[0].history) - len(tree.root.history)
    while not (part := diagram(OutcomeTree(tree.bandit, _first_pulls(tree.root, depth)))).fits_a_page():
        if depth <= 1:
            raise LimitError("tikz: one pull of this tree is too large for a page; save tree.plot() instead")
        depth -= 1
    picture = part.tikz()
    if history := ", ".join(outcome_words(tree.bandit, *pull) for pull in tree.root.history):
        picture = rf"{{\raggedright\noindent After {escape(history)}:\par}}\nopagebreak" + f"\n{picture}"
    yield picture
    for node in tree:
        if node.children and len(node.history) == len(tree.root.history) + depth:
            yield from _pictures(OutcomeTree(tree.bandit, node))


def lines(tree: OutcomeTree) -> str:
    rows = []
    for node in tree:
        step = f"{_outcome(tree.bandit, node)}: " if node.history else ""
        end = f"total {_number(node.total)}, probability {_number(node.probability)}"
        action = f"pull {_pull(tree.bandit, node)}" if node.arms else end
        rows.append(f"{'  ' * len(node.history)}{step}{_belief(tree.bandit, node)}, {action}")
    return "\n".join(rows)


def _pull(bandit: Model, node: Node) -> str:
    names = {arm_name(arm, bandit.arms): chance for arm, chance in node.arms.items()}
    return " or ".join(name if chance == 1 else f"{name} ({_number(chance)})" for name, chance in names.items())


def _outcome(bandit: Model, node: Node, named: bool = True) -> str:
    return outcome_words(bandit, *node.history[-1], named)


def _belief(bandit: Model, node: Node) -> str:
    posterior = node.posterior
    if bandit.shapes:
        return " ".join(f"({', '.join(map(_number, p))})" if isinstance(p, tuple) else _number(p) for p in posterior)
    if len(posterior) == 2:
        return f"ξ = {_number(posterior[0])}".replace("= ≈", "≈ ")
    if len(posterior) <= _LISTED_HYPOTHESES:
        return f"({', '.join(map(_number, posterior))})"
    return f"H{posterior.index(max(posterior)) + 1}: {_number(max(posterior))}"


def diagram(tree: OutcomeTree) -> Diagram:
    """Time runs to the right. A box is a pull; a branch has its outcome above and its posterior below."""
    leaves = tree.leaves
    rows = {node.history: _ROW * (row + 1) + 0.3 for row, node in enumerate(leaves)}
    for node in reversed(list(tree)):
        if node.children:
            rows[node.history] = (rows[node.children[0].history] + rows[node.children[-1].history]) / 2
    drawn = Diagram(0, _ROW * (len(leaves) + 0.7))
    start = "now" if tree.root.history else "prior"
    x, level = 0.0, [(tree.root, start, rows[tree.root.history])]  # each with its outcome and its parent's row
    while level:
        texts = [(outcome, _belief(tree.bandit, node)) for node, outcome, _ in level]
        end = x + SMALL * max(text_width(text) for pair in texts for text in pair) + 3 * _PAD
        width = max(text_width(_pull(tree.bandit, node)) for node, _, _ in level) + 2 * _PAD
        for (node, _, parent), (outcome, belief) in zip(level, texts, strict=True):
            y = rows[node.history]
            drawn.lines.append([(x, parent), (x, y), (end + width + _PAD if node.arms else end, y)])
            drawn.labels.append(Label(x + _PAD, y - 0.5, outcome, small=True))
            drawn.labels.append(Label(x + _PAD, y + 0.66, belief, small=True))
            if node.arms:
                tint = TINTS[next(iter(node.arms)) % len(TINTS)] if len(node.arms) == 1 else "#FFFFFF"
                drawn.boxes.append(Box(end, y, width, tint))
                drawn.labels.append(Label(end + width / 2, y, _pull(tree.bandit, node), centred=True))
        level = [
            (child, _outcome(tree.bandit, child, named=len(node.arms) > 1), rows[node.history])
            for node, _, _ in level
            for child in node.children
        ]
        x = end + width + _PAD
    exact = all(len(str(leaf.probability)) <= _SHORT for leaf in leaves)
    columns = {
        "total": [_number(leaf.total) for leaf in leaves],
        "probability": [(_number if exact else _decimal)(leaf.probability) for leaf in leaves],
    }
    for heading, column in columns.items():
        drawn.labels.append(Label(x, 0.5, heading, small=True))
        drawn.labels += [Label(x, rows[leaf.history], t) for leaf, t in zip(leaves, column, strict=True)]
        x += max(SMALL * text_width(heading), *map(text_width, column)) + 3 * _PAD
    drawn.width = x - 2 * _PAD
    return drawn


def _first_pulls(node: Node, depth: int) -> Node:
    if depth == 0:
        return replace(node, arms={}, children=[])
    return replace(node, children=[_first_pulls(child, depth - 1) for child in node.children])


def _number(q: Fraction) -> str:
    """A fraction while that is short, and otherwise a decimal."""
    text = str(Exact(q))
    return text if len(text) <= _SHORT else _decimal(q)


def _decimal(q: Fraction) -> str:
    return approximately(q, 4)
