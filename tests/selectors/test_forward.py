from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import sklearn
from exports import CAUSES, make_monthly_rows, make_subscribers
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from churnfs import ForwardSelector, TableModel
from churnfs.analyst import Options, select_features
from churnfs.selectors import forward
from churnfs.selectors.forward import find_shortest_good_size
from churnfs.tables.schema import infer_types


def test_interacting_features_are_selected():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(4000, 12))).add_prefix("x")
    y = ((X.x3 > 0) ^ (X.x8 > 0) ^ (rng.random(4000) < 0.1)).astype(int)
    assert {"x3", "x8"} <= set(select_features(X, y, np.arange(4000), Options()).selected[:4])


@parametrize_with_checks([ForwardSelector(), ForwardSelector("logistic")])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("scores", "min_size", "expected"),
    [([0.7, 0.7951, 0.8, 0.79], 1, 2), ([0.7, 0.7949, 0.8, 0.79], 1, 3), ([0.8] * 4, 2, 2)],
)
def test_size_is_the_shortest_within_the_tolerance_of_the_best(scores, min_size, expected):
    assert find_shortest_good_size(np.array(scores), min_size) == expected


def test_pipeline_routes_groups_to_the_selector_and_the_model():
    X, y, customers = make_monthly_rows(signal=0)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(ForwardSelector(), TableModel()).fit(X, y, groups=customers)
    assert pipeline[0].score_of_all_ < 0.56 < ForwardSelector().fit(X, y).score_of_all_
    assert pipeline[1].learner_.rows_per_customer == 5


def test_copied_rows_do_not_predict_each_other():
    X, y = make_subscribers(500, signal=0)
    assert ForwardSelector().fit(pd.concat([X] * 5), pd.concat([y] * 5)).score_of_all_ < 0.56


def test_result_is_independent_of_n_jobs_and_honours_keep():
    X, y = make_subscribers(1500)
    serial, parallel = (ForwardSelector(keep="age", n_jobs=n).fit(X, y) for n in (1, 2))
    assert serial.scores_.equals(parallel.scores_) and serial.scores_.index[0] == "age"
    assert set(serial.transform(X)) == {"age", *CAUSES}


@pytest.mark.parametrize(
    ("settings", "labels", "cause"),
    [
        ({"model": "forest"}, [0, 1] * 15, "Unknown model"),
        ({"n_features": 7}, [0, 1] * 15, "n_features == 7, must be <= 6"),
        ({"n_features": 1, "keep": [0, 1]}, [0, 1] * 15, "must be >= 2"),
        ({}, [0, 1, 2] * 10, "3 classes"),
        ({}, [0] * 28 + [1] * 2, "one has 2"),
    ],
)
def test_invalid_input_raises_an_error_with_the_cause(settings, labels, cause):
    with pytest.raises(ValueError, match=cause):
        ForwardSelector(**settings).fit(make_subscribers(30)[0], labels)


@pytest.fixture
def fit_with_stubs(monkeypatch):
    """Fit with a ROC-AUC of 0.5 plus the features' `gains`, and with fixed p-values."""

    def fit_selector(
        gains, p_values=None, *, churner_count=250, score_of_all=0.5, importances=None, **settings
    ):
        n_features = len(gains)
        risks = SimpleNamespace(
            score=lambda masks: 0.5 + masks @ np.array(gains),
            predict=lambda masks: masks,
            compute_permutation_importances=lambda: np.array(importances or [0] * n_features),
            score_of_all=score_of_all,
            learner=SimpleNamespace(flexible=False),
        )
        screen = SimpleNamespace(
            compute_log_p_values=lambda _: np.log(p_values or [1] * n_features)
        )
        monkeypatch.setattr(forward, "OutOfFoldRisks", lambda *_: risks)
        monkeypatch.setattr(forward, "Screen", lambda *_: screen)
        X = np.random.default_rng(0).normal(size=(600, n_features))
        return ForwardSelector(**settings).fit(X, np.arange(600) < churner_count)

    return fit_selector


def test_each_step_adds_the_better_of_two_screened_candidates(fit_with_stubs):
    selector = fit_with_stubs([0.2, 0.05, 0.1, 0.004], [0.3, 0.1, 0.2, 0.4])
    assert selector.scores_.index.tolist() == ["x2", "x0", "x1", "x3"]
    assert selector.scores_.tolist() == pytest.approx([0.6, 0.8, 0.85, 0.854])
    assert selector.get_support(indices=True).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("first_gain", "settings", "step_count", "size"),
    [
        (0.2, {"score_of_all": 0.704}, 3, 1),
        (0.2, {"score_of_all": 0.706}, 5, 1),
        (0.2, {"keep": 0}, 3, 1),
        (0.2, {"keep": [0, 1]}, 4, 2),
        (0.0, {}, 2, 1),
        (0.2, {"n_features": 6}, 6, 6),
        (0.2, {"n_features": 6, "churner_count": 3}, 6, 6),
    ],
)
def test_search_stops_after_stalled_steps(first_gain, settings, step_count, size, fit_with_stubs):
    selector = fit_with_stubs([first_gain] + [0] * 7, **settings)
    assert (len(selector.scores_), selector.support_.sum()) == (step_count, size)


def test_permutation_importances_propose_candidates_after_a_stalled_step(fit_with_stubs):
    selector = fit_with_stubs([0.2, 0, 0, 0, 0, 0.1], importances=[0, 0, 0, 0, 0, 1])
    assert selector.scores_.index[:3].tolist() == ["x0", "x1", "x5"]


@pytest.mark.parametrize(
    ("p_values", "expected"),
    [
        ([0.9, 0.5, 0.7], ["x1"]),
        ([0.051, 0.001, 0.7], ["x1"]),
        ([0.049, 0.001, 0.7], ["x1", "x0"]),
        ([0.049, 0.001, 0.099], ["x1", "x0", "x2"]),
    ],
)
def test_few_churners_require_bonferroni_significance(p_values, expected, fit_with_stubs):
    selector = fit_with_stubs([0.001, 0, 0.002], p_values, churner_count=249)
    assert selector.scores_.index.tolist() == expected
    assert selector.support_.sum() == len(expected)


def test_few_churners_exclude_near_copies_of_selected_features():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 200))
    X = pd.DataFrame({"a": a, "copy": a, "b": b})
    assert set(ForwardSelector("logistic").fit(X, a + b > 0).transform(X)) == {"a", "b"}


def test_knn_candidates_come_from_a_wrapper(fit_with_stubs, monkeypatch):
    received = {}

    def make_wrapper(**settings):
        received.update(settings)
        return SimpleNamespace(fit=lambda *_: SimpleNamespace(support_=np.arange(4) == 3))

    monkeypatch.setattr(forward, "WrapperSelector", make_wrapper)
    expected = {"population": 4, "iterations": 2, "random_state": 7}
    selector = fit_with_stubs([0.1, 0, 0, 0.2], model="knn", **expected)
    assert selector.scores_.index[0] == "x3"
    assert received.items() >= (expected | {"n_jobs": 1, "progress": False}).items()


def test_tags_declare_binary_classification():
    assert sklearn.utils.get_tags(ForwardSelector()).classifier_tags.multi_class is False


def test_size_tolerance_is_inclusive():
    assert find_shortest_good_size(np.array([0.8 - forward.TOLERANCE, 0.8]), 1) == 1


def test_score_of_all_features_needs_no_search():
    X, y = make_subscribers(300)
    X, groups = infer_types(X), np.arange(300)[::-1] // 2
    expected = ForwardSelector("logistic", random_state=3).fit(X, y, groups).score_of_all_
    assert forward.score_all_features(X, y.to_numpy(), groups, "logistic", 3) == expected
