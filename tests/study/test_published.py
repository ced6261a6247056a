import pytest

from churnfs import run_study
from churnfs.study.functions import run_functions
from churnfs.study.published import stored_results


@pytest.mark.parametrize(
    ("study", "dataset_name", "methods", "design"),
    [
        ("aco_rsa", "bigml", ["aco-rsa", "mvo", "auto", "random"], {}),
        ("aco_rsa", "iranian", ["gwo", "rsa", "all"], {}),
        ("aco_rsa_duke100k", "duke100k", ["rsa", "auto"], {"max_rows": 3000}),
        ("all_rows", "internet", ["pso"], {"max_rows": None}),
        ("equal_budget", "bigml", ["ga", "aco-mvo"], {"max_evaluations": 600, "max_rows": 3000}),
        (
            "hrlr_vs",
            "bigml",
            ["hrlr-vs", "mrmr"],
            {"protocol": "cross-validation", "max_rows": 3333},
        ),
    ],
)
def test_stored_runs_can_be_recomputed(study, dataset_name, methods, design, dataset):
    dataset(dataset_name)
    fresh = run_study([dataset_name], methods, runs=1, n_jobs=1, progress=False, **design)
    if "classifier" in fresh:  # a network's training may drift with the CPU's arithmetic
        fresh = fresh[fresh.classifier != "ann"].reset_index(drop=True)
    keys = [key for key in ("dataset", "method", "run", "classifier") if key in fresh]
    kept = fresh[keys].merge(stored_results(study))
    assert kept.selected.tolist() == fresh.selected.tolist()
    for column in ("accuracy", "roc_auc", "evaluations"):
        assert kept[column].tolist() == pytest.approx(fresh[column].tolist(), abs=1e-3)


def test_stored_runs_on_test_functions_can_be_recomputed():
    fresh = run_functions(["shifted F9"], ["aco-rsa", "pso"], runs=1, n_jobs=1, progress=False)
    kept = fresh[["dataset", "method", "run"]].merge(stored_results("test_functions"))
    assert kept.error.tolist() == pytest.approx(fresh.error.tolist())
