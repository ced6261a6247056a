"""Each training row's risk, as a model of the other folds predicts it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..fitness.cross_validation import CrossValidation, predict_risks
from ..fitness.models import Learner
from ..fitness.ranking import compute_roc_auc
from ..search.evaluation import EvaluationCache
from ..tables.splitting import make_folds

N_FOLDS = 3
MAX_PERMUTED_ROWS = 2_000


class OutOfFoldRisks:
    """Cached out-of-fold risks for any subset of a table's features."""

    def __init__(
        self,
        frame: pd.DataFrame,
        labels: np.ndarray,
        groups: np.ndarray,
        model: str,
        seed: int,
        n_jobs: int | None,
    ) -> None:
        self.labels = labels
        self.learner = learner = Learner(frame, model, seed, groups)
        folds = make_folds(labels, N_FOLDS, seed, groups)
        self.cross_validation = CrossValidation(
            learner.encode(frame), learner.feature_of_column, labels, folds, n_jobs, "threads"
        )
        self.all_features = np.ones((1, frame.shape[1]), bool)

        # Boosting is flexible only if, on all the features, that beats one split a tree.
        scores = {}
        for flexible in [False, True] if model == "boosting" else [True]:
            learner.flexible = flexible
            scores[flexible] = compute_roc_auc(self._compute_risks(self.all_features)[0], labels)
        learner.flexible, self.score_of_all = max(scores.items(), key=lambda item: item[1])
        self.predict = EvaluationCache(self._compute_risks)

    def score(self, masks: np.ndarray) -> np.ndarray:
        """Return the ROC-AUC of each mask's risks."""
        return np.array([compute_roc_auc(risks, self.labels) for risks in self.predict(masks)])

    def _compute_risks(self, masks: np.ndarray) -> np.ndarray:
        test_rows = np.concatenate([test for _, test in self.cross_validation.folds])
        by_fold = self.cross_validation.run(self.learner.make_model, predict_risks, masks)
        return np.array([np.concatenate(risks) for risks in by_fold])[:, test_rows.argsort()]

    def compute_permutation_importances(self) -> np.ndarray:
        """Return what shuffling each feature adds to the squared error of a model with all."""
        rng = np.random.default_rng(self.learner.seed)
        feature_of_column = self.learner.feature_of_column

        # scikit-learn's function cannot shuffle a feature's one-hot columns together.
        def measure_importances(model: object, X: np.ndarray, y: np.ndarray) -> np.ndarray:
            def compute_error(matrix: np.ndarray) -> float:
                return ((predict_risks(model, matrix, y) - y) ** 2).mean()

            shuffled = rng.permutation(X)
            masks = feature_of_column == np.unique(feature_of_column)[:, None]
            errors = [compute_error(np.where(mask, shuffled, X)) for mask in masks]
            return np.array(errors) - compute_error(X)

        train, test = self.cross_validation.folds[0]
        fold = train, rng.permutation(test)[:MAX_PERMUTED_ROWS]
        one_fold = replace(self.cross_validation, folds=[fold])
        return one_fold.run(self.learner.make_model, measure_importances, self.all_features)[0][0]
