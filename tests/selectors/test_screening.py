import numpy as np
import pandas as pd
import pytest
from exports import make_subscribers
from pytest import approx
from scipy.stats import chi2, chi2_contingency

from churnfs.selectors.screening import Screen, bin_column, find_near_copies


def test_the_score_test_of_a_flag_is_pearsons_test():
    X, y = make_subscribers(500)
    flag = pd.DataFrame({"monthly": X.contract == "monthly"})
    log_p = Screen(flag, y.to_numpy(), np.arange(500)).compute_log_p_values(np.full(500, 0.5))
    statistic = chi2_contingency(pd.crosstab(flag.monthly, y), correction=False)
    at_the_mean = Screen(flag, y.to_numpy(), np.arange(500)).compute_log_p_values(
        np.full(500, y.mean())
    )
    assert at_the_mean == approx(np.log(statistic.pvalue)) and log_p > at_the_mean


def test_screening_has_a_bin_for_every_ten_churners():
    frame, labels = pd.DataFrame({"x": np.arange(400.0)}), (np.arange(400) % 10 == 0).astype(int)
    assert np.bincount(Screen(frame, labels, np.arange(400)).bins[0]).tolist() == [100] * 4


def make_binned_table(churner_counts, bin_size=100):
    """Return each row's bin index and label, with `churner_counts` churners in the bins."""
    labels = np.concatenate([np.arange(bin_size) < count for count in churner_counts])
    return np.repeat(np.arange(len(churner_counts)), bin_size), labels.astype(int)


def compute_null_log_p_values(columns, labels, customers=None):
    customers = np.arange(len(labels)) if customers is None else customers
    screen = Screen(pd.DataFrame(columns), labels, customers)
    return screen.compute_log_p_values(np.full(len(labels), labels.mean()))


def test_numeric_feature_gets_cochran_armitage_test_and_category_gets_pearsons():
    bins, labels = make_binned_table([10, 20, 30, 40])
    columns = {"number": bins, "category": np.array(list("abcd"))[bins], "constant": 1.0}
    trend = len(labels) * np.corrcoef(bins, labels)[0, 1] ** 2
    pearson = chi2_contingency(pd.crosstab(bins, labels)).pvalue
    expected = [chi2.logsf(trend, 1), np.log(pearson), 0]
    assert compute_null_log_p_values(columns, labels) == approx(expected, abs=1e-6)


def test_u_shape_gets_pearsons_test():
    bins, labels = make_binned_table([40, 10, 40])
    expected = np.log(chi2_contingency(pd.crosstab(bins, labels)).pvalue)
    assert compute_null_log_p_values({"x": bins}, labels) == approx([expected])


def test_repeated_rows_of_a_customer_count_once():
    bins, labels = make_binned_table([4, 12, 7, 17])
    customers = np.repeat(np.arange(400), 3)
    x = bins + np.random.default_rng(0).random(400)
    repeated = compute_null_log_p_values({"x": x[customers]}, labels[customers], customers)
    assert repeated == approx(compute_null_log_p_values({"x": x}, labels))


def test_underflowing_log_p_value_is_minus_half_the_statistic():
    bins, labels = make_binned_table([0, 2000], bin_size=2000)
    assert compute_null_log_p_values({"x": bins}, labels) == approx([-2000], rel=0.01)


def test_score_test_with_unequal_risks_worked_example():
    # The residuals sum to 1 and the variances to 0.82, so refitting the intercept leaves an excess
    # of 1 - 0.5 / 0.82 in the first bin and its negative in the second.
    screen = Screen(pd.DataFrame({"x": list("aabb")}), np.array([1, 1, 1, 0]), np.arange(4))
    statistic = (1 - 0.5 / 0.82) ** 2 * (1 / 0.5 + 1 / 0.32)
    log_p = screen.compute_log_p_values(np.array([0.5, 0.5, 0.8, 0.2]))
    assert log_p == approx([chi2.logsf(statistic, 1)])


@pytest.mark.parametrize(("positive_count", "expected"), [(5, 2), (30, 3), (370, 3), (200, 8)])
def test_bin_count_follows_the_rarer_class(positive_count, expected):
    labels = (np.arange(400) < positive_count).astype(int)
    screen = Screen(pd.DataFrame({"x": np.arange(400.0)}), labels, np.arange(400))
    assert len(set(screen.bins[0])) == expected


@pytest.mark.parametrize(
    ("values", "max_bins", "expected"),
    [
        (list("abbccccddd"), 3, [2, 2, 2, 0, 0, 0, 0, 1, 1, 1]),
        ([5, np.nan, 1, 3], 3, [2, 3, 0, 1]),
        ([1, 2, 3, 3, 3, 3, 3, 3], 3, [0, 1, 2, 2, 2, 2, 2, 2]),
        ([1, 2, 3, 4, 4, 4, 4, 4], 2, [0, 0, 0, 1, 1, 1, 1, 1]),
        ([1, 2, 3, 4, 5, 6, np.nan], 3, [0, 0, 1, 1, 2, 2, 3]),
    ],
)
def test_bin_column_worked_examples(values, max_bins, expected):
    assert bin_column(pd.Series(values), max_bins).tolist() == expected


def test_near_copies_match_spearman_correlation():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(40, 12)) * np.linspace(0, 0.7, 12)
    frame = pd.DataFrame(np.exp((rng.normal(size=(40, 1)) + noise) * np.tile([1, -1], 6)))
    expected = (frame.corr("spearman").abs() >= 0.9) & ~np.eye(12, dtype=bool)
    assert expected.any(axis=None)
    pd.testing.assert_frame_equal(find_near_copies(frame, np.arange(40) % 2), expected)


def test_near_copies_rank_categories_by_churn_rate():
    bins, labels = make_binned_table(range(40), bin_size=40)
    names = np.random.default_rng(0).permutation(40)[bins]
    frame = pd.DataFrame({"number": bins, "category": [f"c{n}" for n in names], "constant": 1})
    assert np.argwhere(find_near_copies(frame, labels)).tolist() == [[0, 1], [1, 0]]


def test_empty_column_has_a_p_value_of_one():
    log_p = compute_null_log_p_values({"x": np.full(40, np.nan)}, np.arange(40) % 2)
    assert log_p == approx([0], abs=1e-6)


def test_shared_missing_rows_do_not_make_near_copies():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 2)))
    frame.iloc[20:] = np.nan
    assert not find_near_copies(frame, np.arange(400) % 2).any(axis=None)


def test_near_copies_are_found_despite_missing_values():
    values = np.where(np.arange(400) < 200, np.random.default_rng(0).normal(size=400), np.nan)
    frame = pd.DataFrame({"minutes": values, "charge": 0.17 * values})
    assert find_near_copies(frame, np.arange(400) % 2).loc["minutes", "charge"]
