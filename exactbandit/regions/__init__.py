"""Bandits with symbols: where in the space of parameters a strategy is optimal.

line.py solves a problem with one symbol exactly, on step functions (steps.py) whose values are polynomials
(piecewise.py) and whose cuts are algebraic numbers (algebraic.py, descartes.py, span.py).
subdivision/ takes any number of symbols.
"""
