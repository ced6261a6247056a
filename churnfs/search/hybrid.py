"""ACO-RSA (Algorithm 1 of its paper): two optimisers, one population and a switching rule."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._utils.checks import check_choice
from .aco import AntColony
from .genetic import GeneticAlgorithm
from .gwo import GreyWolves
from .mvo import MultiVerse
from .optimiser import Optimiser
from .pso import ParticleSwarm
from .random import RandomSearch
from .rsa import ReptileSearch

PARENTS: dict[str, type[Optimiser]] = {
    optimiser_class.name: optimiser_class
    for optimiser_class in (
        AntColony,
        ReptileSearch,
        ParticleSwarm,
        GreyWolves,
        MultiVerse,
        GeneticAlgorithm,
        RandomSearch,
    )
}

# The switching rule: maps whether the best cost decreased to whether to switch optimisers.
SWITCH_RULES: dict[str, Callable[[bool], bool]] = {
    "prose": lambda improved: not improved,  # the paper's text: switch on stagnation
    "printed": lambda improved: improved,  # line 19 of Algorithm 1, which says the opposite
    "alternate": lambda improved: True,  # the control: switch unconditionally
}


@dataclass(eq=False)
class Hybrid(Optimiser):
    """ACO-RSA (Algorithm 1): an ant colony and a reptile search alternate on one population.

    The ant colony runs first. After an iteration that does not lower the best cost, the algorithm
    that ran it passes the population to the other.

    Parameters
    ----------
    space, population, iterations, rng
        As for `Optimiser`.
    switch : {"prose", "printed", "alternate"}, default="prose"
        The switching rule: switch after no improvement, after an improvement, or always.
    aco : dict, default={}
        Settings for the `AntColony`.
    rsa : dict, default={}
        Settings for the `ReptileSearch`.
    first, second : str, Optimiser subclass, or either with a dict of settings
        The two parents, for a hybrid of other optimisers. The defaults are "aco" and "rsa".

    Attributes
    ----------
    active, resting : Optimiser
        The algorithm that makes the next move, and the other.

    Examples
    --------
    >>> from churnfs.search import Subsets
    >>> hybrid = Hybrid(Subsets(5), 3, 50, np.random.default_rng(0))
    >>> active_names = []
    >>> for cost in [0.9, 0.8, 0.8, 0.7, 0.7]:
    ...     hybrid.tell(hybrid.ask(), np.full(3, cost))
    ...     active_names.append(hybrid.active.name)
    >>> active_names
    ['aco', 'aco', 'rsa', 'rsa', 'aco']
    """

    switch: str = "prose"
    aco: dict[str, Any] = field(default_factory=dict)
    rsa: dict[str, Any] = field(default_factory=dict)
    first: Any = "aco"
    second: Any = "rsa"
    name = "aco-rsa"
    builds_subsets = True  # a transfer function is a setting of each parent
    has_population = False

    def __post_init__(self) -> None:
        check_choice("switch", self.switch, SWITCH_RULES)
        self.active, self.resting = self._make_parents(self.population, self.population)
        self._copy_state(self.active)

    def _make_parents(self, *populations: int) -> list[Optimiser]:
        check_choice("transfer of a hybrid", self.transfer, ["threshold"])
        parents = []
        for parent, population in zip((self.first, self.second), populations, strict=True):
            optimiser_class, settings = (
                parent if isinstance(parent, tuple | list) else (parent, None)
            )
            if not (
                isinstance(optimiser_class, type)
                and issubclass(optimiser_class, Optimiser)
                and optimiser_class.has_population
            ):
                check_choice("parent", optimiser_class, PARENTS)
                optimiser_class = PARENTS[optimiser_class]
            if settings is None:
                settings = {"aco": self.aco, "rsa": self.rsa}.get(optimiser_class.name, {})
            optimiser_class.check_settings(settings)
            parents.append(
                optimiser_class(self.space, population, self.iterations, self.rng, **settings)
            )
        return parents

    def ask(self) -> np.ndarray:
        """Return the active algorithm's proposals (lines 7-16)."""
        self.active.iterations = self.iterations
        return self.active.ask()

    def tell(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Forward the costs to the active algorithm, and apply the switching rule (lines 17-21)."""
        self.active.tell(positions, costs)
        improved = self.active.best_cost < self.best_cost
        # Iteration 0 only scores the initial population; an ACO iteration may take several calls.
        completed_move = self.iteration > 0 and self.active.iteration > self.iteration

        self._copy_state(self.active)
        self._report = self.active.report()
        if isinstance(self.resting, AntColony):
            self._report["pheromone"] = self.resting.pheromone
        should_switch = SWITCH_RULES[self.switch]
        if completed_move and should_switch(improved):
            self.active, self.resting = self.resting, self.active
            self.active.take_over(self)  # ACO deposits pheromone for the population it receives

    def report(self) -> dict[str, Any]:
        """Report for the algorithm that ran the last iteration, and add the ants' pheromone."""
        return self._report
