import numpy as np

from churnfs.search.transfer import apply_s_shaped, apply_v_shaped


def test_s_shaped_selects_by_sign_of_large_coordinates():
    positions = apply_s_shaped(np.zeros(2), np.array([9.0, -9.0]), np.random.default_rng(0))
    assert positions.tolist() == [1, -1]


def test_v_shaped_flips_features_with_large_steps():
    positions = apply_v_shaped(np.ones(2), np.array([1.0, 9.0]), np.random.default_rng(0))
    assert positions.tolist() == [1, -1]
