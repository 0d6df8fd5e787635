"""Values as piecewise formulas in the symbols of a problem.

engines.py has the table that takes a problem to the method that builds its formula:

- by_walk.py, for a strategy whose choices are known: one polynomial;
- stretches.py, for one symbol, from regions/line.py;
- leader_formulas.py, for Feldman's bandit, from the main theorem's cells (frame.py, chamber.py, chamber_values.py);
- by_recursion.py, for anything else at a short horizon.

Each builds a `Tree` (trees.py) of polynomials and their sums (algebra.py), maxima (maximum.py), cases (cases.py) and
derivatives (derivative.py). A case is told by tests (clause.py, inequality.py, bound.py, sign.py). A tree is worked
out in a `Ring` (rings.py): as a polynomial (polynomials.py), at a point (at_point.py) or in floats (in_floats.py).
listing.py multiplies it out into pieces, and equality.py tells whether it is zero. What users hold is a `Formula`
(formula.py): a tree with its domain (domain.py) and its origin (origin.py).
"""
