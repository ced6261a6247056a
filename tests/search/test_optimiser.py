import numpy as np

from churnfs.search.optimiser import keep_better


def test_eq_14_keeps_only_strict_improvements():
    positions, costs = keep_better(
        np.zeros((3, 1)), np.full(3, 2), np.ones((3, 1)), np.arange(1, 4)
    )
    assert (positions.ravel().tolist(), costs.tolist()) == ([1, 0, 0], [1, 2, 2])
