"""The kernel's one entry point: exact k-nearest-neighbour votes on any subset of the features."""

from collections.abc import Iterator
from threading import Event

import numpy as np

from .lanes import LANES
from .scan import SKIPPED, UNRESOLVED, scan_leaves
from .shortlist import INFINITE_DISTANCE
from .sweep import LANE_FEATURES, sweep_votes
from .tree import Table, Tree, build_tree, clamp_gaps, compute_rounding_margin, merge_duplicates
from .votes import compute_row_shares

MAX_OPERATIONS_PER_CALL = 4e9  # multiplications: about 0.1 s, which bounds the latency of Ctrl-C
MAX_CATEGORY_CODE = 2**27  # it must fit the two 14-bit halves of a word
MAX_RANGE = 1e100  # the square of a wider range, or one below its inverse, may not fit a float
REFINE_MARGINS = 3  # a radius below this many rounding margins is mostly rounding error
MAX_SWEPT_FEATURES = 11
MAX_BLOCK_VOTES = 2**22  # subsets x rows x classes: bounds a block's memory
MAX_SWEPT_TIES = 30  # a sweep measures tied rows individually, whereas a tree merges them


class Neighbours:
    """The rows of an encoded table, and the votes that they give each other.

    `mismatch` is 0 for a numeric feature. For a categorical one, whose values are category codes,
    it is the squared distance between any two of them. No row votes for itself, or for a row with
    the same value in `groups`.
    """

    def __init__(
        self,
        Z: np.ndarray,
        labels: np.ndarray,
        mismatch: np.ndarray,
        k: int,
        groups: np.ndarray | None = None,
    ) -> None:
        _check_table(Z, mismatch)
        self.rows = np.ascontiguousarray(Z, dtype=np.float64) + 0.0  # makes -0.0 hash as 0.0
        self.table = Table(
            rows=self.rows,
            columns=np.ascontiguousarray(self.rows.T),
            mismatch=np.array(mismatch, dtype=np.float64),
            labels=labels.astype(np.int32),
            n_classes=int(labels.max()) + 1,
            groups=np.zeros(len(labels), np.int32) if groups is None else groups.astype(np.int32),
            grouped=groups is not None,
            k=int(k),
        )
        columns = self.table.columns
        self.extents = np.column_stack([columns.min(axis=1), columns.max(axis=1), mismatch])
        self.numeric_first = np.argsort(mismatch > 0, kind="stable")

    def compute_shares(
        self, mask: np.ndarray, stop: Event | None = None, queries: np.ndarray | None = None
    ) -> np.ndarray:
        """Return each class's share of each row's vote (class x row) on the masked features.

        With the mask `queries`, only those rows' shares are valid. Setting `stop` interrupts.
        """
        features = self.numeric_first[mask[self.numeric_first]]
        tree = build_tree(self.table, features, self.table.columns, self.extents)
        if not self.table.grouped:
            return self._scan_and_refine(tree, features, queries, stop)

        # The tree keeps identical rows of different groups separate, and would compare all
        # pairs. A row with at least k such duplicates needs no search: they share all its votes.
        duplicates = self._count_duplicates_in_other_groups(tree, features)
        n_duplicates = duplicates.sum(axis=0)
        decided = n_duplicates >= self.table.k
        undecided = ~decided if queries is None else queries & ~decided
        shares = self._scan_and_refine(tree, features, undecided, stop)
        shares[:, decided] = duplicates[:, decided] / n_duplicates[decided]
        return shares

    def _count_duplicates_in_other_groups(self, tree: Tree, features: np.ndarray) -> np.ndarray:
        """Count each row's identical rows in other groups, by class (class x row)."""
        table = self.table
        _, points = merge_duplicates(table.columns, features, np.zeros_like(table.groups))
        cells = points * table.n_classes + table.labels
        counts = np.bincount(cells, minlength=len(points) * table.n_classes)
        in_all_groups = counts.reshape(-1, table.n_classes)[points]
        in_own_group = tree.counts[tree.point_of_row, :-1]
        return (in_all_groups - in_own_group).T

    def _scan_and_refine(
        self, tree: Tree, features: np.ndarray, queries: np.ndarray | None, stop: Event | None
    ) -> np.ndarray:
        """Scan the tree. Rescan on a finer grid the rows that the grid cannot resolve."""
        refine_radius = REFINE_MARGINS * compute_rounding_margin(len(features))
        shares, unresolved = self._scan_tree(tree, features, queries, refine_radius, stop)
        while unresolved is not None:
            coarse_scale = tree.scale
            max_gap = refine_radius / coarse_scale
            coordinates, extents = clamp_gaps(self.table.columns, self.extents, features, max_gap)
            tree = build_tree(self.table, features, coordinates, extents)
            if not 2 * coarse_scale < tree.scale < MAX_RANGE:
                refine_radius = 0  # the scale no longer improves, so this scan is the last
            queries = unresolved
            finer_shares, unresolved = self._scan_tree(tree, features, queries, refine_radius, stop)
            shares[:, queries] = finer_shares[:, queries]
        return shares

    def _scan_tree(
        self,
        tree: Tree,
        features: np.ndarray,
        queries: np.ndarray | None,
        refine_radius: float,
        stop: Event | None,
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Return the shares, and a mask of the UNRESOLVED rows or None if there are none."""
        table = self.table
        n_points = len(tree.counts)
        radii = np.full(n_points, INFINITE_DISTANCE if queries is None else SKIPPED, np.int32)
        if queries is not None:
            radii[tree.point_of_row[queries]] = INFINITE_DISTANCE
        votes = np.empty((n_points, 2, table.n_classes), np.int32)
        operations_per_leaf = LANES * n_points * (len(features) + table.k)
        for leaves in _split_range(len(tree.words), operations_per_leaf, stop):
            scan_leaves(table, features, tree, leaves, int(refine_radius**2), radii, votes)

        shares = compute_row_shares(
            votes, tree.point_of_row, table.labels, table.k, not table.grouped
        )
        if radii.min() != UNRESOLVED:
            return shares, None
        return shares, radii[tree.point_of_row] == UNRESOLVED

    @property
    def n_swept_features(self) -> int:
        """The number of features that may vary within a block of subsets."""
        n_subsets = MAX_BLOCK_VOTES // (len(self.rows) * self.table.n_classes)
        return int(np.clip(n_subsets.bit_length(), LANE_FEATURES, MAX_SWEPT_FEATURES))

    def iter_block_shares(
        self, masks: np.ndarray, varied: np.ndarray, stop: Event
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield vote shares (subset x class x row) and their masks, a few subsets at a time.

        `masks` must enumerate the subsets of `varied` in binary order, and be equal elsewhere.
        """
        table = self.table
        fixed = np.flatnonzero(masks[0])
        _, points = merge_duplicates(table.columns, fixed, table.groups)
        mean_ties = np.bincount(points)[points].mean()
        if table.grouped or mean_ties > MAX_SWEPT_TIES:
            yield from ((self.compute_shares(mask, stop)[None], mask[None]) for mask in masks)
            return

        n_rows = len(table.labels)
        batches = masks.reshape(-1, LANES, masks.shape[1])
        votes = np.empty((len(batches), n_rows, LANES, 2, table.n_classes), np.int32)
        features = np.concatenate([varied, fixed])
        for rows in _split_range(n_rows, len(masks) * n_rows * len(features), stop):
            sweep_votes(table, features, len(varied), self.extents, rows, votes)

        labels = table.labels.repeat(LANES)
        points = np.arange(len(labels), dtype=np.int32)
        for batch, batch_votes in zip(batches, votes, strict=True):
            flat_votes = batch_votes.reshape(len(labels), 2, table.n_classes)
            shares = compute_row_shares(flat_votes, points, labels, table.k, True)
            yield shares.reshape(table.n_classes, n_rows, LANES).transpose(2, 0, 1).copy(), batch


def _split_range(
    count: int, operations_per_item: int, stop: Event | None
) -> Iterator[tuple[int, int]]:
    """Yield (start, stop) chunks, because compiled code can be interrupted only between calls."""
    length = 1 + int(MAX_OPERATIONS_PER_CALL / operations_per_item)
    for start in range(0, count, length):
        if stop is not None and stop.is_set():
            raise InterruptedError
        yield start, min(start + length, count)


def _check_table(Z: np.ndarray, mismatch: np.ndarray) -> None:
    if mismatch.shape != Z.shape[1:] or not (mismatch >= 0).all():
        raise ValueError("mismatch must have one non-negative value per feature.")
    categories = Z[:, mismatch > 0]
    if (categories != np.clip(np.floor(categories), 0, MAX_CATEGORY_CODE)).any():
        raise ValueError(
            f"A feature with mismatch > 0 must hold integer codes from 0 to {MAX_CATEGORY_CODE}."
        )
    half_ranges = Z.max(axis=0) / 2 - Z.min(axis=0) / 2
    half_ranges = half_ranges[half_ranges > 0]
    if ((half_ranges > MAX_RANGE) | (half_ranges < 1 / MAX_RANGE)).any():
        raise ValueError(
            "A feature's range in Z is too large or too small to square in float64. Scale Z."
        )
