"""The checks for notebook 05."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from churnfs import FilterSelector, filters

from ._checking import WrongAnswerError, assert_answer

ROUNDING_TOLERANCE = 0.005  # an answer may be rounded to two decimals
TOTAL_MEMBERSHIP = 1.5
HIGHEST_ENERGY = (1 + 0.5**2) / 3


def check_highest_energy(memberships: ArrayLike) -> None:
    """Check three memberships whose mean is 0.5 and whose energy is as high as it can be."""
    actual = np.asarray(memberships, dtype=float)
    if actual.shape != (3,):
        raise WrongAnswerError("Give a list of three memberships, one for each score.")
    if actual.min() < 0 or actual.max() > 1:
        raise WrongAnswerError("A membership must lie between 0 and 1.")
    if abs(actual.sum() - TOTAL_MEMBERSHIP) > ROUNDING_TOLERANCE:
        raise WrongAnswerError(f"The mean must stay at 0.5, and yours is {actual.mean():.3g}.")
    energy = filters.energy(actual)
    if np.ptp(actual) == 0:
        raise WrongAnswerError("Equal memberships have an energy of 0.25. Try some that differ.")
    if energy < HIGHEST_ENERGY - ROUNDING_TOLERANCE:
        raise WrongAnswerError(
            f"Yours have an energy of {energy:.3f}. Can you spread them further?"
        )


def check_merit_of_copies(merit: Callable[[int, float], float]) -> None:
    """Check Eq. 2.14 for `n` copies of one feature and one other feature."""
    for n, other in [(4, 0.5), (7, 0.2), (1, 0.4)]:
        total, pairs = n + other, n * (n - 1)
        expected = total / np.sqrt(n + 1 + pairs)
        mistakes = [
            (total / (n + 1 + pairs), "The denominator is a square root."),
            (expected / (n + 1), "The numerator is the total relevance, not the mean."),
            (total / np.sqrt(n + pairs), "The subset has n + 1 features: count the other one too."),
            (total / np.sqrt(n + 1 + pairs / 2), "The total redundancy is multiplied by 2."),
            (total / np.sqrt(n + 1 + 2 * pairs), "Among n copies there are n (n - 1) / 2 pairs."),
            (total / np.sqrt(n + 1 + n * n), "A feature does not form a pair with itself."),
            (total / (n + 1), "Only pairs of copies are redundant; the other feature is in none."),
            (total / np.sqrt(n + 1), "Each pair of copies has a redundancy of 1."),
        ]
        hint = f"It is wrong for n={n} and other={other}. Count the features, then the pairs."
        assert_answer(merit(n, other), expected, hint, mistakes, ROUNDING_TOLERANCE)


def check_hidden_pair(label: ArrayLike, a: np.ndarray, b: np.ndarray) -> None:
    """Check that `label` is a function of `a` and `b`, and independent of each alone."""
    actual = np.asarray(label)
    if actual.shape != a.shape:
        raise WrongAnswerError(f"Give one label for each of the {len(a):,} customers.")
    if not np.isin(actual, [0, 1]).all():
        raise WrongAnswerError("Each label must be 0 or 1.")
    labels = actual.astype(int)
    if np.ptp(labels) == 0:
        raise WrongAnswerError("Some customers must churn and some must stay.")
    if pd.Series(labels).groupby([a, b]).nunique().max() > 1:
        raise WrongAnswerError("Customers with the same a and the same b must have the same label.")
    for name, feature in {"a": a, "b": b}.items():
        if filters.information_gain(filters.contingency(feature, labels)) > 0:
            rate_at_0, rate_at_1 = (labels[feature == value].mean() for value in (0, 1))
            raise WrongAnswerError(
                f"The churn rate is {rate_at_0:.0%} when {name} is 0 "
                f"and {rate_at_1:.0%} when it is 1, "
                f"so {name} is relevant by itself. Make those two rates equal."
            )


def check_useless_winner(feature: ArrayLike, good: np.ndarray, churned: np.ndarray) -> None:
    """Check a feature that beats a good one only if each distinct number is a category."""
    actual = np.asarray(feature)
    if actual.shape != churned.shape:
        raise WrongAnswerError(f"Give one value for each of the {len(churned):,} customers.")
    if actual.dtype.kind not in "biuf":
        raise WrongAnswerError("Use numbers, since only they are discretised.")
    table = pd.DataFrame({"good": good, "useless": actual.astype(float)})
    mdl_scores = FilterSelector("info-gain").fit(table, churned).scores_
    if mdl_scores.useless > mdl_scores.good / 2:
        raise WrongAnswerError(
            "Your feature really does predict churn. Make it without the labels or good."
        )
    distinct_scores = FilterSelector("info-gain", discretise="distinct").fit(table, churned).scores_
    if distinct_scores.useless <= distinct_scores.good:
        raise WrongAnswerError(
            f"Your feature gains {distinct_scores.useless:.3f} bits, "
            f"against {distinct_scores.good:.3f}. "
            "How much entropy is left in a category that holds only one customer?"
        )
