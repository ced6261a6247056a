import os
import pickle
import subprocess
import sys
from contextlib import nullcontext
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from feature_names import select_by_wrapper
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from churnfs import NeighbourClassifier, WrapperSelector, load_dataset
from churnfs.fitness import SubsetFitness
from churnfs.selectors import WRAPPERS
from churnfs.selectors.wrapper import clone_with_seed


@parametrize_with_checks([WrapperSelector(iterations=3), WrapperSelector("aco-rsa", iterations=3)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", WRAPPERS)
@pytest.mark.parametrize("scoring", ["accuracy", WrapperSelector().scoring])
def test_every_method_selects_informative_bit_and_reports_its_fitness(method, scoring, noisy_bits):
    selector = WrapperSelector(method, scoring=scoring).fit(*noisy_bits)
    assert selector.support_[-1]
    assert selector.problem(*noisy_bits)[0](selector.support_) == selector.fitness_


def test_transform_returns_original_columns(customers):
    X, y = customers
    selector = WrapperSelector().fit(X, y)
    pd.testing.assert_frame_equal(selector.transform(X), X[["plan", "usage"]])
    new_rows = X.head(3).assign(plan=["brand new", None, "plus"])
    pd.testing.assert_frame_equal(selector.transform(new_rows), new_rows[["plan", "usage"]])
    with pytest.raises(ValueError, match="feature names"):
        selector.transform(X.iloc[:, ::-1])


def test_fitness_is_invariant_to_category_names_and_row_order(customers):
    X, y = customers
    renamed = X.assign(plan=X.plan.map({"basic": "z", "plus": "a", "max": "m"}))[::-1]
    costs = [
        WrapperSelector("exhaustive", scoring="average_precision")
        .fit(table, labels)
        .landscape_.costs
        for table, labels in [
            (X, y),
            (renamed, y[::-1] == "left"),
            (X, (y == "left").map({True: 9, False: 12})),
        ]
    ]
    assert (costs[0] == costs[1]).all() and (costs[0] == costs[2]).all()


def test_identifier_does_not_leak_label(customers):
    X, y = customers
    fitness, _ = WrapperSelector(scoring="accuracy").problem(
        X.index.map("c{}".format).to_frame(), y
    )
    assert fitness([True]) == pytest.approx(0.99 * (y == "left").mean() + 0.01)


@pytest.mark.parametrize("method", ["auto", "aco-rsa"])
@pytest.mark.parametrize("seed", range(3))
def test_default_scoring_selects_signal_at_three_percent_churn(method, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(4000, 12))
    risk = X[:, [2, 5, 9]].sum(axis=1) + rng.logistic(size=4000) * 0.7
    assert {"x2", "x5", "x9"} <= set(
        select_by_wrapper(X, risk > np.quantile(risk, 0.97), method=method)
    )


def test_aco_rsa_outperforms_all_columns_on_bigml():
    X, y = load_dataset("bigml")
    accuracies = []
    for seed in range(20):
        train, test, y_train, y_test = train_test_split(
            X, y, test_size=0.5, stratify=y, random_state=seed
        )
        selector = WrapperSelector("aco-rsa", scoring="accuracy", random_state=seed)
        models = make_pipeline(selector, NeighbourClassifier()), NeighbourClassifier()
        accuracies.append([model.fit(train, y_train).score(test, y_test) for model in models])
    selected, baseline = np.mean(accuracies, axis=0)
    assert selected >= 0.90 > baseline


@pytest.mark.parametrize("method", ["auto", "aco-rsa", "exhaustive"])
def test_keep_and_max_features(method, customers):
    assert select_by_wrapper(*customers, method=method, keep=["region"], max_features=2) == [
        "region",
        "plan",
    ]
    assert select_by_wrapper(*customers, method=method, keep=[0, "age"], max_features=2) == [
        "region",
        "age",
    ]
    assert select_by_wrapper(*customers, method=method, keep="constant") == [
        "plan",
        "usage",
        "constant",
    ]


def test_first_of_duplicate_columns_is_selected(customers):
    X, y = customers
    assert select_by_wrapper(X[["plan", "usage"]].assign(copy=X.plan), y, max_features=2) == [
        "plan",
        "usage",
    ]


def test_custom_scorer_receives_original_labels(customers):
    custom = WrapperSelector(scoring=make_scorer(recall_score, pos_label="left"), max_features=2)
    named = WrapperSelector(scoring="recall", max_features=2)
    assert custom.fit(*customers).fitness_ == named.fit(*customers).fitness_ < 0.2


def test_pipeline_cross_validates_and_pickles(customers):
    X, y = customers
    pipeline = make_pipeline(WrapperSelector("pso", iterations=5), NeighbourClassifier())
    assert cross_val_score(pipeline, X, y, cv=3).mean() > 0.9
    restored = pickle.loads(pickle.dumps(pipeline.fit(X, y)))
    assert (restored.predict(X) == pipeline.predict(X)).all()


def test_thread_exception_propagates_to_caller(customers):
    with pytest.raises(ZeroDivisionError):
        WrapperSelector(scoring=lambda *_: 1 / 0, n_jobs=2).fit(*customers)


def test_auto_is_exhaustive_when_budget_covers_all_subsets(customers):
    covered, truncated = (
        WrapperSelector(population=n, iterations=0).fit(*customers) for n in (127, 126)
    )
    assert covered.n_evaluations_ == len(covered.landscape_.to_frame()) == 127
    assert truncated.n_evaluations_ <= 126 and truncated.landscape_ is None


def test_auto_with_estimator_finds_interacting_features():
    bits = np.random.default_rng(0).integers(0, 2, (400, 8))
    tree = DecisionTreeClassifier()
    assert select_by_wrapper(bits, bits[:, 2] ^ bits[:, 5], estimator=tree) == ["x2", "x5"]


def test_progress_setting_controls_progress_bar(customers, capsys):
    for show in (True, False):
        WrapperSelector("pso", iterations=2, progress=show).fit(*customers)
        assert ("pso" in capsys.readouterr().err) == show


@pytest.mark.parametrize(
    ("transform", "settings", "message"),
    [
        (lambda X: X[["constant", "empty"]], {}, "constant or empty"),
        (lambda X: X.assign(usage=np.inf), {}, "'usage' holds an infinity"),
        (lambda X: X[["age", "age"]], {}, "repeat"),
        (lambda X: X, {"max_features": 10}, "only 9 features"),
        (lambda X: X, {"keep": ["Usage "]}, "Did you mean 'usage'"),
        (lambda X: X, {"keep": [0, 1], "max_features": 1}, "keep names 2"),
        (lambda X: X, {"k": 600}, "600 neighbours"),
        (lambda X: X, {"scoring": "auc"}, "auc"),
    ],
)
def test_invalid_input_raises_value_error(transform, settings, message, customers):
    with pytest.raises(ValueError, match=message):
        WrapperSelector(**settings).fit(transform(customers[0]), customers[1])


def test_result_is_independent_of_threads_cpu_and_hash_seed(tmp_path):
    program = """
import sys, churnfs
X, y = churnfs.load_dataset("telco")
for method in ("auto", "aco-rsa"):
    fit = churnfs.WrapperSelector(method, iterations=12, n_jobs=int(sys.argv[1]))
    fit.fit(X[:900], y[:900])
    print(fit.support_, fit.history_.best_fitness.tolist(), fit.n_evaluations_)
"""
    generic = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", program, threads], env=os.environ | variables
        )
        for threads, variables in [
            ("1", {"PYTHONHASHSEED": "1"}),
            ("2", {"PYTHONHASHSEED": "2"} | generic),
        ]
    ]
    assert outputs[0] == outputs[1] and b"True" in outputs[0]


@pytest.mark.parametrize("method", ["pso", "exhaustive"])
def test_best_score_is_leave_one_out_score_of_selected_columns(method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4))
    y = X[:, 0] + rng.normal(size=200) > 0
    selector = WrapperSelector(method, scoring="accuracy", iterations=2, size_weight=0.2).fit(X, y)
    selected = StandardScaler().fit_transform(selector.transform(X))
    assert selector.best_score_ == pytest.approx(
        KNeighborsClassifier().fit(selected, y).score(None, y)
    )


def test_exhaustive_search_reports_its_trace_and_history(noisy_bits):
    X, y = noisy_bits
    selector = WrapperSelector("exhaustive", max_evaluations=7).fit(X[:, -3:], y)
    costs = selector.landscape_.costs
    assert selector.trace_.tolist() == [min(costs[:count]) for count in range(1, 8)]
    assert (selector.n_evaluations_, selector.outcome_) == (7, "scored every subset")
    assert selector.history_.best_fitness.tolist() == [selector.fitness_] == [min(costs)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "annealing"}, "annealing"),
        ({"population": 0}, "population == 0, must be >= 1"),
        ({"iterations": -1}, "iterations == -1, must be >= 0"),
        ({"max_evaluations": 0}, "max_evaluations == 0, must be >= 1"),
        ({"max_rows": 1}, "max_rows == 1, must be >= 2"),
        ({"k": 0}, "k == 0, must be >= 1"),
        ({"max_evaluations": 1022}, "more than 1,022 evaluations"),
        ({"settings": {"switch": "printed"}}, "takes no settings"),
    ],
)
def test_invalid_search_settings_raise_value_error(settings, message, noisy_bits):
    with pytest.raises(ValueError, match=message):
        WrapperSelector(**{"method": "exhaustive"} | settings).fit(*noisy_bits)


def test_max_evaluations_replaces_iterations(noisy_bits):
    selector = WrapperSelector("pso", population=4, iterations=1, max_evaluations=30)
    assert selector.fit(*noisy_bits).n_evaluations_ == 30
    assert selector.landscape_ is None


def test_clone_with_seed_sets_only_unset_random_states():
    original = make_pipeline(BaggingClassifier(DecisionTreeClassifier(), random_state=3))
    seeded = clone_with_seed(original, 7)[0]
    assert (seeded.random_state, seeded.estimator.random_state, seeded.n_jobs) == (3, 7, None)
    assert original[0].estimator.random_state is None


@pytest.mark.parametrize("progress", [True, False])
def test_compilation_is_announced_only_with_progress(progress, noisy_bits, monkeypatch):
    announce_compiling = Mock(side_effect=nullcontext)
    monkeypatch.setattr(SubsetFitness, "announce_compiling", announce_compiling)
    WrapperSelector("pso", iterations=0, progress=progress).fit(*noisy_bits)
    assert announce_compiling.called == progress
