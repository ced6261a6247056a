"""ACO and RSA in parallel, which the ACO-RSA paper proposes as future work."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._utils.checks import check_choice
from .hybrid import Hybrid


@dataclass(eq=False)
class ParallelHybrid(Hybrid):
    """Two optimisers that each move half of the population in every iteration.

    The paper gives no design, so this is the usual island model: after each iteration, the half
    with the higher best cost replaces its worst position with the other's best.

    Parameters
    ----------
    space, population, iterations, rng, aco, rsa, first, second
        As for `Hybrid`. Both run in every iteration, so there is no switching rule.

    Examples
    --------
    >>> from churnfs.search import Subsets
    >>> hybrid = ParallelHybrid(Subsets(5), 20, 50, np.random.default_rng(0))
    >>> [(half.name, half.population) for half in hybrid.halves]
    [('aco', 10), ('rsa', 10)]
    """

    name = "aco-rsa-parallel"

    def __post_init__(self) -> None:
        check_choice("switch of a parallel hybrid", self.switch, ["prose"])
        if self.population < 2:
            raise ValueError(
                f"method='aco-rsa-parallel' requires population >= 2; got {self.population}."
            )
        half_size = self.population // 2
        self.halves = self._make_parents(self.population - half_size, half_size)
        if any(getattr(half, "length", None) == "printed" for half in self.halves):
            raise ValueError("method='aco-rsa-parallel' does not support length='printed'.")
        self._merge_state()

    def ask(self) -> np.ndarray:
        """Return the proposals of both halves, so that they are scored together."""
        for half in self.halves:
            half.iterations = self.iterations
        return np.vstack([half.ask() for half in self.halves])

    def tell(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Forward each half's costs, and migrate the best position to the other half."""
        first, second = self.halves
        first.tell(positions[: first.population], costs[: first.population])
        second.tell(positions[first.population :], costs[first.population :])
        better, worse = sorted(self.halves, key=lambda half: half.best_cost)
        if better.best_cost < worse.best_cost:
            worse.replace_worst(better.best, better.best_cost)
            worse.best, worse.best_cost = better.best, better.best_cost
            worse.learn(worse.positions, worse.costs)
        self._merge_state()

    def _merge_state(self) -> None:
        self._copy_state(self.halves[0])
        self.positions = np.vstack([half.positions for half in self.halves])
        self.costs = np.concatenate([half.costs for half in self.halves])

    def report(self) -> dict[str, Any]:
        """Report for both halves."""
        return self.halves[0].report() | self.halves[1].report() | {"algorithm": self.name}
