"""The sentences that say what a formula is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..base.symbols import to_sympy
from ..formulas.domain import Domain
from ..formulas.origin import Asked, Computed, Described, Differentiated, Given, Origin, Restricted
from .entries import Cell, joined, parts
from .latex import Math
from .notation import V, W, formula
from .notes import about, domain_note, feldman_note

_LETTERS = {"Delta": Math(r"\Delta", "Delta")} | {"V": V, "W": W, "D": Math("D", "D")}
_SIGNS = {"+": " + ", "-": " - ", "*": Math(r" \cdot ", "*"), "/": "/"}
_OPENINGS = "pulling X first over pulling Y first, when the likeliest arm is pulled afterwards"


def described(asked: Asked) -> list[Cell]:
    """What a question's answer is, as the rest of a sentence about its letter, and then its problem."""
    meaning: Cell = {
        "V": " is the greatest expected value of the objective over all strategies.",
        "W": " is the expected value of the objective under the strategy.",
        "Delta": f" is the gain from {_OPENINGS}.",
        "D": (f" is the gain from {_OPENINGS}, with the weights ", asked.weights, " in place of the prior."),
    }[asked.letter]
    sentences = about(asked.problem, strategy=asked.letter == "W")
    if asked.problem.domain:
        sentences.pop()  # the formula's own domain follows
    if asked.letter == "D":
        first, second = asked.problem.bandit.hypotheses[0]  # type: ignore[attr-defined]
        sentences[0] = feldman_note(asked.problem.bandit.payoffs[0], first, second, asked.weights)
    return [tuple(parts(sentence)) for sentence in (meaning, *sentences)]


def _sources(origin: Origin) -> Iterator[Asked | Described]:
    if isinstance(origin, Asked | Described):
        yield origin
    elif isinstance(origin, Computed):
        yield from _sources(origin.left)
        yield from _sources(origin.right)
    elif isinstance(origin, Differentiated | Restricted):
        yield from _sources(origin.origin)


def _names(origin: Origin) -> dict[Origin, Math]:
    """A letter for each question behind a formula, with a number if two share one."""
    sources = list(dict.fromkeys(_sources(origin)))
    counts, seen = Counter(source.letter for source in sources), Counter[str]()
    names: dict[Origin, Math] = {}
    for source in sources:
        seen[source.letter] += 1
        letter, number = _LETTERS[source.letter], seen[source.letter]
        numbered = Math(f"{letter.latex}_{{{number}}}", f"{letter.text}{number}")
        names[source] = numbered if counts[source.letter] > 1 else letter
    return names


def name(origin: Origin) -> Math:
    """Such as V - W, or W with some of its symbols fixed."""
    names = _names(origin)

    def closed(part: Origin) -> Math:
        compound = isinstance(part, Computed) or (isinstance(part, Given) and not _is_bare(part))
        return formula("(", written(part), ")") if compound else written(part)

    def written(part: Origin) -> Math:
        if isinstance(part, Given):
            return formula(part.scalar)
        if isinstance(part, Differentiated):
            symbol = formula(part.symbol)
            return formula(Math(rf"\partial_{{{symbol.latex}}} ", f"d/d{symbol.text} "), closed(part.origin))
        if isinstance(part, Restricted):
            values = joined((symbol, " = ", value) for symbol, value in part.point.items())
            return formula(closed(part.origin), "(", values, ")")
        if not isinstance(part, Computed):
            return names[part]
        if part.sign == "^":
            power = written(part.right).text
            return formula(closed(part.left), Math(f"^{{{power}}}", f"^{power}"))
        return formula((written if part.sign in "+-" else closed)(part.left), _SIGNS[part.sign], closed(part.right))

    return written(origin)


def _is_bare(given: Given) -> bool:
    value = to_sympy(given.scalar)
    return bool(value.is_Symbol or (value.is_Integer and value >= 0))


def kinds(domain: Domain) -> list[Cell]:
    """What is assumed of symbols beyond inequalities."""
    return [(symbol, f" is {'an integer' if kind == 'integer' else kind}") for symbol, kind in domain.kinds.items()]


def notes(origin: Origin, domain: Domain, grounds: str) -> list[Cell]:
    names = _names(origin)
    found: list[Cell] = [] if origin in names else [("The formula is ", name(origin), ".")]
    said: list[Cell] = []
    for source, letter in names.items():
        assert isinstance(source, Asked | Described)
        meaning, bandit, *question = source.notes if isinstance(source, Described) else described(source)
        found += [(letter, meaning), *([] if [bandit] == said else [bandit]), *question]
        said = [bandit]
    if domain.conditions:
        found.append(domain_note(domain.conditions))
    if domain.kinds:
        found.append(("Also ", joined(kinds(domain), last=" and "), "."))
    return [*found, grounds] if grounds else found
