"""How well risks rank the positive rows: ROC-AUC, average precision and the gains curve.

scikit-learn's functions spend longer checking their input than a whole evaluation takes, and
cannot score many bootstrap resamples from one sort.
"""

from typing import Literal

import numpy as np


class Ranking:
    """Rows sorted by risk. Tied rows count as in scikit-learn.

    With `weights` (resample x row), each measure has one value for each resample.
    """

    def __init__(
        self, risks: np.ndarray, is_positive: np.ndarray, weights: np.ndarray | None = None
    ) -> None:
        self.positives = _SortedRisks(risks, is_positive, weights)
        self.negatives = _SortedRisks(risks, ~is_positive, weights)

    def compute_roc_auc(self) -> np.ndarray:
        """Return the share of (positive, negative) pairs in order, or NaN if there is no pair."""
        positives, negatives = self.positives, self.negatives
        below = negatives.count_below(positives.risks, "left")
        not_above = negatives.count_below(positives.risks, "right")
        n_pairs = positives.total * negatives.total
        return _divide((positives.weights * (below + not_above)).sum(axis=-1), 2 * n_pairs)

    def compute_average_precision(self) -> np.ndarray:
        """Return the mean precision, with each positive row's risk as the threshold in turn."""
        true_positives, predicted_positives = self._count_from(self.positives.risks)
        precisions = true_positives / np.maximum(predicted_positives, 1)
        return _divide((self.positives.weights * precisions).sum(axis=-1), self.positives.total)

    def compute_gains(self, shares: float | np.ndarray) -> np.ndarray:
        """Return the share of the positive rows that is among each share of the riskiest rows."""
        # The curve bends only just above and at a positive row's risk.
        risks = np.unique(self.positives.risks).astype(float)
        thresholds = np.sort([-np.inf, *risks, *np.nextafter(risks, np.inf), np.inf])[::-1]
        true_positives, predicted_positives = map(np.atleast_2d, self._count_from(thresholds))
        gains = [
            np.interp(shares, x / x[-1], _divide(y, y[-1]))
            for x, y in zip(predicted_positives, true_positives, strict=True)
        ]
        return np.reshape(gains, np.shape(self.positives.total) + np.shape(shares))

    def compute_lift(self) -> np.ndarray:
        """Return the positive rate of the riskiest tenth of the rows, over that of all rows."""
        return 10 * self.compute_gains(0.1)

    def _count_from(self, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Count the positive rows, and all rows, whose risk is at least each threshold."""
        true_positives, false_positives = (
            rows.total[..., None] - rows.count_below(thresholds, "left")
            for rows in (self.positives, self.negatives)
        )
        return true_positives, true_positives + false_positives


class _SortedRisks:
    """The risks of one class in ascending order, with their weights."""

    def __init__(self, risks: np.ndarray, in_class: np.ndarray, weights: np.ndarray | None) -> None:
        risks = risks[in_class]
        self.risks = np.sort(risks)
        self.weights: np.ndarray | int = 1
        self.cumulative = np.arange(len(risks) + 1)
        if weights is not None:
            self.weights = weights[:, np.flatnonzero(in_class)[risks.argsort()]]
            self.cumulative = np.cumulative_sum(self.weights, axis=1, include_initial=True)
        self.total = self.cumulative[..., -1]

    def count_below(self, thresholds: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
        return self.cumulative.take(self.risks.searchsorted(thresholds, side), axis=-1)


def _divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def compute_roc_auc(risks: np.ndarray, labels: np.ndarray) -> float:
    """Return the ROC-AUC of `risks` for the rows whose label is 1."""
    return float(Ranking(risks, labels == 1).compute_roc_auc())
