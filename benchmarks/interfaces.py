"""Every notebook, command and public function, on small and large inputs."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import BENCHMARK_DIRECTORY, generate_customers, time_call

import churnfs
from churnfs.search import Box, minimise
from churnfs.study.metrics import classification_metrics

FEATURE_COUNT = 24  # of `generate_customers`
SHAPES = [(1_000, 24), (10_000, 24), (100_000, 24), (1_000, 240)]


def _time_command(*arguments, directory):
    """Return the wall time in seconds of an executable of this environment."""
    program, *options = arguments
    command = [Path(sys.executable).with_name(program), *options]
    return time_call(
        partial(subprocess.run, command, cwd=directory, check=True, capture_output=True)
    )


def measure_notebooks():
    """Seconds under papermill, from launch to exit, with the defaults."""
    rows = {}
    with tempfile.TemporaryDirectory() as directory:
        for path in sorted((BENCHMARK_DIRECTORY.parent / "notebooks").glob("[0-9]*.ipynb")):
            rows[path.stem] = _time_command("papermill", path, "out.ipynb", directory=directory)
    return pd.DataFrame({"seconds": rows}).round(1)


def hill_climb(fitness, n_features, rng):
    mask = rng.random(n_features) < 0.5
    while True:
        other = mask ^ (np.arange(n_features) == rng.integers(n_features))
        mask = other if fitness(other) <= fitness(mask) else mask


def _generate_calls(table, directory):
    X, y = table.drop(columns=["customer", "churn"]), table.churn
    Z, risks = X.select_dtypes(float).fillna(0), np.random.default_rng(0).random(len(y))
    fitness = churnfs.SubsetFitness((Z - Z.mean()) / Z.std(), y)
    masks = np.random.default_rng(0).random((20, Z.shape[1])) < 0.3
    masks[:, 0] |= ~masks.any(axis=1)
    writers = {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}
    for kind, write in writers.items():
        write(path := Path(directory, f"customers.{kind}"), index=False)
        yield f"read_table, {kind}", partial(churnfs.read_table, path, "churn")
    yield "SubsetFitness, 20 masks", partial(fitness.scores, masks)
    for method in ("auto", "aco-rsa"):
        selector = churnfs.WrapperSelector(method, progress=False)
        yield f"WrapperSelector.fit, {method}", partial(selector.fit, X, y)
    grouped = churnfs.WrapperSelector(progress=False)
    yield "WrapperSelector.fit, groups", partial(grouped.fit, X, y, np.arange(len(y)) // 4)
    function_selector = churnfs.WrapperSelector(hill_climb, max_evaluations=600, progress=False)
    yield "WrapperSelector.fit, a function", partial(function_selector.fit, X, y)
    yield "WrapperSelector.transform", partial(selector.transform, X)
    yield "FilterSelector.fit", partial(churnfs.FilterSelector().fit, X, y)
    kinds = {f"TableModel, {kind}": churnfs.TableModel(kind) for kind in ("boosting", "logistic")}
    for name, model in {"NeighbourClassifier": churnfs.NeighbourClassifier(), **kinds}.items():
        yield f"{name}: fit", partial(model.fit, X[::2], y[::2])
        yield f"{name}: predict", partial(model.predict, X[1::2])
        yield f"{name}: predict one row", partial(model.predict, X[1:2])
    probabilities = np.column_stack([1 - risks, risks])
    yield "classification_metrics", partial(classification_metrics, y, probabilities, y)
    box = Box(-5, 5, len(y) // 100)
    yield "minimise, rows / 100 dimensions", partial(minimise, lambda x: (x**2).sum(axis=1), box)
    plan = {"generated": (X, y)}, ["pso", "hrlr-vs"], 2, 0, Path(directory, "runs")
    for state in ("2 methods x 2 runs", "resumed"):
        yield f"run_study, {state}", partial(churnfs.run_study, *plan, progress=False)
    yield "load_study", partial(churnfs.load_study, plan[-1])
    n_runs = max(2, len(y) // 2_000)
    run_benchmark = partial(churnfs.run_benchmark, [hill_climb, "ga"], n_runs, progress=False)
    results = []
    yield "run_benchmark, rows / 2,000 runs", lambda: results.append(run_benchmark())
    yield (
        "compare and save, the same",
        lambda: churnfs.compare(*results).save(Path(directory, "paper")),
    )
    command = partial(_time_command, "churnfs", directory=directory)
    yield "churnfs select", partial(command, "select", "customers.csv", "--target", "churn")
    yield "churnfs predict", partial(command, "predict", "report", "customers.csv")
    yield "churnfs notebooks", partial(command, "notebooks", "course")


def _generate_export(n_rows, n_features):
    """Join generated tables side by side. The label depends on the first."""
    table, *others = (generate_customers(n_rows, s) for s in range(n_features // FEATURE_COUNT))
    for index, other in enumerate(others):
        table = table.join(other.drop(columns=["customer", "churn"]).add_suffix(f"_{index}x"))
    return table


def measure_functions():
    """Seconds for each public function and command, on generated exports of mixed features."""
    columns = {}
    for shape in [(300, FEATURE_COUNT), *SHAPES]:  # the first only warms up
        with tempfile.TemporaryDirectory() as directory, warnings.catch_warnings(action="ignore"):
            calls = _generate_calls(_generate_export(*shape), directory)
            columns["{:,} x {}".format(*shape)] = {name: time_call(call) for name, call in calls}
    return pd.DataFrame(columns).iloc[:, 1:].round(3)
