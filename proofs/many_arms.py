"""Past the paper: with m arms, one of them good or one of them bad, myopic play maximises P(S_n ≥ k)."""

from common import Page, script

import exactbandit as eb


@script("Many arms", horizon=(7, 1, None), arms=(3, 2, None))
def main(page: Page, horizon: int, arms: int) -> None:
    page.name, page.title = f"many_arms_{arms}", f"The conjecture for {arms} arms"
    page.say(f"""One of {arms} arms wins at rate $α$ and the others at rate $β$, and the prior says which is the odd
        one. With three arms or more, one good arm ($α > β$) and one bad arm ($α < β$) are different problems. One
        certificate covers both. The paper treats two arms only.""")
    proof = page.certify(eb.prove(eb.Feldman(arms=arms), horizon, eb.myopic))
    page.conclude(
        f"Nouiehed–Ross, {arms} arms",
        "proved",
        f"""Myopic play, with any tie rule, maximises $P(S_n ≥ k)$, for $k ≤ n ≤ {horizon}$, all priors, and all $α$ and
        $β$ in either order.""",
    )
    page.latex.append(proof.table().body())


if __name__ == "__main__":
    main()
