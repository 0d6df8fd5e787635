"""Have Coq check that myopic play is optimal for every horizon and any number of arms.

The claims are stated in formal/Statement.v.
Exit status: 0 if Coq accepts them all on the allowed axioms, 1 if not, 3 if Coq is not installed.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from common import NOT_CHECKED, Failure, Page, script, show

FORMAL = Path(__file__).resolve().parent / "formal"
TIMEOUT_SECONDS = 300

CLAIMS = {
    "total_probability": "The probabilities of a strategy's outcomes sum to 1.",
    "myopic_exists": "Every bandit has a myopic strategy.",
    "myopic_is_optimal": "Myopic play, with any tie rule, maximises $E[φ(x + S_n)]$ for nondecreasing $φ$.",
    "myopic_maximises_tails": "Myopic play, with any tie rule, maximises $P(S_n ≥ k)$ for all $k$.",
    "two_arms_myopic_is_optimal": "The case of two arms, stated by itself.",
    "likeliest_optimal_iff_condition_I": (
        "Two arms, each $n ≥ 1$: $M^n$ is optimal for all priors and funds if and only if condition (I) holds."
    ),
    "myopic_fails_for_exactly_one_win": "Counterexample: for a utility that is not monotone, myopic loses.",
    "play_the_winner_is_worse": "Counterexample: play-the-winner does not maximise $P(S_3 ≥ 2)$.",
}

# The standard library constructs the real numbers from these.
ALLOWED_AXIOMS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)


class Rejected(Failure):
    """Coq refused a file, or a theorem rests on an assumption that is not allowed."""


def coqc(file: Path) -> str:
    """Compile one file against the compiled files in its folder, and return what Coq printed."""
    command = ["coqc", "-q", "-Q", ".", "EveryHorizon", file.name]
    try:
        done = subprocess.run(
            command, cwd=file.parent, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Rejected(f"Coq did not finish {file.name} in {TIMEOUT_SECONDS} s") from None
    if done.returncode != 0:
        raise Rejected(f"Coq refused {file.name}:\n{done.stderr.strip()}")
    return done.stdout


def sources() -> list[Path]:
    """Return the Coq files, each after those that it needs."""
    return [FORMAL / word for word in (FORMAL / "_CoqProject").read_text().split() if word.endswith(".v")]


def build(folder: Path) -> None:
    """Copy the Coq files into `folder` and compile them there."""
    for source in sources():
        coqc(Path(shutil.copy(source, folder)))


def parse_assumptions(output: str) -> set[str]:
    """Return the names in the output of one `Print Assumptions`.

    Each entry starts in the first column, and the rest of its type is indented. An entry of another
    kind, such as "f is assumed to be guarded", also yields a name, so it cannot pass unnoticed.
    """
    heading, _, entries = output.strip().partition("\n")
    if heading == "Closed under the global context" and not entries:
        return set()
    if heading != "Axioms:" or not entries:
        raise Rejected(f"expected a list of axioms from Coq, got:\n{output}")
    return set(re.findall(r"^\S+", entries, flags=re.MULTILINE))


def audit(folder: Path) -> set[str]:
    """Check that the theorems built in `folder` prove the claims, and return the axioms that they use.

    The question is put in a file of our own, so a theorem that Theorems.v omits or weakens is noticed.
    """
    theorems = ", ".join(f"(Theorems.{name} : Statement.{name})" for name in CLAIMS)
    file = folder / "Audit.v"
    file.write_text(
        "From EveryHorizon Require Statement Theorems.\n"
        f"Definition every_claim := ({theorems}).\n"
        "Print Assumptions every_claim.\n"
    )
    axioms = parse_assumptions(coqc(file))
    if forbidden := axioms - ALLOWED_AXIOMS:
        raise Rejected(f"the theorems rest on unproved assumptions: {', '.join(sorted(forbidden))}")
    return axioms


@script("Every horizon: the Coq proof")
def main(page: Page) -> None:
    if shutil.which("coqc") is None:
        advice = "Install Coq with 'sudo apt-get install coq' (Debian, Ubuntu) or 'opam install coq.8.16.1'."
        page.conclude("Every horizon (Coq)", NOT_CHECKED, f"coqc is not on the PATH. {advice}")
        return
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        axioms = audit(Path(folder))

    for name, meaning in CLAIMS.items():
        show(f"{name}: {meaning}")
    show(f"Axioms, all from the standard library's real numbers: {', '.join(sorted(axioms))}.")
    page.say("""Coq accepts the claims below, which are stated exactly in proofs/formal/Statement.v. The first four hold
        for $m ≥ 2$ arms, all rates in $[0, 1]$, all priors and every horizon $n$.""")
    page.table(["theorem", "claim"], CLAIMS.items(), "The claims that Coq accepts.")
    page.table(["axiom"], [[axiom] for axiom in sorted(axioms)], "All that they assume: axioms of Coq's real numbers.")
    page.conclude(
        "Every horizon (Coq)",
        "proved",
        """For all $n ≥ 1$, rates and priors: with $m ≥ 2$ arms, myopic play is optimal for every nondecreasing $φ$;
        with two Bernoulli arms, Theorem 4.1 holds in both directions.""",
    )


if __name__ == "__main__":
    main()
