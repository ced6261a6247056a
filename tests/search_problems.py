"""Objectives, a stub generator and an optimiser factory for the search tests."""

import numpy as np

from churnfs.search import Box

TARGET_MASK = np.array([1, 0, 0, 1, 0, 0, 0, 1], dtype=bool)


def compute_bit_error_rate(masks):
    return (masks != TARGET_MASK).mean(axis=1)


def compute_shifted_sphere(positions):
    return ((positions - 1.5) ** 2).sum(axis=1)


class ConstantGenerator:
    """A stub random generator whose uniform draws all equal `u`."""

    def __init__(self, u):
        self.u = u

    def random(self, shape):
        return np.full(shape, self.u)

    def choice(self, n, shape, p):
        return np.full(shape, p.argmax())

    def integers(self, low, high=None, size=None):
        return 1 if size is None else np.ones(size, int)


def make_optimiser(optimiser_class, positions, costs, iterations=4, u=0.25, **settings):
    optimiser = optimiser_class(
        Box(-10, 10, len(positions[0])), len(costs), iterations, ConstantGenerator(u), **settings
    )
    optimiser.tell(np.array(positions, float), np.array(costs, float))
    return optimiser
