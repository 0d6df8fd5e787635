"""The default symbols of Feldman's bandit."""

from ..base.symbols import symbol

alpha = symbol("alpha")
beta = symbol("beta")
xi = symbol("xi")
