from functools import partial
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from studies import assert_same_rows, list_stored_runs

from churnfs import NeighbourClassifier, SubsetFitness, load_study, run_study
from churnfs.study.replay import Replay

OPTIONS = {"runs": 1, "max_evaluations": 12, "max_rows": 300, "n_jobs": 1, "progress": False}


def sample_subset(fitness, n_features, rng, get_rate):
    fitness(rng.random(n_features) < get_rate())


@pytest.mark.parametrize("protocol", ["holdout", "cross-validation"])
def test_unchanged_method_is_executed_but_evaluates_nothing(protocol, tmp_path, monkeypatch):
    calls = []
    method = partial(sample_subset, get_rate=lambda: calls.append(1) or 0.5)
    run = partial(run_study, "bigml", [method], out=tmp_path, protocol=protocol, **OPTIONS)
    first, n_calls = run(), len(calls)
    monkeypatch.delattr(SubsetFitness, "score_votes")
    monkeypatch.setattr(NeighbourClassifier, "fit", None)
    monkeypatch.setattr("churnfs.study.protocols._score_estimator", None)
    assert_same_rows(run(), first)
    assert len(calls) == 2 * n_calls > 0


@pytest.mark.parametrize("dependency", ["fitted model", "read-only mapping"])
def test_edited_dependency_gives_the_rows_of_a_fresh_study(dependency, tmp_path):
    model, constants = DummyRegressor(), {}
    view = MappingProxyType(constants)
    getters = {
        "fitted model": lambda: model.predict([[0]])[0],
        "read-only mapping": lambda: view["rate"],
    }
    methods = {"user": partial(sample_subset, get_rate=getters[dependency])}
    resumed = []
    for rate in (0.5, 0.2):
        model.fit([[0]], [rate])
        constants["rate"] = rate
        resumed.append(run_study("bigml", methods, out=tmp_path, **OPTIONS))
    assert_same_rows(resumed[1], run_study("bigml", methods, **OPTIONS))
    assert resumed[0].trace[0] != resumed[1].trace[0]
    assert len(list_stored_runs(tmp_path)) == 1
    pd.testing.assert_series_equal(load_study(tmp_path).accuracy, resumed[1].accuracy)


def test_cache_hits_count_for_the_time_that_they_first_took():
    stored = {"evaluations": {"fitness": {"80": 0.25, "40": 0.5}, "seconds": 6.0}}
    replay = Replay(stored)
    evaluate = replay.wrap(lambda masks: masks.sum(axis=1) / 10)
    assert evaluate(np.array([[True, False], [True, True]])).tolist() == [0.25, 0.2]
    assert replay.saved_seconds == 3
    assert replay.to_json()["fitness"] == {"80": 0.25, "c0": 0.2}
