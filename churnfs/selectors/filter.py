"""Filter methods: selection by scoring features, with no classifier."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.checks import check_choice, check_integer
from .._utils.threads import limit_to_one_thread
from ..filters import ScoredTable, baselines, hrlr
from ..search import Subsets, minimise
from .base import TableSelector, check_any_feature_varies

RANKINGS = ("info-gain", "gain-ratio", "chi2")
FILTERS = ("hrlr-vs", *RANKINGS, "mrmr", "fcbf", "hrlr-vs-lean")


class FilterSelector(TableSelector):
    """Keep features that say much about the label and, by most methods, little about each other.

    The default is HRLR-VS, which maximises the merit in Eq. 2.14 of its paper.

    Parameters
    ----------
    method : str, default="hrlr-vs"
        One of "hrlr-vs", "info-gain", "gain-ratio", "chi2", "mrmr" and "fcbf"; or "hrlr-vs-lean",
        our variant, which does not keep two copies of one quantity.
    n_features : int, default=None
        Keep exactly this many, in the method's order. None follows the method's own rule.
    threshold : float, default=0.0
        The rule of "info-gain", "gain-ratio" and "chi2" is to keep every score above this.
    discretise : {"mdl", "distinct"}, default="mdl"
        Whether a numeric feature is cut into intervals, or each distinct number is a category.
    memberships : {"scaled", "raw"}, default="scaled"
        Whether HRLR-VS scales its memberships to lie between 0 and 1, or takes them as printed.
    search : {"forward", "pso"}, default="forward"
        How HRLR-VS searches: as the paper's steps say, or as its prose does.
    random_state : int or numpy.random.Generator, default=0
        The seed for "pso".

    Attributes
    ----------
    support_ : ndarray of bool of shape (n_features,)
        The mask of the selected features.
    scores_ : Series
        Each feature's own score against the label, under this method.
    all_scores_ : DataFrame
        Each feature's information gain, gain ratio, chi-square and symmetrical uncertainty.
    ranking_ : list of str
        The features in the order that the method takes them.
    merits_ : Series or None
        For HRLR-VS, the merit after each feature of the ranking is added.
    redundancy_ : DataFrame or None
        For HRLR-VS, the redundancy of each pair of features.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> X, y = load_dataset("bigml")
    >>> FilterSelector().fit(X, y).ranking_[:2]
    ['total_day_minutes', 'number_customer_service_calls']
    """

    def __init__(
        self,
        method: str = "hrlr-vs",
        *,
        n_features: int | None = None,
        threshold: float = 0.0,
        discretise: str = "mdl",
        memberships: str = "scaled",
        search: str = "forward",
        random_state: Any = 0,
    ) -> None:
        self.method = method
        self.n_features = n_features
        self.threshold = threshold
        self.discretise = discretise
        self.memberships = memberships
        self.search = search
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Score and rank the features, and choose which to keep.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_features)
            A raw table, which may hold text, dates and missing values.
        y : array-like of shape (n_rows,)
            Labels of any type.

        Returns
        -------
        FilterSelector
            This selector, fitted.
        """
        frame, _, labels = self._check_training_table(X, y)
        self._check_settings()
        names = self._get_feature_names()
        table = ScoredTable(frame, labels, self.discretise)
        check_any_feature_varies(table.varies)
        self.all_scores_ = table.scores.set_axis(names)
        self.merits_: pd.Series | None = None
        self._redundancy: hrlr.PairwiseScores | None = None

        if self.method.startswith("hrlr-vs"):
            ranking, n_kept = self._rank_by_merit(table, names)
        elif self.method == "mrmr":
            self.scores_ = self.all_scores_["info-gain"]
            ranking, n_kept = baselines.mrmr(table, self.n_features)
        elif self.method == "fcbf":
            self.scores_ = self.all_scores_["su"]
            ranking, n_kept = baselines.fcbf(table)
        else:
            self.scores_ = self.all_scores_[self.method]
            ranking, n_kept = baselines.rank_by_score(self.scores_.to_numpy(), self.threshold)

        if not (self.scores_ > self.threshold).any():
            message = f"No feature scores above {self.threshold}; the top of the ranking is kept."
            warnings.warn(message, stacklevel=2)
        ranking.sort(key=lambda feature: not table.varies[feature])  # constants go last
        n_kept = self.n_features or max(n_kept, 1)
        self.ranking_ = names[ranking].tolist()
        self.support_ = np.isin(np.arange(len(names)), ranking[:n_kept])
        return self

    @property
    def redundancy_(self) -> pd.DataFrame | None:
        """The redundancy of each pair. It is computed on access, because it can be very large."""
        if self._redundancy is None:
            return None
        return pd.DataFrame(self._redundancy.to_array(), self.scores_.index, self.scores_.index)

    def _check_settings(self) -> None:
        check_choice("method", self.method, FILTERS)
        check_choice("discretise", self.discretise, ["mdl", "distinct"])
        check_choice("memberships", self.memberships, ["scaled", "raw"])
        check_choice("search", self.search, ["forward", "pso"])
        if self.method != "hrlr-vs" and (self.memberships, self.search) != ("scaled", "forward"):
            raise ValueError("memberships and search apply to method='hrlr-vs' alone.")
        if self.threshold and self.method not in RANKINGS:
            raise ValueError(f"threshold applies to {', '.join(RANKINGS)} alone.")
        if self.n_features is None:
            return
        if check_integer("n_features", self.n_features, 1) > self.n_features_in_:
            raise ValueError(
                f"n_features is {self.n_features}, but there are only "
                f"{self.n_features_in_} features."
            )
        if self.threshold or self.search == "pso":
            raise ValueError("n_features cannot be combined with threshold or search='pso'.")

    def _rank_by_merit(self, table: ScoredTable, names: pd.Index) -> tuple[list[int], int]:
        """Run HRLR-VS. Return its ranking, and how many of those features it keeps."""
        scaled = self.memberships == "scaled"
        similarity = hrlr.Similarities(table.scaled, bounded=scaled)
        relevance = hrlr.relevance(table.scores[list(RANKINGS)].to_numpy(), scaled)
        redundancy = hrlr.PairwiseScores(similarity, hrlr.redundancy)
        explained = None
        if self.method == "hrlr-vs-lean":
            relevance, redundancy, explained = hrlr.compute_lean_inputs(relevance, similarity)
        with limit_to_one_thread():  # each step's product is too small to share
            ranking, merits = hrlr.forward_search(relevance, redundancy, explained)
        n_kept = hrlr.first_best(merits) + 1

        if self.search == "pso":
            matrix = redundancy.to_array()
            swarm = minimise(
                lambda masks: -hrlr.merit(masks, relevance, matrix),
                Subsets(len(names), usable=table.varies),
                "pso",
                seed=self.random_state,
            )
            ranking.sort(key=lambda feature: not swarm.best[feature])
            n_kept = int(swarm.best.sum())
            prefixes = np.tri(len(names))[:, np.argsort(ranking)]
            merits = hrlr.merit(prefixes, relevance, matrix)

        self.scores_ = pd.Series(relevance, index=names, name="relevance")
        self._redundancy = redundancy
        self.merits_ = pd.Series(merits, index=names[ranking], name="merit")
        return ranking, n_kept
