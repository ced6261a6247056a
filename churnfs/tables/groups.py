"""Rows that must not predict each other: those of one customer, and copies of one row."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from .schema import encode_categories

MAX_CHANCE_MATCHES = 0.05  # identical rows are copies if chance would give fewer matches than this
MIN_DISTINCT_ROWS = 50  # fewer say too little about what chance would give


def encode_groups(groups: ArrayLike) -> np.ndarray:
    """Number the groups from 0. A row whose group is missing forms a group of its own."""
    numbers, distinct = pd.factorize(column_or_1d(np.asarray(groups, dtype=object)))
    missing = numbers < 0
    numbers[missing] = len(distinct) + np.arange(missing.sum())
    return numbers


def encode_rows(frame: pd.DataFrame) -> np.ndarray:
    """Give identical rows the same number."""
    patterns = np.zeros(len(frame), int)
    for _, column in frame.items():
        codes, _ = encode_categories(column)
        patterns, distinct = pd.factorize(patterns * (codes.max() + 1) + codes)
        if len(distinct) == len(frame):  # further columns cannot make two rows equal
            break
    return patterns


def find_copies(frame: pd.DataFrame, labels: np.ndarray) -> np.ndarray:
    """Return the index of each row's original: its own, unless it was copied or oversampled.

    Identical rows with the same label are copies if a match by chance is unlikely. In a coarse
    table it is likely, and then the only sign of copying is that every count has a common factor.
    """
    rows = np.arange(len(frame))
    patterns = pd.factorize(encode_rows(frame) * (labels.max() + 1) + labels)[0]
    _, first_rows, counts = np.unique(patterns, return_index=True, return_counts=True)
    if len(counts) == len(frame) or len(counts) < MIN_DISTINCT_ROWS:
        return rows

    copies_per_original = np.ones(len(counts), int)
    for label in np.unique(labels):
        in_class = labels[first_rows] == label
        if in_class.sum() >= MIN_DISTINCT_ROWS:
            copies_per_original[in_class] = np.gcd.reduce(counts[in_class])
    unlikely = ~could_match_by_chance(frame.iloc[first_rows])
    copies_per_original[unlikely] = counts[unlikely]

    # Among identical rows, every run of `copies_per_original` rows has one original.
    occurrence = pd.Series(rows).groupby(patterns).cumcount().to_numpy()
    runs = pd.Series(rows).groupby([patterns, occurrence // copies_per_original[patterns]])
    return runs.transform("first").to_numpy()


def could_match_by_chance(distinct: pd.DataFrame) -> np.ndarray:
    """Tell, for each distinct row, whether an unrelated row is likely to match it in every feature.

    The rows that match it in all features but one could have matched in that one too. Unlike a
    product of frequencies, this estimate does not take the features to be independent.
    """
    codes = [encode_categories(column)[0] for _, column in distinct.items()]
    hashes = [
        pd.util.hash_array(values * len(codes) + feature) for feature, values in enumerate(codes)
    ]
    row_hashes = np.sum(hashes, axis=0)
    expected = np.zeros(len(distinct))
    for values, value_hashes in zip(codes, hashes, strict=True):
        other_features = pd.factorize(row_hashes - value_hashes)[0]
        n_near_matches = np.bincount(other_features)[other_features] - 1
        frequency = (np.bincount(values)[values] - 1) / len(values)
        expected = np.maximum(expected, n_near_matches * frequency)
    return expected >= MAX_CHANCE_MATCHES
