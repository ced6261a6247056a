"""Labels of any type, as class numbers."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

MAX_CLASSES = 100  # more than this are surely measurements or identifiers
CHURN_WORDS = {"1", "1.0", "true", "t", "yes", "y", "churn", "churned"}


def encode_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Number the classes so that, of two, class 1 is churn.

    The positive class is the label 1, True or yes, and otherwise the rarer one. scikit-learn's
    `LabelEncoder` would go by the alphabet, and make "stayed" positive beside "left".
    """
    if y is None:
        raise ValueError("Selection requires y to be passed, but the target y is None.")
    # As objects first, so that numpy does not turn a missing value into the text "nan".
    values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if values.ndim != 1:
        values = column_or_1d(values, warn=True)
    series = pd.Series(values)
    if n_missing := series.isna().sum():
        raise ValueError(f"{n_missing} rows have no label (NaN). Drop them first.")

    labels, distinct = pd.factorize(series.infer_objects(), sort=True)
    classes = np.asarray(distinct)
    _check_classes(classes)
    if len(classes) == 2 and _is_first_class_positive(classes, labels):
        return classes[::-1], 1 - labels
    return classes, labels


def _check_classes(classes: np.ndarray) -> None:
    if len(classes) < 2:
        raise ValueError(f"The labels hold only one class ({classes.tolist()}); two are needed.")
    if classes.dtype.kind == "f" and (np.floor(classes) != classes).any():
        raise ValueError("Unknown label type: the labels are continuous numbers, not classes.")
    if len(classes) > MAX_CLASSES or np.isin(classes, [np.inf, -np.inf]).any():
        raise ValueError(f"Labels must be at most {MAX_CLASSES} finite values; got {len(classes)}.")


def _is_first_class_positive(classes: np.ndarray, labels: np.ndarray) -> bool:
    first, second = (str(label).strip().casefold() in CHURN_WORDS for label in classes)
    if first != second:
        return first
    n_first, n_second = np.bincount(labels)
    return bool(n_first < n_second)
