"""A form as one integer, with a signed coefficient in each slot, so that one operation acts on them all.

Sums and products are those of the integers. Adding half a slot's range to each coefficient turns its sign into
the slot's top bit, which gives signs and coefficient-wise maxima in a few more operations.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from gmpy2 import mpz, unpack

from ...kernels.packing import under_signs
from .slots import Degrees, Faces, Indices, Slots

Form: TypeAlias = mpz


class Packing:
    """Slots of `width` bits, a multiple of 8. The difference of any two coefficients must fit in width - 1 bits."""

    def __init__(self, slots: Slots, width: int) -> None:
        self.slots, self.width = slots, width
        self.tops = self._top_bits(np.arange(slots.count))
        self._corners = lru_cache(maxsize=None)(self._corner_bits)
        self._in_faces = lru_cache(maxsize=None)(self._face_bits)
        self._met = lru_cache(maxsize=512)(self._faces_met)
        self.mask = lru_cache(maxsize=64)(self._mask)

    def _top_bits(self, places: Indices) -> mpz:
        data = np.zeros((self.slots.count, self.width // 8), dtype=np.uint8)
        data[places, -1] = 0x80
        return mpz.from_bytes(data.tobytes(), "little")

    def greater(self, first: Form, second: Form) -> Form:
        """The coefficient-wise maximum."""
        difference = first - second + self.tops
        signs = difference & self.tops
        if signs == self.tops:
            return first
        return second + under_signs(difference, signs, self.width)

    def lesser(self, first: Form, second: Form) -> Form:
        return first + second - self.greater(first, second)

    def where(self, mask: mpz, form: Form, otherwise: Form) -> Form:
        """The coefficients of `form` under the mask, and elsewhere those of `otherwise`."""
        return otherwise + ((form - otherwise + self.tops) & mask) - (self.tops & mask)

    def _mask(self, faces: Faces, degrees: Degrees) -> mpz:
        """Every bit of the slots of the coefficients that are in these faces."""
        monomials = self.slots.monomials(degrees)
        tops = self._top_bits(monomials.places[monomials.within(faces)])
        return (tops << 1) - (tops >> (self.width - 1))

    def negatives(self, form: Form) -> mpz:
        """A bit for each negative coefficient."""
        return ((form + self.tops) & self.tops) ^ self.tops

    def changes_sign(self, form: Form, degrees: Degrees) -> bool:
        """Whether it is not of one sign at all the corners, and has coefficients of both signs."""
        negative, corners = self.negatives(form), self._corners(degrees)
        if not negative or negative & corners == corners:
            return False
        positive = self.negatives(-form)
        return bool(positive) and positive & corners != corners

    def negative_faces(self, form: Form, degrees: Degrees) -> Faces:
        """The faces that hold a negative coefficient."""
        bits = self.negatives(form)
        if not bits:
            return 0
        corners = self._corners(degrees)
        return self.slots.every_face if bits & corners == corners else self._met(bits, degrees)

    def _corner_bits(self, degrees: Degrees) -> mpz:
        monomials = self.slots.monomials(degrees)
        return self._top_bits(monomials.places[monomials.corners])

    def _face_bits(self, degrees: Degrees) -> list[tuple[mpz, Faces]]:
        """For each set of vertices: the bits of the monomials that use just those, and the faces that they are in."""
        monomials, faces = self.slots.monomials(degrees), self.slots.faces
        return [
            (
                self._top_bits(monomials.places[monomials.supports == used]),
                sum(1 << place for place, kept in enumerate(faces) if not used & ~kept),
            )
            for used in set(monomials.supports.tolist())
        ]

    def _faces_met(self, bits: mpz, degrees: Degrees) -> Faces:
        met = 0
        for marked, faces in self._in_faces(degrees):
            if faces & ~met and bits & marked:
                met |= faces
        return met

    def coefficients(self, form: Form, degrees: Degrees) -> list[mpz]:
        """In the order of `Slots.monomials`."""
        digits, half = unpack(form + self.tops, self.width), mpz(1) << (self.width - 1)
        return [digits[place] - half for place in self.slots.monomials(degrees).places.tolist()]


@lru_cache(maxsize=24)
def packing_for(slots: Slots, width: int) -> Packing:
    return Packing(slots, width)
