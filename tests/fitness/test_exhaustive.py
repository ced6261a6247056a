import numpy as np
import pytest
from synthetic_tables import make_tied_table

from churnfs import SubsetFitness, WrapperSelector
from churnfs.fitness import FAST_SCORES, score_every_subset
from churnfs.fitness.exhaustive import Landscape
from churnfs.search import Subsets


@pytest.mark.parametrize(
    ("seed", "scoring"), list(enumerate([*FAST_SCORES, "accuracy", "f1", "roc_auc"]))
)
def test_sweep_matches_individual_evaluation(seed, scoring):
    Z, y, k, mismatch = make_tied_table(seed, 13)
    Z = Z + (mismatch == 0) * (seed % 2) * np.random.default_rng(0).normal(size=Z.shape)
    fitness = SubsetFitness(Z[:90], y[:90], scoring, k, mismatch=mismatch)
    keep, max_free = np.arange(13) == (5 if seed % 3 else -1), 13 - seed
    landscape = score_every_subset(fitness, Subsets(13, min(max_free + keep.sum(), 13), keep))
    all_masks = (np.arange(1, 2**13)[:, None] >> np.arange(13) & 1).astype(bool)
    allowed = all_masks[
        (all_masks >= keep).all(axis=1) & ((all_masks & ~keep).sum(axis=1) <= max_free)
    ]
    assert sorted(map(bytes, landscape.masks)) == sorted(map(bytes, allowed))
    assert (landscape.costs[::7] == fitness(landscape.masks[::7])).all()


@pytest.mark.parametrize("n_columns", [40, 2000])
def test_oversized_search_raises_with_time_estimate(n_columns):
    X = np.random.default_rng(0).normal(size=(30, n_columns))
    with pytest.raises(ValueError, match=r"about \S+ subsets in about \S+ core-hours"):
        WrapperSelector("exhaustive").fit(X, np.arange(30) % 2)


def test_score_every_subset_worked_example():
    fitness = SubsetFitness([[0, 5], [1, 0], [8, 6], [9, 1]], [0, 0, 1, 1], k=1)
    assert score_every_subset(fitness, Subsets(2)).costs == pytest.approx([0.005, 0.995, 0.01])


def test_landscape_frame_is_sorted_by_cost():
    frame = Landscape(np.eye(2, dtype=bool), np.array([0.3, 0.2])).to_frame(["a", "b"])
    assert frame.index.tolist() == [0.2, 0.3] and frame.b.tolist() == [True, False]
