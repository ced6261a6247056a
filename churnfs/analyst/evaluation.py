"""Scores on the test rows, with confidence intervals."""

from dataclasses import dataclass
from threading import Event

import numpy as np
import pandas as pd
from scipy import stats

from .._utils.threads import map_in_threads
from ..fitness import TableModel
from ..fitness.ranking import Ranking
from ..fitness.voting import predict_classes
from ..tables.schema import infer_types
from .selection import Selection
from .splitting import TrainTest

METRICS = {
    "roc_auc": "ROC-AUC",
    "average_precision": "Average precision",
    "lift": "Top-decile lift",
    "accuracy": "Accuracy",
}
RESAMPLES = 400
MAX_BATCH_CELLS = 5_000_000  # resamples x rows, at once
SIGNIFICANCE = 0.005  # a list is recommended only if chance would score so well this seldom
SHARES_CALLED = np.linspace(0, 1, 51)


@dataclass(frozen=True)
class Evaluation:
    """How the selected features, and all the usable ones, did on the test rows."""

    scores: pd.DataFrame  # ("selected", "all" or "difference", metric) x (value, low, high)
    gains: pd.Series  # the share of the churners, by the share of the riskiest rows
    beats_chance: bool
    all_beat_chance: bool
    majority_rate: float
    churn_rate: float
    n_rows: int

    def table(self) -> pd.DataFrame:
        """Return the scores as text, beside what guessing gets."""
        text = self.scores.apply(lambda s: f"{s.value:.3f} ({s.low:.3f} to {s.high:.3f})", axis=1)
        guessed = [0.5, self.churn_rate, 1, self.majority_rate]
        columns = {
            "Selected features": text["selected"],
            "All usable features": text["all"],
            "Guessing": [f"{value:.3f}" for value in guessed],
        }
        return pd.DataFrame(columns).rename(index=METRICS)


def evaluate(
    X: pd.DataFrame,
    y: pd.Series,
    customers: np.ndarray,
    splits: list[TrainTest],
    selections: list[Selection],
    model: str = "boosting",
    seed: int = 0,
    n_threads: int = 1,
) -> Evaluation:
    """Train on each split's training rows, and score the predictions for all the test rows.

    Parameters
    ----------
    X : DataFrame
        The usable features.
    y : Series
        The labels: 1 for churn, and otherwise 0.
    customers : ndarray of int of shape (n_rows,)
        Each row's customer. The bootstrap draws whole customers.
    splits : list of TrainTest
        The result of `make_splits`.
    selections : list of Selection
        For each split, what was selected on its training rows.
    model : {"boosting", "logistic", "knn"}, default="boosting"
        The model.
    seed : int, default=0
        The seed of the model and of the bootstrap.
    n_threads : int, default=1
        How many models to train at once.

    Returns
    -------
    Evaluation
        The scores of those lists, and of all the features.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> X, y = load_dataset("telco")
    >>> split = TrainTest(np.arange(5000), np.arange(5000, 7043))
    >>> selection = Selection(["contract"], pd.Series({"contract": 0.74}), 0.84)
    >>> evaluate(X, y, np.arange(7043), [split], [selection]).beats_chance
    True
    """
    X, labels = infer_types(X), y.to_numpy()

    def predict_split(job: tuple[TrainTest, Selection], stop: Event) -> list[np.ndarray]:
        (train, test), selection = job
        classifier = TableModel(model, seed, flexible=selection.flexible)
        risks = []
        for table in X.loc[:, X.columns.isin(selection.selected)], X:
            classifier.fit(table.iloc[train], labels[train], customers[train])
            risks.append(classifier.predict_proba(table.iloc[test])[:, 1])
        return risks

    jobs = list(zip(splits, selections, strict=True))
    selected_risks, all_risks = np.hstack(list(map_in_threads(predict_split, jobs, n_threads)))
    test = np.concatenate([split.test for split in splits])
    churned = labels[test] == 1
    class_sizes = np.bincount(labels[splits[0].train])
    customer_of_row, test_customers = pd.factorize(customers[test])
    n_customers = len(test_customers)

    def score_resamples(drawn: np.ndarray, axis: int) -> np.ndarray:
        counts = np.array([np.bincount(row, minlength=n_customers) for row in np.atleast_2d(drawn)])
        weights = counts.astype(np.int32).take(customer_of_row, axis=1)
        of_selected = _compute_metrics(selected_risks, churned, class_sizes, weights)
        of_all = _compute_metrics(all_risks, churned, class_sizes, weights)
        metrics = np.vstack([of_selected, of_all, of_selected - of_all])
        return metrics if drawn.ndim > 1 else metrics[:, 0]

    all_customers = np.arange(n_customers)
    bootstrap = stats.bootstrap(
        (all_customers,),
        score_resamples,
        n_resamples=RESAMPLES,
        batch=1 + MAX_BATCH_CELLS // len(test),
        vectorized=True,
        method="percentile",
        rng=np.random.default_rng(seed),
    )
    low, high = bootstrap.confidence_interval
    index = pd.MultiIndex.from_product([["selected", "all", "difference"], METRICS])
    values = score_resamples(all_customers, -1)
    scores = pd.DataFrame({"value": values, "low": low, "high": high}, index)
    lower_bounds = scores.value - stats.norm.isf(SIGNIFICANCE) * bootstrap.standard_error
    gains = Ranking(selected_risks, churned).compute_gains(SHARES_CALLED)
    return Evaluation(
        scores,
        gains=pd.Series(gains, SHARES_CALLED),
        beats_chance=bool(lower_bounds["selected", "roc_auc"] > 0.5),
        all_beat_chance=bool(lower_bounds["all", "roc_auc"] > 0.5),
        majority_rate=float(np.mean(labels[test] == class_sizes.argmax())),
        churn_rate=float(churned.mean()),
        n_rows=len(np.unique(test)),
    )


def _compute_metrics(
    risks: np.ndarray, churned: np.ndarray, class_sizes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return each of `METRICS` (down) for each row of `weights` (across)."""
    ranking = Ranking(risks, churned, weights)
    is_correct = predict_classes(np.stack([1 - risks, risks]), class_sizes) == churned
    metrics = [
        ranking.compute_roc_auc(),
        ranking.compute_average_precision(),
        ranking.compute_lift(),
        weights.sum(axis=1, where=is_correct) / weights.sum(axis=1),
    ]
    return np.nan_to_num(metrics)  # a resample without churners scores 0
