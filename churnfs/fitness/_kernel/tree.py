"""Build a k-d tree for one subset: merge identical rows, round them to a grid, and sort them."""

from typing import NamedTuple

import numpy as np

from .._compiled import compiled, compiled_internal, inlined
from .lanes import LANES, ZERO, unsigned

# The data's bounding box is scaled to this diagonal, so that twice a centred coordinate fits in
# 16 bits and a squared distance in 31.
DIAGONAL = 32_000.0
VARIANCE_SAMPLE_SIZE = 24  # points sampled to select a node's split axis
MAX_SPLIT_RATIO = 16  # each side of a split gets at least 1 / this of the leaves
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
SLOTS_PER_ROW = 8  # so that rows seldom collide in the hash table
CATEGORY_BITS = 14  # of a category code in each half of its word


class Table(NamedTuple):
    """The data that is constant across subsets."""

    rows: np.ndarray  # row x feature
    columns: np.ndarray  # the same numbers, as feature x row
    mismatch: np.ndarray  # by feature: 0, or the squared distance between two categories
    labels: np.ndarray
    n_classes: int
    groups: np.ndarray  # all 0 unless `grouped`
    grouped: bool  # whether a row's whole group is excluded from its vote, or only the row itself
    k: int


class Tree(NamedTuple):
    """The distinct rows, called points, in leaves of LANES near neighbours.

    A 32-bit word holds two rounded numeric coordinates, or one category. Numeric words come first.
    A branch is a run of LANES leaves.
    """

    words: np.ndarray  # leaf x word x lane
    norms: np.ndarray  # by point: the squared length of its numeric coordinates
    boxes: np.ndarray  # branch x (low, high) x word x leaf: each leaf's bounding box
    mismatch: np.ndarray  # by categorical word, in grid units
    counts: np.ndarray  # point x (its rows of each class, then of all classes)
    groups: np.ndarray  # by point
    row_of_point: np.ndarray
    point_of_row: np.ndarray
    scale: float  # grid steps in one unit of the data


@compiled
def compute_rounding_margin(n_features: int) -> float:
    """Bound the rounding error of two distances: each changes by up to sqrt(n_features) steps."""
    return 2 * n_features**0.5 + 0.1  # 0.1 covers the float32 square root in `add_margin`


@compiled
def build_tree(
    table: Table, features: np.ndarray, coordinates: np.ndarray, extents: np.ndarray
) -> Tree:
    """Arrange the rows on `features`, of which the numeric ones come first.

    `coordinates` are the table's columns, or the output of `clamp_gaps`. `extents` has each
    feature's lowest coordinate, highest coordinate and mismatch.
    """
    first_rows, point_of_row = merge_duplicates(table.columns, features, table.groups)
    rounded, mismatch, scale = _round_to_grid(coordinates, extents, features, first_rows)
    order = _sort_into_leaves(rounded, mismatch)

    # Renumber the points in that order. Copies of the last, with no rows, pad its leaf.
    n_points = (len(order) + LANES - 1) // LANES * LANES
    old_index = np.empty(n_points, np.int32)
    new_index = np.empty(len(order), np.int32)
    row_of_point = np.empty(n_points, np.int32)
    groups = np.empty(n_points, np.int32)
    for point in range(n_points - 1, -1, -1):
        old = np.uint32(order[min(point, len(order) - 1)])
        old_index[point] = old
        new_index[old] = point
        row_of_point[point] = first_rows[old]
        groups[point] = table.groups[unsigned(first_rows[old])]

    counts = np.zeros((n_points, table.n_classes + 1), np.int32)
    for row in range(len(table.labels)):
        point = new_index[unsigned(point_of_row[row])]
        point_of_row[row] = point
        counts[unsigned(point), unsigned(table.labels[row])] += 1
        counts[unsigned(point), table.n_classes] += 1

    n_numeric = ZERO
    for axis in range(len(features)):
        n_numeric += mismatch[axis] == 0
    words, norms, boxes = _pack_leaves(rounded, old_index, n_numeric)
    return Tree(
        words, norms, boxes, mismatch[n_numeric:], counts, groups, row_of_point, point_of_row, scale
    )


@compiled
def merge_duplicates(
    columns: np.ndarray, features: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Merge identical rows of one group. Return each point's first row, and each row's point."""
    n_rows = len(groups)
    hashes = np.empty(n_rows, np.uint64)
    for row in range(n_rows):
        hashes[row] = np.uint64(groups[row]) * HASH_MULTIPLIER
    for feature in features:
        bits = columns[feature].view(np.uint64)
        for row in range(n_rows):
            mixed = (hashes[row] ^ bits[row]) * HASH_MULTIPLIER
            hashes[row] = mixed ^ (mixed >> np.uint64(32))

    n_slots = 1
    while n_slots < SLOTS_PER_ROW * n_rows:
        n_slots *= 2
    slots = np.zeros(n_slots, np.int32)  # each holds a row index plus one, or 0 if it is free
    first_rows = np.empty(n_rows, np.int32)
    point_of_row = np.empty(n_rows, np.int32)
    n_points = 0
    for row in range(n_rows):
        slot = hashes[row] & unsigned(n_slots - 1)
        while True:
            other = slots[slot] - 1
            if other < 0:
                slots[slot] = row + 1
                first_rows[n_points] = row
                point_of_row[row] = n_points
                n_points += 1
                break
            hashes_match = hashes[other] == hashes[row] and groups[other] == groups[row]
            if hashes_match and _are_identical(columns, features, row, other):
                point_of_row[row] = point_of_row[other]
                break
            slot = (slot + unsigned(1)) & unsigned(n_slots - 1)
    return first_rows[:n_points], point_of_row


@inlined
def _are_identical(columns: np.ndarray, features: np.ndarray, a: int, b: int) -> bool:
    is_equal = True
    for feature in features:
        is_equal &= (
            columns[unsigned(feature), unsigned(a)] == columns[unsigned(feature), unsigned(b)]
        )
    return is_equal


@compiled_internal
def _round_to_grid(
    coordinates: np.ndarray, extents: np.ndarray, features: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return integer coordinates (axis x point), each axis's mismatch, and their scale."""
    squared_diagonal = 0.0
    for feature in features:
        low, high, category_distance = extents[feature, 0], extents[feature, 1], extents[feature, 2]
        squared_diagonal += category_distance if category_distance else (high - low) ** 2
    scale = DIAGONAL / np.sqrt(squared_diagonal) if squared_diagonal else 0.0

    rounded = np.empty((len(features), len(rows)), np.int32)
    mismatch = np.zeros(len(features), np.int32)
    for axis, feature in enumerate(features):
        low, high, category_distance = extents[feature, 0], extents[feature, 1], extents[feature, 2]
        # We centre after scaling, because there may be no float midway between low and high.
        origin, factor, centre = low, scale, (high - low) * scale / 2
        if category_distance:  # a category code is not scaled
            origin, factor, centre = 0.0, 1.0, 0.0
            mismatch[axis] = np.ceil(category_distance * scale * scale)
        for point in range(len(rows)):
            value = coordinates[feature, unsigned(rows[point])]
            rounded[axis, point] = np.rint((value - origin) * factor - centre)
    return rounded, mismatch, scale


@compiled_internal
def _sort_into_leaves(rounded: np.ndarray, mismatch: np.ndarray) -> np.ndarray:
    """Sort the points into leaves. Each entry has a point's index in its low 32 bits."""
    keys = np.empty(rounded.shape[1], np.int64)
    for point in range(len(keys)):
        keys[point] = point
    ends = np.empty(len(keys) // LANES + 2, np.int64)  # a stack, instead of recursion
    ends[0] = len(keys)
    start = depth = 0
    while depth >= 0:
        node = keys[start : ends[depth]]
        if len(node) <= LANES:
            start = ends[depth]
            depth -= 1
        else:
            axis = _find_split_axis(rounded, mismatch, node)
            depth += 1
            ends[depth] = start + _split_node(rounded[axis], node)
    return keys


@inlined
def _find_split_axis(rounded: np.ndarray, mismatch: np.ndarray, keys: np.ndarray) -> int:
    """Find the axis along which a sample of these points has the largest variance."""
    n = min(len(keys), VARIANCE_SAMPLE_SIZE)
    stride = (len(keys) << 8) // n  # in 256ths of a point
    best_axis, best_variance = 0, -1
    for axis in range(len(rounded)):
        total = squares = changes = 0
        previous = rounded[axis, np.uint32(keys[-1])]
        for i in range(n):
            value = rounded[axis, np.uint32(keys[unsigned((i * stride) >> 8)])]
            total += value
            squares += value * value
            changes += value != previous
            previous = value
        variance = changes * n * mismatch[axis] // 2 if mismatch[axis] else n * squares - total**2
        if variance > best_variance:
            best_axis, best_variance = axis, variance
    return best_axis


@inlined
def _split_node(axis_values: np.ndarray, keys: np.ndarray) -> int:
    """Split points at the leaf boundary nearest their mean; return the first part's size.

    A mean falls in the gap between clusters, whereas a median would divide one.
    """
    n, total = len(keys), 0
    for i in range(n):
        point = np.uint32(keys[i])
        total += axis_values[point]
        keys[i] = (np.int64(axis_values[point]) << 32) | point
    boundary = _partition(keys, ZERO, n, (total // n + 1) << 32)

    n_leaves = (n + LANES - 1) // LANES
    min_leaves = 1 + n_leaves // MAX_SPLIT_RATIO
    split_index = LANES * min(
        max((boundary + LANES // 2) // LANES, min_leaves), n_leaves - min_leaves
    )
    start, stop = (0, boundary) if split_index < boundary else (boundary, n)
    while start < split_index < stop:  # quickselect, with the median of three as the pivot
        a, b, c = keys[start], keys[(start + stop) // 2], keys[stop - 1]
        low, high = min(a, b, c), max(a, b, c)
        pivot = high if stop - start == 2 else a + b + c - low - high
        boundary = _partition(keys, start, stop, pivot)
        start, stop = (start, boundary) if split_index < boundary else (boundary, stop)
    return split_index


@inlined
def _partition(keys: np.ndarray, start: int, stop: int, pivot: int) -> int:
    """Move the keys below the pivot to the front, without a branch for the CPU to mispredict."""
    for i in range(start, stop):
        key = keys[unsigned(i)]
        keys[unsigned(i)] = keys[unsigned(start)]
        keys[unsigned(start)] = key
        start += key < pivot
    return start


@compiled_internal
def _pack_leaves(
    rounded: np.ndarray, order: np.ndarray, n_numeric: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a `Tree`'s words, norms and boxes for the points in this order."""
    n_leaves = len(order) // LANES
    n_pairs = (n_numeric + 1) // 2
    n_words = n_pairs + len(rounded) - n_numeric
    words = np.zeros((n_leaves, n_words, LANES), np.int32)
    boxes = np.zeros(((n_leaves + LANES - 1) // LANES, 2, n_words, LANES), np.int32)
    norms = np.zeros(len(order), np.int32)
    word_halves, box_halves = words.view(np.int16), boxes.view(np.int16)
    for half in range(2 * n_words):
        word, side = half // 2, half % 2
        numeric = word < n_pairs
        if numeric and half == n_numeric:
            continue  # an odd number of numeric features leaves this half at 0
        axis_values = rounded[half if numeric else n_numeric + word - n_pairs]
        shift, bits = (0, -1) if numeric else (CATEGORY_BITS * side, 2**CATEGORY_BITS - 1)
        for leaf in range(n_leaves):
            low, high = 2**15, -(2**15)
            for lane in range(LANES):
                point = unsigned(leaf * LANES + lane)
                value = (axis_values[unsigned(order[point])] >> shift) & bits
                word_halves[unsigned(leaf), unsigned(word), unsigned(2 * lane + side)] = value
                norms[point] += numeric * value * value
                low, high = min(low, value), max(high, value)
            box_halves[leaf // LANES, 0, word, 2 * (leaf % LANES) + side] = low
            box_halves[leaf // LANES, 1, word, 2 * (leaf % LANES) + side] = high
    return words, norms, boxes


def clamp_gaps(
    columns: np.ndarray, extents: np.ndarray, features: np.ndarray, max_gap: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return coordinates and extents in which no gap along a feature is wider than `max_gap`.

    Distances below `max_gap` are unchanged and no other falls below it, but outliers no longer
    determine the grid's scale.
    """
    coordinates = np.empty_like(columns)
    extents = extents.copy()
    for feature in features:
        if category_distance := extents[feature, 2]:
            coordinates[feature] = columns[feature]
            extents[feature, 2] = min(category_distance, max_gap**2)
        else:
            order = columns[feature].argsort()
            ascending = columns[feature, order]
            gaps = np.diff(ascending, prepend=ascending[0])
            coordinates[feature, order] = np.minimum(gaps, max_gap).cumsum()
            extents[feature, :2] = 0, coordinates[feature, order[-1]]
    return coordinates, extents
