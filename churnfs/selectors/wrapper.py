"""Wrapper methods: selection by trying subsets of features on a classifier."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_consistent_length

from .._utils.checks import check_integer
from .._utils.progress import Progress
from ..filters.screening import compute_relevance
from ..fitness import EstimatorFitness, Fitness, Landscape, SubsetFitness, score_every_subset
from ..fitness.scorers import Scoring
from ..search import OPTIMISERS, Result, Subsets, minimise
from ..search.evaluation import Objective, find_best_index
from ..search.methods import Method, resolve_method
from ..search.space import compute_ranks
from ..tables.encoding import TableEncoder
from ..tables.groups import encode_groups
from ..tables.splitting import sample_stratified
from .base import TableSelector, check_any_feature_varies, make_keep_mask
from .rows import (
    MAX_RESCORED_ROWS,
    Rows,
    drop_copied_rows,
    is_out_of_proportion,
    resolve_folds,
    sample_rows,
)

WRAPPERS = (*OPTIMISERS, "exhaustive")
MAX_SCREENED_FEATURES = 256  # "auto" searches among this many, the most relevant
# A longer search raises the score on the training rows, and not on test rows.
MAX_STALL_EVALUATIONS = 20
NEGLIGIBLE_STANDARD_ERRORS = 0.5  # a smaller gain is mostly noise, and does not prolong "auto"
# An estimator's scores are smoother than those of nearest neighbours, so smaller gains are real.
AUTO_WITH_ESTIMATOR = {"forward": True, "max_stall_evaluations": 60, "tolerance": 5e-4}


class WrapperSelector(TableSelector):
    """Search for the subset of features on which a classifier does best.

    It minimises Eq. 12 of the ACO-RSA paper: ``0.99 (1 - score) + 0.01 (share of features used)``.

    Parameters
    ----------
    method : str, Optimiser subclass or callable, default="auto"
        "auto", "aco-rsa", "aco", "rsa", "pso", "gwo", "mvo", "ga", "forward", "random",
        "aco-rsa-parallel", "exhaustive", or a hybrid such as "aco-gwo"; or your own, as a class or
        as a function ``(fitness, n_features, rng)``.
    scoring : str or callable, default="average_precision"
        A scikit-learn scorer or its name. The papers use "accuracy", which barely moves when
        churn is rare.
    estimator : scikit-learn classifier, default=None
        The classifier, which is scored by cross-validation. None means leave-one-out k-NN.
        "auto" races the folds, so that most subsets are fitted on only one or two.
    cv : int, splitter or iterable, default=None
        The folds for `estimator`. None means five, shuffled and stratified.
    k : int, default=5
        The number of nearest neighbours.
    population : int, default=20
        The number of subsets proposed in each iteration.
    iterations : int, default=50
        The number of iterations after the random start. "auto" stops once its gains are noise.
    max_evaluations : int, default=None
        The number of distinct subsets to score, in place of `iterations`. A method that finishes
        or stalls is restarted until it is spent.
    max_features : int, default=None
        The most features to return, counting those in `keep`. None sets no limit.
    keep : list of str or int, default=None
        The names or positions of features that every subset must have.
    random_state : int or numpy.random.Generator, default=0
        The seed.
    n_jobs : int, default=None
        The number of cores. None means all for nearest neighbours, and one for an `estimator`.
    max_rows : int, default=10000
        Nearest neighbours are scored on a stratified sample if the table has more rows than this.
        A rare class is oversampled, so that its rows are not lost. None scores all rows.
    drop_copies : bool, default=True
        Whether a copied or oversampled row counts only once. Copies would predict each other
        perfectly on any features. The papers' protocols keep them.
    size_weight : float, default=0.01
        The weight of the subset's size in Eq. 12.
    settings : dict, default=None
        Settings for the method's optimiser, such as ``{"switch": "printed"}``.
    progress : bool or "auto", default="auto"
        Whether to show a progress bar. "auto" shows one after two seconds.

    Attributes
    ----------
    support_ : ndarray of bool of shape (n_features,)
        The mask of the selected features.
    fitness_ : float
        Their Eq. 12 on the rows that the search scored.
    best_score_ : float
        The score behind `fitness_`; or, if the sample favoured a rare class, the score on rows
        with the true class rates. It is optimistic, so judge the selection on a test set.
    n_evaluations_ : int
        The number of distinct subsets scored.
    trace_ : ndarray
        The best fitness after each evaluation.
    outcome_ : str
        Why the search ended: "finished", "converged", "budget spent", "scored every subset" or
        "stalled".
    history_ : DataFrame
        One row for each iteration.
    n_rows_scored_ : int
        The number of rows that each subset was scored on.
    sampled_ : bool
        Whether those rows were a sample.
    landscape_ : Landscape or None
        Every subset with its fitness, if the search was exhaustive.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> X, y = load_dataset("bigml")
    >>> selector = WrapperSelector(max_features=1, progress=False).fit(X, y)
    >>> list(selector.transform(X).columns)
    ['total_day_minutes']
    """

    # With scikit-learn's metadata routing, groups reach `fit` unasked, as they reach GroupKFold.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        method: Method = "auto",
        *,
        scoring: Scoring = "average_precision",
        estimator: Any = None,
        cv: Any = None,
        k: int = 5,
        population: int = 20,
        iterations: int = 50,
        max_evaluations: int | None = None,
        max_features: int | None = None,
        keep: Iterable[Hashable] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_rows: int | None = 10_000,
        drop_copies: bool = True,
        size_weight: float = 0.01,
        settings: dict[str, Any] | None = None,
        progress: Progress = "auto",
    ) -> None:
        self.method = method
        self.scoring = scoring
        self.estimator = estimator
        self.cv = cv
        self.k = k
        self.population = population
        self.iterations = iterations
        self.max_evaluations = max_evaluations
        self.max_features = max_features
        self.keep = keep
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_rows = max_rows
        self.drop_copies = drop_copies
        self.size_weight = size_weight
        self.settings = settings
        self.progress = progress

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search for the best subset.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_features)
            A raw table, which may hold text, dates and missing values.
        y : array-like of shape (n_rows,)
            Labels of any type.
        groups : array-like of shape (n_rows,), default=None
            Each row's customer, if a customer has several rows. No row is then predicted from a
            row of its own group.

        Returns
        -------
        WrapperSelector
            This selector, fitted.
        """
        return self._fit(X, y, groups)

    def _fit(
        self, X: Any, y: Any, groups: Any, wrap: Callable[[Objective], Objective] | None = None
    ) -> Self:
        """Do `fit`. A study uses `wrap` to put its stored evaluations in front of the fitness."""
        self._check_search()
        rng = np.random.default_rng(self.random_state)
        table, sample = self._choose_rows(X, y, groups, rng)
        fitness, space = self._make_problem(sample, rng)
        if wrap:
            fitness.cache.objective = wrap(fitness.cache.objective)
        self.landscape_: Landscape | None = None
        with fitness.announce_compiling() if self.progress else nullcontext():
            result = self._search(fitness, space, sample.labels, rng)

        self.support_ = result.best
        self.fitness_ = result.cost
        self.best_score_ = float(fitness.score_from_cost(result.cost, result.best))
        if self.sampled_ and is_out_of_proportion(sample, table):
            self.best_score_ = self._score_at_true_rates(table, rng)
        self.n_evaluations_ = result.evaluations
        self.trace_ = result.trace
        self.outcome_ = result.outcome
        self.history_ = result.history
        return self

    def _check_search(self) -> None:
        if self.method != "exhaustive":
            resolve_method(self.method, self.settings or {})
        check_integer("population", self.population, 1)
        check_integer("iterations", self.iterations, 0)
        if self.max_evaluations is not None:
            check_integer("max_evaluations", self.max_evaluations, 1)

    def _search(
        self, fitness: Fitness, space: Subsets, labels: np.ndarray, rng: np.random.Generator
    ) -> Result:
        objective: Objective = fitness
        settings = self.settings or {}
        budget = self.max_evaluations or self.population * (self.iterations + 1)
        if self.method == "exhaustive":
            if self.max_evaluations and space.count() > budget:
                raise ValueError(f"An exhaustive search needs more than {budget:,} evaluations.")
            if settings:
                raise ValueError(f"An exhaustive search takes no settings; got {settings}.")
            return self._search_exhaustively(fitness, space)
        if self.method == "auto":
            # A rate among n rows has a standard error of at most 0.5 / sqrt(n).
            standard_error = 0.5 / np.sqrt(np.bincount(labels).min())
            defaults: dict[str, Any] = {
                "max_stall_evaluations": MAX_STALL_EVALUATIONS,
                "tolerance": NEGLIGIBLE_STANDARD_ERRORS * standard_error,
            }
            if isinstance(fitness, EstimatorFitness) and self.max_evaluations is None:
                objective = fitness.race
                defaults = AUTO_WITH_ESTIMATOR
                budget = min(budget, int((defaults | settings)["max_stall_evaluations"]))
            settings = defaults | settings
            if space.count() <= budget:
                return self._search_exhaustively(fitness, space)
        return minimise(
            objective,
            space,
            self.method,
            population=self.population,
            iterations=self.iterations,
            seed=rng,
            progress=self.progress,
            max_evaluations=self.max_evaluations,
            **settings,
        )

    def problem(self, X: Any, y: Any, groups: Any = None) -> tuple[Fitness, Subsets]:
        """Set up the search that `fit` would run, to rescore masks or to pass to `minimise`.

        Parameters
        ----------
        X, y, groups
            As for `fit`.

        Returns
        -------
        fitness : Fitness
            Eq. 12 on these rows.
        space : Subsets
            The subsets that are allowed.
        """
        selector = clone(self)
        rng = np.random.default_rng(selector.random_state)
        _, sample = selector._choose_rows(X, y, groups, rng)
        return selector._make_problem(sample, rng)

    def _choose_rows(
        self, X: Any, y: Any, groups: Any, rng: np.random.Generator
    ) -> tuple[Rows, Rows]:
        """Return the table less its copied rows, and the sample of it that the search scores."""
        frame, classes, labels = self._check_training_table(X, y)
        check_consistent_length(frame, groups)
        group_numbers = None if groups is None else encode_groups(groups)
        table = Rows(frame, classes, labels, group_numbers, positions=np.arange(len(frame)))
        if self.drop_copies and groups is None:
            table = drop_copied_rows(table)
        sample = table
        if self.estimator is None and self.max_rows is not None:
            max_rows = check_integer("max_rows", self.max_rows, 2)
            sample = sample_rows(table, max_rows, check_integer("k", self.k, 1), rng)
        self.n_rows_scored_ = len(sample)
        self.sampled_ = len(sample) < len(table)
        return table, sample

    def _make_problem(self, sample: Rows, rng: np.random.Generator) -> tuple[Fitness, Subsets]:
        encoder = TableEncoder(sample.frame)
        check_any_feature_varies(encoder.varies)
        encoded = encoder.encode(sample.frame)
        relevance = compute_relevance(encoded, encoder.mismatch, sample.labels)
        usable = encoder.varies
        if self.method == "auto":
            usable = usable & (
                compute_ranks(np.where(usable, -relevance, 1)) < MAX_SCREENED_FEATURES
            )
        keep = make_keep_mask(self.keep, sample.frame.columns)
        space = Subsets(self.n_features_in_, self.max_features, keep, usable, relevance.copy)
        if self.estimator is not None:
            return self._make_estimator_fitness(sample, encoder, rng), space
        if self.cv is not None:
            raise ValueError("cv needs an estimator: nearest neighbours are scored leave-one-out.")
        return self._make_neighbour_fitness(sample, encoded, encoder.mismatch), space

    def _make_neighbour_fitness(
        self, rows: Rows, encoded: np.ndarray, mismatch: np.ndarray
    ) -> Fitness:
        return SubsetFitness(
            encoded,
            rows.y,
            self.scoring,
            self.k,
            mismatch=mismatch,
            groups=rows.groups,
            size_weight=self.size_weight,
            n_jobs=self.n_jobs,
        )

    def _make_estimator_fitness(
        self, rows: Rows, encoder: TableEncoder, rng: np.random.Generator
    ) -> Fitness:
        seed = int(rng.integers(2**31))
        matrix, feature_of_column = encoder.one_hot(rows.frame)
        return EstimatorFitness(
            clone_with_seed(self.estimator, seed),
            matrix,
            feature_of_column,
            rows.y,
            self.scoring,
            resolve_folds(self.cv, rows, seed),
            size_weight=self.size_weight,
            n_jobs=self.n_jobs,
        )

    def _score_at_true_rates(self, table: Rows, rng: np.random.Generator) -> float:
        rows = table.take(sample_stratified(table.labels, MAX_RESCORED_ROWS, self.k + 1, rng))
        rows = replace(rows, frame=rows.frame.loc[:, self.support_])
        encoder = TableEncoder(rows.frame)
        fitness = self._make_neighbour_fitness(rows, encoder.encode(rows.frame), encoder.mismatch)
        return float(fitness.scores(np.ones((1, fitness.n_features), bool))[0])

    def _search_exhaustively(self, fitness: Fitness, space: Subsets) -> Result:
        self.landscape_ = score_every_subset(fitness, space, self.progress)
        masks, costs = self.landscape_.masks, self.landscape_.costs
        best = find_best_index(masks, costs)
        row = {"best_fitness": costs[best], "algorithm": "exhaustive", "evaluations": len(costs)}
        trace = np.minimum.accumulate(costs)
        return Result(
            masks[best].copy(), float(costs[best]), trace, "scored every subset", steps=[row]
        )


def clone_with_seed(estimator: Any, seed: int) -> Any:
    """Copy an estimator, and fix every random state in it that was left open."""
    open_states = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(open_states, seed))
