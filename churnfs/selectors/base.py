"""What the selectors share."""

from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from .._utils.checks import check_choice
from ..tables.inputs import RawTableMixin


class TableSelector(RawTableMixin, SelectorMixin, BaseEstimator):
    """A selector that returns a raw table's columns untouched. `fit` sets the mask `support_`."""

    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_

    def transform(self, X: Any) -> Any:
        """Return the selected features of `X`. A DataFrame stays one, with its types and index."""
        selected = self.get_support(indices=True)
        frame = self._check_table(X, reset=False)
        table = X if hasattr(X, "columns") else frame.to_numpy()
        return _safe_indexing(table, selected, axis=1)

    def _get_feature_names(self) -> pd.Index:
        """Return the names of all the features, as `get_feature_names_out` spells them."""
        numbered = [f"x{index}" for index in range(self.n_features_in_)]
        return pd.Index(getattr(self, "feature_names_in_", numbered))


def check_any_feature_varies(varies: np.ndarray) -> None:
    """Raise a ValueError if no feature could be of any use."""
    if not varies.any():
        raise ValueError("Every feature is constant or empty, so there is nothing to select.")


def make_keep_mask(keep: Iterable[Hashable] | None, names: pd.Index) -> np.ndarray:
    """Mark the features that `keep` gives by name or by position."""
    mask = np.zeros(len(names), bool)
    if keep is None:
        return mask
    for feature in [keep] if isinstance(keep, str | Integral) else keep:
        if isinstance(feature, bool | np.bool_):
            raise ValueError("keep takes the names or positions of features, not a mask.")
        if isinstance(feature, Integral) and feature not in names:
            check_choice("position to keep", feature, range(len(names)))
            mask[int(feature)] = True
        else:
            check_choice("feature to keep", feature, names)
            mask[names.get_loc(feature)] = True
    return mask
