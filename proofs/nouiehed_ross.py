"""The conjecture of Nouiehed and Ross for two arms (Corollary 4.3): myopic play maximises P(S_n ≥ k)."""

from common import Page, script

import exactbandit as eb


@script("Corollary 4.3: the conjecture of Nouiehed and Ross", horizon=(12, 1, None))
def main(page: Page, horizon: int) -> None:
    page.say("""The paper's $M^n$ pulls $X$ if and only if the posterior is at least $1/2$. Myopic play pulls the arm
        with the greater expected next payoff. The two agree if $α > β$. Each has a certificate, which comes from
        enumerating the outcome tree cell by cell in exact integers, and does not rest on Theorem 4.1.""")
    page.certify(eb.prove(eb.Feldman(assume="alpha >= beta"), horizon, eb.likeliest), "_M")
    page.conclude(
        "Corollary 4.3", "proved", f"$M^n$ maximises $P(S_n ≥ k)$, for $k ≤ n ≤ {horizon}$, all $α ≥ β$ and all $ξ$."
    )

    proof = page.certify(eb.prove(eb.Feldman(), horizon, eb.myopic))
    page.conclude(
        "Nouiehed–Ross, two arms",
        "proved",
        f"Myopic play, with any tie rule, maximises $P(S_n ≥ k)$, for $k ≤ n ≤ {horizon}$ and all $α$, $β$ and $ξ$.",
    )
    page.say("""For $α > β$, an obligation says that on one cell, under $H_1$, pulling $X$ first is no worse than
        pulling $Y$ first. It is met when the difference has no negative coefficient in $(β, α − β, 1 − α)$. Then the
        gain from $X$ is nondecreasing in the weight of $H_1$ and zero at even odds, so the myopic pull attains the
        Bellman maximum. The checker's own statement follows, with its counts and the first obligations.""")
    page.latex.append(r"\medskip" + "\n" + proof.latex())


if __name__ == "__main__":
    main()
