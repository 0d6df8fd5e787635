"""Reading a problem file: TOML with the keys of `KEYS`, none of it ever run as code."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from ..base.errors import InputError, shorten, within_limit
from ..base.files import read_path
from ..base.limits import MAX_PROBLEM_FILE_CHARACTERS

MODEL_KEYS = ("alpha", "beta", "arms", "hypotheses", "priors", "prior", "assume", "rounded")
OBJECTIVE_KEYS = ("at_least", "utility", "discount", "reward")
KEYS = (
    *MODEL_KEYS,
    *OBJECTIVE_KEYS,
    *("horizon", "fund", "strategy", "strategies", "rates", "within", "digits", "budget", "decided"),
)
_SYNONYMS = {"n": "horizon", "objective": "utility", "xi": "prior"}


def read_problem_file(path: str) -> dict[str, Any]:
    """The file's values by key. A decimal stays text, so that 0.7 is read as 7/10."""
    import tomllib

    name = shorten(path, 200)
    try:
        with read_path(path, "file").open(encoding="utf-8-sig") as file:
            text = file.read(MAX_PROBLEM_FILE_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f'cannot read the problem file "{name}": {str(error.strerror).lower()}') from None
    except UnicodeError:
        raise InputError(f'the problem file "{name}" is not text in UTF-8; save it in that encoding') from None
    within_limit("the number of characters", len(text), MAX_PROBLEM_FILE_CHARACTERS, "a problem file")
    try:
        values = tomllib.loads(text, parse_float=lambda decimal: decimal.replace("_", ""))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'"{name}" is not TOML: {shorten(str(error), 120)}. Write a line as key = value, with fractions, '
            'formulas and names in straight quotes, as in alpha = "7/10"'
        ) from None
    return known_keys(values, KEYS, f'"{name}"', _SYNONYMS)


def known_keys(
    values: Mapping[str, Any], keys: Collection[str], where: str, synonyms: Mapping[str, str] = {}
) -> dict[str, Any]:
    """The values under their keys' own spelling. An unknown key is refused, with the nearest right one."""
    known: dict[str, Any] = {}
    for written, value in values.items():
        key = re.sub(r"[-\s]+", "_", written.strip().lower())
        key = synonyms.get(key, key)
        if key not in keys:
            from difflib import get_close_matches

            if nearest := get_close_matches(key, keys, 1):
                advice = f'did you mean "{nearest[0]}"?'
            elif isinstance(value, dict):
                advice = f"the keys need no heading, so remove the line [{shorten(written)}]"
            else:
                advice = f"the keys are {', '.join(keys)}"
            raise InputError(f'{where}: "{shorten(written)}" is not a key; {advice}')
        if key in known:
            raise InputError(f'{where}: "{key}" is given twice')
        known[key] = value
    return known
