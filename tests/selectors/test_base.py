import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from churnfs import FilterSelector
from churnfs.selectors.base import make_keep_mask


@pytest.mark.parametrize(
    ("keep", "names", "expected"),
    [
        (None, ["a", "b", "c"], []),
        ("b", ["a", "b", "c"], [1]),
        (2, ["a", "b", "c"], [2]),
        ([np.int64(0), "c"], ["a", "b", "c"], [0, 2]),
        ([0], [2, 1, 0], [2]),
    ],
)
def test_keep_mask_resolves_names_before_positions(keep, names, expected):
    assert np.flatnonzero(make_keep_mask(keep, pd.Index(names))).tolist() == expected


@pytest.mark.parametrize(
    ("keep", "message"),
    [
        ([True, False], "not a mask"),
        (np.ones(2, bool), "not a mask"),
        ([2], "position to keep"),
        ([-1], "position to keep"),
    ],
)
def test_keep_mask_rejects_booleans_and_positions_out_of_range(keep, message):
    with pytest.raises(ValueError, match=message):
        make_keep_mask(keep, pd.Index(["a", "b"]))


def test_transform_requires_fit_and_the_fitted_feature_count(noisy_bits):
    X, y = noisy_bits
    selector = FilterSelector("chi2", n_features=1)
    with pytest.raises(NotFittedError):
        selector.transform(X)
    np.testing.assert_array_equal(selector.fit(X, y).transform(X), X[:, [9]])
    with pytest.raises(ValueError, match="expecting 10 features"):
        selector.transform(np.hstack([X, X]))
