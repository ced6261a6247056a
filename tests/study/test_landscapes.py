import runpy
from pathlib import Path

import numpy as np
import pytest

from churnfs import WrapperSelector, load_dataset, run_benchmark
from churnfs.search import OPTIMISERS, minimise
from churnfs.study import LANDSCAPES, StoredLandscape, load_landscape
from churnfs.study.holdout import stratified_split
from churnfs.study.landscapes import LANDSCAPE_DIRECTORY
from churnfs.tables.datasets import CATALOGUE

MAKE_LANDSCAPES = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "make_landscapes.py"))


@pytest.fixture(scope="module")
def training_set():
    split = stratified_split(*load_dataset("bigml"), 0)
    return split.X_train, split.y_train


@pytest.mark.parametrize("name", LANDSCAPES)
def test_rescored_sample_matches_stored_costs(name, dataset):
    recipe, stored = LANDSCAPES[name], load_landscape(name)
    if recipe["table"] in CATALOGUE:
        dataset(recipe["table"])
    X, y = MAKE_LANDSCAPES["load_training_rows"](name)
    assert stored.features == list(X) and len(stored.costs) == 2 ** recipe["features"]
    sampled_indices = np.random.default_rng(0).integers(len(stored.costs), size=40)
    masks = stored.get_masks(
        np.r_[0, len(stored.costs) - 1, stored.costs.argmin(), sampled_indices]
    )
    fitness, _ = WrapperSelector(scoring=recipe["scoring"], drop_copies=False).problem(X, y)
    tolerance = 0 if recipe["scoring"] == "accuracy" else 0.5 / stored.steps
    assert stored(masks) == pytest.approx(fitness(masks), abs=tolerance, rel=0)


def test_landscape_files_total_under_15_mb():
    assert sum(path.stat().st_size for path in LANDSCAPE_DIRECTORY.iterdir()) < 15e6


@pytest.mark.parametrize("method", OPTIMISERS)
def test_stored_landscape_search_matches_selector(method, training_set):
    stored = load_landscape("bigml-accuracy")
    budget = {"population": 6, "iterations": 8, "max_evaluations": 50}
    result = minimise(stored, stored.make_space(), method, seed=0, **budget)
    selector = WrapperSelector(method, scoring="accuracy", **budget).fit(*training_set)
    assert result.best.tolist() == selector.support_.tolist()
    assert result.trace.tolist() == selector.trace_.tolist()


@pytest.mark.parametrize("width", [1, 5, 12])
def test_saved_and_loaded_landscape_matches_fitness(width, training_set, tmp_path):
    X, y = training_set[0].iloc[:150, -width:], training_set[1].iloc[:150]
    if width > 1:
        X = X.assign(total_intl_calls=1)  # a constant feature keeps its bit
    StoredLandscape.compute(X, y).save(tmp_path / "landscape.npz")
    landscape = StoredLandscape.load(tmp_path / "landscape.npz")
    masks = landscape.get_masks(np.arange(2**width))
    fitness, _ = WrapperSelector(scoring="accuracy", drop_copies=False).problem(X, y)
    assert landscape.features == list(X.columns)
    assert landscape(masks).tolist() == fitness(masks).tolist()


def test_benchmark_rows_match_known_values():
    stored = load_landscape("wine-accuracy")
    best, worst = stored.costs.argmin(), 1 + stored.costs[1:].argmax()

    def make_method(*indices):
        return lambda fitness, n_features, rng: fitness(stored.get_masks(indices))

    methods = {"finds": make_method(worst, worst, best, 3), "misses": make_method(worst)}
    rows = run_benchmark(methods, 1, 3, landscapes="wine-accuracy", n_jobs=1, progress=False)
    optimal_row, suboptimal_row = rows.itertuples()
    assert (optimal_row.gap, optimal_row.evaluations_to_optimum, optimal_row.outcome) == (
        0,
        2,
        "budget spent",
    )
    assert optimal_row.trace == [stored.costs[worst], stored.optimum, stored.optimum]
    assert suboptimal_row.gap == pytest.approx(stored.costs[worst] - stored.optimum)
    assert np.isnan(suboptimal_row.evaluations_to_optimum) and suboptimal_row.outcome == "stalled"
