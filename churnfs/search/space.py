"""Search spaces: a box of real numbers, whose positions may encode subsets of features."""

from collections.abc import Callable
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import check_integer

THRESHOLD = 0.5  # Eq. 13: a feature is selected if its coordinate is above this


class Box:
    """All positions between a lower and an upper bound.

    Parameters
    ----------
    lower, upper : float or array-like of shape (dimensions,)
        The bounds, for all dimensions or for each.
    dimensions : int
        The number of coordinates in a position.

    Examples
    --------
    >>> Box(-5, 5, 2).clip(np.array([[7.0, 1.0]]))
    array([[5., 1.]])
    """

    def __init__(self, lower: ArrayLike, upper: ArrayLike, dimensions: int) -> None:
        self.dimensions = dimensions
        self.lower = np.broadcast_to(np.asarray(lower, dtype=float), dimensions)
        self.upper = np.broadcast_to(np.asarray(upper, dtype=float), dimensions)
        self.width = self.upper - self.lower
        if not (np.isfinite(self.width) & (self.width > 0)).all():
            raise ValueError(
                "lower and upper must be finite, with lower < upper in each dimension."
            )

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Eq. 4: draw `count` positions uniformly from the box, one per row."""
        return rng.random((count, self.dimensions)) * self.width + self.lower

    def clip(self, positions: np.ndarray) -> np.ndarray:
        """Move each coordinate that is out of bounds to the nearer bound."""
        return np.minimum(np.maximum(positions, self.lower), self.upper)


class Subsets(Box):
    """The subsets of a table's features, as positions in [-1, 1].

    A subset is written as a mask, with one boolean for each feature. Only the free features have
    a coordinate: those that are usable, and that are not kept in every subset.

    Parameters
    ----------
    n_features : int
        The length of a mask.
    max_features : int, default=None
        The size of the largest subset, counting the features in `keep`. None sets no limit.
    keep : ndarray of bool of shape (n_features,), default=None
        The features that every subset has.
    usable : ndarray of bool of shape (n_features,), default=None
        The features that a search may add. None means all.
    relevance : callable, default=None
        Returns a prior score of at least 0 for each feature. Only the optimisers that use the
        scores call it. None gives every feature the same score.

    Attributes
    ----------
    free : ndarray of int
        The indices of the free features.
    max_chosen : int
        The largest number of free features that a subset may have.

    Examples
    --------
    >>> Subsets(3).masks(np.array([[0.9, 0.5, -0.2]]))
    array([[ True, False, False]])
    """

    def __init__(
        self,
        n_features: int,
        max_features: int | None = None,
        keep: np.ndarray | None = None,
        usable: np.ndarray | None = None,
        relevance: Callable[[], np.ndarray] | None = None,
    ) -> None:
        self.n_features = check_integer("n_features", n_features, 1)
        self.keep = np.zeros(n_features, bool) if keep is None else np.asarray(keep, bool)
        usable = np.ones(n_features, bool) if usable is None else usable
        self.free = np.flatnonzero(usable & ~self.keep)

        n_kept = int(self.keep.sum())
        limit = n_features
        if max_features is not None:
            limit = check_integer("max_features", max_features, 1)
        if limit > n_features:
            raise ValueError(f"max_features={limit}, but there are only {n_features} features.")
        if limit < n_kept:
            raise ValueError(f"keep names {n_kept} features, but max_features={limit}.")
        self.max_chosen = min(limit - n_kept, len(self.free))

        self._relevance = relevance or (lambda: np.ones(n_features))
        super().__init__(-1, 1, len(self.free))

    @cached_property
    def relevance(self) -> np.ndarray:
        """The prior score of each free feature."""
        return self._relevance()[self.free]

    @property
    def sizes(self) -> range:
        """The numbers of free features that a subset may have, if it is not to be empty."""
        return range(0 if self.keep.any() else 1, self.max_chosen + 1)

    def count(self) -> int:
        """Count the non-empty subsets."""
        if self.max_chosen == self.dimensions:  # summing would be slow for thousands of features
            return 2**self.dimensions - self.sizes.start
        return sum(comb(self.dimensions, size) for size in self.sizes)

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Eq. 4, but with at least one subset that is not empty, for the search to return."""
        positions = super().sample(count, rng)
        if not self.masks(positions).any():
            positions[0, positions[0].argmax()] = 1
        return positions

    def chosen(self, positions: np.ndarray) -> np.ndarray:
        """Eq. 13: mark the free features above the threshold; the highest, if too many are."""
        chosen = positions > THRESHOLD
        if self.max_chosen < self.dimensions:
            chosen &= compute_ranks(-positions) < self.max_chosen
        return chosen

    def masks(self, positions: np.ndarray) -> np.ndarray:
        """Decode each position into a mask over all the features, free or not."""
        if self.dimensions == self.n_features:
            return self.chosen(positions)
        masks = np.tile(self.keep, (len(positions), 1))
        masks[:, self.free] = self.chosen(positions)
        return masks

    def moved(
        self, positions: np.ndarray, chosen: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Move positions so that they encode the free features in `chosen`.

        A coordinate on the correct side of the threshold is unchanged. The others are resampled.
        """
        u = rng.random(positions.shape)
        above = 1 - u * (1 - THRESHOLD)
        below = u * (1 + THRESHOLD) - 1
        is_unchanged = chosen == (positions > THRESHOLD)
        return np.where(is_unchanged, positions, np.where(chosen, above, below))


def check_masks(mask: ArrayLike, n_features: int) -> np.ndarray:
    """Validate one mask or several; return a boolean array of shape (n_masks, n_features)."""
    mask = np.asarray(mask)
    masks = np.atleast_2d(mask).astype(bool)
    if masks.shape[1:] != (n_features,) or (masks != mask).any():
        raise ValueError(f"mask must be {n_features} booleans, one per feature.")
    return masks


def compute_ranks(values: np.ndarray) -> np.ndarray:
    """Return each value's 0-based ascending rank along the last axis; ties rank by index.

    scipy's `rankdata` gives the same, but its overhead would be most of an iteration's time.
    """
    return values.argsort(kind="stable").argsort()


def to_positions(chosen: ArrayLike) -> np.ndarray:
    """Encode boolean masks as positions: 1 for a selected feature, and -1 otherwise."""
    return np.where(chosen, 1.0, -1.0)
