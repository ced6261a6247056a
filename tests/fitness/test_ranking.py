import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, roc_auc_score

from churnfs.fitness.ranking import Ranking, compute_roc_auc


@pytest.mark.parametrize("seed", range(10))
def test_weighted_and_unweighted_measures_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    risks, is_positive = rng.integers(0, 3 + 9 * seed, 80) / 7, rng.random(80) < 0.3
    weights = rng.poisson(1, (3, 80))
    plain, weighted = Ranking(risks, is_positive), Ranking(risks, is_positive, weights)
    for measure, oracle in [
        (Ranking.compute_roc_auc, roc_auc_score),
        (Ranking.compute_average_precision, average_precision_score),
    ]:
        assert measure(plain) == approx(oracle(is_positive, risks))
        expected = [oracle(is_positive, risks, sample_weight=row) for row in weights]
        assert measure(weighted) == approx(expected)
    repeated = [Ranking(risks.repeat(row), is_positive.repeat(row)) for row in weights]
    assert weighted.compute_lift() == approx([ranking.compute_lift() for ranking in repeated])


def test_gains_worked_example_with_ties():
    # In order of risk: a churner, then a churner tied with a stayer, two stayers, a churner.
    ranking = Ranking(np.array([9, 7, 7, 5, 4, 1]), np.array([1, 1, 0, 0, 0, 1]) == 1)
    assert 3 * ranking.compute_gains(np.arange(7) / 6) == approx([0, 1, 1.5, 2, 2, 2, 3])
    assert ranking.compute_lift() == approx(2)


def test_roc_auc_of_one_class_is_undefined():
    assert np.isnan(compute_roc_auc(np.array([0.1, 0.2]), np.array([1, 1])))
