"""Fit times compared with other libraries, on one thread. Run these on an idle machine."""

import numpy as np
import pandas as pd
from common import compute_geometric_mean, encode_for_peers, run_peer, time_call
from peer import SEARCHES
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from churnfs import TableModel, WrapperSelector, load_dataset

TABLES = ["bigml", "telco", "iranian", "cell2cell"]
N_ROWS = 2_500
MAX_FEATURES = 19
SEEDS = range(3)


def sample_dataset(name, seed):
    """Return X_train, X_test, y_train and y_test, with at most `MAX_FEATURES` random features."""
    X, y = load_dataset(name)
    features = np.random.default_rng(seed).permutation(X.shape[1])[:MAX_FEATURES]
    X = X.iloc[:, np.sort(features)]
    return train_test_split(X, y, train_size=N_ROWS, stratify=y, random_state=seed)


def run_peer_search(peer, name, seed):
    train, _, y, _ = sample_dataset(name, seed)
    return run_peer(peer, Z=encode_for_peers(train)[0], y=y.to_numpy(), seed=seed)


def time_fit(X, y, **settings):
    """Return the seconds and the selected features."""
    selector = WrapperSelector(n_jobs=1, progress=False, **settings)
    with threadpool_limits(1):
        return time_call(selector.fit, X, y), selector.support_


def measure_whole_fit():
    """Seconds for a fit at 20 x 50, and scikit-learn's 5-NN on the test rows."""
    configurations = {
        "default": {},
        "aco-rsa, accuracy": {"method": "aco-rsa", "scoring": "accuracy"},
        "pso, accuracy": {"method": "pso", "scoring": "accuracy"},
    }
    time_fit(*load_dataset("bigml"), iterations=1)  # excludes compilation from the timing
    rows = []
    for name in TABLES:
        for seed in SEEDS:
            train, test, y_train, y_test = sample_dataset(name, seed)
            Z_train, Z_test = encode_for_peers(train, test)
            runs = {peer: run_peer_search(peer, name, seed) for peer in SEARCHES}
            fits = {peer: (run["seconds"], np.array(run["mask"])) for peer, run in runs.items()}
            for label, settings in configurations.items():
                fits[label] = time_fit(train, y_train, random_state=seed, **settings)
            for label, (time, mask) in fits.items():
                model = KNeighborsClassifier().fit(Z_train[:, mask], y_train)
                row = {"method": label, "seconds": time, "niapy / this": fits["niapy"][0] / time}
                row["test accuracy"] = model.score(Z_test[:, mask], y_test)
                rows.append(row | {"features": mask.sum()})
    means = dict.fromkeys(["seconds", "niapy / this"], compute_geometric_mean)
    means |= dict.fromkeys(["test accuracy", "features"], "mean")
    return pd.DataFrame(rows).groupby("method", sort=False).agg(means).round(3)


def measure_estimator():
    """Logistic regression on bigml, beside SequentialFeatureSelector(tol=1e-3)."""
    rows = []
    for seed in SEEDS:
        train, test, y_train, y_test = sample_dataset("bigml", seed)
        [Z] = encode_for_peers(train)
        fits = {"churnfs": time_fit(train, y_train, estimator=LogisticRegression())}
        for scoring in ("accuracy", "average_precision"):
            forward = SequentialFeatureSelector(LogisticRegression(), tol=1e-3, scoring=scoring)
            with threadpool_limits(1):
                fits[f"scikit-learn, {scoring}"] = (
                    time_call(forward.fit, Z, y_train),
                    forward.support_,
                )
        for label, (time, mask) in fits.items():
            model = TableModel("logistic").fit(train.loc[:, mask], y_train)
            risks = model.predict_proba(test.loc[:, mask])[:, 1]
            row = {"method": label, "seconds": time, "features": mask.sum()}
            rows.append(row | {"test precision": average_precision_score(y_test, risks)})
    return pd.DataFrame(rows).groupby("method", sort=False).mean().round(3)
