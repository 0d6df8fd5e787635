"""Every bound on a region, against the brute force at its corners, on its faces and inside it."""

import os
import random
from fractions import Fraction as F
from math import inf

import pytest
from gmpy2 import mpq, mpz
from subdivision_problems import ASSUMPTIONS, trial

import exactbandit as eb
from exactbandit.model.problem import Problem
from exactbandit.proving.claim import Claim
from exactbandit.questions.region_map import RegionMap
from exactbandit.regions.subdivision.estimate import estimate, loss_at
from exactbandit.regions.subdivision.game import Game
from exactbandit.regions.subdivision.ground import Ground
from exactbandit.regions.subdivision.loss_bounds import by_case
from exactbandit.regions.subdivision.packed_forms import Packing
from exactbandit.regions.subdivision.planes import along_a_plane
from exactbandit.regions.subdivision.simplices import Cut, roots
from exactbandit.regions.subdivision.slots import Slots
from exactbandit.regions.subdivision.survey import Survey

TRIALS = int(os.environ.get("TRIALS", "120"))


def seeds(first, quick):
    """The first few run by default, and the rest with the slow tests."""
    return [pytest.param(first + turn, marks=[] if turn < quick else pytest.mark.slow) for turn in range(TRIALS)]


def named(problem, point):
    return dict(zip(problem.symbols, point, strict=True))


def points_of(problem, region, draw, count):
    """Points of the domain in the region, each with whether it is in the interior."""
    for turn in range(count):
        rows = [[draw.choice([0, 1, 1, 3] if turn else [1, 2]) for _ in simplex] for simplex in region.simplices]
        point = region.point(rows)
        if point is not None and problem.admits(named(problem, point)):
            yield point, all(map(all, rows))


@pytest.mark.parametrize("seed", seeds(0, 40))
def test_bounds_hold_on_regions_of_every_size(seed):
    (problem, loss), draw = trial(seed), random.Random(seed)
    ground = Ground.of(Game([problem]), exact=seed % 2 == 0)
    region = draw.choice(ground.roots()).region
    for _ in range(4):
        survey = Survey(ground.program, region)
        upper, cases = estimate(survey, inf).upper, list(by_case(survey))
        loses = all(case.loses() for case in cases if case.live & survey.slots.interior)
        for point, inside in points_of(problem, region, draw, 4):
            exact = loss(named(problem, point))
            assert loss_at(ground.program, point) == exact
            assert mpq(exact) <= upper
            assert exact > 0 or not (inside and loses)
            assert exact == 0 or not all(case.is_optimal() for case in cases)
        for _ in range(3):
            edges = list(region.edges())
            region = draw.choice(region.sides(along_a_plane(region, edges, ground.planes) or draw.choice(edges)))


@pytest.mark.parametrize("ties", ["first", "last", "even"])
@pytest.mark.parametrize(
    "bandit", [eb.Bandit([["a", "a", "1/2"], ["c", "c", "1 - a"]], "1/3"), eb.BetaBandit([("a", "b"), (2, 1)])]
)
def test_a_choice_that_was_clear_on_a_larger_region_is_the_one_found_afresh(bandit, ties):
    ground = Ground.of(Game([Problem(bandit, 3, eb.total, strategy=eb.Myopic(ties=ties))]), exact=False)
    draw, inherited = random.Random(0), 0
    for _ in range(6):
        region, clear = draw.choice(ground.roots()).region, {}
        for _ in range(10):
            heir, fresh = Survey(ground.program, region, clear), Survey(ground.program, region)
            for state in range(len(ground.program.leads)):
                assert heir.choices(state, heir.live) == fresh.choices(state, fresh.live)
            assert (heir.walls, heir.work) == (fresh.walls, fresh.work)
            inherited += len(clear)
            region, clear = draw.choice(region.sides(draw.choice(list(region.edges())))), heir.clear
            if not Survey(ground.program, region).live:
                break
    assert inherited


@pytest.mark.parametrize("seed", seeds(100_001, 12))
def test_a_worst_case_holds_and_the_checker_accepts_it(seed, tmp_path):
    (problem, loss), draw = trial(seed), random.Random(seed)
    found = eb.worst_case(problem.bandit, problem.strategy, problem.horizon, problem.objective, digits=3, budget="1/10")
    assert found.low == loss(found.point) <= found.high
    for root in Ground.of(Game([problem]), exact=False).roots()[:3]:
        assert all(loss(named(problem, point)) <= found.high for point, _ in points_of(problem, root.region, draw, 3))
    found.save(tmp_path / "worst.gz")
    assert eb.check(tmp_path / "worst.gz").verdict == "proved"


@pytest.mark.parametrize("seed", seeds(200_000, 10))
def test_a_map_holds_and_the_checker_accepts_it(seed, tmp_path):
    (problem, loss), draw = trial(seed, ASSUMPTIONS[:-2]), random.Random(seed)
    found = RegionMap(Claim(problem), F(9, 10), "1/10")
    decided = [patch for patch in found.patches if patch.verdict != "open"]
    for verdict, _, region in draw.sample(decided, min(len(decided), 5)):
        for point, inside in points_of(problem, region, draw, 3):
            is_optimal = loss(named(problem, point)) == 0
            assert found.contains(point) == is_optimal
            assert is_optimal if verdict == "optimal" else not (inside and is_optimal)
    assert sum(found.volumes) == 1 == sum(patch.share for patch in found.patches)
    found.save(tmp_path / "map.gz")
    assert eb.check(tmp_path / "map.gz").verdict == "proved"


@pytest.mark.parametrize("seed", range(10))
def test_packed_operations_act_on_each_coefficient(seed):
    draw, degrees = random.Random(seed), (2, 1)
    slots = Slots((3, 2), degrees)
    packing, monomials = Packing(slots, 16), slots.monomials(degrees)
    rows = [[draw.choice([0, 0, 1, -1, 8000, -8000]) for _ in monomials.places] for _ in range(2)]
    first, second = (mpz(sum(c << 16 * int(p) for c, p in zip(row, monomials.places, strict=True))) for row in rows)
    assert packing.coefficients(packing.greater(first, second), degrees) == list(map(max, *rows))
    assert packing.coefficients(packing.lesser(first, second), degrees) == list(map(min, *rows))

    faces = draw.getrandbits(len(slots.faces)) & draw.getrandbits(len(slots.faces))
    inside = [any(not used & ~kept for kept in slots.listed(faces)) for used in monomials.supports]
    mixed = [x if keep else y for x, y, keep in zip(*rows, inside, strict=True)]
    assert packing.coefficients(packing.where(packing.mask(faces, degrees), first, second), degrees) == mixed

    negative = [used for used, c in zip(monomials.supports, rows[0], strict=True) if c < 0]
    holding = [kept for kept in slots.faces if any(not used & ~kept for used in negative)]
    assert slots.listed(packing.negative_faces(first, degrees)) == holding


def test_roots_follow_the_orderings_and_the_signs():
    box = [(F(0), F(1)), (F(1, 2), F(1)), (None, F(3)), (None, None)]
    regions = roots(box, ((0, 1, 2), (3,)))
    assert len(regions) == 4
    assert regions[1].simplices == (((2, 0, 1, 6), (2, 2, 1, 6), (2, 2, 2, 6), (0, 0, 0, -2)), ((1, 0), (0, -1)))
    near, far = regions[1].sides(Cut(1, 0, 1, F(3, 4)))
    assert (near.simplices[1], far.simplices[1]) == (((4, 0), (1, -3)), ((1, -3), (0, -4)))
