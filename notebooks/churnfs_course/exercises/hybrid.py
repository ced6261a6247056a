"""The checks of notebook 04's exercises."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from churnfs.search import Box, minimise
from churnfs.search.hybrid import SWITCH_RULES
from churnfs.search.space import THRESHOLD

from ._checking import WrongAnswerError, assert_answer

BEST_FITNESS = (0.150, 0.140, 0.140, 0.135, 0.130, 0.130, 0.130, 0.125)  # from iteration 0
OTHER_ALGORITHM = {"aco": "rsa", "rsa": "aco"}
MAX_CHANGE = 1e-6  # of the cost in `check_creeping_cost`, over a whole run


def _compute_schedule(rule: str) -> list[str]:
    """Return the active algorithm under `rule`, from iteration 1 to one past the last."""
    turns = ["aco"]
    for old, new in pairwise(BEST_FITNESS):
        turns.append(OTHER_ALGORITHM[turns[-1]] if SWITCH_RULES[rule](new < old) else turns[-1])
    return turns


def check_whose_turn(turns: Sequence[str]) -> None:
    """Check the active algorithm of each iteration of the exercise's run."""
    actual = [str(turn).strip().lower() for turn in turns]
    if not set(actual) <= set(OTHER_ALGORITHM):
        raise WrongAnswerError('Give a list in which each entry is "aco" or "rsa".')
    if len(actual) == len(BEST_FITNESS):
        raise WrongAnswerError(
            "Iteration 0 is the random start, which is nobody's turn. Leave it out."
        )
    prose_schedule = _compute_schedule("prose")
    expected = prose_schedule[:-1]
    mistakes = [
        ([OTHER_ALGORITHM[turn] for turn in expected], "The ants go first."),
        (
            prose_schedule[1:],
            "An iteration that fails changes who moves in the next one, not in itself.",
        ),
        (
            _compute_schedule("printed")[:-1],
            "You switched after each improvement. Switch after each failure.",
        ),
        (
            _compute_schedule("alternate")[:-1],
            "An algorithm keeps its turn for as long as it improves.",
        ),
    ]
    hint = (
        "Compare each best fitness with the one before. If they are equal, the next turn changes."
    )
    assert_answer(actual, expected, hint, mistakes)


def check_hand_over(move_position: Callable[[np.ndarray, np.ndarray], Any]) -> None:
    """Check a deterministic function that moves a position so that it decodes to a path."""
    start = np.array([0.9, 0.7, -0.9, 0.2, THRESHOLD, THRESHOLD, 1, -1])
    path = np.array([0, 1, 1, 0, 1, 0, 0, 1], bool)
    moved, moved_again = (
        np.asarray(move_position(start.copy(), path.copy()), float) for _ in range(2)
    )
    if moved.shape != start.shape:
        raise WrongAnswerError("Return a position, with one coordinate for each feature.")
    if not np.array_equal(moved, moved_again):
        raise WrongAnswerError("Two calls gave different positions. Use no random numbers.")
    if np.abs(moved).max() > 1:
        raise WrongAnswerError("A coordinate has left the range from -1 to 1.")
    if (moved[path] == THRESHOLD).any():
        raise WrongAnswerError(
            "A coordinate of exactly 0.5 leaves its feature out: it must be above 0.5."
        )
    if not np.array_equal(moved > THRESHOLD, path):
        raise WrongAnswerError(
            "The coordinates above 0.5 must be exactly those where `path` is True."
        )
    was_correct = (start > THRESHOLD) == path
    if not np.array_equal(moved[was_correct], start[was_correct]):
        raise WrongAnswerError(
            "A coordinate that was already on the correct side of 0.5 must not move."
        )


def check_creeping_cost(cost: Callable[[np.ndarray], Any]) -> None:
    """Check a nearly constant cost, equal within each call, for which ACO stays active."""
    values = []

    def record_costs(positions: np.ndarray) -> np.ndarray:
        costs = np.asarray(cost(positions), float)
        if costs.shape != (len(positions),):
            raise WrongAnswerError("Return an array with one cost for each row of `positions`.")
        if np.ptp(costs) > 0:
            raise WrongAnswerError("Within one call, every position must get the same cost.")
        values.append(costs[0])
        return costs

    history = minimise(record_costs, Box(-1, 1, 3), "aco-rsa").history
    if np.ptp(values) > MAX_CHANGE:
        raise WrongAnswerError(
            "Your cost changes by more than a millionth in the run. Take smaller steps."
        )
    if np.ptp(values) == 0:
        raise WrongAnswerError(
            "Your cost never changes, so the ants fail at once. If you meant it to change, the "
            "step may be so small that floating-point rounding loses it."
        )
    if values[-1] > values[0]:
        raise WrongAnswerError(
            "Your cost rises. What must the best fitness do for the ants to go on?"
        )
    if set(history.algorithm) != {"aco"}:
        raise WrongAnswerError(
            "The reptiles got a turn. The ants must seem to improve in every iteration."
        )
