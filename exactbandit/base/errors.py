"""The three ways in which a question can go unanswered."""

import gmpy2


class InputError(ValueError):
    """An argument is wrong. The message is one line that names the argument and the cause."""


class LimitError(InputError):
    """A job is past a stated limit. The message says what would fit."""

    limit = 0
    """The size that would fit, where that is one number."""


class UndecidedError(ArithmeticError):
    """Rigorous enclosures still overlap at the precision cap, so neither answer is claimed."""


def within_limit(name: str, value: int, limit: int, job: str) -> None:
    """Refuse a job whose size `value` is more than `limit`.

    >>> within_limit("horizon", 100000, 60, "a proof")
    Traceback (most recent call last):
    exactbandit.base.errors.LimitError: horizon: 100000 is too large for a proof; at most 60 would fit
    """
    if value > limit:
        raise too_large(name, value, limit, job)


def too_large(name: str, value: int, limit: int, job: str) -> LimitError:
    error = LimitError(f"{name}: {shorten(str(gmpy2.mpz(value)))} is too large for {job}; at most {limit} would fit")
    error.limit = limit
    return error


def shorten(text: str, width: int = 60) -> str:
    """Text for an error message: on one line, with the middle left out if it is long."""
    if len(text) > width:
        text = f"{text[: width // 2]}...{text[-(width // 4) :]}"
    return "".join(character if character.isprintable() else " " for character in text)
