"""Nearest-neighbour voting. Both parts of the tie-breaking rule are defined only here.

Rows tied at the k-th distance share the remaining votes, and a tied vote goes to the more frequent
class. Unlike in scikit-learn, the result does not depend on row order.
"""

import numpy as np


def compute_vote_share(closer: int, tied: int, all_closer: int, all_tied: int, k: int) -> float:
    """Return one class's share of the k votes.

    `closer` and `tied` count its rows below and at the k-th distance; `all_*` count every class.
    """
    remaining_votes = k - all_closer
    # There is only one division, so that equal fractions give equal floats.
    return (closer * all_tied + remaining_votes * tied) / (k * all_tied)


def predict_classes(shares: np.ndarray, class_sizes: np.ndarray) -> np.ndarray:
    """Predict the class with the largest share; ties go to the larger class, then the first.

    `shares` has shape (..., n_classes, n_rows), and the result has shape (..., n_rows).
    """
    most_frequent, *others = np.argsort(-class_sizes, kind="stable")
    largest = shares[..., most_frequent, :]
    predicted = np.full(largest.shape, most_frequent)
    for label in others:  # much faster than argmax along a short axis
        predicted = np.where(shares[..., label, :] > largest, label, predicted)
        largest = np.maximum(largest, shares[..., label, :])
    return predicted
