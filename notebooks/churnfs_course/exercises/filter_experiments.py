"""The checks for notebook 08."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._checking import WrongAnswerError, assert_answer

ROUNDING_TOLERANCE = 0.0006  # an answer may be rounded to three decimals
MAX_DEGRADED_ACCURACY = 0.7
MIN_CUSTOMERS_PER_CATEGORY = 2  # on average; with fewer, the feature is an identifier


def check_kappa(answer: Callable[[int, int, int, int], float]) -> None:
    """Check Cohen's kappa as a function of the four counts."""
    for tp, fn, fp, tn in [(30, 20, 10, 140), (5, 25, 45, 25), (0, 15, 0, 85)]:
        n = tp + fn + fp + tn
        accuracy, churners, flagged = (tp + tn) / n, (tp + fn) / n, (tp + fp) / n
        chance = churners * flagged + (1 - churners) * (1 - flagged)
        wrong_chances = [
            (0.5, "Chance agreement is not always 0.5: it depends on the two shares."),
            (1 - churners, "Chance agreement is not the majority-class rate: use both shares."),
            (churners * flagged, "A guess can also be right by leaving a stayer alone."),
            (churners**2 + (1 - churners) ** 2, "The share flagged is not the churn rate."),
        ]
        mistakes = [
            (accuracy, "That is the accuracy. Now allow for chance agreement."),
            (accuracy - chance, "Divide by the most that could be gained over chance agreement."),
            *(((accuracy - wrong) / (1 - wrong), hint) for wrong, hint in wrong_chances),
        ]
        hint = f"It is wrong for tp={tp}, fn={fn}, fp={fp}, tn={tn}. Turn counts into shares first."
        assert_answer(
            answer(tp, fn, fp, tn),
            (accuracy - chance) / (1 - chance),
            hint,
            mistakes,
            ROUNDING_TOLERANCE,
        )


def check_implied_accuracy(answer: Callable[[float, float, float], float]) -> None:
    """Check the accuracy that follows from the TPR, the FPR and the churn rate."""
    for tpr, fpr, rate in [(0.6, 0.1, 0.2), (0.3, 0.45, 0.7)]:
        expected = rate * tpr + (1 - rate) * (1 - fpr)
        mistakes = [
            ((tpr + 1 - fpr) / 2, "The two classes differ in size, so weight each by its share."),
            ((1 - rate) * tpr + rate * (1 - fpr), "The weights are exchanged: TPR is of churners."),
            (rate * tpr + (1 - rate) * fpr, "FPR is the share of stayers who are judged wrongly."),
            (rate * tpr, "The stayers who are left alone are correct predictions too."),
            (100 * expected, "Return a share between 0 and 1, not a percentage."),
        ]
        hint = "What share of all customers are churners caught, and what share stayers left alone?"
        assert_answer(answer(tpr, fpr, rate), expected, hint, mistakes, ROUNDING_TOLERANCE)


def check_ruinous_feature(
    feature: ArrayLike, features: pd.DataFrame, accuracy: Callable[[pd.DataFrame], float]
) -> None:
    """Check a feature whose addition to `features` degrades the `accuracy` of naive Bayes."""
    actual = np.asarray(feature)
    if actual.shape != (len(features),):
        raise WrongAnswerError(f"Give one value for each of the {len(features):,} customers.")
    if isinstance(getattr(feature, "dtype", None), pd.CategoricalDtype):
        actual = actual.astype(str)
    if actual.dtype.kind in "biuf":
        raise WrongAnswerError(
            "A numeric feature gets one bell curve for each class, which does little harm. "
            "Make it text, with .astype(str), so that it is one-hot encoded."
        )
    n_categories = pd.Series(actual).nunique()
    if n_categories > len(features) / MIN_CUSTOMERS_PER_CATEGORY:
        raise WrongAnswerError(
            "That is an identifier. Use fewer categories, so that customers share them."
        )
    actual_accuracy = accuracy(features.assign(postcode=actual))
    if actual_accuracy >= MAX_DEGRADED_ACCURACY:
        raise WrongAnswerError(
            f"With {n_categories} categories the accuracy is still {actual_accuracy:.2f}. "
            "What happens to a category's bell curve when hardly any churner is in it?"
        )
