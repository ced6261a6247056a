import numpy as np
from pytest import approx
from search_problems import make_optimiser

from churnfs.search import ParticleSwarm


def test_pso_move():
    for schedule, c2 in [("printed", 2), ("usual", 1)]:  # c2 a quarter of the way through
        swarm = make_optimiser(ParticleSwarm, [[2], [6]], [0, 1], schedule=schedule)
        assert swarm.ask().ravel() == approx([2, 6 - c2 * 0.25 * 4])


def test_inertia_scales_velocity():
    swarm = make_optimiser(ParticleSwarm, [[2], [6]], [0, 1])
    swarm.velocities = np.array([[1.0], [0.0]])
    # The best particle has no acceleration, and the inertia is 0.9 - 0.5 / 4.
    assert swarm.ask()[0] == approx(2 + 0.775)
