import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB

from churnfs import load_dataset
from churnfs_course import check

N_CUSTOMERS = 3333
rng = np.random.default_rng(0)


@pytest.fixture
def run_check(capsys):
    def capture_verdict(exercise, answer, **context):
        check(f"filter_experiments.{exercise}", answer, **context)
        return capsys.readouterr().out

    return capture_verdict


def compute_sklearn_kappa(*counts):
    return cohen_kappa_score(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))


def make_kappa_function(compute_chance, divide=True):
    def compute_kappa(tp, fn, fp, tn):
        n = tp + fn + fp + tn
        chance = compute_chance((tp + fn) / n, (tp + fp) / n)
        return ((tp + tn) / n - chance) / (1 - chance if divide else 1)

    return compute_kappa


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (compute_sklearn_kappa, "Right."),
        (lambda *counts: round(compute_sklearn_kappa(*counts), 3), "Right."),
        (lambda *counts: None, "Not answered yet."),
        (make_kappa_function(lambda p, q: 0), "That is the accuracy"),
        (make_kappa_function(lambda p, q: p * q + (1 - p) * (1 - q), divide=False), "Divide by"),
        (make_kappa_function(lambda p, q: 0.5), "not always 0.5"),
        (make_kappa_function(lambda p, q: 1 - p), "not the majority-class rate"),
        (make_kappa_function(lambda p, q: p * q), "leaving a stayer alone"),
        (make_kappa_function(lambda p, q: p * p + (1 - p) ** 2), "not the churn rate"),
        (lambda tp, fn, fp, tn: tp + tn, "into shares"),
    ],
)
def test_kappa(run_check, answer, expected_text):
    assert expected_text in run_check("kappa", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (lambda tpr, fpr, p: 1 - p * (1 - tpr) - (1 - p) * fpr, "Right."),
        (lambda tpr, fpr, p: (tpr + 1 - fpr) / 2, "differ in size"),
        (lambda tpr, fpr, p: (1 - p) * tpr + p * (1 - fpr), "exchanged"),
        (lambda tpr, fpr, p: p * tpr + (1 - p) * fpr, "judged wrongly"),
        (lambda tpr, fpr, p: p * tpr, "correct predictions too"),
        (lambda tpr, fpr, p: 100 * (p * tpr + (1 - p) * (1 - fpr)), "not a percentage"),
        (lambda tpr, fpr, p: tpr - fpr, "What share"),
    ],
)
def test_implied_accuracy(run_check, answer, expected_text):
    assert expected_text in run_check("implied_accuracy", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (rng.integers(100, size=N_CUSTOMERS).astype(str), "Right."),
        ([f"P{row % 200}" for row in range(N_CUSTOMERS)], "Right."),
        (pd.Categorical(rng.integers(100, size=N_CUSTOMERS)), "Right."),
        (["north", "south"], "one value for each"),
        (rng.integers(100, size=N_CUSTOMERS), "Make it text"),
        (np.arange(N_CUSTOMERS).astype(str), "identifier"),
        (rng.choice(["north", "south"], N_CUSTOMERS), "With 2 categories"),
    ],
)
def test_ruinous_feature(run_check, answer, expected_text):
    X, y = load_dataset("bigml")

    def compute_accuracy(features):
        return cross_val_score(GaussianNB(), pd.get_dummies(features), y).mean()

    features = X[["total_day_minutes", "number_customer_service_calls"]]
    assert expected_text in run_check(
        "ruinous_feature", answer, features=features, accuracy=compute_accuracy
    )
