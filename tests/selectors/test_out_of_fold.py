import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from churnfs.selectors.out_of_fold import OutOfFoldRisks


def test_risks_match_cross_val_predict():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(200, 2)))
    y = (X[0] + rng.normal(size=200) > 0).to_numpy(int)
    risks = OutOfFoldRisks(X, y, np.arange(200), "logistic", 7, None)
    folds = StratifiedKFold(3, shuffle=True, random_state=7)
    standardised = (X - X.mean()) / X.std(ddof=0)
    first, both = (
        cross_val_predict(LogisticRegression(), table, y, cv=folds, method="predict_proba")[:, 1]
        for table in (standardised[[0]], standardised)
    )
    mask = np.array([[True, False]])
    assert risks.predict(mask)[0] == approx(first, abs=1e-3)
    assert risks.score(mask) == approx([roc_auc_score(y, first)], abs=1e-3)
    assert risks.score_of_all == approx(roc_auc_score(y, both), abs=1e-3)
    assert risks.learner.flexible


@pytest.mark.parametrize("has_interaction", [False, True])
def test_boosting_is_flexible_only_if_that_scores_higher(has_interaction):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(900, 3)))
    logits = 4 * X[0] * X[1] if has_interaction else X.sum(axis=1)
    y = (logits + rng.logistic(size=900) > 0).to_numpy(int)
    risks = OutOfFoldRisks(X, y, np.arange(900), "boosting", 0, None)
    assert risks.learner.flexible == has_interaction
    assert risks.score(risks.all_features) == approx([risks.score_of_all])


def test_permutation_importance_is_the_increase_in_squared_error():
    # `plan` determines the probability, 0.1 or 0.9. The squared error is 0.09, and 0.41 once
    # `plan` is shuffled.
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"noise": rng.normal(size=6000), "plan": rng.choice(list("abcd"), 6000)})
    y = (X.plan.isin(["a", "c"]) ^ (rng.random(6000) < 0.1)).to_numpy(int)
    risks = OutOfFoldRisks(X, y, np.arange(6000), "logistic", 0, None)
    assert risks.compute_permutation_importances() == approx([0, 0.32], abs=0.03)
