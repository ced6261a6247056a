import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from churnfs import NeighbourClassifier
from churnfs.fitness.models import NearestNeighbours


def test_classifier_matches_sklearn_on_standardised_rows():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(700, 4)) * [1, 10, 100, 0.1], rng.choice(["a", "b", "c"], 700)
    X[-5:] = X[:5]
    Z = (X - X[:200].mean(axis=0)) / X[:200].std(axis=0)
    expected = KNeighborsClassifier().fit(Z[:200], y[:200]).predict_proba(Z[200:])
    assert (NeighbourClassifier().fit(X[:200], y[:200]).predict_proba(X[200:]) == expected).all()


def test_tied_vote_predicts_more_frequent_class():
    model = NeighbourClassifier(2).fit(pd.DataFrame({"x": [0, 2, 50]}), ["a", "z", "z"])
    assert model.predict(pd.DataFrame({"x": [0.1]})).tolist() == ["z"]


@parametrize_with_checks([NeighbourClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_equidistant_neighbours_share_one_vote():
    model = NearestNeighbours(np.zeros(1), k=1).fit(np.array([[0.0], [4]]), np.array([0, 1]))
    assert model.predict_proba(np.array([[2.0]])).tolist() == [[0.5, 0.5]]
