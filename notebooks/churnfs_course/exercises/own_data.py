"""Checks for notebook 10."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from churnfs.analyst.leaks import find_leak

from ..exports import generate_exit_survey
from ._checking import WrongAnswerError, assert_answer

MIN_ROC_AUC = 0.8  # of the leak that a student builds


def check_marked_share(answer: Callable[[pd.Series, pd.Series], Any]) -> None:
    """Check the share of the churners whose category holds no stayer."""
    # Each common mistake gives a distinct value on these rows.
    labels_by_category = {"a": [1, 1, 1], "b": [1, 1], "c": [1, 1, 0], "d": [1] + [0] * 7, "e": [0]}
    feature = pd.Series([name for name, labels in labels_by_category.items() for _ in labels])
    y = pd.Series(np.concatenate(list(labels_by_category.values())))
    mistakes = [
        (5, "That is the number of marked churners. Divide it by the number of all churners."),
        (62.5, "Give a share between 0 and 1, not a percentage."),
        (5 / 17, "You divided by the number of rows. Divide by the number of churners."),
        (3 / 8, "Several categories may be free of stayers. Count the churners in all of them."),
        (2 / 5, "That is a share of the categories. Count the churners in them."),
        (7 / 8, "A category with even one stayer does not count, however many churners it has."),
        (1, "Count only the churners whose category has no stayer, and divide by all churners."),
    ]
    hint = "Find the categories whose churn rate is 1, and count the churners in them."
    assert_answer(answer(feature, y), 5 / 8, hint, mistakes)
    share_without_leak = answer(pd.Series(list("aabb")), pd.Series([0, 1, 0, 1]))
    assert_answer(share_without_leak, 0, "If every category has a stayer, the answer should be 0.")


def check_reached(answer: Callable[[np.ndarray, np.ndarray, float], Any]) -> None:
    """Check one point of a gains chart."""
    # In order of falling risk. They are passed shuffled, with four stayers first.
    labels = np.array([1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0])
    risks = np.linspace(0.98, 0.03, len(labels))
    permutation = [14, 9, 17, 12, 3, 18, 0, 7, 11, 5, 19, 2, 15, 8, 1, 13, 6, 16, 4, 10]
    y, risk = labels[permutation], risks[permutation]
    mistakes = [
        (3, "That is the number of churners reached. Divide it by the number of all churners."),
        (300 / 7, "Give a share between 0 and 1, not a percentage."),
        (3 / 4, "That is the precision. Divide by all the churners, not by the customers called."),
        (3 / 20, "You divided by the number of customers. Divide by the number of churners."),
        (15 / 7, "That is the lift, which is the answer divided by `share`."),
        (1 / 7, "You called the safest customers. `np.argsort` puts the lowest value first."),
        (0, "The customers are not in order of risk. Sort them before you take the first ones."),
        (1, "`share` is a share of the customers to call, not a threshold for the risk."),
        (6 / 7, "`share` is a share of the customers to call, not a threshold for the risk."),
    ]
    hint = "Sort by falling risk, take the first `share` of the customers, and count the churners."
    assert_answer(answer(y, risk, 0.2), 3 / 7, hint, mistakes)
    assert_answer(answer(y, risk, 0.5), 5 / 7, "That is right for a fifth, but not for a half.")


def check_hidden_leak(
    churner_rate: Any, stayer_rate: Any, *, customers: pd.Series, y: pd.Series
) -> None:
    """Check that a leak is strong, and that the audit does not exclude it."""
    if not (0 <= churner_rate <= 1 and 0 <= stayer_rate <= 1):
        raise WrongAnswerError("Both answers are shares between 0 and 1.")
    if churner_rate < stayer_rate:
        raise WrongAnswerError(
            "The survey should go to a larger share of the churners than of the stayers."
        )
    is_first_row = ~customers.duplicated()
    survey = generate_exit_survey(customers, y, churner_rate, stayer_rate)[is_first_row]
    labels = y[is_first_row].to_numpy()
    leak, _ = find_leak(survey, labels)
    if "marks" in leak:
        raise WrongAnswerError(f"The audit finds a partial leak: {leak}. Send it to more stayers.")
    if leak:
        raise WrongAnswerError(
            f"The audit finds it too strong: {leak}. Bring the two shares closer."
        )
    roc_auc = round(0.5 + (churner_rate - stayer_rate) / 2, 6)  # the exercise's own formula
    if roc_auc < MIN_ROC_AUC:
        raise WrongAnswerError(
            f"It passes, but its ROC-AUC is only {roc_auc:.3f}. Move the shares apart."
        )
