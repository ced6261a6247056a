from itertools import count

import numpy as np
import pytest

from churnfs.search import Subsets, minimise


@pytest.mark.parametrize("n_features", [11, 100, 1000])
def test_auto_finds_target_and_converges_after_max_stall_evaluations(n_features):
    target = np.isin(np.arange(n_features), [1, 4, 9])
    relevance = np.random.default_rng(0).random(n_features) + target * [0.9]
    space = Subsets(n_features, relevance=lambda: relevance)
    result = minimise(lambda masks: (masks != target).sum(axis=1) / 50, space, "auto")
    assert (result.best == target).all() and result.outcome == "converged"
    assert 440 <= result.evaluations - (result.trace.argmin() + 1) < 440 + 2 * 20


def test_auto_finds_target_with_uniform_relevance():
    target = np.arange(40) % 4 == 3
    result = minimise(lambda masks: (masks != target).mean(axis=1), Subsets(40), "auto")
    assert result.cost == 0


@pytest.mark.parametrize(("tolerance", "outcome"), [(0.0015, "finished"), (0.01, "converged")])
def test_gains_postpone_convergence_once_they_sum_to_the_tolerance(tolerance, outcome):
    batch_indices = count()

    def compute_costs(masks):
        return np.full(len(masks), 0.5 - 0.001 * next(batch_indices))

    settings = {"tolerance": tolerance, "max_stall_evaluations": 50}
    assert minimise(compute_costs, Subsets(30), "auto", **settings).outcome == outcome


def test_first_batch_is_prefixes_of_the_ranking_up_to_all_features():
    batches = []

    def record_masks(masks):
        batches.append(masks)
        return np.zeros(len(masks))

    minimise(record_masks, Subsets(512, relevance=lambda: np.arange(512.0)), "auto", iterations=0)
    assert batches[0].tolist() == [(np.arange(512) >= 512 - 2**i).tolist() for i in range(10)]
