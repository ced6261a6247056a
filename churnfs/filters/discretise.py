"""Discretising features, so that the information scores can count their values."""

import numpy as np
import pandas as pd

from ..tables.schema import encode_categories, is_numeric, to_numbers
from .information import contingency, entropy

ENTROPY_TOLERANCE = 1e-13  # cuts whose entropies differ by less are tied, and the first wins


def mdl_cuts(values: np.ndarray, labels: np.ndarray) -> list[float]:
    """Cut a numeric feature into intervals by minimum description length (Fayyad and Irani).

    Take the cut that leaves the least entropy in the labels. Keep it if it saves more bits than it
    takes to describe, and repeat on each side. The cost follows Weka's attribute evaluators.

    Parameters
    ----------
    values : ndarray of shape (n_rows,)
        The feature, with no missing values.
    labels : ndarray of int of shape (n_rows,)
        Each row's class number.

    Returns
    -------
    list of float
        The cuts, in ascending order. There are none if the feature says nothing by itself.

    Examples
    --------
    >>> mdl_cuts(np.arange(20), np.repeat([0, 1], 10))
    [9.5]
    """
    distinct, ranks = np.unique(values, return_inverse=True)
    counts = contingency(ranks, labels)
    cuts = []
    intervals = [(0, len(distinct))]
    while intervals:
        start, stop = intervals.pop()
        if n_below := _find_best_cut(counts[start:stop]):
            middle = start + n_below
            cuts.append(float(distinct[middle - 1] / 2 + distinct[middle] / 2))
            intervals += [(start, middle), (middle, stop)]
    return sorted(cuts)


def _find_best_cut(counts: np.ndarray) -> int:
    """Return how many distinct values (rows of `counts`) go below the cut, or 0 for no cut."""
    n_candidates = len(counts) - 1
    if n_candidates < 1:
        return 0
    running_counts = np.asfortranarray(counts).cumsum(axis=0)
    total = running_counts[-1]
    below = running_counts[:-1]
    above = total - below
    n_rows = total.sum()
    residual_entropy = (
        below.sum(axis=1) * entropy(below) + above.sum(axis=1) * entropy(above)
    ) / n_rows
    best = int(np.argmax(residual_entropy <= residual_entropy.min() + ENTROPY_TOLERANCE))

    gain = entropy(total) - residual_entropy[best]
    bits_for_cut = np.log2(n_candidates)
    bits_for_classes = np.log2(3.0 ** np.count_nonzero(total) - 2)
    bits_for_codes = (
        _compute_code_length(below[best])
        + _compute_code_length(above[best])
        - _compute_code_length(total)
    )
    cost = (bits_for_cut + bits_for_classes + bits_for_codes) / n_rows
    return best + 1 if gain > cost else 0


def _compute_code_length(class_counts: np.ndarray) -> float:
    return float(np.count_nonzero(class_counts) * entropy(class_counts))


def discretise_column(column: pd.Series, labels: np.ndarray, numbers: str = "mdl") -> np.ndarray:
    """Give each row the number of its interval or its category.

    Missing values form a category of their own. Rare categories are merged, because they predict
    the labels by chance alone: an identifier would get a perfect score.
    """
    if not is_numeric(column):
        return _merge_rare_categories(encode_categories(column)[0])
    values = to_numbers(column)
    known = ~np.isnan(values)
    if numbers == "distinct" or not known.any():
        return np.unique(values, return_inverse=True)[1]
    cuts = mdl_cuts(values[known], labels[known])
    return np.where(known, np.searchsorted(cuts, values), len(cuts) + 1)


def _merge_rare_categories(codes: np.ndarray) -> np.ndarray:
    # With this limit, both the number of categories and their sizes can grow with the table.
    min_rows = np.sqrt(len(codes)) / 2
    rare = np.bincount(codes) < min_rows
    return pd.factorize(np.where(rare[codes], -1, codes))[0]
