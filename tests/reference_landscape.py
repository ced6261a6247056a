"""A synthetic landscape, and a reference implementation of hill climbing on it."""

import numpy as np

from churnfs_course import Landscape

N_FEATURES = 8
RNG = np.random.default_rng(0)
# Neighbouring subsets have similar costs, but there are many local optima and many ties.
ERRORS = 20 + np.arange(2**N_FEATURES) // 16 + RNG.integers(8, size=2**N_FEATURES)
LANDSCAPE = Landscape(list("abcdefgh"), 100, ERRORS)
COSTS = LANDSCAPE.costs


def list_neighbours(index):
    return [index ^ 2**j for j in range(N_FEATURES)]


def apply_best_flip(index, order=1):
    return min([index, *list_neighbours(index)[::order]], key=COSTS.__getitem__)


def find_local_optimum(index, step=apply_best_flip):
    while step(index) != index:
        index = step(index)
    return index
