import pandas as pd
import pytest

from churnfs import run_study
from churnfs_course import stored_runs
from churnfs_course.stored_runs import get_fold_results


def get_bigml_results(*arguments, **settings):
    return stored_runs.get_selection_results(["bigml"], *arguments, **settings)


@pytest.mark.parametrize("budget", [{}, {"max_evaluations": 600}])
def test_stored_selection_results_load_no_dataset(budget, monkeypatch):
    monkeypatch.setattr("churnfs.study.datasets.load_dataset", None)
    results = stored_runs.get_selection_results(
        ["cell2cell"], ["rsa", "ga" if budget else "all"], 3, 0, {"cell2cell": 3000}, **budget
    )
    assert results.stored.all() and results.run.tolist() == [0, 1, 2] * 2


def test_recomputed_runs_equal_stored_runs():
    methods = ["aco-rsa", "gwo", "all"]
    stored, recomputed = (
        get_bigml_results(methods, 1, 0, {}, recompute) for recompute in (False, True)
    )
    assert stored.stored.all() and not recomputed.stored.any()
    pd.testing.assert_frame_equal(
        *(r.drop(columns=["seconds", "stored"]) for r in (stored, recomputed))
    )


@pytest.mark.parametrize(
    ("seed", "rows", "budget"),
    [(1, 10_000, {}), (0, 200, {}), (0, 10_000, {"iterations": 2}), (0, 10_000, {"population": 3})],
)
def test_selection_results_are_computed_for_other_parameters(seed, rows, budget):
    results = get_bigml_results(["gwo"], 1, seed, {"bigml": rows}, **budget)
    direct = run_study("bigml", "gwo", 1, seed, max_rows=rows, n_jobs=1, progress=False, **budget)
    assert not results.stored.any() and results.convergence[0] == direct.convergence[0]


def test_only_missing_runs_are_computed():
    results = stored_runs.get_function_results(["shifted F1"], ["rsa"], 21, 0)
    assert results.stored.tolist() == [True] * 20 + [False]
    assert "20 are stored" in stored_runs.describe_provenance(results)


def test_user_file_label_does_not_collide_with_catalogue(customers, tmp_path):
    X, y = customers
    X[["usage", "region"]].assign(left=y == "left").to_csv(tmp_path / "bigml", index=False)
    results = get_bigml_results(["all"], 1, 0, {}, path=str(tmp_path / "bigml"), target="left")
    assert results[["dataset", "stored", "n_selected"]].to_numpy().tolist() == [
        ["your bigml", False, 2]
    ]


def test_unknown_dataset_in_max_rows_raises():
    with pytest.raises(ValueError, match="Did you mean 'cell2cell'"):
        get_bigml_results(["all"], 1, 0, {"cell2cel": 3000})


def test_stored_fold_results_load_no_dataset(monkeypatch):
    monkeypatch.setattr("churnfs.study.datasets.load_dataset", None)
    results = get_fold_results(["iranian", "bigml"], ["fcbf"], max_rows=3333)
    assert results.stored.all()
    assert results.groupby("dataset").run.nunique().to_dict() == {"bigml": 20, "iranian": 10}


@pytest.mark.parametrize("change", [{"seed": 1}, {"max_rows": 200}, {"recompute": True}])
def test_fold_results_are_computed_for_other_parameters(change):
    parameters = {"seed": 0, "max_rows": 3333} | change
    results = get_fold_results(["bigml"], ["hrlr-vs"], 1, **parameters)
    assert not results.stored.any()
    parameters.pop("recompute", None)
    direct = run_study(
        ["bigml"], ["hrlr-vs"], 1, protocol="cross-validation", n_jobs=1, **parameters
    )
    assert results.roc_auc.tolist() == pytest.approx(direct.roc_auc.tolist())
