"""Transfer functions: alternatives to Eq. 13 for converting a real-valued move into a subset.

Each takes the members' positions and their proposed moves, and returns the positions to score.
"""

from collections.abc import Callable

import numpy as np

from .space import THRESHOLD, to_positions

STEEPNESS = 4  # a coordinate at a bound then crosses the threshold with probability about 1/55


def apply_s_shaped(
    positions: np.ndarray, proposed: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Select each feature with a probability that is a logistic function of its coordinate."""
    probabilities = (1 + np.tanh(STEEPNESS * proposed / 2)) / 2  # the logistic, without overflow
    return to_positions(rng.random(proposed.shape) < probabilities)


def apply_v_shaped(
    positions: np.ndarray, proposed: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Flip each feature with the probability ``|tanh(step)|``, so a small step changes little."""
    flips = rng.random(proposed.shape) < np.abs(np.tanh(proposed - positions))
    return to_positions((positions > THRESHOLD) ^ flips)


TRANSFERS: dict[str, Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]] = {
    "threshold": lambda positions, proposed, rng: proposed,  # Eq. 13 is applied when scoring
    "s-shaped": apply_s_shaped,
    "v-shaped": apply_v_shaped,
}
