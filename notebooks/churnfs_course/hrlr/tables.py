"""Reproduced cross-validated runs and the HRLR-VS paper's published scores, in one format."""

import numpy as np
import pandas as pd

from churnfs.study.published import printed_table

from ..style import NAMES

CLASSIFIERS = {"ann": "ANN", "nb": "NB", "svm": "SVM"}
# The metrics of Tables 5-14, in order. Figure n - 3 draws Table n.
METRICS = {
    "accuracy": "accuracy",
    "kappa": "kappa",
    "tpr": "weighted TPR",
    "fpr": "weighted FPR",
    "precision": "weighted precision",
    "f1": "weighted F-measure",
    "mae": "MAE",
    "rmse": "RMSE",
    "rae": "RAE (%)",
    "rrse": "RRSE (%)",
}
ERROR_METRICS = ["fpr", "mae", "rmse", "rae", "rrse"]
ROUNDING_TOLERANCE = 0.004  # exceeds the rounding error of any published value


def load_published_scores() -> pd.DataFrame:
    """Return Tables 5-14 and 16 without duplicates, one row per method and classifier."""
    cells = printed_table("hrlr_vs_scores").drop_duplicates(["method", "classifier", "metric"])
    scores = cells.pivot_table("value", ["method", "classifier"], "metric", sort=False)
    return scores[list(METRICS)].rename_axis(columns=None)


def select_paper_metrics(results: pd.DataFrame) -> pd.DataFrame:
    """Return the `METRICS` columns of `results`, using class-weighted rates as the paper does."""
    rates = {name: results[f"weighted_{name}"] for name in ["tpr", "fpr", "precision", "f1"]}
    return results.assign(**rates).set_index(["method", "classifier", "run"])[list(METRICS)]


def join_published_scores(
    metric: str, folds: pd.DataFrame, published_scores: pd.DataFrame
) -> pd.DataFrame:
    """Return one of Tables 5-14, with the mean over `folds` joined to each published value."""
    means = folds[metric].groupby(["method", "classifier"]).mean().unstack()
    published = published_scores[metric].unstack()
    columns = {}
    for classifier, label in CLASSIFIERS.items():
        columns[f"{label}, paper"] = published[classifier]
        columns[f"{label}, ours"] = means[classifier]
    return pd.DataFrame(columns, index=folds.index.unique("method")).rename(NAMES)


def find_violations(scores: pd.DataFrame) -> pd.DataFrame:
    """Return a mask of the binary-classification invariants that each row of `scores` violates.

    They hold whether the rates are those of the churners or are weighted by class.
    """
    s, informedness = scores, scores.tpr - scores.fpr
    class_recalls = s.tpr, 1 - s.fpr
    excess = {
        "accuracy": np.maximum(
            s.accuracy - np.maximum(*class_recalls), np.minimum(*class_recalls) - s.accuracy
        ),
        "kappa's sign": informedness.abs().where(np.sign(s.kappa) != np.sign(informedness), 0),
        "kappa's size": s.kappa - s.accuracy**2 / (1 + (1 - s.accuracy) ** 2),
        "F-measure": s.f1 - (s.precision + s.tpr) / 2,
        "MAE": (1 - s.accuracy) / 2 - s.mae,
        "RMSE": np.maximum(s.rmse**2 - s.mae, s.mae - s.rmse),
    }
    return pd.DataFrame(excess) > ROUNDING_TOLERANCE
