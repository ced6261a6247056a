from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from churnfs.tables import schema
from churnfs.tables.schema import Kind


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.5, None], Kind.NUMBER),
        ([Decimal("1.5"), None], Kind.NUMBER),
        (["415", "408"], Kind.CATEGORY),
        ([*map(str, range(21)), " "], Kind.NUMBER),
        ([*map(str, range(20)), " "], Kind.CATEGORY),
        ([*map(str, range(21)), "many"], Kind.CATEGORY),
        ([f"{index}e15" for index in range(30)], Kind.NUMBER),
        ([str(10**17 + index) for index in range(30)], Kind.CATEGORY),
        (np.array([10**17, 10**17 + 1, None]), Kind.CATEGORY),
        ([[1], "a"], Kind.CATEGORY),
        (pd.period_range("2025-01", periods=3, freq="M"), Kind.DATE),
        (pd.date_range("2025-01", periods=3, tz="Asia/Tokyo"), Kind.DATE),
        (pd.to_timedelta([1, None], "s").astype(object), Kind.DURATION),
    ],
)
def test_inferred_kind_holds_for_any_subset_of_the_rows(values, expected):
    frame = pd.DataFrame({"x": pd.Series(values)})
    original = frame.copy()
    typed = schema.infer_types(frame)
    assert schema.get_kind(typed.x) == schema.get_kind(schema.infer_types(typed[:1]).x) == expected
    assert frame.equals(original)


def test_later_rows_are_converted_to_the_given_kind():
    numbers = schema.convert_column(pd.Series(["1.5", " ", None]), Kind.NUMBER)
    np.testing.assert_equal(schema.to_numbers(numbers), [1.5, np.nan, np.nan])
    assert schema.convert_column(pd.Series([None]), Kind.DATE).dtype.kind == "M"
    for kind in (Kind.NUMBER, Kind.DATE):
        with pytest.raises(ValueError, match=f"'x' should hold {kind}s"):
            schema.convert_column(pd.Series(["soon"], name="x"), kind)


def test_date_range_excludes_sentinel_dates():
    dates = pd.Series(np.array(["1970-01-02", "9999-12-31"], "datetime64[s]"))
    assert schema.find_real_date_range(dates) == (86400, 86400)


def test_missing_and_sentinel_dates_are_not_real_dates():
    dates = pd.Series(np.array(["2024-05-01", "NaT", "9999-12-31"], "datetime64[s]"))
    assert schema.is_real_date(dates).tolist() == [True, False, False]


def test_encode_categories_gives_missing_values_the_last_code():
    codes, _ = schema.encode_categories(pd.Series(["plus", None, "basic", "plus"]))
    assert codes.tolist() == [0, 2, 1, 0]
