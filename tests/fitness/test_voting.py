import numpy as np
import pytest

from churnfs import SubsetFitness
from churnfs.fitness.voting import compute_vote_share, predict_classes


def test_tied_rows_share_remaining_votes():
    fitness = SubsetFitness([[0], [1], [2], [-2], [2], [9]], [0, 1, 0, 1, 0, 0], k=2)
    # The first row: one vote from the row at 1, and one split among three rows at distance 2.
    assert fitness.neighbours.compute_shares(np.array([True]))[:, 0] == pytest.approx(
        [1 / 3, 2 / 3]
    )


def test_compute_vote_share_worked_example():
    assert compute_vote_share(closer=1, tied=2, all_closer=1, all_tied=5, k=5) == 0.52


def test_predict_classes_breaks_ties_by_class_size():
    shares = np.array([[0.8, 0.5], [0.2, 0.5]])
    assert predict_classes(shares, class_sizes=np.array([10, 90])).tolist() == [0, 1]
