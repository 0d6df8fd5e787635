"""Times exactbandit beside its peers, and rewrites the figures of those groups in docs/benchmarks.md."""

import importlib
import os
import platform
import random
import re
import tempfile
from pathlib import Path

import click
import matplotlib.figure
import psutil
from jobs import MINUTE

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- The benchmark command writes everything below this line. -->"
HEADING = (
    "| Job | Time | Peak memory | Beside | Its time | Its memory | Ratio | Note |\n|---|--:|--:|---|--:|--:|--:|---|"
)
FIRST = ["main_theorem", "feldman_formulas", "rational_values"]
MODULES = dict.fromkeys([*FIRST, *sorted(path.stem for path in Path(__file__).with_name("groups").glob("*.py"))])
GROUPS = {
    name: group for module in MODULES for name, group in importlib.import_module(f"groups.{module}").GROUPS.items()
}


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
        points[name][horizon] = (row.theirs if name == "z3" else row.ours).seconds
        if name == "z3":
            points["prove"][horizon] = row.ours.seconds
    return points


def growth(points, sample):
    reach = max(n for n, seconds in points["prove"].items() if seconds <= MINUTE)
    hours = sample.ours.seconds / sample.share / 3600
    return (
        f"In a minute the proof reaches N = {reach}, and z3 N = {max(points['z3'])}. A sample of the shards for "
        f"N = 64 gives {hours:.2f} core-hours in all, with {sample.ours.megabytes / 1000:.1f} GB for each core."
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


def write(sections):
    """Replace these sections of the page, and keep those of the groups that were not run."""
    page = DOCS / "benchmarks.md"
    method, _, figures = page.read_text("utf-8").partition(MARK)
    _, *parts = re.split(r"(?m)^## (.*)\n", figures)
    texts = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True)) | sections
    ordered = [f"## {title}\n\n{texts[title]}\n" for title, _ in GROUPS.values() if title in texts]
    page.write_text("\n".join([f"{method}{MARK}\n", *ordered]), "utf-8")


@click.command(help=__doc__)
@click.option("--seed", type=int, help="For the parameters. Drawn afresh if omitted.")
@click.option("--only", multiple=True, type=click.Choice(list(GROUPS)), help="Run this group alone.")
@click.option("--dry", is_flag=True, help="Print the figures, and write nothing.")
def main(seed, only, dry):
    seed = random.randrange(10**6) if seed is None else seed
    machine = f"{os.cpu_count()} {platform.machine()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB"
    setting = f"Seed {seed}; {machine}; {platform.system()}; Python {platform.python_version()}."
    click.echo(setting)
    rows = []
    for name in only or GROUPS:
        title, jobs = GROUPS[name]
        text = [setting, "", HEADING]
        with tempfile.TemporaryDirectory() as folder:
            for row in jobs(random.Random(f"{seed} {name}"), Path(folder)):
                rows.append(row)
                text.append(line(row))
                click.echo(text[-1])
        if name == "proofs":
            summary = growth(curves(rows), min(rows, key=lambda row: row.share))
            text[:0] = ["![Time against the horizon](images/reach.png)", "", summary, ""]
        if not dry:
            write({title: "\n".join(text)})
    if not dry and all(curves(rows).values()):
        plot(curves(rows), DOCS / "images" / "reach.png")


if __name__ == "__main__":
    main()
