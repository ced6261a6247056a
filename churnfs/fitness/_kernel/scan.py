"""Find every point's nearest neighbours in a tree, one leaf of sixteen points at a time."""

from typing import NamedTuple

import numpy as np

from .._compiled import compiled, inlined
from .lanes import (
    LANES,
    ZERO,
    Lanes,
    add_margin,
    broadcast,
    compare_le,
    count_trailing_zeros,
    load,
    load_broadcast,
    minimum,
    pair_dot,
    pair_maximum,
    pair_subtract,
    reduce_max,
    select_le,
    select_ne,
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
from .tree import Table, Tree, compute_rounding_margin

# Sentinel radii: a point that is not queried, and one that needs a finer grid.
SKIPPED, UNRESOLVED = -1, -2
EXCLUDED = INFINITE_DISTANCE + 1  # the distance to a point of one's own group
REFINE_CANDIDATE_COUNT = 256  # for one leaf, which usually has a few dozen
RECOUNT_BUDGET = 20  # exact distances for each point: about the cost of building a finer grid


class _Workspace(NamedTuple):
    doubled: np.ndarray  # word x lane: -2 times the coordinates of the leaf being scanned
    tile: np.ndarray  # another leaf's point x lane: squared distances
    box_distances: np.ndarray  # from this leaf's box to those of a branch


@compiled
def scan_leaves(
    table: Table,
    features: np.ndarray,
    tree: Tree,
    leaves: tuple[int, int],
    refine_radius: int,
    radii: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Shrink `radii` and fill `votes` (point x (closer, tied) x class) for a span of leaves.

    Once recounts exceed their budget, a point that has too many candidates within
    `refine_radius` is marked UNRESOLVED and gets no valid votes.
    """
    n_neighbours = table.k if table.grouped else table.k + 1  # a point is its own nearest neighbour
    shortlist = allocate_shortlist(tree.row_of_point, tree.counts, n_neighbours)
    workspace = _Workspace(
        doubled=np.empty((tree.words.shape[1], LANES), np.int32),
        tile=np.empty((LANES, LANES), np.int32),
        box_distances=np.empty(LANES, np.int32),
    )
    margin = compute_rounding_margin(len(features))
    budget = RECOUNT_BUDGET * LANES * (leaves[1] - leaves[0])
    for leaf in range(leaves[0], leaves[1]):
        defer_radius = refine_radius if budget < 0 else 0
        radius = load(radii, leaf * LANES)
        n_candidates, radius = _gather_candidates(
            tree, leaf, table.grouped, radius, margin, defer_radius, shortlist, workspace
        )
        store(radii, leaf * LANES, radius)
        n_candidates = prune_candidates(shortlist, n_candidates, radius)
        for lane in range(LANES):
            point = unsigned(leaf * LANES + lane)
            if not accept_class_counts(shortlist, lane, votes[point]):
                row = tree.row_of_point[point]
                budget -= recount_votes(
                    table, features, shortlist, n_candidates, lane, row, votes[point]
                )


@inlined
def _gather_candidates(
    tree: Tree,
    leaf: int,
    grouped: bool,
    radius: Lanes,
    margin: float,
    defer_radius: int,
    shortlist: Shortlist,
    workspace: _Workspace,
) -> tuple[int, Lanes]:
    """List the points that may be among the nearest of any point in `leaf`.

    Return their count, and each lane's final radius.
    """
    n_leaves, n_words, _ = tree.words.shape
    for word in range(n_words):
        query = load(tree.words, (leaf * n_words + word) * LANES)
        store(
            workspace.doubled,
            word * LANES,
            pair_subtract(pair_subtract(broadcast(0), query), query),
        )
    reset_nearest(shortlist.nearest)
    max_radius = reduce_max(radius)
    n_candidates = ZERO

    # XOR traverses the tree outward from the leaf, so that the radius shrinks early.
    for step in range(2 * len(tree.boxes)):
        if max_radius < 0:  # every lane is SKIPPED or UNRESOLVED
            break
        branch = (leaf // LANES) ^ step
        if branch >= len(tree.boxes):
            continue
        box_distances = store(
            workspace.box_distances, 0, _compute_box_distances(tree, leaf, branch)
        )
        if not compare_le(box_distances, broadcast(max_radius)):
            continue
        for member_step in range(LANES):
            member = (leaf % LANES) ^ member_step
            other = branch * LANES + member
            if workspace.box_distances[unsigned(member)] > max_radius or other >= n_leaves:
                continue
            if not compare_le(_compute_tile(tree, leaf, other, workspace), radius):
                continue
            if grouped:
                _exclude_own_groups(tree, leaf, other, workspace.tile)
            n_candidates = _add_candidates(shortlist, n_candidates, other, workspace.tile, radius)
            radius = minimum(radius, add_margin(get_farthest(shortlist.nearest), margin))
            if n_candidates > REFINE_CANDIDATE_COUNT:
                radius = _mark_unresolved(radius, defer_radius)
            max_radius = reduce_max(radius)
    return n_candidates, radius


@inlined
def _compute_box_distances(tree: Tree, leaf: int, branch: int) -> Lanes:
    """Return the squared distances from a leaf's box to the boxes of a branch's leaves."""
    n_words = tree.words.shape[1]
    n_pairs = n_words - len(tree.mismatch)
    high_offset = n_words * LANES  # from a box's low corner to its high one
    total = broadcast(0)
    for word in range(n_words):
        leaf_offset = (leaf // LANES) * 2 * high_offset + word * LANES + leaf % LANES
        other_offset = branch * 2 * high_offset + word * LANES
        above = pair_subtract(
            load_broadcast(tree.boxes, leaf_offset), load(tree.boxes, other_offset + high_offset)
        )
        below = pair_subtract(
            load(tree.boxes, other_offset), load_broadcast(tree.boxes, leaf_offset + high_offset)
        )
        gap = pair_maximum(pair_maximum(above, below), broadcast(0))
        if word < n_pairs:
            total += pair_dot(gap, gap)
        else:
            total += select_ne(gap, broadcast(0), load_broadcast(tree.mismatch, word - n_pairs))
    return total


@inlined
def _compute_tile(tree: Tree, leaf: int, other: int, workspace: _Workspace) -> Lanes:
    """Fill the tile with the squared distances between two leaves; return each lane's smallest.

    |a - b|^2 = |a|^2 + |b|^2 - 2 a.b is exact in integer arithmetic.
    """
    words, tile = tree.words, workspace.tile
    n_words = words.shape[1]
    n_pairs = n_words - len(tree.mismatch)
    norms = load(tree.norms, leaf * LANES)
    min_distances = broadcast(INFINITE_DISTANCE)
    for first in range(0, LANES, 4):  # four independent accumulators hide the multiply latency
        point = other * LANES + first
        other_offset = other * n_words * LANES + first
        a = norms + load_broadcast(tree.norms, point)
        b = norms + load_broadcast(tree.norms, point + 1)
        c = norms + load_broadcast(tree.norms, point + 2)
        d = norms + load_broadcast(tree.norms, point + 3)
        for word in range(n_pairs):
            query = load(workspace.doubled, word * LANES)
            offset = other_offset + word * LANES
            a += pair_dot(query, load_broadcast(words, offset))
            b += pair_dot(query, load_broadcast(words, offset + 1))
            c += pair_dot(query, load_broadcast(words, offset + 2))
            d += pair_dot(query, load_broadcast(words, offset + 3))
        for word in range(n_pairs, n_words):
            query = load(words, (leaf * n_words + word) * LANES)
            offset = other_offset + word * LANES
            mismatch = load_broadcast(tree.mismatch, word - n_pairs)
            a += select_ne(query, load_broadcast(words, offset), mismatch)
            b += select_ne(query, load_broadcast(words, offset + 1), mismatch)
            c += select_ne(query, load_broadcast(words, offset + 2), mismatch)
            d += select_ne(query, load_broadcast(words, offset + 3), mismatch)
        store(tile, first * LANES, a)
        store(tile, (first + 1) * LANES, b)
        store(tile, (first + 2) * LANES, c)
        store(tile, (first + 3) * LANES, d)
        min_distances = minimum(min_distances, minimum(minimum(a, b), minimum(c, d)))
    return min_distances


@inlined
def _exclude_own_groups(tree: Tree, leaf: int, other: int, tile: np.ndarray) -> None:
    query_groups = load(tree.groups, leaf * LANES)
    for member in range(LANES):
        group = load_broadcast(tree.groups, other * LANES + member)
        change = select_ne(query_groups, group, load(tile, member * LANES) - broadcast(EXCLUDED))
        store(tile, member * LANES, broadcast(EXCLUDED) + change)


@inlined
def _add_candidates(
    shortlist: Shortlist, n_candidates: int, other: int, tile: np.ndarray, radius: Lanes
) -> int:
    """Add the points of leaf `other` that are within some lane's radius; return the new count."""
    within = 0  # one bit for each point
    for member in range(LANES):
        within |= (compare_le(load(tile, member * LANES), radius) != 0) << member
    while within:
        member = count_trailing_zeros(within)
        within &= within - 1
        point = other * LANES + member
        if shortlist.counts[unsigned(point), -1] == 0:  # padding in the last leaf
            continue
        distances = store(shortlist.distances, n_candidates * LANES, load(tile, member * LANES))
        insert_distances(shortlist.nearest, distances)
        shortlist.points[unsigned(n_candidates)] = point
        n_candidates += 1
    return n_candidates


@inlined
def _mark_unresolved(radius: Lanes, limit: int) -> Lanes:
    """Set UNRESOLVED in each lane whose radius is from 0 to `limit`."""
    change = select_le(broadcast(0), radius, broadcast(UNRESOLVED) - radius)
    return radius + select_le(radius, broadcast(limit), change)
