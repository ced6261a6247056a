"""Eq. 12 on leave-one-out nearest neighbours."""

from contextlib import AbstractContextManager
from threading import Event
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length

from .._utils.checks import check_integer
from .._utils.threads import map_in_threads
from ..tables.groups import encode_groups
from .base import Fitness
from .scorers import Scoring, encode_scorer_labels, resolve_scorer
from .scores import FAST_SCORES
from .voting import predict_classes


class SubsetFitness(Fitness):
    """Eq. 12 on k-nearest neighbours, with each row predicted from all the others.

    Call it with a mask for a float, or with masks in rows for an array. Lower is better.

    Parameters
    ----------
    Z : array-like of shape (n_rows, n_features)
        Numbers, which are used as given: scale them first.
    y : array-like of shape (n_rows,)
        Labels of any type.
    scoring : str or callable, default="accuracy"
        A scikit-learn scorer or its name. Those in `FAST_SCORES` are much the fastest.
    k : int, default=5
        The number of votes. Rows tied at the k-th distance share the votes that are left.
    mismatch : array-like of shape (n_features,), default=None
        For a feature whose values number its categories, the squared distance between any two
        categories; 0 for a numeric feature. None means that all are numeric.
    groups : array-like of shape (n_rows,), default=None
        Each row's group, such as its customer. A row gets no vote from its own group.
    size_weight : float, default=0.01
        The weight of the subset's size in Eq. 12.
    n_jobs : int, default=None
        The number of threads among which several masks are shared. None uses all cores.

    Examples
    --------
    >>> Z = [[0, 5], [1, 0], [2, 9], [7, 1], [8, 8], [9, 4]]
    >>> SubsetFitness(Z, [0, 0, 0, 1, 1, 1], k=1)([True, False])
    0.005
    """

    def __init__(
        self,
        Z: ArrayLike,
        y: ArrayLike,
        scoring: Scoring = "accuracy",
        k: int = 5,
        *,
        mismatch: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        size_weight: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        from ._kernel.neighbours import Neighbours  # numba is slow to import

        numbers = check_array(Z, dtype=np.float64, input_name="Z")
        check_consistent_length(numbers, y, groups)
        super().__init__(numbers.shape[1], size_weight)
        self.classes, self.labels = encode_scorer_labels(scoring, y)
        self.class_sizes = np.bincount(self.labels)
        self.n_rows = len(self.labels)
        self.n_threads = effective_n_jobs(-1 if n_jobs is None else n_jobs)

        group_numbers = None if groups is None else encode_groups(groups)
        _check_enough_voters(check_integer("k", k, 1), self.n_rows, group_numbers)
        mismatch = np.zeros(self.n_features) if mismatch is None else np.asarray(mismatch)
        self.neighbours = Neighbours(numbers, self.labels, mismatch, k, group_numbers)

        self._scorer = resolve_scorer(scoring, len(self.classes))
        self._fast_score = FAST_SCORES.get(scoring) if isinstance(scoring, str) else None

    def announce_compiling(self) -> AbstractContextManager[Any]:
        """Within this context, print a line if the kernel has to be compiled."""
        from ._compiled import announce_compiling

        return announce_compiling()

    def vote_shares(self, mask: ArrayLike) -> np.ndarray:
        """Return each class's share of each row's vote (row x class) on the masked features."""
        return self.neighbours.compute_shares(np.asarray(mask, bool)).T

    def scores(self, masks: np.ndarray) -> np.ndarray:
        """Compute the leave-one-out score of each mask, without the cache."""

        def score_mask(mask: np.ndarray, stop: Event) -> float:
            shares = self.neighbours.compute_shares(mask, stop)
            return self.score_votes(shares[None], mask[None])[0]

        return np.array(list(map_in_threads(score_mask, masks, self.n_threads)))

    def score_votes(self, shares: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Score the vote shares (subset x class x row) that these masks gave."""
        if self._fast_score:
            return self._fast_score(shares, self.labels, self.class_sizes)
        y = self.classes[self.labels]
        scores = []
        for votes, mask in zip(shares, masks, strict=True):
            classifier = _VotesAsClassifier(self.classes, votes, self.class_sizes)
            scores.append(self._scorer(classifier, self.neighbours.rows[:, mask], y))
        return np.array(scores)


def _check_enough_voters(k: int, n_rows: int, groups: np.ndarray | None) -> None:
    if n_rows <= k:
        raise ValueError(f"{k} neighbours need at least {k + 1} rows; got {n_rows}.")
    if groups is not None and (n_outside := n_rows - np.bincount(groups).max()) < k:
        raise ValueError(f"{k} neighbours need {k} rows outside each group; one has {n_outside}.")


class _VotesAsClassifier(ClassifierMixin, BaseEstimator):
    """Leave-one-out votes, in the form of a fitted classifier, for scikit-learn's scorers."""

    def __init__(self, classes_: np.ndarray, shares: np.ndarray, class_sizes: np.ndarray) -> None:
        self.classes_ = classes_
        self.shares = shares
        self.class_sizes = class_sizes

    def predict_proba(self, X: object) -> np.ndarray:
        return self.shares.T

    def predict(self, X: object) -> np.ndarray:
        return self.classes_[predict_classes(self.shares, self.class_sizes)]
