import numpy as np
import pytest

from churnfs import SubsetFitness
from churnfs.fitness import weighted_cost
from churnfs.fitness.base import Fitness


def test_eq_12_worked_example():
    assert weighted_cost(0.9, 4, 20) == pytest.approx(0.99 * 0.1 + 0.01 * 0.2)
    # On column 0 with one neighbour, the rows at 3.0 and 3.4 misclassify each other.
    fitness = SubsetFitness(
        [[0, 0], [1, 0], [3, 0], [3.4, 0], [9, 0], [9.5, 1]], [0, 0, 0, 1, 1, 1], k=1
    )
    assert fitness([True, False]) == pytest.approx(0.99 * 2 / 6 + 0.01 / 2)


def test_masks_are_cached_and_empty_mask_is_not_scored(noisy_bits):
    widths = []
    fitness = SubsetFitness(*noisy_bits, lambda model, X, y: widths.append(X.shape[1]) or 0.5)
    masks = np.tri(10, k=-1, dtype=bool)[[0, 1, 2, 1]]
    assert fitness(masks)[0] == fitness(masks[0]) == 1
    assert fitness(masks[1]) == fitness(masks)[3] == pytest.approx(0.496)
    assert sorted(widths) == [1, 2]


@pytest.mark.parametrize("mask", [[True] * 9, list(range(10)), [0.6] * 10])
def test_invalid_mask_raises_value_error(mask, noisy_bits):
    with pytest.raises(ValueError, match="10 booleans"):
        SubsetFitness(*noisy_bits)(mask)


def test_subclass_scores_are_converted_to_costs():
    class FirstFeatureFitness(Fitness):
        def scores(self, masks):
            return np.where(masks[:, 0], 1.0, 0.5)

    fitness = FirstFeatureFitness(2, size_weight=0.01)
    assert fitness([[True, False], [False, True]]) == pytest.approx([0.005, 0.5])
