import tracemalloc

import numpy as np
import pytest
from brute_force import compute_reference_shares, compute_sklearn_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from synthetic_tables import make_tied_table

from churnfs import SubsetFitness
from churnfs.fitness import FAST_SCORES
from churnfs.fitness._kernel import neighbours


@pytest.mark.parametrize("seed", range(25))
def test_fitness_matches_brute_force_with_ties_in_any_row_order(seed):
    Z, y, k, mismatch = make_tied_table(seed)
    shares, full_mask = compute_reference_shares(Z, y, k, mismatch), np.ones(Z.shape[1], bool)
    order = np.random.default_rng(seed).permutation(len(y))
    for scoring in FAST_SCORES:
        cost = SubsetFitness(Z, y, scoring, k, mismatch=mismatch)(full_mask)
        assert cost == pytest.approx(
            0.99 * (1 - compute_sklearn_score(scoring, y, shares)) + 0.01, abs=1e-10
        )
        assert cost == SubsetFitness(Z[order], y[order], scoring, k, mismatch=mismatch)(full_mask)


@pytest.mark.parametrize(
    "distort",
    [
        lambda Z: Z + 1e7,
        lambda Z: Z * [1e-3, 1, 1e3],
        lambda Z: np.vstack([Z[:-1], [1e4, 0, 0]]),
        lambda Z: np.exp(3 * Z),
    ],
    ids=["offset", "mixed scales", "outlier", "heavy tails"],
)
def test_rounding_never_changes_a_vote(distort):
    rng = np.random.default_rng(0)
    Z, y = distort(rng.normal(size=(900, 3))), rng.integers(0, 2, 900)
    expected = KNeighborsClassifier(algorithm="kd_tree").fit(Z, y).predict_proba(None)
    assert (expected == SubsetFitness(Z, y).neighbours.compute_shares(np.ones(3, bool)).T).all()


@pytest.mark.parametrize("seed", range(8))
def test_grid_refinement_with_outliers_matches_brute_force(seed, monkeypatch):
    rng, refine_calls, clamp_gaps = np.random.default_rng(seed), [], neighbours.clamp_gaps
    monkeypatch.setattr(
        neighbours, "clamp_gaps", lambda *a: refine_calls.append(a) or clamp_gaps(*a)
    )
    n, k = 1500, int(rng.integers(1, 9))
    heavy_tailed = rng.integers(0, rng.choice([3000, 30_000]), n) * np.where(
        rng.random(n) < 0.02, 3000, 1
    )
    Z = np.column_stack([heavy_tailed, rng.integers(0, 2, n) * 10**6, rng.integers(0, 2, n)])
    y, mismatch = rng.integers(0, 3, n), np.array([0, 0, 10 ** int(rng.integers(1, 13))])
    Z[0, 0], mask = 10**9, np.array([True, seed & 2, seed & 4], bool)
    shares = SubsetFitness(Z, y, k=k, mismatch=mismatch).neighbours.compute_shares(mask)
    assert (
        refine_calls
        and (compute_reference_shares(Z[:, mask], y, k, mismatch[mask]) == shares.T).all()
    )


@pytest.mark.parametrize("query_fraction", [0.001, 0.1, 0.9])
def test_queried_rows_match_full_scan(query_fraction):
    rng, full_mask = np.random.default_rng(0), np.ones(2, bool)
    table = SubsetFitness(rng.lognormal(0, 4, (4000, 2)), rng.integers(0, 2, 4000)).neighbours
    queries = rng.permutation(4000) < 4000 * query_fraction
    assert (
        table.compute_shares(full_mask, queries=queries)[:, queries]
        == table.compute_shares(full_mask)[:, queries]
    ).all()


def test_large_table_is_exact_without_quadratic_memory():
    rng = np.random.default_rng(0)
    Z, y = rng.normal(size=(9000, 20)), rng.integers(0, 2, 9000)
    table, full_mask = SubsetFitness(Z, y).neighbours, np.ones(20, bool)
    table.compute_shares(np.arange(20) < 2)  # compile first
    tracemalloc.start()
    shares = table.compute_shares(full_mask)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(y) ** 2 / 10
    nearest = NearestNeighbors().fit(Z).kneighbors(return_distance=False)
    assert (shares[1] == y[nearest].mean(axis=1)).all()


@pytest.mark.parametrize("seed", range(4))
def test_chunked_scan_matches_brute_force(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    Z, y, mismatch = (
        rng.integers(0, 5, (1200, 6)),
        rng.integers(0, 3, 1200),
        np.array([0] * 5 + [2]),
    )
    monkeypatch.setattr(neighbours, "MAX_OPERATIONS_PER_CALL", 1e5)
    shares = SubsetFitness(Z, y, k=1 + 3 * seed, mismatch=mismatch).neighbours.compute_shares(
        np.ones(6, bool)
    )
    assert (compute_reference_shares(Z, y, 1 + 3 * seed, mismatch) == shares.T).all()


@pytest.mark.parametrize("seed", range(15))
def test_grouped_votes_match_brute_force(seed):
    Z, y, k, mismatch = make_tied_table(seed)
    groups = np.random.default_rng(seed).integers(0, [3, 20, 200][seed % 3], len(y))
    expected = [
        compute_reference_shares(
            np.r_[Z[[row]], Z[outside]], np.r_[y.max(), y[outside]], k, mismatch, [0]
        )[0]
        for row in range(len(y))
        for outside in [groups != groups[row]]
    ]
    fitness = SubsetFitness(Z, y, k=k, mismatch=mismatch, groups=groups)
    assert (fitness.vote_shares(np.ones(Z.shape[1])) == expected).all()


@pytest.mark.parametrize("n_values", [2, 3, 4])
@pytest.mark.parametrize("start", [0.3, 1.0, 1e9])
def test_adjacent_floats_match_brute_force(start, n_values):
    rng = np.random.default_rng(0)
    steps, y = rng.integers(0, n_values, (200, 1)), rng.integers(0, 2, 200)
    steps[:197] = np.minimum(
        steps[:197], n_values - 2
    )  # the last rows need neighbours with another value
    steps[197:] = n_values - 1
    shares = SubsetFitness(start + steps * np.spacing(start), y).vote_shares([True])
    assert (shares == compute_reference_shares(steps, y, 5, np.zeros(1))).all()
