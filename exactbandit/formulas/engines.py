"""The table that takes a problem with symbols to the method that builds its formula."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..base.errors import InputError, too_large, within_limit
from ..base.limits import MAX_FORMULA_HORIZON, MAX_LEADER_HORIZON, MAX_LEADER_OPENING
from ..base.symbols import Scalar, from_sympy
from ..cells.orders import orders, slopes
from ..model.bandit import Bandit
from ..model.condition import Condition
from ..model.engine import Engine, able, choose
from ..model.feature import Feature
from ..model.leader import Leader
from ..model.problem import Problem
from ..model.strategies import Optimal, optimises_as_asked, split_opening, strategy_L, strategy_R
from ..model.substitution import free_symbols
from ..model.utility import Utility
from ..rational.solved import is_own_optimum
from ..regions import line_scope
from ..regions.requirements import KNOWS, shortened
from . import by_recursion, by_walk, stretches
from .algebra import Constant, combine
from .at_point import AtPoint
from .domain import Domain, domain, domain_of
from .formula import Formula
from .grounds import BELLMAN, UNDOMINATED, Grounds, by_cells
from .leader_formulas import Leading, leader_value
from .origin import Asked
from .trees import Substitution, Tree


class Built(NamedTuple):
    tree: Tree
    grounds: Grounds = Grounds()
    """Why it is the maximum, if it is V."""


Build: TypeAlias = Callable[[Problem, Domain], Built]


def _rising(problem: Problem) -> bool | None:
    """Whether the utility never falls, or never rises. None if it may do both."""
    directions = slopes(list(problem.utilities.values()))
    return None if len(directions) == 2 else -1 not in directions


def _leading(problem: Problem) -> Leading | None:
    """The strategy as the play of a leader on Feldman's bandit, if it is that after a short opening."""
    bandit, (opening, rule) = problem.bandit.as_feldman(), split_opening(problem.strategy)
    if bandit is None or bandit.arms not in MAX_LEADER_HORIZON or len(opening[: problem.horizon]) > MAX_LEADER_OPENING:
        return None
    if isinstance(rule, Leader) and rule.is_likeliest:
        senses = [(order, 1) for order in orders(bandit)]
    elif isinstance(rule, Leader) and rule.is_myopic:
        senses = [(order, order) for order in orders(bandit)]
    elif is_own_optimum(problem) and _rising(problem) is not None:
        senses = [(order, order if _rising(problem) else -order) for order in orders(bandit)]
    else:
        return None
    return Leading(bandit.alpha, bandit.beta, bandit.prior, tuple(senses))


def _longest_leading(problem: Problem) -> int:
    play = _leading(problem)
    return 0 if play is None else play.longest()


def _by_cells(problem: Problem, _: Domain) -> Built:
    play, (opening, rule) = _leading(problem), split_opening(problem.strategy)
    assert play is not None
    tree = leader_value(play, tuple(problem.utilities.values()), ((1, opening),))
    if isinstance(rule, Optimal):
        return Built(tree, by_cells(len(play.weights), problem.horizon, bool(_rising(problem))))
    return Built(tree)


def _by_line(problem: Problem, _: Domain) -> Built:
    return Built(stretches.value(problem), BELLMAN)


def _by_recursion(problem: Problem, where: Domain) -> Built:
    return Built(by_recursion.value(problem, where), UNDOMINATED)


def _by_walk(problem: Problem, where: Domain) -> Built:
    return Built(by_walk.Walk(problem).value(problem, where))


def _only_the_prior(problem: Problem) -> bool:
    return isinstance(problem.bandit, Bandit) and problem.bandit.rational_laws and line_scope.applies(problem)


WALK: Engine[Build] = Engine("the forward pass", KNOWS, by_walk.applies, lambda _: MAX_FORMULA_HORIZON, _by_walk)

ENGINES: Sequence[Engine[Build]] = (
    WALK,
    Engine("the line of a prior", KNOWS, _only_the_prior, line_scope.longest, _by_line),
    Engine(
        "Feldman's cells",
        Feature.SYMBOLIC_BANDIT | Feature.ASSUMPTIONS,
        lambda problem: _leading(problem) is not None,
        _longest_leading,
        _by_cells,
    ),
    Engine("the line", KNOWS, line_scope.applies, line_scope.longest, _by_line),
    Engine("nested maxima and cases", KNOWS, by_recursion.applies, by_recursion.longest, _by_recursion),
)


def _engine(problem: Problem) -> Engine[Build]:
    start = shortened(problem, MAX_FORMULA_HORIZON)
    engines = list(able(ENGINES, start))
    if Feature.IRRATIONAL_CHANCES in problem.features:
        raise InputError(
            "priors: the chance that an arm is best is irrational unless the Beta parameters are whole numbers, "
            "so there is no formula; give numbers for the symbols, and the answer is an interval"
        )
    if not engines and problem.features in KNOWS:
        _, rule = split_opening(problem.strategy)
        if isinstance(rule, Optimal):
            raise InputError(
                f"strategy: with several symbols there is no formula for {rule.name} play, "
                "unless its own problem has none, or it is judged by its own objective under its prior"
            )
        raise InputError(f"strategy: {rule.name} reads the posterior, so it has no formula on a bandit with symbols")
    if engines and start is not problem:
        longest = min(max(engine.longest(start) for engine in engines), MAX_FORMULA_HORIZON)
        raise too_large("horizon", problem.horizon, longest, "this formula")
    return choose(engines, start, "this formula")


def _formula(built: Built, where: Domain, origin: Asked) -> Formula:
    tree = built.tree
    if not where.symbols:  # the parameters are irrational numbers
        ring = AtPoint(tree.scalars(), {})
        tree = Constant(from_sympy(ring.expression(ring(tree))))
    return Formula(tree, where, origin, built.grounds if origin.letter == "V" else Grounds())


def formula(problem: Problem) -> Formula:
    """W, which for the optimal strategy is V."""
    engine, where = _engine(problem), domain_of(problem)
    return _formula(engine.run(problem, where), where, Asked("V" if problem.asks_for_optimum else "W", problem))


def formulas(problem: Problem, utilities: Iterable[Utility]) -> list[Formula]:
    """W for each of several utilities. A strategy whose play does not depend on them is followed only once."""
    problems = [replace(problem, objective=utility, fund=Fraction(0)) for utility in utilities]
    _, rule = split_opening(problem.strategy)
    if optimises_as_asked(rule) or _engine(problems[0]) is not WALK:
        return [formula(own) for own in problems]
    walk, where = by_walk.Walk(problem), domain_of(problems[0])
    return [_formula(Built(walk.value(own, where)), where, Asked("W", own)) for own in problems]


def difference_formula(problem: Problem, weights: tuple[Scalar, ...] | None = None) -> Formula:
    """The paper's Delta_n = W(L) - W(R), or with weights (t_X, t_Y) its homogeneous form D_n."""
    assert isinstance(problem.bandit, Bandit)
    if weights is not None:
        # The prior plays no part, so its symbols must not be among the formula's.
        problem = replace(problem, bandit=problem.bandit.with_prior(Fraction(1, 2)))
    sides = [replace(problem, strategy=strategy) for strategy in (strategy_L, strategy_R)]
    play, where = _leading(sides[0]) if problem.utility else None, domain_of(problem)
    origin = Asked("Delta" if weights is None else "D", problem, weights or ())
    if play is None:
        if weights is not None:
            raise InputError("bandit: with symbols, D_n needs arms that pay 0 or 1, and a utility of the total")
        left, right = (_engine(side).run(side, where).tree for side in sides)
        return _formula(Built(combine("-", left, right)), where, origin)
    if weights is not None:
        play = replace(play, weights=tuple(map(Substitution(where.namesakes(weights)), weights)))
        where &= domain(free_symbols(play.weights), (), map(Condition, play.weights), "weights")
    within_limit("horizon", problem.horizon, play.longest(), "this formula")
    tree = leader_value(play, tuple(problem.utilities.values()), ((1, (0,)), (-1, (1,))))
    return _formula(Built(tree), where, origin)
