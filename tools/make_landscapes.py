"""Score every subset for the landscapes in data/landscapes/recipes.toml, and store them there.

Usage: python tools/make_landscapes.py [NAME ...]; all by default, which takes about 20 minutes.
"""

import sys

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from churnfs import load_dataset
from churnfs.filters import ScoredTable
from churnfs.study.holdout import stratified_split
from churnfs.study.landscapes import LANDSCAPE_DIRECTORY, LANDSCAPES, StoredLandscape
from churnfs.tables.splitting import sample_stratified

SKLEARN_LOADERS = {"cancer": load_breast_cancer, "digits": load_digits, "wine": load_wine}


def load_training_rows(name):
    recipe = LANDSCAPES[name]
    if recipe["table"] in SKLEARN_LOADERS:
        X, y = SKLEARN_LOADERS[recipe["table"]](return_X_y=True, as_frame=True)
    else:
        X, y = load_dataset(recipe["table"])
    X, _, y, _ = stratified_split(X, y, seed=0)
    if "rows" in recipe:
        rows = sample_stratified(y.to_numpy(), recipe["rows"], 1, np.random.default_rng(0))
        X, y = X.iloc[rows], y.iloc[rows]
    relevance = ScoredTable(X, y).scores["su"].round(9)
    return X.loc[:, X.columns.isin(relevance.nlargest(recipe["features"]).index)], y


if __name__ == "__main__":
    for name in sys.argv[1:] or LANDSCAPES:
        X, y = load_training_rows(name)
        landscape = StoredLandscape.compute(X, y, LANDSCAPES[name]["scoring"], progress="auto")
        landscape.save(LANDSCAPE_DIRECTORY / f"{name}.npz")
        print(name, flush=True)
