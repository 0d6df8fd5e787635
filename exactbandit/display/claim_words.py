"""A certificate's claim as a model and a proposition, from what the checker read of it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any

from .. import checker
from ..model.arm_names import arm_name
from ..model.condition import Condition
from ..model.model import BERNOULLI
from .entries import Cell, joined
from .latex import Math
from .notation import ALPHA, BETA, PHI, TOTAL, XI, K, N, expected_utility, formula, mean, tail
from .notes import STRATEGIES, beta_note, does_not_maximise, domain, feldman_note, hypotheses_note, maximises

_PLAY = {
    "myopic": "Myopic play pulls an arm with the greatest expected payoff, given the outcomes so far.",
    "likeliest": "Likeliest play pulls the arm whose hypothesis has the greatest posterior probability.",
    "threshold": "Threshold play pulls X if the posterior of the first hypothesis is above the level, and Y if below.",
    "play the winner": "Play-the-winner stays with an arm after a win, and moves to another after a loss.",
    "epsilon greedy": "Greedy play pulls an arm not yet pulled, or else one with the best average payoff so far.",
}


class Wording:
    """The sentences about one claim. A refutation is worded on the bandit of its witness."""

    def __init__(self, claim: checker.Claim, findings: Sequence[checker.Finding]) -> None:
        self.claim, self.findings = claim, findings
        first = findings[0] if findings else None
        self.witness = first if isinstance(first, checker.WitnessFinding) else None
        self.bandit = self.witness.bandit if self.witness else claim.bandit
        self.symbols = claim.symbols if isinstance(claim, checker.WideClaim) else []

    def symbol(self, place: int) -> Any:
        import sympy

        return sympy.Symbol(self.symbols[place].name)

    def value(self, parameter: Any) -> Any:
        """A number, or a polynomial in the claim's symbols."""
        if not isinstance(parameter, checker.Polynomial):
            return parameter
        symbols = [self.symbol(place) for place in range(len(self.symbols))]
        terms = parameter.monomials(len(symbols)).items()
        return sum(coefficient * prod(map(pow, symbols, exponents)) for exponents, coefficient in terms)

    def values(self, parameters: Sequence[Any]) -> list[Cell]:
        return list(map(self.value, parameters))

    @property
    def laws(self) -> list[list[list[Cell]]]:
        return [list(map(self.values, row)) for row in self.bandit.laws]

    @property
    def prior(self) -> list[Cell]:
        return self._open_prior() if self.bandit.prior is None else self.values(self.bandit.prior)

    def _open_prior(self) -> list[Cell]:
        if self.bandit.hypotheses == 2:
            return [XI, formula("1 - ", XI)]
        return [Math(rf"\xi_{{{h}}}", f"xi_{h}") for h in range(1, self.bandit.hypotheses + 1)]

    @property
    def _names_rates(self) -> bool:
        """Whether the model is stated in α and β, which the proposition then fixes or leaves open."""
        return self.bandit.kind == "feldman" and self.claim.version == 1

    def bandit_note(self) -> Cell:
        bandit = self.bandit
        if bandit.kind == "hypotheses":
            return hypotheses_note(bandit.payoffs, self.laws, self.prior)
        if bandit.kind == "beta":
            arms = zip(bandit.shapes, bandit.laws[0], strict=True)
            return beta_note([tuple(self.values(shape)) if shape else self.value(law[1]) for shape, law in arms])
        rates = [ALPHA, BETA] if self._names_rates else self.values(bandit.rates)
        prior = self._open_prior() if self._names_rates and bandit.arms == 2 else self.prior
        return feldman_note(BERNOULLI, (None, rates[0]), (None, rates[1]), prior)

    def definitions(self) -> Cell:
        """What follows the bandit in the statement of the model."""
        given = "the rates" if self.bandit.kind == "beta" else "the hypothesis"
        sentences: list[Cell] = [f"Given {given}, pulls are independent."]
        if all(tuple(payoffs) == BERNOULLI for payoffs in self.bandit.payoffs):
            sentences.append("A win pays 1 and a loss 0.")
        sentences.append(STRATEGIES)
        if self.claim.utility in checker.OF_THE_TOTAL:
            sentences.append((TOTAL, " is the total payoff."))
        if self.claim.utility in checker.BEST_ARM:
            sentences.append("An arm is best if no other has a greater true mean.")
        if self.claim.strategy in _PLAY:
            sentences.append(_PLAY[self.claim.strategy])
        return joined(sentences, " ")

    def proposition(self) -> Cell:
        claim = self.claim
        if claim.verdict == "refuted":
            body = self._refutation()
        elif claim.assertion == "at most":
            body = self._optimality()
        elif claim.assertion == "map":
            body = self._map()
        else:
            body = self._worst_case()
        return joined([*self._setting(), body], " ")

    def _setting(self) -> list[Cell]:
        """The sentence, if any, that says for which parameters the proposition holds."""
        if self.symbols and self.witness:
            return [("Let ", self.point(list(self.witness.point.values())), ".")]
        if self.symbols:
            return [self._domain()]
        bandit = self.bandit
        named: list[tuple[Math, Any]] = []
        if self._names_rates:
            named += zip((ALPHA, BETA), bandit.rates, strict=True)
        if bandit.hypotheses == 2 and (self._names_rates or bandit.prior is None):
            named.append((XI, None if bandit.prior is None else bandit.prior[0]))
        clauses: list[Cell] = [formula(name, " = ", value) for name, value in named if value is not None]
        if free := [name for name, value in named if value is None]:
            clauses.append((formula(joined(free), " in [0, 1]"), " be arbitrary"))
        if bandit.prior is None and bandit.hypotheses > 2:
            clauses.append("the prior be any distribution")
        order = (", with ", self._order()) if bandit.order and None in bandit.rates else ""
        return [("Let ", joined(clauses, last=" and "), order, ".")] if clauses else []

    def _order(self) -> Math:
        alpha, beta = (ALPHA, BETA) if self._names_rates else self.values(self.bandit.rates)
        return formula(alpha, " >= " if self.bandit.order == "alpha >= beta" else " <= ", beta)

    def _domain(self) -> Cell:
        assert isinstance(self.claim, checker.WideClaim)
        conditions = [Condition(self.value(p), ">" if strict else ">=") for p, strict in self.claim.assumptions]
        clauses: list[Cell] = [self._order()] if self.bandit.order else []
        for place, (_, low, high) in enumerate(self.symbols):
            if low is not None:
                conditions.append(Condition(self.symbol(place) - low))
            if high is not None:
                conditions.append(Condition(high - self.symbol(place)))
            if low is None and high is None:
                clauses.append((self.symbol(place), " is real"))
        if conditions:
            clauses.append(domain(conditions))
        positive = "every Beta parameter is positive, and " if self.bandit.kind == "beta" else ""
        clauses.append(("and ", positive, "every probability of the model lies in ", formula("[0, 1]")))
        return "The domain is where ", joined(clauses, "; "), "."

    def point(self, values: Sequence[Cell]) -> Cell:
        return joined((formula(self.symbol(place), " = ", value) for place, value in enumerate(values)), last=" and ")

    def player(self) -> Cell:
        claim: Any = self.claim
        if claim.strategy in ("table", "fixed"):
            return "the strategy tabulated in the certificate (which is not checked against any named strategy)"
        pulls = joined(arm_name(arm, self.bandit.arms) for arm in claim.opening)
        opening = ("the opening ", pulls, " followed by ") if pulls else ""
        if claim.strategy == "optimal":
            return opening, "optimal play"
        name: Cell = f"{claim.strategy} play"
        if claim.strategy == "threshold":
            name = "threshold play at level ", self.value(claim.level)
        elif claim.strategy == "epsilon greedy":
            name = "greedy play that pulls at random with probability ", self.value(claim.epsilon)
        elif claim.strategy == "play the winner":
            name = "play-the-winner" if claim.switch == "cycle" else "play-the-winner with random switches"
        if claim.evidence == "cells":
            return opening, name, " (with ties broken in any way)"
        ties = "split evenly" if claim.ties == "even" else f"to the {claim.ties} arm"
        return opening, name, f" (with ties {ties})"

    def goal(self, k: Cell = K) -> Cell:
        claim: Any = self.claim
        match claim.utility:
            case "thresholds":
                return tail(k)
            case "at least":
                return tail(claim.threshold, claim.fund)
            case "total":
                return mean(claim.fund)
            case "table":
                return expected_utility(claim.fund), " (for the tabulated utility ", PHI, ")"
            case "discounted":
                fund = (claim.fund, " plus ") if claim.fund else ""
                weights = joined(self.values(claim.discounts))
                return fund, "the expected sum of the payoffs weighted by ", weights, " in turn"
        return {
            "best arm pulls": "the expected number of pulls of a best arm",
            "correct selection": "the chance that the arm likeliest to be best after the pulls is best",
            "reward": "the expected value of the tabulated reward on the final counts",
        }[claim.utility]

    def _horizons(self) -> Cell:
        claim = self.claim
        if claim.shortest == 1 and claim.assertion == "at most":
            pulls: Cell = "every ", formula(N, " <= ", claim.horizon)
        elif claim.shortest == claim.horizon:
            pulls = formula(N, " = ", claim.horizon)
        else:
            pulls = "every ", N, " with ", formula(claim.shortest, " <= ", N, " <= ", claim.horizon)
        return (pulls, " and every ", K) if claim.utility == "thresholds" else pulls

    def _optimality(self) -> Cell:
        claim = self.claim
        start = "Throughout it, for " if self.symbols else "For "
        sentence = (
            start,
            self._horizons(),
            ", ",
            self.player(),
            maximises(claim.loss),
            self.goal(),
            " among all strategies.",
        )
        # A nondecreasing utility is a mix of thresholds. Optimal play may differ from one threshold to the next.
        if claim.utility != "thresholds" or claim.loss or claim.strategy == "optimal":
            return sentence
        return sentence, " Hence it maximises ", expected_utility(), " for every nondecreasing ", PHI, "."

    def _map(self) -> Cell:
        if self.claim.evidence == "line":
            where = " exactly on the parts of the domain that the summary marks as optimal."
        else:
            where = " in each region marked optimal in the certificate, and nowhere inside one marked not optimal."
        return "For ", self._horizons(), ", ", self.player(), " maximises ", self.goal(), " among all strategies", where

    def _worst_case(self) -> Cell:
        claim: Any = self.claim
        if claim.assertion == "worst regret":
            shortfall: Cell = mean(), " under ", self.player(), " falls short of ", N, " times the greatest mean"
        else:
            shortfall = self.player(), " falls short of the greatest value of ", self.goal()
        some_k = (", for some ", K) if claim.utility == "thresholds" else ""
        bounds = " by at most ", claim.loss, " throughout the domain, and by at least ", claim.attained
        return "For ", self._horizons(), ", ", shortfall, bounds, " at ", self.point(claim.point), some_k, "."

    def _refutation(self) -> Cell:
        claim, found = self.claim, self.findings[0]
        assert isinstance(found, checker.WitnessFinding | checker.LineFinding)
        fails = does_not_maximise(claim.loss)
        sentence = "For ", formula(N, " = ", found.pulls), ", ", self.player(), fails, self.goal(found.threshold)
        if isinstance(found, checker.LineFinding):
            return sentence, " where ", self.symbol(0), " is ", self.root(found.points[0]), "."
        return sentence, ". It attains ", found.value, ", and another strategy attains ", found.better_value, "."

    def root(self, root: checker.Root) -> Cell:
        if root.low == root.high:
            return root.low
        polynomial = sum(Fraction(c) * self.symbol(0) ** power for power, c in enumerate(root.polynomial))
        return "the root of ", polynomial, " between ", root.low, " and ", root.high
