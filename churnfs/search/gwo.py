"""The grey wolf optimiser."""

import numpy as np

from .optimiser import Optimiser

N_LEADERS = 3  # the alpha, beta and delta wolves


class GreyWolves(Optimiser):
    """The grey wolf optimiser: each wolf moves toward the three best positions so far.

    Each leader L defines the target ``L - A |C L - x|``, and the wolf at x moves to their mean.
    C is uniform in [0, 2], and A in [-a, a], where a falls from 2 to 0 over the run.

    Parameters
    ----------
    space, population, iterations, rng, transfer
        As for `Optimiser`.

    Examples
    --------
    >>> from churnfs.search import Box, minimise
    >>> minimise(lambda x: ((x - 1) ** 2).sum(axis=1), Box(-5, 5, 2), "gwo").best.round(1)
    array([1., 1.])
    """

    name = "gwo"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.leaders = np.empty((0, self.space.dimensions))
        self.leader_costs = np.empty(0)

    def move(self) -> np.ndarray:
        """Move each wolf to the mean of the leaders' targets."""
        a = 2 * (1 - self.elapsed)
        leaders = self.leaders[:, None]  # leader x wolf x dimension
        u1, u2 = self.rng.random((2, len(leaders), *self.positions.shape))
        A = a * (2 * u1 - 1)
        C = 2 * u2
        targets = leaders - A * np.abs(C * leaders - self.positions)
        return targets.mean(axis=0)

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Move every wolf, and update the leaders."""
        super().learn(positions, costs)
        candidates = np.vstack([self.leaders, positions])
        candidate_costs = np.append(self.leader_costs, costs)
        # Leaders must differ in cost, so that one subset cannot be all three leaders.
        _, by_cost = np.unique(candidate_costs, return_index=True)
        self.leaders = candidates[by_cost[:N_LEADERS]]
        self.leader_costs = candidate_costs[by_cost[:N_LEADERS]]
