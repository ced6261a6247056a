"""Running the user's search again, with its stored evaluations as a cache."""

from time import perf_counter
from typing import Any

import numpy as np

from ..search.evaluation import Objective
from .store import Record, Rows


class Replay:
    """What a stored run has computed, and the evaluations of the run that replaces it."""

    def __init__(self, stored: Record | None = None) -> None:
        stored = stored or {}
        evaluations = stored.get("evaluations", {})
        self._stored_rows: Rows = stored.get("rows", [])
        self._stored_costs: dict[str, float] = evaluations.get("fitness", {})
        self._stored_seconds = evaluations.get("seconds", 0) / max(len(self._stored_costs), 1)
        self._costs: dict[str, float] = {}
        self._computing_seconds = 0.0
        self.saved_seconds = 0.0  # the time that the cache hits took in the stored run

    def wrap(self, objective: Objective) -> Objective:
        """Return an objective that calls `objective` only for the subsets that are not stored."""

        def evaluate(masks: np.ndarray) -> np.ndarray:
            keys = [np.packbits(mask).tobytes().hex() for mask in masks]
            costs = np.array([self._stored_costs.get(key, np.nan) for key in keys])
            is_new = np.isnan(costs)
            if is_new.any():
                started = perf_counter()
                costs[is_new] = objective(masks[is_new])
                self._computing_seconds += perf_counter() - started
            self.saved_seconds += self._stored_seconds * int((~is_new).sum())
            self._costs.update(zip(keys, costs.tolist(), strict=True))
            return costs

        return evaluate

    def find_rows(self, selected: list[str]) -> Rows:
        """Return the stored rows, with their test metrics, if they are for the same features."""
        return [row for row in self._stored_rows if row["selected"] == selected]

    def to_json(self) -> dict[str, Any]:
        """Return the evaluations of this run, to be stored."""
        return {"fitness": self._costs, "seconds": self._computing_seconds + self.saved_seconds}
