"""The checks of notebook 03's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from churnfs.search import rsa

from ._checking import WrongAnswerError, assert_answer

ROUNDING_TOLERANCE = 0.006  # an answer worked by hand may be rounded
METHODS = ("random", "rsa", "pso", "gwo", "mvo")
# The hint for each method that is not translation-invariant.
OFFSET_SENSITIVE_HINTS = {
    "rsa": "RSA multiplies coordinates together. Where does its belly walk land if they are 273?",
    "gwo": "Look at C L - x in GWO. If L and x are both 273 and C is 1.5, how large is it?",
    "mvo": "Look at the length of MVO's jump. What does the lower bound, now 268, do to it?",
}
OFFSET_INVARIANT_HINTS = {
    "pso": "Add 273 to x, p and b in PSO's velocity. Does either difference change?",
    "random": "Random search draws uniformly from the box. Does it matter where the box is?",
}


def check_coordination_move(position: Any) -> None:
    """Check one coordination move, worked by hand."""
    x, best, theta, u = np.array([0.9, 0.1]), np.array([0.8, -0.5]), 0.5, 0.5
    P = rsa.percentage_difference(x, best, width=2, theta=theta)
    unit_width_difference = rsa.percentage_difference(x, best, width=1, theta=theta)
    mistakes = [
        (P, "That is P. The move multiplies it by the best position and by u."),
        (best * P, "That is the best position times P. The move also multiplies by u."),
        (x * P * u, "The move scales the best position, not the member's own."),
        (best * unit_width_difference * u, "The box runs from -1 to 1, so UB - LB is 2."),
        (best * (P - theta) * u, "Eq. 7 starts with theta, which is missing from your P."),
        (best * theta * u, "P is only roughly theta. Add the fraction in Eq. 7."),
        (x + best * P * u, "The formula gives the new position itself, not a step to add to x."),
        (
            best * (theta + (x - best.mean()) / (2 * best)) * u,
            "Eq. 8 is the mean of the member's own coordinates, not of the best position's.",
        ),
        (
            best * (theta + (x - x.mean()) / (2 * abs(best))) * u,
            "The first coordinate is right. In the second, Eq. 7 divides by a negative number.",
        ),
    ]
    hint = "Find the mean of the member's coordinates, then P from Eq. 7, then b P u."
    assert_answer(position, best * P * u, hint, mistakes, ROUNDING_TOLERANCE)


def check_chance_of_the_origin(probability: Any) -> None:
    """Check the probability that r is 0 in at least one of four belly walks."""
    probability_never = (2 / 3) ** 4
    if np.ndim(probability) == 0 and round(probability) == round(100 * (1 - probability_never)):
        raise WrongAnswerError("Give a probability between 0 and 1, not a percentage.")
    mistakes = [
        (1 / 3, "That is the probability in one iteration, and there are four."),
        (4 / 3, "Probabilities of events that can happen together do not add. Try the opposite."),
        (probability_never, "That is the probability that r is never 0. You want the opposite."),
        ((1 / 3) ** 4, "That is the probability that r is 0 all four times. Once is enough."),
        (1 - (1 / 3) ** 4, "The opposite of 'at least once' is 'never', not 'every time'."),
        (4 / 3 * (2 / 3) ** 3, "That is the probability of exactly once. More often counts too."),
        (1 - (1 / 2) ** 4, "r has three equally likely values: -1, 0 and 1."),
        (1, "There are only four draws: one in each belly walk, shared by all the members."),
    ]
    hint = "First find the probability that r is not 0 in any of the four iterations."
    assert_answer(probability, 1 - probability_never, hint, mistakes, ROUNDING_TOLERANCE)


def check_particle_velocity(velocity: Callable[..., Any]) -> None:
    """Check PSO's update of the velocity, on three particles in two dimensions."""
    rng = np.random.default_rng(0)
    v, x, p, u1, u2 = rng.random((5, 3, 2))
    b, w, c1, c2 = rng.random(2), 0.7, 1.1, 1.9
    cognitive, social = c1 * u1 * (p - x), c2 * u2 * (b - x)
    expected = w * v + cognitive + social
    mistakes = [
        (x + expected, "That is the new position. Return the velocity alone."),
        (cognitive + social, "The particle has lost its momentum. Add the old velocity, times w."),
        (v + cognitive + social, "The old velocity must be multiplied by the inertia w."),
        (w * (v + cognitive + social), "The inertia w multiplies only the old velocity."),
        (w * v - cognitive - social, "Your particles flee. A pull toward p is p - x, not x - p."),
        (w * v + c1 * (p - x) + c2 * (b - x), "Each pull has a random factor too: u1 or u2."),
        (w * v + c1 * u1 * p + c2 * u2 * b, "A pull is a difference: subtract x from each target."),
        (
            w * v + c1 * u1 * (b - x) + c2 * u2 * (p - x),
            "The pulls are swapped: c1 and u1 go with the particle's own best, p.",
        ),
    ]
    # Copies, because an answer may update its arguments in place.
    actual = velocity(v.copy(), x.copy(), p.copy(), b.copy(), w, c1, c2, u1.copy(), u2.copy())
    assert_answer(
        actual, expected, "Add three terms: the momentum, and a pull toward each best.", mistakes
    )


def check_unaffected_by_offset(names: Any) -> None:
    """Check which methods behave the same when the optimum and the box move together."""
    names = [names] if isinstance(names, str) else names
    actual = {str(name).lower().removesuffix(" search") for name in names}
    if not actual <= set(METHODS):
        raise WrongAnswerError(f"Give a list of names from {', '.join(map(repr, METHODS))}.")
    for method, hint in OFFSET_SENSITIVE_HINTS.items():
        if method in actual:
            raise WrongAnswerError(hint)
    for method, hint in OFFSET_INVARIANT_HINTS.items():
        if method not in actual:
            raise WrongAnswerError(f"A method is missing. {hint}")
