import numpy as np
from reference_landscape import LANDSCAPE, N_FEATURES, find_local_optimum

from churnfs_course import Landscape


def test_find_local_optima_matches_known_values():
    # Subset 1 is a local optimum: it beats its neighbours 0, 3 and 5, but subset 6 is better.
    landscape = Landscape(list("abc"), 100, np.array([100, 20, 40, 30, 50, 35, 10, 25]))
    assert landscape.find_local_optima(np.arange(8)).tolist() == [1, 1, 6, 1, 6, 1, 6, 6]


def test_find_local_optima_stops_on_plateau_and_matches_reference():
    flat = Landscape(list("ab"), 100, np.array([100, 10, 10, 10]))
    assert flat.find_local_optima(np.array([1, 2, 3])).tolist() == [1, 2, 2]
    starts = np.arange(2**N_FEATURES)
    assert LANDSCAPE.find_local_optima(starts).tolist() == [
        find_local_optimum(start) for start in starts
    ]


def test_compute_gap_counts_misclassified_rows():
    landscape = Landscape(list("ab"), 100, np.array([100, 13, 10, 50]))
    assert landscape.compute_gap(landscape.costs[1:3]).tolist() == [3, 0]
