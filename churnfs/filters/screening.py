"""The relevance that guides a search: one pass over an encoded table, however wide."""

import numpy as np

BIN_EDGES = np.arange(-1.5, 2, 0.5)  # in standard deviations
N_REFERENCE_FEATURES = 10


def compute_relevance(encoded: np.ndarray, mismatch: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Score each feature from 0 to 1 by the variance of a class that it explains alone.

    `encoded` and `mismatch` are from `TableEncoder`. Each class's scores are scaled by those of its
    best features, so that a class which is easy to separate cannot fill the top of the ranking.
    """
    indicators = labels[:, None] == np.arange(labels.max() + 1)
    targets = (indicators - indicators.mean(axis=0)) / indicators.std(axis=0)
    is_categorical = mismatch > 0
    centred = (encoded - encoded.mean(axis=0)) * ~is_categorical
    linear = (centred.T @ targets / len(labels)) ** 2
    bins = np.where(is_categorical, encoded, BIN_EDGES.searchsorted(encoded)).astype(int)
    explained = np.maximum(linear, _compute_correlation_ratios(bins, labels, targets))

    reference = np.sort(explained, axis=0)[-N_REFERENCE_FEATURES:].mean(axis=0)
    relevance = (explained / np.where(reference > 0, reference, 1)).max(axis=1)
    # Rounding makes duplicates tie, whatever the order of the rows or the CPU.
    return (relevance / (relevance.max() or 1)).round(9)


def _compute_correlation_ratios(
    bins: np.ndarray, labels: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Return the variance of each target between each feature's bins, less what noise gives."""
    n_rows, n_classes = targets.shape
    widths = bins.max(axis=0) + 1
    starts = widths.cumsum() - widths
    cells = (bins + starts) * n_classes + labels[:, None]
    counts = np.bincount(cells.ravel(), minlength=widths.sum() * n_classes).reshape(-1, n_classes)
    sizes = counts.sum(axis=1, keepdims=True)
    sums = counts @ targets[np.unique(labels, return_index=True)[1]]
    chi_square = np.add.reduceat(sums**2 / np.maximum(sizes, 1), starts)
    degrees_of_freedom = np.add.reduceat(sizes > 0, starts, dtype=int) - 1
    noise = degrees_of_freedom + 2 * np.sqrt(2 * degrees_of_freedom)  # the mean, and two deviations
    return (chi_square - noise) / n_rows
