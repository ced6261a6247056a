"""What every estimator here accepts: a raw table, and labels of any type."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import validate_data

from .labels import encode_labels
from .schema import infer_types


def to_frame(X: Any) -> pd.DataFrame:
    """Convert any table to a pandas DataFrame, keeping each column's type."""
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, list):  # as objects, or numpy would turn the numbers into text
        cells = check_array(np.array(X, dtype=object), dtype=None, ensure_all_finite=False)
        return pd.DataFrame(cells).infer_objects()
    if not isinstance(X, pd.DataFrame):
        return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if X.empty:
        raise ValueError(f"The table is empty: {len(X)} rows, {X.shape[1]} columns.")
    if X.columns.has_duplicates:
        repeated = X.columns[X.columns.duplicated()].unique().tolist()
        raise ValueError(f"Column names must be unique; these repeat: {repeated}.")
    return X


class RawTableMixin:
    """Input checks for estimators that take text, categories, dates and missing values."""

    def _check_table(self, X: Any, reset: bool) -> pd.DataFrame:
        frame = to_frame(X)
        is_frame = frame is X or hasattr(X, "to_pandas")
        validate_data(self, frame if is_frame else X, reset=reset, skip_check_array=True)
        # scikit-learn compares column names only if they are text.
        if reset:
            self._columns = frame.columns if is_frame else None
        elif is_frame and self._columns is not None and not frame.columns.equals(self._columns):
            raise ValueError(
                f"The feature names should be those given to fit, in that order: "
                f"{self._columns.tolist()}, not {frame.columns.tolist()}."
            )
        return frame

    def _check_training_table(self, X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """Return the typed table, the distinct labels, and each row's class number."""
        frame = self._check_table(X, reset=True)
        classes, labels = encode_labels(y)
        check_consistent_length(frame, labels)
        return infer_types(frame), classes, labels

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.target_tags.required = True
        return tags
