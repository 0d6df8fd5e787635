"""Remark 4.4: maximising every P(S_n ≥ k) is the same as maximising E φ(x + S_n) for every nondecreasing φ."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from common import PHI, Page, cells, equal, on, require, script, where

import exactbandit as eb


@cache
def mixed(tails: Sequence[Any]) -> Any:
    """φ(x) + Σ (φ(x + k) − φ(x + k − 1)) · tails[k − 1]."""
    return PHI[0] + sum((PHI[k] - PHI[k - 1]) * tail for k, tail in enumerate(tails, 1))


@script("Remark 4.4: thresholds and monotone utilities", horizon=(4, 1, 8))
def main(page: Page, horizon: int) -> None:
    for n in range(1, horizon + 1):
        thresholds = [eb.at_least(k) for k in range(1, n + 1)]
        for s in range(n + 1):
            require(equal(PHI[s], mixed(tuple(step(s) for step in thresholds))), f"The identity fails at S_n = {s}.")
        W = eb.value(eb.Feldman(), eb.likeliest, n, PHI)
        tails = [eb.value(eb.Feldman(), eb.likeliest, n, step) for step in thresholds]
        for cell in cells(n):
            mix = mixed(tuple(on(tail, cell) for tail in tails))
            require(equal(on(W, cell), mix), f"The identity fails {where(n, cell)}.")

    page.say(r"""The identity $φ(x + S_n) = φ(x) + Σ_{k=1}^n (φ(x + k) − φ(x + k − 1)) 𝟙\{S_n ≥ k\}$ is verified for
        symbolic $φ$ at each value of $S_n$, so it holds in expectation under every strategy. For $M^n$ the expectations
        are also compared, as polynomials on each cell. If $φ$ is nondecreasing no step is negative, so a strategy that
        maximises every $P(S_n ≥ k)$ maximises $E[φ(x + S_n)]$. Conversely, each indicator is a nondecreasing
        utility.""")
    page.conclude(
        "Remark 4.4",
        "proved",
        f"""A strategy maximises every $P(S_n ≥ k)$ if and only if it maximises $E[φ(x + S_n)]$ for every nondecreasing
        $φ$, for $n ≤ {horizon}$ and all $α$, $β$, $ξ$ and $x$.""",
    )


if __name__ == "__main__":
    main()
