"""The checks of notebook 02's exercises."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from churnfs.search import Subsets, minimise
from churnfs.search.aco import MAX_EXPONENT, relative_quality

from ._checking import WrongAnswerError, assert_answer

PROBABILITY_TOLERANCE = 0.0035  # accepts 0.11 for 1/9, and separates the common mistakes
STAGNATION_THRESHOLD = 150  # fewer distinct evaluated subsets than this means stagnation
N_FEATURES = 20  # of the generated problem


def check_chance_of_a_subset(probability: float) -> None:
    """Check the probability of {A, D} in two steps, when the weights are 4, 3, 2 and 1."""
    a_then_d, d_then_a = 4 / 10 * 1 / 6, 1 / 10 * 4 / 9
    expected = a_then_d + d_then_a
    one_order_hint = "That is one order only. The ant can reach the same subset in another."
    doubled_hint = "The two orders are not equally likely, so work out each of them."
    same_total_hint = "After the first step, that feature's weight leaves the total."
    mistakes = [
        (a_then_d, one_order_hint),
        (d_then_a, one_order_hint),
        (2 * a_then_d, doubled_hint),
        (2 * d_then_a, doubled_hint),
        (0.4 * 0.1, same_total_hint),
        (2 * 0.4 * 0.1, same_total_hint),
        (0.4 + 0.1, "That is the chance that the first step goes to A or D. Both must be visited."),
        (1 / 6, "The six pairs are not equally likely, because the weights differ."),
    ]
    if isinstance(probability, Real) and float(probability) > 1:
        raise WrongAnswerError("Give a probability between 0 and 1, not a percentage.")
    hint = "Multiply the probabilities of the two steps, and add up the possible orders."
    assert_answer(probability, expected, hint, mistakes, PROBABILITY_TOLERANCE)


def check_settled_pheromone(level: float) -> None:
    """Check where Eq. 2 settles with a constant deposit of 0.6 and an evaporation rate of 0.25."""
    deposit, rate = 0.6, 0.25
    mistakes = [
        (deposit / (1 - rate), "The rate p is the share that is lost, not the share that stays."),
        (1 - rate + deposit, "That is the level after one iteration. Keep going."),
        (deposit * (1 - rate) / rate, "In Eq. 2 the new deposit is added after the evaporation."),
        (deposit, "Some of the older deposits are still there too."),
        (np.inf, "The more pheromone there is, the more evaporates, so the growth stops."),
    ]
    hint = "At the settled level, the amount that evaporates equals the amount that is deposited."
    assert_answer(level, deposit / rate, hint, mistakes, tolerance=0.02)


def check_winner_takes_all(quality: Callable[[np.ndarray], Any]) -> None:
    """Check a quality that is 1 for the ants with the lowest cost, and 0 for the others."""
    for costs in map(np.array, ([0.2, 0.4, 0.3], [0.3, 0.1, 0.2, 0.1], [0.5, 0.5])):
        best, indices = costs == costs.min(), np.arange(len(costs))
        mistakes = [
            (costs == costs.max(), "That rewards the worst ant. Lower fitness is better."),
            (indices == costs.argmin(), "When several ants tie for best, each of them gets 1."),
            (best / best.sum(), "Ants that tie do not share the reward: each of them gets 1."),
            (best * costs, "The best ant's quality should be 1, not its cost."),
            (relative_quality(costs), "An ant between the best and the worst should get 0."),
            (costs.argmin(), "Return a quality for every ant, not the index of the best."),
        ]
        hint = f"For the costs {costs.tolist()}, only the lowest should get 1, and the others 0."
        assert_answer(quality(costs.copy()), best, hint, mistakes)


def check_frozen_colony(
    alpha: float, evaporation: float, fitness: Callable[[np.ndarray], np.ndarray]
) -> None:
    """Check that the settings make the colony stop exploring before it finds the optimum."""
    if not (0 <= alpha <= MAX_EXPONENT and 0 <= evaporation <= 1):
        raise WrongAnswerError(
            f"alpha must be from 0 to {MAX_EXPONENT}, and evaporation from 0 to 1."
        )
    space = Subsets(N_FEATURES)
    run = minimise(fitness, space, "aco", alpha=alpha, evaporation=evaporation)
    message_prefix = f"The colony evaluated {run.evaluations} different subsets"
    if run.evaluations >= STAGNATION_THRESHOLD and alpha < MAX_EXPONENT / 2:
        raise WrongAnswerError(
            f"{message_prefix}. Which setting makes every ant follow the same favourites?"
        )
    if run.evaluations >= STAGNATION_THRESHOLD:
        raise WrongAnswerError(
            f"{message_prefix}. Its favourites keep changing, because it forgets too quickly."
        )
    if run.cost == 0:
        raise WrongAnswerError(
            f"{message_prefix}, but it found the hidden one first. Make it freeze sooner."
        )
