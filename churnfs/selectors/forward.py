"""Forward selection for boosting, logistic regression or nearest neighbours."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils import ClassifierTags, Tags, check_consistent_length

from .._utils.checks import check_choice, check_integer, resolve_seed
from ..fitness.models import MODELS
from ..search.forward import ForwardPath
from ..tables.groups import encode_groups, find_copies
from ..tables.splitting import count_rarest_class, sample_stratified
from .base import TableSelector, make_keep_mask
from .out_of_fold import N_FOLDS, OutOfFoldRisks
from .screening import Screen, find_near_copies
from .wrapper import WrapperSelector

TOLERANCE = 0.005  # the ROC-AUC that a shorter list may lose
MIN_GAIN = 0.001  # a step that adds no more ROC-AUC than this has stalled
# While the list scores below all the features, the search goes on long enough to find two or
# three features that help only together.
MAX_STALLED_STEPS = 2
MAX_STALLED_STEPS_IF_BEHIND = 4
N_CANDIDATES = 2  # features that are cross-validated in each step
FEW_CHURNERS = 250  # with fewer, cross-validated scores are too noisy to select by
SIGNIFICANCE = 0.1  # then, the probability of admitting any feature that is pure noise
MAX_ROWS = {"boosting": 20_000, "logistic": 20_000, "knn": 5_000}  # more hardly change the list
MIN_SAMPLED_CHURNERS = 2_000


class ForwardSelector(TableSelector):
    """Add features one at a time, and keep the shortest list that is about as good as the best.

    This is the search of `churnfs select`. A score test on the model's residuals proposes two
    candidates, and cross-validated ROC-AUC picks one. With fewer than 250 churners, each feature
    after the first needs a significant score test instead.

    Parameters
    ----------
    model : {"boosting", "logistic", "knn"}, default="boosting"
        The kind of `TableModel` that the features are for.
    n_features : int, default=None
        Select exactly this many, counting those in `keep`. None lets the scores decide.
    keep : list of str or int, default=None
        The names or positions of features that must be selected.
    population, iterations : int, default=20 and 50
        For "knn", the budget of the `WrapperSelector` that proposes the candidates.
    random_state : int, RandomState or Generator, default=0
        The seed.
    n_jobs : int, default=None
        The number of threads. None means one. The result does not depend on it.

    Attributes
    ----------
    support_ : ndarray of bool of shape (n_features,)
        The mask of the selected features.
    scores_ : Series
        For each feature in the order added, the cross-validated ROC-AUC once it is in. It may go
        on past the last selected feature. It is optimistic, so judge the selection on a test set.
    score_of_all_ : float
        The same score for all the features.
    flexible_ : bool
        The setting of `TableModel` that scored better on these rows.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> ForwardSelector(n_features=1).fit(*load_dataset("telco")).get_feature_names_out()
    array(['tenure'], dtype=object)
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        model: str = "boosting",
        *,
        n_features: int | None = None,
        keep: Iterable[Hashable] | None = None,
        population: int = 20,
        iterations: int = 50,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.n_features = n_features
        self.keep = keep
        self.population = population
        self.iterations = iterations
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Select the features.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_features)
            A raw table, which may hold text, dates and missing values.
        y : array-like of shape (n_rows,)
            Labels of any type, of two classes.
        groups : array-like of shape (n_rows,), default=None
            Each row's customer; no fold splits one. None groups the copies of a row.

        Returns
        -------
        ForwardSelector
            This selector, fitted.
        """
        check_choice("model", self.model, MODELS)
        frame, classes, labels = self._check_training_table(X, y)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported; y has {len(classes)} classes. "
                "WrapperSelector takes more."
            )
        groups = find_copies(frame, labels) if groups is None else encode_groups(groups)
        check_consistent_length(frame, groups)
        if (n_churners := count_rarest_class(labels, groups)) < N_FOLDS:
            raise ValueError(
                f"{N_FOLDS} folds need {N_FOLDS} customers in each class; one has {n_churners}."
            )
        keep = make_keep_mask(self.keep, frame.columns)
        min_size = max(int(keep.sum()), 1)
        if self.n_features is not None:
            check_integer("n_features", self.n_features, min_size, len(keep))

        seed = resolve_seed(self.random_state)
        rows = _sample_rows(labels, groups, self.model, seed)
        search = _Search(self, frame.iloc[rows], labels[rows], groups[rows], keep, seed)
        if n_churners < FEW_CHURNERS and self.n_features is None:
            search.add_while_significant()
            min_size = len(search.path.order)
        else:
            search.add_while_improving(self.n_features or min_size)

        order = search.path.order
        self.scores_ = pd.Series(search.score_prefixes(), self._get_feature_names()[order])
        size = self.n_features or find_shortest_good_size(self.scores_.to_numpy(), min_size)
        self.support_ = np.isin(np.arange(len(keep)), order[:size])
        self.score_of_all_ = search.risks.score_of_all
        self.flexible_ = search.risks.learner.flexible
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def _sample_rows(labels: np.ndarray, groups: np.ndarray, model: str, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    return sample_stratified(labels, MAX_ROWS[model], MIN_SAMPLED_CHURNERS, rng, groups)


def score_all_features(
    frame: pd.DataFrame, labels: np.ndarray, groups: np.ndarray, model: str, seed: int
) -> float:
    """Return the `score_of_all_` that a fit on this typed table would have, without the search."""
    groups = encode_groups(groups)
    rows = _sample_rows(labels, groups, model, seed)
    risks = OutOfFoldRisks(frame.iloc[rows], labels[rows], groups[rows], model, seed, n_jobs=-1)
    return risks.score_of_all


def find_shortest_good_size(scores: np.ndarray, min_size: int) -> int:
    """Return the first size from `min_size` on that scores within `TOLERANCE` of the best."""
    scores = scores[min_size - 1 :]
    return min_size + int(np.argmax(scores >= scores.max() - TOLERANCE))


class _Search:
    """One fit's forward path, whose cost is the negative ROC-AUC."""

    def __init__(
        self,
        selector: ForwardSelector,
        frame: pd.DataFrame,
        labels: np.ndarray,
        groups: np.ndarray,
        keep: np.ndarray,
        seed: int,
    ) -> None:
        self.selector = selector
        self.frame = frame
        self.labels = labels
        self.groups = groups
        self.seed = seed
        self.risks = OutOfFoldRisks(frame, labels, groups, selector.model, seed, selector.n_jobs)
        self.screen = Screen(frame, labels, groups)
        initial_score = self.risks.score(keep[None])[0] if keep.any() else 0.5
        self.path = ForwardPath(keep, MIN_GAIN, -initial_score)

    def score_prefixes(self) -> np.ndarray:
        features, order = np.arange(self.frame.shape[1]), self.path.order
        masks = [np.isin(features, order[:size]) for size in range(1, len(order) + 1)]
        return self.risks.score(np.array(masks))

    def add_while_significant(self) -> None:
        # A regularised model leaves some of a feature's signal in its residuals, for a copy to fit.
        is_near_copy = find_near_copies(self.frame, self.labels).to_numpy()
        while True:
            log_p = self._screen_features()
            log_p = log_p[~is_near_copy[self.path.mask].any(axis=0)[log_p.index]]
            if log_p.empty:
                return
            if self.path.order and log_p.iloc[0] > np.log(SIGNIFICANCE / len(log_p)):  # Bonferroni
                return
            self._add_best_of(log_p.index.to_numpy()[:1])

    def add_while_improving(self, min_size: int) -> None:
        path = self.path
        while not path.mask.all():
            is_behind = -path.best_cost < self.risks.score_of_all - TOLERANCE
            limit = MAX_STALLED_STEPS_IF_BEHIND if is_behind else MAX_STALLED_STEPS
            if path.n_stalled_steps >= limit and len(path.order) >= min_size:
                return
            ranking = self._screen_features().index.to_numpy()
            # Screening cannot find features that help only together.
            if path.n_stalled_steps or self.selector.model == "knn":
                ranking = ranking[np.argsort(-self._importances[ranking], kind="stable")]
            self._add_best_of(ranking)

    def _add_best_of(self, ranking: np.ndarray) -> None:
        masks = self.path.extend(ranking, N_CANDIDATES)
        self.path.advance(masks, -self.risks.score(masks))

    def _screen_features(self) -> pd.Series:
        """Return the log of the p-value of each feature not yet added, the smallest first."""
        log_p = self.screen.compute_log_p_values(self.risks.predict(self.path.mask[None])[0])
        return pd.Series(log_p).drop(self.path.order).round(6).sort_values(kind="stable")

    @cached_property
    def _importances(self) -> np.ndarray:
        """Each feature's permutation importance; for "knn", whether a wrapper selects it."""
        if self.selector.model != "knn":
            return self.risks.compute_permutation_importances()
        wrapper = WrapperSelector(
            population=self.selector.population,
            iterations=self.selector.iterations,
            random_state=self.seed,
            n_jobs=self.selector.n_jobs or 1,
            progress=False,
        )
        return wrapper.fit(self.frame, self.labels, self.groups).support_.astype(float)
