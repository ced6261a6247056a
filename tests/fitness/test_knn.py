import numpy as np
import pytest
from brute_force import compute_sklearn_score
from sklearn.neighbors import KNeighborsClassifier
from synthetic_tables import make_tied_table

from churnfs import SubsetFitness
from churnfs.fitness import FAST_SCORES


def test_decimal_distances_tie_like_integer_distances():
    Z, y, k, _ = make_tied_table(3, 3)
    assert SubsetFitness(Z / 10 + 0.7, y, "roc_auc", k)([1, 1, 1]) == SubsetFitness(
        Z, y, "roc_auc", k
    )([1, 1, 1])


@pytest.mark.parametrize("scoring", [*FAST_SCORES, "matthews_corrcoef", "d2_brier_score"])
@pytest.mark.parametrize(("n_classes", "k"), [(2, 5), (2, 4), (3, 1), (4, 40)])
def test_fitness_matches_sklearn_without_ties(scoring, n_classes, k):
    rng = np.random.default_rng(k)
    y = rng.integers(0, n_classes, 300)
    Z = rng.normal(size=(300, 7)) + y[:, None] / 2
    fitness = SubsetFitness(Z, y, scoring, k)
    for mask in np.tri(7, dtype=bool)[::3]:
        leave_one_out_shares = KNeighborsClassifier(k).fit(Z[:, mask], y).predict_proba(None)
        expected = (
            0.99 * (1 - compute_sklearn_score(scoring, y, leave_one_out_shares))
            + 0.01 * mask.mean()
        )
        assert fitness(mask) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("Z", "y", "message"),
    [
        (np.eye(8), [1] * 8, "one class"),
        (np.eye(5), [0, 1, 0, 1, 0], "5 neighbours need at least 6 rows"),
        (np.full((8, 2), np.nan), [0, 1] * 4, "NaN"),
        (np.eye(8), [0, 1] * 3, "inconsistent"),
        (np.eye(8), ["a", None] + ["b"] * 6, "1 rows have no label"),
        (np.eye(8), np.linspace(0, 1, 8), "continuous"),
        (np.eye(8) * 1e200, [0, 1] * 4, "too large"),
    ],
)
def test_invalid_data_raises_value_error(Z, y, message):
    with pytest.raises(ValueError, match=message):
        SubsetFitness(Z, y)
