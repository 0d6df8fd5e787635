"""A bandit as JSON. Certificates and saved policies share this form, which docs/format.md specifies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..base.digits import write_rational
from ..base.optional import all_known
from ..base.symbols import Scalar
from ..base.writing import write_scalar
from .bandit import Bandit
from .beta_bandit import BetaBandit
from .feldman_bandit import Feldman
from .model import Model


def write_nested(parameter: Callable[[Scalar], Any], scalars: Any) -> Any:
    """``parameter`` writes one scalar. Where it gives None, so does every list that holds that scalar."""
    if not isinstance(scalars, Sequence):
        return parameter(scalars)
    return all_known(write_nested(parameter, entry) for entry in scalars)


def write_bandit(bandit: Model, parameter: Callable[[Scalar], Any] = write_scalar) -> dict[str, Any]:
    written = partial(write_nested, parameter)
    if isinstance(bandit, Feldman) and bandit.bernoulli:
        rates = {"alpha": written(bandit.alpha), "beta": written(bandit.beta)}
        return {"kind": "feldman", "arms": bandit.arms, **rates, "prior": written(bandit.prior), "order": bandit.assume}
    if isinstance(bandit, Bandit):
        payoffs = [[write_rational(x) for x in row] for row in bandit.payoffs]
        laws = written(bandit.hypotheses)
        return {"kind": "hypotheses", "payoffs": payoffs, "laws": laws, "prior": written(bandit.prior)}
    assert isinstance(bandit, BetaBandit)
    return {"kind": "beta", "priors": written(bandit.priors)}


def read_written_bandit(written: dict[str, Any]) -> Model:
    """The bandit, from a form whose parameters are text or sympy expressions. None is a symbol."""
    if written["kind"] == "feldman":
        return Feldman(written["alpha"], written["beta"], written["prior"], written["arms"], written["order"])
    if written["kind"] == "beta":
        return BetaBandit(written["priors"])
    laws = [
        [dict(zip(payoffs, law, strict=True)) for payoffs, law in zip(written["payoffs"], row, strict=True)]
        for row in written["laws"]
    ]
    return Bandit(laws, written["prior"])
