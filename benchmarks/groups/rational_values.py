"""Exact values where every parameter is a number."""

import re

import measure
from jobs import WARM, Row, draw_point


def _beside(title, peer, points, n, k, folder):
    """V at each point, for one k or with None for all, beside a peer that must give the same numbers."""
    module = {"gmpy2": "gmpy2_dp", "Storm": "storm_exact", "Fraction": "fraction_dp"}[peer]
    bandit, ks = "eb.Feldman(*point)", [k] if k else f"list(range(1, {n + 1}))"
    ours = f"[eb.optimal_value({bandit}, {n}, eb.at_least({k}))]" if k else f"eb.optimal_tails({bandit}, {n})[1:]"
    listed = f"points = [{', '.join(f'({point})' for point in points)}]"
    runs = [
        measure.python(
            f"{setup}\n{listed}", f"[v for point in points for v in {job}]", folder, "list(map(str, answer))"
        )
        for setup, job in [
            (WARM, ours),
            (f"from fractions import Fraction as F\nfrom peers.{module} import solve", f"solve({n}, {ks}, *point)"),
        ]
    ]
    if runs[0].output != runs[1].output:
        raise SystemExit(f"{peer} disagrees on {title} at {points}")
    note = re.sub(r"F\((\d+), (\d+)\)", r"\1/\2", points[0]) if len(points) == 1 else ""
    return Row(title, runs[0], peer, runs[1], note)


def optimal_values(draw, folder):
    for peer in "Storm", "Fraction":
        yield _beside("n = 60, k = 30", peer, [draw_point(draw, 10)], 60, 30, folder)
    sweep = [draw_point(draw, 1000) for _ in range(1000)]
    yield _beside("n = 10, k = 5, at 1,000 points", "gmpy2", sweep, 10, 5, folder)
    large = [(200, k) for k in (3, 198, 100, draw.randrange(40, 160))]
    for n, k in (10, 5), (60, 30), (60, None), *large, (120, None):
        for denominator in [1000] if n < 100 else [10, 1000]:
            title = f"n = {n}, " + (f"k = {k}" if k else "all k")
            yield _beside(title, "gmpy2", [draw_point(draw, denominator)], n, k, folder)


def other_questions(draw, folder):
    point, k = draw_point(draw, 1000), "eb.at_least({})".format
    rates = point.rpartition(", F")[0]
    setup = (
        f"{WARM}two, arms = eb.Feldman({point}), eb.BetaBandit([(1, 1)] * 2)\n"
        f"three = eb.Feldman({rates}, ['1/2', '1/3', '1/6'], arms=3)\n"
        "laws = {0: '1/2', 1: '1/10', 3: '2/5'}, {0: '1/10', 1: '4/5', 3: '1/10'}\n"
        f"general = eb.Bandit([laws, laws[::-1]], F({draw.randrange(1, 100)}, 100))"
    )
    for title, statement in {
        "Law of S_n, myopic, n = 200": "eb.law(two, eb.myopic, 200)",
        "V, total wins, n = 200": "eb.optimal_value(two, 200, eb.total)",
        "V, log(1 + x) to 30 digits, n = 60": "eb.optimal_value(two, 60, 'log(1 + x)', digits=30)",
        "V, two Beta(1, 1) arms, n = 100": "eb.optimal_value(arms, 100, eb.total)",
        "V, three arms, n = 24": f"eb.optimal_value(three, 24, {k(12)})",
        "V, three payoffs an arm, n = 24": "eb.optimal_value(general, 24, eb.total)",
        "Optimal policy, n = 40": f"eb.optimal_policy(two, 40, {k(20)})",
        "All priors, n = 16": f"eb.all_priors(two, eb.myopic, 16, {k(8)})",
        "W, play-the-winner, n = 100": "eb.value(two, eb.play_the_winner, 100, eb.total)",
        "W, ε-greedy, n = 30": "eb.value(two, 'epsilon-greedy:0.1', 30, eb.total)",
        "W, Thompson, n = 20": "eb.value(two, eb.thompson, 20, eb.total)",
        "W, UCB on Beta arms, n = 40": "eb.value(arms, eb.ucb, 40, eb.total)",
        "W, Gittins on Beta arms, n = 30": "eb.value(arms, 'gittins:0.9', 30, eb.total)",
        "Proof by plans, three payoffs an arm, n = 8": "eb.prove(general, 8, utility=eb.total)",
        "Refutation of exactly five wins, symbolic": "eb.prove(eb.Feldman(), 12, utility='x == 5')",
    }.items():
        yield Row(title, measure.python(setup, statement, folder))


GROUPS = {
    "values": ("Exact V for two arms at a rational point", optimal_values),
    "questions": ("Other exact questions", other_questions),
}
