"""The loop that runs every method, built-in or user-defined, and records its history."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._utils.checks import check_integer
from .._utils.progress import Progress, make_progress_bar
from .evaluation import BudgetExhausted, Evaluator, Objective
from .methods import Method, get_method_name, resolve_method
from .optimiser import Optimiser
from .space import Box, Subsets, check_masks

HISTORY_COLUMNS = ["best_fitness", "algorithm", "phase", "pheromone", "diversity", "evaluations"]

# Under a budget, one run may propose this many times the remaining evaluations. The papers'
# 20 x 50 gives ACO-RSA about 1.7 proposals for each distinct subset.
PROPOSALS_PER_EVALUATION = 2
# A method has stalled after this many consecutive calls that evaluate no new subset.
MAX_IDLE_ITERATIONS = 20
MAX_IDLE_CALLS_PER_FEATURE = 25  # a hill climber needs about 2 ln(n) to try every flip
MAX_IDLE_RESTARTS = 20


@dataclass(frozen=True)
class Result:
    """The best solution of a search, and the search's history.

    Parameters
    ----------
    best : ndarray
        The best mask that was scored in a space of subsets, and otherwise the best position.
    cost : float
        Its cost.
    trace : ndarray
        The best cost after each evaluation.
    outcome : str, default="finished"
        Why the search ended: "finished", "converged", "budget spent", "scored every subset", or
        "stalled" if it kept proposing subsets that it had scored already.
    restarts : int, default=0
        The number of times that the method was restarted to use its remaining budget.
    steps : list of dict, default=[]
        The rows of `history`.

    Examples
    --------
    >>> result = minimise(lambda x: (x**2).sum(axis=1), Box(-5, 5, 2), population=10, iterations=4)
    >>> result.evaluations, result.history.evaluations.tolist()
    (50, [10, 20, 30, 40, 50])
    """

    best: np.ndarray
    cost: float
    trace: np.ndarray = field(repr=False)
    outcome: str = "finished"
    restarts: int = 0
    steps: list[dict[str, Any]] = field(default_factory=list, repr=False)

    @property
    def evaluations(self) -> int:
        """The number of positions, or distinct subsets, that were scored."""
        return len(self.trace)

    @cached_property
    def history(self) -> pd.DataFrame:
        """One row for each iteration, from the random start at 0; for a function, each restart.

        The columns are `best_fitness`, `algorithm`, `phase`, `pheromone`, `diversity` and
        `evaluations`.
        """
        history = pd.DataFrame(self.steps, columns=HISTORY_COLUMNS)
        return history.astype({"phase": "Int64"}).rename_axis("iteration")


def minimise(
    objective: Objective,
    space: Box,
    method: Method = "aco-rsa",
    population: int = 20,
    iterations: int = 50,
    seed: Any = 0,
    progress: Progress = False,
    max_evaluations: int | None = None,
    **settings: Any,
) -> Result:
    """Search a space for the lowest cost.

    Parameters
    ----------
    objective : callable
        Takes masks (in `Subsets`) or positions (in a `Box`), one per row, and returns their costs.
    space : Box or Subsets
        The search space.
    method : str, Optimiser subclass or callable, default="aco-rsa"
        A name in `OPTIMISERS`, or two joined for a hybrid, such as "aco-gwo"; or a class; or a
        function ``(fitness, n_features, rng)`` that calls ``fitness(mask)`` any number of times.
    population : int, default=20
        The number of proposals in each iteration.
    iterations : int, default=50
        The number of iterations after the random start. A function may score as many subsets as
        an optimiser may propose.
    seed : int or numpy.random.Generator, default=0
        The source of all randomness.
    progress : bool or "auto", default=False
        Whether to show a progress bar. "auto" shows one after two seconds, but not in a log.
    max_evaluations : int, default=None
        The number of distinct subsets to score, instead of `iterations`. Schedules scale to it,
        and a method that finishes or stalls is restarted until it is reached.
    **settings
        The method's own settings, such as ``switch="printed"`` for `Hybrid`.

    Returns
    -------
    Result
        The best subset or position that was scored, whatever the method returns.

    Examples
    --------
    >>> def count_errors(masks):
    ...     return (masks != [1, 0, 0, 1, 0]).sum(axis=1)
    >>> minimise(count_errors, Subsets(5)).best
    array([ True, False, False,  True, False])
    >>> def sample_mask(fitness, n_features, rng):
    ...     fitness(rng.random(n_features) < 0.5)
    >>> minimise(count_errors, Subsets(5), sample_mask, max_evaluations=10).evaluations
    10
    """
    population = check_integer("population", population, 1)
    iterations = check_integer("iterations", iterations, 0)
    if max_evaluations is not None:
        max_evaluations = check_integer("max_evaluations", max_evaluations, 1)
    name = get_method_name(method)
    method, settings = resolve_method(method, settings)
    total = max_evaluations or population * (iterations + 1)

    with make_progress_bar(progress, total, name, "evaluation") as bar:
        search = _Search(objective, space, name, np.random.default_rng(seed), bar)
        if isinstance(method, type) and issubclass(method, Optimiser):
            run = partial(search.run_optimiser, method, settings, population, iterations)
        else:
            run = partial(search.run_function, method, settings)
            search.evaluator.budget = total
        outcome = (
            search.run_until_budget(run, max_evaluations)
            if max_evaluations
            else search.run_once(run)
        )

    evaluator = search.evaluator
    if evaluator.evaluations == 0:
        raise ValueError(f"method={name!r} scored no subset: it must call fitness(mask).")
    return Result(
        evaluator.best,
        evaluator.best_cost,
        evaluator.compute_trace(),
        outcome,
        search.restarts,
        search.steps,
    )


class _Stalled(BaseException):
    """Ends a run that has made too many consecutive calls without evaluating a new subset."""


class _Search:
    """One search, which may take several runs of its method."""

    def __init__(
        self, objective: Objective, space: Box, name: str, rng: np.random.Generator, bar: Any
    ) -> None:
        self.space = space
        self.name = name
        self.rng = rng
        self.bar = bar
        self.evaluator = Evaluator(objective, space)
        self.steps: list[dict[str, Any]] = []
        self.restarts = 0

    def run_until_budget(self, run: Callable[[], str], max_evaluations: int) -> str:
        """Restart the method until it reaches `max_evaluations` or stalls; return the outcome."""
        n_subsets = self.space.count() if isinstance(self.space, Subsets) else max_evaluations
        self.evaluator.budget = min(max_evaluations, n_subsets)
        n_idle_restarts = 0
        while True:
            previous_evaluations = self.evaluator.evaluations
            self.run_once(run)
            if self.evaluator.evaluations == self.evaluator.budget:
                return "budget spent" if max_evaluations <= n_subsets else "scored every subset"
            n_idle_restarts = (
                n_idle_restarts + 1 if self.evaluator.evaluations == previous_evaluations else 0
            )
            if n_idle_restarts == MAX_IDLE_RESTARTS:
                return "stalled"
            self.restarts += 1

    def run_once(self, run: Callable[[], str]) -> str:
        """Run the method once; return the outcome."""
        try:
            outcome = run()
        except BudgetExhausted:
            outcome = "budget spent"
        except _Stalled:
            outcome = "stalled"
        if self.evaluator.evaluations > (self.steps[-1]["evaluations"] if self.steps else 0):
            self.record_step({"algorithm": self.name})
        return outcome

    def record_step(self, report: dict[str, Any]) -> None:
        evaluator = self.evaluator
        totals = {"best_fitness": evaluator.best_cost, "evaluations": evaluator.evaluations}
        self.steps.append(report | totals)

    def update_progress(self, count: int) -> None:
        self.bar.update(count - self.bar.n)

    def run_optimiser(
        self,
        optimiser_class: type[Optimiser],
        settings: dict[str, Any],
        population: int,
        iterations: int,
    ) -> str:
        """Run an optimiser for its iterations; return the outcome."""
        evaluator = self.evaluator
        initial_evaluations = evaluator.evaluations
        n_remaining = evaluator.budget - initial_evaluations
        has_budget = n_remaining < np.inf
        if has_budget:
            iterations = ceil(PROPOSALS_PER_EVALUATION * n_remaining / population)
        optimiser = optimiser_class(self.space, population, iterations, self.rng, **settings)
        optimiser.restarts = self.restarts

        n_idle = 0
        while not optimiser.finished and optimiser.iteration <= iterations:
            previous_evaluations = evaluator.evaluations
            self.run_iteration(optimiser)
            if not has_budget:
                if optimiser.converged:
                    return "converged"
                self.update_progress(population * optimiser.iteration)
                continue
            self.update_progress(evaluator.evaluations)
            n_idle = n_idle + 1 if evaluator.evaluations == previous_evaluations else 0
            if evaluator.evaluations == evaluator.budget or n_idle == MAX_IDLE_ITERATIONS:
                break
            # Estimate the last iteration, so that schedules end when the budget does.
            if n_used := evaluator.evaluations - initial_evaluations:
                last_iteration = ceil(optimiser.iteration * n_remaining / n_used) - 1
                optimiser.iterations = min(max(last_iteration, optimiser.iteration, 1), iterations)
        return "finished"

    def run_iteration(self, optimiser: Optimiser) -> None:
        """Run one iteration. With ACO's length="printed", that takes up to one call per feature."""
        iteration = optimiser.iteration
        for _ in range(self.space.dimensions + MAX_IDLE_ITERATIONS):
            positions = self.validate_positions(optimiser.ask())
            optimiser.tell(positions, self.evaluator.evaluate_positions(positions))
            if optimiser.iteration > iteration:
                self.record_step(
                    optimiser.report() | {"diversity": compute_diversity(optimiser.positions)}
                )
                return
        raise _Stalled

    def validate_positions(self, positions: np.ndarray) -> np.ndarray:
        positions = np.asarray(positions, dtype=float)
        width = self.space.dimensions
        if positions.ndim != 2 or positions.shape[1] != width or np.isnan(positions).any():
            raise ValueError(
                f"method={self.name!r} must propose an array of shape (n, {width}) without NaN."
            )
        return positions

    def run_function(self, function: Callable[..., Any], settings: dict[str, Any]) -> str:
        """Call a function with a fitness that counts, caches and ends the run."""
        space, evaluator = self.space, self.evaluator
        if not isinstance(space, Subsets):
            raise ValueError(
                "A function as method requires a Subsets space. For a Box, subclass Optimiser."
            )
        is_free = np.isin(np.arange(space.n_features), space.free)
        n_idle = 0

        def compute_costs(masks: np.ndarray) -> Any:
            is_one_mask = masks.ndim == 1
            # A local search mostly repeats masks, and a cache lookup is faster than validation.
            if is_one_mask and masks.dtype == bool and (cost := evaluator.cache.get(masks)):
                return float(cost)
            chosen = check_masks(masks, space.n_features) & is_free
            # A subset above max_features is not scored; its penalty grows with the excess.
            excess = np.maximum(chosen.sum(axis=1) - space.max_chosen, 0)
            costs = evaluator.evaluate_masks((chosen | space.keep) & (excess == 0)[:, None])
            costs += excess / space.n_features
            self.update_progress(evaluator.evaluations)
            return float(costs[0]) if is_one_mask else costs

        def fitness(mask: ArrayLike) -> Any:
            nonlocal n_idle
            previous_evaluations = evaluator.evaluations
            if previous_evaluations == evaluator.budget:
                raise BudgetExhausted
            costs = compute_costs(np.asarray(mask))
            n_idle = n_idle + 1 if evaluator.evaluations == previous_evaluations else 0
            if n_idle > MAX_IDLE_CALLS_PER_FEATURE * max(space.n_features, MAX_IDLE_ITERATIONS):
                raise _Stalled
            return costs

        function(fitness, space.n_features, self.rng, **settings)
        return "finished"


def compute_diversity(positions: np.ndarray) -> float:
    """Measure a population's spread: the mean distance of a coordinate from its median."""
    ascending = np.sort(positions, axis=0)
    half = len(positions) // 2
    # Distances to a median sum to the upper half minus the lower half. np.median is slower.
    total = (ascending[::-1][:half] - ascending[:half]).sum()
    return float(total / max(positions.size, 1))
