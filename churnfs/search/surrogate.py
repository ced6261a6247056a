"""A Gaussian process that predicts the cost of a subset from those of similar subsets.

scikit-learn's gives the same predictions, but its input validation takes longer than the
evaluations saved.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

# These were tuned with those of auto.py. The costs are standardised, so they have no units.
MEAN_DISTANCE = 0.3  # between two subsets that differ in one feature
EFFECT_WEIGHT = 0.7  # the fraction of that distance that depends on the feature's effect
TREND_VARIANCE = 0.15  # of additive effects, which extrapolate to distant subsets
MEAN_VARIANCE = 3.0  # large, because the scored subsets are better than most
NOISE_VARIANCE = 0.06
OFFSET_QUANTILE = 0.3  # the logarithm is nearly linear for costs below this quantile


def standardise(costs: np.ndarray) -> np.ndarray:
    """Put costs on a logarithmic scale, so that a few high-cost outliers cannot dominate the model.

    Parameters
    ----------
    costs : ndarray of shape (n_subsets,)
        The costs, in ascending order.

    Returns
    -------
    ndarray of shape (n_subsets,)
        Numbers in the same order, with a mean of 0 and, unless all tie, a variance of 1.

    Examples
    --------
    >>> standardise(np.array([0.1, 0.1, 0.9, 0.9]))
    array([-1., -1.,  1.,  1.])
    """
    excess = costs - costs[0]
    if not excess.any():
        return excess
    positive_excess = excess[excess > 0]
    logarithms = np.log(excess + positive_excess[int(OFFSET_QUANTILE * len(positive_excess))])
    return (logarithms - logarithms.mean()) / logarithms.std()


def compute_feature_distances(subsets: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Return each feature's weight in the Hamming distance, which grows with its effect on cost."""
    varies = np.ptp(subsets, axis=0) > 0
    centred = subsets[:, varies] - subsets[:, varies].mean(axis=0)
    ridge = centred.T @ centred + np.eye(varies.sum())
    effects = np.abs(np.linalg.solve(ridge, centred.T @ costs))
    relative = np.ones(subsets.shape[1])
    if effects.any():
        relative[varies] = effects / effects.mean()
    return MEAN_DISTANCE * (EFFECT_WEIGHT * relative + 1 - EFFECT_WEIGHT)


def predict(
    subsets: np.ndarray, costs: np.ndarray, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Predict the costs of new subsets, as in Algorithm 2.1 of Rasmussen and Williams (2006).

    Parameters
    ----------
    subsets : ndarray of shape (n_subsets, n_features)
        The scored subsets.
    costs : ndarray of shape (n_subsets,)
        Their standardised costs.
    candidates : ndarray of shape (n_candidates, n_features)
        The subsets to predict.

    Returns
    -------
    means, deviations : ndarray of shape (n_candidates,)
        Each prediction, and its standard deviation.

    Examples
    --------
    >>> predict(np.eye(2), np.array([-1, 1]), np.array([[1, 0], [1, 1]]))[0].round(1) + 0
    array([-0.9,  0. ])
    """
    subsets, candidates = subsets.astype(float), candidates.astype(float)
    weights = compute_feature_distances(subsets, costs)
    largest_distance = weights[subsets.any(axis=0) | candidates.any(axis=0)].sum()
    constant = MEAN_VARIANCE + TREND_VARIANCE * largest_distance

    def compute_covariance(others: np.ndarray) -> np.ndarray:
        # The weighted Hamming distance, as products of matrices.
        distances = (others * weights) @ (1 - 2 * subsets.T) + subsets @ weights
        return (np.exp(-distances) - TREND_VARIANCE * distances + constant).T

    noise = NOISE_VARIANCE * np.eye(len(subsets))
    factor = cholesky(compute_covariance(subsets) + noise, lower=True, check_finite=False)
    projected = solve_triangular(
        factor, compute_covariance(candidates), lower=True, check_finite=False
    )
    means = solve_triangular(factor, costs, lower=True, check_finite=False) @ projected
    explained = np.einsum("ij,ij->j", projected, projected)
    return means, np.sqrt(1 + constant + NOISE_VARIANCE - explained)
