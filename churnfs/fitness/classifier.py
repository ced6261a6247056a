"""The models as scikit-learn classifiers that take a raw table."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from .._utils.checks import resolve_seed
from ..tables.groups import encode_groups
from ..tables.inputs import RawTableMixin
from .models import Learner
from .voting import predict_classes


class _TableClassifier(RawTableMixin, ClassifierMixin, BaseEstimator):
    def _fit(self, X: Any, y: Any, kind: str, **settings: Any) -> Self:
        frame, classes, labels = self._check_training_table(X, y)
        self.classes_, sorted_index = np.unique(classes, return_inverse=True)
        labels = sorted_index[labels]
        self.class_sizes_ = np.bincount(labels)
        self.learner_ = Learner(frame, kind, **settings)
        self.model_ = self.learner_.make_model(np.ones(frame.shape[1], bool))
        self.model_.fit(self.learner_.encode(frame), labels)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability (row x class) for the rows of `X`."""
        check_is_fitted(self)
        return self.model_.predict_proba(self.learner_.encode(self._check_table(X, reset=False)))

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable label for each row of `X`; in a tie, the commoner one."""
        predicted = predict_classes(self.predict_proba(X).T, self.class_sizes_)
        return self.classes_[predicted]


class NeighbourClassifier(_TableClassifier):
    """k-nearest neighbours on a raw table, with the encoding and the tie rule of the selector.

    Parameters
    ----------
    k : int, default=5
        The number of votes. Rows tied at the k-th distance share the votes that are left.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`.

    Examples
    --------
    >>> X = [[1, "basic"], [2, "basic"], [8, "plus"], [9, "plus"]]
    >>> NeighbourClassifier(k=2).fit(X, ["no", "no", "yes", "yes"]).predict([[7, "plus"]])
    array(['yes'], dtype=object)
    """

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: Any, y: Any) -> Self:
        """Encode and store the training rows `X`, with their labels `y`."""
        return self._fit(X, y, "knn", k=self.k)


class TableModel(_TableClassifier):
    """One of the three models of `recommend`, as a classifier that takes a raw table.

    Parameters
    ----------
    kind : {"boosting", "logistic", "knn"}, default="boosting"
        LightGBM's gradient boosting, logistic regression or 5-nearest neighbours.
    random_state : int, RandomState or Generator, default=0
        The seed.
    flexible : bool, default=True
        Whether boosting can learn interactions between features. If not, each tree has one split,
        which does better where the signal is weak and the churners are few.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> X, y = load_dataset("bigml")
    >>> TableModel().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.9
    True
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self, kind: str = "boosting", random_state: Any = 0, *, flexible: bool = True
    ) -> None:
        self.kind = kind
        self.random_state = random_state
        self.flexible = flexible

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Train on the rows `X` and the labels `y`. `groups` has each row's customer."""
        if groups is not None:
            groups = encode_groups(groups)
            check_consistent_length(X, groups)
        seed = resolve_seed(self.random_state)
        return self._fit(X, y, self.kind, seed=seed, groups=groups, flexible=self.flexible)
