"""Cells on which every decision of two-armed play is constant, for checking an identity cell by cell."""

from fractions import Fraction
from math import gcd

import sympy

from ..base.errors import within_limit
from ..base.limits import MAX_CELL_POINTS_HORIZON
from ..base.numbers import Horizon, read_integer
from ..base.symbols import to_sympy
from ..model.default_symbols import alpha, beta, xi
from ..model.feldman_bandit import Feldman
from .cone import EVERY_RATIO, Cone
from .orders import orders


def cell_points(n: Horizon, assume: str | None = None) -> list[dict[sympy.Symbol, sympy.Rational]]:
    """One rational point {alpha, beta, xi} inside each cell of the two-armed problem.

    The cells are what is left of the open cube when it is cut along alpha = beta, and wherever some history
    of at most n pulls has posterior 1/2. On a cell, the value of n pulls of myopic or likeliest play, after any
    opening, is one polynomial: `formula.piece_at(point).polynomial`. So an identity between such polynomials at
    these points holds on every cell, and by continuity on the whole cube.

    >>> len(cell_points(0)), len(cell_points(1, assume="alpha >= beta"))
    (4, 8)
    """
    horizon = read_integer(n, "n", minimum=0)
    within_limit("horizon", horizon, MAX_CELL_POINTS_HORIZON, "a list of cells")
    cones = [Cone.chamber(2, EVERY_RATIO)]
    for a in range(-horizon, horizon + 1):
        for b in range(abs(a) - horizon, horizon - abs(a) + 1):
            whole, cones = cones, []
            for cone in whole:
                if not cone.side((0, 1, a, b)):
                    cone.split((0, 1, a, b), 3, 0, 1)
                cones += [cone.above, cone.below] if cone.split_level else [cone]
    points = []
    for cone in cones:
        gap, _, rho, sigma = map(sum, zip(*cone.rays, strict=True))
        # Read as logarithms to base 2, the coordinates of an inner point give rational parameters.
        odds, s, t = (Fraction(2 ** (value // gcd(gap, rho, sigma))) for value in (gap, rho, sigma))
        low = (t - 1) / (s * t - 1)
        for order in orders(Feldman(assume=assume)):
            rates = (s * low, low) if order > 0 else (low, s * low)
            for prior in odds / (1 + odds), 1 / (1 + odds):
                points.append(dict(zip((alpha, beta, xi), map(to_sympy, (*rates, prior)), strict=True)))
    return points
