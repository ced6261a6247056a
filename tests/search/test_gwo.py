from pytest import approx
from search_problems import make_optimiser

from churnfs.search import GreyWolves


def test_gwo_move():
    # a = 1.5, so A = -0.75 and C = 0.5; the last wolf is 7.5, 7 and 6 from the scaled leaders.
    optimiser = make_optimiser(GreyWolves, [[1], [2], [4], [8]], [0, 1, 2, 3])
    assert optimiser.ask()[3] == approx((1 + 2 + 4 + 0.75 * (7.5 + 7 + 6)) / 3)
