"""The names of arms: their numbers from 0, and the paper's X and Y for the first two."""

from ..base.errors import InputError
from ..base.numbers import read_integer

LETTERS = ("X", "Y")


def arm_name(arm: int, arms: int) -> str:
    """The paper's X and Y for two arms, and otherwise the arm's number."""
    return LETTERS[arm] if arms == 2 else f"arm {arm}"


def read_arm(arm: object, name: str, arms: int | None = None) -> int:
    """An arm's number, from that number or the letter X or Y."""
    number = LETTERS.index(arm) if isinstance(arm, str) and arm in LETTERS else read_integer(arm, name, minimum=0)
    if arms is not None and number >= arms:
        raise InputError(f"{name}: the arms are numbered from 0 to {arms - 1}, got {number}")
    return number
