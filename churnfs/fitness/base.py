"""Eq. 12: the fitness of a subset of features. It is a cost, so lower is better."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from ..search.evaluation import EMPTY_SUBSET_COST, EvaluationCache
from ..search.space import check_masks


def weighted_cost(score: Any, size: Any, n_features: int, size_weight: float = 0.01) -> Any:
    """Eq. 12: a weighted sum of the error and the fraction of the features that is selected.

    Parameters
    ----------
    score : float or ndarray
        The classifier's score on the subset. In the paper it is the accuracy, N_c / N.
    size : int or ndarray
        The number of features in the subset, d.
    n_features : int
        The number of features in the table, M.
    size_weight : float, default=0.01
        The weight of the size, beta. The error's weight, gamma, is 1 - beta.

    Returns
    -------
    float or ndarray
        The fitness.

    Examples
    --------
    >>> round(weighted_cost(score=0.9, size=4, n_features=20), 6)
    0.101
    """
    error = 1 - score
    return (1 - size_weight) * error + size_weight * size / n_features


class Fitness(ABC):
    """Eq. 12 as a function of a mask. A subclass implements `scores`.

    Call it with a mask for a float, or with masks in rows for an array. Each mask is scored only
    once. The empty subset costs 1, and is never scored.
    """

    def __init__(self, n_features: int, size_weight: float) -> None:
        self.n_features = n_features
        self.size_weight = check_scalar(size_weight, "size_weight", Real, min_val=0, max_val=1)
        self.cache = EvaluationCache(self._compute_costs)

    @abstractmethod
    def scores(self, masks: np.ndarray) -> np.ndarray:
        """Compute the classifier's score on each of some non-empty masks, without the cache."""

    def cost(self, scores: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Apply Eq. 12 to the scores of these masks."""
        return weighted_cost(scores, masks.sum(axis=1), self.n_features, self.size_weight)

    def score_from_cost(self, costs: Any, masks: np.ndarray) -> Any:
        """Solve Eq. 12 for the score. The result is NaN if `size_weight` is 1."""
        cost_of_size = weighted_cost(1, masks.sum(axis=-1), self.n_features, self.size_weight)
        error_weight = (1 - self.size_weight) or np.nan
        return np.round(1 - (costs - cost_of_size) / error_weight, 12)

    def announce_compiling(self) -> AbstractContextManager[Any]:
        """Return a context that prints a message if scoring triggers compilation."""
        return nullcontext()

    def _compute_costs(self, masks: np.ndarray) -> np.ndarray:
        return self.cost(self.scores(masks), masks)

    def __call__(self, mask: ArrayLike) -> Any:
        """Return the fitness of one mask, or of each of several."""
        masks = check_masks(mask, self.n_features)
        costs = np.full(len(masks), EMPTY_SUBSET_COST)
        not_empty = masks.any(axis=1)
        costs[not_empty] = self.cache(masks[not_empty])
        return float(costs[0]) if np.ndim(mask) == 1 else costs
