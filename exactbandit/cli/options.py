"""The options that commands share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


# Each of these has the name of a key of the problem file, which it overrides.
bandit_options = _together(
    click.argument("file", metavar="[PROBLEM.toml]", required=False),
    click.option("--horizon", metavar="N", help="The number of pulls."),
    click.option("--arms", metavar="M", help="The number of arms of Feldman's bandit.  [default: 2]"),
    click.option("--alpha", metavar="A", help="The odd arm's rate: 7/10, 0.7 or a formula. Symbolic if omitted."),
    click.option("--beta", metavar="B", help="The other arms' rate, likewise."),
    click.option("--prior", metavar="P", help="The chance of the first hypothesis, or a list with commas."),
    click.option("--assume", metavar="C", help="Conditions on the symbols, such as 'alpha >= beta'."),
)
objective_options = _together(
    click.option("--at-least", metavar="K", help="The objective is P(S_n >= K)."),
    click.option("--utility", metavar="F", help="total, a formula in x, best-arm-pulls or correct-selection."),
    click.option("--discount", metavar="D", help="The objective is the total payoff, discounted at D."),
    click.option("--reward", metavar="F", help="The objective is a formula such as 'total - 2*losses_X'."),
    click.option("--fund", metavar="X", help="The initial fund.  [default: 0]"),
)
strategy_option = click.option("--strategy", metavar="S", help="myopic (default), likeliest, thompson, ucb:2, ...")
strategies_option = click.option("--strategy", "strategies", metavar="S", multiple=True, help="Once for each strategy.")
rates_option = click.option("--rates", metavar="P,Q", help="The arms' true rates, unknown to the strategy.")

budget_option = click.option("--budget", metavar="S", help="About how many seconds to spend on cutting regions.")
digits_option = click.option("--digits", metavar="D", help="Give intervals with this many digits.")
save_option = click.option("--save", metavar="FILE", help="Save the certificate.")

out_option = click.option("--out", metavar="FILE", help="Write here. An ending such as .pdf sets the form.")
form_options = _together(
    click.option("--json", is_flag=True, help="Print JSON, with exact strings."),
    click.option("--csv", is_flag=True, help="Print the table as CSV."),
    click.option("--latex", is_flag=True, help="Print the table in LaTeX."),
    click.option("--standalone", is_flag=True, help="LaTeX: a whole document, in place of a fragment."),
    click.option("--bare", is_flag=True, help="LaTeX: only the tabular, for a slide or your own float."),
    click.option("--caption", help="LaTeX: the caption, as plain text."),
    click.option("--label", help="LaTeX: the label."),
    click.option("--unicode", is_flag=True, help="LaTeX: your paper has fonts for every character."),
    click.option("--decimals", metavar="D", help="Show a table's numbers as decimals with this many digits."),
)
output_options = _together(form_options, out_option)
worker_options = _together(
    click.option("--workers", metavar="W", help="Local processes.  [default: one for each core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)
