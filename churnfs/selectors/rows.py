"""The rows that a wrapper scores its subsets on."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit, check_cv

from ..tables.groups import find_copies
from ..tables.splitting import Fold, make_folds, sample_stratified

DEFAULT_FOLDS = 5
# Of two classes, the rarer gets at least a tenth of a sample. With much less, five neighbours
# seldom include one of its rows, and all subsets score alike.
RESERVED_SHARE = 0.2
MIN_COPIED_SHARE = 0.01  # of some class; rarer matches are more likely coincidences, and do no harm
MAX_RATE_RATIO = 1.05  # a class's share of a sample may pass its true share by rounding alone
MAX_RESCORED_ROWS = 200_000  # one evaluation on these takes seconds at most


@dataclass(frozen=True)
class Rows:
    """Some rows of the training table. `positions` says where they are in the table as given."""

    frame: pd.DataFrame
    classes: np.ndarray
    labels: np.ndarray
    groups: np.ndarray | None
    positions: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def y(self) -> np.ndarray:
        """The labels as the user gave them."""
        return self.classes[self.labels]

    def take(self, rows: np.ndarray) -> Rows:
        """Keep the rows with these ascending indices."""
        if len(rows) == len(self):
            return self
        groups = None if self.groups is None else self.groups[rows]
        frame = self.frame.iloc[rows]
        return Rows(frame, self.classes, self.labels[rows], groups, self.positions[rows])


def drop_copied_rows(table: Rows) -> Rows:
    """Keep one of each copied row."""
    originals = table.take(np.unique(find_copies(table.frame, table.labels)))
    share_copied = 1 - np.bincount(originals.labels) / np.bincount(table.labels)
    return originals if share_copied.max() >= MIN_COPIED_SHARE else table


def sample_rows(table: Rows, max_rows: int, k: int, rng: np.random.Generator) -> Rows:
    """Choose at most `max_rows` rows, with enough of each class."""
    min_per_class = max(int(RESERVED_SHARE * max_rows / len(table.classes)), k + 1)
    return table.take(sample_stratified(table.labels, max_rows, min_per_class, rng))


def is_out_of_proportion(sample: Rows, table: Rows) -> bool:
    """Tell whether some class is commoner in the sample than in the table."""
    in_sample = np.bincount(sample.labels) / len(sample)
    in_table = np.bincount(table.labels) / len(table)
    return bool((in_sample > MAX_RATE_RATIO * in_table).any())


def resolve_folds(cv: Any, rows: Rows, seed: int) -> list[Fold]:
    """Turn any form of `cv` into the training and test indices of each fold."""
    if cv is None or isinstance(cv, Integral):
        return make_folds(rows.labels, DEFAULT_FOLDS if cv is None else int(cv), seed, rows.groups)
    if hasattr(cv, "split") and not isinstance(cv, PredefinedSplit):
        folds = list(cv.split(rows.frame, rows.y, rows.groups))
    else:  # these index the table as given, before its copies were dropped
        folds = [
            (np.flatnonzero(np.isin(rows.positions, a)), np.flatnonzero(np.isin(rows.positions, b)))
            for a, b in check_cv(cv).split()
        ]
    groups = rows.groups
    if groups is not None and any(np.isin(groups[a], groups[b]).any() for a, b in folds):
        raise ValueError(
            "cv puts rows of one group on both sides of a split. Pass a number of folds, or a "
            "splitter that takes groups, such as StratifiedGroupKFold."
        )
    return folds
