import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

from churnfs import FilterSelector, WrapperSelector
from churnfs.tables import TableEncoder

DAYS = np.arange(400) * 7 % 400
TEMPORAL_COLUMNS = {
    "period": pd.Series(pd.period_range("2020-01-01", periods=400, freq="D")[DAYS]),
    "timedelta objects": pd.Series([datetime.timedelta(int(n)) for n in DAYS], dtype=object),
    "arrow duration": pd.Series(DAYS * 86400, dtype=pd.ArrowDtype(pa.duration("s"))),
    "arrow date": pd.Series(DAYS.astype("int32"), dtype="int32[pyarrow]").astype("date32[pyarrow]"),
}


def test_new_rows_are_encoded_with_training_median_and_std():
    encoder = TableEncoder(pd.DataFrame({"x": [0, 2, np.nan, 10]}))
    filled = np.array([0, 2, 2, 10])
    encoded = encoder.encode(pd.DataFrame({"x": [1000, np.nan]}))
    assert encoded.ravel() == approx((np.array([1000, 2]) - filled.mean()) / filled.std())


def test_every_varying_column_has_the_same_weight(customers):
    X = customers[0]
    encoder = TableEncoder(X)
    matrix, feature_of_column = encoder.one_hot(X)
    for index in range(X.shape[1]):
        mean = 2 * pdist(matrix[:, feature_of_column == index], "sqeuclidean").sum() / len(X) ** 2
        assert mean == approx(2 * encoder.varies[index])
    assert X.columns[~encoder.varies].tolist() == ["constant", "empty"]


@pytest.mark.parametrize("categories", [["a", "b"], ["a", "b", "c"], ["a", None], ["a", "b", None]])
def test_unseen_category_is_equidistant_from_known_categories(categories):
    encoder = TableEncoder(pd.DataFrame({"x": categories * 2}))
    matrix, _ = encoder.one_hot(pd.DataFrame({"x": [*categories, "new"]}))
    assert np.ptp(((matrix[:-1] - matrix[-1]) ** 2).sum(axis=1)) == approx(0)
    assert (
        len(np.unique(encoder.encode(pd.DataFrame({"x": [*categories, "new"]}))))
        == len(categories) + 1
    )


@pytest.mark.parametrize(
    "column",
    [
        [f" {i}.5" for i in range(30)] + [" "],
        [datetime.date(2024, 1, 1 + i) for i in range(30)] + [None],
        pd.to_timedelta([*range(30), None], "h"),
        pd.date_range("2024", periods=30, tz="Asia/Tokyo").insert(30, pd.NaT),
        pd.array([*range(30), None], "Int64"),
        np.append(np.arange(30) * 1e200, np.nan),
    ],
)
def test_numeric_encoding_is_independent_of_dtype(column):
    numeric_frame, typed_frame = (
        pd.DataFrame({"x": values}) for values in ([*range(30), np.nan], column)
    )
    assert TableEncoder(typed_frame).encode(typed_frame) == approx(
        TableEncoder(numeric_frame).encode(numeric_frame)
    )


def test_one_or_missing_flag_encodes_as_binary():
    flag = pd.DataFrame({"x": [1, np.nan, 1, np.nan]})
    assert TableEncoder(flag).encode(flag).ravel() == approx([-1, 1, -1, 1])


@pytest.mark.parametrize("values", [[-1e200, -1e200, 1e200], [1e200, 1e200, -1e200]])
def test_numbers_whose_squares_overflow_are_standardised(values):
    frame = pd.DataFrame({"x": values})
    assert TableEncoder(frame).encode(frame).std() == approx(1)


@pytest.mark.parametrize("dtype_name", TEMPORAL_COLUMNS)
def test_temporal_dtypes_encode_as_numeric(dtype_name):
    typed_frame, numeric_frame = (
        pd.DataFrame({"x": TEMPORAL_COLUMNS[dtype_name]}),
        pd.DataFrame({"x": DAYS}),
    )
    assert TableEncoder(typed_frame).encode(typed_frame) == approx(
        TableEncoder(numeric_frame).encode(numeric_frame)
    )


@pytest.mark.parametrize("as_objects", [False, True])
@pytest.mark.parametrize("selector", [WrapperSelector(max_features=1), FilterSelector()])
def test_sentinel_date_does_not_compress_other_dates(selector, as_objects):
    dates = np.datetime64("2024-01-01") + DAYS
    dates[:100] = np.datetime64("9999-12-31")
    X = pd.DataFrame({"noise": np.sin(np.arange(400.0) ** 2)})
    X["end"] = pd.Series(dates.tolist()) if as_objects else dates.astype("datetime64[s]")
    assert selector.fit(X, dates < np.datetime64("2024-05-01")).support_.tolist() == [False, True]
    encoder = TableEncoder(X)
    encoded = encoder.encode(X)[:, 1]
    assert np.ptp(encoded[100:]) > 1.5 and encoded[0] > encoded[100:].max()
    assert encoder.encode(X[:1])[0, 1] == encoded[0]
