"""Convert exact distances to vote counts, and vote counts to each class's share."""

import numpy as np

from .. import voting
from .._compiled import compiled, inlined
from .lanes import unsigned

# Squared distances this close are equal. Otherwise 0.3 - 0.2 and 0.2 - 0.1 would not tie.
TIE_TOLERANCE = 1e-10
CLOSER, TIED = 0, 1  # votes are counted for the rows within the k-th distance, and at it

compute_vote_share = inlined(voting.compute_vote_share)


@inlined
def compute_distance_term(a: float, b: float, mismatch: float) -> float:
    """Return one feature's term of a squared distance. Any two categories are `mismatch` apart."""
    return mismatch * (a != b) if mismatch else (a - b) * (a - b)


@inlined
def count_votes(
    distances: np.ndarray,
    points: np.ndarray,
    counts: np.ndarray,
    n_neighbours: int,
    votes: np.ndarray,
) -> None:
    """Count each class's rows below and at the distance of the `n_neighbours`-th nearest row."""
    n_classes = votes.shape[1]
    radius, n_covered = -1.0, 0
    while n_covered < n_neighbours:  # increase the radius to the next distance
        previous, radius = radius, np.inf
        for distance in distances:
            radius = min(radius, distance if distance > previous else np.inf)
        for i in range(len(distances)):
            n_covered += (distances[i] == radius) * counts[unsigned(points[i]), n_classes]

    low, high = radius * (1 - TIE_TOLERANCE), radius * (1 + TIE_TOLERANCE)
    for label in range(n_classes):
        closer = within = 0
        for i in range(len(distances)):
            n_rows = counts[unsigned(points[i]), label]
            closer += (distances[i] < low) * n_rows
            within += (distances[i] <= high) * n_rows
        votes[CLOSER, label] = closer
        votes[TIED, label] = within - closer


@compiled
def compute_row_shares(
    votes: np.ndarray, point_of_row: np.ndarray, labels: np.ndarray, k: int, includes_self: bool
) -> np.ndarray:
    """Return each class's share of each row's vote (class x row), excluding the row's own vote."""
    n_classes = votes.shape[2]
    shares = np.empty((n_classes, len(labels)))
    for row in range(len(labels)):
        point = unsigned(point_of_row[row])
        all_closer = all_tied = 0
        for label in range(n_classes):
            all_closer += votes[point, CLOSER, label]
            all_tied += votes[point, TIED, label]
        # A row is at distance 0 from itself: among the closer rows, if there are any.
        self_closer = includes_self and all_closer > 0
        self_tied = includes_self and all_closer == 0
        for label in range(n_classes):
            own_class = label == labels[row]
            shares[label, row] = compute_vote_share(
                votes[point, CLOSER, label] - (own_class & self_closer),
                votes[point, TIED, label] - (own_class & self_tied),
                all_closer - self_closer,
                all_tied - self_tied,
                k,
            )
    return shares
