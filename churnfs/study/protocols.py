"""One run of each paper's experiment: select on training rows, and score on the rest."""

import warnings
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from ..filters import ScoredTable
from ..selectors import FILTERS, FilterSelector, ForwardSelector, WrapperSelector
from ..selectors.base import TableSelector
from ..selectors.wrapper import clone_with_seed
from ..tables.encoding import TableEncoder
from ..tables.splitting import make_folds, sample_stratified
from . import store
from .datasets import Table
from .holdout import Split, score_on_test_set, stratified_split
from .jobs import Job, Protocol
from .metrics import classification_metrics
from .replay import Replay
from .store import Rows

FOLDS = 5
MIN_ROWS_PER_CLASS = 2 * FOLDS  # in a sample, so that every fold has each class
# A study samples rows itself, keeps copied rows as the papers do, and is parallel across runs.
WRAPPER_DEFAULTS: dict[str, Any] = {
    "max_rows": None,
    "drop_copies": False,
    "n_jobs": 1,
    "progress": False,
}


def make_selector(arguments: dict[str, Any], seed: int) -> Any:
    """Make the selector that a job's arguments describe, or None for all the features."""
    method = arguments["method"]
    if isinstance(method, WrapperSelector):
        return clone(method).set_params(random_state=seed, n_jobs=1, progress=False)
    if isinstance(method, ForwardSelector):
        return clone(method).set_params(random_state=seed, n_jobs=1)
    if hasattr(method, "get_support"):
        return clone_with_seed(method, seed)
    if method == "all":
        return None
    seeded: dict[str, Any] = arguments | {"random_state": seed}
    if method in FILTERS:
        return FilterSelector(**seeded)
    return WrapperSelector(**WRAPPER_DEFAULTS | seeded)


def run_holdout(job: Job, settings: dict[str, Any], table: Table, replay: Replay) -> Rows:
    """Run the ACO-RSA paper's protocol: one split, and 5-NN on its test set."""
    split_seed = job.derive_seed("split", job.run)
    split = stratified_split(*table, split_seed, settings.get("test_size", 0.5))
    sample_seed = job.derive_seed("sample", job.run)
    X, y = _sample_table(split.X_train, split.y_train, settings["max_rows"], sample_seed)
    mask, row, history = _select_features(job, settings["selector"], X, y, replay)
    curves: dict[str, Any] = {"convergence": [], "algorithms": [], "diversity": []}
    if history is not None:
        curves["convergence"] = history.best_fitness.replace(np.inf, 1).round(6).tolist()
        curves["algorithms"] = history.algorithm.tolist()
        curves["diversity"] = history.diversity.dropna().round(4).tolist()

    if stored_rows := replay.find_rows(row["selected"]):
        return [stored_rows[0] | row | curves]
    if (estimator := settings.get("estimator")) is None:
        return [row | score_on_test_set(split, X.columns[mask]) | curves]
    model = clone_with_seed(estimator, job.derive_seed("model", job.run))
    return [row | _score_estimator(model, split, mask) | curves]


def run_fold(job: Job, settings: dict[str, Any], table: Table, replay: Replay) -> Rows:
    """Run one fold of repeated five-fold cross-validation, with a row for each classifier."""
    repeat, fold = divmod(job.run, FOLDS)
    X, y = _sample_table(*table, settings["max_rows"], job.derive_seed("sample", repeat))
    train, test = make_folds(y.to_numpy(), FOLDS, job.derive_seed("folds", repeat))[fold]
    split = Split(X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test])
    mask, row, _ = _select_features(job, settings["selector"], split.X_train, split.y_train, replay)

    if stored_rows := replay.find_rows(row["selected"]):
        return [stored_row | row for stored_row in stored_rows]
    seed = job.derive_seed("model", job.run)
    if (estimator := settings.get("estimator")) is None:
        models = _make_paper_classifiers(seed)
    else:
        models = {type(estimator).__name__: clone_with_seed(estimator, seed)}
    return [
        {"classifier": name} | row | _score_estimator(model, split, mask)
        for name, model in models.items()
    ]


def _make_paper_classifiers(seed: int) -> dict[str, Any]:
    """Make the HRLR-VS paper's three. It gives no settings; these are fixed for every subset."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import SVC

    network = MLPClassifier((32,), alpha=0.01, learning_rate_init=0.01, tol=1e-3, random_state=seed)
    svm = CalibratedClassifierCV(SVC(), cv=3, ensemble=False)
    return {"ann": network, "nb": GaussianNB(), "svm": svm}


def _sample_table(X: pd.DataFrame, y: pd.Series, max_rows: int | None, seed: int) -> Table:
    rng = np.random.default_rng(seed)
    rows = sample_stratified(y.to_numpy(), max_rows, MIN_ROWS_PER_CLASS, rng)
    return X.iloc[rows], y.iloc[rows]


def _select_features(
    job: Job, arguments: dict[str, Any], X: pd.DataFrame, y: pd.Series, replay: Replay
) -> tuple[np.ndarray, dict[str, Any], pd.DataFrame | None]:
    """Return the mask of the selected features, a row about them, and any history."""
    selector = make_selector(arguments, job.derive_seed(job.method, job.run))
    is_wrapper = isinstance(selector, WrapperSelector)
    if is_wrapper:
        _load_kernel()
    started = perf_counter()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No feature scores above")
        if type(selector) is WrapperSelector:
            selector._fit(X, y, groups=None, wrap=replay.wrap)
        elif isinstance(selector, TableSelector):
            selector.fit(X, y)
        elif selector is not None:
            # Other selectors need one number for each cell, and some need it to be positive.
            selector.fit(pd.DataFrame(ScoredTable(X, y).scaled, X.index, X.columns), y)
    mask = np.ones(X.shape[1], bool) if selector is None else selector.get_support()
    if not mask.any():
        raise ValueError(f"{job.method} selected no feature.")
    row = {
        "seconds": round(perf_counter() - started + replay.saved_seconds, 4),
        "fitness": selector.fitness_ if is_wrapper else None,
        "evaluations": selector.n_evaluations_ if is_wrapper else 0,
        "outcome": selector.outcome_ if is_wrapper else "finished",
        "improvements": store.compress_trace(selector.trace_) if is_wrapper else [],
        "n_selected": int(mask.sum()),
        "selected": X.columns[mask].map(str).tolist(),
        "rows_scored": len(X),
    }
    return mask, row, selector.history_ if is_wrapper else None


@cache
def _load_kernel() -> None:
    """Keep loading and compiling the kernel out of the first run's `seconds`."""
    WrapperSelector(scoring="accuracy", k=1, progress=False).fit([[0], [1], [2]], [0, 0, 1])


def _score_estimator(model: Any, split: Split, mask: np.ndarray) -> dict[str, float]:
    encoder = TableEncoder(split.X_train.loc[:, mask])
    X_train, _ = encoder.one_hot(split.X_train.loc[:, mask])
    X_test, _ = encoder.one_hot(split.X_test.loc[:, mask])
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit(X_train, split.y_train)
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(X_test)
    else:  # these predict and rank as the margins do, but are not calibrated
        margins = model.decision_function(X_test)
        margins = (
            np.column_stack([np.zeros(len(X_test)), margins]) if margins.ndim == 1 else margins
        )
        probabilities = softmax(margins, axis=1)
    return classification_metrics(split.y_test, probabilities, split.y_train)


PROTOCOLS = {
    "holdout": Protocol("holdout_run", run_holdout),
    "cross-validation": Protocol("cross_validation_run", run_fold),
}
