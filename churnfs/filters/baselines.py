"""The filters that the paper compares with. Each returns a ranking and the number to keep."""

import numpy as np

from .hrlr import first_best
from .information import compute_symmetrical_uncertainty, information_gain
from .table import ScoredTable

TIE_DECIMALS = 11  # scores, divided by the maximum, that agree to this many decimals are tied
TOLERANCE = 1e-12  # a smaller difference between information scores is a rounding error


def rank_by_score(scores: np.ndarray, threshold: float = 0.0) -> tuple[list[int], int]:
    """Return the feature indices by descending score, and the count of scores above `threshold`."""
    relative = np.round(scores / (scores.max() or 1), TIE_DECIMALS)
    ranking = np.argsort(-relative, kind="stable")
    return ranking.tolist(), int((scores > threshold).sum())


def mrmr(table: ScoredTable, n_features: int | None = None) -> tuple[list[int], int]:
    """Select features by minimum redundancy and maximum relevance (mRMR).

    Each step adds the feature whose information gain most exceeds its mean mutual information with
    those already chosen.

    Parameters
    ----------
    table : ScoredTable
        The training table.
    n_features : int, default=None
        The number of features to select. None stops when no feature's gain exceeds its redundancy.

    Returns
    -------
    ranking : list of int
        The chosen features in order, and then the others by their gain.
    n_kept : int
        The number of features selected.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> mrmr(ScoredTable(*load_dataset("bigml")), n_features=3)[0][:3]
    [6, 18, 3]
    """
    gains = table.scores["info-gain"].to_numpy()
    by_gain, n_informative = rank_by_score(gains)
    candidates = sorted(by_gain[:n_informative])
    chosen: list[int] = []
    total_redundancy = np.zeros(len(gains))
    while candidates and len(chosen) != n_features:
        margins = gains[candidates] - total_redundancy[candidates] / max(len(chosen), 1)
        if n_features is None and margins.max() <= TOLERANCE:
            break
        best = candidates.pop(first_best(margins))
        chosen.append(best)
        for candidate in candidates:
            total_redundancy[candidate] += table.between(candidate, best, information_gain)
    return chosen + [feature for feature in by_gain if feature not in chosen], len(chosen)


def fcbf(table: ScoredTable) -> tuple[list[int], int]:
    """Select features by the fast correlation-based filter (FCBF).

    In descending order of symmetrical uncertainty with the label, it drops each feature whose
    symmetrical uncertainty with a kept feature is at least as high.

    Parameters
    ----------
    table : ScoredTable
        The training table.

    Returns
    -------
    ranking : list of int
        The kept features in order, and then the others.
    n_kept : int
        The number of features kept.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> fcbf(ScoredTable(*load_dataset("bigml")))[0][:3]
    [18, 3, 6]
    """
    label_scores = table.scores["su"].to_numpy()
    ranking, n_informative = rank_by_score(label_scores)
    kept: list[int] = []
    for feature in ranking[:n_informative]:
        pair_scores = (
            table.between(feature, other, compute_symmetrical_uncertainty) for other in kept
        )
        if all(score < label_scores[feature] - TOLERANCE for score in pair_scores):
            kept.append(feature)
    return kept + [feature for feature in ranking if feature not in kept], len(kept)
