"""The reptile search algorithm (Eq. 5-11 of the ACO-RSA paper)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import check_choice
from .optimiser import Optimiser, keep_better

EPSILON = float(np.finfo(float).eps)  # the papers' small number, which prevents division by zero
PHASES = ("high walk", "belly walk", "coordination", "cooperation")
THETA_AND_GAMMA = {"original": (0.5, 0.9), "code": (0.1, 0.005), "printed": (0.5, 0.9)}


def percentage_difference(
    x: np.ndarray, best: np.ndarray, width: ArrayLike, theta: float
) -> np.ndarray:
    """Eq. 7, with Eq. 8: how far each coordinate lies from the mean of its own position.

    Parameters
    ----------
    x : ndarray of shape (..., dimensions)
        One position or several.
    best : ndarray of shape (dimensions,)
        The best position so far.
    width : float or ndarray of shape (dimensions,)
        The upper bound minus the lower bound.
    theta : float
        A constant that is added to every coordinate.

    Returns
    -------
    ndarray of the shape of `x`
        The paper's P.

    Examples
    --------
    >>> percentage_difference(np.array([1.0, 3]), np.array([2.0, 2]), width=2, theta=0.5)
    array([0.25, 0.75])
    """
    own_mean = x.mean(axis=-1, keepdims=True)  # Eq. 8
    return theta + (x - own_mean) / (best * np.asarray(width) + EPSILON)


def hunting_operator(best: np.ndarray, difference: np.ndarray) -> np.ndarray:
    """Eq. 6: the best position, scaled by the percentage difference.

    Parameters
    ----------
    best : ndarray of shape (dimensions,)
        The best position so far.
    difference : ndarray of shape (..., dimensions)
        P, from Eq. 7.

    Returns
    -------
    ndarray of the shape of `difference`
        The paper's eta.

    Examples
    --------
    >>> hunting_operator(np.array([2.0, 4]), np.array([0.25, 0.5]))
    array([0.5, 2. ])
    """
    return best * difference


def reduce_function(best: np.ndarray, partner: np.ndarray) -> np.ndarray:
    """Eq. 9: a random partner's distance from the best position, relative to that position.

    Parameters
    ----------
    best : ndarray of shape (dimensions,)
        The best position so far.
    partner : ndarray of shape (..., dimensions)
        Coordinates taken from random members.

    Returns
    -------
    ndarray of the shape of `partner`
        The paper's R.

    Examples
    --------
    >>> reduce_function(np.array([2.0, 4]), np.array([1.0, 3]))
    array([0.5 , 0.25])
    """
    return (best - partner) / (best + EPSILON)


def evolutionary_sense(r: int, iterations: int, iteration: int = 1) -> float:
    """Eq. 10: a random factor between -2 and 2.

    Parameters
    ----------
    r : {-1, 0, 1}
        A random integer.
    iterations : int
        The length of the run, T.
    iteration : int, default=1
        Both papers print 1 here, although they say that the factor shrinks over time. Only the
        RSA authors' program has the current iteration.

    Returns
    -------
    float
        The paper's ES.

    Examples
    --------
    >>> evolutionary_sense(-1, iterations=50)
    -1.96
    """
    return 2 * r * (1 - iteration / iterations)


def original_move(
    phase: int, best: Any, partner: Any, P: Any, eta: Any, R: Any, ES: float, u: Any, gamma: float
) -> np.ndarray:
    """Eq. 5 and 11 as the paper that introduced RSA has them: one move for each phase.

    Parameters
    ----------
    phase : {1, 2, 3, 4}
        The quarter of the run. Eq. 5 has the first two, and Eq. 11 the others.
    best : ndarray
        The best position so far.
    partner : ndarray
        Coordinates taken from random members.
    P, eta, R : ndarray
        The results of Eq. 7, 6 and 9.
    ES : float
        The result of Eq. 10.
    u : float or ndarray
        Uniform random numbers between 0 and 1.
    gamma : float
        The weight of the hunting operator in the first phase.

    Returns
    -------
    ndarray
        The proposed positions.

    Examples
    --------
    >>> original_move(3, best=2.0, partner=5, P=0.5, eta=1, R=-1.5, ES=0, u=0.25, gamma=0.9)
    0.25
    """
    if phase == 1:  # high walk
        return -best * eta * gamma - R * u
    if phase == 2:  # belly walk
        return best * partner * ES * u
    if phase == 3:  # coordination
        return best * P * u
    return best - eta * EPSILON - R * u  # cooperation


def compute_code_move(
    phase: int, best: Any, partner: Any, P: Any, eta: Any, ES: float, u: Any, gamma: float
) -> np.ndarray:
    """Eq. 5 and 11 as the RSA authors' program has them.

    Its first phase starts from the best position, and its Eq. 9 has no parentheses, so it computes
    R itself. The other parameters are those of `original_move`.
    """
    R = best - partner / (best + EPSILON)
    if phase == 1:
        return best - eta * gamma - R * u
    return original_move(phase, best, partner, P, eta, R, ES, u, gamma)


def printed_move(
    phase: int,
    best: Any,
    partner: Any,
    P: Any,
    eta: Any,
    R: Any,
    ES: float,
    u: Any,
    gamma: float,
    N: int,
) -> np.ndarray:
    """Eq. 5 and 11 as the ACO-RSA paper prints them, with other random factors.

    Parameters
    ----------
    phase, best, partner, P, eta, R, ES, u, gamma
        As for `original_move`.
    N : int
        The size of the population.

    Returns
    -------
    ndarray
        The proposed positions.

    Examples
    --------
    >>> printed_move(3, 2.0, partner=5, P=0.5, eta=1, R=-1.5, ES=0, u=0.25, gamma=0.9, N=20)
    -0.5
    """
    from_1_to_N = 1 + np.floor(N * u)
    from_minus_1_to_1 = 2 * u - 1
    if phase == 1:
        return -eta * gamma * best - from_1_to_N * R
    if phase == 2:
        return ES * best * partner
    if phase == 3:
        return from_minus_1_to_1 * best * P
    return EPSILON * best * eta - from_minus_1_to_1 * R


@dataclass(eq=False)
class ReptileSearch(Optimiser):
    """The reptile search algorithm (Eq. 4-11): four moves, one for each quarter of the run.

    Parameters
    ----------
    space, population, iterations, rng, transfer
        As for `Optimiser`.
    theta : float, default=None
        The constant in Eq. 7. None means the 0.5 of the ACO-RSA paper's Table 2, or the program's
        0.1 under that reading.
    gamma : float, default=None
        The weight of the hunting operator in Eq. 5. None means Table 2's 0.9, or the program's
        0.005.
    reading : {"original", "code", "printed"}, default="original"
        Whether to follow the paper that introduced RSA, its authors' program, or the ACO-RSA paper
        literally.

    Examples
    --------
    >>> from churnfs.search import Box
    >>> reptiles = ReptileSearch(Box(-5, 5, 2), 20, 8, np.random.default_rng(0))
    >>> [reptiles.phase(iteration) for iteration in range(1, 9)]
    [1, 1, 2, 2, 3, 3, 4, 4]
    """

    theta: Any = None
    gamma: Any = None
    reading: str = "original"
    name = "rsa"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("reading", self.reading, THETA_AND_GAMMA)
        theta, gamma = THETA_AND_GAMMA[self.reading]
        self.theta = theta if self.theta is None else self.theta
        self.gamma = gamma if self.gamma is None else self.gamma

    def phase(self, iteration: int) -> int:
        """Return the quarter of the run, from 1 to 4, that an iteration is in."""
        ends = [quarter * self.iterations / 4 for quarter in (1, 2, 3)]
        if self.reading == "code":  # the program starts a quarter where the papers end the last
            return 1 + sum(iteration >= end for end in ends)
        return 1 + sum(iteration > end for end in ends)

    def partners(self) -> np.ndarray:
        """Draw, for each coordinate of each member, that coordinate of a random member."""
        members = self.rng.integers(self.population, size=self.positions.shape)
        return np.take_along_axis(self.positions, members, axis=0)

    def move(self) -> np.ndarray:
        """Compute Eq. 6-10, and make the current phase's move."""
        best = self.best
        phase = self.phase(self.iteration)
        partner = self.partners()
        u = self.rng.random(self.positions.shape)
        r = int(self.rng.integers(-1, 2))

        P = percentage_difference(self.positions, best, self.space.width, self.theta)
        eta = hunting_operator(best, P)
        if self.reading == "code":
            ES = evolutionary_sense(r, self.iterations, self.iteration)
            proposals = compute_code_move(phase, best, partner, P, eta, ES, u, self.gamma)
            proposals[0] = self.positions[0]  # the program's loop starts at the second member
            return proposals
        R = reduce_function(best, partner)
        ES = evolutionary_sense(r, self.iterations)
        if self.reading == "printed":
            return printed_move(phase, best, partner, P, eta, R, ES, u, self.gamma, self.population)
        return original_move(phase, best, partner, P, eta, R, ES, u, self.gamma)

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Keep the moves that lower the cost (Eq. 14)."""
        self.positions, self.costs = keep_better(self.positions, self.costs, positions, costs)

    def report(self) -> dict[str, Any]:
        """Add the phase to the history. The random start has none."""
        last_iteration = self.iteration - 1
        return super().report() | {"phase": self.phase(last_iteration) if last_iteration else None}
