"""Finding a table's header row, and normalising its column names."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import pandas as pd

from .._utils.checks import suggest_choices

MAX_TITLE_ROWS = 100
MIN_WIDTH_RATIO = 1.4  # a title may contain the target's name too, but has far fewer cells


class Header(NamedTuple):
    """A row of column names. `name_count` is 0 if there is no such row."""

    name_count: int = 0
    row_index: int = 0
    names: Sequence[str] = ()


def clean_name(name: object) -> str:
    """Normalise `name` to NFC, and strip byte-order marks and surrounding whitespace."""
    text = "" if pd.isna(name) else str(name)
    return unicodedata.normalize("NFC", text).replace("\ufeff", "").strip()


def fold_name(name: object) -> str:
    """Normalise `name` for comparison, ignoring case and repeated whitespace."""
    return " ".join(clean_name(name).casefold().split())


def find_header(rows: Iterable[Iterable[Any]], required_names: Sequence[str]) -> Header:
    """Find the first row with one of `required_names`, unless a much wider one follows it."""
    folded = set(map(fold_name, required_names))
    best = Header()
    for row_index, row in enumerate(islice(rows, MAX_TITLE_ROWS)):
        min_count = MIN_WIDTH_RATIO * best.name_count
        if len(cells := list(row)) <= min_count:
            continue
        names = [clean_name(cell) for cell in cells]
        nonempty = [name for name in names if name]
        if len(nonempty) > min_count and folded & set(map(fold_name, nonempty)):
            best = Header(len(nonempty), row_index, names)
    return best


def find_fullest_row(rows: Iterable[Iterable[Any]]) -> list[str]:
    """Return the non-empty cells of the widest of the first 10 rows, for an error message."""
    nonempty = ([name for cell in row if (name := clean_name(cell))] for row in islice(rows, 10))
    return max(nonempty, key=len, default=[])


def make_missing_column_error(name: str, names: Iterable[Any]) -> ValueError:
    """Make the error for a missing column `name`, with close matches from `names`."""
    return ValueError(
        f"No column is called {name!r}. {suggest_choices(name, list(map(clean_name, names)))}"
    )


def make_names_unique(names: Sequence[str]) -> list[str]:
    """Name each unnamed column by its position, and add a numeric suffix to duplicates."""
    unique: dict[str, None] = {}
    for position, original in enumerate(names, start=1):
        name = original or f"column {position}"
        if name in unique or (not original and name in names):
            numbered = (f"{name} ({number})" for number in count(2))
            name = next(
                candidate
                for candidate in numbered
                if candidate not in unique and candidate not in names
            )
        unique[name] = None
    return list(unique)
