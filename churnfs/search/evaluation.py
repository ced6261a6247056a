"""Evaluating proposals: each subset is scored once, and no method can exceed its budget."""

from collections.abc import Callable

import numpy as np

from .space import Box, Subsets

Objective = Callable[[np.ndarray], np.ndarray]
EMPTY_SUBSET_COST = 1.0  # the worst value of Eq. 12


def find_best_index(masks: np.ndarray, costs: np.ndarray) -> int:
    """Find the subset with the lowest cost. Ties go to fewer features, then to earlier ones."""
    tied = np.flatnonzero(costs == costs.min())
    return int(min(tied, key=lambda row: (masks[row].sum(), np.flatnonzero(masks[row]).tolist())))


class EvaluationCache:
    """Cache the value of each subset, so that none is scored twice.

    Parameters
    ----------
    objective : callable
        Takes masks, one per row, and returns a number for each.

    Examples
    --------
    >>> cache = EvaluationCache(lambda masks: masks.sum(axis=1))
    >>> cache(np.array([[True, False], [True, True], [True, False]]))
    array([1, 2, 1])
    >>> len(cache)
    2
    """

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._values: dict[bytes, float] = {}

    def __len__(self) -> int:
        return len(self._values)

    def __call__(self, masks: np.ndarray) -> np.ndarray:
        """Return the value of each mask, scoring only those that are new."""
        keys = [mask.tobytes() for mask in masks]
        row_of_new = {key: row for row, key in enumerate(keys) if key not in self._values}
        if row_of_new:
            values = self.objective(masks[list(row_of_new.values())])
            self._values.update(zip(row_of_new, values, strict=True))
        return np.array([self._values[key] for key in keys])

    def get(self, mask: np.ndarray) -> float | None:
        """Return the value of one boolean mask, or None if it has not been scored."""
        return self._values.get(mask.tobytes())

    def contents(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the masks scored so far, in that order, and their values."""
        masks = np.array([np.frombuffer(key, bool) for key in self._values])
        return masks, np.array(list(self._values.values()))


class BudgetExhausted(BaseException):
    """Ends a run. It is a BaseException so that a method's `except Exception` cannot catch it."""


class Evaluator:
    """Score an optimiser's proposals within a budget, and track the best."""

    def __init__(self, objective: Objective, space: Box, budget: float = np.inf) -> None:
        self.objective = objective
        self.space = space
        self.budget = budget
        self.cache = EvaluationCache(self._evaluate)
        self.evaluations = 0
        self.best = np.empty(0)
        self.best_cost = np.inf
        self.worst_cost = EMPTY_SUBSET_COST  # above 1 if a non-empty subset has cost more than 1
        self._cost_batches = [np.empty(0)]

    def evaluate_positions(self, positions: np.ndarray) -> np.ndarray:
        """Return the cost of each position."""
        if isinstance(self.space, Subsets):
            return self.evaluate_masks(self.space.masks(positions))
        return self._evaluate(positions)

    def evaluate_masks(self, masks: np.ndarray) -> np.ndarray:
        """Return the cost of each mask. The empty subset is never scored."""
        not_empty = masks.any(axis=1)
        if not_empty.all():
            return self.cache(masks)
        costs = np.empty(len(masks))
        costs[not_empty] = self.cache(masks[not_empty])
        costs[~not_empty] = self.worst_cost
        return costs

    def _evaluate(self, candidates: np.ndarray) -> np.ndarray:
        n_remaining = self.budget - self.evaluations
        if len(candidates) > n_remaining:
            if n_remaining > 0:
                self._evaluate(candidates[: int(n_remaining)])
            raise BudgetExhausted
        costs = np.asarray(self.objective(candidates), dtype=float)
        if costs.shape != (len(candidates),) or not np.isfinite(costs).all():
            raise ValueError(
                f"objective must return one finite cost per row, with shape ({len(candidates)},)."
            )
        self.evaluations += len(costs)
        self._cost_batches.append(costs)
        self.worst_cost = max(self.worst_cost, costs.max())
        if costs.min() <= self.best_cost:
            self._update_best(candidates, costs)
        return costs

    def _update_best(self, candidates: np.ndarray, costs: np.ndarray) -> None:
        if costs.min() == self.best_cost:
            candidates = np.vstack([self.best, candidates])
            costs = np.append(self.best_cost, costs)
        are_masks = isinstance(self.space, Subsets)
        row = find_best_index(candidates, costs) if are_masks else int(costs.argmin())
        self.best = candidates[row].copy()
        self.best_cost = float(costs[row])

    def compute_trace(self) -> np.ndarray:
        """Return the best cost after each evaluation."""
        return np.minimum.accumulate(np.concatenate(self._cost_batches))
