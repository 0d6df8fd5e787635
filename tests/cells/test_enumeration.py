"""The steps of the main theorem: its polynomials against the brute force, and its sign test on planted faults."""

from fractions import Fraction as F
from functools import cache
from math import comb

import brute
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandit.base.grouping import classes
from exactbandit.base.limits import MAX_PROOF_BY_CELLS
from exactbandit.cells import enumeration
from exactbandit.cells.enumeration import Enumeration
from exactbandit.cells.race_blocks import monomials, unpadded, word_for
from exactbandit.cells.sharing import Classes
from exactbandit.formulas.written_obligations import written_obligations


@given(st.lists(st.lists(st.integers(0, 2**31), min_size=4, max_size=4), min_size=1, max_size=20), st.integers(0, 29))
def test_classes_group_exactly_the_equal_rows(rows, shift):
    matrix = np.array(rows * 2) << shift
    first, labels = classes(*matrix.T)
    assert matrix[first].tolist() == sorted(map(list, {*map(tuple, matrix.tolist())}))
    assert (matrix[first][labels] == matrix).all()


@given(st.integers(0, 2**32), st.integers(1, 4), st.integers(1, 30), st.booleans())
def test_classes_by_race_group_exactly_the_equal_rows_that_are_wanted(seed, races, plays, masked):
    draw = np.random.default_rng(seed)
    columns = [draw.integers(2, size=plays), *draw.integers(2, size=(2, races, plays))]
    wanted = draw.random((races, plays)) < (0.6 if masked else 1)
    found = Classes(*columns, wanted=wanted if masked else None)
    rows = np.stack(np.broadcast_arrays(*columns), axis=-1)
    for own, marks, labels, distinct in zip(rows, wanted, found.labels(), found.distinct(), strict=True):
        listed = np.stack(distinct, axis=-1)
        assert listed.tolist() == sorted(map(list, {*map(tuple, own[marks].tolist())}))
        assert (listed[labels[marks]] == own[marks]).all()


@cache
def written(arms, horizon, order):
    return [row for row in written_obligations(arms, horizon, order) if row.n == horizon]


@pytest.mark.parametrize(
    ("arms", "order", "horizon"), [(2, 1, 4), (3, -1, 3), pytest.param(3, 1, 3, marks=pytest.mark.slow)]
)
@given(st.lists(st.integers(1, 96), min_size=5, max_size=5, unique=True))
def test_written_obligations_are_differences_of_first_pulls(arms, order, horizon, numbers):
    low, high = sorted(F(number, 97) for number in numbers[:2])
    weights = sorted(numbers[2:][:arms], reverse=order > 0)
    prior, (alpha, beta) = [F(weight, sum(weights)) for weight in weights], (high, low)[::order]
    names = "alpha beta a b c xi xi_1 xi_2 xi_3"
    values = map(sympy.Rational, [alpha, beta, low, high - low, 1 - high, prior[0], *prior])
    point, hypotheses = dict(zip(sympy.symbols(names), values, strict=False)), brute.feldman(alpha, beta, arms)
    rows = written(arms, horizon, order)
    margins = [[test.relation.gts - test.relation.lts for test in row.region] for row in rows]
    signs = {margin: margin.xreplace(point) for margin in set().union(*margins)}
    inside = [row for row, tests in zip(rows, margins, strict=True) if all(signs[t] > 0 for t in tests)]
    touching = [row for row, tests in zip(rows, margins, strict=True) if all(signs[t] >= 0 for t in tests)]
    # The closed regions cover every contest, and their insides do not overlap.
    assert len({(row.k, row.place) for row in touching}) == horizon * (arms - 1)
    assert len({(row.k, row.place) for row in inside}) == len(inside)
    for row in touching:
        plays = (brute.opening([arm], brute.myopic(hypotheses, prior)) for arm in (row.place, row.place + 1)[::order])
        better, worse = (brute.value([hypotheses[row.place]], [1], p, row.n, brute.at_least(row.k)) for p in plays)
        assert (row.high_first.xreplace(point), sympy.S(row.difference).xreplace(point)) == (better, better - worse)


def test_the_longest_proof_fits_a_word():
    assert [word_for(n).itemsize for n in (0, 34, 35, max(MAX_PROOF_BY_CELLS.values()))] == [4, 4, 8, 8]


def contests(monkeypatch, compiled, arms, horizon, ratios, odd_is_high=True):
    monkeypatch.setattr(enumeration, "COMPILED_FROM", 0 if compiled else horizon + 1)
    cells = Enumeration(arms, ratios)
    for _ in cells.grow(horizon):
        pass
    return cells.obligations(odd_is_high)


@pytest.mark.parametrize(
    ("compiled", "horizon"), [(False, 34), (False, 35), pytest.param(True, 64, marks=pytest.mark.slow)]
)
def test_entries_that_fill_a_word_give_the_exact_chance(monkeypatch, compiled, horizon):
    # At rates 5/7 and 2/7 a win and a loss move the index alike, so the leader is ahead by a whole number of steps.
    high, low = F(5, 7), F(2, 7)

    @cache
    def chance(p, q, lead):
        if not (p and q):
            return int(not p)
        rate, step = (high, 1) if lead >= 0 else (low, -1)
        return rate * chance(p - 1, q, lead + step) + (1 - rate) * chance(p, q - 1, lead - step)

    checked = 0
    for contest in contests(monkeypatch, compiled, 2, horizon, ((1, 1),)):
        race = contest.race
        p, q, n = race.p, race.q, race.n
        assert not race.has_negative(contest.pairs)
        entries = race.blocks().entries(slice(None))
        assert 0 <= entries.min() <= entries.max() == comb(n - 1, p - 1)
        if n == horizon and abs(p - q) < 4:
            basis = np.array(monomials(5, 2, 2, 5, p, q), dtype=object)
            always_low = sum(comb(n, i) * 2**i * 5 ** (n - i) for i in range(p, n + 1))
            values = {F(value + always_low, 7**n) for value in entries[contest.pairs.known].astype(object) @ basis}
            assert values == {chance(p, q, lead) for lead in range(n + 1)}
            checked += 1
    assert checked >= 3


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("arms", "horizon", "odd_is_high"), [(2, 7, True), (3, 5, False), (2, 36, True), (2, 36, False)]
)
def test_the_sign_test_turns_at_exactly_zero(monkeypatch, compiled, arms, horizon, odd_is_high):
    ratios = ((1, 1),) if horizon > 10 else ((0, 1), (1, 0))
    draw = np.random.default_rng(0)
    for contest in contests(monkeypatch, compiled, arms, horizon, ratios, odd_is_high):
        race, pairs = contest.race, contest.pairs
        if race.n < horizon - 1:
            continue
        assert not race.has_negative(pairs)
        label, k, j = draw.choice(pairs.known), draw.integers(race.q), draw.integers(race.p)
        slack = race.advantages(pairs)[pairs.known == label, k * race.p + j].min()
        block = unpadded(race.blocks().table(), race.p, race.q)[label]
        true = block[k, j]
        for excess in 0, 1:
            block[k, j] = true + slack + excess if pairs.high else true - slack - excess
            assert race.has_negative(pairs) == bool(excess)
        block[k, j] = true


def test_the_compiled_loops_give_the_same_polynomials(monkeypatch):
    plain, compiled = (
        [
            (c.race.blocks().table().tolist(), c.race.advantages(c.pairs).tolist())
            for c in contests(monkeypatch, fast, 2, 10, ((1, 2), (2, 3)))
        ]
        for fast in (False, True)
    )
    assert plain == compiled
