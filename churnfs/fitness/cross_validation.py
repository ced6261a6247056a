"""Cross-validation of any subset of a table's features, on folds that stay the same."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ..tables.splitting import Fold

type ModelFactory = Callable[[np.ndarray], Any]  # from a mask to an unfitted model
type Evaluate = Callable[[Any, np.ndarray, np.ndarray], Any]  # a scorer's signature


@dataclass(frozen=True)
class CrossValidation:
    """An encoded table and its folds. `cross_val_score`'s set-up takes as long as a linear fit."""

    matrix: np.ndarray
    feature_of_column: np.ndarray  # a categorical feature may have several one-hot columns
    y: np.ndarray
    folds: Sequence[Fold]
    n_jobs: int | None = None
    prefer: str = "processes"  # or "threads", for models that release the GIL

    def run(
        self,
        make_model: ModelFactory,
        evaluate: Evaluate,
        masks: Sequence[np.ndarray] | np.ndarray,
    ) -> list[tuple[Any, ...]]:
        """Return `evaluate(model, X_test, y_test)` for each mask (outer) and fold (inner)."""
        tables = ((mask, self.matrix[:, mask[self.feature_of_column]]) for mask in masks)
        results = Parallel(self.n_jobs, prefer=self.prefer)(
            delayed(_fit_and_evaluate)(make_model(mask), evaluate, X, self.y, fold)
            for mask, X in tables
            for fold in self.folds
        )
        return list(batched(results, len(self.folds), strict=True))


def _fit_and_evaluate(
    model: Any, evaluate: Evaluate, X: np.ndarray, y: np.ndarray, fold: Fold
) -> Any:
    train, test = fold
    return evaluate(model.fit(X[train], y[train]), X[test], y[test])


def predict_risks(model: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the probability of class 1. This is an `Evaluate`, so it takes and ignores `y`."""
    return model.predict_proba(X)[:, 1]
