"""How well predictions match labels, in the terms of both papers and of Weka."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics

from ..fitness.ranking import Ranking
from ..fitness.voting import predict_classes


def classification_metrics(
    y_true: ArrayLike, probabilities: ArrayLike, y_train: ArrayLike
) -> dict[str, float]:
    """Compute the metrics of both papers, which include the HRLR-VS paper's Table 3.

    The most probable class is predicted, and in a tie the one that is commoner in `y_train`.

    Parameters
    ----------
    y_true : array-like of int of shape (n_rows,)
        The test rows' class numbers, with 1 for churn.
    probabilities : array-like of shape (n_rows, n_classes)
        The predicted probabilities.
    y_train : array-like of int
        The training rows' class numbers.

    Returns
    -------
    dict
        - `accuracy`, Cohen's `kappa`, and the `majority_rate`: the accuracy of always predicting
          the commonest training class.
        - `tpr`, `fpr`, `precision`, `recall` and `f1` for the churners; and each again as
          `weighted_tpr` and so on, averaged over the classes by size, as Weka prints them.
        - `mae` and `rmse` of the probabilities; and `rae` and `rrse`, the same as percentages of
          the errors that the training rows' class rates would make.
        - `roc_auc`, `average_precision` and the top-decile `lift` for the churners.

    Examples
    --------
    >>> probabilities = [[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]]
    >>> scores = classification_metrics([0, 0, 1], probabilities, y_train=[0, 0, 1])
    >>> scores["recall"], scores["precision"], scores["roc_auc"]
    (1.0, 0.5, 1.0)
    """
    truth, predictions = np.asarray(y_true), np.asarray(probabilities, dtype=float)
    _check_labels(truth, predictions, np.asarray(y_train))
    truth = truth.astype(int)
    training_sizes = np.bincount(np.asarray(y_train, dtype=int), minlength=predictions.shape[1])
    predicted = predict_classes(predictions.T, training_sizes)
    ranking = Ranking(predictions[:, 1], truth == 1)
    scores = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "majority_rate": np.mean(truth == training_sizes.argmax()),
        "kappa": metrics.cohen_kappa_score(truth, predicted),
        **_compute_rates(truth, predicted, len(training_sizes)),
        **_compute_errors(truth, predictions, training_sizes),
        "roc_auc": ranking.compute_roc_auc(),
        "average_precision": ranking.compute_average_precision(),
        "lift": ranking.compute_lift(),
    }
    return {name: float(value) for name, value in scores.items()}


def _check_labels(truth: np.ndarray, predictions: np.ndarray, y_train: np.ndarray) -> None:
    if predictions.ndim != 2 or len(predictions) != len(truth):
        raise ValueError("probabilities needs a row for each label and a column for each class.")
    classes = np.arange(predictions.shape[1])
    if not (np.isin(truth, classes).all() and np.isin(y_train, classes).all()):
        raise ValueError(f"Labels must be class numbers from 0 to {classes[-1]}, with 1 for churn.")
    if (truth == 1).all() or (truth != 1).all():
        raise ValueError("The metrics need rows that churned and rows that did not.")


def _compute_rates(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> dict[str, float]:
    precision, recall, f1, sizes = metrics.precision_recall_fscore_support(
        truth, predicted, labels=np.arange(n_classes), average=None, zero_division=0
    )
    false_positives = np.bincount(predicted[predicted != truth], minlength=n_classes)
    fpr = false_positives / (len(truth) - sizes)
    by_class = {"tpr": recall, "fpr": fpr, "precision": precision, "recall": recall, "f1": f1}
    of_churners = {name: rates[1] for name, rates in by_class.items()}
    weighted = {
        f"weighted_{name}": np.average(rates, weights=sizes) for name, rates in by_class.items()
    }
    return of_churners | weighted


def _compute_errors(
    truth: np.ndarray, predictions: np.ndarray, training_sizes: np.ndarray
) -> dict[str, float]:
    n_classes = len(training_sizes)
    one_hot = np.eye(n_classes)[truth].ravel()
    smoothed_rates = (training_sizes + 1) / (training_sizes.sum() + n_classes)
    baseline = np.tile(smoothed_rates, len(truth))
    mae = metrics.mean_absolute_error(one_hot, predictions.ravel())
    rmse = metrics.root_mean_squared_error(one_hot, predictions.ravel())
    return {
        "mae": mae,
        "rmse": rmse,
        "rae": 100 * mae / metrics.mean_absolute_error(one_hot, baseline),
        "rrse": 100 * rmse / metrics.root_mean_squared_error(one_hot, baseline),
    }
