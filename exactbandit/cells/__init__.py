"""The main theorem: myopic play is optimal on Feldman's bandit, at every point of the parameter cube.

docs/method.md has the argument. These files are its steps, in order:

1. cone.py: every decision is the side of a wall, so the parameters fall into polyhedral cones.
2. partition.py cuts them into cells, on each of which myopic play is one fixed tree of pulls.
3. plays.py links those trees, under each hypothesis, into one graph.
4. sharing.py finds the trees whose chance of k wins is the same polynomial.
5. race.py works those polynomials out, one pull at a time, by the rule in one_pull.py.
6. enumeration.py drives 2 to 5, and checks each obligation: that starting on the better arm is worth more, in
   every coefficient. Start reading there.
7. recorder.py writes the cuts down for the certificate, which checker.py replays.

race_blocks.py has the form of a polynomial, and its layout in memory.
orders.py says which orders of alpha and beta a problem allows. forced_openings.py, tail_polynomials.py, unions.py and
cell_points.py reuse the cells for formulas, and are no part of the proof.
"""
