"""The three models that features are selected for, on encoded rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.checks import check_choice, check_integer
from ..tables.encoding import TableEncoder
from .boosting import Booster

MODELS = {
    "boosting": "gradient boosting",
    "logistic": "logistic regression",
    "knn": "5-nearest neighbours",
}


class Learner:
    """An encoder that is fitted to training rows, and a factory of models for any feature subset.

    `kind`, `flexible` and `k` are as for `TableModel` and `NeighbourClassifier`. `groups` has each
    row's customer, of which only the number matters.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        kind: str,
        seed: int = 0,
        groups: np.ndarray | None = None,
        flexible: bool = True,
        k: int = 5,
    ) -> None:
        check_choice("model", kind, MODELS)
        self.kind = kind
        self.seed = seed
        self.flexible = flexible
        self.k = check_integer("k", k, 1)
        self.rows_per_customer = 1 if groups is None else len(frame) / len(pd.unique(groups))
        self.encoder = TableEncoder(frame)
        self.feature_of_column = np.arange(frame.shape[1])
        if kind == "logistic":
            _, self.feature_of_column = self.encoder.one_hot(frame.iloc[:1])

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the matrix that this kind of model takes."""
        if self.kind == "logistic":
            return self.encoder.one_hot(frame)[0]
        if self.kind == "knn":
            return self.encoder.encode(frame)
        return self.encoder.for_trees(frame)

    def make_model(self, mask: np.ndarray) -> Any:
        """Make an unfitted model for the encoded columns of the masked features."""
        mismatch = self.encoder.mismatch[mask]
        if not mask.any():
            from sklearn.dummy import DummyClassifier

            return DummyClassifier()
        if self.kind == "logistic":
            from sklearn.linear_model import LogisticRegression

            return LogisticRegression(max_iter=1000)
        if self.kind == "knn":
            return NearestNeighbours(mismatch, self.k)
        return Booster(mismatch > 0, self.rows_per_customer, self.flexible, self.seed)


@dataclass
class NearestNeighbours:
    """The classifier of `SubsetFitness`, for new rows. `mismatch` is that of `TableEncoder`."""

    mismatch: np.ndarray
    k: int

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> Self:
        """Store the training rows."""
        if len(rows) < self.k:
            raise ValueError(f"{self.k} neighbours need as many rows; got {len(rows)}.")
        self.rows = rows
        self.labels = labels
        return self

    def predict_proba(self, new_rows: np.ndarray) -> np.ndarray:
        """Return each class's share of the vote (row x class)."""
        from ._kernel.neighbours import Neighbours  # numba is slow to import

        # The new rows form one group, so their votes all come from training rows.
        is_new = np.repeat([False, True], [len(self.rows), len(new_rows)])
        labels = np.append(self.labels, np.zeros(len(new_rows), int))
        rows = np.vstack([self.rows, new_rows])
        neighbours = Neighbours(rows, labels, self.mismatch, self.k, groups=is_new)
        shares = neighbours.compute_shares(np.ones(len(self.mismatch), bool), queries=is_new)
        return shares[:, is_new].T
