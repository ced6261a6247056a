"""HRLR-VS: relevance and redundancy as energies of vague sets, traded off by Hall's merit."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from .vague import energy

ROUNDING_PER_ROW = 1e-13  # a smaller squared distance, for each row, is a rounding error
MIN_DISTANCE = 1e-9  # keeps the printed 1 / distance finite between a feature and its copy
RELATIVE_TOLERANCE = 1e-11  # merits closer than this are tied


def similarities(columns: np.ndarray, bounded: bool = True) -> np.ndarray:
    """Eq. 2.11-2.13: three similarity measures for each pair of features.

    Parameters
    ----------
    columns : ndarray of shape (n_rows, n_features)
        The features, each scaled to lie between 0 and 1.
    bounded : bool, default=True
        Whether Eq. 2.11 is 1 / (1 + distance). The printed 1 / distance has no upper bound.

    Returns
    -------
    ndarray of shape (n_features, n_features, 3)
        The inverse Euclidean distance, and the absolute Pearson correlation and cosine.

    Examples
    --------
    >>> similarities(np.array([[0.0, 0], [1, 0], [1, 1]]))[0, 1].round(2)
    array([0.5 , 0.5 , 0.71])
    """
    return Similarities(columns, bounded).compute_rows(np.arange(columns.shape[1]))


class Similarities:
    """`similarities` for some features at a time, in memory no larger than the table's."""

    def __init__(self, columns: np.ndarray, bounded: bool) -> None:
        self.bounded = bounded
        self.n_rows, n_features = columns.shape
        self.means = columns.mean(axis=0)
        centred = columns - self.means
        self.squares = np.einsum("ij,ij->j", centred, centred)
        self.is_wide = n_features > self.n_rows
        self.matrix = centred if self.is_wide else centred.T @ centred

    def compute_rows(self, features: int | np.ndarray) -> np.ndarray:
        """Compute the similarities of `features` with every feature, from centred dot products."""
        n_rows, means, squares = self.n_rows, self.means, self.squares
        products = self.matrix.T[features] @ self.matrix if self.is_wide else self.matrix[features]
        own_means, own_squares = means[features, None], squares[features, None]

        squared_distance = own_squares + squares - 2 * products + n_rows * (own_means - means) ** 2
        squared_distance[squared_distance <= ROUNDING_PER_ROW * n_rows] = 0
        distance = np.sqrt(squared_distance)
        inverse = 1 / (1 + distance if self.bounded else np.maximum(distance, MIN_DISTANCE))  # 2.11

        def compute_cosines(products: np.ndarray, squared_norms: np.ndarray) -> np.ndarray:
            norms = np.where(squares > 0, np.sqrt(squared_norms), np.inf)  # a constant scores 0
            return np.minimum(np.abs(products) / (norms[features, None] * norms), 1)

        pearson = compute_cosines(products, squares)  # 2.12
        uncentred = products + n_rows * own_means * means
        cosine = compute_cosines(uncentred, squares + n_rows * means**2)  # 2.13
        return np.stack([inverse, pearson, cosine], axis=-1)


@dataclass(frozen=True)
class PairwiseScores:
    """A matrix with a `score` of each pair's similarities. Its rows are computed when indexed."""

    similarities: Similarities
    score: Callable[[np.ndarray], np.ndarray]

    def __getitem__(self, feature: int) -> np.ndarray:
        return self.score(self.similarities.compute_rows(feature))

    def to_array(self) -> np.ndarray:
        """Compute the whole matrix."""
        return np.array([self[feature] for feature in range(len(self.similarities.means))])


def relevance(scores: np.ndarray, scaled: bool = True) -> np.ndarray:
    """Function 1: a feature's relevance is the energy of its three scores against the label.

    Parameters
    ----------
    scores : ndarray of shape (n_features, 3)
        Each feature's information gain, gain ratio and chi-square.
    scaled : bool, default=True
        Whether each score is first divided by its highest value. The paper does not scale them,
        but then chi-square dominates the others.

    Returns
    -------
    ndarray of shape (n_features,)
        The relevances.

    Examples
    --------
    >>> relevance(np.array([[0.2, 0.4, 100], [0.1, 0.2, 50]]))
    array([1.  , 0.25])
    """
    if scaled:
        highest = scores.max(axis=0)
        scores = scores / np.where(highest > 0, highest, 1)
    return energy(scores)


def redundancy(similarity: np.ndarray) -> np.ndarray:
    """Function 2: a pair's redundancy is the energy of its three similarities.

    Parameters
    ----------
    similarity : ndarray of shape (..., 3)
        The result of `similarities`.

    Returns
    -------
    ndarray
        The redundancy of each pair.

    Examples
    --------
    >>> float(redundancy(np.array([0.5, 0.5, 1.0])))
    0.5
    """
    return energy(similarity)


def merit(masks: ArrayLike, relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
    """Eq. 2.14: a subset's merit rises with its relevance and falls with its redundancy.

    The paper writes k mean(relevance) / sqrt(k + k (k - 1) mean(redundancy)) for k features.
    Here the means are multiplied out into sums.

    Parameters
    ----------
    masks : array-like of bool of shape (..., n_features)
        One subset or several.
    relevance : ndarray of shape (n_features,)
        Each feature's relevance.
    redundancy : ndarray of shape (n_features, n_features)
        Each pair's redundancy.

    Returns
    -------
    float or ndarray
        Each subset's merit; higher is better.

    Examples
    --------
    >>> merit([[True, False], [True, True]], np.array([0.9, 0.5]), np.ones((2, 2)))
    array([0.9, 0.7])
    """
    chosen = np.asarray(masks, dtype=float)
    off_diagonal = redundancy - np.diag(np.diag(redundancy))
    size = np.maximum(chosen.sum(axis=-1), 1)  # the empty subset has merit 0
    total_relevance = chosen @ relevance
    total_redundancy = (chosen @ off_diagonal * chosen).sum(axis=-1)
    return total_relevance / np.sqrt(size + total_redundancy)


def first_best(values: np.ndarray) -> int:
    """Find the highest value, or the first of several that differ only by rounding.

    Parameters
    ----------
    values : ndarray of shape (n,)
        The values.

    Returns
    -------
    int
        Its index.

    Examples
    --------
    >>> first_best(np.array([0.1, 0.3, 0.1 + 0.2]))
    1
    """
    highest = values.max()
    return int(np.argmax(values >= highest - RELATIVE_TOLERANCE * abs(highest)))


def forward_search(
    relevance: np.ndarray,
    redundancy: np.ndarray | PairwiseScores,
    explained: np.ndarray | PairwiseScores | None = None,
) -> tuple[list[int], np.ndarray]:
    """Steps 4-16 of the algorithm: add the feature that gives the best merit, until none remains.

    Parameters
    ----------
    relevance : ndarray of shape (n_features,)
        Each feature's relevance.
    redundancy : ndarray of shape (n_features, n_features)
        Each pair's redundancy.
    explained : ndarray of shape (n_features, n_features), default=None
        For our lean variant, the fraction of each feature's variance that each other one explains.
        A feature's relevance is reduced by the largest fraction that a chosen feature explains.

    Returns
    -------
    ranking : list of int
        The features in the order added.
    merits : ndarray of shape (n_features,)
        The merit after each was added. HRLR-VS keeps the features up to the highest.

    Examples
    --------
    >>> pairwise = np.array([[1, 0.9, 0], [0.9, 1, 0.2], [0, 0.2, 1]])
    >>> ranking, merits = forward_search(np.array([0.9, 0.8, 0.5]), pairwise)
    >>> ranking, merits.round(2)
    ([0, 2, 1], array([0.9 , 0.99, 0.96]))
    """
    ranking: list[int] = []
    is_chosen = np.zeros(len(relevance), bool)
    merits = []
    total_relevance = total_redundancy = 0.0
    summed_redundancy = np.zeros(len(relevance))  # of each feature, with those chosen
    unexplained = np.ones(len(relevance))
    for size in range(1, len(relevance) + 1):
        # Eq. 2.14 for each candidate, from running sums.
        new_relevance = total_relevance + relevance * unexplained
        new_redundancy = total_redundancy + summed_redundancy
        candidates = new_relevance / np.sqrt(size + 2 * new_redundancy)
        candidates[is_chosen] = -np.inf

        best = first_best(candidates)
        ranking.append(best)
        is_chosen[best] = True
        merits.append(candidates[best])
        total_relevance, total_redundancy = new_relevance[best], new_redundancy[best]
        summed_redundancy += redundancy[best]
        if explained is not None:
            unexplained = np.minimum(unexplained, 1 - explained[best])
    return ranking, np.array(merits)


def compute_lean_inputs(
    relevance: np.ndarray, similarity: Similarities
) -> tuple[np.ndarray, PairwiseScores, PairwiseScores]:
    """Return (relevance, redundancy, explained) for `forward_search` in the lean variant.

    Hall's merit assumes correlations. The three scores grow like a correlation's square and their
    energy like its fourth power, so one feature dominates, and its duplicate outscores any other
    feature. The fourth root corrects the scale, and `explained` reduces a duplicate's relevance to
    0.
    """
    pearson = PairwiseScores(similarity, itemgetter((..., 1)))
    return relevance**0.25, pearson, PairwiseScores(similarity, lambda rows: rows[..., 1] ** 2)
