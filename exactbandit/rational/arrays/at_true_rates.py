"""A design's operating characteristics in floats. One forward pass serves every list of true rates."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...base.progress import progress
from ...model.bandit import Bandit
from ...model.problem import Problem
from ..characteristics import Bounds, Characteristics
from .float_play import FloatPlay
from .float_rewards import named_arms
from .float_weights import FloatWeights
from .leaders import count_leaders
from .numbering import Array
from .reach import Layer
from .sums import Sums


class AtTrueRates:
    def __init__(self, problem: Problem, truths: Sequence[Bandit]) -> None:
        self.problem, self.truths, self.job = problem, truths, FloatPlay(problem, truths)
        payoffs = [problem.horizon * x for row in problem.bandit.payoffs for x in row]
        self.least, self.span = min(payoffs), max(payoffs) - min(payoffs)
        # The mean of anything in [0, 1] is off by at most this.
        self.unit_error = self.job.error(self.job.weights[0].roundings + 2)
        # A variance moves most: by the error of the second moment about the middle, and of the squared mean.
        self.variance_error = self.span**2 * self.unit_error * (Fraction(5, 4) + self.unit_error)
        self.error = max(self.variance_error, max(self.span, Fraction(problem.horizon + 1)) * self.unit_error)

    def rows(self) -> list[Characteristics[Bounds]]:
        layer, name = self.job.last_layer(), named_arms(self.problem, self.job.blocks)
        named = [name(states, reach != 0) for states, reach in progress(layer, "naming the best arm")]
        cases = list(zip(self.truths, self.job.weights, strict=True))
        return [self._row(*case, layer, named) for case in progress(cases, "true rates")]

    def _row(
        self, truth: Bandit, weights: FloatWeights, layer: Layer, named: list[list[Array]]
    ) -> Characteristics[Bounds]:
        n, [best] = self.problem.horizon, truth.best_arms
        chances = [(states, reach * weights.of(states)) for states, reach in layer]
        law, middle = self.job.law_of(chances), self.least + self.span / 2
        mean = self.least + sum((total - self.least) * p for total, p in law.items())
        variance = sum((total - middle) ** 2 * p for total, p in law.items()) - (mean - middle) ** 2
        pulled, right = [Sums() for _ in range(truth.arms)], Sums()
        for (states, own), masks in zip(chances, named, strict=True):
            for share, pulls in zip(pulled, states.pulls(), strict=True):
                share.add(own * (pulls / max(n, 1)))
            right.add(own * (count_leaders([masks[arm] for arm in best]) / count_leaders(masks)))
        mean_error = self.span * self.unit_error
        return Characteristics(
            _around(mean, mean_error),
            _around(variance, self.variance_error),
            tuple(_around(n * share.values()[0], n * self.unit_error) for share in pulled),
            _around(n * truth.means[best[0]][0] - mean, mean_error),
            _around(right.values()[0], self.unit_error),
        )


def _around(value: Fraction, error: Fraction) -> Bounds:
    return value - error, value + error
