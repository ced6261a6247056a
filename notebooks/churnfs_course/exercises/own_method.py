"""The checks of notebook 11's exercises."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from churnfs.search.space import check_masks

from ._checking import WrongAnswerError, assert_answer

N_FEATURES = 6
N_LANDSCAPES = 30
POOR_FITNESS = 0.99
MAX_CALLS = 2_000  # far more than any implementation of backward elimination needs
STEPS = 300
MIN_ACCEPTANCE = 0.99

Fitness = Callable[[ArrayLike], Any]


def check_backward_elimination(method: Callable[..., Any]) -> None:
    """Run `method` on generated landscapes on which each common mistake gives a distinct mask."""
    rng = np.random.default_rng(0)
    sizes = np.bitwise_count(np.arange(2**N_FEATURES))
    # A size penalty makes most searches last several rounds.
    landscapes = [(rng.random(len(sizes)) + 0.3 * sizes) / 3 for _ in range(N_LANDSCAPES)]
    for costs in landscapes:
        costs[sizes == 1] = POOR_FITNESS  # so that it does not matter how the last feature is kept
    actual = [_run_method(method, costs) for costs in landscapes]

    def compute_final_masks(**variant: Any) -> list[np.ndarray]:
        return [_eliminate_features(_make_fitness(costs), **variant) for costs in landscapes]

    mistakes = [
        (
            compute_final_masks(rounds=0),
            "Nothing was dropped. Keep the smaller mask when its fitness is lower.",
        ),
        (
            compute_final_masks(rounds=1),
            "You stop after one round. Repeat for as long as a removal helps.",
        ),
        (compute_final_masks(sign=-1), "Lower fitness is better, and you have taken the higher."),
        (
            compute_final_masks(take_first=True),
            "Try every removal and take the best, not the first that helps.",
        ),
        (
            compute_final_masks(overshoot=True),
            "You return the subset that did not help. Return the one before.",
        ),
        (
            compute_final_masks(stale=True),
            "Compare with the current subset's fitness, not the full set's.",
        ),
    ]
    hint = "In each round, try every removal on a copy of the mask, and keep the best if it helps."
    assert_answer(actual, compute_final_masks(), hint, mistakes)
    if not _run_method(method, np.full(len(sizes), 0.5)).all():
        raise WrongAnswerError("Drop a feature only if that makes the fitness strictly lower.")


def _make_fitness(costs: np.ndarray) -> Fitness:
    """Return a fitness function over `costs` that raises after `MAX_CALLS` calls."""
    n_calls = 0

    def fitness(mask: ArrayLike) -> Any:
        nonlocal n_calls
        n_calls += 1
        if n_calls > MAX_CALLS:
            raise WrongAnswerError("Your method never stops. Leave the loop when no removal helps.")
        indices = check_masks(mask, N_FEATURES) @ 2 ** np.arange(N_FEATURES)
        values = np.where(indices == 0, 1.0, costs[indices])
        return float(values[0]) if np.ndim(mask) == 1 else values

    return fitness


def _run_method(method: Callable[..., Any], costs: np.ndarray) -> np.ndarray:
    result = method(_make_fitness(costs), N_FEATURES, np.random.default_rng(0))
    try:
        [mask] = check_masks(result, N_FEATURES)
    except ValueError:
        raise WrongAnswerError(
            "Return the final mask alone, with one boolean for each feature."
        ) from None
    return mask


def _eliminate_features(
    fitness: Fitness,
    rounds: int = N_FEATURES - 1,
    sign: int = 1,
    take_first: bool = False,
    overshoot: bool = False,
    stale: bool = False,
) -> np.ndarray:
    """Run backward elimination. Each optional argument introduces one common mistake."""
    mask = np.ones(N_FEATURES, bool)
    current = sign * fitness(mask)
    for _ in range(rounds):
        smaller = mask & ~np.eye(N_FEATURES, dtype=bool)[mask]
        costs = sign * fitness(smaller)
        choice = (costs < current).argmax() if take_first else costs.argmin()
        if costs[choice] >= current:
            return smaller[choice] if overshoot else mask
        mask = smaller[choice]
        current = current if stale else costs[choice]
    return mask


def check_random_walk(temperature: Any, cooling: Any) -> None:
    """Check that even the largest rise is nearly always accepted, from first step to last."""
    if not (isinstance(temperature, Real) and isinstance(cooling, Real)):
        raise WrongAnswerError("The temperature and the cooling should each be one number.")
    initial_temperature, factor = float(temperature), float(cooling)
    if not (initial_temperature > 0 and factor > 0):
        raise WrongAnswerError("The temperature is a divisor, so both numbers must be above zero.")
    if (initial_acceptance := np.exp(-1 / initial_temperature)) < MIN_ACCEPTANCE:
        raise WrongAnswerError(
            f"At the first step, a rise of 1 is accepted with probability "
            f"{initial_acceptance:.4f}. A higher temperature accepts more."
        )
    final_temperature = initial_temperature * min(factor, 1) ** (STEPS - 1)
    if final_temperature < -1 / np.log(MIN_ACCEPTANCE):
        raise WrongAnswerError(
            "It starts hot enough, but the temperature is multiplied by the cooling at each "
            f"step, and ends at {final_temperature:.3g}."
        )


def check_splits_needed(answer: Any) -> None:
    """Check the least number of unanimous splits that gives a two-sided p below 0.001."""
    mistakes = [
        (10, "That counts only the case in which your method wins every toss. Either may."),
        (6, "That is enough for a p below 0.05, but we asked for 0.001."),
        (8, "That is enough for a p below 0.01, but we asked for 0.001."),
        (12, "That is enough, but fewer will do."),
    ]
    hint = "Work out the probability that n tosses all fall alike, and try n = 1, 2, 3 and so on."
    assert_answer(answer, 11, hint, mistakes)
