"""The checks of notebook 07's exercises."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from churnfs.study.statistics import critical_difference

from ._checking import WrongAnswerError, assert_answer

N_METHODS = 5


def check_predicted_gap(gap: Any) -> None:
    """Check the prediction for RSA on a sphere whose optimum is 20 from the origin on each axis."""
    dimensions, distance = 50, 20
    expected = dimensions * distance**2
    mistakes = [
        (0, "That was RSA's gap while the optimum was at the origin. Where does RSA end now?"),
        (distance**2, "That is one coordinate's share. The sphere adds up all 50."),
        (dimensions * distance, "The sphere squares each coordinate's distance before adding."),
        (np.sqrt(expected), "That is the distance to the optimum. The sphere is its square."),
        ((dimensions * distance) ** 2, "Square each coordinate's distance first, and then add."),
    ]
    hint = "Decide at which position RSA will end, and work out the shifted sphere there."
    assert_answer(gap, expected, hint, mistakes, tolerance=0.5)


def check_functions_needed(n: Any) -> None:
    """Check how many functions bring the critical difference below one rank."""
    expected = next(blocks for blocks in count(1) if critical_difference(N_METHODS, blocks) < 1)
    if np.ndim(n) == 0 and expected - 1 <= n < expected:
        raise WrongAnswerError(
            "Nearly. The answer is a whole number, and CD must be below 1, so round up."
        )
    unsquared_q_hint = "When you square both sides to remove the root, q is squared too."
    mistakes = [
        (13, unsquared_q_hint),
        (14, unsquared_q_hint),
        (20, "CD falls with the square root of n, so halving it takes more than twice as many."),
        (expected - 10, "Give the total number of functions, including the ten that we have."),
        (25, "The formula has k (k + 1), not k (k - 1)."),
    ]
    assert_answer(n, expected, "Set CD to 1 in the formula, with k = 5, and solve for n.", mistakes)


def check_one_at_the_origin(move_to_origin: Callable[[np.ndarray], Any]) -> None:
    """Check that exactly one member, whichever it is, is moved to the origin."""
    positions = np.random.default_rng(0).uniform(1, 2, (4, 3))
    actual = np.asarray(move_to_origin(positions.copy()))
    if actual.shape != positions.shape:
        raise WrongAnswerError(
            "Return as many members as you were given, so that the budget is the same."
        )
    at_origin = (actual == 0).all(axis=1)
    if at_origin.all():
        raise WrongAnswerError(
            "Every member is at the origin, so the swarm cannot move. Move only one."
        )
    if (actual == 0).all(axis=0).any():
        raise WrongAnswerError("You set one coordinate of every member to 0. A member is a row.")
    if at_origin.sum() != 1:
        raise WrongAnswerError("Exactly one row must be 0 in every coordinate.")
    assert_answer(
        actual[~at_origin], positions[~at_origin], "Leave the other members where they are."
    )
