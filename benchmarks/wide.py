"""Tables with more features than rows, beside the usual baselines. Run on an idle machine."""

import os
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import compute_geometric_mean, time_call
from peer import time_fastest_call
from scipy.io import loadmat
from sklearn.feature_selection import SelectFromModel, SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from churnfs import WrapperSelector, read_table

SEEDS = range(20, 30)  # lower seeds were used in development


def make_selectors(seed):
    lasso = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=seed)
    return {
        "auto": WrapperSelector(n_jobs=1, random_state=seed, progress=False),
        "L1": SelectFromModel(
            OneVsRestClassifier(lasso),
            threshold=1e-5,
            importance_getter=lambda model: np.vstack([each.coef_ for each in model.estimators_]),
        ),
        "top 50": SelectKBest(k=50),
    }


def _run_trial(X, y, seed):
    train, test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=seed
    )
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    for method, selector in make_selectors(seed).items():
        seconds = time_call(selector.fit, train, y_train)
        model = KNeighborsClassifier().fit(selector.transform(train), y_train)
        score = balanced_accuracy_score(y_test, model.predict(selector.transform(test)))
        yield method, score, seconds, model.n_features_in_


def measure_wide():
    """Balanced accuracy of 5-NN on test rows, for each .mat file in CHURNFS_DATA/wide."""
    rows = []
    WrapperSelector(progress=False).fit(np.eye(20), np.arange(20) % 2)  # loads the kernel
    for path in sorted(Path(os.environ["CHURNFS_DATA"], "wide").glob("*.mat")):
        arrays = loadmat(path)
        X, y = arrays["X"].astype(float), arrays["Y"].ravel()
        name = "{} ({:,} x {:,})".format(path.stem, *X.shape)
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=FutureWarning):
            rows += [(name, *row) for seed in SEEDS for row in _run_trial(X, y, seed)]
    trials = pd.DataFrame(rows, columns=["table", "method", "score", "seconds", "features"])
    table = trials.groupby(["table", "method"]).mean().unstack()
    table["auto / L1", ""] = table.seconds["auto"] / table.seconds["L1"]
    table.loc["mean"] = table.mean()
    table.loc["mean", "auto / L1"] = compute_geometric_mean(table["auto / L1"].iloc[:-1])
    return table.round(3)


def measure_reading():
    """Seconds to read a generated CSV file, beside pandas.read_csv."""
    rng, rows = np.random.default_rng(0), {}
    tables = {
        "200 x 500, numbers": rng.normal(size=(200, 500)).round(4),
        "20,000 x 50, numbers": rng.normal(size=(20_000, 50)).round(4),
        "200 x 500, text": rng.choice(["low", "mid", "high"], (200, 500)),
    }
    with TemporaryDirectory() as directory:
        for name, cells in tables.items():
            table = pd.DataFrame(cells).add_prefix("c").assign(churn=np.arange(len(cells)) % 2)
            table.to_csv(path := Path(directory, "table.csv"), index=False)
            seconds = time_fastest_call(partial(read_table, path, "churn"))
            peer_seconds = time_fastest_call(partial(pd.read_csv, path))
            rows[name] = {"seconds": seconds, "times pandas": seconds / peer_seconds}
    return pd.DataFrame(rows).T.round(2)
