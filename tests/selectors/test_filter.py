from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from feature_names import select_by_filter
from pytest import approx
from sklearn.utils.estimator_checks import parametrize_with_checks
from weka_reference import BIGML, TABLES

from churnfs import FilterSelector
from churnfs.selectors import FILTERS


@pytest.mark.parametrize("method", ["fcbf", "hrlr-vs-lean", "mrmr"])
def test_duplicate_feature_is_dropped_and_independent_feature_kept(method):
    a, b, noise = np.random.default_rng(0).random((3, 2000)) < [[0.3], [0.2], [0.5]]
    X = pd.DataFrame({"noise": noise, "a": a, "copy": a, "b": b})
    assert select_by_filter(X, a | b, method)[:2] == ["a", "b"]
    assert method == "mrmr" or len(select_by_filter(X, a | b, method)) == 2


def test_distinct_discretisation_and_raw_memberships():
    expected = {
        f"total_{period}_{quantity}"
        for period in ("day", "eve", "night")
        for quantity in ("minutes", "charge")
    }
    assert (
        set(select_by_filter(*BIGML, "info-gain", discretise="distinct", n_features=6)) == expected
    )
    raw = FilterSelector(memberships="raw").fit(*BIGML)
    assert raw.scores_.to_numpy() == approx(raw.all_scores_.chi2.to_numpy() ** 2 / 3, rel=1e-3)


@pytest.mark.parametrize("method", FILTERS)
class TestEveryFilter:
    def test_selects_informative_bit(self, method, noisy_bits):
        assert select_by_filter(*noisy_bits, method)[0] == "x9"

    def test_is_invariant_to_column_order(self, method):
        X, y = TABLES["breast_cancer"]
        assert select_by_filter(X, y, method) == select_by_filter(X.iloc[:, ::-1], y, method)

    def test_excludes_identifier_constant_and_empty_columns(self, method, customers):
        X, y = customers
        X = X.assign(
            copy=X.usage, name=X.index.map("c{}".format), household=(X.index // 3).map("h{}".format)
        )
        selector = FilterSelector(method).fit(X, y)
        assert np.isfinite(selector.scores_).all() and selector.scores_.index.equals(X.columns)
        assert set(selector.ranking_[:2]) <= {"plan", "usage", "copy"}
        assert not {"name", "household", "constant", "empty"} & set(selector.transform(X))

    def test_is_invariant_to_category_names_and_row_order(self, method):
        X, y = BIGML
        renamed = X.assign(
            state=X.state.str[::-1],
            international_plan=X.international_plan.map({"yes": "a", "no": "b"}),
        )
        a, b = FilterSelector(method).fit(X, y), FilterSelector(method).fit(renamed[::-1], y[::-1])
        assert a.ranking_ == b.ranking_
        assert a.redundancy_ is None or a.redundancy_.to_numpy() == approx(
            b.redundancy_.to_numpy(), abs=1e-6
        )

    def test_invalid_input_raises_value_error(self, method, customers):
        X, y = customers
        for table, labels, n_features, message in [
            (X, ["left"] * len(X), None, "one class"),
            (X[["constant", "empty"]], y, None, "constant or empty"),
            (X, y, 10, "only 9 features"),
        ]:
            with pytest.raises(ValueError, match=message):
                FilterSelector(method, n_features=n_features).fit(table, labels)

    def test_uninformative_features_emit_warning(self, method, customers):
        with pytest.warns(UserWarning, match="No feature scores above"):
            assert select_by_filter(customers[0][["constant", "joined"]], customers[1], method) == [
                "joined"
            ]


@pytest.mark.filterwarnings("ignore:No feature scores above")
@parametrize_with_checks([FilterSelector(method) for method in FILTERS])
def test_estimator_checks(estimator, check):
    check(estimator)


def make_flag_table():
    """Return four flags in ascending order of relevance, and the labels."""
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.5
    flips = rng.random((400, 4)) < [0.5, 0.2, 0.17, 0.15]
    return pd.DataFrame(y[:, None] ^ flips, columns=list("abcd")), y


def compute_merit(selector, features):
    """Compute Eq. 2.14 in its printed form, from the means."""
    k = len(features)
    pairs = [selector.redundancy_.loc[a, b] for a, b in combinations(features, 2)] or [0]
    return k * selector.scores_[list(features)].mean() / np.sqrt(k + k * (k - 1) * np.mean(pairs))


@pytest.mark.parametrize("search", ["forward", "pso"])
def test_merits_and_selection_match_brute_force(search):
    X, y = make_flag_table()
    X = X[["b", "a", "d", "c"]]
    selector = FilterSelector(search=search).fit(X, y)
    subsets = [subset for size in range(1, 5) for subset in combinations(X, size)]
    best = max(subsets, key=lambda subset: compute_merit(selector, subset))
    assert tuple(selector.get_feature_names_out()) == best
    assert selector.merits_.index.tolist() == selector.ranking_
    expected = [compute_merit(selector, selector.ranking_[:size]) for size in range(1, 5)]
    assert selector.merits_.tolist() == approx(expected)


@pytest.mark.parametrize(
    ("method", "score"),
    [("mrmr", "info-gain"), ("fcbf", "su"), ("chi2", "chi2"), ("gain-ratio", "gain-ratio")],
)
def test_baseline_reports_its_own_score_and_no_merits(method, score):
    selector = FilterSelector(method).fit(*make_flag_table())
    assert selector.scores_.equals(selector.all_scores_[score])
    assert selector.merits_ is None and selector.redundancy_ is None


def test_threshold_is_exclusive():
    X, y = make_flag_table()
    scores = FilterSelector("chi2").fit(X, y).scores_.sort_values(ascending=False)
    assert select_by_filter(X, y, "chi2", threshold=scores.iloc[2]) == scores.index[:2].tolist()
    with pytest.warns(UserWarning, match="No feature scores above") as caught:
        selector = FilterSelector("chi2", threshold=scores.iloc[0]).fit(X, y)
    assert selector.get_feature_names_out().tolist() == [scores.index[0]]
    assert caught[0].filename == __file__


@pytest.mark.parametrize("n_features", [1, 4])
def test_n_features_accepts_its_bounds(n_features):
    assert len(select_by_filter(*make_flag_table(), n_features=n_features)) == n_features


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "relief"}, "Unknown method"),
        ({"discretise": "equal"}, "Unknown discretise"),
        ({"memberships": "fuzzy"}, "Unknown memberships"),
        ({"search": "ga"}, "Unknown search"),
        ({"method": "chi2", "search": "pso"}, "apply to method='hrlr-vs' alone"),
        ({"method": "hrlr-vs-lean", "memberships": "raw"}, "apply to method='hrlr-vs' alone"),
        ({"method": "mrmr", "threshold": 0.1}, "threshold applies to"),
        ({"n_features": 0}, "must be >= 1"),
        ({"n_features": 2, "search": "pso"}, "cannot be combined"),
        ({"method": "chi2", "n_features": 2, "threshold": 0.1}, "cannot be combined"),
    ],
)
def test_invalid_settings_raise_value_error(settings, message):
    with pytest.raises(ValueError, match=message):
        FilterSelector(**settings).fit(*make_flag_table())
