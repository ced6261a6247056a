"""Vague sets (Eq. 2.1-2.4): each element has several degrees of membership, not one.

A membership is a number from 0 to 1 that is the degree to which an element belongs to a set. In
HRLR-VS an element is a feature, and its memberships of "the relevant features" are its three scaled
scores.
"""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike


def energy(memberships: ArrayLike) -> np.ndarray:
    """Eq. 2.2 for one element: its information energy, the mean square of its memberships.

    HRLR-VS uses it to merge three scores into one. Squaring weights one high score more than
    several moderate ones.

    Parameters
    ----------
    memberships : array-like of shape (..., n_memberships)
        The memberships of one element, or of several.

    Returns
    -------
    float or ndarray
        Each element's energy.

    Examples
    --------
    >>> energy([[1.0, 0.0], [0.5, 0.5]])
    array([0.5 , 0.25])
    """
    return np.mean(np.square(memberships), axis=-1)


class VagueSet:
    """Eq. 2.1: a set whose elements each have one or more memberships between 0 and 1.

    Other authors call this a hesitant fuzzy set.

    Parameters
    ----------
    memberships : dict
        Each element's memberships, in any order.

    Examples
    --------
    >>> A = VagueSet({"x": [0.7, 0.5], "y": [0.9, 0.8, 0.6], "z": [0.5, 0.4, 0.2]})
    >>> B = VagueSet({"x": [0.4, 0.2], "y": [0.8, 0.5, 0.4], "z": [0.7, 0.6, 0.3]})
    >>> A.bounds("y")
    (0.6, 0.9)
    >>> round(A.energy(), 4), round(A.correlation(B), 4), round(A.correlation_coefficient(B), 4)
    (1.1233, 0.86, 0.9287)
    """

    def __init__(self, memberships: Mapping[Hashable, Iterable[float]]) -> None:
        self.memberships = {
            element: sorted(map(float, values), reverse=True)
            for element, values in memberships.items()
        }
        for element, values in self.memberships.items():
            if not values or not all(0 <= value <= 1 for value in values):
                raise ValueError(
                    f"memberships[{element!r}] must be one or more values between 0 and 1; "
                    f"got {values}."
                )

    def __repr__(self) -> str:
        return f"VagueSet({self.memberships})"

    def bounds(self, element: Hashable) -> tuple[float, float]:
        """Return an element's lowest and highest membership."""
        return min(self.memberships[element]), max(self.memberships[element])

    def energy(self) -> float:
        """Eq. 2.2: the set's information energy, which is the sum of its elements' energies."""
        return float(sum(energy(values) for values in self.memberships.values()))

    def correlation(self, other: VagueSet) -> float:
        """Eq. 2.3: the sum, over the elements, of the mean product of memberships of equal rank.

        The shorter list repeats its lowest value, which keeps Eq. 2.4 from exceeding 1.
        """
        if unmatched := self.memberships.keys() ^ other.memberships.keys():
            raise ValueError(
                f"Both sets must have the same elements; only one has {list(unmatched)}."
            )
        total = 0.0
        for element, values in self.memberships.items():
            other_values = other.memberships[element]
            length = max(len(values), len(other_values))
            total += float(
                np.mean(_pad_memberships(values, length) * _pad_memberships(other_values, length))
            )
        return total

    def correlation_coefficient(self, other: VagueSet) -> float:
        """Eq. 2.4: the correlation, scaled by the two energies to lie between 0 and 1.

        It is 1 if both sets have zero energy, and 0 if only one has.
        """
        correlation = self.correlation(other)
        self_energy, other_energy = self.energy(), other.energy()
        if self_energy == 0 or other_energy == 0:
            return float(self_energy == other_energy)
        return min(correlation / (self_energy**0.5 * other_energy**0.5), 1.0)


def _pad_memberships(descending: list[float], length: int) -> np.ndarray:
    return np.pad(descending, (0, length - len(descending)), mode="edge")
