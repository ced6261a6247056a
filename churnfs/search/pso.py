"""Particle swarm optimisation, with the settings of the ACO-RSA paper's Table 2."""

from dataclasses import dataclass

import numpy as np

from .._utils.checks import check_choice
from .optimiser import Optimiser, keep_better


@dataclass(eq=False)
class ParticleSwarm(Optimiser):
    """Particle swarm optimisation: a particle accelerates toward its own best and the swarm's.

    The velocity becomes ``w v + c1 u1 (own best - x) + c2 u2 (best - x)``, with uniform random
    u1 and u2. The inertia w falls from 0.9 to 0.4, and c1 and c2 move between 0.5 and 2.5.

    Parameters
    ----------
    space, population, iterations, rng, transfer
        As for `Optimiser`.
    schedule : {"printed", "usual"}, default="printed"
        Table 2 has c1 rising and c2 falling. The usual schedule is the reverse.

    Examples
    --------
    >>> from churnfs.search import Box, minimise
    >>> minimise(lambda x: ((x - 1) ** 2).sum(axis=1), Box(-5, 5, 2), "pso").best.round(2)
    array([1., 1.])
    """

    schedule: str = "printed"
    name = "pso"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("schedule", self.schedule, ["printed", "usual"])
        self.velocities = np.zeros_like(self.positions)
        self.own_best = self.positions
        self.own_costs = self.costs

    def move(self) -> np.ndarray:
        """Update the velocities, and add them to the positions."""
        inertia = 0.9 - 0.5 * self.elapsed
        rising = 0.5 + 2 * self.elapsed
        falling = 2.5 - 2 * self.elapsed
        c1, c2 = (rising, falling) if self.schedule == "printed" else (falling, rising)
        u1, u2 = self.rng.random((2, *self.positions.shape))

        cognitive = c1 * u1 * (self.own_best - self.positions)
        social = c2 * u2 * (self.best - self.positions)
        velocities = inertia * self.velocities + (cognitive + social)
        max_speed = self.space.width / 2
        self.velocities = np.clip(velocities, -max_speed, max_speed)
        return self.positions + self.velocities

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Move every particle, and update each one's own best."""
        super().learn(positions, costs)
        self.own_best, self.own_costs = keep_better(self.own_best, self.own_costs, positions, costs)
