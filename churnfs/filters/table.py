"""A training table as the filters see it: discretised once, with each score computed once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..tables.schema import encode_categories, infer_types, is_numeric, to_numbers
from .discretise import discretise_column
from .information import (
    chi_square,
    compute_symmetrical_uncertainty,
    contingency,
    gain_ratio,
    information_gain,
)

Score = Callable[[np.ndarray], float]
SCORES: dict[str, Score] = {
    "info-gain": information_gain,
    "gain-ratio": gain_ratio,
    "chi2": chi_square,
    "su": compute_symmetrical_uncertainty,
}
MAX_CONTINGENCY_CELLS = 25_000_000  # 200 MB for one pair of features


class ScoredTable:
    """A table's features, each discretised and scored against the label.

    Parameters
    ----------
    frame : DataFrame
        The raw features.
    labels : array-like of int of shape (n_rows,)
        Each row's class number.
    numbers : {"mdl", "distinct"}, default="mdl"
        Whether a numeric feature is cut into intervals, or each distinct number is a category.

    Attributes
    ----------
    scores : DataFrame
        A row for each feature, with its "info-gain", "gain-ratio", "chi2" and "su".
    codes : list of ndarray
        Each feature, discretised.

    Examples
    --------
    >>> table = ScoredTable(pd.DataFrame({"plan": ["a", "a", "b", "b"]}), [0, 0, 1, 1])
    >>> table.scores.loc["plan"].tolist()
    [1.0, 1.0, 4.0, 1.0]
    """

    def __init__(self, frame: pd.DataFrame, labels: ArrayLike, numbers: str = "mdl") -> None:
        self.frame = frame = infer_types(frame)
        self.labels = np.asarray(labels)
        self.codes = [
            discretise_column(column, self.labels, numbers) for _, column in frame.items()
        ]
        self._counts = [contingency(codes, self.labels) for codes in self.codes]
        self.scores = pd.DataFrame(
            {name: [score(counts) for counts in self._counts] for name, score in SCORES.items()},
            index=frame.columns,
        )

    @cached_property
    def varies(self) -> np.ndarray:
        """Which features have more than one value, counting a missing value as one."""
        varies = np.array([len(counts) > 1 for counts in self._counts])
        for feature in np.flatnonzero(~varies):  # one interval may still hold many values
            raw_codes, _ = encode_categories(self.frame.iloc[:, feature])
            varies[feature] = raw_codes.any()
        return varies

    def between(self, a: int, b: int, score: Score) -> float:
        """Compute an information score between the features at indices `a` and `b`."""
        n_a, n_b = len(self._counts[a]), len(self._counts[b])
        if n_a * n_b > MAX_CONTINGENCY_CELLS:
            raise ValueError(
                f"Features with {n_a:,} and {n_b:,} values exceed the limit of "
                f"{MAX_CONTINGENCY_CELLS:,} contingency cells. "
                "Use discretise='mdl'."
            )
        if n_a == 1 or n_b == 1:
            return 0.0
        return score(contingency(self.codes[a], self.codes[b]))

    @cached_property
    def scaled(self) -> np.ndarray:
        """Every feature scaled to lie between 0 and 1, for the similarities of Eq. 2.11-2.13."""
        scaled = np.zeros(self.frame.shape, order="F")
        for feature, (_, column) in enumerate(self.frame.items()):
            values = (
                _impute_median(column) if is_numeric(column) else self._encode_by_target(feature)
            )
            scaled[:, feature] = (values - values.min()) / (np.ptp(values) or 1)
        return scaled

    def _encode_by_target(self, feature: int) -> np.ndarray:
        """Replace each category by its churn rate, so that its spelling cannot matter.

        The similarities need one column, where `TargetEncoder` gives one for each class. Of several
        classes this takes the one whose rate varies most.
        """
        counts = self._counts[feature]
        rates = counts / counts.sum(axis=1, keepdims=True)
        label = 1 + np.ptp(rates[:, 1:], axis=0).argmax()
        return rates[self.codes[feature], label]


def _impute_median(column: pd.Series) -> np.ndarray:
    """Fill missing values with the median, unless being missing is all that varies."""
    values = to_numbers(column)
    missing = np.isnan(values)
    if not missing.any():
        return values
    if missing.all() or np.ptp(values[~missing]) == 0:
        return np.where(missing, 0.0, 1.0)
    return np.where(missing, np.nanmedian(values), values)
