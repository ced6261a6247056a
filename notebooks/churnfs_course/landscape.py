"""A stored landscape with local optima and optimality gaps."""

from typing import Any

import numpy as np

from churnfs.fitness import weighted_cost
from churnfs.study import StoredLandscape

GAP_DECIMALS = 9  # so that subsets which tie with the optimum have a gap of exactly zero


class Landscape(StoredLandscape):
    """Eq. 12, with accuracy as its score, for every subset of a table's features.

    >>> landscape = Landscape(["a", "b"], steps=100, errors=np.array([100, 20, 10, 10]))
    >>> float(landscape.compute_gap(landscape(np.array([True, False]))))
    10.0
    """

    def find_local_optima(self, indices: np.ndarray) -> np.ndarray:
        """Return the index at which steepest-descent hill climbing ends from each of `indices`."""
        flips = np.append(0, 2 ** np.arange(len(self.features)))
        while True:
            neighbours = indices[:, None] ^ flips
            best_flips = flips[self.costs[neighbours].argmin(axis=1)]
            if not best_flips.any():
                return indices
            indices = indices ^ best_flips

    def compute_gap(self, cost: Any) -> Any:
        """Return the optimality gap of `cost`, in units of one misclassified row."""
        cost_per_error = weighted_cost(1 - 1 / self.steps, 0, 1)
        return np.round((cost - self.optimum) / cost_per_error, GAP_DECIMALS)
