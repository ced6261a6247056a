"""The fitness of every subset: the global optimum and the fitness landscape."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched, chain, combinations
from math import log10
from threading import Event
from time import perf_counter

import numpy as np
import pandas as pd

from .._utils.progress import Progress, make_progress_bar
from .._utils.threads import map_in_threads
from ..search import Subsets
from .base import Fitness
from .knn import SubsetFitness

MAX_SUBSETS = 2**24  # their masks and costs take about half a gigabyte
MAX_CORE_HOURS = 2
# A subset takes about factor * n_rows ** 1.5 core-seconds. Estimating the time instead of
# measuring it makes every machine accept the same requests.
SWEEP_TIME_FACTOR = 5e-9
SINGLE_TIME_FACTOR = 1e-8
MIN_FEATURES_TO_SWEEP = 12  # more than vary within one block
MIN_ALLOWED_FRACTION = 1 / 4  # a sweep also scores the subsets that max_features excludes
BATCH_SIZE = 64  # subsets between two updates of the progress bar

Batches = Iterator[tuple[np.ndarray, np.ndarray]]  # masks, and their scores


@dataclass(frozen=True)
class Landscape:
    """Every allowed subset: `masks` (n_subsets, n_features) and their `costs` (n_subsets,)."""

    masks: np.ndarray
    costs: np.ndarray

    def to_frame(self, names: object = None) -> pd.DataFrame:
        """List the subsets, best first, with a column for each of `names` and fitness as index."""
        best_first = np.argsort(self.costs, kind="stable")
        index = pd.Index(self.costs[best_first], name="fitness")
        return pd.DataFrame(self.masks[best_first], index=index, columns=names)


def score_every_subset(fitness: Fitness, space: Subsets, progress: Progress = False) -> Landscape:
    """Score every non-empty subset; raise ValueError above MAX_SUBSETS or MAX_CORE_HOURS."""
    n_subsets = space.count()
    if isinstance(fitness, SubsetFitness) and _should_sweep(space, n_subsets):
        _check_search_size(n_subsets, SWEEP_TIME_FACTOR * fitness.n_rows**1.5)
        batches = _score_in_blocks(fitness, space)
    else:
        _check_search_size(n_subsets, _estimate_seconds_per_subset(fitness, space))
        batches = _score_individually(fitness, space)

    masks = np.empty((n_subsets, space.n_features), bool)
    costs = np.empty(n_subsets)
    n_done = 0
    with make_progress_bar(progress, n_subsets, "exhaustive", "subset") as bar:
        for batch, scores in batches:
            allowed = np.isin(batch[:, space.free].sum(axis=1), space.sizes)
            n_new = int(allowed.sum())
            masks[n_done : n_done + n_new] = batch[allowed]
            costs[n_done : n_done + n_new] = fitness.cost(scores, batch)[allowed]
            n_done += n_new
            bar.update(n_new)
    return Landscape(masks, costs)


def _should_sweep(space: Subsets, n_subsets: int) -> bool:
    enough_features = space.dimensions >= MIN_FEATURES_TO_SWEEP
    return enough_features and n_subsets / 2**space.dimensions > MIN_ALLOWED_FRACTION


def _estimate_seconds_per_subset(fitness: Fitness, space: Subsets) -> float:
    if isinstance(fitness, SubsetFitness):
        return SINGLE_TIME_FACTOR * fitness.n_rows**1.5
    mask = space.keep.copy()
    mask[space.free[:1]] = True
    start_time = perf_counter()
    fitness(mask)
    return perf_counter() - start_time


def _check_search_size(n_subsets: int, seconds_per_subset: float) -> None:
    # These are powers of ten, because 2 ** n_features may be too large for a float.
    log_subsets = log10(n_subsets)
    log_hours = log_subsets + log10(seconds_per_subset / 3600)
    if n_subsets > MAX_SUBSETS or log_hours > log10(MAX_CORE_HOURS):
        raise ValueError(
            f"An exhaustive search would score about {_format_power_of_ten(log_subsets)} subsets "
            f"in about {_format_power_of_ten(log_hours)} core-hours; the limits are "
            f"{MAX_SUBSETS:,} subsets and {MAX_CORE_HOURS} core-hours. Set max_features, pass "
            "fewer features, or use method='auto'."
        )


def _format_power_of_ten(exponent: float) -> str:
    if exponent < 1:
        return f"{10**exponent:.1f}"
    if exponent < 9:
        return f"{10**exponent:,.0f}"
    return f"{10 ** (exponent % 1):.1f}e{int(exponent)}"


def _score_individually(fitness: Fitness, space: Subsets) -> Batches:
    index_tuples = chain.from_iterable(combinations(space.free, size) for size in space.sizes)
    for batch in batched(index_tuples, BATCH_SIZE, strict=False):
        masks = np.tile(space.keep, (len(batch), 1))
        for mask, chosen in zip(masks, batch, strict=True):
            mask[list(chosen)] = True
        yield masks, fitness.scores(masks)


def _score_in_blocks(fitness: SubsetFitness, space: Subsets) -> Batches:
    """Score blocks of subsets that differ in only a few features, and so can share their work."""
    neighbours = fitness.neighbours
    n_varied = neighbours.n_swept_features
    # Low-cardinality features vary within a block, so that the fixed ones prune distant rows.
    n_values = [len(np.unique(neighbours.rows[:, feature])) for feature in space.free]
    features = space.free[np.argsort(n_values, kind="stable")]

    def score_block(block: int, stop_event: Event) -> tuple[np.ndarray, np.ndarray]:
        subset_indices = np.arange(block * 2**n_varied, (block + 1) * 2**n_varied)
        masks = np.tile(space.keep, (len(subset_indices), 1))
        masks[:, features] = (subset_indices[:, None] >> np.arange(len(features))) & 1
        votes = neighbours.iter_block_shares(masks, features[:n_varied], stop_event)
        scores = [fitness.score_votes(shares, batch) for shares, batch in votes]
        return masks, np.concatenate(scores)

    n_blocks = 2 ** (len(features) - n_varied)
    return map_in_threads(score_block, range(n_blocks), fitness.n_threads)
