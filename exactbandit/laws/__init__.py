"""Feldman's bandit with any two laws: condition (I) at all funds, and the values that integration gives.

- A proof: argument.py names the Coq theorem that applies. It needs the sign of the gap (gap.py), which comes from the
  order of the laws (order.py) and the shape of the utility (shape_reader.py), under the assumptions (assumed.py).
- A value: pulls.py takes one pull (expectation.py), two (two_pulls.py), or any number of normal ones (log_odds.py).
  A mean is exact (closed_forms.py) or enclosed (quadrature.py).
- A refutation: counterexamples.py compares those values.
"""
