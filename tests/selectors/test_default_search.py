import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from churnfs import WrapperSelector, load_dataset
from churnfs.fitness import EstimatorFitness


def make_table(n_rows, n_features):
    return np.random.default_rng(0).normal(size=(n_rows, n_features))


def test_default_stops_early_and_max_evaluations_continues():
    X, y = load_dataset("bigml")
    default = WrapperSelector().fit(X[:1000], y[:1000])
    longer = WrapperSelector(max_evaluations=200).fit(X[:1000], y[:1000])
    assert default.outcome_ == "converged" and default.n_evaluations_ < 100
    assert longer.n_evaluations_ == 200 and longer.fitness_ <= default.fitness_


def test_wide_table_can_keep_many_weak_features():
    X, y = make_table(80, 2000), np.arange(80) % 2
    X[:, -100:] += 0.7 * y[:, None]
    support = WrapperSelector(keep=[0]).fit(X, y).support_
    assert support[0] and support[-100:].sum() > 10 and support[-100:].sum() > support.sum() / 2


def test_interacting_pair_is_found():
    X = make_table(1000, 15)
    selector = WrapperSelector().fit(X, X[:, 4] * X[:, 11] > 0)
    assert selector.get_support(indices=True).tolist() == [4, 11]


@pytest.mark.parametrize("index", [0, 39])
def test_forward_with_a_small_budget_is_independent_of_column_order(index):
    X = make_table(200, 40)
    selector = WrapperSelector("forward", max_evaluations=5).fit(X, X[:, index] > 0)
    assert selector.get_support(indices=True).tolist() == [index]


@pytest.mark.parametrize(("max_evaluations", "expected"), [(None, True), (20, False)])
def test_estimator_folds_are_raced_only_without_a_budget(max_evaluations, expected, monkeypatch):
    raced = []

    def record_race(fitness, masks):
        raced.append(masks)
        return fitness(masks)

    monkeypatch.setattr(EstimatorFitness, "race", record_race)
    X = make_table(60, 8)
    selector = WrapperSelector(
        estimator=LogisticRegression(), cv=2, iterations=3, max_evaluations=max_evaluations
    )
    selector.fit(X, X[:, 0] > 0)
    assert bool(raced) == expected
