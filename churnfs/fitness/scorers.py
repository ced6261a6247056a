"""scikit-learn's scorers, and the labels that they should see."""

import inspect
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import get_scorer

from ..tables.labels import encode_labels

Scoring = str | Callable[..., float]
MULTICLASS_NAMES = {"f1": "f1_macro", "roc_auc": "roc_auc_ovr"}


def encode_scorer_labels(scoring: Scoring, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes as this scorer should see them, and each row's index among them.

    A named score sees class numbers, with 1 for churn. A user's own scorer sees their own labels.
    """
    classes, labels = encode_labels(y)
    if isinstance(scoring, str):
        return np.arange(len(classes)), labels
    sorted_classes, new_index = np.unique(classes, return_inverse=True)
    return sorted_classes, new_index[labels]


def resolve_scorer(scoring: Scoring, n_classes: int) -> Callable[..., float]:
    """Look up a scorer by its name, or pass on the user's own."""
    if isinstance(scoring, str):
        return get_scorer(MULTICLASS_NAMES.get(scoring, scoring) if n_classes > 2 else scoring)
    if not callable(scoring):
        raise ValueError(f"scoring must be a scorer or the name of one, not {scoring!r}.")
    try:
        inspect.signature(scoring).bind("estimator", "X", "y")
    except TypeError:
        raise ValueError(
            "A scorer takes (estimator, X, y). Wrap a metric in sklearn.metrics.make_scorer."
        ) from None
    return scoring
