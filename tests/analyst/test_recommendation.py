from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from exports import CAUSES, make_dirty_export, make_monthly_rows, make_subscribers
from pytest import approx
from sklearn.metrics import roc_auc_score

from churnfs import ForwardSelector, TableModel, recommend
from churnfs.tables import schema


def get_roc_auc(recommendation):
    return recommendation.evaluation.scores.loc["selected", "roc_auc"]


@pytest.mark.parametrize("model", ["boosting", "logistic", "knn"])
def test_the_causes_are_found_and_the_noise_left_out(model):
    X, y = make_subscribers(2500, signal=1.5)
    recommendation = recommend(X, y, model=model, iterations=2)
    assert set(recommendation.selected) == set(CAUSES) and recommendation.alternative is None
    contributions = recommendation.contributions()
    assert 0.5 + contributions.adds.sum() == approx(contributions.roc_auc.iloc[-1])


@pytest.mark.parametrize("seed", range(2))
def test_with_few_churners_a_feature_must_be_significant(seed):
    X, y = make_subscribers(6000, seed, base=-4.8)
    X["charge, roughly"] = X.charge + np.random.default_rng(0).normal(0, 4, 6000)
    recommendation = recommend(X, y)
    assert y.sum() < 120 and len(recommendation.splits) == 15
    assert {name.split(",")[0] for name in recommendation.selected} == set(CAUSES)
    assert len(recommendation.selected) == 4 and get_roc_auc(recommendation).value < 0.85


@pytest.mark.parametrize("with_identifier", [True, False])
def test_repeated_customers_without_signal_give_none(with_identifier):
    X, y, customers = make_monthly_rows(signal=0)
    recommendation = recommend(X.assign(who=customers) if with_identifier else X, y)
    assert recommendation.selected == [] and get_roc_auc(recommendation).value < 0.56


def test_a_dominant_feature_is_named_and_the_list_given_without_it():
    X, y = make_subscribers(5000, signal=0.4)
    X["sampled"] = y ^ (np.random.default_rng(1).random(5000) < 0.15)
    X["sampled too"] = np.where(X.sampled, "a", "b")
    recommendation = recommend(X, y)
    assert set(recommendation.dominant) == {"sampled", "sampled too"}
    without = recommendation.alternative
    assert set(without.selected) <= set(X.columns[:6]) and len(without.selected) >= 3
    assert get_roc_auc(without).value < 0.7 < 0.82 < get_roc_auc(recommendation).value


def test_selection_is_independent_of_the_test_rows():
    X, y, _ = make_dirty_export(4000)
    before = recommend(X, y)
    [(_, test)] = before.splits
    X.loc[test, "usage"] *= -50
    after = recommend(X, y)
    assert after.selection.curve.equals(before.selection.curve)
    assert (
        after.other_lists == before.other_lists
        and get_roc_auc(after).value < get_roc_auc(before).low
    )


def test_keep_and_size():
    X, y = make_subscribers(1500)
    assert recommend(X, y, keep="age", size=3).selection.selected[0] == "age"
    assert len(recommend(X, y, size=5).selected) == 5
    assert recommend(X, y, keep=list(X)).selected == list(X)


def test_labels_may_be_words_or_dates_of_leaving():
    X, y = make_subscribers(1200)
    dates = pd.Series(pd.Timestamp("2024-05-01"), y.index).where(y == 1)
    for labels in dates, y.map({0: "stayed", 1: "gone"}):
        assert recommend(X[["calls"]], labels).y.tolist() == y.tolist()


def test_nogueiras_index_worked_example():
    recommendation = recommend(*make_subscribers(1200), drop=["age", "income"])
    a, b, c, _ = CAUSES
    assert replace(recommendation, other_lists=[[a, b]] * 3).stability() == 1
    # Two features have sample variance 1/3; random pairs of four have variance 1/4.
    assert replace(recommendation, other_lists=[[a, b], [a, b], [a, c]]).stability() == approx(
        1 / 3
    )


def test_each_fold_is_scored_with_the_list_selected_on_its_own_training_rows():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(600, 150))).add_prefix("x"), np.arange(600) % 2
    result = recommend(X, y, model="logistic", size=8)
    risks = np.empty(600)
    for (train, test), features in zip(result.splits, result.other_lists, strict=True):
        selector = ForwardSelector("logistic", n_features=8).fit(X.iloc[train], y[train])
        assert set(features) == set(selector.get_feature_names_out())
        model = TableModel("logistic").fit(X[features].iloc[train], y[train])
        risks[test] = model.predict_proba(X[features].iloc[test])[:, 1]
    assert get_roc_auc(result).value == approx(roc_auc_score(y, risks), abs=1e-4)
    assert result.selected == []  # the list selected on all rows would score about 0.6 on noise


def test_types_are_inferred_once(monkeypatch):
    inferred, infer = [], schema.infer_column_type
    monkeypatch.setattr(schema, "infer_column_type", lambda c: inferred.append(c.name) or infer(c))
    recommend(*make_subscribers(1200), model="logistic")
    assert inferred == ["contract"]
