"""Checks for the exercises of notebook 09."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..landscape import Landscape
from ._checking import WrongAnswerError, assert_answer

N_STARTS = 100
MAX_CORRELATION = 0.4  # three standard errors of chance, on the smallest landscape allowed


def check_hill_climbing(climb: Callable[[int], Any], landscape: Landscape) -> None:
    """Check that `climb` ends at a steepest-descent optimum, under any tie-breaking rule."""
    costs = landscape.costs
    for start in np.random.default_rng(0).integers(1, len(costs), N_STARTS).tolist():
        end = climb(start)
        if np.ndim(end):
            raise WrongAnswerError("Return one subset's number, not a mask or a list.")
        if not isinstance(end, int | np.integer):
            raise WrongAnswerError("Return the subset's number, not its fitness.")
        if end in _find_reachable_optima(start, landscape):
            continue
        if not 0 <= end < len(costs):
            raise WrongAnswerError(
                "That is no subset's number. Flip feature j with `number ^ 2**j`."
            )
        if costs[end] > costs[start]:
            raise WrongAnswerError(
                "You ended on a worse subset than the start. Lower fitness is better."
            )
        if end == start:
            raise WrongAnswerError(
                "You stayed at the start, although one of its neighbours is better."
            )
        if landscape.find_local_optima(np.array([end]))[0] != end:
            raise WrongAnswerError(
                "You stopped where a flip still helps. Try to add or drop every feature, and "
                "repeat until none helps."
            )
        raise WrongAnswerError(
            "That is another local optimum. Take the best flip, not the first to help."
        )


def _find_reachable_optima(start: int, landscape: Landscape) -> set[int]:
    """Follow every flip that ties for best, and collect the local optima that they reach."""
    flips = 2 ** np.arange(len(landscape.features))
    optima, frontier = set(), {start}
    while frontier:
        index = frontier.pop()
        neighbours = index ^ flips
        costs = landscape.costs[neighbours]
        if costs.min() < landscape.costs[index]:
            frontier.update(neighbours[costs == costs.min()].tolist())
        else:
            optima.add(index)
    return optima


def check_jaccard_index(jaccard: Callable[[np.ndarray, np.ndarray], Any]) -> None:
    """Check `jaccard` on masks for which each common mistake gives a distinct value."""
    a, b = np.array([[1, 1, 1, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 0, 0, 0]], bool)
    union_hint = "Divide by the number of features that are in either subset"
    mistakes = [
        (2, f"That counts the shared features. {union_hint}."),
        (5 / 8, "A feature that neither subset has does not count as agreement."),
        (1, "Count the True values with `sum`, not `len`, and do not count what neither has."),
        (2 / 8, f"{union_hint}, not by the length of a mask."),
        (2 / 7, f"{union_hint}. Adding the two sizes counts the shared features twice."),
        (2 / 3, f"{union_hint}, not by the size of one of them."),
        (2 / 4, f"{union_hint}, not by the size of one of them."),
        (5 / 2, "The fraction is upside down."),
        (3 / 5, "That is the Jaccard distance, which is 1 minus the index."),
    ]
    hint = "`a & b` marks the features in both subsets, and `a | b` those in either."
    assert_answer(jaccard(a, b), 2 / 5, hint, mistakes)
    assert_answer(
        [jaccard(a, a), jaccard(a, ~a)], [1, 0], "Equal masks give 1, and disjoint ones 0."
    )


def check_shuffled_landscape(shuffled: Any, landscape: Landscape) -> None:
    """Check that `shuffled` is a random permutation of the costs that fixes index 0."""
    shuffled, costs = np.asarray(shuffled), landscape.costs
    if shuffled.shape == costs[1:].shape:
        raise WrongAnswerError("One value is missing. Put `costs[0]` back in front.")
    if shuffled.shape != costs.shape:
        raise WrongAnswerError("Give one flat array, with a fitness for each subset.")
    if not np.array_equal(np.sort(shuffled), np.sort(costs)):
        raise WrongAnswerError(
            "Use each value of `costs` exactly once: permute them, and draw no new ones."
        )
    if shuffled[0] != costs[0]:
        raise WrongAnswerError(
            "The empty subset must keep its fitness, so permute only `costs[1:]`."
        )
    # Sorting, reversing or rotating the values leaves consecutive values correlated.
    correlation = np.corrcoef(shuffled[1:-1], shuffled[2:])[0, 1]
    if correlation > MAX_CORRELATION or np.array_equal(shuffled, costs):
        raise WrongAnswerError(
            "Similar subsets still have similar fitness. Put the values in random order."
        )
