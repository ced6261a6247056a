import numpy as np
import pandas as pd
import pytest
from exports import make_monthly_rows, make_subscribers

from churnfs.analyst import audit, find_layout, make_splits
from churnfs.analyst.layout import Layout


def find_shared_customers(customers, splits):
    return [set(customers[train]) & set(customers[test]) for train, test in splits]


MONTHS = pd.date_range("2024-09-01", periods=6, freq="MS")


@pytest.mark.parametrize(
    "spelling", [MONTHS, MONTHS.to_period(), MONTHS.strftime("%Y%m").astype(int)]
)
def test_the_test_rows_are_the_latest_period(spelling):
    X, y = make_subscribers(9000)
    X["month"] = spelling[np.arange(9000) % 6]
    layout = find_layout(X, y)
    [(train, test)] = make_splits(y, layout)
    assert (test % 6 == 5).all() and (train % 6 < 5).all() and len(train) + len(test) == 9000
    assert "snapshot" in audit(X, y, layout).set_aside["month"]


def test_a_panel_is_tested_on_the_later_rows_of_other_customers():
    X, y, customers = make_monthly_rows(months=6)
    X["who"], X["month"] = customers, MONTHS[X.index % 6]
    splits = make_splits(y, find_layout(X, y))
    assert not any(find_shared_customers(customers, splits))
    assert all((test % 6 == 5).all() and (train % 6 < 5).all() for train, test in splits)


@pytest.mark.parametrize(
    ("time", "cause"),
    [("contract", "holds text"), ("left", "nearly all in one period"), ("Tenure", "Did you mean")],
)
def test_invalid_time_column_raises_an_error_with_the_cause(time, cause):
    X, y = make_subscribers(900)
    with pytest.raises(ValueError, match=cause):
        make_splits(y, find_layout(X.assign(left=y), y, time=time))


def test_too_few_churners_is_an_error():
    X, y = make_subscribers(35)
    with pytest.raises(ValueError, match="Too few rows"):
        make_splits(y, find_layout(X, y))


def make_labels(churner_count, row_count):
    return pd.Series(np.arange(row_count) < churner_count, dtype=int)


@pytest.mark.parametrize(
    ("churner_count", "expected"), [(20, 15), (249, 15), (250, 5), (995, 5), (1000, 1)]
)
def test_split_count_follows_the_churner_count(churner_count, expected):
    y = make_labels(churner_count, 3000)
    splits = make_splits(y, Layout(np.arange(3000)))
    assert len({tuple(test) for _, test in splits}) == len(splits) == expected
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(3000)) and len(test) == 600
        assert abs(y[test].sum() - churner_count / 5) < 1


def test_splits_depend_on_the_seed_which_defaults_to_zero():
    y, layout = make_labels(30, 100), Layout(np.arange(100))
    np.testing.assert_equal(make_splits(y, layout), make_splits(y, layout, 0))
    assert make_splits(y, layout, 0)[0].test.tolist() != make_splits(y, layout, 1)[0].test.tolist()


@pytest.mark.parametrize(
    ("churner_counts", "first_test_period"),
    [
        ([40, 40, 20], 2),
        ([40, 41, 19], 1),
        ([10, 5, 5], 2),
        ([10, 6, 4], 1),
        ([600, 600, 200], 2),
        ([600, 600, 199], 1),
        ([20, 80], 1),
    ],
)
def test_test_set_has_the_fewest_periods_with_enough_churners(churner_counts, first_test_period):
    y = pd.concat([make_labels(count, 1000) for count in churner_counts], ignore_index=True)
    periods = np.arange(len(y)) // 1000
    [(train, test)] = make_splits(y, Layout(np.arange(len(y)), periods))
    assert train.tolist() == list(range(1000 * first_test_period))
    assert test.tolist() == list(range(1000 * first_test_period, len(y)))


def test_continuous_periods_are_split_at_a_percentile():
    y = pd.Series(np.arange(1001) % 2)
    [(train, test)] = make_splits(y, Layout(np.arange(1001), np.arange(1001)))
    assert (len(train), len(test)) == (800, 201)


def test_panel_folds_are_stratified_by_the_labels_of_the_test_period():
    customers, periods = np.tile(np.arange(200), 2), np.repeat([0, 1], 200)
    y = pd.concat([make_labels(100, 200), make_labels(25, 200)], ignore_index=True)
    assert [y[test].sum() for _, test in make_splits(y, Layout(customers, periods))] == [5] * 15
