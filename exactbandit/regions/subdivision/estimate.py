"""What the coefficients on one region say: how great the loss can be, where to look for it, and where to cut."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np
from gmpy2 import mpq, mpz
from numpy.typing import NDArray

from ...base.numerators import to_fraction
from .loss_bounds import LossBounds, by_case
from .program import Program
from .simplices import Cut, Point, Region, Weights
from .slots import Faces
from .survey import Survey

Bound: TypeAlias = "mpq | float"
"""A rational number, or plus or minus infinity."""

_CORNERS = 4


class Estimate(NamedTuple):
    upper: Bound
    """No point of the domain in the region has a greater loss."""
    corners: list[tuple[Bound, Weights]]
    """The corners where the bound is highest, from the top down."""
    centre: Weights
    """The middle of a face that may meet the domain."""
    bent: Cut | None
    """The edge along which the bound bends most."""
    steep: Cut | None
    """The edge along which it changes most, next to its greatest coefficient."""
    edges: list[Cut]
    """Those that may meet the domain."""


def estimate(survey: Survey, settled: Bound) -> Estimate:
    """A region whose bound is at most `settled` will not be cut, so only its bound is worked out."""
    program, slots = survey.program, survey.slots
    if not survey.live:
        return Estimate(-inf, [], [], None, None, [])
    denominators = survey.packing.coefficients(survey.forms.many([program.denominator])[0], program.degrees)
    each = ((_ratios(case, denominators), case.live) for case in by_case(survey))
    ratios, live = max(each, key=lambda pair: max(pair[0]), default=([-inf], 0))
    upper = max(ratios)
    if upper <= settled:
        return Estimate(upper, [], [], None, None, [])

    monomials, faces = slots.monomials(program.degrees), slots.listed(live)
    highest = sorted(monomials.corners.tolist(), key=ratios.__getitem__, reverse=True)[:_CORNERS]
    corners = [(ratios[place], slots.centre(int(monomials.supports[place]))) for place in highest]
    edges = _live_edges(survey, live)
    centre = slots.centre(faces[-1])
    values = np.array([float(ratio) for ratio in ratios])
    top = int(values.argmax())
    values[np.isinf(values)] = np.nan
    bent, steep = _most_bent(survey, values, edges, settled), _steepest(survey, values, edges, top)
    return Estimate(upper, corners, centre, bent, steep, edges)


def _ratios(bounds: LossBounds, denominators: Sequence[mpz]) -> list[Bound]:
    """Each coefficient of the loss over the denominator's. These are its Bernstein coefficients."""
    counted = bounds.survey.slots.monomials(bounds.degrees).within(bounds.live).tolist()
    losses = bounds.packing.coefficients(bounds.loss(), bounds.degrees)
    return [
        _ratio(loss, unit) if counts else -inf for loss, unit, counts in zip(losses, denominators, counted, strict=True)
    ]


def _ratio(loss: mpz, unit: mpz) -> Bound:
    """With a unit that is not positive, a coefficient either asks nothing or gives no bound."""
    if unit > 0:
        return mpq(loss, unit)
    return -inf if unit == 0 and loss <= 0 else inf


def _live_edges(survey: Survey, live: Faces) -> list[Cut]:
    slots, edges = survey.slots, list(survey.region.edges())
    if live & slots.interior:
        return edges
    faces = slots.listed(live)
    return [edge for edge in edges if any(not slots.ends(edge) & ~kept for kept in faces)]


def _most_bent(survey: Survey, values: NDArray[np.float64], edges: Sequence[Cut], settled: Bound) -> Cut | None:
    """The gap between a polynomial and its coefficients grows with the degree times their second differences."""
    monomials, bends = survey.slots.monomials(survey.program.degrees), []
    for edge in edges:
        before, middle, after = (values[places] for places in monomials.triples(edge))
        bends.append((2 * middle - before - after)[middle > float(settled)])
    return _worst_edge(survey, edges, bends)


def _steepest(survey: Survey, values: NDArray[np.float64], edges: Sequence[Cut], top: int) -> Cut | None:
    monomials = survey.slots.monomials(survey.program.degrees)
    return _worst_edge(survey, edges, [abs(values[monomials.neighbours(edge, top)] - values[top]) for edge in edges])


def _worst_edge(survey: Survey, edges: Sequence[Cut], differences: Sequence[NDArray[np.float64]]) -> Cut | None:
    """The edge whose greatest difference, times the degree, is greatest. None if no difference is positive."""
    pairs = zip(edges, differences, strict=True)
    sizes = [survey.program.degrees[edge.block] * np.fmax.reduce(own, initial=0.0) for edge, own in pairs]
    return edges[sizes.index(max(sizes))] if any(sizes) else None


def loss_at(program: Program, point: Point) -> Fraction | None:
    """The exact loss, or None outside the domain. At one point every sign is known, so the bounds are equalities."""
    for x, (low, high) in zip(point, program.box, strict=True):
        if (low is not None and x < low) or (high is not None and x > high):
            return None
    loss = estimate(Survey(program, Region.at(program.blocks, point)), inf).upper
    return None if isinstance(loss, float) else to_fraction(loss)
