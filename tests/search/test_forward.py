import numpy as np
from sklearn.naive_bayes import GaussianNB

from churnfs import WrapperSelector, load_dataset
from churnfs.search import Subsets, minimise


def test_forward_selection_stops_when_cost_stops_decreasing():
    target = np.isin(np.arange(12), [4, 7])
    result = minimise(lambda masks: (masks != target).mean(axis=1), Subsets(12), "forward")
    assert np.flatnonzero(result.best).tolist() == [4, 7] and result.evaluations == 12 + 11 + 10


def test_forward_selection_agrees_with_scikit_learn():
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.model_selection import KFold

    X, y = load_dataset("bigml")
    X, y = X.select_dtypes("number")[:600], y[:600]
    shared = {"scoring": "roc_auc", "cv": KFold(3)}
    expected = SequentialFeatureSelector(GaussianNB(), n_features_to_select=3, **shared).fit(X, y)
    actual = WrapperSelector("forward", estimator=GaussianNB(), max_features=3, **shared)
    assert (
        actual.set_params(size_weight=0).fit(X, y).support_.tolist() == expected.support_.tolist()
    )
