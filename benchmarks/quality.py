"""Subset quality benchmarks. None is timed."""

from itertools import product

import numpy as np
import pandas as pd
from common import SMALL_DATASETS, split_dataset
from searches import TABLES, sample_dataset
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.pipeline import make_pipeline

from churnfs import FilterSelector, NeighbourClassifier, WrapperSelector
from churnfs.filters import ScoredTable, similarities
from churnfs.search import minimise
from churnfs.study import LANDSCAPES, load_landscape
from churnfs.tables.encoding import TableEncoder

EARLY_STOP_TABLES = [*TABLES, "bigml_compact", "internet", "duke100k"]
MAX_TEST_ROWS = 10_000


def measure_optimum():
    """The share of 20 searches, of 600 evaluations, that reach each stored landscape's optimum."""
    rows = []
    for name, recipe in LANDSCAPES.items():
        landscape = load_landscape(name)
        for method, seed in product(["auto", "aco-rsa", "ga", "pso", "random"], range(20)):
            space = landscape.make_space()
            result = minimise(landscape, space, method, max_evaluations=600, seed=seed)
            row = {"held out": recipe["held_out"], "landscape": name, "method": method}
            rows.append(row | {"reached": result.cost == landscape.optimum})
    return pd.DataFrame(rows).pivot_table("reached", ["held out", "landscape"], "method").round(2)


def measure_redundancy():
    """HRLR-VS against its lean variant on held-out rows, over five splits of each table."""
    rows = []
    for name in [*SMALL_DATASETS, "internet", "cell2cell"]:
        for seed in range(5):
            train, test, y_train, y_test = split_dataset(name, seed)
            for method in ("hrlr-vs", "hrlr-vs-lean"):
                selector = FilterSelector(method).fit(train, y_train)
                X_train, X_test = selector.transform(train), selector.transform(test)
                encoder = TableEncoder(X_train)
                model = HistGradientBoostingClassifier(max_iter=40, random_state=0)
                risk = model.fit(encoder.one_hot(X_train)[0], y_train).predict_proba(
                    encoder.one_hot(X_test)[0]
                )[:, 1]
                pearson = similarities(ScoredTable(X_test, y_test).scaled)[..., 1]
                rows.append(
                    {
                        "table": name,
                        "method": method,
                        "features": X_train.shape[1],
                        "largest |r|": np.triu(pearson, 1).max(),
                        "roc_auc": roc_auc_score(y_test, risk),
                    }
                )
    return pd.DataFrame(rows).groupby(["table", "method"], sort=False).mean().round(3)


def measure_early_stop():
    """Test average precision of the default search, and of one with 600 evaluations."""
    rows = []
    for name, seed in product(EARLY_STOP_TABLES, range(10)):
        train, test, y_train, y_test = sample_dataset(name, seed)
        test, y_test = test[:MAX_TEST_ROWS], y_test[:MAX_TEST_ROWS]
        for budget in (None, 600):
            selector = WrapperSelector(max_evaluations=budget, random_state=seed, progress=False)
            model = make_pipeline(selector, NeighbourClassifier()).fit(train, y_train)
            row = {"table": name, "seed": seed, "max_evaluations": str(budget)}
            row["precision"] = average_precision_score(y_test, model.predict_proba(test)[:, 1])
            rows.append(
                row | {"evaluations": selector.n_evaluations_, "features": selector.support_.sum()}
            )
    trials = pd.DataFrame(rows).pivot(index=["table", "seed"], columns="max_evaluations")
    trials["gain", ""] = trials["precision", "None"] - trials["precision", "600"]
    table = trials.groupby("table").mean()
    table.loc["mean"], table.loc["standard error"] = trials.mean(), trials.sem()
    return table.round(4)
