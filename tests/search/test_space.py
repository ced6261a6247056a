import numpy as np
from search_problems import ConstantGenerator

from churnfs.search import Box, Subsets
from churnfs.search.space import check_masks, compute_ranks, to_positions


def test_eq_4_initialisation():
    assert Box([0, -4], [2, 4], 2).sample(1, ConstantGenerator(0.25)).tolist() == [[0.5, -2]]


def test_eq_13_threshold_with_max_features_and_keep():
    assert Subsets(3).masks(np.array([[0.5, 0.51, -1]])).tolist() == [[False, True, False]]
    space = Subsets(4, max_features=2, keep=np.array([0, 1, 0, 0], bool))
    assert space.masks(np.array([[0.6, 0.9, 0.7]])).tolist() == [[False, True, True, False]]


def test_moved_resamples_only_mismatched_coordinates():
    rng, space = np.random.default_rng(0), Subsets(30)
    before, chosen = space.sample(40, rng), rng.random((40, 30)) < 0.5
    after = space.moved(before, chosen, rng)
    assert (space.chosen(after) == chosen).all() and np.abs(after).max() <= 1
    assert ((after == before) == (space.chosen(before) == chosen)).all()


def test_check_masks_returns_boolean_rows():
    masks = check_masks([1, 0], 2)
    assert masks.dtype == bool and masks.tolist() == [[True, False]]


def test_compute_ranks_breaks_ties_by_index():
    assert compute_ranks(np.array([0.3, 0.1, 0.3])).tolist() == [1, 0, 2]


def test_to_positions_maps_masks_to_bounds():
    assert to_positions([[True, False]]).tolist() == [[1, -1]]
