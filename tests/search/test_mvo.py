from pytest import approx
from search_problems import make_optimiser

from churnfs.search import MultiVerse


def test_mvo_move():
    assert make_optimiser(MultiVerse, [[2], [6]], [0, 1]).ask().ravel() == approx(
        [2, 2 - 5 * (1 - 0.25 ** (1 / 6))]
    )
    # No wormhole at u = 0.7; only the universe whose normalised cost is above it copies.
    assert make_optimiser(MultiVerse, [[2], [6], [7]], [0, 3, 4], u=0.7).ask().ravel() == approx(
        [2, 6, 2]
    )
