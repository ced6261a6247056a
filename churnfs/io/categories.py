"""Normalising category spellings. Each function takes a column's distinct, non-empty cells."""

import numpy as np
import pandas as pd

from .text import fold_cells

MAX_FOLDED_CATEGORIES = 1000  # above this, values are likely case-sensitive identifiers
BOOLEAN_SPELLINGS = dict.fromkeys(["1", "true", "yes", "y"], "yes") | dict.fromkeys(
    ["0", "false", "no", "n"], "no"
)
CASE_INSENSITIVE_LETTERS = list("ynmftYNMFT")  # other single letters are often case-sensitive codes


def merge_spellings(text: pd.Series, counts: np.ndarray) -> pd.Series:
    """Replace each spelling of a category by its most frequent one, according to `counts`."""
    if len(text) > MAX_FOLDED_CATEGORIES:
        return text
    by_frequency = text.str.normalize("NFC").iloc[np.argsort(-counts, kind="stable")]
    return by_frequency.groupby(_normalise_spellings(by_frequency)).transform("first")


def match_spellings(text: pd.Series, known: pd.Series) -> pd.Series:
    """Replace each cell by the `known` category with the same normalised spelling, if any."""
    if len(known) > MAX_FOLDED_CATEGORIES:
        return text
    are_booleans = bool(fold_cells(known).isin(BOOLEAN_SPELLINGS).all())
    known_by_key = dict(zip(_normalise_spellings(known, are_booleans), known, strict=True))
    matched = _normalise_spellings(text, are_booleans).map(known_by_key)
    return text.where(matched.isna(), matched)


def _normalise_spellings(text: pd.Series, are_booleans: bool | None = None) -> pd.Series:
    folded = fold_cells(text)
    if folded.isin(BOOLEAN_SPELLINGS).all() if are_booleans is None else are_booleans:
        return folded.replace(BOOLEAN_SPELLINGS)
    return folded.where((text.str.len() > 1) | text.isin(CASE_INSENSITIVE_LETTERS), text)
