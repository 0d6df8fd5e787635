"""Any number of symbols: Bellman's recursion on Bernstein coefficients, over products of simplices.

docs/subdivision.md has the idea, and scope.py says which problems it takes. These files are its steps, in order:

1. game.py writes a problem as polynomials, which factored.py keeps as sums of products. yields.py finds the arms
   that need no comparing.
2. planes.py picks the first cuts, program.py and form_table.py lay the recursion out once, and ground.py holds both.
3. On each region (simplices.py), region_forms.py gives the coefficients, survey.py reads their signs, and
   loss_bounds.py bounds the loss. Start reading there. slots.py and packed_forms.py hold a form in one integer.
4. estimate.py and hugging.py choose the next cut, and cut_tree.py records it for the certificate.
5. climb.py drives 3 and 4 for a worst case or a proof, and atlas.py for a map.
"""
