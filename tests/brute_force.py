"""Reference implementations of the nearest-neighbour votes and scores."""

from fractions import Fraction

import numpy as np
from sklearn import metrics


def compute_reference_shares(Z, y, k, mismatch, rows=None):
    """The tie rule in exact arithmetic, a row at a time, for integer data."""
    shares = np.zeros((len(y), y.max() + 1))
    for row in rows or range(len(y)):
        others = np.arange(len(y)) != row
        differences, labels = Z[others] - Z[row], y[others]
        distances = np.where(mismatch > 0, mismatch * (differences != 0), differences**2).sum(
            axis=1
        )
        radius = np.sort(distances)[k - 1]
        closer, tied = labels[distances < radius].tolist(), labels[distances == radius].tolist()
        for label in set(closer + tied):
            tied_votes = Fraction((k - len(closer)) * tied.count(label), len(tied))
            shares[row, label] = (closer.count(label) + tied_votes) / k
    return shares


def compute_sklearn_score(scoring, y, shares):
    by_frequency = np.argsort(-np.bincount(y), kind="stable")
    predicted = by_frequency[shares[:, by_frequency].argmax(axis=1)]
    binary = shares.shape[1] == 2
    y_true, risk = (y, shares[:, 1]) if binary else (np.eye(shares.shape[1])[y], shares)
    return {
        "accuracy": lambda: metrics.accuracy_score(y, predicted),
        "balanced_accuracy": lambda: metrics.balanced_accuracy_score(y, predicted),
        "f1": lambda: metrics.f1_score(y, predicted, average="binary" if binary else "macro"),
        "roc_auc": lambda: metrics.roc_auc_score(y_true, risk),
        "average_precision": lambda: metrics.average_precision_score(y_true, risk),
        "d2_brier_score": lambda: metrics.d2_brier_score(y, shares),
        "matthews_corrcoef": lambda: metrics.matthews_corrcoef(y, predicted),
    }[scoring]()
