"""What a strategy is: a rule that gives the chance of pulling each arm in each state.

A state is the counts of outcomes together with the strategy's own memory, so histories are merged only when
the strategy cannot tell them apart. Users call a strategy; engines ask ``choose``.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import wraps
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, cast

from ..base.containers import is_container, read_table
from ..base.errors import InputError
from ..base.frozen import Frozen
from ..base.limits import MAX_DIGITS
from ..base.numbers import read_probability
from ..base.symbols import Scalar
from .arm_names import read_arm
from .condition import Condition, in_unit_interval
from .model import Model, NeedsNumbers
from .state import History, State
from .substitution import Values, free_symbols

if TYPE_CHECKING:
    import sympy

Choice: TypeAlias = "Mapping[int, int | Scalar]"
"""{arm: probability of pulling it}, without the arms of probability zero."""

TIES = ("first", "last", "even")


class Strategy(ABC):
    """A way to choose arms. Call it on a ``State`` for {arm: probability}."""

    name: str
    memory: Hashable = None
    """What the strategy remembers at the start, besides the counts."""
    effort = 1
    """The cost of one decision, relative to a myopic one."""
    reads_posterior = False
    """Whether it is known to. A user's function shows that only as it runs."""
    reads_counts = True
    """Whether it may. If not, its choice depends on the time and its memory alone."""
    parameters: tuple[Scalar, ...] = ()
    """Its own probabilities, which may be symbols."""

    def __init_subclass__(cls) -> None:
        if "__call__" in vars(cls):
            cls.__call__ = _with_own_memory(vars(cls)["__call__"])  # type: ignore[method-assign,assignment]

    @abstractmethod
    def __call__(self, state: State) -> Choice: ...

    def choose(self, state: State) -> Choice:
        """The choice in a state that holds this strategy's own memory."""
        return ask(self, self.name, state._replace(owner=self))

    def remember(self, memory: Any, arm: int, outcome: int) -> Hashable:
        """The memory after a pull."""
        return None

    @property
    def remembers(self) -> bool:
        return type(self).remember is not Strategy.remember

    def check(self, bandit: Model) -> None:  # noqa: B027
        """Refuse a bandit on which the strategy is not defined."""

    @property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        return free_symbols(self.parameters)

    @property
    def domain(self) -> tuple[Condition, ...]:
        return tuple(in_unit_interval(self.parameters))

    def subs(self, values: Values) -> Strategy:
        return self

    def is_exact(self, bandit: Model) -> bool:
        """Whether its chances on this bandit are rational."""
        return True

    def rounded(self, bits: int) -> Strategy:
        """A strategy whose chances are rational, and off by at most 2^-bits in all at each pull."""
        return self

    def inline(self) -> Any:
        return self.name

    def __repr__(self) -> str:
        return f"<strategy: {self.name}>"

    def _repr_html_(self) -> str:
        from ..display.text import escape_html

        return f"strategy: <b>{escape_html(self.name)}</b>"


def _with_own_memory(call: Callable[[Strategy, State], Choice]) -> Callable[[Strategy, State], Choice]:
    """A strategy that is called inside another gets the checks and the memory that it would have on its own."""

    @wraps(call)
    def checked(strategy: Strategy, state: State) -> Choice:
        state = getattr(state, "state", state)  # a policy's Decision holds one, and so does what a Reward gets
        if not isinstance(state, State):
            raise InputError(f"state: a strategy is called on the State that a rule gets, not a {type(state).__name__}")
        if state.owner is strategy:
            return call(strategy, state)
        if strategy.reads_posterior and isinstance(state.bandit, _Masked):
            state.bandit.refuse()
        strategy.check(state.bandit)
        return call(strategy, state._replace(memory=_recalled(strategy, state), owner=strategy))

    return checked


def _recalled(strategy: Strategy, state: State) -> Hashable:
    if isinstance(state.memory, History) and not strategy.remembers:
        return state.memory  # it may pass the state on to one that does
    if not strategy.remembers or state.time == 0:
        return strategy.memory
    if not isinstance(state.memory, History):
        raise InputError(
            f"strategy: {strategy.name} remembers the order of events, which a plain rule forgets; "
            "wrap the function that calls it as HistoryRule(function)"
        )
    memory = strategy.memory
    for arm, outcome in state.memory:
        memory = strategy.remember(memory, arm, outcome)
    return memory


def ask(function: Callable[[State], object], name: str, state: State) -> Choice:
    """The answer of a user's code. This is the one place where such answers are validated."""
    if not state.bandit.rational and not isinstance(state.bandit, _Masked):
        state = state._replace(bandit=cast(Model, _Masked(state.bandit)))
    answer = function(state)
    if isinstance(state.bandit, _Masked) and state.bandit.refused:
        raise NeedsNumbers
    choice = _read_choice(answer, name, state.bandit.arms)
    # A function that draws random numbers would otherwise give a wrong value silently.
    if choice != _read_choice(function(state), name, state.bandit.arms):
        raise InputError(f"strategy: {name} gave two answers in one state; to randomise, return {{arm: probability}}")
    return choice


def _read_choice(answer: object, name: str, arms: int) -> Choice:
    if (plain := _plain_choice(answer, arms)) is not None:
        return plain
    arm_name, table = f"the arm chosen by strategy {name}", read_table(answer, f"the choice of strategy {name}")
    if table is None and is_container(answer):
        raise InputError(f"strategy: {name} must return an arm or a dict {{arm: probability}}, got a list")
    if table is None:
        return {read_arm(answer, arm_name, arms): 1}
    choice = mix(
        (read_probability(p, f"a probability of strategy {name}"), {read_arm(arm, arm_name, arms): 1})
        for arm, p in table.items()
    )
    if (total := sum(choice.values())) != 1:
        raise InputError(f"strategy: the probabilities of {name} must sum to 1, but sum to {total}")
    return choice


def _plain_choice(answer: object, arms: int) -> Choice | None:
    """The usual answers, an int or a dict from ints to short Fractions, if they are right. They need no reading."""
    if type(answer) is int:
        return {answer: 1} if 0 <= answer < arms else None
    if type(answer) is not dict:
        return None
    top, bottom = 0, 1
    for arm, p in answer.items():
        if type(arm) is not int or not 0 <= arm < arms or type(p) is not Fraction:
            return None
        numerator, denominator = p.as_integer_ratio()
        if numerator <= 0 or denominator.bit_length() > MAX_DIGITS:
            return None
        top, bottom = top * denominator + numerator * bottom, bottom * denominator
    return dict(sorted(answer.items())) if top == bottom else None


class _Masked:
    """A bandit with symbols, as a user's code sees it. On a symbol, Python's == would be silently false."""

    def __init__(self, bandit: Model) -> None:
        self.arms, self.payoffs, self.bernoulli = bandit.arms, bandit.payoffs, bandit.bernoulli
        self.no_counts, self.total, self.rational = bandit.no_counts, bandit.total, False
        self.refused = False

    def refuse(self) -> NoReturn:
        self.refused = True  # kept, since the function may catch the error and play on
        raise NeedsNumbers

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        self.refuse()


class ReadyMade(Frozen, Strategy):
    """A strategy of this package. Its ``choose`` needs no validation."""

    def __call__(self, state: State) -> Choice:
        return self.choose(state)

    @abstractmethod
    def choose(self, state: State) -> Choice: ...


class TieBreaking(ReadyMade):
    """A strategy with a tie rule: the "first" tied arm, the "last", or an "even" split between them."""

    title: str

    def __init__(self, ties: str = "first") -> None:
        if not isinstance(ties, str) or ties not in TIES:
            raise InputError(f"ties: must be 'first', 'last' or 'even', got {ties!r}")
        self.ties = ties
        self.name = self.title if ties == "first" else f"{self.title} (ties: {ties})"

    def among(self, arms: Sequence[int]) -> Choice:
        if self.ties == "even" and len(arms) > 1:
            return dict.fromkeys(arms, Fraction(1, len(arms)))
        return {arms[-1 if self.ties == "last" else 0]: 1}

    def greatest(self, scores: Sequence[Any]) -> Choice:
        return self.among(greatest_arms(scores))


def greatest_arms(scores: Sequence[Any]) -> list[int]:
    """Those whose score is the greatest."""
    best = max(scores)
    return [arm for arm, score in enumerate(scores) if score == best]


def mix(parts: Iterable[tuple[Scalar, Choice]]) -> Choice:
    """The choice that makes each of the given choices with its share."""
    mixed: dict[int, int | Scalar] = {}
    for share, choice in parts:
        if share != 0:
            for arm, p in choice.items():
                mixed[arm] = mixed.get(arm, 0) + share * p
    return dict(sorted(mixed.items()))
