import numpy as np
import pandas as pd
import pytest

from churnfs import load_dataset
from churnfs.study.metrics import classification_metrics
from churnfs.study.published import printed_table, stored_results
from churnfs_course.hrlr import (
    find_violations,
    join_published_scores,
    load_published_scores,
    select_paper_metrics,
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


def test_real_predictions_have_no_violations():
    rng, rows = np.random.default_rng(0), []
    for run in range(60):
        labels = np.r_[0, 1, rng.random(rng.integers(2, 40)) < rng.random()].astype(int)
        risk = np.clip(rng.normal(rng.random() + rng.normal() * labels, 0.3), 0, 1)
        scores = classification_metrics(labels, np.c_[1 - risk, risk], labels)
        rows.append(scores | {"method": "all", "classifier": "nb", "run": run})
    for scores in pd.DataFrame(rows), select_paper_metrics(pd.DataFrame(rows)):
        assert not find_violations(scores).any(axis=None)


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"accuracy": 0.9}, "accuracy"),
        ({"kappa": -0.1}, "kappa's sign"),
        ({"kappa": 0.0}, "kappa's sign"),
        ({"kappa": 0.63}, "kappa's size"),
        ({"f1": 0.51}, "F-measure"),
        ({"mae": 0.09, "rmse": 0.2}, "MAE"),
        ({"rmse": 0.5}, "RMSE"),
        ({"rmse": 0.2}, "RMSE"),
    ],
)
def test_each_invariant_detects_its_violation(change, rule):
    violations = find_violations(pd.DataFrame([CONSISTENT_SCORES | change])).iloc[0]
    assert list(violations.index[violations]) == [rule]


def test_published_tables_are_complete_and_consistent():
    scores, rankings = load_published_scores(), printed_table("hrlr_vs_rankings")
    assert scores.shape == (17, 10) and scores.notna().all(axis=None)
    duplicates = printed_table("hrlr_vs_scores").groupby(["method", "classifier", "metric"]).value
    assert (duplicates.max() - duplicates.min()).max() < 1e-4
    sizes = printed_table("hrlr_vs_selection").set_index("method").n_selected
    assert rankings.groupby("method").column.nunique().to_dict() == dict(
        sizes.drop(["mrmr", "fcbf"])
    )
    columns = set(load_dataset("bigml")[0])
    assert set(rankings.column) < columns
    assert set(printed_table("hrlr_vs_features").column.dropna()) == columns | {"churn"}


@pytest.fixture(scope="module")
def runs():
    return stored_results("hrlr_vs").query("dataset == 'bigml'").reset_index(drop=True)


def test_join_published_scores_pairs_value_with_mean(runs):
    table = join_published_scores("kappa", select_paper_metrics(runs), load_published_scores())
    expected_mean = runs.query("method == 'hrlr-vs' and classifier == 'svm'").kappa.mean()
    assert table.loc["HRLR-VS", ["SVM, paper", "SVM, ours"]].tolist() == pytest.approx(
        [0.601, expected_mean]
    )
    assert np.isnan(table.loc["FCBF", "NB, paper"])
