import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from feature_names import select_by_filter
from pytest import approx
from scipy.spatial import distance
from scipy.spatial.distance import cdist
from sklearn.model_selection import train_test_split
from weka_reference import BIGML, TABLES

from churnfs import FilterSelector, filters
from churnfs.filters.hrlr import compute_lean_inputs


def test_similarities_and_energies():
    columns = np.random.default_rng(0).random((50, 3))
    a, b = columns[:, 0], columns[:, 2]
    expected = [
        1 / (1 + distance.euclidean(a, b)),
        abs(1 - distance.correlation(a, b)),
        1 - distance.cosine(a, b),
    ]
    assert filters.similarities(columns)[0, 2] == approx(expected)
    assert filters.similarities(columns, bounded=False)[0, 2, 0] == approx(
        1 / distance.euclidean(a, b)
    )
    assert filters.redundancy(np.array([0.1, 0.2, 0.5])) == approx(0.1)
    assert filters.relevance(np.array([[0.2, 0, 50], [0.1, 0, 100]])) == approx([1.25 / 3] * 2)


def test_eq_2_14_and_the_forward_search_worked_example():
    relevance = np.array([0.9, 0.8, 0.5])
    redundancy = np.array([[1, 0.9, 0], [0.9, 1, 0.2], [0, 0.2, 1]])
    ranking, merits = filters.forward_search(relevance, redundancy)
    assert ranking == [0, 2, 1] and merits == approx([0.9, 1.4 / 2**0.5, 2.2 / 5.2**0.5])
    assert filters.merit([1, 1, 1], relevance, redundancy) == approx(
        3 * (2.2 / 3) / (3 + 6 * 1.1 / 3) ** 0.5
    )


@pytest.mark.parametrize(
    ("name", "indices"),
    [("breast_cancer", [22, 27, 23]), ("wine", [6, 9]), ("mlc_churn", [6, 18, 3, 8])],
)
def test_hrlr_vs_selects_expected_features(name, indices):
    X, y = TABLES[name]
    assert select_by_filter(X, y) == X.columns[indices].tolist()


def test_forward_search_and_pso_reach_the_best_merit_on_wine():
    forward, swarm = (
        FilterSelector(search=search).fit(*TABLES["wine"]) for search in ("forward", "pso")
    )
    all_masks = np.arange(2**13)[:, None] >> np.arange(13) & 1
    best = filters.merit(
        all_masks, forward.scores_.to_numpy(), forward.redundancy_.to_numpy()
    ).max()
    assert forward.merits_.max() == approx(best) == swarm.merits_.iloc[swarm.support_.sum() - 1]


def test_lean_variant_selects_uncorrelated_features_on_held_out_rows():
    for seed in range(5):
        train, test, y, _ = train_test_split(*BIGML, test_size=0.5, random_state=seed)
        numbers = test[select_by_filter(train, y, "hrlr-vs-lean")].select_dtypes("number")
        assert max(abs(numbers[a].corr(numbers[b])) for a, b in combinations(numbers, 2)) < 0.2


def test_lean_relevance_is_the_fourth_root():
    assert compute_lean_inputs(np.array([0.0625]), None)[0] == approx([0.5])


@pytest.mark.parametrize("shape", [(30, 6), (6, 30)])
def test_similarities_match_scipy_on_tall_and_wide_tables(shape):
    columns = np.random.default_rng(0).random(shape)
    euclidean, correlation, cosine = (
        cdist(columns.T, columns.T, metric) for metric in ("euclidean", "correlation", "cosine")
    )
    expected = np.stack([1 / (1 + euclidean), abs(1 - correlation), 1 - cosine], axis=-1)
    assert filters.similarities(columns) == approx(expected)


def test_fit_on_a_wide_table_does_not_allocate_all_pairs():
    X, y = np.random.default_rng(0).random((10, 1000)), np.arange(10) % 2
    tracemalloc.start()
    try:
        FilterSelector().fit(X, y)
        assert tracemalloc.get_traced_memory()[1] < 1000**2 * 8
    finally:
        tracemalloc.stop()
