import numpy as np
import pytest
from pytest import approx
from weka_reference import TABLES, WEKA

from churnfs import filters
from churnfs.filters import ScoredTable


@pytest.mark.parametrize("name", WEKA)
def test_cuts_scores_and_merit_match_weka(name):
    (X, y), weka = TABLES[name], WEKA[name]
    for column, cuts in zip(X, weka["cuts_better_encoding"], strict=True):
        if cuts is not None:
            assert filters.mdl_cuts(X[column].to_numpy(), y.to_numpy()) == approx(cuts, abs=1e-8)
    table = ScoredTable(X, y)
    score_keys = ["info_gain", "gain_ratio", "chi_squared", "symmetrical_uncertainty"]
    assert approx(np.array([weka[s] for s in score_keys]), abs=1e-8) == table.scores.to_numpy().T
    indices = range(X.shape[1])
    pairs = np.array(
        [
            [table.between(a, b, filters.compute_symmetrical_uncertainty) for a in indices]
            for b in indices
        ]
    )
    for search in ("cfs_best_first_default", "cfs_best_first_L"):
        merit = filters.merit(
            np.isin(indices, weka[search]["selected"]), table.scores.su.to_numpy(), pairs
        )
        assert merit == approx(weka[search]["merit_of_selected"], abs=1e-8)
