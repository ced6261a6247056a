import numpy as np
from pytest import approx
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from churnfs import filters


def test_information_scores_worked_example():
    table = np.array([[2, 0], [1, 1], [0, 4]])
    assert filters.entropy([2, 2, 4]) == approx(1.5)
    assert filters.conditional_entropy(table) == approx(0.25)
    gain = mutual_info_score(None, None, contingency=table) / np.log(2)
    assert (filters.information_gain(table), filters.gain_ratio(table)) == approx(
        (gain, gain / 1.5)
    )
    assert filters.chi_square(table) == approx(chi2_contingency(table, correction=False).statistic)


def test_symmetrical_uncertainty_worked_example():
    table = np.array([[2, 0], [1, 1], [0, 4]])
    assert filters.compute_symmetrical_uncertainty(table) == approx(0.574, abs=5e-4)
