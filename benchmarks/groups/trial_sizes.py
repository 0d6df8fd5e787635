"""Beta arms at the sizes of a trial, and their indices."""

import subprocess

import measure
from jobs import WARM, Row, draw_point

ARMS = WARM + "uniform, jeffreys = eb.BetaBandit([(1, 1)] * 2), eb.BetaBandit([('1/2', '1/2')] * 2)\n"


def _released(statement, folder):
    return measure.python(f"sys.path.insert(0, {str(measure.released(folder))!r})\n{ARMS}", statement, folder)


def _beside_c(title, n, priors, loop, folder):
    """V to 8 digits. Our time includes loading the libraries, and the loop's answer must agree."""
    theirs = measure.command([loop, n, *priors[0], *priors[1]], folder)
    value = f"eb.optimal_value(eb.BetaBandit({priors}), {n}, eb.total, digits=8)"
    agrees = f"abs({value}.low - {theirs.output.strip()}) < 1e-7"
    return Row(title, measure.python(WARM, f"{agrees} or sys.exit('the C loop disagrees')", folder), "C loop", theirs)


def digits(draw, folder):
    loop = folder / "beta_float"
    subprocess.run(["cc", "-O3", "-march=native", measure.HERE / "peers" / "beta_float.c", "-o", loop], check=True)
    measure.python(ARMS, "eb.optimal_value(uniform, 300, eb.total, digits=8)", folder)  # Numba compiles once
    unequal = [(draw.randrange(1, 9), draw.randrange(1, 9)), (draw.randrange(1, 9) + 0.5, draw.randrange(1, 9))]
    for n in 200, 600:
        yield _beside_c(f"V, uniform priors, n = {n}, 8 digits", n, [(1, 1), (1, 1)], loop, folder)
    yield _beside_c(f"V, priors {unequal}, n = 600, 8 digits", 600, unequal, loop, folder)
    statement = "eb.optimal_value(uniform, 1000, eb.total, digits=8)"
    yield Row("V, uniform priors, n = 1,000, 8 digits", measure.python(ARMS, statement, folder))

    rates = f"rates=['{draw.randrange(1, 50)}/100', '{draw.randrange(50, 100)}/100']"
    law = f"eb.law(uniform, eb.Optimal(eb.total), 60, {rates})"
    title = "Law of the optimal design at true rates"
    yield Row(f"{title}, n = 60, exact", measure.python(ARMS, law, folder), "version 0.1", _released(law, folder))
    statement = f"eb.law(uniform, eb.Optimal(eb.total), 200, {rates}, digits=8)"
    yield Row(f"{title}, n = 200, 8 digits", measure.python(ARMS, statement, folder))

    for name in "thompson", "ucb", "epsilon-greedy:0.1", "gittins:0.9":
        short, long = (f"eb.value(uniform, {name!r}, {n}, eb.total, digits=8)" for n in (40, 150))
        ours = measure.python(ARMS, short, folder)
        yield Row(f"W, {name}, n = 40, 8 digits", ours, "version 0.1", _released(short, folder))
        yield Row(f"W, {name}, n = 150, 8 digits", measure.python(ARMS, long, folder))
    for title, statement in {
        "W, Thompson on Jeffreys' priors, n = 150": "eb.value(jeffreys, eb.thompson, 150, eb.total, digits=8)",
        "V, correct selection, n = 150": "eb.optimal_value(uniform, 150, eb.correct_selection, digits=8)",
        "All optimal tails, n = 100": "eb.optimal_tails(uniform, 100, digits=8)",
    }.items():
        yield Row(f"{title}, 8 digits", measure.python(ARMS, statement, folder))


def strategies(draw, folder):
    """With digits, beside the exact answer to the same question, and then at a size that only floats reach soon."""
    setup = ARMS + (
        f"three, five = (eb.BetaBandit([({draw.randrange(1, 5)}, 1 + arm) for arm in range(m)]) for m in (3, 5))\n"
        f"feldman = eb.Feldman({draw_point(draw, 100)})\n"
        "def margin(state): return int(2 * state.wins[0] - state.pulls[0] < 2 * state.wins[1] - state.pulls[1])\n"
    )
    for title, question, small, large in [
        ("W, play-the-winner", "eb.value(uniform, eb.play_the_winner, {}, eb.total", 150, 500),
        ("W, a rule in Python", "eb.value(uniform, margin, {}, eb.total", 40, 60),
        ("W, Thompson on three arms", "eb.value(three, eb.thompson, {}, eb.total", 12, 35),
        ("W, UCB on five arms", "eb.value(five, eb.ucb, {}, eb.total", 25, 45),
        ("V, five arms", "eb.optimal_value(five, {}, eb.total", 14, 22),
        ("Law of myopic play on Feldman's bandit", "eb.law(feldman, eb.myopic, {}", 250, 350),
        ("Law of the design for log(1 + x)", "eb.law(uniform, eb.Optimal('log(1 + x)'), {}", 60, 150),
    ]:
        exact = measure.python(setup, question.format(small) + ")", folder)
        short, long = (measure.python(setup, question.format(n) + ", digits=8)", folder) for n in (small, large))
        yield Row(f"{title}, n = {small}, 8 digits", short, "exact", exact)
        yield Row(f"{title}, n = {large}, 8 digits", long)


def indices(draw, folder):
    test = [(draw.randrange(900, 1100), draw.randrange(18_000, 20_000)) for _ in range(3)]
    halves = [(a + 0.5, b + 0.5) for a, b in test]
    for title, statement in {
        "Break-even rate, n = 10": "eb.break_even(1, 1, 10)",
        "Break-even rate, n = 1,000": "eb.break_even(1, 1, 1000)",
        "100 break-even rates, n = 100": "eb.break_even(range(1, 11), range(1, 11), 100)",
        "Gittins index, discount 0.9": "eb.gittins_index(1, 1, 0.9)",
        "1,600 Gittins indices, discount 0.9": "eb.gittins_index(range(1, 41), range(1, 41), 0.9)",
        "100 Gittins indices, discount 0.999": "eb.gittins_index(range(1, 11), range(1, 11), 0.999)",
        "A Thompson pull, two arms of 20,000": f"eb.value(eb.BetaBandit({test[:2]}), eb.thompson, 1, eb.total)",
        "The same, three arms": f"eb.value(eb.BetaBandit({test}), eb.thompson, 1, eb.total)",
        "The same, from Jeffreys' priors": f"eb.value(eb.BetaBandit({halves}), eb.thompson, 1, eb.total)",
    }.items():
        yield Row(title, measure.python(WARM, statement, folder))


GROUPS = {
    "digits": ("Two Beta arms at the sizes of a trial", digits),
    "strategies": ("Other strategies and more arms, to 8 digits", strategies),
    "indices": ("Indices, and Thompson's chances", indices),
}
