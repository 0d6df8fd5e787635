"""Bounds on the loss over one region. docs/format-regions.md states the rules, and why they are sound."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce

from .packed_forms import Form
from .program import Routine
from .slots import Faces
from .survey import ZERO, Choice, Curve, Survey


def by_case(survey: Survey) -> Iterator[LossBounds]:
    """The bounds for each case that may hold somewhere in the region."""
    for routine in survey.program.routines:
        if live := survey.narrowed(survey.live, 0, routine.tests)[0]:
            yield LossBounds(survey, routine, live)


class LossBounds:
    """The recursions for one case. Their forms say nothing outside the faces in `live`."""

    def __init__(self, survey: Survey, routine: Routine, live: Faces) -> None:
        self.survey, self.routine, self.live = survey, routine, live
        self.program, self.packing, self.degrees = survey.program, survey.packing, survey.program.degrees
        self._lower: dict[int, tuple[Form, Form]] = {}
        self._upper: dict[int, tuple[Form, bool]] = {}

    @cached_property
    def _forms(self) -> list[Form]:
        return self.survey.forms.many(self.routine.forms)

    def _bellman(self, greater: Callable[[Form, Form], Form]) -> list[Form]:
        forms, values = self._forms, list[Form]()
        for rewards, arms in self.routine.steps:
            best = None
            for first, *others in arms:
                value = values[first]
                for step in others:
                    value = value + values[step]
                best = value if best is None else greater(best, value)
            if rewards:
                reward = forms[rewards[0]] if len(rewards) == 1 else reduce(greater, [forms[p] for p in rewards])
                best = reward if best is None else best + reward
            values.append(best)
        return values

    @cached_property
    def _above_optimum(self) -> list[Form]:
        return self._bellman(self.packing.greater)

    @cached_property
    def _below_optimum(self) -> list[Form]:
        """The value of one plan. The order of the packed integers picks the plan that is best at one corner."""
        return self._bellman(max)

    def _played(self, greater: Callable[[Form, Form], Form]) -> Form:
        return sum((reduce(greater, [self._forms[place] for place in row]) for row in self.routine.played), ZERO)

    def _running(self, state: int) -> Form:
        rewards = self.routine.steps[self.routine.step_of[state]].rewards
        return self._forms[rewards[0]] if rewards else ZERO

    def loss(self) -> Form:
        """A form that is at least V - W."""
        if self.program.blind:
            return self._above_optimum[self.routine.step_of[0]] - self._played(max)
        return self._at_worst(0)[1]

    def _at_worst(self, state: int) -> tuple[Form, Form]:
        """A lower bound on W, and an upper bound on V - W."""
        if state not in self._lower:
            choices = self.survey.choices(state, self.live)
            step = self.routine.step_of[state]
            if choices:
                value, loss = self._worst_choice(state, choices)
                self._lower[state] = value + self._running(state), loss
            elif self.program.following[state]:
                self._lower[state] = self._below_optimum[step], ZERO
            else:
                self._lower[state] = max(self._forms[place] for place in self.routine.steps[step].rewards), ZERO
        return self._lower[state]

    def _worst_choice(self, state: int, choices: Sequence[Choice]) -> tuple[Form, Form]:
        packing = self.packing
        value, loss = self._after_choice(state, choices[0].arms)
        seen = choices[0].faces
        for arms, faces in choices[1:]:
            own_value, own_loss = self._after_choice(state, arms)
            if not seen & faces & self.survey.slots.interior:
                # Each side gives way to the other at the coefficients where it is not possible.
                earlier, own = packing.mask(seen, self.degrees), packing.mask(faces, self.degrees)
                value, loss = packing.where(earlier, value, own_value), packing.where(earlier, loss, own_loss)
                own_value, own_loss = packing.where(own, own_value, value), packing.where(own, own_loss, loss)
            value, loss, seen = packing.lesser(value, own_value), packing.greater(loss, own_loss), seen | faces
        return value, loss

    def _after_choice(self, state: int, arms: Sequence[int]) -> tuple[Form, Form]:
        if len(arms) == 1:
            return self._after_arm(state, arms[0])
        values, losses = zip(*(self._after_arm(state, arm) for arm in arms), strict=True)
        return sum(values) // len(arms), sum(losses) // len(arms)

    def _after_arm(self, state: int, arm: int) -> tuple[Form, Form]:
        following, step_of, yields = self.program.following[state], self.routine.step_of, self.routine.yields[state]
        value = loss = ZERO
        for after in following[arm]:
            later_value, later_loss = self._at_worst(after)
            value, loss = value + later_value, loss + later_loss
        for other, outcomes in enumerate(following):
            if other != arm and (arm, other) not in yields:
                advantage = -value
                for after in outcomes:
                    advantage += self._above_optimum[step_of[after]]
                self.survey.advantages.append(Curve(state, advantage, self.degrees))
                loss = self.packing.greater(loss, advantage)
        return value, loss

    def is_optimal(self) -> bool:
        """Whether V = W is proved throughout."""
        return not self.packing.negative_faces(-self.loss(), self.degrees) & self.live

    def loses(self) -> bool:
        """Whether V > W is proved in the interior, which must be live."""
        if self.program.blind:
            return self._is_positive(self._below_optimum[self.routine.step_of[0]] - self._played(self.packing.greater))
        return self._at_best(0)[1]

    def _is_positive(self, form: Form) -> bool:
        return form > 0 and not self.packing.negatives(form)

    def _at_best(self, state: int) -> tuple[Form, bool]:
        """An upper bound on W in the interior, and whether V is greater than W there."""
        if state not in self._upper:
            step, interior = self.routine.step_of[state], self.survey.slots.interior
            values, loses = [], True
            for arms, faces in self.survey.choices(state, self.live):
                if faces & interior:
                    later = [self._at_best(after) for arm in arms for after in self.program.following[state][arm]]
                    values.append(sum(value for value, _ in later) // len(arms) + self._running(state))
                    loses &= any(lost for _, lost in later) or self._is_positive(self._below_optimum[step] - values[-1])
            if values:
                self._upper[state] = reduce(self.packing.greater, values), loses
            else:
                self._upper[state] = self._above_optimum[step], False
        return self._upper[state]
