"""Proving and checking the main theorem."""

import sys

import measure
from jobs import CHECKER, CLI, MINUTE, WARM, Row

from exactbandit.proving.cell_shards import ranges

SAMPLE = 6  # shards of a proof that is too long to run whole


def _prove(folder, horizon, *options, timeout=600):
    run = measure.command([*CLI, "prove", "--horizon", horizon, "--out", f"{horizon}.gz", *options], folder, timeout)
    return run, f"certificate {(folder / f'{horizon}.gz').stat().st_size / 1e6:.1f} MB" if run.finished else ""


def proofs(draw, folder):
    loop = (
        "import time\nfrom peers.z3_prover import prove_step\nstart = time.perf_counter()\n"
        "for n in range(1, 99):\n    assert prove_step(n)\n    print(time.perf_counter() - start, flush=True)"
    )
    z3 = measure.command([sys.executable, "-c", loop], folder, timeout=MINUTE)
    steps = [measure.Run(float(line), z3.megabytes, "", True) for line in z3.output.split()]
    for horizon, theirs in list(enumerate(steps, 1))[2:]:
        ours = measure.python(WARM, f"eb.prove(eb.Feldman(), {horizon}).save('small.gz')", folder)
        last = "z3's last horizon in a minute" if horizon == len(steps) else ""
        yield Row(f"N = {horizon}, Python", ours, "z3", theirs, last, ("z3", horizon))
    # Numba keeps what it compiles, for each length of word.
    compile_once = "[prove_shard(Shard(2, n, (True,), ((1, 1),))) for n in (32, 48)]"
    measure.python("from exactbandit.proving.cell_shards import *", compile_once, folder)
    for horizon in [12, 20, 24, 28, 32, 36, 40, 44, 48, 50]:
        run, size = _prove(folder, horizon, timeout=2 * MINUTE if horizon == 48 else MINUTE)
        if not run.finished:
            break
        if horizon == 48:
            # Run from its own folder, the first release is the package that Python finds.
            job = [sys.executable, "-m", "exactbandit", "prove", "--horizon", 43, "--out", folder / "released.gz"]
            theirs = measure.command(job, measure.released(folder))
            yield Row("N = 48, command line", run, "version 0.1 at N = 43", theirs, size, ("prove", horizon))
        else:
            yield Row(f"N = {horizon}, command line", run, note=size, curve=("prove", horizon))
    both, one = (_prove(folder, 40, "--workers", workers)[0] for workers in (2, 1))
    yield Row("N = 40, two workers", both, "one worker", one)
    setup = (
        "from exactbandit.proving.cell_shards import *\n"
        "shards = [Shard(2, 64, (True,), part) for part in ranges(2, 64)]"
    )
    count = len(ranges(2, 64))
    picks = [draw.randrange(k * count // SAMPLE, (k + 1) * count // SAMPLE) for k in range(SAMPLE)]
    run = measure.python(setup, f"[prove_shard(shards[k]).facts[0] for k in {picks}]", folder)
    yield Row(f"N = 64, {SAMPLE} of its {count} shards, one core", run, share=SAMPLE / count)


def many_arms(draw, folder):
    for arms, horizon, order in [(m, n, order) for m, n in ((3, 12), (4, 8)) for order in (">=", "<=")] + [(3, 15, "")]:
        run, size = _prove(folder, horizon, "--arms", arms, *(["--assume", f"alpha {order} beta"] if order else []))
        job = f"{arms} arms, N = {horizon}, " + (
            f"α {order.replace('>=', '≥').replace('<=', '≤')} β" if order else "both orders"
        )
        yield Row(job, run, note=size)
        if order:
            yield Row(f"{job}: check", measure.command([*CLI, "check", f"{horizon}.gz"], folder))


def checks(draw, folder):
    for horizon in 12, 20, 24, 28, 32:
        _prove(folder, horizon)
        run = measure.command([*CHECKER, "--workers", 1, f"{horizon}.gz"], folder)
        row = Row(f"N = {horizon}, checker.py alone, one core", run, curve=("check", horizon))
        if horizon == 32:
            first = [*CHECKER[:-1], measure.released(folder) / "exactbandit" / "checker.py", "32.gz"]
            row.peer, row.theirs = "version 0.1", measure.command(first, folder)
        yield row
    yield Row("N = 32, checker.py alone, all cores", measure.command([*CHECKER, "32.gz"], folder), row.peer, row.theirs)
    yield Row("N = 32, `exactbandit check`", measure.command([*CLI, "check", "32.gz"], folder), "one core", run)
    yield Row("N = 12, `exactbandit table`", measure.command([*CLI, "table", "12.gz", "--standalone"], folder))
    yield Row("N = 20, `proof.latex()`", measure.python(WARM + "p = eb.prove(eb.Feldman(), 20)", "p.latex()", folder))


GROUPS = {
    "proofs": ("Proofs for two arms, symbolic, with the certificate saved", proofs),
    "arms": ("Proofs for more arms, symbolic", many_arms),
    "checks": ("Checking and tables", checks),
}
