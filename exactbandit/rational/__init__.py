"""The recursion at a point: values, laws and policies when every parameter is a number.

induction.py is Bellman's recursion and forward.py the forward pass, each over any kind of value. The tables of
engines are in optimum.py for V, played.py for W and laws, and bounds.py for answers to given digits.
arrays/ has the same recursions on NumPy arrays. array_scope.py says what they take, array_costs.py how far they go, and
float_engines.py when floats serve.
"""
