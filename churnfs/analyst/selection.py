"""The selection step of `recommend`: what is asked of `ForwardSelector`, and what it returns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..selectors import ForwardSelector


@dataclass(frozen=True)
class Options:
    """What the user asks of a selection.

    Parameters
    ----------
    model : {"boosting", "logistic", "knn"}, default="boosting"
        The model that the features are for.
    keep : tuple of str, default=()
        Features that the list must have.
    size : int, default=None
        The length of the list. None lets the scores decide.
    seed : int, default=0
        The seed.
    population, iterations : int, default=20 and 50
        For "knn", the budget of the `WrapperSelector` that proposes the candidates.

    Examples
    --------
    >>> Options(size=3).model
    'boosting'
    """

    model: str = "boosting"
    keep: tuple[str, ...] = ()
    size: int | None = None
    seed: int = 0
    population: int = 20
    iterations: int = 50


class Selection(NamedTuple):
    """A list of features in the order added, with `ForwardSelector`'s other results."""

    selected: list[str]
    curve: pd.Series  # its `scores_`
    roc_auc_of_all: float
    flexible: bool = True


def select_features(
    X: pd.DataFrame, y: pd.Series, customers: np.ndarray, options: Options, n_threads: int = 1
) -> Selection:
    """Select features with `ForwardSelector`.

    Parameters
    ----------
    X : DataFrame
        The usable features of the training rows.
    y : Series
        The labels: 1 for churn, and otherwise 0.
    customers : ndarray of int of shape (n_rows,)
        Each row's customer. No fold splits a customer.
    options : Options
        The model, and any limits on the list.
    n_threads : int, default=1
        How many models to train at once.

    Returns
    -------
    Selection
        The list, and the scores behind it.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> X, y = load_dataset("bigml")
    >>> select_features(X, y, np.arange(len(y)), Options(size=1)).selected
    ['total_day_minutes']
    """
    selector = ForwardSelector(
        options.model,
        n_features=options.size,
        keep=options.keep,
        population=options.population,
        iterations=options.iterations,
        random_state=options.seed,
        n_jobs=n_threads,
    ).fit(X, y, customers)
    selected = selector.scores_.index[: selector.support_.sum()].tolist()
    return Selection(selected, selector.scores_, selector.score_of_all_, selector.flexible_)
