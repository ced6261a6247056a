"""The multi-verse optimiser, with the settings of the ACO-RSA paper's Table 2."""

import numpy as np

from .optimiser import Optimiser
from .space import compute_ranks


class MultiVerse(Optimiser):
    """The multi-verse optimiser: high-cost members copy from low-cost ones, or move near the best.

    A member is called a universe, and its normalised cost its inflation rate. With that
    probability, each of its coordinates is copied from a member drawn by roulette wheel. Then, with
    a probability that rises from 0.2 to 1, the coordinate goes through a "wormhole" to near the
    best position. The distance is set by the travelling distance rate, ``1 - (g / T) ** (1 / 6)``.

    Parameters
    ----------
    space, population, iterations, rng, transfer
        As for `Optimiser`.

    Examples
    --------
    >>> from churnfs.search import Box, minimise
    >>> minimise(lambda x: ((x - 1) ** 2).sum(axis=1), Box(-5, 5, 2), "mvo").best.round(1)
    array([1., 1.])
    """

    name = "mvo"

    def move(self) -> np.ndarray:
        """Copy coordinates, then apply the wormhole step. The best member does not move."""
        wormhole_probability = 0.2 + 0.8 * self.elapsed
        travelling_rate = 1 - self.elapsed ** (1 / 6)
        norm = np.sqrt((self.costs**2).sum())
        inflation_rates = self.costs / (norm or 1)

        shape = self.positions.shape
        donors = self.rng.choice(len(self.costs), shape, p=self._compute_donor_probabilities())
        u_copy, u_wormhole, u_side, u_distance = self.rng.random((4, *shape))

        donated = np.take_along_axis(self.positions, donors, axis=0)
        proposals = np.where(u_copy < inflation_rates[:, None], donated, self.positions)

        distance = travelling_rate * (self.space.width * u_distance + self.space.lower)
        near_best = self.best + np.where(u_side < 0.5, distance, -distance)
        proposals = np.where(u_wormhole < wormhole_probability, near_best, proposals)

        elite = self.costs.argmin()
        proposals[elite] = self.positions[elite]
        return proposals

    def _compute_donor_probabilities(self) -> np.ndarray:
        """Return each member's probability in the roulette-wheel selection of donors."""
        if self.costs.min() >= 0:
            weights = 1 / (1 + self.costs)
        else:  # those weights could be negative
            weights = len(self.costs) - compute_ranks(self.costs)
        return weights / weights.sum()
