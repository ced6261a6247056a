import numpy as np
import pandas as pd
import pytest
from feature_names import select_by_filter
from sklearn.metrics import mutual_info_score
from weka_reference import TABLES, WEKA

from churnfs.filters import ScoredTable
from churnfs.filters.baselines import rank_by_score


@pytest.mark.parametrize(
    ("method", "key"),
    [("info-gain", "info_gain"), ("gain-ratio", "gain_ratio"), ("chi2", "chi_squared")],
)
def test_rankings_match_weka_scores(method, key):
    X, y = TABLES["breast_cancer"]
    scores = pd.Series(WEKA["breast_cancer"][key], X.columns).sort_values(ascending=False)
    assert select_by_filter(X, y, method) == scores.index[scores > 0].tolist()
    assert select_by_filter(X, y, method, n_features=4) == scores.index[:4].tolist()
    assert (
        select_by_filter(X, y, method, threshold=scores.iloc[5:7].mean())
        == scores.index[:6].tolist()
    )


def test_mrmr_matches_reference_implementation():
    X, y = TABLES["wine"]
    codes, selected = dict(zip(X, ScoredTable(X, y).codes, strict=True)), []

    def compute_margin(name):
        shared = [mutual_info_score(codes[name], codes[other]) for other in selected]
        return mutual_info_score(codes[name], y) - np.mean(shared or [0])

    for _ in range(8):
        selected.append(max((name for name in X if name not in selected), key=compute_margin))
    assert select_by_filter(X, y, "mrmr", n_features=8) == selected


def test_rank_by_score_counts_positive_scores():
    assert rank_by_score(np.array([0.1, 0.0, 0.3])) == ([2, 0, 1], 2)
