"""The checker's own mathematics against the tree of histories: forms, plans, the line, and the bounds on regions."""

import json
import os
import random
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, permutations, product
from math import comb, gcd, prod

import brute
import pytest
import sympy
from flint import fmpz_mat
from forgery import load, rule_that_rejects
from wide_claims import OPTIMAL, OutsideError, Point, claim_of, loss_at, parameter, random_claim, rates

import exactbandit as eb
from exactbandit import checker

SEEDS = range(int(os.environ.get("SEEDS", "30")))
HAIR = Fraction(1, 10**30)


def read(claim):
    return checker.read_claim(json.dumps(claim))


def allowing(claim, loss):
    return claim | {"assertion": {"kind": "at most", "loss": str(loss)}}


# Cells


def extreme_rays(walls, arms):
    """Of the cone that obeys the walls, with the last index set to 0: each is where enough of them meet."""
    rays = set()
    for meeting in combinations(walls, arms):
        basis, nullity = fmpz_mat([*meeting, [int(k == arms - 1) for k in range(arms + 2)]]).nullspace()
        line = [int(basis[k, 0]) for k in range(arms + 2)]
        for ray in (line, [-x for x in line]) if nullity == 1 else ():
            if all(checker.dot(wall, ray) >= 0 for wall in walls):
                *index, rho, sigma = (x // gcd(*ray) for x in ray)
                rays.add((tuple(index), rho, sigma))
    return rays


@pytest.mark.parametrize("arms", [2, 3, 4, 5])
def test_the_halves_of_a_cell_have_exactly_the_rays_of_their_walls(arms):
    """A lost ray would let a wrong landing pass, and no true certificate would show it."""
    chance, partition = random.Random(arms), checker.Partition(arms, [(1, 3), (2, 1)], [0])
    root = [(i, i + 1, 0, 0) for i in range(arms - 1)] + [(0, 0, 3, -1), (0, 0, -1, 2)]
    for _ in range(60):
        (i, j), (a, b) = chance.choices(range(arms), k=2), chance.choices(range(-2, 3), k=2)
        name, cell = chance.choice(list(partition.whole.items()))
        if not (cell.obeys((i, j, a, b)) or cell.obeys((j, i, -a, -b))):
            checker.rule_split(partition, name, (i, j, a, b), 4)
    assert len(partition.whole) > 5
    for cell in partition.whole.values():
        walls, ancestor = list(root), cell
        while ancestor.parent:
            walls.append(ancestor.wall)
            ancestor = ancestor.parent
        rows = [[*((k == i) - (k == j) for k in range(arms)), a, b] for i, j, a, b in walls]
        assert set(cell.rays) == extreme_rays(rows, arms)


def packed(race, coefficients):
    return sum(c << race.lane * i + race.row * j for (i, j), c in coefficients.items())


def unpacked(race, form):
    places = product(range(race.p), range(race.q))
    coefficients = {(i, j): (form >> race.lane * i + race.row * j) % 2**race.lane for i, j in places}
    assert packed(race, coefficients) == form
    return coefficients


def random_tree(chance, p, q, horizon, highs):
    """A strategy that goes by the counts: its packed F, and its chance as a dictionary by the powers of x and y."""

    @cache
    def value(p, q):
        if p == 0 or q == 0:
            n = p + q - 1
            whole = {(i, j): comb(n, i) * comb(n - i, j) for i in range(n + 1) for j in range(n + 1 - i)}
            return 0, Counter(whole if p == 0 else {})
        (won, after_win), (lost, after_loss) = value(p - 1, q), value(p, q - 1)
        race, high = checker.Race(p, q, horizon), chance.random() < highs
        if p > 1:
            won = race.widened(won, checker.Race(p - 1, q, horizon).row)
        terms = Counter(after_win if high else after_loss)
        terms.update({(i + 1, j): c for (i, j), c in after_win.items()})
        terms.update({(i, j + 1): c for (i, j), c in after_loss.items()})
        return race.pull(high, won, lost), terms

    return value(p, q)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (1, 6), (2, 2), (7, 1), (8, 3), (9, 4), (4, 9), (17, 3), (12, 12)])
def test_a_difference_of_packed_forms_is_that_of_plain_polynomials(p, q):
    chance, race = random.Random(p), checker.Race(p, q, p + q - 1)
    trees = [random_tree(chance, p, q, p + q - 1, highs) for highs in (0, 0.3, 0.7, 1)]
    for (form, terms), (other_form, other_terms) in permutations(trees, 2):
        difference = {place: terms[place] - other_terms[place] for place in terms | other_terms}
        assert race.expanded(form - other_form) == Counter(difference)
        assert race.has_negative_coefficient(form - other_form) == (min(difference.values()) < 0)


@pytest.mark.parametrize("horizon", [1, 2, 3, 4, 9, 16, 17, 32, checker.MAX_CELL_HORIZON])
def test_no_coefficient_reaches_the_top_bit_of_its_lane(horizon):
    """The bound is that of the constant term after a pull at the high rate, so the lane has no bit to spare."""
    chance, bits = random.Random(horizon), 0
    for p in range(1, horizon + 1):
        race = checker.Race(p, horizon + 1 - p, horizon)
        bits = max(bits, race.pull(True, 0, 0).bit_length())
        assert p * race.lane <= race.row
    assert bits == race.lane - 1
    race = checker.Race((horizon + 1) // 2, horizon // 2 + 1, horizon)
    for highs in (0.1, 0.5, 1) if horizon <= 32 else ():
        form, _ = random_tree(chance, race.p, race.q, horizon, highs)
        assert not form & race.top_bits and max(unpacked(race, form).values()) <= race.gain


@pytest.mark.parametrize(("p", "q"), [(1, 1), (2, 1), (3, 3), (8, 2), (9, 3), (2, 9)])
def test_the_sign_test_finds_every_planted_negative_coefficient(p, q):
    race, chance = checker.Race(p, q, p + q - 1), random.Random(p)
    places, largest = list(product(range(p), range(q))), 2 ** (race.lane - 1) - 1
    for place, planted in product(places, (-1, -largest)):
        # A term is made up for only by others with no lower power of t and no higher one of s.
        others = [(i, j) for i, j in places if i < place[0] or j > place[1]]
        background = {other: chance.choice([0, 1, largest]) for other in others}
        assert not race.has_negative_coefficient(packed(race, background))
        assert race.has_negative_coefficient(packed(race, background | {place: planted}))
        assert packed(race, dict.fromkeys(places, largest) | {place: planted}) & race.top_bits


def test_it_is_the_coefficients_in_x_d_and_y_that_decide():
    """t - 1 stands for d, and t - 2 for d - x."""
    race = checker.Race(2, 2, 3)
    assert not race.has_negative_coefficient(packed(race, {(0, 0): -1, (1, 0): 1}))
    assert race.has_negative_coefficient(packed(race, {(0, 0): -2, (1, 0): 1}))


def contests_seen(monkeypatch, claim, shard, odd_is_high, win_is_up):
    """For each race, the F of the two trees in each cell of each contest, as the checker holds them."""
    seen, rule_sign = {}, checker.rule_sign

    def noting(race, trees, values, won, lost, odd_is_high):
        seen[race] = [
            {
                (values.forms[label], race.pull(not odd_is_high, won.forms[w], lost.forms[k]))
                for label, w, k in zip(on_odd(values.labels), wins(won.labels), losses(lost.labels), strict=True)
            }
            for on_odd, wins, losses in trees.contests
        ]
        return rule_sign(race, trees, values, won, lost, odd_is_high)

    monkeypatch.setattr(checker, "rule_sign", noting)
    levels = checker.link(
        checker.check_geometry(claim, [(0, 1), (1, 0)], shard["levels"]), claim.bandit.arms, win_is_up
    )
    checker.check_races(levels, range(1, claim.horizon + 1), odd_is_high)
    return seen


@pytest.mark.parametrize(
    ("name", "strategy", "alpha", "beta"),
    [
        ("cells-two-arms", "myopic", "7/10", "2/5"),
        ("cells-two-arms", "myopic", "1/10", "3/4"),
        ("cells-three-arms", "myopic", "9/10", "1/2"),
        ("cells-three-arms", "myopic", "1/5", "2/3"),
        ("cells-three-arms", "likeliest", "1/5", "2/3"),
    ],
)
def test_the_polynomials_of_the_contests_are_the_exact_q_values(name, strategy, alpha, beta, monkeypatch):
    """At a prior, Q is the sum over the hypotheses of the values of the trees that its cell names."""
    header, shard = load(name)
    claim, alpha, beta = read(header), Fraction(alpha), Fraction(beta)
    arms, a, b = claim.bandit.arms, max(alpha, beta), min(alpha, beta)
    win_is_up = strategy == "myopic" or alpha > beta
    step = 1 if win_is_up else -1
    hypotheses, chance, seen = brute.feldman(alpha, beta, arms), random.Random(name), set()

    def worth(race, form):
        p, q, n = race.p, race.q, race.p + race.q - 1
        low = sum(comb(n, wins) * b**wins * (1 - b) ** (n - wins) for wins in range(p, n + 1))
        f = sum(c * (a / b) ** i * ((1 - a) / (1 - b)) ** j for (i, j), c in unpacked(race, form).items())
        return step * (low + (a - b) * b ** (p - 1) * (1 - b) ** (q - 1) * f)

    for race, contests in contests_seen(monkeypatch, claim, shard, alpha > beta, win_is_up).items():
        n = race.p + race.q - 1
        utility = [step * (wins >= race.p) for wins in range(n + 1)].__getitem__
        for _ in range(3):
            weights = [Fraction(chance.randint(1, 400)) ** 2 for _ in range(arms)]
            weights.sort(reverse=strategy == "likeliest" or alpha > beta)
            q = brute.first_pull_values(hypotheses, weights, n, utility)
            for i, pairs in enumerate(contests):
                # Q is linear in the weights on a cell, and its slope in the i-th is the tree's value under H_i.
                nudged = [w + HAIR * (h == i) for h, w in enumerate(weights)]
                moved = brute.first_pull_values(hypotheses, nudged, n, utility)
                slopes = tuple((moved[arm] - q[arm]) / HAIR for arm in (i, i + 1))
                assert slopes in {(worth(race, odd), worth(race, other)) for odd, other in pairs}
                seen.add(slopes)
    assert len(seen) > 6


def test_a_proof_moves_its_forms_to_longer_rows_without_changing_them(monkeypatch, tmp_path):
    horizon, rows, tree_values = 10, {}, checker.tree_values
    eb.prove(eb.Feldman(), horizon).save(tmp_path / "ten.gz")

    def confirming(race, trees, won, lost, odd_is_high):
        values = tree_values(race, trees, won, lost, odd_is_high)
        if race.p > 1:
            assert [unpacked(race, form) for form in won.forms] == rows[race.p - 1, race.q][: len(won.forms)]
        column = {(race.p, j): 0 for j in range(race.q)}
        rows[race.p, race.q] = [unpacked(race, form) | column for form in values.forms]
        return values

    monkeypatch.setattr(checker, "tree_values", confirming)
    checker.check(tmp_path / "ten.gz")
    assert checker.Race(1, 1, horizon).row < checker.Race(*max(rows), horizon).row


@pytest.mark.parametrize("steps", [(1, 1, 1, 1), (1, 0, 0, 0), (0, 0, 3, 0), (0, 0, 0, 1), (0, 2, 1, 0), (5, 0, 0, 1)])
def test_a_negative_coefficient_is_found_in_every_race_that_the_utility_needs(steps, monkeypatch):
    """With w wins so far and n pulls left, the threshold k is the race of k - w wins before n + 1 - (k - w) losses."""
    header, shard = load("cells-two-arms")
    values = [[str(wins), str(phi)] for wins, phi in enumerate(accumulate(steps, initial=0))]
    lines, tree_values = [header | {"utility": {"kind": "table", "values": values}}, shard], checker.tree_values
    states = [(w, n) for w in range(4) for n in range(1, 5 - w)]
    needed = {(k - w, n + 1 - k + w) for w, n in states for k in range(w + 1, w + n + 1) if steps[k - 1]}

    def planted(spoilt, race, trees, *arguments):
        values = tree_values(race, trees, *arguments)
        if (race.p, race.q) == spoilt:
            values.forms[trees.contests[0][0](values.labels)[-1]] = -1
        return values

    assert rule_that_rejects(lines) is None
    for spoilt in needed:
        monkeypatch.setattr(checker, "tree_values", partial(planted, spoilt))
        assert rule_that_rejects(lines) == "sign"


# Plans and witnesses


@pytest.mark.parametrize("seed", SEEDS)
def test_at_a_point_the_loss_is_known_to_a_hair(seed):
    chance = random.Random(seed)
    n = chance.choice([1, 2, 3])
    claim = random_claim(chance, "", n)
    point, strategy = Point(claim), claim["strategy"]
    goals, losses = point.goals(n), point.losses(n)
    k, loss = max(zip(goals, losses, strict=True), key=lambda pair: pair[1])
    plan = point.plan(strategy, n, k)
    if len(goals) == 1 or strategy.get("then") != OPTIMAL:
        values = [str(point.value(strategy, n, goal)) for goal in goals]
        shard = {"pulls": n, "priors": None, "plan": plan, "values": values}
        assert rule_that_rejects([allowing(claim, loss), shard]) is None
        assert not loss or rule_that_rejects([allowing(claim, loss - HAIR), shard]) == "optimal"
    shard = {"point": [], "pulls": n, "threshold": None if k is None else str(k), "plan": plan}
    shard |= {"better": point.plan(OPTIMAL, n, k), "values": [str(point.value(s, n, k)) for s in (strategy, OPTIMAL)]}
    for allowed, rule in {loss: "better", max(loss - HAIR, 0): None if loss else "better"}.items():
        refuted = claim | {"evidence": "witness", "assertion": {"kind": "exceeds", "loss": str(allowed)}}
        assert rule_that_rejects([refuted, shard]) == rule


# The line

GRID = sorted({Fraction(a, b) for b in (1, 2, 3, 4, 5) for a in range(b + 1)} | {Fraction(-1), Fraction(3)})


def marks_of(claim):
    """The checker's own map of a claim in one symbol, or None if its domain is empty."""
    line, wide = checker.Line(), read(claim)
    game = checker.Game(wide, wide.bandit, wide.horizon)
    try:
        return line, checker.line_marks(line, game, game.goals)
    except checker.CertificateError as error:
        assert error.problem == "the domain is empty"
        return line, checker.Piecewise([], ["outside"])


def mark_at(line, marks, x):
    _, rows = checker.overlay([marks, checker.Piecewise([line.point(checker.Root(x, x))], [False, True, False])])
    return next(mark for mark, here in rows if here)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_line_is_right_at_ends_and_walls_and_on_both_sides_of_each_breakpoint(seed):
    chance = random.Random(seed)
    n = chance.choice([1, 2, 2, 3])
    claim = random_claim(chance, "t", n)
    allowed = chance.choice([0, loss_at(claim, n, [chance.choice(GRID)]) or 0])
    line, marks = marks_of(allowing(claim, allowed))
    near = {x for root in marks.points for x in (root.low - HAIR, root.high + HAIR)}
    near |= {root.low.limit_denominator(1000) for root in marks.points}
    for x in [*near, *chance.sample(GRID, 6)]:
        loss = loss_at(claim, n, [x])
        expected = "outside" if loss is None else "not optimal" if loss > allowed else "optimal"
        assert mark_at(line, marks, x) == expected, x


@pytest.mark.parametrize("seed", range(30))
def test_signs_on_the_line_with_repeated_close_and_shared_roots(seed):
    chance, line = random.Random(seed), checker.Line()
    rational = [Fraction(0), Fraction(1, 2), Fraction(1, 3), Fraction(1, 3) + HAIR, Fraction(-7), Fraction(10**9)]
    for _ in range(3):
        roots, squares = (
            chance.choices(rational, k=chance.randint(0, 4)),
            chance.choices([2, 3], k=chance.randint(1, 3)),
        )
        polynomial = (chance.choice([-1, 3]),)
        for factor in [(-r.numerator, r.denominator) for r in roots] + [(-s, 0, 1) for s in squares] + [(1, 0, 1)]:
            polynomial = checker.times(polynomial, factor)
        points, signs = line.signs(polynomial, None, None)
        assert len(points) == len(set(roots)) + 2 * len(set(squares)) and set(signs[1::2]) == {0}
        assert all(point.sign_of(polynomial) == 0 and point.sign_of((1, 0, 1)) == 1 for point in points)
        for x in (point.low - HAIR**2 for point in points):
            value = sum(c * x**k for k, c in enumerate(polynomial))
            assert mark_at(line, checker.Piecewise(points, signs), x) == (value > 0) - (value < 0)
    assert all(a.high < b.low for a, b in pairwise(line.points))


@pytest.mark.parametrize("seed", range(10))
def test_the_interval_around_two_points_holds_them(seed):
    chance = random.Random(seed)
    for _ in range(50):
        low = Fraction(chance.randint(-(10**12), 10**12), chance.choice([1, 7, 10**11 + 3, 2**40]))
        high = low + chance.choice([HAIR, Fraction(1, 3**9), Fraction(1, 2), 10**9 + HAIR])
        below, above = checker.around(checker.Root(low, low), checker.Root(high, high))
        assert below <= low < high <= above and above - below <= 2 * (high - low) + Fraction(1, 2**64)


def test_an_irrational_point_can_be_the_whole_domain():
    """At t^2 = 1/2 the two arms tie, and only the tie rule 'last' then pulls the arm that teaches nothing."""
    bandit = rates([["1", "t**2"], ["0", "t**2"]], ["1/2", "1/2"], "t")
    assume = [{"polynomial": parameter(text, "t"), "strict": False} for text in ("2*t**2 - 1", "1 - 2*t**2")]
    for ties, rule in ("first", None), ("last", "loss"), ("even", "loss"):
        claim = claim_of(bandit, "t", assume=assume, strategy={"kind": "myopic", "ties": ties})
        assert rule_that_rejects([claim, {"pulls": 2}]) == rule


# Regions


def random_region(chance, blocks):
    simplices = chance.choice(blocks.roots)
    for _ in range(chance.choice([0, 2, 5, 12, 20])):
        block = chance.randrange(len(simplices))
        i, j = sorted(chance.sample(range(len(simplices[block])), 2))
        simplices = chance.choice(checker.rule_cut([block, i, j, chance.choice(["1/2", "1/2", "1/3"])], simplices)[1])
    return simplices


def points_of(chance, blocks, simplices, many):
    """(a point, the weights of the vertices) on faces of every dimension."""
    for _ in range(many):
        point, weights = {}, []
        for block, simplex in zip(blocks.blocks, simplices, strict=True):
            shares = chance.choices(chance.choice([[0, 0, 1], [1, 2, 5]]), k=len(simplex))
            vertices = list(map(checker.primitive, simplex))
            w, *sums = (
                sum(s * x for s, x in zip(shares, column, strict=True)) for column in zip(*vertices, strict=True)
            )
            if w:
                point |= {symbol: Fraction(x, w) for symbol, x in zip(block, sums, strict=True)}
            weights += shares
        if len(point) == len(blocks.symbols):
            yield [point[symbol] for symbol in sorted(point)], weights


def accepts(claim, partition, simplices, mark):
    wide = read(claim)
    try:
        checker.check_leaf(checker.Leaves(wide, wide.horizon, checker.Blocks(partition, wide.symbols)), simplices, mark)
    except checker.CertificateError as error:
        assert error.rule == mark
        return False
    return True


def trial_of_a_region(seed):
    """Checks one leaf against the brute force, and returns what the checker could show there."""
    chance = random.Random(seed)
    names, n = chance.choice(["a", "ab", "ab", "ab", "abc"]), chance.choice([1, 2, 2, 3])
    claim = random_claim(chance, names, n)
    partition = chance.choice({1: [[[0]]], 2: [[[0], [1]], [[1, 0]]], 3: [[[0, 2], [1]], [[0, 1, 2]]]}[len(names)])
    blocks = checker.Blocks(partition, read(claim).symbols)
    simplices = random_region(chance, blocks)
    losses = [(loss_at(claim, n, point), weights) for point, weights in points_of(chance, blocks, simplices, 5)]
    losses = [(loss, weights) for loss, weights in losses if loss is not None]
    if not losses:
        return []
    worst, shown = max(loss for loss, _ in losses), []
    if worst:
        assert not accepts(allowing(claim, worst - HAIR), partition, simplices, "within"), seed
    if accepts(allowing(claim, worst * Fraction(11, 10)), partition, simplices, "within"):
        shown.append("nearly sharp" if worst else "optimal")
    if accepts(claim | {"assertion": {"kind": "map"}}, partition, simplices, "loses"):
        assert all(loss > 0 for loss, weights in losses if all(weights)), seed
        shown.append("loses")
    return shown


def test_no_bound_on_a_region_is_past_the_truth_and_many_are_close():
    shown = Counter(result for seed in range(2 * len(SEEDS)) for result in trial_of_a_region(seed))
    assert min(shown[result] for result in ("optimal", "nearly sharp", "loses")) >= len(SEEDS) // 6, shown


def form_at(form, weights, shares):
    """The value of a packed form, where the vertices have the given weights."""
    lanes, recipe, value = weights.lanes, weights.recipe, 0
    by_block = map(combinations_with_replacement, recipe.blocks.vertices, recipe.degrees)
    for vertices in map(partial(sum, start=()), product(*by_block)):
        lane = (form + lanes.top) >> lanes.width * sum(lanes.strides[v] for v in vertices)
        value += (lane % 2**lanes.width - 2 ** (lanes.width - 1)) * prod(shares[v] for v in vertices)
    return value


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("utility", [None, {"kind": "correct selection"}])
def test_each_bound_on_a_large_region_is_on_the_right_side_of_the_truth(seed, utility):
    chance = random.Random(f"bounds {seed}")
    n = chance.choice([2, 2, 3])
    claim = allowing(random_claim(chance, "ab", n), 1)
    if utility and claim["bandit"]["kind"] != "beta":
        claim["utility"] = utility
    wide = read(claim)
    blocks = checker.Blocks(chance.choice([[[0], [1]], [[0, 1]]]), wide.symbols)
    leaves, simplices = checker.Leaves(wide, n, blocks), chance.choice(blocks.roots)
    region, start = checker.Region(blocks, simplices), leaves.game.start
    live = region.live(region.faces, leaves.conditions)
    for x, shares in points_of(chance, blocks, simplices, 4):
        try:
            point = Point(claim, x)
        except OutsideError:
            continue
        best = tuple(tuple(checker.greatest([checker.at_point(x, m) for m in row])) for row in leaves.game.means())
        weights, k = checker.RegionWeights(leaves.recipe(best), region), chance.choice(leaves.game.goals)
        bounds, one = (
            checker.Bounds(weights, region, live, k),
            weights.gained(start, leaves.game.hypotheses, weights.recipe.loss),
        )
        v, w = (point.value(s, n, k) * form_at(one, weights, shares) for s in (OPTIMAL, claim["strategy"]))
        if bounds.blind:
            floor, ceiling = bounds.blind_floor(), bounds.blind_ceiling()
        else:
            (floor, gap), ceiling = bounds.shortfall(start), bounds.ceiling(start)[0]
            assert v - w <= form_at(gap, weights, shares)
        assert form_at(bounds.lower[start], weights, shares) <= v <= form_at(bounds.upper[start], weights, shares)
        assert form_at(floor, weights, shares) <= w
        assert w <= form_at(ceiling, weights, shares) or not all(shares)


@pytest.mark.parametrize(
    "utility",
    [
        {"kind": "table", "values": [["0", "1"], ["1", "0"]]},
        {"kind": "discounted", "weights": ["-1"]},
        {"kind": "discounted", "weights": parameter(["2*a - 1"], "ab")},
    ],
)
def test_myopic_play_is_not_taken_for_the_best_last_pull_when_a_win_can_hurt(utility):
    claim = claim_of(rates([["a", "b"]], ["1"], "ab"), "ab", 1)
    shard = {"pulls": 1, "blocks": [[0], [1]], "root": 0, "path": [], "tree": ["within"]}
    assert rule_that_rejects([claim, shard]) is None
    assert rule_that_rejects([claim | {"utility": utility}, shard]) == "within"


@pytest.mark.parametrize("seed", range(20))
def test_packed_forms_act_coefficient_by_coefficient(seed):
    chance, width = random.Random(seed), 16
    lanes = checker.Lanes(checker.Blocks([[0]], [checker.Symbol("t", None, None)]), (5,), width)
    f, g = ([chance.choice([0, 1, -1, 2**14 - 1, 1 - 2**14]) for _ in range(6)] for _ in "fg")
    where = [chance.random() < 0.5 for _ in f]

    def form(coefficients):
        return sum(c << width * k for k, c in enumerate(coefficients))

    assert lanes.maximum(form(f), form(g)) == form(map(max, f, g))
    assert lanes.negative(form(f)) == form(c < 0 for c in f) << width - 1
    chosen = [max(a, b) if both else a for a, b, both in zip(f, g, where, strict=True)]
    assert lanes.greatest_possible([(form(g), form(where) << width - 1), (form(f), lanes.top)]) == form(chosen)


def test_the_roots_cover_the_box():
    ranges = [(Fraction(1), Fraction(3)), (Fraction(-1), Fraction(0)), (None, Fraction(2)), (None, None)]
    blocks = checker.Blocks([[3, 0, 2, 1]], [checker.Symbol(f"s{k}", *ends) for k, ends in enumerate(ranges)])
    inverses = [sympy.Matrix(simplex).T.inv() for (simplex,) in blocks.roots]
    for a, b, c, d in product([1, sympy.S(3) / 2, 3], [-1, -sympy.S(1) / 3, 0], [-9, 2], [-5, 0, 7]):
        assert any(min(inverse * sympy.Matrix([1, d, a, c, b])) >= 0 for inverse in inverses)
