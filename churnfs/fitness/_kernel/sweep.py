"""Votes for a block of subsets that differ in only a few features, for an exhaustive search.

A squared distance is a sum of one term for each feature. For one row at a time, the sixteen
subsets of four features occupy the sixteen lanes. The other varied features follow a Gray
code, in which each step adds or removes one term. The last step's neighbours bound the next one's,
so few rows remain candidates.
"""

import numpy as np

from .._compiled import compiled, inlined
from .lanes import (
    LANES,
    ZERO,
    broadcast,
    compare_le,
    count_trailing_zeros,
    load,
    load_broadcast,
    reduce_max,
    store,
    unsigned,
)
from .shortlist import (
    INFINITE_DISTANCE,
    Shortlist,
    accept_class_counts,
    allocate_shortlist,
    get_farthest,
    insert_distances,
    prune_candidates,
    recount_votes,
    reset_nearest,
)
from .tree import Table
from .votes import compute_distance_term

LANE_FEATURES = 4  # 2 ** 4 subsets fill the lanes
MAX_DISTANCE = 2.0**30  # the largest possible squared distance, once rounded
ROWS_PER_MASK = 4 * LANES  # the bit width of an int64


@compiled
def sweep_votes(
    table: Table,
    features: np.ndarray,
    n_varied: int,
    extents: np.ndarray,
    rows: tuple[int, int],
    votes: np.ndarray,
) -> None:
    """Fill `votes` (Gray code x row x lane x (closer, tied) x class) for a span of rows.

    The first `n_varied` features vary within the block, and every subset has the others.
    """
    n_rows = len(table.labels)
    counts = np.zeros((n_rows, table.n_classes + 1), np.int32)
    row_indices = np.empty(n_rows, np.int32)
    for row in range(n_rows):  # here each row is a separate point
        counts[row, table.labels[row]] = 1
        counts[row, -1] = 1
        row_indices[row] = row
    shortlist = allocate_shortlist(row_indices, counts, table.k + 1)

    diagonal = 0.0
    for feature in features:
        low, high = extents[feature, 0], extents[feature, 1]
        diagonal += compute_distance_term(low, high, table.mismatch[feature])
    scale = MAX_DISTANCE / diagonal if diagonal else 0.0
    margin = len(features) + 1  # each term is rounded down by less than 1

    terms = np.empty((len(features), n_rows), np.int32)
    shared = np.empty((n_rows + ROWS_PER_MASK - 1) // ROWS_PER_MASK * ROWS_PER_MASK, np.int32)
    by_lane = np.empty((n_rows, LANES), np.int32)
    selected = np.empty(len(features), np.int64)
    for row in range(rows[0], rows[1]):
        _round_terms(table, features, row, scale, terms)
        _sum_terms(terms, n_varied, INFINITE_DISTANCE + margin + 1, shared, by_lane)
        n_candidates = ZERO
        for step in range(len(votes)):
            gray_code = step ^ (step >> 1)
            if step > 0:
                flipped = count_trailing_zeros(step)
                term = terms[LANE_FEATURES + flipped]
                sign = np.int32(1 if (gray_code >> flipped) & 1 else -1)
                for other in range(n_rows):
                    shared[other] += sign * term[other]
            n_candidates = _gather_candidates(shortlist, n_candidates, shared, by_lane, margin)
            for lane in range(LANES):
                lane_votes = votes[gray_code, row, lane]
                if not accept_class_counts(shortlist, lane, lane_votes):
                    subset = (gray_code << LANE_FEATURES) | lane
                    size = _list_features(subset, features, n_varied, selected)
                    recount_votes(
                        table, selected[:size], shortlist, n_candidates, lane, row, lane_votes
                    )


@inlined
def _round_terms(
    table: Table, features: np.ndarray, row: int, scale: float, terms: np.ndarray
) -> None:
    """Fill `terms` (feature x other row) with the parts of the squared distances from `row`."""
    for i, feature in enumerate(features):
        column, mismatch = table.columns[feature], table.mismatch[feature]
        value = column[row]
        for other in range(len(column)):
            terms[i, other] = np.int32(
                compute_distance_term(value, column[other], mismatch) * scale
            )


@inlined
def _sum_terms(
    terms: np.ndarray, n_varied: int, padding: int, shared: np.ndarray, by_lane: np.ndarray
) -> None:
    """Sum the terms that all lanes have into `shared`, and each lane's own into `by_lane`."""
    n_features, n_rows = terms.shape
    for other in range(len(shared)):
        shared[other] = 0 if other < n_rows else padding
    for i in range(n_varied, n_features):
        for other in range(n_rows):
            shared[other] += terms[i, other]
    for other in range(n_rows):
        for lane in range(LANES):
            total = 0
            for i in range(LANE_FEATURES):
                total += ((lane >> i) & 1) * terms[i, other]
            by_lane[other, lane] = total


@inlined
def _list_features(subset: int, features: np.ndarray, n_varied: int, selected: np.ndarray) -> int:
    """Write the features of the bit mask `subset` into `selected`, and return their count."""
    size = 0
    for i in range(len(features)):
        selected[unsigned(size)] = features[i]
        size += 1 if i >= n_varied else (subset >> i) & 1
    return size


@inlined
def _gather_candidates(
    shortlist: Shortlist, n_previous: int, shared: np.ndarray, by_lane: np.ndarray, margin: int
) -> int:
    """List the nearest rows by `shared + by_lane`, with the previous list as a first bound."""
    points, nearest = shortlist.points, shortlist.nearest
    reset_nearest(nearest)
    for i in range(n_previous):
        insert_distances(
            nearest, load_broadcast(shared, points[i]) + load(by_lane, points[i] * LANES)
        )
    radius = get_farthest(nearest) + broadcast(margin)

    # The shared terms alone put most rows outside the radius.
    max_radius = broadcast(reduce_max(radius))
    n_near = 0
    for first in range(0, len(shared), ROWS_PER_MASK):
        within = 0  # one bit for each row
        for part in range(0, ROWS_PER_MASK, LANES):
            within |= compare_le(load(shared, first + part), max_radius) << part
        while within:
            points[unsigned(n_near)] = first + count_trailing_zeros(within)
            within &= within - 1
            n_near += 1

    n_candidates = 0
    for i in range(n_near):
        row = points[i]
        distances = load_broadcast(shared, row) + load(by_lane, row * LANES)
        points[unsigned(n_candidates)] = row
        store(shortlist.distances, n_candidates * LANES, distances)
        n_candidates += compare_le(distances, radius) != 0
    reset_nearest(nearest)
    for i in range(n_candidates):
        insert_distances(nearest, load(shortlist.distances, i * LANES))
    return prune_candidates(shortlist, n_candidates, get_farthest(nearest) + broadcast(margin))
