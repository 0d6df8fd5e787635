"""Exact V by Storm's sparse engine in exact arithmetic, on the belief MDP written as a PRISM program.

The state (m, k, s, f) is in bijection with the four counts for one threshold and is shared
between thresholds: the start state has one action per threshold.
"""

import tempfile
from fractions import Fraction

import stormpy


def parse(text):
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(text)
        file.flush()
        return stormpy.parse_prism_program(file.name)


def solve(n, ks, a, b, xi):
    """Return the greatest P(S_n >= k) for each k in ks, where 1 <= k <= n and 0 < a, b, xi < 1."""

    def pull(d, p, q):
        win = f"(({q}) + ({p - q}) * post)"
        return (
            f"[] k>0 & k<=m -> {win} : (m'=k=1?0:m-1) & (k'=k-1) & (s'=k=1?0:s{d}) & (f'=k=1?0:f)"
            f" + 1-{win} : (m'=k=m?0:m-1) & (k'=k=m?1:k) & (s'=k=m?0:s) & (f'=k=m?0:f{d});"
        )

    starts = "\n".join(f"[] k=-1 -> (k'={k});" for k in ks)
    program = parse(f"""mdp
        formula post = 1 / (1 + ({(1 - xi) / xi}) * pow({b / a}, s) * pow({(1 - b) / (1 - a)}, f));
        module bandit
          m : [0..{n}] init {n}; k : [-1..{n}] init -1; s : [-{n}..{n}] init 0; f : [-{n}..{n}] init 0;
          {starts}
          {pull("+1", a, b)}
          {pull("-1", b, a)}
          [] m=0 -> true;
        endmodule""")
    goal = stormpy.parse_property("Pmax=? [F k=0]", program)
    model = stormpy.build_model[stormpy.Rational](program, goal)
    environment = stormpy.environments.exact()
    environment.solver().min_max().method = stormpy.environments.MinMaxMethod.TOPOLOGICAL
    result = stormpy.model_checking(model, goal, environment=environment)
    roots = [t.column for action in model.states[model.initial_states[0]].actions for t in action.transitions]
    return [Fraction(str(result.get_value(root))) for root in roots]
