"""The commands for the indices of one Beta arm."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import exactbandit as eb

from .options import output_options

if TYPE_CHECKING:
    from .output import Output

_a_option = click.option("-a", metavar="A", required=True, help="The first Beta parameter: '1', '1, 2, 5' or '1..10'.")
_b_option = click.option("-b", metavar="B", required=True, help="The second, likewise.")


@click.command("break-even")
@_a_option
@_b_option
@click.option("--horizon", metavar="N", required=True, help="The number of pulls.")
@output_options
def break_even(a: str, b: str, horizon: str, **options: Any) -> None:
    """The known rate that is as good as a Beta(a, b) arm."""
    from .output import Output

    output = Output(options)
    _show(output, eb.break_even(_listed(a, "a"), _listed(b, "b"), horizon))


@click.command("gittins-index")
@_a_option
@_b_option
@click.option("--discount", metavar="D", required=True, help="The discount for each pull.")
@click.option("--digits", metavar="D", default="6", help="The digits of each index.  [default: 6]")
@output_options
def gittins_index(a: str, b: str, discount: str, digits: str, **options: Any) -> None:
    """The Gittins index of a Beta(a, b) arm."""
    from .output import Output

    output = Output(options)
    _show(output, eb.gittins_index(_listed(a, "a"), _listed(b, "b"), discount, digits))


def _listed(text: str, name: str) -> Any:
    from ..base.expressions import read_scalars
    from ..base.numbers import read_integer

    first, dots, last = text.partition("..")
    return range(read_integer(first, name), read_integer(last, name) + 1) if dots else read_scalars(text, name)


def _show(output: Output, indices: Any) -> None:
    def fields() -> dict[str, object]:
        return {"indices": [{"a": a, "b": b, **_ends(index)} for (a, b), index in indices.items()]}

    output.show(indices.table(), fields)


def _ends(index: eb.Exact | eb.Interval) -> dict[str, eb.Exact]:
    return {"low": index.low, "high": index.high} if isinstance(index, eb.Interval) else {"index": index}


COMMANDS = [break_even, gittins_index]
