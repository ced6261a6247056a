"""The default search: small edits to good subsets, screened by a surrogate model before scoring."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from .._utils.checks import check_integer
from .._utils.threads import limit_to_one_thread
from . import surrogate
from .forward import ForwardPath
from .optimiser import Optimiser
from .space import Subsets, compute_ranks, to_positions

# None of these was tuned on the landscapes that data/landscapes/recipes.toml marks as held out.

# The start.
N_PREFIXES = 10  # of the ranking by relevance, with sizes spaced evenly on a logarithmic scale

# The edits.
CANDIDATES_PER_EVALUATION = 30  # a prediction by the surrogate is far cheaper than an evaluation
# A short search edits its best subsets, in small batches. A long one would then stay in one local
# optimum, so the batch size and the parents' mean rank grow with the number of evaluations.
BATCH_FRACTION = 0.25
PARENT_RANK_FRACTION = 0.2
MAX_MEAN_PARENT_RANK = 80
EDIT_PROBABILITIES = (0.3, 0.4, 0.3)  # of dropping 0, 1 or 2 features; the same for adding
FEATURES_PER_DROP = 6  # a large subset drops more at once, because one feature makes no difference
ADD_RANK_OFFSET = 3  # the odds of adding a feature go as 1 / (this + its rank by relevance)

# The surrogate.
MAX_MODELLED = 240  # subsets; the time to fit it grows as the cube of their number
PREDICTION_DECIMALS = 7  # so that the order of candidates does not depend on a CPU's rounding

# The end.
MAX_REDRAWS = 20  # after so many batches of random subsets, nearly all must have been proposed


@dataclass(eq=False)
class GuidedSearch(Optimiser):
    """A local search with Bayesian optimisation's choice of what to score next.

    It starts from the most relevant features. Each iteration makes many random edits to good
    subsets, predicts their costs with a Gaussian process, and proposes those that are most likely
    to beat the best so far. It never proposes a subset twice.

    Parameters
    ----------
    space : Subsets
        The search space. Its `relevance` guides the search.
    population, iterations, rng
        As for `Optimiser`.
    max_stall_evaluations : int, default=440
        It has converged once this many evaluations in a row have gained no more than `tolerance`.
        `WrapperSelector` sets both from the noise in its scores, and so stops far sooner.
    tolerance : float, default=0.0
        The fall in the best cost that is negligible.
    forward : bool, default=False
        Whether to begin with forward selection among the most relevant features. That reaches a
        good subset in few evaluations, which matters when they are slow.

    Examples
    --------
    >>> from churnfs.search import minimise
    >>> target = np.isin(np.arange(30), [4, 17])
    >>> result = minimise(lambda masks: (masks != target).mean(axis=1), Subsets(30), "auto")
    >>> np.flatnonzero(result.best), result.outcome
    (array([ 4, 17]), 'converged')
    """

    space: Subsets
    max_stall_evaluations: int = 440
    tolerance: float = 0.0
    forward: bool = False
    name = "auto"
    builds_subsets = True
    has_population = False

    def __post_init__(self) -> None:
        if not isinstance(self.space, Subsets):
            raise ValueError("method='auto' searches subsets only.")
        super().__post_init__()
        check_integer("max_stall_evaluations", self.max_stall_evaluations, 1)
        n_free = self.space.dimensions
        self.relevance_ranks = compute_ranks(-self.space.relevance)
        self.archive = np.empty((0, n_free), bool)  # every subset told so far, best first
        self.archive_costs = np.empty(0)
        self.reference_cost = np.inf  # the best cost when the search last counted as improving
        self.n_stalled_evaluations = 0
        self.proposed: set[bytes] = set()
        if not self.space.keep.any():
            self.proposed.add(np.zeros(n_free, bool).tobytes())
        self.path = ForwardPath(np.zeros(n_free, bool), self.tolerance) if self.forward else None
        self.positions = self._propose(self._continue_start())

    @property
    def converged(self) -> bool:
        """Whether `max_stall_evaluations` have passed without a better subset."""
        return self.n_stalled_evaluations >= self.max_stall_evaluations

    def _continue_start(self) -> np.ndarray:
        """Take a forward step while those help; then take the top 1, 2, 3 ... features."""
        path = self.path
        if path and not path.n_stalled_steps and len(path.order) < self.space.max_chosen:
            return path.extend(self.relevance_ranks.argsort(), self.population)
        self.path = None
        sizes = np.geomspace(1, max(self.space.max_chosen, 1), min(N_PREFIXES, self.population))
        return self.relevance_ranks < np.minimum(sizes.round(), self.space.max_chosen)[:, None]

    def move(self) -> np.ndarray:
        """Edit good subsets, and propose those with the highest probability of improvement."""
        if self.path:
            return self._propose(self._continue_start())

        batch_size = max(int(BATCH_FRACTION * len(self.archive)), ceil(self.population / 2))
        n_candidates = CANDIDATES_PER_EVALUATION * min(batch_size, self.population)
        mean_rank = min(PARENT_RANK_FRACTION * len(self.archive), MAX_MEAN_PARENT_RANK)
        parent_ranks = self.rng.exponential(mean_rank, n_candidates).astype(int)
        candidates = self._filter_unseen(
            self._edit_subsets(self.archive[parent_ranks % len(self.archive)])
        )

        # The model gets the best subsets, and a random sample of the others.
        n_best = MAX_MODELLED // 2
        modelled = np.arange(len(self.archive))
        self.rng.shuffle(modelled[n_best:])
        modelled = np.sort(modelled[:MAX_MODELLED])
        costs = surrogate.standardise(self.archive_costs[modelled])
        with (
            limit_to_one_thread()
        ):  # idle threads would spin, and take the cores that score the subsets
            means, deviations = surrogate.predict(self.archive[modelled], costs, candidates)

        z_scores = ((means - costs[0]) / deviations).round(PREDICTION_DECIMALS)
        return self._propose(candidates[np.argsort(z_scores, kind="stable")[:batch_size]])

    def _edit_subsets(self, parents: np.ndarray) -> np.ndarray:
        """Drop some features from each parent, and add up to two, favouring relevant ones."""
        n_drops, n_adds = self.rng.choice(3, (2, len(parents), 1), p=EDIT_PROBABILITIES)
        n_drops *= np.maximum(parents.sum(axis=1, keepdims=True) // FEATURES_PER_DROP, 1)
        # The features with the shortest random waiting times are the ones that are drawn.
        waits = self.rng.exponential(size=parents.shape)
        children = parents & (compute_ranks(np.where(parents, waits, np.inf)) >= n_drops)
        n_adds = np.minimum(n_adds, self.space.max_chosen - children.sum(axis=1, keepdims=True))
        add_waits = np.where(parents, np.inf, waits * (self.relevance_ranks + ADD_RANK_OFFSET))
        return children | (~parents & (compute_ranks(add_waits) < n_adds))

    def _filter_unseen(self, subsets: np.ndarray) -> np.ndarray:
        """Keep one of each subset that has not been proposed, in order."""
        keys = map(np.ndarray.tobytes, subsets)
        row_of_key = {key: row for row, key in enumerate(keys) if key not in self.proposed}
        return subsets[list(row_of_key.values())]

    def _propose(self, candidates: np.ndarray) -> np.ndarray:
        """Return positions for the first candidates not yet proposed; failing those, at random."""
        proposals = self._filter_unseen(candidates)
        for _ in range(MAX_REDRAWS):
            if len(proposals):
                break
            # The shift puts half of the coordinates above the threshold, and not a quarter.
            positions = self.space.sample(CANDIDATES_PER_EVALUATION * self.population, self.rng)
            proposals = self._filter_unseen(self.space.chosen(positions + 0.5))
        proposals = proposals[: self.population] if len(proposals) else self.archive[:1]
        self.proposed.update(subset.tobytes() for subset in proposals)
        return to_positions(proposals)

    def learn(self, positions: np.ndarray, costs: np.ndarray) -> None:
        """Add the subsets to the archive."""
        super().learn(positions, costs)
        if self.path:
            self.path.advance(self.space.chosen(positions), costs)
        self.n_stalled_evaluations += len(costs)
        if costs.min() < self.reference_cost - self.tolerance:
            self.reference_cost, self.n_stalled_evaluations = costs.min(), 0
        all_costs = np.append(self.archive_costs, costs)
        best_first = np.argsort(all_costs, kind="stable")
        self.archive = np.vstack([self.archive, self.space.chosen(positions)])[best_first]
        self.archive_costs = all_costs[best_first]
