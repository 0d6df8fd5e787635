"""The signs on one region: where the domain meets it, and what a strategy may choose there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from gmpy2 import mpz

from .packed_forms import Form
from .program import Program, Test
from .region_forms import RegionForms
from .simplices import Region
from .slots import Degrees, Faces
from .work import work

ZERO = mpz(0)

Clear: TypeAlias = dict[int, Sequence[int]]
"""The arms that a leader pulls, in the states where no two different scores meet anywhere on the closed region."""


class Choice(NamedTuple):
    """Arms that are pulled with equal chances, and the live faces on which the strategy may do that."""

    arms: Sequence[int]
    faces: Faces


class Curve(NamedTuple):
    """A form whose zeros may keep a region from being decided, and the state at which it arose, if any."""

    state: int
    form: Form
    degrees: Degrees


class Survey:
    """What is known of a region before any recursion: its forms, and where the domain may meet it."""

    def __init__(self, program: Program, region: Region, around: Clear | None = None) -> None:
        """`around` is what was `clear` on a region that holds this one."""
        self.program, self.region = program, region
        self.clear: Clear = dict(around or {})
        self.forms = RegionForms(program.table, region)
        self.packing, self.slots = self.forms.packing, self.forms.slots
        self._choices: dict[tuple[int, Faces], list[Choice]] = {}
        self.walls: list[Curve] = []
        """The conditions and the differences of scores whose sign was in doubt."""
        self.advantages: list[Curve] = []
        """The bounds on what another arm would gain over the strategy's."""
        finite = self._finite()
        self.live, self.sure = self.narrowed(finite, finite, program.tests)
        """The faces that may meet the domain, and those that lie in it."""

    def _finite(self) -> Faces:
        directions = [[vertex[0] == 0 for vertex in simplex] for simplex in self.region.simplices]
        if not any(map(any, directions)):
            return self.slots.every_face
        points = [
            sum(1 << (start + place) for place, is_direction in enumerate(row) if not is_direction)
            for start, row in zip(self.slots.starts, directions, strict=False)
        ]
        return sum(1 << place for place, kept in enumerate(self.slots.faces) if all(kept & some for some in points))

    def signs(self, form: Form, degrees: Degrees) -> tuple[Faces, Faces]:
        """The faces that hold a positive coefficient, and those that hold a negative one."""
        return self.packing.negative_faces(-form, degrees), self.packing.negative_faces(form, degrees)

    def narrowed(self, live: Faces, sure: Faces, tests: Sequence[Test]) -> tuple[Faces, Faces]:
        for number, strict in tests:
            form, degrees = self.forms.one(number), self.program.table.degrees[number]
            positive, negative = self.signs(form, degrees)
            if positive and negative:
                self.walls.append(Curve(-1, form, degrees))
            live &= positive if strict else positive | ~negative
            sure &= positive & ~negative if strict else ~negative
        return live, sure

    def choices(self, state: int, live: Faces) -> list[Choice]:
        """What a strategy that is not blind may do. There is no choice at the end, or once play is optimal."""
        program, forced = self.program, self.program.forced[state]
        if program.following[state] and forced is not None:
            return [Choice([forced], live)]
        if not program.leads[state]:
            return []
        if (state, live) not in self._choices:
            self._choices[state, live] = self._leaders(state, live, program.ties)
        return self._choices[state, live]

    def _leaders(self, state: int, live: Faces, ties: str) -> list[Choice]:
        if state in self.clear:
            return [Choice(self.clear[state], live)]
        numbers = self.program.leads[state]
        degrees = self.program.table.degrees[numbers[0]]
        scores = [ZERO, *map(self.forms.one, numbers)]
        classes = [[arm for arm, own in enumerate(scores) if own == score] for score in dict.fromkeys(scores)]
        if ties != "even":
            classes = sorted([arms[0 if ties == "first" else -1]] for arms in classes)
        unbeaten, every_face, is_clear = [live] * len(classes), self.slots.every_face, True
        for a, b in combinations(range(len(classes)), 2):
            lead = scores[classes[a][0]] - scores[classes[b][0]]
            ahead, behind = self.signs(lead, degrees)
            if ahead and behind:
                self.walls.append(Curve(state, lead, degrees))
            is_clear &= (ahead, behind) in ((every_face, 0), (0, every_face))
            unbeaten[a] &= ahead if ties == "last" else ahead | ~behind
            unbeaten[b] &= behind if ties == "first" else behind | ~ahead
        choices = [Choice(arms, faces) for arms, faces in zip(classes, unbeaten, strict=True) if faces]
        if is_clear:
            self.clear[state] = choices[0].arms
        return choices

    @property
    def work(self) -> int:
        """What the region has cost so far."""
        return work(self.program.operations + 20 * len(self._choices), self.words)

    @property
    def coefficients(self) -> int:
        return len(self.slots.monomials(self.program.degrees).places)

    @property
    def words(self) -> int:
        """The length of a form."""
        return self.slots.count * self.packing.width // 64
