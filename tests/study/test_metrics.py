import numpy as np
import pytest
from pytest import approx
from weka_reference import WEKA

from churnfs.fitness.ranking import Ranking
from churnfs.study.metrics import classification_metrics


@pytest.mark.parametrize("name", WEKA)
def test_metrics_match_weka(name):
    weka = WEKA[name]
    counts = np.array(weka["nb_train_class_counts"], int)
    actual = classification_metrics(
        weka["nb_y_true"], weka["nb_proba"], np.arange(len(counts)).repeat(counts)
    )
    actual |= {
        "accuracy_pct": 100 * actual["accuracy"],
        "rae_pct": actual["rae"],
        "rrse_pct": actual["rrse"],
    }
    actual["weighted_f"] = actual["weighted_f1"]
    assert {key: actual[key] for key in weka["nb_summary"]} == approx(weka["nb_summary"], abs=1e-8)
    confusion = np.array(weka["nb_confusion"])
    true_positives, positives, predicted_positives = (
        confusion[1, 1],
        confusion[1].sum(),
        confusion[:, 1].sum(),
    )
    assert [actual[key] for key in ("tpr", "recall", "precision", "f1", "fpr")] == approx(
        [
            true_positives / positives,
            true_positives / positives,
            true_positives / predicted_positives,
            2 * true_positives / (positives + predicted_positives),
            (predicted_positives - true_positives) / (confusion.sum() - positives),
        ]
    )


def test_ranking_metrics_worked_example():
    risk = np.array([0.9, 0.6, 0.6, 0.6] + [0.1] * 16)
    churned = np.array([1, 1, 0, 0, 1] + [0] * 15)
    assert Ranking(np.array(risk), np.array(churned) == 1).compute_lift() == approx(
        (1 + 1 / 3) / 2 / 0.15
    )
    scores = classification_metrics(churned, np.c_[1 - risk, risk], [0, 0, 1])
    assert scores["majority_rate"] == 0.85
    assert scores["roc_auc"] == approx((17 + 16 + 7.5) / 51)
    assert scores["average_precision"] == approx((1 + 2 / 4 + 3 / 20) / 3)
    with pytest.raises(ValueError, match="rows that churned"):
        classification_metrics([0, 0], np.eye(2), [0, 1])
