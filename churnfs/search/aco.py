"""Ant colony optimisation (Eq. 1-3 of the ACO-RSA paper)."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from .._utils.checks import check_choice
from .optimiser import Optimiser, keep_better
from .space import Subsets, compute_ranks

MIN_PHEROMONE = 1e-12  # keeps every feature's probability above 0
MIN_HEURISTIC = 1e-3  # the same, for a feature whose relevance is 0
MAX_EXPONENT = 20  # MIN_PHEROMONE to a much higher power would underflow to 0
N_BINS = 16  # per dimension of a continuous space; an ant selects one bin in each


def transition_probabilities(
    pheromone: np.ndarray, heuristic: ArrayLike, visited: ArrayLike, alpha: float, beta: float
) -> np.ndarray:
    """Eq. 1: the probability that an ant steps to each feature next.

    Parameters
    ----------
    pheromone : ndarray of shape (n_features,)
        The pheromone on each feature, tau.
    heuristic : float or ndarray of shape (n_features,)
        The heuristic information, eta: a prior score for each feature.
    visited : bool or ndarray of bool of shape (n_features,)
        The features that are already on the ant's path.
    alpha, beta : float
        The exponents of the pheromone and of the heuristic information.

    Returns
    -------
    ndarray of shape (n_features,)
        Probabilities that sum to 1, and are 0 for the visited features.

    Examples
    --------
    >>> transition_probabilities(np.array([1.0, 3, 4]), 1.0, [False, False, True], 1, 1)
    array([0.25, 0.75, 0.  ])
    """
    weights = pheromone**alpha * np.asarray(heuristic) ** beta
    weights = np.where(visited, 0, weights)
    return weights / weights.sum(axis=-1, keepdims=True)


def updated_pheromone(
    pheromone: np.ndarray, deposits: np.ndarray, evaporation: float
) -> np.ndarray:
    """Eq. 2: the pheromone that does not evaporate, plus every ant's deposit.

    Parameters
    ----------
    pheromone : ndarray of shape (n_features,)
        The pheromone on each feature, tau.
    deposits : ndarray of shape (n_ants, n_features)
        Each ant's deposit on each feature, from Eq. 3.
    evaporation : float
        The fraction of the pheromone that evaporates in each iteration, p.

    Returns
    -------
    ndarray of shape (n_features,)
        The pheromone for the next iteration.

    Examples
    --------
    >>> updated_pheromone(np.ones(2), np.array([[0.3, 0], [0.2, 0]]), evaporation=0.9)
    array([0.6, 0.1])
    """
    remaining = (1 - evaporation) * pheromone
    return np.maximum(remaining + deposits.sum(axis=0), MIN_PHEROMONE)


def deposits(paths: np.ndarray, quality: np.ndarray) -> np.ndarray:
    """Eq. 3: each ant's quality is divided equally among the features on its path.

    The paper prints the fitness where we write quality. Its fitness is a cost, so a worse ant
    would deposit more pheromone. `QUALITY` has our reading and the printed one.

    Parameters
    ----------
    paths : ndarray of bool of shape (n_ants, n_features)
        The subset of features that each ant chose, S.
    quality : ndarray of shape (n_ants,)
        The quality of each ant's subset; higher is better.

    Returns
    -------
    ndarray of shape (n_ants, n_features)
        The pheromone that each ant deposits on each feature, delta tau.

    Examples
    --------
    >>> deposits(np.array([[True, True, False]]), quality=np.array([0.6]))
    array([[0.3, 0.3, 0. ]])
    """
    path_lengths = np.maximum(paths.sum(axis=1), 1)  # an empty path must not divide by zero
    per_feature = quality / path_lengths
    return paths * per_feature[:, None]


def relative_quality(costs: np.ndarray) -> np.ndarray:
    """Our reading of the quality in Eq. 3: 1 for an iteration's best ant, and 0 for its worst.

    Parameters
    ----------
    costs : ndarray of shape (n_ants,)
        The fitness of each ant's subset; lower is better.

    Returns
    -------
    ndarray of shape (n_ants,)
        The qualities. They are all 1 if the ants tie.

    Examples
    --------
    >>> relative_quality(np.array([1.0, 2, 5]))
    array([1.  , 0.75, 0.  ])
    """
    cost_range = costs.max() - costs.min()
    if cost_range == 0:
        return np.ones(len(costs))
    return (costs.max() - costs) / cost_range


# The readings of Eq. 3. Each maps the ants' costs to their qualities.
QUALITY: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relative": relative_quality,
    "printed": lambda costs: costs,  # literal: a higher cost deposits more
    "complement": lambda costs: 1 - costs,
    "none": np.zeros_like,  # the control: the pheromone stays uniform, so paths are random
}


@dataclass(eq=False)
class AntColony(Optimiser):
    """Ant colony optimisation (Eq. 1-3): ants build subsets one feature at a time.

    A feature's probability rises with its pheromone, and an ant's deposit with its path's quality.
    The defaults are the paper's Table 2.

    The paper gives no rule for continuous problems. Our extension divides each dimension into bins,
    treats those as the features, and has an ant select one bin in each dimension.

    Parameters
    ----------
    space, population, iterations, rng
        As for `Optimiser`.
    alpha : float, default=1.2
        The exponent of the pheromone in Eq. 1.
    beta : float, default=0.5
        The exponent of the heuristic information in Eq. 1.
    evaporation : float, default=0.95
        The fraction of the pheromone that evaporates in each iteration (Eq. 2).
    deposit : {"relative", "printed", "complement", "none"}, default="relative"
        The reading of Eq. 3: how an ant's cost becomes its quality.
    heuristic : {"flat", "relevance"}, default="flat"
        The heuristic information: 1 for every feature, or the space's relevance scores.
    length : {"uniform", "printed"}, default="uniform"
        Whether a path's length is drawn at random, or grows until a step does not lower the cost.
        The second costs an evaluation for each step.

    Examples
    --------
    >>> colony = AntColony(Subsets(2), 2, 50, np.random.default_rng(0))
    >>> colony.tell(np.array([[1.0, 0], [0, 1]]), costs=np.array([0.1, 0.4]))
    >>> colony.pheromone
    array([1.05, 0.05])
    """

    alpha: float = 1.2
    beta: float = 0.5
    evaporation: float = 0.95
    deposit: str = "relative"
    heuristic: str = "flat"
    length: str = "uniform"
    name = "aco"
    builds_subsets = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_scalar(self.alpha, "alpha", Real, min_val=0, max_val=MAX_EXPONENT)
        check_scalar(self.beta, "beta", Real, min_val=0, max_val=MAX_EXPONENT)
        check_scalar(self.evaporation, "evaporation", Real, min_val=0, max_val=1)
        check_choice("deposit", self.deposit, QUALITY)
        check_choice("heuristic", self.heuristic, ["flat", "relevance"])
        check_choice("length", self.length, ["uniform", "printed"])

        self.heuristic_values: ArrayLike = 1.0
        self._walk: _StepwiseWalk | None = None
        if isinstance(self.space, Subsets):
            self.pheromone = np.ones(self.space.dimensions)
            if self.heuristic == "relevance":
                self.heuristic_values = np.maximum(self.space.relevance, MIN_HEURISTIC)
        elif (self.heuristic, self.length) == ("flat", "uniform"):
            self.pheromone = np.ones(self.space.dimensions * N_BINS)
        else:
            raise ValueError(
                f"heuristic={self.heuristic!r} with length={self.length!r} requires a Subsets "
                "space; a Box supports only heuristic='flat' with length='uniform'."
            )

    def visiting_order(self, pheromone: np.ndarray) -> np.ndarray:
        """Draw, for each ant, the step at which it would reach each feature, counting from 0.

        Sorting exponential waiting times gives the same distribution as applying Eq. 1 step by
        step.
        """
        probabilities = transition_probabilities(
            pheromone, self.heuristic_values, False, self.alpha, self.beta
        )
        waiting_times = (
            self.rng.exponential(size=(self.population, *pheromone.shape)) / probabilities
        )
        return compute_ranks(waiting_times)

    def move(self) -> np.ndarray:
        """Sample a path for each ant, and return positions that encode those subsets."""
        space = self.space
        if not isinstance(space, Subsets):
            return self._move_in_box()
        if self.length == "printed":
            return self._advance_walk(space)
        min_length = min(1, space.max_chosen)
        lengths = self.rng.integers(min_length, space.max_chosen + 1, (self.population, 1))
        paths = self.visiting_order(self.pheromone) < lengths
        return space.moved(self.positions, paths, self.rng)

    def _move_in_box(self) -> np.ndarray:
        by_dimension = self.pheromone.reshape(self.space.dimensions, N_BINS)
        bins = self.visiting_order(by_dimension).argmin(axis=-1)
        within_bin = self.rng.random(bins.shape)
        return self.space.lower + self.space.width * (bins + within_bin) / N_BINS

    def _advance_walk(self, space: Subsets) -> np.ndarray:
        if self._walk is None:
            self._walk = _StepwiseWalk(self.visiting_order(self.pheromone), space.max_chosen)
        return space.moved(
            self.positions[self._walk.is_active], self._walk.get_next_paths(), self.rng
        )

    def tell(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Record the costs. With `length="printed"`, an iteration lasts until all ants stop."""
        if self._walk is not None:
            self._walk.record_step(positions, costs)
            if self._walk.is_active.any():
                return
            positions, costs = self._walk.positions, self._walk.costs
            self._walk = None
        super().tell(positions, costs)

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Deposit pheromone on every path, and keep the moves that lower the cost (Eq. 14)."""
        self.lay_pheromone(positions, costs)
        self.positions, self.costs = keep_better(self.positions, self.costs, positions, costs)

    def lay_pheromone(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Apply Eq. 3 and Eq. 2 to the paths that these positions encode."""
        quality = QUALITY[self.deposit](costs)
        ant_deposits = deposits(self._decode_paths(positions), quality)
        self.pheromone = updated_pheromone(self.pheromone, ant_deposits, self.evaporation)

    def _decode_paths(self, positions: np.ndarray) -> np.ndarray:
        if isinstance(self.space, Subsets):
            return self.space.chosen(positions)
        fractions = (positions - self.space.lower) / self.space.width
        bins = np.minimum(fractions * N_BINS, N_BINS - 1).astype(int)
        one_hot = bins[..., None] == np.arange(N_BINS)
        return one_hot.reshape(len(positions), -1)

    def report(self) -> dict[str, Any]:
        """Add the pheromone to the history."""
        return super().report() | {"pheromone": self.pheromone}


class _StepwiseWalk:
    """One iteration with length="printed": each path grows until its cost stops decreasing."""

    def __init__(self, visiting_order: np.ndarray, max_length: int) -> None:
        n_ants = len(visiting_order)
        self.visiting_order = visiting_order
        self.max_length = max_length
        self.length = 1
        self.is_active = np.ones(n_ants, bool)
        self.positions = np.empty(visiting_order.shape)
        self.costs = np.full(n_ants, np.inf)

    def get_next_paths(self) -> np.ndarray:
        return self.visiting_order[self.is_active] < self.length

    def record_step(self, positions: np.ndarray, costs: np.ndarray) -> None:
        ants = np.flatnonzero(self.is_active)
        improved = costs < self.costs[ants]
        self.positions[ants[improved]] = positions[improved]
        self.costs[ants[improved]] = costs[improved]
        self.is_active[ants] = improved & (self.length < self.max_length)
        self.length += 1
