"""The base class of the optimisers, which propose positions and receive costs, but no data."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, ClassVar

import numpy as np

from .._utils.checks import check_choice
from .space import Box, Subsets
from .transfer import TRANSFERS


def keep_better(
    positions: np.ndarray, costs: np.ndarray, proposed: np.ndarray, proposed_costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 14, greedy selection: a member moves only to a strictly better position.

    Parameters
    ----------
    positions : ndarray of shape (population, dimensions)
        The current positions.
    costs : ndarray of shape (population,)
        The cost of each of those positions.
    proposed : ndarray of shape (population, dimensions)
        The proposed positions.
    proposed_costs : ndarray of shape (population,)
        The cost of each proposal.

    Returns
    -------
    positions, costs : ndarray
        Each member's new position, and its cost.

    Examples
    --------
    >>> old, new = np.array([[0.0], [0.0]]), np.array([[1.0], [1.0]])
    >>> keep_better(old, np.array([5, 5]), new, np.array([4, 5]))[0].ravel()
    array([1., 0.])
    """
    better = proposed_costs < costs
    new_positions = np.where(better[:, None], proposed, positions)
    new_costs = np.where(better, proposed_costs, costs)
    return new_positions, new_costs


@dataclass(eq=False)
class Optimiser:
    """A population of positions that searches for the lowest cost.

    The caller owns the loop: it calls `ask` for positions and `tell` with their costs. Iteration 0
    scores the random start, and iterations 1 to `iterations` move. A subclass defines `move`, and
    may override `learn`. Its settings are its dataclass fields.

    Parameters
    ----------
    space : Box or Subsets
        The search space.
    population : int
        The number of members, N in the paper.
    iterations : int
        The number of moves, T in the paper. Under a budget of evaluations, the loop keeps this at
        its estimate of the final count.
    rng : numpy.random.Generator
        The source of all randomness.
    transfer : {"threshold", "s-shaped", "v-shaped"}, default="threshold"
        How a move becomes a subset: by Eq. 13, or at random through a transfer function.

    Attributes
    ----------
    positions, costs : ndarray
        Each member's position, one per row, and its cost.
    best, best_cost : ndarray, float
        The best position so far, and its cost.
    iteration : int
        The number of the next iteration, g in the paper.

    Examples
    --------
    >>> class Jitter(Optimiser):
    ...     def move(self):
    ...         return self.best + self.rng.normal(0, 0.1, self.positions.shape)
    >>> search = Jitter(Box(-5, 5, 2), 20, 50, np.random.default_rng(0))
    >>> while not search.finished:
    ...     positions = search.ask()
    ...     search.tell(positions, ((positions - 1) ** 2).sum(axis=1))
    >>> search.best.round(1)
    array([1., 1.])
    """

    space: Box
    population: int
    iterations: int
    rng: np.random.Generator
    _: KW_ONLY
    transfer: str = "threshold"
    name: ClassVar[str]
    builds_subsets: ClassVar[bool] = False  # as opposed to moving real coordinates
    has_population: ClassVar[bool] = True  # that a hybrid can pass to another optimiser

    def __init_subclass__(cls) -> None:
        cls.name = getattr(cls, "name", cls.__name__)

    def __post_init__(self) -> None:
        check_choice("transfer", self.transfer, TRANSFERS)
        if self.transfer != "threshold" and (
            self.builds_subsets or not isinstance(self.space, Subsets)
        ):
            raise ValueError(
                f"transfer={self.transfer!r} requires a Subsets space and an optimiser with "
                f"real-valued moves; got {type(self.space).__name__} and {self.name}."
            )
        self.positions = self.space.sample(self.population, self.rng)
        self.costs = np.full(self.population, np.inf)
        self.best = self.positions[0]
        self.best_cost = np.inf
        self.iteration = 0
        self.restarts = 0  # the loop sets this to the number of earlier runs under the same budget

    @classmethod
    def check_settings(cls, settings: Mapping[str, Any]) -> None:
        """Raise a ValueError that names any setting which this optimiser does not have."""
        if not isinstance(settings, Mapping):
            raise ValueError(f"The settings of {cls.name} must be a dict, not {settings!r}.")
        base_fields = {field.name for field in fields(Optimiser) if not field.kw_only}
        valid_names = [field.name for field in fields(cls) if field.name not in base_fields]
        for name in settings:
            check_choice(f"{cls.name} setting", name, valid_names)

    @property
    def finished(self) -> bool:
        """Whether the last iteration has completed."""
        return self.iteration > self.iterations

    @property
    def converged(self) -> bool:
        """Whether more iterations are unlikely to lower the cost. Ignored under a budget."""
        return False

    @property
    def elapsed(self) -> float:
        """The elapsed fraction of the run, g / T, for schedules that depend on time."""
        return self.iteration / self.iterations

    def ask(self) -> np.ndarray:
        """Return the positions to score next, one per row."""
        if self.iteration == 0:
            return self.positions
        transfer = TRANSFERS[self.transfer]
        return self.space.clip(transfer(self.positions, self.move(), self.rng))

    def tell(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Record the costs of the positions that `ask` returned, and end the iteration."""
        if costs.min() < self.best_cost:
            self.best = positions[costs.argmin()]
            self.best_cost = costs.min()
        self.learn(positions, costs)
        self.iteration += 1

    def move(self) -> np.ndarray:
        """Propose the next positions. They are clipped to the space afterwards."""
        raise NotImplementedError(f"{type(self).__name__} must define move().")

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Update the population. By default every member moves to its proposal."""
        self.positions = positions
        self.costs = costs

    def replace_worst(self, position: np.ndarray, cost: float) -> None:
        """Replace the member that has the highest cost with `position`."""
        is_worst = np.arange(len(self.costs)) == self.costs.argmax()
        self.positions = np.where(is_worst[:, None], position, self.positions)
        self.costs = np.where(is_worst, cost, self.costs)

    def take_over(self, other: Optimiser) -> None:
        """Copy the state of `other`, and call `learn` on its population."""
        self._copy_state(other)
        self.learn(self.positions, self.costs)

    def _copy_state(self, other: Optimiser) -> None:
        self.positions = other.positions
        self.costs = other.costs
        self.best = other.best
        self.best_cost = other.best_cost
        self.iteration = other.iteration

    def report(self) -> dict[str, Any]:
        """Return the history fields of the last completed iteration."""
        return {"algorithm": self.name}
