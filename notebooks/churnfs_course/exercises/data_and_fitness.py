"""Checks for the exercises of notebook 01."""

from typing import Any

import numpy as np
import pandas as pd

from churnfs.fitness import weighted_cost

from ._checking import WrongAnswerError, assert_answer

SHARE_TOLERANCE = 0.0051
FITNESS_TOLERANCE = 0.0001
STAYERS_PER_CHURNER = 40
SCALE_FACTOR = 1000


def check_shared_votes(shares: Any) -> None:
    """Check churn's share of three votes for customers E and F."""
    if np.shape(shares) != (2,):
        raise WrongAnswerError(
            "Give a list of two numbers: the share for E, and then the share for F."
        )
    share_e, share_f = shares
    for name, actual, expected, with_self_vote in [
        ("E", share_e, 0.6, 7 / 15),
        ("F", share_f, 0.5, 2 / 3),
    ]:
        mistakes = [
            (3 * expected, f"For {name}, that is the number of votes. Divide it by k."),
            (
                with_self_vote,
                f"{name} does not vote on {name}, and tied customers share what is left.",
            ),
            *[
                (
                    vote_count / 3,
                    f"For {name}, do not pick among the tied customers: they share votes.",
                )
                for vote_count in (1, 2, 3)
            ],
        ]
        if name == "E":
            mistakes += [
                (0.52, "That is E's share with five votes. Here there are three."),
                (0.4, "For E, that is the share for staying. Count the churners' votes."),
                (0.5, "F is closer to E than the tied customers are, and keeps a whole vote."),
            ]
        hint = f"For {name}, list who is closer than the third distance, and who is tied at it."
        assert_answer(actual, expected, hint, mistakes, SHARE_TOLERANCE)


def check_fitness_by_hand(fitness: Any) -> None:
    """Check Eq. 12 and 13 for the position (0.9, 0.5, -0.8, 0.6, 0.2) and 30 mistakes in 200."""
    accuracy, size, n_features = 0.85, 2, 5
    mistakes = [
        (
            weighted_cost(accuracy, 3, n_features),
            "You counted three features. A coordinate must be above 0.5: not at it, nor negative.",
        ),
        (weighted_cost(accuracy, 4, n_features), "The threshold is 0.5, and the sign counts."),
        (weighted_cost(1 - accuracy, size, n_features), "Use the error rate, not the accuracy."),
        (weighted_cost(accuracy, size, 1), "Divide the subset's size by the number of features."),
        (weighted_cost(accuracy, size, n_features, 0.99), "The error has the weight of 0.99."),
        (weighted_cost(accuracy, 0, n_features), "Add the second term, for the subset's size."),
        (1 - accuracy, "That is the error rate. Weight it, and add the term for the size."),
        (1 - accuracy + 0.01 * size / n_features, "Multiply the error rate by 0.99."),
        (weighted_cost(1 - 30, size, n_features), "Divide the mistakes by the customers."),
    ]
    hint = "Find the mask with Eq. 13, and put its size and the error rate into Eq. 12."
    assert_answer(
        fitness, weighted_cost(accuracy, size, n_features), hint, mistakes, FITNESS_TOLERANCE
    )


def check_rare_churn(rows: Any, labels: pd.Series) -> None:
    """Check that the rows hold every stayer, and one churner for every 40 of them."""
    rows = list(rows)
    if any(np.ndim(row) for row in rows):
        raise WrongAnswerError(
            "Make one flat list. `[*a, *b]` joins two lists, while `[a, b]` nests them."
        )
    if not set(rows) <= set(labels.index):
        raise WrongAnswerError(
            "Use the row labels in `stayers` and `churners`, not positions or a mask."
        )
    if len(set(rows)) < len(rows):
        raise WrongAnswerError("A row appears twice, so it would be its own nearest neighbour.")
    n_stayers = int((labels == 0).sum())
    n_churners = int(labels.loc[rows].sum())
    if len(rows) - n_churners != n_stayers:
        raise WrongAnswerError("Keep every stayer. Only the churners are thinned out.")
    all_churners = len(labels) - n_stayers
    expected = n_stayers // STAYERS_PER_CHURNER
    ratio_hint = "Keep one churner for every 40 stayers, not one in every 40 churners."
    mistakes = [
        (expected + 1, "That is one churner too many: round down."),
        (all_churners // STAYERS_PER_CHURNER, ratio_hint),
        (all_churners // STAYERS_PER_CHURNER + 1, ratio_hint),
        (all_churners, "You kept every churner. Take a slice of them."),
    ]
    assert_answer(
        n_churners, expected, "Divide the number of stayers by 40, and keep that many.", mistakes
    )


def check_change_of_units(scaled: Any, original: pd.DataFrame) -> None:
    """Check that the second of two features, and only that, was multiplied by 1,000."""
    values = original.to_numpy()
    if np.shares_memory(np.asarray(scaled), values):
        raise WrongAnswerError(
            "That is `generated` itself. Change a copy; rerun its cell if you edited it."
        )
    mistakes = [
        (
            values * SCALE_FACTOR,
            "You stretched both features, which leaves every neighbour in place.",
        ),
        (values * [SCALE_FACTOR, 1], "You stretched the useful feature. Stretch the second one."),
        (values / [1, SCALE_FACTOR], "You shrank the second feature. Multiply it instead."),
        (values[:, 1] * SCALE_FACTOR, "Keep both features in the table."),
        (values, "Nothing has changed yet. Multiply the second feature by 1,000."),
    ]
    assert_answer(
        scaled, values * [1, SCALE_FACTOR], "Multiply only the second feature by 1,000.", mistakes
    )
