import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from churnfs import WrapperSelector
from churnfs.fitness.estimator import EstimatorFitness


def test_estimator_is_scored_by_cross_validation():
    rng = np.random.default_rng(0)
    X, folds = rng.normal(size=(200, 3)), StratifiedKFold(4)
    y = X[:, 1] + rng.normal(size=200) / 3 > 0
    selector = WrapperSelector(
        estimator=LogisticRegression(), scoring="neg_log_loss", cv=folds
    ).fit(X, y)
    kept = scale(X)[:, selector.support_]
    score = cross_val_score(LogisticRegression(), kept, y, scoring="neg_log_loss", cv=folds).mean()
    assert selector.support_[1]
    assert selector.fitness_ == pytest.approx(0.99 * (1 - score) + 0.01 * selector.support_.mean())


def test_unseeded_estimator_is_deterministic_on_raw_table(customers):
    forest = RandomForestClassifier(3)
    fits = [WrapperSelector(estimator=forest, cv=2, max_features=2).fit(*customers) for _ in "ab"]
    assert fits[0].fitness_ == fits[1].fitness_ and forest.random_state is None
    assert fits[0].get_feature_names_out().tolist() == ["plan", "usage"]


def test_successive_halving_returns_exact_best_fitness_with_fewer_fits(noisy_bits, monkeypatch):
    fitness, _ = WrapperSelector(estimator=LogisticRegression()).problem(*noisy_bits)
    masks = np.eye(10, dtype=bool)[2:]
    exact = fitness(masks)
    fits, fit = [], LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", lambda *args: fits.append(1) or fit(*args))
    halving_costs = fitness.race(masks)
    assert len(fits) == 8 + 4 + 2 + 1 + 1
    assert halving_costs.argmin() == exact.argmin() and halving_costs.min() == pytest.approx(
        exact.min()
    )
    assert halving_costs == pytest.approx(exact, abs=0.1)


def test_estimator_fitness_worked_example():
    X, y = np.array([[0, 1], [1, 0], [8, 1], [9, 0]]), [0, 0, 1, 1]
    fitness = EstimatorFitness(DecisionTreeClassifier(), X, np.arange(2), y, "accuracy", cv=2)
    assert fitness([True, False]) == pytest.approx(0.005)
