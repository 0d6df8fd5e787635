"""The paper's symbols, and the short formulas that tables and sentences share."""

from .entries import Cell, parts
from .latex import Math


def letter(name: str) -> Math:
    """Mathematics that is typed as it is read."""
    return Math(name, name)


N, K, V, W, LOSS = map(letter, ["n", "k", "V", "W", "V - W"])
TOTAL, FUND = letter("S_n"), letter("u")
ALPHA, BETA, XI = Math(r"\alpha", "alpha"), Math(r"\beta", "beta"), Math(r"\xi", "xi")
PHI = Math(r"\varphi", "phi")


def formula(*pieces: Cell) -> Math:
    """One formula from several cells. Text among them is signs and brackets of our own, such as " >= "."""
    shown = [part if isinstance(part, Math) else Math(_signs(part), part) for part in parts(pieces)]
    return Math("".join(part.latex for part in shown), "".join(part.text for part in shown))


def _signs(text: str) -> str:
    if text == ", ":
        return r",\allowbreak "
    return text.replace(">=", r"\geq").replace("<=", r"\leq").replace(" in ", r" \in ")


def hypothesis(number: int | str) -> Math:
    return Math(f"H_{{{number}}}", f"H{number}" if isinstance(number, int) else f"H_{number}")


def wealth(fund: Cell) -> Math:
    return TOTAL if fund == 0 else formula(fund, " + ", TOTAL)


def tail(k: Cell, fund: Cell = 0) -> Math:
    return formula(Math(r"\mathrm{P}", "P"), "(", wealth(fund), " >= ", k, ")")


def mean(fund: Cell = 0) -> Math:
    return formula(Math(r"\mathrm{E}", "E"), "(", wealth(fund), ")")


def expected_utility(fund: Cell = 0) -> Math:
    return formula(Math(r"\mathrm{E}\,\varphi", "E phi"), "(", wealth(fund), ")")
