"""Times exactbandit beside its peers. A whole run rewrites the figures in docs/benchmarks.md and its plot."""

import os
import platform
import random
import tempfile
from math import log
from pathlib import Path

import click
import matplotlib.figure
import psutil
from jobs import GROUPS, MINUTE

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- The benchmark command writes everything below this line. -->"
HEADING = (
    "| Job | Time | Peak memory | Beside | Its time | Its memory | Ratio | Note |\n|---|--:|--:|---|--:|--:|--:|---|"
)


def figures(run):
    seconds = f"{run.seconds:.3g} s" if run.seconds >= 1 else f"{run.seconds * 1000:.3g} ms"
    return [seconds, f"{run.megabytes:,.0f} MB" if run.megabytes else ""]


def line(row):
    beside = ["", "", ""]
    if row.theirs:
        ratio = row.theirs.seconds / row.ours.seconds
        beside = [*figures(row.theirs), f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2f}"]
    return f"| {' | '.join([row.job, *figures(row.ours), row.peer, *beside, row.note])} |"


def curves(rows):
    """Seconds by horizon, for each line of the plot."""
    points = {"z3": {}, "prove": {}, "check": {}}
    for row in filter(lambda row: row.curve, rows):
        name, horizon = row.curve
        points[name][horizon] = (row.theirs or row.ours).seconds
        if name == "z3":
            points["prove"][horizon] = row.ours.seconds
    return points


def growth(points, sample):
    sampled = sample.ours.seconds / sample.share / 3600
    proving, checking = points["prove"], points["check"]
    reach = max(proving)
    last = min(reach, 43)
    first = max(horizon for horizon in proving if horizon <= last - 3)
    power = log(proving[last] / proving[first]) / log(last / first)
    # From n = 44 a coefficient takes two words, which doubles most of the work.
    core_hours = 2 * proving[last] * (64 / last) ** power * os.cpu_count() / 3600
    return (
        f"In a minute the proof reaches N = {reach}, and z3 N = {max(points['z3'])}. "
        f"From N = {first} the time grows like N^{power:.1f}, "
        f"and checking from N = 20 like N^{log(checking[28] / checking[20]) / log(28 / 20):.1f}."
        f"\n\nN = 64 was not run whole. That growth, doubled for coefficients of two words, gives {core_hours:.1f} "
        f"core-hours. A sample of its shards gives {sampled:.1f}, which is the safer estimate: about "
        f"{sampled * 60 / 64:.0f} minutes on a cluster of 64 cores, with {sample.ours.megabytes / 1000:.1f} GB each."
    )


def plot(points, path):
    figure = matplotlib.figure.Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    labels = {"prove": "exactbandit, certificate saved", "check": "checker.py alone, one core", "z3": "z3, one core"}
    for name, label in labels.items():
        axes.plot(*zip(*sorted(points[name].items()), strict=True), marker="o", markersize=4, label=label)
    axes.set_title("Our times from N = 12 include start-up", loc="right", size="small", color="grey")
    axes.axhline(MINUTE, color="grey", linestyle=":", label="one minute")
    axes.set(yscale="log", xlabel="horizon N", ylabel="seconds")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=130)


@click.command(help=__doc__)
@click.option("--seed", type=int, help="For the parameters. Drawn afresh if omitted.")
@click.option("--only", multiple=True, type=click.Choice(list(GROUPS)), help="Run this group alone, and write nothing.")
def main(seed, only):
    seed = random.randrange(10**6) if seed is None else seed
    machine = f"{os.cpu_count()} {platform.machine()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB"
    text, rows = [f"Seed {seed}; {machine}; {platform.system()}; Python {platform.python_version()}."], []
    click.echo(text[0])
    for name in only or GROUPS:
        title, jobs = GROUPS[name]
        text += ["", f"## {title}", "", HEADING]
        with tempfile.TemporaryDirectory() as folder:
            for row in jobs(random.Random(f"{seed} {name}"), Path(folder)):
                rows.append(row)
                text.append(line(row))
                click.echo(text[-1])
    if not only:
        page, points = DOCS / "benchmarks.md", curves(rows)
        plot(points, DOCS / "images" / "reach.png")
        text[1:1] = [
            "",
            "![Time against the horizon](images/reach.png)",
            "",
            growth(points, min(rows, key=lambda row: row.share)),
        ]
        page.write_text("\n".join([page.read_text("utf-8").partition(MARK)[0] + MARK, "", *text, ""]), "utf-8")


if __name__ == "__main__":
    main()
