"""The checks of notebook 06's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ._checking import WrongAnswerError, assert_answer


def check_best_within(function: Callable[..., Any]) -> None:
    """Check the fitness that a trace has reached within a budget, also if the run ended sooner."""
    trace = [0.9, 0.7, 0.6, 0.4, 0.3, 0.1]
    mistakes = [
        (0.4, "That is the fitness after one evaluation too many. `trace[0]` is after the first."),
        (0.7, "That is the fitness after one evaluation too few."),
        (0.1, "That is the end of the run, which lies beyond the budget."),
        (0.9, "That is the worst fitness. Lower is better."),
    ]
    hint = "Return the best fitness among the first `budget` entries of the trace."
    assert_answer(function(list(trace), 3), 0.6, hint, mistakes)
    assert_answer(function(list(trace), 5), 0.3, hint)
    short_run_hint = "A run that ended before the budget was spent keeps its last fitness."
    try:
        assert_answer(function(list(trace), 50), 0.1, short_run_hint)
    except IndexError:
        raise WrongAnswerError(short_run_hint) from None


def check_holm_correction(function: Callable[..., Any]) -> None:
    """Check Holm's adjusted p-values, on inputs that each need one more of its steps."""
    p = np.array([0.04, 0.001, 0.3, 0.01])
    mistakes = [
        (4 * p, "That is Bonferroni's correction. Holm's multiplier falls by one each time."),
        (np.minimum(4 * p, 1), "That is Bonferroni's correction. Holm's multiplier falls by one."),
        (p * [4, 3, 2, 1], "Sort first: the largest multiplier goes to the smallest p."),
        ([0.16, 0.16, 0.6, 0.6], "Sort first: the largest multiplier goes to the smallest p."),
        ([0.12, 0.001, 1.2, 0.02], "The smallest p gets the largest multiplier, not the smallest."),
        ([0.12, 0.001, 1.0, 0.02], "The smallest p gets the largest multiplier, not the smallest."),
    ]
    hint = "With four p-values, multiply the smallest by 4, the next by 3, and so on down to 1."
    actual = function(p.copy())
    expected = [0.08, 0.004, 0.3, 0.03]
    if np.shape(actual) == p.shape and np.allclose(np.sort(actual), np.sort(expected)):
        hint = "The values are right. Put them back in the order given."
    assert_answer(actual, expected, hint, mistakes)

    monotonicity_hint = (
        "An adjusted p may not be lower than that of a smaller p. Raise it to that value."
    )
    adjusted = function(np.array([0.021, 0.02, 0.5]))
    assert_answer(
        adjusted,
        [0.06, 0.06, 0.5],
        "Count the p-values given.",
        [([0.042, 0.06, 0.5], monotonicity_hint)],
    )
    assert_answer(function(np.array([0.6, 0.7])), [1, 1], "A probability cannot be more than 1.")


def check_counted_twice(function: Callable[..., Any]) -> None:
    """Check that every row of a table of means appears twice, in any order."""
    means = pd.DataFrame({"a": [1.0, 4.0], "b": [2.0, 6.0], "c": [3.0, 5.0]}, ["one", "two"])
    actual = function(means.copy())
    if not isinstance(actual, pd.DataFrame):
        raise WrongAnswerError("Return a DataFrame, with a column for each method.")
    if actual.shape[1] != means.shape[1]:
        raise WrongAnswerError(
            "The methods are the columns, and stay as they are. Repeat the rows."
        )
    mistakes = [
        (2 * means, "Doubling the numbers changes no rank. Repeat the rows."),
        (means, "Each row is still there only once."),
    ]
    rows = sorted(actual.to_numpy().tolist())
    assert_answer(
        rows, means.to_numpy().repeat(2, axis=0), "Each row should appear twice.", mistakes
    )
