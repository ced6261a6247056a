import numpy as np
import pandas as pd
import pytest
from scipy import stats

from churnfs.study import statistics

# Errors in four blocks. The ranks are 1 2 3, 1 2 3, 1 3 2 and 1 2 3, with sums 4, 9 and 11.
ERRORS = pd.DataFrame({"a": [1, 2, 1, 4], "b": [2, 4, 4, 6], "c": [3, 9, 2, 7]})


def test_friedman_matches_worked_example():
    result = statistics.friedman(ERRORS)
    assert result.ranks.tolist() == [1, 2.25, 2.75]
    assert result.statistic == pytest.approx(12 / (4 * 3 * 4) * (16 + 81 + 121) - 3 * 4 * 4)
    assert result.p == pytest.approx(np.exp(-6.5 / 2))  # chi-square with two degrees of freedom
    assert statistics.friedman(ERRORS, higher_is_better=True).ranks.tolist() == [3, 1.75, 1.25]


def test_friedman_handles_ties_and_two_methods():
    tied = pd.DataFrame({"a": [1, 1], "b": [1, 2], "c": [2, 3]})
    assert statistics.friedman(tied).ranks.tolist() == [1.25, 1.75, 3]
    assert statistics.friedman(tied).statistic == pytest.approx(3.25 / (1 - 6 / 48))
    assert statistics.friedman(ERRORS * 0)[1:] == (0, 1)
    assert np.isnan(statistics.friedman(ERRORS[["a", "b"]]).p)


def test_holm_matches_worked_example():
    table = statistics.holm(ERRORS, "a")
    assert table.z.tolist() == pytest.approx([1.25 / 0.5**0.5, 1.75 / 0.5**0.5])
    assert table.p.tolist() == pytest.approx([0.0771, 0.0133], abs=1e-4)
    assert table.adjusted_p.tolist() == pytest.approx([0.0771, 0.0267], abs=1e-4)
    assert table.outcome.tolist() == ["no clear difference", "better"]
    assert statistics.holm(ERRORS, "a", higher_is_better=True).outcome["c"] == "worse"
    assert statistics.holm(ERRORS[["a"]], "a").empty


def test_paired_effects_match_students_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    scores = pd.DataFrame({"first": first, "second": second, "same": second})
    effects = statistics.paired_effects(scores, "second")
    assert effects.loc["first"].tolist() == pytest.approx([1.58, 0.7001, 2.4599, 1.2846], abs=1e-4)
    assert effects.low["first"] == pytest.approx(
        stats.ttest_rel(second, first).confidence_interval().low
    )
    assert effects.loc["same"].tolist() == [0, 0, 0, 0]
    wide = statistics.paired_effects(scores, "second", test_to_train=1)
    assert wide.high["first"] - 1.58 == pytest.approx(0.8799 * 11**0.5, abs=1e-3)
    assert np.isnan(statistics.paired_effects(scores[:1], "second").low).all()


@pytest.mark.parametrize(("methods", "q"), [(2, 1.960), (4, 2.569), (6, 2.850), (10, 3.164)])
def test_critical_difference_matches_the_tabulated_values(methods, q):
    expected = q * np.sqrt(methods * (methods + 1) / (6 * 14))
    assert statistics.critical_difference(methods, 14) == pytest.approx(expected, abs=1e-3)


def test_missing_scores_and_unknown_control_raise():
    with pytest.raises(ValueError, match="every block"):
        statistics.paired_effects(ERRORS.where(ERRORS < 9), "a")
    with pytest.raises(ValueError, match="Unknown control"):
        statistics.holm(ERRORS, "z")


def test_holm_outcome_uses_adjusted_p():
    result = statistics.holm(ERRORS, "a", alpha=0.02).loc["c"]
    assert [result.p, result.adjusted_p] == pytest.approx([0.0133, 0.0267], abs=1e-4)
    assert result.outcome == "no clear difference"


def test_holm_direction_follows_sign_of_small_z():
    scores = pd.DataFrame({"a": [1, 1, 2], "b": [2, 2, 1]})  # z = 0.58 and p = 0.56
    assert statistics.holm(scores, "a", alpha=0.6).outcome["b"] == "better"
    assert statistics.holm(scores, "b", alpha=0.6).outcome["a"] == "worse"


def test_holm_p_equal_to_alpha_is_not_significant():
    alpha = statistics.holm(ERRORS, "a").adjusted_p["c"]
    assert statistics.holm(ERRORS, "a", alpha=alpha).outcome["c"] == "no clear difference"


def test_friedman_detects_identical_ranking_in_every_block():
    scores = pd.DataFrame({"a": [1, 1], "b": [2, 2], "c": [3, 3]})
    assert statistics.friedman(scores).statistic == pytest.approx(4)


@pytest.mark.parametrize(
    ("a", "b", "options", "expected"),
    [
        ([5, 6, 7, 8, 9, 10], [4] * 6, {}, (1, 2 / 2**6)),
        ([1, 1], [1, 1], {}, (0, 1)),
        ([0.1 + 0.2], [0.3], {}, (0, 1)),
        ([1, 0], [0, 0], {}, (1, 1)),
        ([-1, 0], [0, 0], {}, (-1, 1)),
        ([1, 2, -3, 0], [0] * 4, {}, (0, 1)),
        ([1, 1], [1, 1], {"paired": False}, (0, 1)),
        ([1], [2], {"paired": False}, (-1, 1)),
        ([1, 2, 3], [4, 5, 6], {"paired": False}, (-1, 2 / 20)),
        ([1, 4, 5], [2, 3, 6], {"paired": False}, (-1, 1)),  # U = 4 of 9
        ([2, 3, 6], [1, 4, 5], {"paired": False}, (1, 1)),
    ],
)
def test_wilcoxon_sign_and_p_match_worked_examples(a, b, options, expected):
    result = statistics.run_wilcoxon_test(pd.Series(a), pd.Series(b), **options)
    assert result == pytest.approx(expected)


def test_critical_difference_of_one_method_is_nan():
    assert np.isnan(statistics.critical_difference(1, 14))
