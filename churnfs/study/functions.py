"""Continuous test functions, and the study that runs optimisers on them.

There are three suites, each with functions F1 to F10: "classical", "shifted" (the same with each
optimum moved) and "cec2019". A function's full name is like "shifted F1".
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.checks import check_choice, check_names
from .._utils.progress import Progress
from ..search import Box, minimise
from . import store
from .batch import run_jobs
from .jobs import Job, Protocol, plan_jobs
from .methods import Methods, check_budget, plan_searches
from .replay import Replay

SUITES = ("classical", "shifted", "cec2019")
NUMBERS = tuple(f"F{number}" for number in range(1, 11))
FUNCTIONS = tuple(f"{suite} {number}" for suite in SUITES for number in NUMBERS)
METHODS = ("aco", "rsa", "aco-rsa", "pso", "random")
DIMENSIONS = 50


@dataclass(frozen=True)
class Function:
    """A test function, to be minimised within a box around the origin."""

    title: str
    formula: Callable[[np.ndarray], np.ndarray]
    bound: float
    optimum: Any = 0.0  # the best position's coordinates, if known
    minimum: float = 0.0
    dimensions: int = DIMENSIONS
    noise: float = 0.0  # an evaluation adds a uniform random number up to this

    @property
    def box(self) -> Box:
        """The space to search."""
        return Box(-self.bound, self.bound, self.dimensions)

    def at(self, position: Any) -> float:
        """Return the value at one position, without noise."""
        return float(self.formula(np.full((1, self.dimensions), position, dtype=float))[0])


def _evaluate_rosenbrock(x: np.ndarray) -> np.ndarray:
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(axis=1)


def _evaluate_quartic(x: np.ndarray) -> np.ndarray:
    return (np.arange(1, x.shape[1] + 1) * (x**2) ** 2).sum(axis=1)


def _evaluate_schwefel(x: np.ndarray) -> np.ndarray:
    # It falls without limit outside ±500, where a shifted copy would reach; so there it repeats.
    x = np.where(abs(x) > 500, (x + 500) % 1000 - 500, x)
    return (-x * np.sin(np.sqrt(abs(x)))).sum(axis=1)


def _evaluate_rastrigin(x: np.ndarray) -> np.ndarray:
    return (x**2 - 10 * np.cos(2 * np.pi * x) + 10).sum(axis=1)


def _evaluate_ackley(x: np.ndarray) -> np.ndarray:
    bowl, ripples = np.sqrt((x**2).mean(axis=1)), np.cos(2 * np.pi * x).mean(axis=1)
    return -20 * np.exp(-0.2 * bowl) - np.exp(ripples) + 20 + np.e


# As the RSA authors' program has them. Its "step" function does not round, so it has no steps.
CLASSICAL = {
    "F1": Function("sphere", lambda x: (x**2).sum(axis=1), 100),
    "F2": Function("Schwefel 2.22", lambda x: abs(x).sum(axis=1) + abs(x).prod(axis=1), 10),
    "F3": Function("Schwefel 1.2", lambda x: (x.cumsum(axis=1) ** 2).sum(axis=1), 100),
    "F4": Function("Schwefel 2.21", lambda x: abs(x).max(axis=1), 100),
    "F5": Function("Rosenbrock", _evaluate_rosenbrock, 30, optimum=1.0),
    "F6": Function("step", lambda x: ((x + 0.5) ** 2).sum(axis=1), 100, optimum=-0.5),
    "F7": Function("noisy quartic", _evaluate_quartic, 1.28, noise=1.0),
    "F8": Function(
        "Schwefel 2.26", _evaluate_schwefel, 500, 420.968746, -418.98288727 * DIMENSIONS
    ),
    "F9": Function("Rastrigin", _evaluate_rastrigin, 5.12),
    "F10": Function("Ackley", _evaluate_ackley, 32),
}


def shift_function(function: Function, seed: int) -> Function:
    """Move a function's optimum to a random position in the middle half of its box."""
    optimum = np.random.default_rng(seed).uniform(-0.5, 0.5, function.dimensions) * function.bound
    return replace(
        function,
        formula=lambda x: function.formula(x - optimum + function.optimum),
        optimum=optimum,
    )


def cec2019(number: int) -> Function:
    """Make a function of the CEC 2019 "100-digit challenge", the ACO-RSA paper's Table 9.

    Parameters
    ----------
    number : int
        From 1 to 10.

    Returns
    -------
    Function
        The function, whose minimum is 1. It needs the package minionpy, and so Python 3.14.
    """
    try:
        from minionpy import CEC2019Functions
    except ImportError as error:
        raise ImportError(
            "The CEC 2019 suite needs Python 3.14, the latest that minionpy has a build for. "
            "There, run: pip install minionpy"
            if sys.version_info >= (3, 15)
            else "The CEC 2019 suite needs minionpy: pip install minionpy"
        ) from error
    from matplotlib import ft2font

    # minionpy 2.1 makes this hook raise RuntimeError for AttributeError, which breaks all plotting.
    vars(ft2font).pop("__getattr__", None)
    suite = CEC2019Functions(number)
    dimensions, bound = {1: (9, 8192), 2: (16, 16384), 3: (18, 4)}.get(number, (10, 100))
    return Function(f"F{number}", lambda x: np.array(suite(x.tolist())), bound, None, 1, dimensions)


def function_named(name: str) -> Function:
    """Look up a test function.

    Parameters
    ----------
    name : str
        Its suite and number, such as "shifted F1".

    Returns
    -------
    Function
        The function.

    Examples
    --------
    >>> function_named("classical F5").at(0)
    49.0
    """
    check_choice("function", name, FUNCTIONS)
    suite, number = name.split()
    if suite == "cec2019":
        return cec2019(int(number[1:]))
    return (
        shift_function(CLASSICAL[number], int(number[1:]))
        if suite == "shifted"
        else CLASSICAL[number]
    )


def plan_functions(
    functions: Iterable[str] = FUNCTIONS,
    methods: Methods = METHODS,
    runs: int = 20,
    seed: int = 0,
    population: int = 20,
    iterations: int = 50,
) -> tuple[list[Job], dict[str, str]]:
    """Plan a study of test functions."""
    names = {name: name for name in check_names("function", functions, FUNCTIONS)}
    settings = plan_searches(methods, check_budget(population, iterations, None))
    for label, method_settings in settings.items():
        if method_settings.description["method"] in ("auto", "ga", "forward"):
            raise ValueError(f"The method {label!r} searches subsets only.")
    return plan_jobs(names, settings, runs, seed, _PROTOCOL), names


def run_functions(
    functions: Iterable[str] = FUNCTIONS,
    methods: Methods = METHODS,
    runs: int = 20,
    seed: int = 0,
    out: str | Path | None = None,
    scheduler: Any = None,
    *,
    population: int = 20,
    iterations: int = 50,
    n_jobs: int = -1,
    progress: Progress = True,
) -> pd.DataFrame:
    """Run optimisers on test functions, as for the ACO-RSA paper's Table 10.

    Parameters
    ----------
    functions : list of str, default=all thirty
        Names such as "shifted F1".
    methods : list or dict, default=ACO, RSA, ACO-RSA, PSO and random search
        Names of optimisers, or `Optimiser` subclasses.
    runs, seed, out, scheduler, population, iterations, n_jobs, progress
        As for `run_study`.

    Returns
    -------
    DataFrame
        A row for each run, whose `dataset` names the function. `value` is the lowest that was
        found. `error`, `origin_error` and `convergence` are measured from the function's minimum.
        `from_origin` is the mean size of the best position's coordinates, as a share of the bound.

    Examples
    --------
    >>> run_functions("classical F1", "rsa", runs=1, n_jobs=1, progress=False).error.tolist()
    [0.0]
    """
    jobs, data = plan_functions(functions, methods, runs, seed, population, iterations)
    return store.to_frame(run_jobs(jobs, data, out, scheduler, n_jobs, progress))


def _search_function(job: Job, arguments: dict[str, Any], name: str, replay: Replay) -> store.Rows:
    function = function_named(name)
    noise = np.random.default_rng(job.derive_seed("noise", job.method, job.run))

    def evaluate_positions(positions: np.ndarray) -> np.ndarray:
        return function.formula(positions) + function.noise * noise.random(len(positions))

    settings = arguments.pop("settings", None) or {}
    seed = job.derive_seed(job.method, job.run)
    result = minimise(evaluate_positions, function.box, seed=seed, **arguments, **settings)
    errors = result.history.best_fitness - function.minimum
    row = {
        "value": result.cost,
        "error": result.cost - function.minimum,
        "origin_error": function.at(0) - function.minimum,
        "from_origin": _round_to_three_digits(abs(result.best).mean() / function.bound),
        "evaluations": result.evaluations,
        "convergence": [_round_to_three_digits(error) for error in errors],
    }
    return [row]


def _round_to_three_digits(value: float) -> float:
    return float(f"{value:.3g}")


_PROTOCOL = Protocol("_function_run", _search_function)
