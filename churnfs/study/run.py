"""Data sets x methods x runs."""

from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.utils import check_scalar

from .._utils.checks import check_choice, check_integer
from .._utils.progress import Progress
from ..search.methods import resolve_method
from ..selectors import FILTERS, WRAPPERS
from . import store
from .batch import run_jobs
from .datasets import Datasets, Reader, hash_table, load_tables
from .jobs import plan_jobs
from .methods import Methods, check_budget, label_methods
from .protocols import PROTOCOLS, make_selector
from .settings import Settings

PAPER_METHODS = ("pso", "mvo", "gwo", "aco", "rsa", "aco-rsa")
MIN_ROWS = 20


def run_study(
    datasets: Datasets = ("bigml",),
    methods: Methods = PAPER_METHODS,
    runs: int = 20,
    seed: int = 0,
    out: str | Path | None = None,
    scheduler: Any = None,
    *,
    protocol: str = "holdout",
    max_evaluations: int | None = None,
    population: int = 20,
    iterations: int = 50,
    scoring: Any = "accuracy",
    estimator: Any = None,
    test_size: float = 0.5,
    max_rows: int | None = 10_000,
    target: str = "churn",
    read: Reader | None = None,
    n_jobs: int = -1,
    progress: Progress = True,
) -> pd.DataFrame:
    """Run every method on every data set several times, and test what each run selects.

    Within a run all methods share one stratified split. A run's randomness depends only on `seed`
    and on its own data set, label and number. The defaults are the ACO-RSA paper's protocol.

    Parameters
    ----------
    datasets : list or dict, default=("bigml",)
        Names for `load_dataset`, or paths of your own files; or a dict from labels to those, to
        ``(path, target)`` or to ``(X, y)``.
    methods : list or dict, default=the ACO-RSA paper's six
        The methods, or a dict from labels to them. A method is the name of a wrapper or a filter,
        or "all" for all the features; a function ``(fitness, n_features, rng)``, an `Optimiser`
        subclass, or the "module:name" of either; a scikit-learn selector; or a dict of selector
        arguments, such as ``{"method": "aco", "settings": {"deposit": "printed"}}``.
    runs : int, default=20
        The number of runs of each method on each data set.
    seed : int, default=0
        The seed of the whole study.
    out : str or Path, default=None
        A directory in which each finished run is stored, and from which it is reused.
    scheduler : str or distributed.Client, default=None
        A Dask scheduler. None uses local processes.
    protocol : {"holdout", "cross-validation"}, default="holdout"
        One split for each run, tested with 5-NN; or one of five folds, with a row for each of the
        HRLR-VS paper's three classifiers.
    max_evaluations : int, default=None
        The number of distinct subsets that every wrapper scores. None gives each the same number
        of iterations instead, as the paper does, which lets some score ten times as many.
    population, iterations : int, default=20 and 50
        As for `WrapperSelector`.
    scoring : str or callable, default="accuracy"
        The scorer that wrappers maximise.
    estimator : scikit-learn classifier, default=None
        The classifier that wrappers search for, and that every selection is tested with.
    test_size : float, default=0.5
        The share of the rows in a holdout test set.
    max_rows : int, default=10000
        The most training rows that a selector sees, or under cross-validation the most rows that
        are used. None takes all.
    target : str, default="churn"
        The column of your own files that holds the label.
    read : callable, default=None
        Takes a path and a target, and returns ``(X, y)``. None reads with `read_table`, leaves
        out identifiers and leaks, and keeps one row for each customer.
    n_jobs : int, default=-1
        The number of local processes; -1 means one for each core.
    progress : bool or "auto", default=True
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        A row for each run: `dataset`, `method`, `run`, `seed`, `fitness`, `evaluations`, `outcome`,
        `trace`, `n_selected`, `selected`, `rows_scored`, `seconds` and the test set's metrics.

    Raises
    ------
    RunsFailed
        If any run failed, once all the others have finished.

    Examples
    --------
    >>> rows = run_study("bigml", ["pso", "ga"], 1, max_evaluations=50, n_jobs=1, progress=False)
    >>> rows[["method", "evaluations"]].to_numpy().tolist()
    [['pso', 50], ['ga', 50]]
    """
    settings = plan_methods(
        methods,
        max_evaluations=max_evaluations,
        population=population,
        iterations=iterations,
        scoring=scoring,
        estimator=estimator,
        test_size=test_size,
        max_rows=max_rows,
    )
    check_choice("protocol", protocol, PROTOCOLS)
    tables = load_tables(datasets, target, read)
    hashes = {name: hash_table(*table) for name, table in tables.items()}
    jobs = plan_jobs(hashes, settings, runs, seed, PROTOCOLS[protocol])
    return store.to_frame(run_jobs(jobs, tables, out, scheduler, n_jobs, progress))


def plan_methods(
    methods: Methods,
    *,
    max_evaluations: int | None = None,
    population: int = 20,
    iterations: int = 50,
    scoring: Any = "accuracy",
    estimator: Any = None,
    test_size: float = 0.5,
    max_rows: int | None = 10_000,
) -> dict[str, Settings]:
    """Check a study's methods, and give each the settings that its runs are stored under."""
    search: dict[str, Any] = {"scoring": scoring} | check_budget(
        population, iterations, max_evaluations
    )
    shared: dict[str, Any] = {"max_rows": None}
    if max_rows is not None:
        shared["max_rows"] = check_integer("max_rows", max_rows, MIN_ROWS)
    if estimator is not None:
        search["estimator"] = shared["estimator"] = estimator
    if test_size != 0.5:
        limits = {"min_val": 0, "max_val": 1, "include_boundaries": "neither"}
        shared["test_size"] = check_scalar(test_size, "test_size", Real, **limits)

    settings = {}
    for label, arguments, import_directory in label_methods(methods):
        if _is_search(arguments["method"]):
            arguments = search | arguments
            if arguments["method"] != "exhaustive":
                resolve_method(arguments["method"], arguments.get("settings") or {})
        make_selector(arguments, seed=0)  # an unknown argument fails now, and not in every run
        settings[label] = Settings({"selector": arguments} | shared, import_directory)
    return settings


def _is_search(method: Any) -> bool:
    if not isinstance(method, str):
        return not hasattr(method, "get_support")
    if not set(method.split("-")) <= set(WRAPPERS):  # otherwise it is a hybrid of two
        check_choice("method", method, [*WRAPPERS, *FILTERS, "all"])
    return method not in (*FILTERS, "all")
