"""Stratified folds and samples. Both keep the rows of a group together."""

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

Fold = tuple[np.ndarray, np.ndarray]  # the indices of the training rows and of the test rows


def make_folds(
    labels: np.ndarray, n_folds: int, seed: int, groups: np.ndarray | None = None
) -> list[Fold]:
    """Split the rows into shuffled, stratified folds.

    This is `StratifiedKFold` over the groups. `StratifiedGroupKFold` loops over groups in Python,
    which takes ten seconds for 100,000 of them.
    """
    group_of_row, group_labels = _label_groups(labels, groups)
    splitter = StratifiedKFold(n_folds, shuffle=True, random_state=seed)
    in_test = (
        np.isin(group_of_row, test) for _, test in splitter.split(group_labels, group_labels)
    )
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in in_test]


def sample_stratified(
    labels: np.ndarray,
    size: int | None,
    min_per_class: int,
    rng: np.random.Generator,
    groups: np.ndarray | None = None,
) -> np.ndarray:
    """Return the ascending indices of `size` rows, or of all if `size` is None or no smaller.

    The classes stay in proportion, except that the commonest gives up rows so that each other has
    `min_per_class`; scikit-learn's `resample` could leave a rare class empty. With `groups`, whole
    groups are drawn, so the size is approximate and `min_per_class` counts groups.
    """
    if size is None or len(labels) <= size:
        return np.arange(len(labels))
    group_of_row, group_labels = _label_groups(labels, groups)
    class_sizes = np.bincount(group_labels)
    # Rounding the cumulative count, and not each class's, makes the counts add up to `size`.
    cumulative_counts = np.round(class_sizes.cumsum() * size / len(labels))
    counts = np.diff(cumulative_counts, prepend=0).astype(int)
    shortfall = np.maximum(np.minimum(min_per_class, class_sizes) - counts, 0)
    counts += shortfall
    commonest = class_sizes.argmax()
    counts[commonest] = max(counts[commonest] - shortfall.sum(), min_per_class)
    sampled = [
        rng.permutation(np.flatnonzero(group_labels == label))[:count]
        for label, count in enumerate(counts)
    ]
    return np.flatnonzero(np.isin(group_of_row, np.concatenate(sampled)))


def _label_groups(labels: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's group number, and each group's highest label: 1 if it ever churns."""
    group_of_row = np.arange(len(labels)) if groups is None else pd.factorize(groups)[0]
    group_labels = np.zeros(group_of_row.max() + 1, int)
    np.maximum.at(group_labels, group_of_row, labels)
    return group_of_row, group_labels


def count_rarest_class(labels: np.ndarray, groups: np.ndarray) -> int:
    """Count the distinct groups in the rarest class, which limits how much can be learned."""
    n_classes = max(labels.max(initial=0) + 1, 2)
    return min(len(pd.unique(groups[labels == label])) for label in range(n_classes))
