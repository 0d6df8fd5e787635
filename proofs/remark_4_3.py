"""Remark 4.3: M can be optimal where condition (I) fails, so the converse of Theorem 4.1 needs all funds."""

from common import Page, require, script

import exactbandit as eb


@script("Remark 4.3: optimal without condition (I)", horizon=(3, 3, 12))
def main(page: Page, horizon: int) -> None:
    bandit, phi = eb.Feldman("7/10", "2/5"), [1, 0, 2]
    failing = eb.condition_I(bandit, 2, phi).failing
    priors = eb.all_priors(bandit, eb.likeliest, 2, phi)
    require(failing and "2/3" not in priors.not_optimal and "3/5" in priors.not_optimal, "This is no instance.")
    page.conclude(
        "Remark 4.3",
        "instance",
        f"""With $α = {bandit.alpha}$, $β = {bandit.beta}$ and $(φ(0), φ(1), φ(2)) = {tuple(phi)}$, (I) fails at
        $u = {failing[0]}$. Yet $M^2$ is optimal at $x = 0$ and $ξ = 2/3$, where $V = W = {priors.V("2/3")}$. At
        $ξ = 3/5$ it is not: $W = {priors.W("3/5")}$ and $V = {priors.V("3/5")}$.""",
    )

    n, bandit, not_one = horizon, eb.Feldman(1, "1/2"), "x != 1"
    failing = eb.condition_I(bandit, n, not_one).failing
    require(failing, "Condition (I) holds.")
    require(not eb.all_priors(bandit, eb.likeliest, n, not_one).not_optimal, "M is not optimal for every prior.")
    page.say("""Theorem 4.1 does ask for all funds, and that cannot be weakened to one, even if (I) is required only at
        the funds that can be reached. In the next example $V$ and $W$ are found exactly, as piecewise linear functions
        of the prior. It needs an extreme rate: if $0 < α < 1$, the identity used for the converse gives (I) at every
        fund that can be reached.""")
    page.conclude(
        "Remark 4.3, every prior",
        "instance",
        rf"""With $α = {bandit.alpha}$, $β = {bandit.beta}$ and $φ(x) = 𝟙\{{x ≠ 1\}}$, $M^{{{n}}}$ is optimal at
        $x = 0$ for every prior, though (I) fails at $u = {failing[0]}$. So the converse needs all funds.""",
    )


if __name__ == "__main__":
    main()
