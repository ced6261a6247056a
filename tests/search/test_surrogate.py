import numpy as np
from pytest import approx
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import PairwiseKernel, WhiteKernel

from churnfs.search import surrogate


def test_predict_matches_sklearn_gaussian_process():
    rng = np.random.default_rng(0)
    subsets, candidates = rng.random((30, 6)) < 0.5, rng.random((10, 6)) < 0.5
    costs = surrogate.standardise(np.sort(rng.random(30)))
    weights = surrogate.compute_feature_distances(subsets.astype(float), costs)

    def compute_covariance(a, b, gamma):
        distance = weights @ (a != b)
        trend = surrogate.TREND_VARIANCE * (weights.sum() - distance)
        return np.exp(-distance) + trend + surrogate.MEAN_VARIANCE

    kernel = PairwiseKernel(metric=compute_covariance) + WhiteKernel(surrogate.NOISE_VARIANCE)
    process = GaussianProcessRegressor(kernel, optimizer=None).fit(subsets, costs)
    expected = process.predict(candidates, return_std=True)
    np.testing.assert_allclose(surrogate.predict(subsets, costs, candidates), expected, atol=1e-6)


def test_feature_distance_grows_with_effect():
    subsets, costs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, -1, 1, 1])
    assert surrogate.compute_feature_distances(subsets, costs) == approx([0.51, 0.09])
