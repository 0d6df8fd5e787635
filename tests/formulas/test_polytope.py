"""The corners of a polytope, against those found by solving every choice of its inequalities."""

import random
from itertools import combinations

import pytest
from flint import fmpq, fmpq_mat

from exactbandit.formulas.polynomials import context
from exactbandit.formulas.polytope import Polytope


def corners(rows):
    """Of the points x at which no row times (1, x) is negative."""
    for chosen in combinations(rows, len(rows[0]) - 1):
        slopes = fmpq_mat([row[1:] for row in chosen])
        if slopes.det() != 0:
            point = slopes.solve(fmpq_mat([[-row[0]] for row in chosen])).entries()
            if all(row[0] + sum(c * x for c, x in zip(row[1:], point, strict=True)) >= 0 for row in rows):
                yield tuple(point)


@pytest.mark.parametrize("variables", [2, 3, 4])
@pytest.mark.parametrize("low", [0, -1])
def test_the_rays_hold_every_corner_and_nothing_outside(variables, low):
    """Small coefficients give walls through corners, repeated walls and equations."""
    draw, ring = random.Random(variables), context(variables)
    units = [[int(i == k) for i in range(variables)] for k in range(variables)]
    box = [row for unit in units for row in ([-low, *unit], [1, *(-x for x in unit)])]
    for _ in range(60):
        first = [draw.randint(-2, 2), *draw.choices([-2, -1, 1, 2], k=variables)]  # it ties all into one block
        second = [draw.randint(-1, 1) for _ in first]
        rows = [*box, first, second, draw.choice([first, [-c for c in first], [-c for c in second]])]
        draw.shuffle(rows)
        linear = [row[0] + sum(c * x for c, x in zip(row[1:], ring.gens(), strict=True)) for row in rows]
        polytope, expected = Polytope(variables, linear), set(corners(rows))
        assert polytope.is_empty == (not expected)
        if expected:
            [rays] = polytope.rays
            found = {tuple(fmpq(x, h) for x in xs) for h, *xs in rays}
            assert expected <= found and all(form(*point) >= 0 for form in linear for point in found)
