import numpy as np
import pytest
from exports import make_dirty_export

from churnfs.analyst import audit, find_layout


def run_audit(X, y, **settings):
    return audit(X, y, find_layout(X, y), **settings)


@pytest.mark.parametrize("seed", range(5))
def test_audit_excludes_exactly_the_planted_columns(seed):
    X, y, reasons = make_dirty_export(600 + 900 * seed, seed)
    result = run_audit(X, y).set_aside
    assert {name: reason.split(":")[0] for name, reason in result.items()} == reasons


def test_strong_predictor_is_kept_and_keep_and_drop_override_the_audit():
    X, y, _ = make_dirty_export()
    X["score"] = 2 * y + np.random.default_rng(9).normal(size=len(y))
    result = run_audit(X, y, keep=["status"], drop=["income"])
    assert "strong" in result.remarks["score"] and "leak" in result.remarks["status"]
    assert {"score", "status"} <= set(result.usable) and "request" in result.set_aside["income"]


@pytest.mark.parametrize("name", ["bigml", "telco", "iranian", "internet"])
def test_audit_excludes_nothing_without_leaks(name, dataset):
    X, y = dataset(name)
    layout = find_layout(X, y)
    assert not audit(X, y, layout).set_aside
    assert layout.time is None and layout.n_customers > 0.9 * len(X)
