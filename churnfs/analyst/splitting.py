"""Training and test sets that share no customer, and in which the test set is the later."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..selectors.forward import FEW_CHURNERS
from ..tables.splitting import count_rarest_class, make_folds
from .layout import Layout

TEST_PARTS = 5  # one part in this many is the test set
MIN_CLASS_SIZE = 20
# With this many churners in a test set, the standard error of its ROC-AUC is under 0.02.
ENOUGH_TEST_CHURNERS = 200
REPEATS = 3  # of the cross-validation, which is noisy with fewer than FEW_CHURNERS


class TrainTest(NamedTuple):
    """The indices of some training rows, and of the test rows that go with them."""

    train: np.ndarray
    test: np.ndarray


def make_splits(y: pd.Series, layout: Layout, seed: int = 0) -> list[TrainTest]:
    """Split a table once if that leaves enough churners to test on, and otherwise cross-validate.

    Parameters
    ----------
    y : Series
        The labels: 1 for churn, and otherwise 0.
    layout : Layout
        The table's customers and periods. With periods, only the latest are tested on.
    seed : int, default=0
        The seed.

    Returns
    -------
    list of TrainTest
        One split, or the folds of a five-fold cross-validation, which may be repeated.

    Examples
    --------
    >>> y = pd.Series([0, 0, 0, 1] * 1000)
    >>> [len(make_splits(y[:n], Layout(np.arange(n)))) for n in (4000, 2000, 400)]
    [1, 5, 15]
    """
    labels, customers = y.to_numpy(), layout.customers
    n_churners = count_rarest_class(labels, customers)
    if n_churners < MIN_CLASS_SIZE:
        raise ValueError(
            f"Too few rows to choose features and test the choice: {n_churners} different "
            f"customers are in the rarer class, and {MIN_CLASS_SIZE} are needed."
        )
    may_test = may_train = np.ones(len(labels), bool)
    if layout.periods is not None:
        may_test = _mark_latest_periods(labels, customers, layout.periods, n_churners)
        may_train = ~may_test
        if not np.isin(customers[may_test], customers[may_train]).any():
            return [TrainTest(np.flatnonzero(may_train), np.flatnonzero(may_test))]

    repeat_seeds = np.random.SeedSequence(seed).generate_state(REPEATS).tolist()
    splits = [
        TrainTest(train[may_train[train]], test[may_test[test]])
        for repeat_seed in repeat_seeds[: REPEATS if n_churners < FEW_CHURNERS else 1]
        for train, test in make_folds(labels * may_test, TEST_PARTS, repeat_seed, customers)
    ]
    first = splits[0].test
    if count_rarest_class(labels[first], customers[first]) >= ENOUGH_TEST_CHURNERS:
        return splits[:1]
    return splits


def _mark_latest_periods(
    labels: np.ndarray, customers: np.ndarray, periods: np.ndarray, n_churners: int
) -> np.ndarray:
    """Mark the rows of the latest period, and of more if it has too few churners."""
    minimum = np.clip(n_churners / TEST_PARTS, TEST_PARTS, ENOUGH_TEST_CHURNERS)
    starts = np.unique(np.quantile(periods, np.linspace(0, 1, 101), method="higher"))
    for start in starts[:0:-1]:
        latest = periods >= start
        n_earlier = count_rarest_class(labels[~latest], customers[~latest])
        if min(count_rarest_class(labels[latest], customers[latest]), n_earlier) >= minimum:
            return latest
    raise ValueError(
        "The churners or the stayers are nearly all in one period, so a later period cannot test "
        "an earlier one. If the date depends on who left, it is a leak: `drop` it."
    )
