"""What the domain tells of the sign of a polynomial. A sign is ruled out only with a proof."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import islice

import flint

from ..base.enclosures import enclose
from ..base.flint_numbers import sign_of
from ..base.limits import MAX_SIGN_COEFFICIENTS
from ..base.signs import ANY, Signs, scaled
from ..model.condition import ALLOWED, Condition
from .clause import Test
from .polynomials import Polynomials
from .polytope import Polytope
from .quotient import Element, same_sign
from .walls import wall_of

_BITS = 64


class KnownSigns:
    """For the elements of one ring, where some conditions hold."""

    def __init__(self, ring: Polynomials, conditions: Iterable[Condition]) -> None:
        self.ring = ring
        self._stated: dict[str, Signs] = {}
        linear = []
        for expression, relation in conditions:
            margin = same_sign(ring(expression))
            if not margin.is_constant():
                wall, side = wall_of(margin)
                self._stated[wall] = self._stated.get(wall, ANY) & scaled(ALLOWED[relation], side)
            if margin.total_degree() == 1 and relation != "!=":
                linear += [margin, -margin] if relation == "==" else [margin]
        for generator, variable in ring.variables.items():
            if generator.is_number:
                low, high = (ring(Fraction(end, 2**_BITS)) for end in enclose(generator, _BITS))
                linear += [variable - low, high - variable]
        self.polytope = Polytope(len(ring.generators), linear)
        self.is_empty = self.polytope.is_empty or not all(self._stated.values())
        self._factors: dict[str, Signs] = {}

    @cached_property
    def _samples(self) -> list[list[flint.fmpq]]:
        return list(islice(self.polytope.points(inner=True), 8))

    def of(self, element: Element) -> Signs:
        """The signs that it may have."""
        polynomial = same_sign(element)
        content, factors = polynomial.factor()
        signs = frozenset([sign_of(content)])
        for factor, power in factors:
            signs = frozenset(sign * other**power for sign in signs for other in self.of_factor(factor))
        if {-1, 1} <= signs and len(factors) > 1:
            return signs & self._by_coefficients(polynomial)
        return signs

    def of_factor(self, factor: flint.fmpq_mpoly) -> Signs:
        """The same for a polynomial that is irreducible."""
        wall, side = wall_of(factor)
        if wall not in self._factors:
            signs = self._stated.get(wall, ANY) & self._by_coefficients(side * factor)
            self._factors[wall] = signs - {0} if self._never_zero(side * factor) else signs
        return scaled(self._factors[wall], side)

    def _by_coefficients(self, polynomial: flint.fmpq_mpoly) -> Signs:
        if {-1, 1} <= {sign_of(polynomial(*point)) for point in self._samples}:
            return ANY
        degrees = self.polytope.degrees([polynomial])
        count = self.polytope.coefficients(degrees)
        if count > MAX_SIGN_COEFFICIENTS:
            return ANY
        coefficients = self.polytope.lift(polynomial, degrees).coeffs()
        signs = frozenset(map(sign_of, coefficients))
        return signs if len(signs) == 1 and len(coefficients) == count else signs | {0}

    def _never_zero(self, polynomial: flint.fmpq_mpoly) -> bool:
        """Whether no term can be negative and one is surely positive, as in a + b for Beta parameters."""
        signs = [self._stated.get(wall_of(variable)[0], ANY) for variable in self.ring.variables.values()]
        terms = [[own for own, k in zip(signs, powers, strict=True) if k] for powers in polynomial.monoms()]
        if min(polynomial.coeffs()) < 0 or any(-1 in own for term in terms for own in term):
            return False
        return any(all(0 not in own for own in term) for term in terms)

    def implies(self, condition: Condition) -> bool:
        return self.of(self.ring(condition.expression)) <= ALLOWED[condition.relation]

    def settled(self, test: Test) -> Test | bool:
        """True if the test is known to hold everywhere, False if nowhere, and otherwise the test."""
        walls = test.walls(self.ring)
        if len(walls) > 1:
            return test
        verdicts = {test.verdict([sign]) for sign in self.of(walls[0])}
        return verdicts.pop() if len(verdicts) == 1 else test
