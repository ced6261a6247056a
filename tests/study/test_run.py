import pytest
from studies import SMALL, TINY, assert_same_rows

from churnfs import run_study


@pytest.fixture(scope="module")
def serial():
    return run_study(**SMALL, n_jobs=1)


def test_each_run_has_one_row_and_its_own_random_stream(serial):
    assert len(serial) == 18 and (serial.selected.map(len) == serial.n_selected).all()
    assert {"dataset", "method", "run", "fitness", "accuracy", "seconds", "roc_auc"} <= set(serial)
    assert serial[serial.method == "pso"].diversity.map(tuple).is_unique


def test_methods_share_a_split_and_have_independent_seeds(serial):
    methods = {"a": {"method": "all"}, "b": {"method": "all"}, "pso": {}}
    other = run_study(**TINY | {"methods": methods, "runs": 2}).set_index(["method", "run"])
    assert other.roc_auc["a"].equals(other.roc_auc["b"]) and other.roc_auc["a"].is_unique
    assert_same_rows(other.loc["pso"], serial.set_index(["method", "run"]).loc["pso"][:2])
