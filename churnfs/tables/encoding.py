"""Encoding raw features as numbers, learned from training rows and without their labels.

scikit-learn's scaler and one-hot encoder do not fit here: together they would give a categorical
feature less weight in a distance than a numeric one, and more the more categories it has.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .schema import (
    Kind,
    convert_column,
    encode_categories,
    find_real_date_range,
    get_kind,
    get_kinds,
    infer_types,
    to_numbers,
)

MEAN_SQUARED_DISTANCE = 2  # between two random rows in one feature, as standardising gives
MAX_ONE_HOT_COLUMNS = 64  # the commonest categories; an identifier would add one for each row
MAX_TREE_CATEGORIES = 250  # the commonest; boosting libraries have one byte for a category


class TableEncoder:
    """Encode each feature of a table so that all have the same weight in a distance.

    A numeric feature is standardised, with the median in place of a missing value. Any two
    categories of a categorical feature are equally far apart, so neither their spelling nor the
    labels can matter. In both, two random rows lie a squared distance of 2 apart on average.

    Parameters
    ----------
    frame : DataFrame
        The training rows.

    Attributes
    ----------
    mismatch : ndarray of shape (n_features,)
        For a feature that `encode` gives as category numbers, the squared distance between two
        categories. It is 0 for the others.
    varies : ndarray of bool of shape (n_features,)
        Which features are not constant.

    Examples
    --------
    >>> frame = pd.DataFrame({"calls": [0, 0, 4, 4], "plan": ["a", "b", "c", "d"]})
    >>> encoder = TableEncoder(frame)
    >>> encoder.encode(frame).T
    array([[-1., -1.,  1.,  1.],
           [ 0.,  1.,  2.,  3.]])
    >>> encoder.mismatch.round(2)
    array([0.  , 2.67])
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        frame = infer_types(frame)
        self._numeric = _NumericEncoder(frame)
        others = np.setdiff1d(np.arange(frame.shape[1]), self._numeric.indices)
        self._categorical = {index: _CategoricalEncoder(frame.iloc[:, index]) for index in others}
        self.mismatch = np.zeros(frame.shape[1])
        self.varies = np.ones(frame.shape[1], bool)
        for index, encoder in self._categorical.items():
            self.mismatch[index], self.varies[index] = encoder.mismatch, encoder.varies

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Give one number for each cell, for `SubsetFitness` to use together with `mismatch`."""
        return self._assemble(frame, self._numeric.encode(frame), _CategoricalEncoder.encode)[0]

    def one_hot(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Give a matrix for any classifier, and the feature that each of its columns is from."""
        return self._assemble(
            frame, self._numeric.encode(frame), _CategoricalEncoder.encode_one_hot
        )

    def for_trees(self, frame: pd.DataFrame) -> np.ndarray:
        """Give numbers and category numbers for a model that takes NaN for a missing value."""
        numbers = self._numeric.convert(frame)
        return self._assemble(frame, numbers, _CategoricalEncoder.encode_for_trees)[0]

    def _assemble(
        self, frame: pd.DataFrame, numbers: np.ndarray, encode: Callable[..., np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Merge `numbers` with the other features' columns. Also return each column's feature."""
        blocks, features = [numbers], self._numeric.indices.tolist()
        for index, encoder in self._categorical.items():
            blocks.append(np.column_stack([encode(encoder, frame.iloc[:, index])]))
            features += [int(index)] * blocks[-1].shape[1]
        return np.hstack(blocks).take(np.argsort(features, stable=True), axis=1), np.sort(features)


class _NumericEncoder:
    """Standardises all the numeric features at once, because a table may have thousands."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.kinds = get_kinds(frame)
        self.indices = np.flatnonzero(self.kinds != Kind.CATEGORY)
        dates = np.flatnonzero(self.kinds == Kind.DATE)
        self.date_ranges = {index: find_real_date_range(frame.iloc[:, index]) for index in dates}
        # Sorting puts NaN last, and makes the sums independent of the order of the rows.
        ascending = np.sort(np.ascontiguousarray(self.convert(frame).T))
        n_known = (~np.isnan(ascending)).sum(axis=1)
        ranks = np.array([0 * n_known, (n_known - 1) // 2, n_known // 2, n_known - 1])
        lowest, lower_middle, upper_middle, highest = ascending[np.arange(len(n_known)), ranks]

        # With one value, only being missing could say anything, and imputing would hide that.
        varies = lowest < highest
        self.indices = self.indices[varies]
        self.median = (lower_middle / 2 + upper_middle / 2)[varies]
        # Work in units of the largest deviation, whose square might overflow.
        unit = np.maximum(highest[varies] - self.median, self.median - lowest[varies])
        deviations = _fill_with_zero((ascending[varies] - self.median[:, None]) / unit[:, None])
        self.mean = deviations.mean(axis=1) * unit
        self.standard_deviation = deviations.std(axis=1) * unit

    def convert(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the features as floats, with NaN for a missing value."""
        if frame.shape[1] != len(self.kinds):
            raise ValueError(f"Expected {len(self.kinds)} features; got {frame.shape[1]}.")
        is_number = (self.kinds == Kind.NUMBER) & (get_kinds(frame) == Kind.NUMBER)
        in_bulk = is_number[self.indices]
        numbers = np.empty((len(frame), len(self.indices)), order="F")
        numbers[:, in_bulk] = frame.iloc[:, self.indices[in_bulk]].to_numpy(float, na_value=np.nan)
        # `to_numbers` converts the others, and names a column that has an infinity.
        for position in np.flatnonzero(~in_bulk | np.isinf(numbers).any(axis=0)):
            index = self.indices[position]
            column = convert_column(frame.iloc[:, index], self.kinds[index])
            numbers[:, position] = to_numbers(column, self.date_ranges.get(index))
        return numbers

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        deviations = _fill_with_zero(self.convert(frame) - self.median)
        return (deviations - self.mean) / self.standard_deviation


def _fill_with_zero(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)


class _CategoricalEncoder:
    """A missing value is a category, and a category first seen later matches no other."""

    def __init__(self, column: pd.Series) -> None:
        codes, self.categories = encode_categories(column)
        self.kind = get_kind(column) if len(self.categories) else Kind.CATEGORY
        self.counts = np.bincount(codes)
        self.unseen_code = len(self.counts)
        self.varies = len(self.counts) > 1
        mismatch_probability = 1 - int((self.counts**2).sum()) / len(codes) ** 2
        self.squared_distance = MEAN_SQUARED_DISTANCE / mismatch_probability if self.varies else 0.0
        # Two categories are encoded as two points on a line, where the kernel is fastest.
        self.mismatch = self.squared_distance if len(self.counts) > 2 else 0.0

    def _look_up_codes(self, column: pd.Series) -> np.ndarray:
        codes, categories = encode_categories(convert_column(column, self.kind))
        known = self.categories.get_indexer(categories)
        missing_code = len(self.categories)
        translation = np.append(np.where(known < 0, self.unseen_code, known), missing_code)
        return translation[codes]

    def encode(self, column: pd.Series) -> np.ndarray:
        codes = self._look_up_codes(column)
        if self.mismatch:
            return codes.astype(np.float64)
        coordinates = np.where(codes == self.unseen_code, 0, codes - 0.5)
        return np.sqrt(self.squared_distance) * coordinates

    def encode_one_hot(self, column: pd.Series) -> np.ndarray:
        if not self.mismatch:
            return self.encode(column)
        commonest = np.argsort(-self.counts, kind="stable")[:MAX_ONE_HOT_COLUMNS]
        indicators = self._look_up_codes(column)[:, None] == commonest
        return np.sqrt(self.squared_distance / 2) * indicators

    def encode_for_trees(self, column: pd.Series) -> np.ndarray:
        by_frequency = np.argsort(-self.counts, kind="stable").argsort()
        numbers = np.where(by_frequency < MAX_TREE_CATEGORIES, by_frequency, np.nan)
        return np.append(numbers, [np.nan, np.nan])[
            self._look_up_codes(column)
        ]  # unseen, or missing
