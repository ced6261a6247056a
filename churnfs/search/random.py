"""Random search, the control that every other method should outperform."""

from functools import cached_property
from math import lgamma

import numpy as np

from .optimiser import Optimiser
from .space import Subsets, compute_ranks, to_positions


class RandomSearch(Optimiser):
    """Sample every proposal independently and uniformly from the allowed subsets or positions."""

    name = "random"
    builds_subsets = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.space, Subsets):  # Eq. 4 would select only a quarter of the features
            self.positions = self.move()

    def move(self) -> np.ndarray:
        """Draw a new population."""
        if not isinstance(self.space, Subsets):
            return self.space.sample(self.population, self.rng)
        probabilities = self._size_probabilities
        sizes = self.rng.choice(len(probabilities), (self.population, 1), p=probabilities)
        return to_positions(compute_ranks(self.rng.random(self.positions.shape)) < sizes)

    @cached_property
    def _size_probabilities(self) -> np.ndarray:
        """The probability of each size, proportional to the number of subsets of that size."""
        assert isinstance(self.space, Subsets)
        n, sizes = self.space.dimensions, range(self.space.max_chosen + 1)
        log_counts = np.array([-lgamma(size + 1) - lgamma(n - size + 1) for size in sizes])
        counts = np.exp(log_counts - log_counts.max())
        if not self.space.keep.any():
            counts[0] = 0
        return counts / counts.sum()
