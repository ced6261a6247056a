"""Fast scores of nearest-neighbour votes, named and defined as in scikit-learn.

scikit-learn's own functions spend longer checking their input than we take to find the neighbours.

Each score takes the vote shares (subset x class x row), the rows' class numbers and the size of
each class, and returns a number for each subset. With two classes, class 1 is the positive one.
With more, F1, ROC-AUC and average precision are the plain mean of each class against the rest.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from .ranking import Ranking
from .voting import predict_classes


def _list_positive_classes(class_sizes: np.ndarray) -> range:
    return range(1, 2) if len(class_sizes) == 2 else range(len(class_sizes))


def _compute_accuracy(
    shares: np.ndarray, labels: np.ndarray, class_sizes: np.ndarray
) -> np.ndarray:
    return (predict_classes(shares, class_sizes) == labels).sum(axis=1) / len(labels)


def _compute_balanced_accuracy(
    shares: np.ndarray, labels: np.ndarray, class_sizes: np.ndarray
) -> np.ndarray:
    is_correct = predict_classes(shares, class_sizes) == labels
    recalls = [
        (is_correct & (labels == label)).sum(axis=1) / size
        for label, size in enumerate(class_sizes)
    ]
    return np.column_stack(recalls).mean(axis=1)


def _compute_f1(shares: np.ndarray, labels: np.ndarray, class_sizes: np.ndarray) -> np.ndarray:
    predicted = predict_classes(shares, class_sizes)
    by_class = []
    for label in _list_positive_classes(class_sizes):
        predicted_positive = predicted == label
        true_positives = (predicted_positive & (labels == label)).sum(axis=1)
        by_class.append(2 * true_positives / (predicted_positive.sum(axis=1) + class_sizes[label]))
    return np.column_stack(by_class).mean(axis=1)


def _average_one_vs_rest(
    measure: Callable[[Ranking], np.ndarray],
    shares: np.ndarray,
    labels: np.ndarray,
    class_sizes: np.ndarray,
) -> np.ndarray:
    positives = _list_positive_classes(class_sizes)
    totals = [
        sum(measure(Ranking(votes[label], labels == label)) for label in positives)
        for votes in shares
    ]
    return np.array(totals) / len(positives)


FAST_SCORES: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]] = {
    "accuracy": _compute_accuracy,
    "balanced_accuracy": _compute_balanced_accuracy,
    "f1": _compute_f1,
    "roc_auc": partial(_average_one_vs_rest, Ranking.compute_roc_auc),
    "average_precision": partial(_average_one_vs_rest, Ranking.compute_average_precision),
}
