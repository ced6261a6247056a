"""Compare methods that were scored on the same blocks: the same splits, or the same data sets.

`scores` is always a table with a row for each block and a column for each method, as
`results.pivot(index="run", columns="method", values="accuracy")` gives. The rank tests follow
Demšar, JMLR 7 (2006), and take blocks to be independent. Overlapping splits of one table are not.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from .._utils.checks import check_choice

TIE_DECIMALS = 12  # two equal scores, summed in another order, may differ in their last bits


class Friedman(NamedTuple):
    """The result of Friedman's test."""

    ranks: pd.Series
    statistic: float
    p: float


def rank_methods(scores: pd.DataFrame, higher_is_better: bool = False) -> pd.DataFrame:
    """Rank the methods within each block. The best is 1, and ties share their mean rank."""
    _check_complete(scores)
    return scores.rank(axis=1, ascending=not higher_is_better)


def _check_complete(scores: pd.DataFrame) -> None:
    if scores.empty or scores.isna().any(axis=None):
        raise ValueError("scores must be non-empty, with a value for every method in every block.")


def friedman(scores: pd.DataFrame, higher_is_better: bool = False) -> Friedman:
    """Test whether all methods rank equally, by Friedman's test with its correction for ties.

    Parameters
    ----------
    scores : DataFrame
        A row for each block and a column for each method.
    higher_is_better : bool, default=False
        Whether the highest score wins, or the lowest.

    Returns
    -------
    Friedman
        The mean ranks, the statistic and p. With fewer than three methods the last two are NaN.

    Examples
    --------
    >>> errors = pd.DataFrame({"a": [1, 2, 1, 4], "b": [2, 4, 4, 6], "c": [3, 9, 2, 7]})
    >>> round(friedman(errors).p, 3)
    0.039
    """
    ranked = rank_methods(scores, higher_is_better)
    if ranked.shape[1] < 3:
        return Friedman(ranked.mean(), np.nan, np.nan)
    if (ranked.nunique(axis=1) == 1).all():  # all tied, for which scipy divides by zero
        return Friedman(ranked.mean(), 0.0, 1.0)
    statistic, p = stats.friedmanchisquare(*ranked.to_numpy().T)
    return Friedman(ranked.mean(), float(statistic), float(p))


def _compute_rank_standard_error(n_methods: int, n_blocks: int) -> float:
    """Return the standard error of a difference between mean ranks, under the null hypothesis."""
    return float(np.sqrt(n_methods * (n_methods + 1) / (6 * n_blocks)))


def holm(
    scores: pd.DataFrame, control: str, higher_is_better: bool = False, alpha: float = 0.05
) -> pd.DataFrame:
    """Test each method's mean rank against a control's, two-sided, with Holm's correction.

    Parameters
    ----------
    scores : DataFrame
        A row for each block and a column for each method.
    control : str
        The method that the others are compared with.
    higher_is_better : bool, default=False
        Whether the highest score wins, or the lowest.
    alpha : float, default=0.05
        The significance level.

    Returns
    -------
    DataFrame
        For each other method: its mean `rank`, `z` (positive if the control ranks better), `p`,
        `adjusted_p`, and the control's `outcome`: "better", "worse" or "no clear difference".

    Examples
    --------
    >>> errors = pd.DataFrame({"a": [1, 2, 1, 4], "b": [2, 4, 4, 6], "c": [3, 9, 2, 7]})
    >>> holm(errors, control="a").outcome.to_dict()
    {'b': 'no clear difference', 'c': 'better'}
    """
    from statsmodels.stats.multitest import multipletests  # slow to import

    check_choice("control", control, scores.columns)
    mean_ranks = rank_methods(scores, higher_is_better).mean()
    other_ranks = mean_ranks.drop(control)
    z = (other_ranks - mean_ranks[control]) / _compute_rank_standard_error(
        scores.shape[1], len(scores)
    )
    p = 2 * stats.norm.sf(z.abs())
    adjusted_p = multipletests(p, method="holm")[1] if len(p) else p
    direction = np.where(z > 0, "better", "worse")
    outcome = np.where(adjusted_p < alpha, direction, "no clear difference")
    return pd.DataFrame(
        {"rank": other_ranks, "z": z, "p": p, "adjusted_p": adjusted_p, "outcome": outcome}
    )


def run_wilcoxon_test(a: pd.Series, b: pd.Series, paired: bool = True) -> tuple[int, float]:
    """Test whether one method's scores tend to be higher than another's, two-sided.

    Use the signed-rank test if `paired`, and otherwise the rank-sum test. Missing scores are
    dropped. Return the sign (1 if `a` ranks higher, -1 if `b` does, otherwise 0) and the p-value.
    """
    if not paired:
        a, b = a.dropna().round(TIE_DECIMALS), b.dropna().round(TIE_DECIMALS)
        if pd.concat([a, b]).nunique() == 1:
            return 0, 1.0
        statistic, p = stats.mannwhitneyu(a, b)
        return int(np.sign(statistic - len(a) * len(b) / 2)), float(p)
    differences = (a - b).dropna().round(TIE_DECIMALS)
    if not differences.any():  # for which scipy divides by zero
        return 0, 1.0
    nonzero = differences[differences != 0]
    signed_ranks = np.sign(nonzero) * nonzero.abs().rank()
    return int(np.sign(signed_ranks.sum())), float(stats.wilcoxon(differences).pvalue)


def paired_effects(
    scores: pd.DataFrame, control: str, test_to_train: float = 0.0, confidence: float = 0.95
) -> pd.DataFrame:
    """Estimate the control's score minus each other method's, from paired differences.

    Parameters
    ----------
    scores : DataFrame
        A row for each block and a column for each method.
    control : str
        The method that the others are compared with.
    test_to_train : float, default=0.0
        For overlapping splits, the ratio of test rows to training rows: 1 for halves, and 1/4 for
        five folds. It widens the interval as Nadeau and Bengio (2003) propose, to generalise to
        new customers and not only to new splits of the same ones.
    confidence : float, default=0.95
        The confidence level.

    Returns
    -------
    DataFrame
        For each other method: the mean `difference`, its t interval from `low` to `high`, and
        Cohen's `d`. One block gives no interval.

    Examples
    --------
    >>> accuracy = pd.DataFrame({"a": [90, 92, 94], "b": [89, 90, 91]})
    >>> paired_effects(accuracy, control="a").round(2)
       difference   low  high    d
    b         2.0 -0.48  4.48  2.0
    """
    check_choice("control", control, scores.columns)
    _check_complete(scores)
    differences = scores.drop(columns=control).rsub(scores[control], axis=0)
    mean, deviation, n_blocks = differences.mean(), differences.std(), len(differences)
    t = stats.t.ppf((1 + confidence) / 2, n_blocks - 1)
    half_width = t * deviation * np.sqrt(1 / n_blocks + test_to_train)
    d = (mean / deviation).where(differences.any(), 0.0)
    return pd.DataFrame(
        {"difference": mean, "low": mean - half_width, "high": mean + half_width, "d": d}
    )


def critical_difference(methods: int, blocks: int, alpha: float = 0.05) -> float:
    """Compute the smallest difference in mean rank that is significant by Nemenyi's test.

    Parameters
    ----------
    methods, blocks : int
        The number of methods, and of blocks.
    alpha : float, default=0.05
        The significance level.

    Returns
    -------
    float
        The critical difference, or NaN for a single method.

    Examples
    --------
    >>> round(critical_difference(methods=4, blocks=14), 2)
    1.25
    """
    if methods < 2:
        return np.nan
    q = stats.studentized_range.ppf(1 - alpha, methods, np.inf) / np.sqrt(2)
    return float(q * _compute_rank_standard_error(methods, blocks))
