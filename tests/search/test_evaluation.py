import numpy as np
import pytest

from churnfs.search import Box, Subsets, minimise
from churnfs.search.evaluation import Evaluator, find_best_index


def test_find_best_index_breaks_ties_by_size_then_feature_index():
    masks = np.array([[1, 1, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]], bool)
    assert find_best_index(masks, np.array([1, 1, 1, 2])) == 2


def test_nan_cost_raises_value_error():
    with pytest.raises(ValueError, match="finite cost"):
        minimise(lambda x: np.full(len(x), np.nan), Box(0, 1, 2))


def test_evaluator_scores_each_non_empty_subset_once():
    evaluator = Evaluator(lambda masks: masks.sum(axis=1) / 10, Subsets(2))
    costs = evaluator.evaluate_positions(np.array([[0.9, 0.1], [0.8, 0.2], [0.0, 0.0]]))
    assert costs.tolist() == [0.1, 0.1, 1] and evaluator.evaluations == 1
