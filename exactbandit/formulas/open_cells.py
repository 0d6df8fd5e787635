"""A point in every open cell into which some polynomials cut a box: a cylindrical decomposition, without its walls.

Over a connected set where no leading coefficient, discriminant or resultant is zero, the roots in one more variable
never meet or vanish. So a point between each two of them, over one point of that set, meets every cell above it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

import flint

from ..base.flint_numbers import sign_of, to_flint
from ..base.limits import MAX_CUTTING_WALLS, MAX_OPEN_CELLS
from ..base.progress import progress
from ..model.condition import Condition
from ..regions.algebraic import roots
from ..regions.samples import between
from .known_signs import KnownSigns
from .polynomials import Polynomials, in_one_variable
from .polytope import Polytope
from .walls import wall_of

Sample = dict[int | str, flint.fmpq]  # by the place of each variable


def _leading(polynomial: flint.fmpq_mpoly, variable: int) -> flint.fmpq_mpoly:
    """The leading coefficient, up to a constant factor."""
    for _ in range(polynomial.degrees()[variable]):
        polynomial = polynomial.derivative(variable)
    return polynomial


def open_cells(ring: Polynomials, polytope: Polytope, walls: Iterable[flint.fmpq_mpoly]) -> list[Sample] | None:
    """Within the least box around the polytope, one point for each pattern of signs. None if that is too much work.

    The ring's generators must all be symbols.
    """
    box = {k: polytope.range(k) for k in range(len(ring.generators))}
    faces = [
        Condition(side * (symbol - end))
        for symbol, ends in zip(ring.generators, box.values(), strict=True)
        for side, end in zip((1, -1), ends, strict=True)
        if not isinstance(end, float)
    ]
    inside = KnownSigns(ring, faces)

    def crossing(polynomials: Iterable[flint.fmpq_mpoly]) -> list[flint.fmpq_mpoly]:
        """Their distinct factors, but for those whose coefficients show that they have no root inside the box."""
        factors = {wall_of(factor)[0]: factor for polynomial in polynomials for factor, _ in polynomial.factor()[1]}
        return [factor for factor in factors.values() if {-1, 1} <= inside.of_factor(factor)]

    if any(low == high for low, high in box.values()):
        return None
    given = left = crossing(walls)
    levels: list[tuple[int, list[flint.fmpq_mpoly]]] = []
    variables = list(box)
    while variables:
        variable = min(variables, key=lambda k: max((wall.degrees()[k] for wall in left), default=0))
        variables.remove(variable)
        own = [wall for wall in left if wall.degrees()[variable] > 0]
        levels.append((variable, own))
        if not variables:
            break
        # Resultants cost the square of the number of walls, and the product of their degrees.
        if len(own) > MAX_CUTTING_WALLS or sum(wall.degrees()[variable] for wall in own) > 4 * MAX_CUTTING_WALLS:
            return None
        below = [wall for wall in left if wall.degrees()[variable] <= 0]
        for wall in own:
            ends = (wall.subs({variable: to_flint(end)}) for end in box[variable] if not isinstance(end, float))
            below += [_leading(wall, variable), wall.discriminant(variable), *ends]
        below += [first.resultant(second, variable) for first, second in progress(list(combinations(own, 2)), "walls")]
        left = crossing(below)
    samples: list[Sample] = [{}]
    for variable, own in reversed(levels):
        lifted = []
        for sample in progress(samples, "cells"):
            found = {
                root for wall in own for root in roots(in_one_variable(wall.subs(sample), variable), *box[variable])
            }
            cuts = [box[variable][0], *sorted(found), box[variable][1]]
            lifted += [sample | {variable: to_flint(between(*pair))} for pair in pairwise(cuts)]
            if len(lifted) > MAX_OPEN_CELLS:
                return None
        samples = lifted
    return list({_pattern(given, sample): sample for sample in progress(samples, "signs")}.values())


def _pattern(walls: Sequence[flint.fmpq_mpoly], sample: Sample) -> tuple[int, ...]:
    point = [sample[k] for k in range(len(sample))]
    return tuple(sign_of(wall(*point)) for wall in walls)
