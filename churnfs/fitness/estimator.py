"""Eq. 12 on the cross-validated score of any scikit-learn classifier."""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import check_cv

from .base import Fitness
from .cross_validation import CrossValidation
from .scorers import Scoring, encode_scorer_labels, resolve_scorer
from .scores import FAST_SCORES

MAX_ROUNDS = 5  # of a race; with more folds than this, one fold says too little


class EstimatorFitness(Fitness):
    """Eq. 12 on a classifier's cross-validated score, with the same folds for every subset.

    `feature_of_column` maps the columns of `matrix` to features. `cv` is as for `cross_val_score`.
    """

    def __init__(
        self,
        estimator: Any,
        matrix: np.ndarray,
        feature_of_column: np.ndarray,
        y: ArrayLike,
        scoring: Scoring,
        cv: Any,
        *,
        size_weight: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(int(feature_of_column.max()) + 1, size_weight)
        classes, labels = encode_scorer_labels(scoring, y)
        self.estimator = estimator
        y = classes[labels]
        folds = list(check_cv(cv, y, classifier=True).split(matrix, y))
        self.cross_validation = CrossValidation(matrix, feature_of_column, y, folds, n_jobs)
        self.scorer = resolve_scorer(scoring, len(classes))
        if len(classes) == 2 and scoring in ("roc_auc", "average_precision"):
            self.scorer = partial(_score_ranking, scoring)

    def scores(self, masks: np.ndarray) -> np.ndarray:
        """Compute the mean score over the folds for each mask, without the cache."""
        return self._score_folds(masks, np.arange(len(self.cross_validation.folds))).mean(axis=1)

    def race(self, masks: np.ndarray) -> np.ndarray:
        """Compute the fitness by successive halving: the worse half drops out after each fold.

        The best of the results is exact. A subset that drops out gets the winner's fitness, plus
        the amount by which it trailed the winner on the folds that both were scored on.
        """
        n_folds = len(self.cross_validation.folds)
        scores = np.full((len(masks), n_folds), np.nan)
        survivors = np.arange(len(masks))
        for folds in np.array_split(np.arange(n_folds), min(n_folds, MAX_ROUNDS)):
            scores[np.ix_(survivors, folds)] = self._score_folds(masks[survivors], folds)
            costs = self.cost(np.nanmean(scores, axis=1), masks)
            best_first = survivors[np.argsort(costs[survivors], kind="stable")]
            survivors = best_first[: ceil(len(survivors) / 2)]
        winner = survivors[0]
        estimates = self.cost(scores[winner].mean() + np.nanmean(scores - scores[winner], 1), masks)
        estimates = np.maximum(estimates, np.nextafter(costs[winner], np.inf))
        return np.where(np.isnan(scores).any(axis=1), estimates, costs)

    def _score_folds(self, masks: np.ndarray, folds: np.ndarray) -> np.ndarray:
        selected_folds = [self.cross_validation.folds[fold] for fold in folds]
        cross_validation = replace(self.cross_validation, folds=selected_folds)
        scores = cross_validation.run(lambda mask: clone(self.estimator), self.scorer, masks)
        if np.isnan(scores).any():
            raise ValueError("The score is undefined on a fold. Does every fold have each class?")
        return np.array(scores, dtype=float)


def _score_ranking(name: str, model: Any, X: np.ndarray, labels: np.ndarray) -> float:
    """Give what scikit-learn's scorer of this name gives for two classes, without its checks."""
    class_sizes = np.bincount(labels, minlength=2)
    if not class_sizes.all() or len(model.classes_) < 2:
        return np.nan
    has_margins = hasattr(model, "decision_function")
    risks = model.decision_function(X) if has_margins else model.predict_proba(X)[:, 1]
    return FAST_SCORES[name](np.array([[-risks, risks]]), labels, class_sizes)[0]
