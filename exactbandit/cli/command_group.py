"""The program: its commands, and how it ends."""

import atexit
import gc
import io
import signal
import sys
from typing import NoReturn

import click

from . import index_commands, proof_commands, question_commands
from .status import STATUS, failure


@click.group(
    commands=[*proof_commands.COMMANDS, *question_commands.COMMANDS, *index_commands.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="exactbandit")
def commands() -> None:
    """Exact proofs and values for Bernoulli bandits.

    Options describe Feldman's bandit, and a TOML file any problem.

    Exit status: 0 proved, 1 refuted, 2 bad input, 3 undecided, 4 certificate rejected, 5 the run failed.
    """


@commands.result_callback()
def _status(status: int | None) -> int:
    return status or 0


def _stop(status: str, message: str) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(STATUS[status])


def main() -> NoReturn:
    """Run a command. No failure may leave with Python's own status 1, which here means "refuted"."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Searching for cycles would be a tenth of a small job as the libraries load, and another as Python ends.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no ≥
    try:
        status = commands.main(prog_name="exactbandit", standalone_mode=False)
    except SystemExit as stop:  # click meets a closed pipe by exiting with 1
        status = stop.code and STATUS["failed"]
    except (click.Abort, KeyboardInterrupt):
        _stop("interrupted", "Interrupted.")
    except click.ClickException as error:
        error.show()
        sys.exit(STATUS["bad input"])
    except Exception as error:
        _stop(*failure(error))
    sys.exit(status)
