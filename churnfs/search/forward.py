"""Forward selection, the oldest wrapper method."""

from dataclasses import dataclass

import numpy as np

from .optimiser import Optimiser
from .space import Subsets, compute_ranks, to_positions


class ForwardPath:
    """A subset that grows by the best of some candidate features in each step.

    It is the state of every forward search: the method "forward", the start of "auto", and
    `ForwardSelector`. They differ in their candidates, and in when they stop.
    """

    def __init__(self, start: np.ndarray, tolerance: float = 0.0, cost: float = np.inf) -> None:
        self.mask = start
        self.order: list[int] = np.flatnonzero(start).tolist()
        self.tolerance = tolerance
        self.best_cost = cost
        self.n_stalled_steps = 0  # consecutive steps that gained no more than `tolerance`

    def extend(self, ranking: np.ndarray, max_candidates: int | None = None) -> np.ndarray:
        """Return a mask for each of the first features in `ranking` that can still be added."""
        candidates = ranking[~self.mask[ranking]][:max_candidates]
        return self.mask | (candidates[:, None] == np.arange(len(self.mask)))

    def advance(self, masks: np.ndarray, costs: np.ndarray) -> None:
        """Move to the mask with the lowest cost, whether or not it is an improvement."""
        best = masks[costs.argmin()]
        self.order += np.flatnonzero(best & ~self.mask).tolist()
        self.mask = best
        improved = costs.min() < self.best_cost - self.tolerance
        self.n_stalled_steps = 0 if improved else self.n_stalled_steps + 1
        self.best_cost = min(self.best_cost, costs.min())


@dataclass(eq=False)
class ForwardSelection(Optimiser):
    """Add the feature that helps most in each iteration, and stop when none helps.

    An iteration tries every feature, whatever the population, and the most relevant first in case
    the budget ends. The search is deterministic, so a restart begins from a few random features.
    """

    space: Subsets
    name = "forward"
    builds_subsets = True
    has_population = False

    def __post_init__(self) -> None:
        if not isinstance(self.space, Subsets):
            raise ValueError("method='forward' searches subsets only.")
        super().__post_init__()
        self.path = ForwardPath(np.zeros(self.space.dimensions, bool))

    @property
    def finished(self) -> bool:
        """Whether the last feature did not help, no more may be added, or no iteration is left."""
        is_full = self.iteration > 0 and len(self.path.order) >= self.space.max_chosen
        return self.path.n_stalled_steps > 0 or is_full or super().finished

    def ask(self) -> np.ndarray:
        """Propose the selected features with each other one in turn."""
        if self.iteration == 0 and self.restarts:
            size = self.rng.integers(max(min(self.restarts + 1, self.space.max_chosen), 1))
            self.path = ForwardPath(compute_ranks(self.rng.random(self.space.dimensions)) < size)
        masks = self.path.extend(np.argsort(-self.space.relevance, kind="stable"))
        if self.iteration == 0:  # the initial subset may be the best
            masks = np.vstack([self.path.mask, masks])
        return to_positions(masks[masks.sum(axis=1) <= self.space.max_chosen])

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Add the best feature."""
        super().learn(positions, costs)
        self.path.advance(self.space.chosen(positions), costs)
