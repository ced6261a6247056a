"""A standard genetic algorithm, with textbook settings and no tuning."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from sklearn.utils import check_scalar

from .optimiser import Optimiser
from .space import Subsets


@dataclass(eq=False)
class GeneticAlgorithm(Optimiser):
    """A genetic algorithm: binary tournaments, uniform crossover, bit flips and one elite member.

    Parameters
    ----------
    space : Subsets
        The search space.
    population, iterations, rng
        As for `Optimiser`.
    crossover : float, default=0.9
        The probability that a child is a crossover of two parents, not a copy of one.
    mutations : float, default=1.0
        The mean number of features that are flipped in a child.

    Examples
    --------
    >>> from churnfs.search import minimise
    >>> target = np.isin(np.arange(12), [4, 7])
    >>> result = minimise(lambda masks: (masks != target).mean(axis=1), Subsets(12), "ga")
    >>> np.flatnonzero(result.best)
    array([4, 7])
    """

    space: Subsets
    crossover: float = 0.9
    mutations: float = 1.0
    name = "ga"
    builds_subsets = True

    def __post_init__(self) -> None:
        if not isinstance(self.space, Subsets):
            raise ValueError("method='ga' requires a Subsets space, not a Box.")
        check_scalar(self.crossover, "crossover", Real, min_val=0, max_val=1)
        check_scalar(self.mutations, "mutations", Real, min_val=0)
        super().__post_init__()

    def move(self) -> np.ndarray:
        """Generate the next generation by selection, crossover and mutation."""
        genes = self.space.chosen(self.positions)
        first_parents, second_parents = (
            genes[self._run_tournaments()],
            genes[self._run_tournaments()],
        )
        crossed = self.rng.random((self.population, 1)) < self.crossover
        from_second = crossed & (self.rng.random(genes.shape) < 0.5)
        children = np.where(from_second, second_parents, first_parents)
        children ^= self.rng.random(genes.shape) < self.mutations / max(self.space.dimensions, 1)
        return self.space.moved(self.positions, children, self.rng)

    def _run_tournaments(self) -> np.ndarray:
        a, b = self.rng.integers(self.population, size=(2, self.population))
        return np.where(self.costs[a] <= self.costs[b], a, b)

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Replace the parents with their children; the best so far replaces the worst child."""
        super().learn(positions, costs)
        if costs.min() > self.best_cost:
            self.replace_worst(self.best, self.best_cost)
