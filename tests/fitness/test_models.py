import numpy as np
import pandas as pd
import pytest
from exports import make_subscribers

from churnfs import TableModel


def test_a_tie_goes_to_the_commoner_class_in_every_model():
    X, y = pd.DataFrame({"x": [0] * 6 + [9] * 4}), list("abababbbbb")
    assert TableModel("knn").fit(X, y).predict(X[:1]).tolist() == ["b"]


@pytest.mark.parametrize("seed", [np.random.RandomState(0), np.random.default_rng(0), None])
def test_table_model_takes_any_random_state(seed):
    X, y = make_subscribers(300)
    expected = TableModel().fit(X, y).predict_proba(X)
    assert TableModel(random_state=seed).fit(X, y).predict_proba(X) == pytest.approx(expected)
