import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from synthetic_tables import make_signal_table

from churnfs import NeighbourClassifier, WrapperSelector
from churnfs.selectors.rows import (
    Rows,
    drop_copied_rows,
    is_out_of_proportion,
    resolve_folds,
    sample_rows,
)

ONE_NN_SETTINGS = {"estimator": KNeighborsClassifier(1), "max_features": 2}


def make_panel_table(n=300, months=6):
    """Return X, y and customer indices. Jitter keeps a customer's rows from being copies."""
    X, y = make_signal_table(n)
    customers = np.repeat(np.arange(n), months)
    jitter = np.random.default_rng(1).normal(0, 0.001, (n * months, 4))
    return X.iloc[customers] + jitter, y[customers], customers


def test_table_above_max_rows_is_sampled(customers):
    sampled, exact = (
        WrapperSelector(max_rows=max_rows).fit(*customers) for max_rows in (300, None)
    )
    assert (sampled.sampled_, sampled.n_rows_scored_) == (True, 300)
    assert (exact.sampled_, exact.n_rows_scored_) == (False, 600)
    assert (
        WrapperSelector(max_rows=300).problem(*customers)[0](sampled.support_) == sampled.fitness_
    )


@pytest.mark.parametrize("settings", [{}, ONE_NN_SETTINGS])
@pytest.mark.parametrize("duplication", ["six times", "oversampled"])
def test_copied_rows_do_not_change_result(duplication, settings):
    X, y = make_signal_table(400)
    extra = np.tile(np.arange(400), 5)
    if duplication == "oversampled":
        extra = np.random.default_rng(0).choice(np.flatnonzero(y), 300)
    rows = np.append(np.arange(400), extra)
    original = WrapperSelector(**settings).fit(X, y)
    copied = WrapperSelector(**settings).fit(X.iloc[rows], y[rows])
    assert copied.support_[0] and (copied.fitness_, copied.n_rows_scored_) == (
        original.fitness_,
        400,
    )
    kept = WrapperSelector(drop_copies=False, **settings).fit(X.iloc[rows], y[rows])
    assert kept.best_score_ > original.best_score_ + 0.15


@pytest.mark.parametrize("settings", [{}, ONE_NN_SETTINGS, ONE_NN_SETTINGS | {"cv": GroupKFold(3)}])
def test_groups_prevent_leakage_within_customer(settings):
    X, y, customers = make_panel_table()
    names = [f"C{number}" for number in customers]
    pipeline = make_pipeline(WrapperSelector(**settings), NeighbourClassifier())
    selector = pipeline.fit(X, y, wrapperselector__groups=names)[0]
    assert selector.support_[0] and selector.best_score_ < 0.7
    assert WrapperSelector(**ONE_NN_SETTINGS).fit(X, y).best_score_ > 0.95


def test_groups_are_routed_as_metadata():
    X, y, customers = make_panel_table()
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(WrapperSelector(), NeighbourClassifier())
        assert pipeline.fit(X, y, groups=customers)[0].best_score_ < 0.7


def test_explicit_folds_index_rows_before_deduplication():
    X, y = make_signal_table(200)
    rows = np.repeat(np.arange(200), 2)
    doubled = WrapperSelector(cv=[(np.arange(300), np.arange(300, 400))], **ONE_NN_SETTINGS)
    single = WrapperSelector(cv=[(np.arange(150), np.arange(150, 200))], **ONE_NN_SETTINGS)
    assert doubled.fit(X.iloc[rows], y[rows]).fitness_ == single.fit(X, y).fitness_


@pytest.mark.parametrize(
    ("settings", "groups", "message"),
    [
        ({"cv": 3}, None, "cv needs an estimator"),
        ({}, [0] * 97 + [1] * 3, "5 rows outside each group; one has 3"),
        ({}, [0] * 99, "inconsistent"),
        (ONE_NN_SETTINGS | {"cv": KFold(3)}, [0, 1] * 50, "both sides"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_invalid_cv_or_groups_raise_value_error(settings, groups, message):
    with pytest.raises(ValueError, match=message):
        WrapperSelector(**settings).fit(*make_signal_table(100), groups=groups)


@pytest.mark.parametrize("seed", range(2))
def test_sample_keeps_rare_class_and_scores_at_original_class_rate(seed):
    rng = np.random.default_rng(seed)
    X, new = rng.normal(size=(2, 50_000, 7))
    y, y_new = (
        (risk := rows[:, :3].sum(axis=1) + rng.logistic(size=len(rows))) > np.quantile(risk, 0.996)
        for rows in (X, new)
    )
    selector = WrapperSelector(max_rows=2500).fit(X, y)
    assert selector.support_[:3].all() and selector.n_rows_scored_ == 2500
    model = NeighbourClassifier().fit(selector.transform(X), y)
    on_new_rows = average_precision_score(y_new, model.predict_proba(selector.transform(new))[:, 1])
    assert 0.5 < selector.best_score_ / on_new_rows < 2


def make_rows(class_sizes):
    labels = np.repeat(np.arange(len(class_sizes)), class_sizes)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(len(labels), 3)))
    return Rows(frame, np.arange(len(class_sizes)), labels, None, np.arange(len(labels)))


def test_take_indexes_every_row_attribute():
    frame, labels = pd.DataFrame({"x": [4, 5, 6]}), np.array([0, 0, 1])
    table = Rows(frame, np.array(["no", "yes"]), labels, np.array([7, 8, 9]), np.array([0, 3, 5]))
    rows = table.take(np.array([1, 2]))
    np.testing.assert_equal(
        [rows.frame.x.to_numpy(), rows.y, rows.groups, rows.positions],
        [[5, 6], ["no", "yes"], [8, 9], [3, 5]],
    )


@pytest.mark.parametrize(("copy_count", "expected"), [(1, 1150), (2, 1148)])
def test_copies_are_dropped_from_one_percent_of_a_class(copy_count, expected):
    table = make_rows([1000, 150])
    table.frame.iloc[-copy_count:] = table.frame.iloc[1000]
    assert len(drop_copied_rows(table)) == expected


@pytest.mark.parametrize(
    ("class_sizes", "k", "expected"),
    [([980, 20], 5, [90, 10]), ([980, 20], 12, [87, 13]), ([960, 20, 20], 1, [88, 6, 6])],
)
def test_sample_reserves_rows_for_rare_classes(class_sizes, k, expected):
    sample = sample_rows(make_rows(class_sizes), 100, k, np.random.default_rng(0))
    assert np.bincount(sample.labels).tolist() == expected


@pytest.mark.parametrize(("rare_count", "expected"), [(100, False), (105, False), (106, True)])
def test_sample_is_out_of_proportion_above_five_percent_excess(rare_count, expected):
    sample = make_rows([400 - rare_count, rare_count])
    assert is_out_of_proportion(sample, make_rows([600, 200])) is expected


@pytest.mark.parametrize(
    ("cv", "splitter"),
    [
        (None, StratifiedKFold(5, shuffle=True, random_state=7)),
        (3, StratifiedKFold(3, shuffle=True, random_state=7)),
        (KFold(4), KFold(4)),
    ],
)
def test_resolved_folds_match_scikit_learn(cv, splitter):
    rows = make_rows([20, 10])
    np.testing.assert_equal(resolve_folds(cv, rows, 7), list(splitter.split(rows.frame, rows.y)))


def test_predefined_split_indexes_the_original_table():
    rows = make_rows([3, 3]).take(np.array([0, 2, 3, 5]))
    folds = resolve_folds(PredefinedSplit([-1, 0, 0, -1, -1, 0]), rows, 0)
    np.testing.assert_equal(folds, [([0, 2], [1, 3])])


def test_oversampled_rare_class_is_rescored_on_all_rows():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = X.sum(axis=1) > 2.5
    sampled, exact = (
        WrapperSelector("exhaustive", keep=0, max_features=1, max_rows=max_rows).fit(X, y)
        for max_rows in (200, None)
    )
    assert sampled.best_score_ == pytest.approx(exact.best_score_)
    assert sampled.fitness_ != pytest.approx(exact.fitness_)


def test_proportional_sample_is_not_rescored():
    X, y = np.random.default_rng(0).normal(size=(400, 1)), np.arange(400) % 2
    selector = WrapperSelector("exhaustive", max_rows=100).fit(X, y)
    assert selector.fitness_ == pytest.approx(0.99 * (1 - selector.best_score_) + 0.01)
