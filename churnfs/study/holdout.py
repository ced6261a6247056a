"""Judging features on a test set, which took no part in choosing them."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import pandas as pd
from sklearn.model_selection import train_test_split

from ..fitness import NeighbourClassifier
from .metrics import classification_metrics


class Split(NamedTuple):
    """A table, split into a training set and a test set. Label 1 is churn."""

    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series


def stratified_split(X: pd.DataFrame, y: pd.Series, seed: int, test_size: float = 0.5) -> Split:
    """Split a table at random, with the same churn rate in both parts.

    Parameters
    ----------
    X : DataFrame
        The features.
    y : Series
        The labels.
    seed : int
        The seed of the split.
    test_size : float, default=0.5
        The share of the rows that goes to the test set. The default is the ACO-RSA paper's.

    Returns
    -------
    Split
        The two parts.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> split = stratified_split(*load_dataset("bigml"), seed=0)
    >>> len(split.X_train), len(split.X_test)
    (1666, 1667)
    """
    return Split(*train_test_split(X, y, test_size=test_size, stratify=y, random_state=seed))


def score_on_test_set(
    split: Split, features: Iterable[Hashable], model: Any = None
) -> dict[str, float]:
    """Train a model on some features of the training set, and measure it on the test set.

    Parameters
    ----------
    split : Split
        The table.
    features : list of str
        The names of the features to use.
    model : scikit-learn classifier, default=None
        It must take a raw table. None means `NeighbourClassifier`.

    Returns
    -------
    dict
        The result of `classification_metrics`.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> split = stratified_split(*load_dataset("bigml"), seed=0)
    >>> round(score_on_test_set(split, ["total_day_minutes"])["majority_rate"], 3)
    0.855
    """
    features = list(features)
    model = NeighbourClassifier() if model is None else model
    model.fit(split.X_train[features], split.y_train)
    probabilities = model.predict_proba(split.X_test[features])
    return classification_metrics(split.y_test, probabilities, split.y_train)
