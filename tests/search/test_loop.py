import numpy as np
import pytest
from pytest import approx
from search_problems import TARGET_MASK, compute_bit_error_rate, compute_shifted_sphere

from churnfs.search import OPTIMISERS, Box, Subsets, minimise
from churnfs.search.loop import compute_diversity

BOX_METHODS = [method for method in OPTIMISERS if method not in ("auto", "ga", "forward")]


def test_history_records_each_iteration():
    result = minimise(compute_bit_error_rate, Subsets(8), iterations=12)
    history = result.history
    assert history.index.tolist() == list(range(13))
    assert history.best_fitness.is_monotonic_decreasing and history.best_fitness[12] == result.cost
    assert (
        history.evaluations.is_monotonic_increasing
        and history.evaluations[12] == result.evaluations
    )
    assert set(history.algorithm) == {"aco", "rsa"}
    rsa_rows = history[history.algorithm == "rsa"]
    assert rsa_rows.phase.tolist() == [(g + 2) // 3 for g in rsa_rows.index]
    assert history.phase[history.algorithm == "aco"].isna().all()
    assert (
        len({tuple(pheromone) for pheromone in history.pheromone}) > 3
        and (history.diversity > 0).all()
    )


@pytest.mark.parametrize("population", [1, 4, 7])
def test_diversity_is_the_mean_distance_from_the_median(population):
    positions = np.random.default_rng(0).normal(size=(population, 5))
    assert compute_diversity(positions) == approx(
        np.abs(positions - np.median(positions, axis=0)).mean()
    )


@pytest.mark.parametrize("method", OPTIMISERS)
def test_minimise_finds_target_subset_and_counts_evaluations(method):
    scored = []
    result = minimise(
        lambda masks: scored.extend(masks) or compute_bit_error_rate(masks), Subsets(8), method
    )
    assert (result.best == TARGET_MASK).all() and result.cost == 0
    assert result.evaluations == len(scored) == len({bytes(mask) for mask in scored}) <= 1020
    assert np.any(scored, axis=1).all()


@pytest.mark.parametrize("method", OPTIMISERS)
def test_proposals_satisfy_max_features_keep_and_usable(method):
    scored, keep = [], np.arange(30) == 7
    space = Subsets(30, max_features=4, keep=keep, usable=np.arange(30) > 0)
    minimise(
        lambda masks: scored.extend(masks) or -masks.mean(axis=1), space, method, iterations=15
    )
    assert np.sum(scored, axis=1).max() == 4
    assert np.array(scored)[:, 7].all() and not np.array(scored)[:, 0].any()


@pytest.mark.parametrize("method", OPTIMISERS)
@pytest.mark.parametrize("seed", range(4))
def test_empty_subset_is_never_returned(method, seed):
    result = minimise(lambda masks: np.full(len(masks), 5.0), Subsets(1), method, 2, seed, seed)
    assert result.best.tolist() == [True] and result.cost == 5


@pytest.mark.parametrize("method", BOX_METHODS)
def test_box_search_stays_in_bounds_and_lowers_cost(method):
    proposals = []
    result = minimise(
        lambda x: proposals.extend(x) or compute_shifted_sphere(x) - 3, Box(-1, 4, 3), method
    )
    assert (
        np.min(proposals) >= -1
        and np.max(proposals) <= 4
        and len(proposals) == result.evaluations == 1020
    )
    assert (
        compute_shifted_sphere(result.best[None])[0] - 3
        == result.cost
        < min(-2.5, result.history.best_fitness[0])
    )


@pytest.mark.parametrize("method", OPTIMISERS)
def test_seed_determines_run_without_changing_global_rng(method):
    state = np.random.get_bit_generator().state["state"]
    runs = [
        minimise(compute_bit_error_rate, Subsets(8), method, 5, 6, seed).history
        for seed in (0, 0, 1)
    ]
    assert runs[0].diversity.equals(runs[1].diversity)
    assert runs[0].diversity.equals(runs[2].diversity) == (method == "forward")
    np.testing.assert_equal(np.random.get_bit_generator().state["state"], state)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "acorsa"}, "Did you mean 'aco-rsa'"),
        ({"population": 0}, "population"),
        ({"iterations": -1}, "iterations"),
        ({"aco": {"alpah": 1}}, "Did you mean 'alpha'"),
        ({"rsa": {"population": 3}}, "Unknown rsa setting 'population'"),
        ({"rsa": "code"}, "settings of rsa must be a dict"),
        ({"swich": "prose"}, "Did you mean 'switch'"),
        ({"method": "aco", "deposit": "x"}, "deposit"),
        ({"rsa": {"reading": "x"}}, "reading"),
    ],
)
def test_invalid_settings_raise_value_error(arguments, message):
    with pytest.raises(ValueError, match=message):
        minimise(compute_bit_error_rate, Subsets(8), **arguments)
