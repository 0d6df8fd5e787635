"""Every answer on arrays, in floats or exact, against the exact engines and the brute force."""

from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction as F
from functools import partial
from math import inf

import brute
import numpy
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import exactbandit as eb
from exactbandit.model.thompson_chances import enclose_chances_best
from exactbandit.questions.arguments import read_problem, read_rates
from exactbandit.rational import array_scope, bounds, budget, float_engines, optimum, played
from exactbandit.rational.arrays import design, float_play, lists
from exactbandit.rational.arrays.at_true_rates import AtTrueRates
from exactbandit.rational.arrays.being_best import being_best
from exactbandit.rational.arrays.blocks import Blocks
from exactbandit.rational.arrays.float_optimum import FloatOptimum
from exactbandit.rational.arrays.float_play import FloatPlay
from exactbandit.rational.arrays.reach import exact_reach
from exactbandit.rational.arrays.state_sets import Block
from exactbandit.rational.forward import final_reach

inner = st.sampled_from([F(1, 2), F(1, 3), F(2, 3), F(1, 10**400)]) | st.fractions(
    F(1, 20), F(19, 20), max_denominator=20
)
rates = st.sampled_from([F(0), F(1)]) | inner
whole_shapes = st.tuples(st.integers(1, 3), st.integers(1, 3))
shapes = whole_shapes | st.tuples(*[st.fractions(F(1, 4), 30, max_denominator=4)] * 2)
ties = st.sampled_from(["first", "last", "even"])


@st.composite
def bandits(draw, shapes=shapes, rates=inner):
    kind = draw(st.sampled_from(["beta", "beta", "feldman", "any", "payoffs"]))
    arms = draw(st.sampled_from([2, 2, 2, 3, 3, 5]))
    if kind == "beta" and draw(st.booleans()):
        return eb.BetaBandit([draw(shapes)] * arms)
    if kind == "beta":
        return eb.BetaBandit(draw(st.permutations([draw(shapes), *(draw(shapes | rates) for _ in range(arms - 1))])))
    if kind == "feldman":
        return eb.Feldman(draw(rates), draw(rates), [F(1, arms)] * arms, arms=arms)
    if kind == "any":
        return eb.Bandit([[draw(rates) for _ in range(arms)] for _ in range(3)], ["1/2", "1/3", "1/6"])
    p, q, r = draw(inner), draw(inner), draw(rates)
    laws = [{-1: p * q, F(1, 2): p * (1 - q), 2: 1 - p} for p, q in [(p, q), (q, p)]]
    return eb.Bandit([[laws[0], r], [laws[1], p]], draw(inner))


plain_objectives = st.sampled_from(
    [eb.total, eb.at_least(2), "-x^2/3", eb.discounted("9/10"), eb.discounted([0, 3, 0, 1, 1, 2, 0, 5])]
)
best_arm_objectives = st.sampled_from([eb.best_arm_pulls, eb.correct_selection])
objectives = (
    plain_objectives | best_arm_objectives | st.sampled_from(["exp(x/3)", eb.Reward(lambda s: s.pulls[0] - s.total)])
)


def urn(state):
    assert state.posterior
    return {0: F(1 + state.counts[1][0], 2 + state.time), 1: F(1 + state.time - state.counts[1][0], 2 + state.time)}


class Forgetful(eb.Strategy):
    """Remembers the last three pulls, and at every fourth forgets them all at once."""

    name, memory = "forgetful", ()

    def __call__(self, state):
        return {0: F(1, 2 + sum(self.memory_of(state))), 1: 1 - F(1, 2 + sum(self.memory_of(state)))}

    def memory_of(self, state):
        return [place * (arm + outcome) for place, (arm, outcome) in enumerate(state.memory)]

    def remember(self, memory, arm, outcome):
        return (*memory, (arm, outcome)) if len(memory) < 3 else ()


def after_two_losses(state):
    return int([payoff for _, payoff in state.history[-2:]] == [0, 0])


@st.composite
def strategies(draw, bandit):
    rule = draw(ties)
    options = [eb.Myopic(rule), eb.Thompson(rule), eb.UCB("1/2", rule), eb.EpsilonGreedy("1/7", rule)]
    goal = draw(plain_objectives | st.sampled_from(["exp(x/3)", eb.Reward(lambda s: s.pulls[0] - s.total)]))
    options += [eb.Optimal(goal, rule), eb.Optimal(eb.total, rule), Forgetful(), eb.HistoryRule(after_two_losses)]
    options.append(lambda state: int(state.total) % bandit.arms)
    if bandit.bernoulli:
        options.append(eb.PlayTheWinner(draw(st.sampled_from(["cycle", "random"])), rule))
    if isinstance(bandit, eb.BetaBandit):
        options.append(eb.Gittins("4/5", rule))
    elif len(bandit.prior) == bandit.arms:
        options.append(eb.Likeliest(rule))
    strategy = draw(st.sampled_from(options))
    return draw(st.sampled_from([strategy, strategy, eb.Opening("YY", strategy)]))


@st.composite
def played_problems(draw, objectives=objectives):
    bandit = draw(bandits() | bandits(rates=rates))
    truth = draw(st.none() | st.lists(rates, min_size=bandit.arms, max_size=bandit.arms)) if bandit.bernoulli else None
    n = draw(st.integers(0, 7 if bandit.arms == 2 and bandit.bernoulli else 4 if bandit.arms < 5 else 2))
    problem = read_problem(bandit, n, draw(objectives), 0, draw(strategies(bandit)), truth)
    assume(array_scope.plays_on_arrays(problem))
    return problem


@contextmanager
def floats_for_small_jobs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(float_engines, "FEW_TO_MAXIMISE", 0)
        patch.setattr(float_engines, "FEW_TO_FOLLOW", 0)
        patch.setattr(float_engines, "_kernel_time", lambda problem: inf)
        yield


def holds(ends, exact):
    """The bounds are close, and meet the exact value's interval of 25 digits."""
    low, high = ends
    return high - low < F(1, 10**10) and low <= exact.high and exact.low <= high


@settings(max_examples=60)
@given(bandits(rates=rates), st.integers(0, 5), objectives)
def test_the_optimal_value(bandit, n, objective):
    problem = read_problem(bandit, min(n, 7 - bandit.arms), objective, 0)
    assert holds(FloatOptimum(problem).on_arrays(), bounds.optimum_interval(problem, 25))


@given(shapes, shapes, st.lists(st.integers(-5, 5), min_size=1, max_size=5))
def test_the_optimal_value_against_the_brute_force(first, second, table):
    n, model = len(table) - 1, brute.beta_model([first, second])
    job = FloatOptimum(read_problem(eb.BetaBandit([first, second]), n, table, 0))
    for low, high in job.on_arrays(), job.in_tiles():
        assert low <= brute.tree_optimum(model, n, table.__getitem__) <= high


@pytest.mark.parametrize("n", [15, 16, 33, 70])
@pytest.mark.parametrize(
    "bandit",
    [eb.BetaBandit([("1/2", 3), (20, "41/3")]), eb.Feldman("1/1000000000", "2/5", "1/3")],
    ids=["beta", "feldman"],
)
def test_tiles_across_their_edges(bandit, n):
    problem = read_problem(bandit, n, lambda x: x * x % 11 + x, 0)
    low, high = FloatOptimum(problem).in_tiles()
    assert low <= optimum.optimum(problem) <= high < low + F(1, 10**11)


@settings(max_examples=200)
@given(played_problems())
def test_the_value_of_a_strategy(problem):
    assert holds(FloatPlay(problem).value(), bounds.value_interval(problem, 25))


@given(played_problems(st.just(eb.total)), st.booleans())
def test_laws_and_tails(problem, cumulative):
    exact, law = bounds.law_intervals(problem, 25, cumulative), FloatPlay(problem).law(cumulative)
    assert list(law) == list(exact) and all(holds(law[k], exact[k]) for k in law)


@given(played_problems(st.just(eb.total)))
def test_the_exact_reach_is_that_of_the_walk(problem):
    assume("Thompson" not in problem.strategy.name and not problem.world.rules_out)
    assert exact_reach(problem) == final_reach(problem)


@given(played_problems(st.just(eb.total)), st.data())
def test_operating_characteristics(problem, data):
    assume(problem.bandit.bernoulli and array_scope.knows_best_arm(problem))
    cases = data.draw(st.lists(st.tuples(*[rates] * problem.bandit.arms), min_size=1, max_size=2))
    problem, truths = replace(problem, truth=None), [read_rates(problem.bandit, case) for case in cases]
    rows = zip(AtTrueRates(problem, truths).rows(), bounds.characteristic_intervals(problem, truths, 25), strict=True)
    for near, exact in rows:
        assert all(map(holds, (*near[:2], *near.pulls, *near[3:]), (*exact[:2], *exact.pulls, *exact[3:])))


@given(bandits(shapes=whole_shapes), best_arm_objectives, ties)
def test_the_design_for_the_best_arm(bandit, objective, rule):
    problem = read_problem(bandit, 3, objective, 0, eb.Optimal(ties=rule))
    assert exact_reach(problem) == final_reach(problem)


@pytest.mark.parametrize("utility", ["log(1 + x)", "1 - exp(-9*x)", "x + sqrt(2)/10^300 * x^2", "x/10^900"])
def test_the_design_for_a_utility_that_floats_cut_short(utility):
    problem = read_problem(eb.BetaBandit([(1, 1), (2, 2)]), 9, utility, 0, eb.Optimal(ties="even"))
    assert array_scope.designs_in_floats(problem) and exact_reach(problem) == final_reach(problem)


@pytest.mark.parametrize("strategy", [eb.thompson, eb.EpsilonGreedy("1/7", "even"), eb.Opening("YY", eb.thompson)])
@pytest.mark.parametrize("arms", [2, 3])
def test_blocks_and_lists_agree_with_the_walk(strategy, arms, monkeypatch):
    problem = read_problem(eb.Feldman("7/10", "2/5", [F(1, arms)] * arms, arms=arms), 5, eb.total, 0, strategy)
    exact = played.value(problem)
    for size, on_blocks in (0, True), (10**9, False):
        monkeypatch.setattr(array_scope, "LARGE_BLOCK", size)
        low, high = FloatPlay(problem).value()
        assert array_scope.fills_blocks(problem) == on_blocks and low <= exact <= high


def test_what_lists_drop_is_within_the_bound(monkeypatch):
    problem = read_problem(eb.Feldman("7/10", "2/5", "3/5"), 24, eb.total, 0, eb.myopic, ["1/10", "1/5"])
    for module in float_play, lists:
        monkeypatch.setattr(module, "NEGLIGIBLE", 1e-3)
    low, high = FloatPlay(problem).law(cumulative=True)[0]
    assert (low + high) / 2 < 1 - F(1, 10**5) and high >= 1


@pytest.mark.parametrize("rule", ["first", "even"])
@pytest.mark.parametrize("rates", [("7/10", "3/10"), ("1/2", "1/2"), ("7/10", "2/5"), ("1e-200", "3e-200")])
@pytest.mark.parametrize("arms", [2, 3])
def test_states_with_the_same_evidence_share_a_decision(rates, arms, rule):
    bandit = eb.Feldman(*rates, [F(1, arms)] * arms, arms=arms)
    problem = read_problem(bandit, 14 - 2 * arms, eb.total, 0, eb.Myopic(rule))
    assert exact_reach(problem) == final_reach(problem)


def test_keys_longer_than_a_machine_word():
    arms = eb.BetaBandit([(1, arm + 1) for arm in range(14)])
    for strategy in eb.myopic, eb.play_the_winner:
        problem = read_problem(arms, 9, eb.total, 0, strategy)
        assert exact_reach(problem) == final_reach(problem)


def test_a_rule_is_not_asked_where_nothing_can_happen():
    bandit = eb.Bandit([[0, "1/2"], ["1/3", 1]], "1/2")
    problem = read_problem(bandit, 7, eb.discounted("1/2"), 0, urn)
    low, high = FloatPlay(problem).value()
    assert low <= played.value(problem) <= high


@pytest.mark.parametrize(
    "priors",
    [
        [(1, 1)] * 3,
        [("1/2", "1/2"), ("7/3", 9), ("1/2", "1/2")],
        pytest.param([("1/2", "1/2"), ("7/3", 90), ("1/9", "1/5")], marks=pytest.mark.slow),
        [(300, 40), (350, 50), (3, "1/2")],
        pytest.param([(900, 19000), (1000, 20000), (950, 19500)], marks=pytest.mark.slow),
        [("1/2", 2), "2/5", (1, 1), "2/5", "1/7"],
        [(1, 1), 1, (2, 1)],
        [0, (1, 1), (2, "1/2")],
    ],
)
def test_the_chance_that_each_of_many_arms_is_best(priors):
    bandit = eb.BetaBandit(priors)
    best = being_best(Blocks(bandit, 40))
    for pulls in (0, 0, 0), (40, 0, 0), (0, 0, 40), (17, 12, 11):
        block = Block(best.blocks, pulls + (0,) * (bandit.arms - 3))
        chances = best.of(block)
        for share in 0, F(1, 3), 1:
            place = tuple(int(share * count) for count in block.key)
            beliefs = bandit.posterior([(lost, count - lost) for lost, count in zip(place, block.key, strict=True)])
            for chance, (low, high) in zip(chances, enclose_chances_best(beliefs, 70), strict=True):
                assert low - best.error(40) <= chance[place] <= high + best.error(40) < high + F(1, 10**11)


@pytest.mark.parametrize("rule", ["first", "even"])
@pytest.mark.parametrize("few_states", [pytest.param(0, marks=pytest.mark.slow), design.FEW_STATES])
@pytest.mark.parametrize("second", [(1, 1), (2, 1), (1 + F(1, 10**30), 1)])
def test_close_calls_of_the_design_are_decided_exactly(second, few_states, rule, monkeypatch):
    monkeypatch.setattr(design, "FEW_STATES", few_states)
    problem = read_problem(eb.BetaBandit([(1, 1), second]), 15, eb.total, 0, eb.Optimal(ties=rule))
    assert exact_reach(problem) == final_reach(problem)


def test_thompson_where_the_posterior_underflows():
    tiny = F(1, 10**200)
    problem = read_problem(eb.Feldman(tiny, 3 * tiny, "1/3"), 6, eb.total, 0, eb.thompson, ["1/2", "4/5"])
    low, high = FloatPlay(problem).value()
    assert low <= played.value(problem) <= high


@pytest.mark.parametrize("priors", [[(1, 1), (1, 1)], [("1/2", "1/2"), ("7/3", 90)], [(900, 40), (3, 5000)]])
def test_the_chance_that_the_first_arm_is_best_far_from_the_start(priors):
    bandit = eb.BetaBandit(priors)
    first = being_best(Blocks(bandit, 300))
    block = first.of(Block(first.blocks, (170, 130)))[0]
    for j, i in (0, 0), (170, 130), (85, 60), (3, 129), (160, 125):
        low, high = enclose_chances_best(bandit.posterior(((j, 170 - j), (i, 130 - i))), 70)[0]
        assert low - first.error(300) <= block[j, i] <= high + first.error(300)


@pytest.mark.parametrize("digits", [1, 8, 11, 14, 20])
def test_the_public_calls_give_the_digits_asked_for(digits):
    arms = eb.BetaBandit([(1, 1), (2, 3)])

    def answers(**options):
        compared = eb.compare(arms, ["thompson", "play-the-winner", urn], 9, eb.total, **options)
        [row] = eb.operating_characteristics(arms, [eb.ucb], 9, [["1/3", "1/2"]], **options)
        three = eb.BetaBandit([(1, 1), (2, 3), (1, 1)])
        others = [
            *eb.law(three, eb.thompson, 3, **options).values(),
            eb.value(three, eb.myopic, 4, eb.best_arm_pulls, **options),
            eb.optimal_value(three, 4, eb.correct_selection, **options),
            *(row.mean, row.variance, *row.pulls, row.regret, row.correct_selection),
        ]
        tails = [*eb.optimal_tails(arms, 9, **options), *eb.tails(arms, eb.ucb, 9, **options)]
        return [*others, *tails, compared.optimum, *compared.values.values(), *compared.gaps.values()]

    with floats_for_small_jobs():
        intervals = answers(digits=digits)
    for exact, interval in zip(answers(), intervals, strict=True):
        assert 0 <= interval.low <= exact <= interval.high <= interval.low + F(1, 10**digits)


def difference_of_means(state):
    return F(state.wins[0], state.pulls[0]) - F(state.wins[1], state.pulls[1])


@pytest.mark.parametrize("shape, n, digits", [(1, 25, 6), ("1/2", 25, 6), ("1/2", 4, 20)])
def test_the_objective_need_not_be_defined_where_play_cannot_go(shape, n, digits):
    value = partial(eb.value, eb.BetaBandit([(shape, shape)] * 2), n=n, digits=digits)
    assert 0 in value(eb.Opening("XY", eb.thompson), utility=eb.Reward(difference_of_means))
    assert 1 in value(eb.Opening("XY", eb.thompson), utility=eb.Reward(difference_of_means), rates=[1, 0])
    assert F(1, n) in value(eb.thompson, utility=lambda x: 1 / x, rates=[1, 1])


def test_a_reward_need_not_be_defined_where_the_strategy_does_not_go():
    first_is_best = eb.Bandit([["1/2", "1/3"], ["3/4", "1/5"]], "1/2")
    assert F(5, 8) in eb.value(first_is_best, eb.thompson, 30, eb.Reward(lambda s: s.total / s.pulls[0]), digits=6)


@pytest.mark.parametrize("objective", ["log(x)", eb.Reward(lambda s: 1 / s.total)])
def test_an_objective_that_is_undefined_where_play_goes_is_refused(objective):
    with floats_for_small_jobs(), pytest.raises(eb.InputError, match=r"log needs|ZeroDivisionError"):
        eb.value(eb.BetaBandit([(1, 1)] * 2), eb.thompson, 6, objective, digits=6)


def test_floats_leave_a_few_paths_to_the_walk():
    def in_floats(bandit, strategy, rates):
        return float_engines._values(read_problem(bandit, 400, eb.total, 0, strategy, rates))

    arms = eb.BetaBandit([(1, 1)] * 2)
    assert not in_floats(arms, eb.myopic, [0, 1]) and 399 in eb.value(
        arms, eb.myopic, 400, eb.total, rates=[0, 1], digits=6
    )
    assert in_floats(arms, eb.ucb, [0, "1/2"]) and in_floats(arms, eb.thompson, [0, 1])
    assert in_floats(eb.Feldman("7/10", "2/5", "3/5"), eb.myopic, [0, 1])


def test_characteristics_stay_within_what_is_possible():
    with floats_for_small_jobs():
        null, sure = eb.operating_characteristics(
            eb.BetaBandit([(1, 1)] * 2), [eb.optimal], 8, [["1/2", "1/2"], [0, 1]], digits=6
        )
    assert [(x.low, x.high) for x in (null.mean, null.regret, null.correct_selection)] == [(4, 4), (0, 0), (1, 1)]
    assert sure.variance.low == 0 and sure.correct_selection.high == 1


def test_the_callers_numpy_settings_play_no_part():
    bandit, goal = eb.Feldman("1e-30", "1/500", "1/2"), eb.at_least(12)
    arms = eb.BetaBandit([(1, 20000), (20000, 1)])
    with floats_for_small_jobs(), numpy.errstate(all="raise"):
        assert eb.optimal_value(bandit, 20, goal) in eb.optimal_value(bandit, 20, goal, digits=6)
        assert eb.value(bandit, eb.ucb, 20, goal) in eb.value(bandit, eb.ucb, 20, goal, digits=6)
        assert eb.optimal_value(arms, 3, eb.correct_selection, digits=6).low > F(999, 1000)
        assert exact_reach(read_problem(arms, 9, eb.discounted("1e-50"), 0, eb.optimal))


def test_a_refusal_says_what_floats_could_do():
    arms = eb.BetaBandit([(1, 1), (1, 1)])
    with pytest.raises(eb.LimitError, match=r"digits: 30 is too large .* at most (9|10) would fit"):
        eb.optimal_value(arms, 700, eb.total, digits=30)
    with pytest.raises(eb.LimitError):
        eb.value(arms, eb.Gittins(1 - F(1, 10**200)), 40, eb.total, digits=6)
    with pytest.raises(eb.LimitError, match="horizon") as refusal:
        eb.optimal_value(arms, 10**20, eb.total, digits=6)
    assert refusal.value.limit > 700


@pytest.mark.parametrize("bandit", [eb.Feldman("7/10", "2/5", "3/5"), eb.BetaBandit([(1, 1)] * 3)], ids=["2", "3"])
def test_an_absurd_horizon_is_refused_with_digits_too(bandit):
    for ask in (
        partial(eb.optimal_value, bandit, utility=eb.total),
        partial(eb.optimal_tails, bandit),
        partial(eb.law, bandit, eb.thompson),
    ):
        with pytest.raises(eb.LimitError, match="horizon"):
            ask(n=10**400, digits=6)


def test_a_refusal_names_the_horizon_that_lists_reach(monkeypatch):
    monkeypatch.setattr(budget, "MAX_WALK_EFFORT", 8000)
    monkeypatch.setattr(budget, "_PROBE", 1000)
    ask = partial(eb.law, eb.BetaBandit([(1, 1), (2, 3)]), eb.ucb, digits=6)
    with pytest.raises(eb.LimitError) as refusal:
        ask(n=5000)
    assert refusal.value.limit > 50 and ask(n=refusal.value.limit)
    with pytest.raises(eb.LimitError):
        ask(n=refusal.value.limit + 1)
