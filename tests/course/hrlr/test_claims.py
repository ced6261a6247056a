import numpy as np
import pandas as pd
import pytest

from churnfs.study.published import stored_results
from churnfs_course.hrlr import (
    judge_filter_claims,
    load_published_scores,
)

CONSISTENT_SCORES = {
    "accuracy": 0.8,
    "kappa": 0.375,
    "tpr": 0.5,
    "fpr": 0.125,
    "precision": 0.5,
    "f1": 0.5,
}
CONSISTENT_SCORES |= {"mae": 0.21, "rmse": 0.31}


@pytest.fixture(scope="module")
def runs():
    return stored_results("hrlr_vs").query("dataset == 'bigml'").reset_index(drop=True)


def make_gains(mdl, distinct, other=0.5):
    return {
        discretisation: pd.Series({"total_night_minutes": gain, "state": other})
        for discretisation, gain in {"mdl": mdl, "distinct": distinct}.items()
    }


def get_verdict(results, substring, gains=None):
    claims = judge_filter_claims(results, gains or make_gains(0, 0))
    [claim] = [claim for claim in claims if substring in claim.claim]
    return claim.verdict


def replace_metric(runs, metric, hrlr_values, baseline_values=None):
    """Set `metric` to `hrlr_values`, cycled over runs, and elsewhere to `baseline_values`."""
    values = np.asarray(hrlr_values).take(runs.run, mode="wrap")
    other_values = runs[metric] if baseline_values is None else baseline_values
    return runs.assign(**{metric: np.where(runs.method == "hrlr-vs", values, other_values)})


@pytest.mark.parametrize(
    ("substring", "expected"),
    [
        ("keeps 11", "not reproduced"),
        ("keeps fewer", "reproduced"),
        ("low in redundancy", "not reproduced"),
        ("ANN its accuracy", "not reproduced"),
        ("ANN it is more accurate", "not reproduced"),
        ("NB its accuracy", "not reproduced"),  # above the published value, below the majority
        ("NB it is more accurate", "partly"),  # only because `state` degrades the baselines
        ("SVM its accuracy", "partly"),  # the same number, but behind every baseline
        ("SVM it is more accurate", "not reproduced"),
        ("baselines on every metric", "not reproduced"),
        ("mRMR and FCBF", "not reproduced"),
        ("PSO", "not testable"),
        ("one set of predictions", "not reproduced"),
    ],
)
def test_verdicts_on_stored_runs(runs, substring, expected):
    assert get_verdict(runs, substring) == expected


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ((1, 0), "reproduced"),
        ((0, 1), "partly"),
        ((0.1, 0.1), "not reproduced"),
        ((0, 0, 0), "not reproduced"),  # a tie at no gain is no lead
    ],
)
def test_night_minutes_claim_requires_highest_mdl_gain(runs, gains, expected):
    assert get_verdict(runs, "night minutes", make_gains(*gains)) == expected


@pytest.mark.parametrize(
    ("substring", "sizes", "expected"),
    [
        ("keeps 11", [10, 11, 11, 12], "reproduced"),
        ("keeps 11", [3, 3, 3, 11], "partly"),
        ("keeps 11", [3, 3, 3, 15], "not reproduced"),
        ("keeps fewer", [5, 6], "reproduced"),
        ("keeps fewer", [2, 13], "partly"),
        ("keeps fewer", [8], "not reproduced"),
    ],
)
def test_size_claims_require_median_or_significant_difference(runs, substring, sizes, expected):
    assert (
        get_verdict(replace_metric(runs, "n_selected", sizes, baseline_values=8), substring)
        == expected
    )


@pytest.mark.parametrize(
    ("n_with_copy", "expected"), [(0, "reproduced"), (9, "partly"), (10, "not reproduced")]
)
def test_redundancy_claim_counts_charge_and_minutes_pairs(runs, n_with_copy, expected):
    charges = np.where(runs.run < n_with_copy, "total_day_charge", "total_eve_charge")
    selected = [["total_day_minutes", charge] for charge in charges]
    assert get_verdict(runs.assign(selected=selected), "low in redundancy") == expected


@pytest.mark.parametrize(
    ("substring", "hrlr_values", "baseline_values", "expected"),
    [
        ("ANN its accuracy", [0.92, 0.93], 0.88, "reproduced"),
        ("ANN its accuracy", [0.92, 0.93], 0.95, "partly"),  # the number without the lead
        ("ANN its accuracy", [0.96, 0.97], 0.88, "partly"),  # the lead, by more than was printed
        ("ANN its accuracy", [0.96, 0.97], 0.99, "not reproduced"),
        ("ANN its accuracy", [0.89, 0.90], 0.80, "not reproduced"),
        ("NB its accuracy", [0.70, 0.71], 0.50, "partly"),  # worse than the majority class
        ("NB it is more accurate", [0.90, 0.91], 0.57, "reproduced"),
        ("NB it is more accurate", [0.84, 0.85], 0.57, "partly"),  # worse than the majority class
        ("NB it is more accurate", [0.88, 0.94], 0.90, "partly"),  # not significant
        ("NB it is more accurate", [0.90, 0.91], 0.92, "not reproduced"),
    ],
)
def test_accuracy_claims_require_beating_baselines_and_majority(
    runs, substring, hrlr_values, baseline_values, expected
):
    assert (
        get_verdict(replace_metric(runs, "accuracy", hrlr_values, baseline_values), substring)
        == expected
    )


@pytest.mark.parametrize("substring", ["baselines on every metric", "mRMR and FCBF"])
def test_all_metrics_claim_respects_metric_direction(runs, substring):
    for metric in ["accuracy", "kappa", "weighted_tpr", "weighted_precision", "weighted_f1"]:
        runs = replace_metric(runs, metric, [0.98, 0.99])
    for error in ["weighted_fpr", "mae", "rmse", "rae", "rrse"]:
        runs = replace_metric(runs, error, [0.01])
    assert get_verdict(runs, substring) == "reproduced"
    assert get_verdict(replace_metric(runs, "rmse", [0.9]), substring) == "partly"
    assert (
        get_verdict(replace_metric(runs, "accuracy", [0.88, 0.94], baseline_values=0.9), substring)
        == "partly"
    )


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ([0.4], "reproduced"),
        ([0.6], "not testable"),
        ([1.9], "not testable"),
        ([2.1], "not reproduced"),
        ([1, 3, 3], "not testable"),  # a slow median, but only because some runs were delayed
    ],
)
def test_times_within_tolerance_are_untestable(runs, seconds, expected):
    assert (
        get_verdict(replace_metric(runs, "seconds", seconds, baseline_values=1), "fewest seconds")
        == expected
    )


def test_consistent_published_scores_reproduce_claim(runs, monkeypatch):
    consistent = load_published_scores().assign(**CONSISTENT_SCORES)
    monkeypatch.setattr("churnfs_course.hrlr.claims.load_published_scores", lambda: consistent)
    assert get_verdict(runs, "one set of predictions") == "reproduced"


def test_claim_requires_its_runs(runs):
    substring = "ANN it is more accurate"
    winning = replace_metric(runs, "accuracy", [0.98, 0.99])
    assert get_verdict(winning, substring) == "reproduced"
    assert (
        get_verdict(winning[winning.run == 0], substring) == "partly"
    )  # one run gives no interval
    assert get_verdict(winning.assign(dataset="telco"), substring) == "not testable"
    assert get_verdict(winning[winning.method != "chi2"], substring) == "not testable"
