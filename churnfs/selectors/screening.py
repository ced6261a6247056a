"""Which features might improve a model, judged from its errors and without fitting another.

This is Rao's score test. A feature that the model needs is still correlated with its residuals.
"""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from ..tables.schema import encode_categories, is_numeric, to_numbers

MAX_BINS = 8  # enough to show a threshold or a U shape
MIN_CHURNERS_PER_BIN = 10  # with fewer, the chi-square distribution is a poor guide
MIN_COPY_CORRELATION = 0.9
MAX_CORRELATED_ROWS = 5_000
MIN_VARIANCE = 1e-3  # of a label, because nearest neighbours can be certain


class Screen:
    """Test every feature of a table against a model's residuals."""

    def __init__(self, frame: pd.DataFrame, labels: np.ndarray, customers: np.ndarray) -> None:
        self.labels = labels
        self.rows_per_customer = len(labels) / len(np.unique(customers))
        n_churners = min(labels.sum(), len(labels) - labels.sum()) / self.rows_per_customer
        max_bins = max(int(n_churners / MIN_CHURNERS_PER_BIN), 2)
        self.is_ordered = [is_numeric(column) for _, column in frame.items()]
        self.bins = [bin_column(column, max_bins) for _, column in frame.items()]

    def compute_log_p_values(self, risks: np.ndarray) -> np.ndarray:
        """Return the log of each feature's p-value, given out-of-fold risks for all rows."""
        residuals = self.labels - risks
        variances = np.maximum(risks * (1 - risks), MIN_VARIANCE)
        residuals -= variances * residuals.sum() / variances.sum()  # refit the intercept
        statistics = np.zeros((2, len(self.bins)))  # for any shape, and for a trend
        degrees_of_freedom = np.ones((2, len(self.bins)))
        for feature, bins in enumerate(self.bins):
            excess = np.bincount(bins, residuals)
            variance = np.bincount(bins, variances)
            used = variance > 0
            statistics[0, feature] = (excess[used] ** 2 / variance[used]).sum()
            degrees_of_freedom[0, feature] = max(int(used.sum()) - 1, 1)
            if self.is_ordered[feature] and used.sum() > 1:
                rank = np.arange(len(excess))
                centred = rank - np.average(rank, weights=variance)
                statistics[1, feature] = (centred @ excess) ** 2 / (centred**2 @ variance)
        # A customer's rows are not independent, so together they count as one.
        statistics /= self.rows_per_customer
        log_p = chi2.logsf(statistics, degrees_of_freedom)
        # Beyond what a float can hold, the log of p is about minus half of the statistic.
        return np.where(np.isfinite(log_p), log_p, -statistics / 2).min(axis=0)


def bin_column(column: pd.Series, max_bins: int) -> np.ndarray:
    """Number each row's quantile or category. The rarest categories share the last bin.

    A numeric feature has at most `MAX_BINS` bins, and one more for missing values.
    """
    if not is_numeric(column):
        codes, _ = encode_categories(column)
        by_frequency = np.argsort(-np.bincount(codes), kind="stable").argsort()
        return np.minimum(by_frequency[codes], max_bins - 1)
    values = to_numbers(column)
    known = ~np.isnan(values)
    distinct = np.unique(values[known])
    n_bins = min(max_bins, MAX_BINS)
    edges = distinct[:-1]
    if len(distinct) > n_bins:
        edges = np.unique(np.quantile(values[known], np.arange(1, n_bins) / n_bins, method="lower"))
        # If most rows have the highest value, it needs an edge below it.
        edges = np.unique(np.minimum(edges, distinct[-2]))
    return np.where(known, np.searchsorted(edges, values), len(edges) + 1)


def find_near_copies(frame: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Find the pairs of features that rank the rows almost alike, and so can replace each other."""
    rows = np.random.default_rng(0).permutation(len(frame))[:MAX_CORRELATED_ROWS]
    values = {}
    for name, column in frame.iloc[rows].items():
        if is_numeric(column):
            values[name] = to_numbers(column)
        else:
            bins = bin_column(column, MAX_BINS**2)
            values[name] = pd.Series(labels[rows]).groupby(bins).transform("mean").to_numpy()
    ranks = pd.DataFrame(values).rank()
    deviations = ranks - ranks.mean()
    unit_vectors = (deviations / np.sqrt((deviations**2).sum())).fillna(0)
    correlations = unit_vectors.T @ unit_vectors
    return (correlations.abs() >= MIN_COPY_CORRELATION) & ~np.eye(len(values), dtype=bool)
