"""Dependence measures of two discrete variables (Eq. 2.5-2.10), from a contingency table."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

MIN_GAIN = 1e-14  # a smaller gain is a rounding error


def contingency(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Count the rows that have each pair of values.

    Parameters
    ----------
    x, y : ndarray of int of shape (n_rows,)
        Two variables whose values are numbered from 0.

    Returns
    -------
    ndarray of int
        The contingency table, with a row for each x and a column for each y.

    Examples
    --------
    >>> contingency(np.array([0, 0, 1]), np.array([0, 1, 1]))
    array([[1, 1],
           [0, 1]])
    """
    height, width = x.max() + 1, y.max() + 1
    cells = x * width + y
    return np.bincount(cells, minlength=height * width).reshape(height, width)


def entropy(counts: ArrayLike) -> np.ndarray:
    """Eq. 2.5: the entropy of a distribution, which is the sum of -p log2(p).

    Parameters
    ----------
    counts : array-like of shape (..., n_values)
        How often each value occurs, in one distribution or in several.

    Returns
    -------
    float or ndarray
        Each distribution's entropy, in bits.

    Examples
    --------
    >>> entropy([[2, 2], [4, 0]])
    array([1., 0.])
    """
    counts = np.asarray(counts)
    probabilities = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return entr(probabilities).sum(axis=-1) / np.log(2)


def conditional_entropy(table: np.ndarray) -> float:
    """Eq. 2.6: the conditional entropy of y given x.

    Parameters
    ----------
    table : ndarray of shape (n_values_of_x, n_values_of_y)
        The contingency table of x and y.

    Returns
    -------
    float
        H(y | x), in bits.

    Examples
    --------
    >>> round(conditional_entropy(np.array([[2, 0], [1, 1], [0, 4]])), 3)
    0.25
    """
    x_counts = table.sum(axis=1)
    return float((x_counts * entropy(table)).sum() / table.sum())


def information_gain(table: np.ndarray) -> float:
    """Eq. 2.7, which the paper repeats as Eq. 2.9: the mutual information of x and y.

    Parameters
    ----------
    table : ndarray of shape (n_values_of_x, n_values_of_y)
        The contingency table of x and y.

    Returns
    -------
    float
        H(y) - H(y | x), in bits.

    Examples
    --------
    >>> round(information_gain(np.array([[2, 0], [1, 1], [0, 4]])), 3)
    0.704
    """
    gain = float(entropy(table.sum(axis=0))) - conditional_entropy(table)
    return gain if gain > MIN_GAIN else 0.0


def gain_ratio(table: np.ndarray) -> float:
    """Eq. 2.8: the information gain, normalised by the entropy of x.

    Parameters
    ----------
    table : ndarray of shape (n_values_of_x, n_values_of_y)
        The contingency table of x and y.

    Returns
    -------
    float
        The gain divided by H(x).

    Examples
    --------
    >>> round(gain_ratio(np.array([[2, 0], [1, 1], [0, 4]])), 3)
    0.47
    """
    gain = information_gain(table)
    if gain == 0:  # H(x) may be 0 too
        return 0.0
    return gain / float(entropy(table.sum(axis=1)))


def compute_symmetrical_uncertainty(table: np.ndarray) -> float:
    """Return 2 * gain / (H(x) + H(y)) for the contingency table of x and y."""
    gain = information_gain(table)
    if gain == 0:
        return 0.0
    return 2 * gain / float(entropy(table.sum(axis=1)) + entropy(table.sum(axis=0)))


def chi_square(table: np.ndarray) -> float:
    """Eq. 2.10: the deviation of the counts from those expected under independence.

    Parameters
    ----------
    table : ndarray of shape (n_values_of_x, n_values_of_y)
        The contingency table of x and y.

    Returns
    -------
    float
        Pearson's statistic, the sum of (observed - expected)^2 / expected.

    Examples
    --------
    >>> round(chi_square(np.array([[2, 0], [1, 1], [0, 4]])), 3)
    5.867
    """
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    is_nonzero = expected > 0
    return float(((table - expected)[is_nonzero] ** 2 / expected[is_nonzero]).sum())
