"""The commands that ask a question about one problem."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import exactbandit as eb

from .options import (
    bandit_options,
    budget_option,
    digits_option,
    objective_options,
    output_options,
    rates_option,
    save_option,
    strategies_option,
    strategy_option,
)

if TYPE_CHECKING:
    from ..questions.line_set import LineSet
    from ..questions.region_map import RegionMap
    from .description import Description
    from .output import Output


def _begin(options: dict[str, Any]) -> tuple[Output, Description]:
    from .description import Description
    from .output import Output, check_place_to_save

    check_place_to_save(options.get("save"), "save", options["file"])
    return Output(options, keep=[options["file"], options.get("save")]), Description(options)


@click.command()
@bandit_options
@objective_options
@strategy_option
@rates_option
@click.option("--only", type=click.Choice(["V", "W"], case_sensitive=False), help="Leave the other out.")
@digits_option
@output_options
def value(only: str | None, **options: Any) -> None:
    """The optimal value V, and the value W of a strategy.

    With true rates there is only W.
    """
    from ..questions.arguments import read_problem
    from .values_report import report

    output, problem = _begin(options)
    objective = problem.objective()
    bandit, n, fund, digits = problem.bandit(), problem.horizon(), problem.get("fund", 0), problem.get("digits")
    strategy, rates = (eb.optimal, None) if only == "V" else (problem.strategy(), problem.rates())
    problem.report_unused()
    asked, answers = read_problem(bandit, n, objective, fund, strategy, rates, infinite=True), {}
    if only != "W" and rates is None:
        answers["V"] = eb.optimal_value(bandit, n, objective, fund, digits=digits)
    if only != "V":
        answers["W"] = eb.value(bandit, strategy, n, objective, fund, rates=rates, digits=digits)
    report(output, asked, answers, restate=options["file"] is not None)


@click.command()
@bandit_options
@strategy_option
@rates_option
@click.option("--tails", is_flag=True, help="Give P(S_n >= k), in place of P(S_n = k).")
@digits_option
@output_options
def law(tails: bool, **options: Any) -> None:
    """The law of the total payoff S_n under a strategy."""
    output, problem = _begin(options)
    question = problem.bandit(), problem.strategy(), problem.horizon()
    rates, digits = problem.rates(), problem.get("digits")
    problem.report_unused()
    result = (eb.tails if tails else eb.law)(*question, rates=rates, digits=digits)
    by_total = result if isinstance(result, dict) else dict(enumerate(result))
    output.show(result.table(), lambda: {"tails" if tails else "law": by_total})


@click.command()
@bandit_options
@objective_options
@strategies_option
@digits_option
@output_options
def compare(**options: Any) -> None:
    """Several strategies' values, beside the optimal one."""
    output, problem = _begin(options)
    question = problem.bandit(), problem.strategies(), problem.horizon(), problem.objective(), problem.get("fund", 0)
    digits = problem.get("digits")
    problem.report_unused()
    result = eb.compare(*question, digits=digits)
    output.show(result.table(), lambda: {"V": result.optimum, "values": result.values, "gaps": result.gaps})


@click.command()
@bandit_options
@objective_options
@click.option("--save", metavar="FILE", help="Save the policy, for load_policy.")
@output_options
def policy(**options: Any) -> None:
    """The optimal arms in each state that optimal play reaches."""
    output, problem = _begin(options)
    question = problem.bandit(), problem.horizon(), problem.objective(), problem.get("fund", 0)
    problem.report_unused()
    result = eb.optimal_policy(*question)
    if options["save"]:
        result.save(options["save"])
    output.show(result.table(), lambda: {"V": result.value})


@click.command()
@bandit_options
@objective_options
@strategies_option
@click.option("--rates", metavar="P,Q", multiple=True, help="The arms' true rates. Once for each case.")
@digits_option
@output_options
def characteristics(**options: Any) -> None:
    """Operating characteristics of strategies, at true rates.

    The objective matters only to the optimal strategy, and is the total payoff by default.
    """
    from dataclasses import asdict

    output, problem = _begin(options)
    question = problem.bandit(), problem.strategies(), problem.horizon(), problem.cases_of_rates()
    objective, keywords = problem.objective(required=False), problem.given("fund", "digits")
    problem.report_unused()
    result = eb.operating_characteristics(*question, eb.total if objective is None else objective, **keywords)
    output.show(result.table(), lambda: {"designs": list(map(asdict, result))})


@click.command("where-optimal")
@bandit_options
@objective_options
@strategy_option
@click.option("--decided", metavar="S", help="With several symbols, the share to settle.  [default: 99/100]")
@budget_option
@save_option
@output_options
def where_optimal(**options: Any) -> None:
    """The values of the symbols at which a strategy is optimal.

    With no objective, it must maximise P(S_n >= k) for every k.
    """
    output, problem = _begin(options)
    question = problem.bandit(), problem.strategy(), problem.horizon(), problem.objective(required=False)
    keywords = problem.given("fund", "decided", "budget")
    problem.report_unused()
    _show_certified(output, eb.where_optimal(*question, **keywords), options["save"])


@click.command("worst-case")
@bandit_options
@objective_options
@strategy_option
@digits_option
@budget_option
@save_option
@output_options
def worst_case(**options: Any) -> None:
    """The greatest loss V - W of a strategy, over the symbols."""
    output, problem = _begin(options)
    question = problem.bandit(), problem.strategy(), problem.horizon(), problem.objective()
    keywords = problem.given("fund", "digits", "budget")
    problem.report_unused()
    _show_certified(output, eb.worst_case(*question, **keywords), options["save"])


@click.command("worst-regret")
@bandit_options
@strategy_option
@digits_option
@budget_option
@save_option
@output_options
def worst_regret(**options: Any) -> None:
    """The greatest regret of a strategy, over the true rates."""
    output, problem = _begin(options)
    question, keywords = (problem.bandit(), problem.strategy(), problem.horizon()), problem.given("digits", "budget")
    problem.report_unused()
    _show_certified(output, eb.worst_regret(*question, **keywords), options["save"])


def _show_certified(output: Output, result: LineSet | RegionMap | eb.WorstCase, save: str | None) -> None:
    if save and result.sha256:
        result.save(save)
    output.show(result.table(), result.json)
    if save and not result.sha256:
        result.save(save)  # which says why it cannot, now that the answer is safely out


COMMANDS = [value, law, compare, policy, characteristics, where_optimal, worst_case, worst_regret]
