"""Checks on arguments, with errors that name the cause."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

MAX_CHOICES_SHOWN = 30  # about two lines of a terminal


def check_integer(name: str, value: object, minimum: int, maximum: int | None = None) -> int:
    """Return `value` as a plain int, which JSON can store, if it is within the limits."""
    return int(check_scalar(value, name, Integral, min_val=minimum, max_val=maximum))


def resolve_seed(random_state: Any) -> int:
    """Return an integer seed as it is, or draw one from a RandomState, a Generator or None."""
    if isinstance(random_state, Integral):
        return check_integer("random_state", random_state, 0)
    return int(np.random.default_rng(random_state).integers(2**31))


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Raise a ValueError that suggests the near matches unless `value` is one of `choices`."""
    if value not in list(choices):
        raise ValueError(f"Unknown {name} {value!r}. {suggest_choices(value, choices)}")


def check_names(
    kind: str, given: Iterable[str], choices: Collection[str] | None = None
) -> list[str]:
    """Return one name or several as a list without repeats. Without `choices`, any name will do."""
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given))
    if not names:
        raise ValueError(f"The list of {kind}s is empty.")
    if choices is not None:
        for name in names:
            check_choice(kind, name, choices)
    return names


def suggest_choices(value: object, choices: Collection[object]) -> str:
    """Write a sentence with the near matches if there are any, and otherwise the choices."""
    spellings = {str(choice).casefold(): repr(choice) for choice in choices}
    if matches := get_close_matches(str(value).casefold(), spellings):
        return f"Did you mean {' or '.join(spellings[match] for match in matches)}?"
    if not spellings:
        return "There are none to choose from."
    return f"Choose from {abbreviate_list(list(spellings.values()), MAX_CHOICES_SHOWN)}."


def abbreviate_list(items: Sequence[str], max_items: int) -> str:
    """Join the first `max_items` with commas, and count the others."""
    text = ", ".join(items[:max_items])
    if len(items) > max_items:
        text += f" and {len(items) - max_items:,} more"
    return text
