"""Sixteen neighbour searches at once, one per lane, over one list of candidates.

Candidates are gathered on rounded distances, with a margin that covers the rounding, so the list
is a superset of the neighbours. Where that leaves a vote ambiguous, the candidates are measured in
float64.
"""

from typing import NamedTuple

import numpy as np

from .._compiled import compiled_internal, inlined
from .lanes import (
    LANES,
    Lanes,
    broadcast,
    compare_le,
    load,
    load_broadcast,
    maximum,
    minimum,
    select_le,
    store,
    unsigned,
)
from .tree import Table
from .votes import CLOSER, TIED, compute_distance_term, count_votes

INFINITE_DISTANCE = 2_000_000_000  # above any rounded squared distance, with room for a margin


class Shortlist(NamedTuple):
    """The candidates of sixteen searches. Every distance and radius is squared."""

    row_of_point: np.ndarray
    counts: np.ndarray  # point x (its rows of each class, then of all classes)
    points: np.ndarray  # the candidates
    distances: np.ndarray  # candidate x lane, rounded
    nearest: np.ndarray  # rank x lane: the n_neighbours smallest of those
    radius: np.ndarray  # by lane
    class_counts: np.ndarray  # like counts, summed over the candidates within each lane's radius
    lane_points: np.ndarray  # scratch buffer: the candidates of one lane
    exact_distances: np.ndarray  # scratch buffer: their exact distances


@compiled_internal
def allocate_shortlist(
    row_of_point: np.ndarray, counts: np.ndarray, n_neighbours: int
) -> Shortlist:
    """Allocate the buffers for searches of `n_neighbours` rows each."""
    capacity = len(counts) + 1
    return Shortlist(
        row_of_point,
        counts,
        points=np.empty(capacity, np.int32),
        distances=np.empty((capacity, LANES), np.int32),
        nearest=np.empty((n_neighbours, LANES), np.int32),
        radius=np.empty(LANES, np.int32),
        class_counts=np.empty((counts.shape[1], LANES), np.int32),
        lane_points=np.empty(capacity, np.int32),
        exact_distances=np.empty(capacity),
    )


@inlined
def reset_nearest(nearest: np.ndarray) -> None:
    """Reset the nearest distances to INFINITE_DISTANCE."""
    for rank in range(len(nearest)):
        store(nearest, rank * LANES, broadcast(INFINITE_DISTANCE))


@inlined
def insert_distances(nearest: np.ndarray, distances: Lanes) -> None:
    """Do one step of insertion sort, in every lane at once."""
    for rank in range(len(nearest)):
        current = load(nearest, rank * LANES)
        store(nearest, rank * LANES, minimum(current, distances))
        distances = maximum(current, distances)


@inlined
def get_farthest(nearest: np.ndarray) -> Lanes:
    """Return the largest of the nearest distances in each lane."""
    return load(nearest, (len(nearest) - 1) * LANES)


@inlined
def prune_candidates(shortlist: Shortlist, n_candidates: int, radius: Lanes) -> int:
    """Keep the candidates within some lane's radius and count them by class; return the total."""
    points, distances = shortlist.points, shortlist.distances
    n_kept = 0
    for i in range(n_candidates):
        by_lane = store(distances, n_kept * LANES, load(distances, i * LANES))
        points[unsigned(n_kept)] = points[i]
        n_kept += compare_le(by_lane, radius) != 0
    n_counts = len(shortlist.class_counts)
    for label in range(n_counts):
        class_count = broadcast(0)
        for i in range(n_kept):
            count = load_broadcast(shortlist.counts, points[i] * n_counts + label)
            class_count += select_le(load(distances, i * LANES), radius, count)
        store(shortlist.class_counts, label * LANES, class_count)
    store(shortlist.radius, 0, radius)
    return n_kept


@inlined
def accept_class_counts(shortlist: Shortlist, lane: int, votes: np.ndarray) -> bool:
    """Copy a lane's class counts to `votes`; return whether rounding cannot have changed them.

    That holds if there are at most n_neighbours candidate rows, or if all are of one class.
    """
    n_within = shortlist.class_counts[-1, unsigned(lane)]
    is_exact = n_within <= len(shortlist.nearest)
    for label in range(votes.shape[1]):
        votes[CLOSER, label] = 0
        votes[TIED, label] = shortlist.class_counts[label, unsigned(lane)]
        is_exact |= votes[TIED, label] == n_within
    return is_exact


@inlined
def recount_votes(
    table: Table,
    features: np.ndarray,
    shortlist: Shortlist,
    n_candidates: int,
    lane: int,
    row: int,
    votes: np.ndarray,
) -> int:
    """Count one lane's votes on exact distances from `row`; return the number of distances."""
    points, n_points = shortlist.lane_points, 0
    for i in range(n_candidates):
        points[unsigned(n_points)] = shortlist.points[i]
        n_points += shortlist.distances[i, unsigned(lane)] <= shortlist.radius[unsigned(lane)]
    for i in range(n_points):
        other = unsigned(shortlist.row_of_point[unsigned(points[i])])
        distance = 0.0
        for feature in features:
            value = table.rows[unsigned(row), unsigned(feature)]
            other_value = table.rows[other, unsigned(feature)]
            distance += compute_distance_term(value, other_value, table.mismatch[unsigned(feature)])
        shortlist.exact_distances[i] = distance
    count_votes(
        shortlist.exact_distances[:n_points],
        points,
        shortlist.counts,
        len(shortlist.nearest),
        votes,
    )
    return n_points
